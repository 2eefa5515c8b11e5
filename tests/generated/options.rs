//! The configuration's JSON schema as Markdown: a table for each kind of TOML table.

use std::collections::VecDeque;

use serde_json::Value;

pub fn tables(schema: &Value) -> String {
    let (mut text, mut pending) =
        (String::new(), VecDeque::from([(String::new(), "The top level".to_owned(), schema)]));
    while let Some((prefix, title, table)) = pending.pop_front() {
        text += &format!("\n## {title}\n\n| Key | Value | Meaning |\n|---|---|---|\n");
        for (key, property) in table["properties"].as_object().unwrap() {
            let meaning = description(property).unwrap_or_else(|| panic!("{prefix}{key} needs a doc comment"));
            let value = resolved(schema, property);
            let is_required = table["required"].as_array().is_some_and(|keys| keys.contains(&key.as_str().into()));
            let required = if is_required { ", required" } else { "" };
            text += &format!("| `{key}` | {}{required} | {meaning}{} |\n", kind(schema, value), cases(value));

            let (item, entry) = (resolved(schema, &value["items"]), resolved(schema, &value["additionalProperties"]));
            let path = format!("{prefix}{key}");
            let inner = [
                (format!("{path}."), format!("`[{path}]`"), value),
                (format!("{path}."), format!("`[[{path}]]`"), item),
                (format!("{path}.NAME."), format!("`[{path}.NAME]`"), entry),
            ];
            // The keys of `rules` are codes, which have a page of their own.
            pending.extend(inner.into_iter().filter(|(.., table)| table["properties"].is_object() && key != "rules"));
        }
    }
    text.trim_start().to_owned()
}

/// Follows references, and takes an optional value for the value.
fn resolved<'a>(schema: &'a Value, value: &'a Value) -> &'a Value {
    match (value["$ref"].as_str(), value["anyOf"].get(0)) {
        (Some(reference), _) => resolved(schema, schema.pointer(&reference[1..]).unwrap()),
        (_, Some(first)) => resolved(schema, first),
        _ => value,
    }
}

fn description(value: &Value) -> Option<String> {
    Some(value["description"].as_str()?.replace('\n', " "))
}

fn kind(schema: &Value, value: &Value) -> String {
    let documented = value["oneOf"].as_array().into_iter().flatten().map(|case| &case["const"]);
    let words = value["enum"].as_array().into_iter().flatten().chain(documented);
    let words: Vec<String> = words.map(|word| format!("`{word}`")).collect();
    match value["type"].as_str().or(value["type"][0].as_str()) {
        _ if !words.is_empty() => words.join(", "),
        Some("array") => format!("list of {}s", kind(schema, resolved(schema, &value["items"]))),
        Some("object") => "table".into(),
        other => other.unwrap().into(),
    }
}

fn cases(value: &Value) -> String {
    let cases = value["oneOf"].as_array().into_iter().flatten();
    cases.filter_map(|case| Some(format!(" `{}`: {}", case["const"].as_str()?, description(case)?))).collect()
}

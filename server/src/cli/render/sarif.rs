//! SARIF 2.1.0, which code scanning services read.

use ir::{Diagnostic, Rule, Severity, TextRange};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Source;

const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// What comes before and behind the results.
pub fn frame() -> (String, &'static str) {
    let describe = |rule: &Rule| {
        let configuration = json!({ "level": level(rule.default_severity()) });
        json!({ "id": rule.code(), "shortDescription": message(rule.summary()), "defaultConfiguration": configuration })
    };
    let rules: Vec<Value> = Rule::ALL.iter().map(describe).collect();
    let tool = json!({ "driver": { "name": "mlir-analyzer", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
    let head = r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"tool":"#;
    (format!(r#"{head}{tool},"columnKind":"unicodeCodePoints","results":["#), "]}]}")
}

pub fn result(source: &Source<'_>, diagnostic: &Diagnostic) -> String {
    let path = source.name.replace(std::path::MAIN_SEPARATOR, "/");
    let path = utf8_percent_encode(path.trim_start_matches("./"), NOT_IN_PATHS).to_string();
    let uri = match std::path::Path::new(source.name).is_absolute() {
        true => format!("file:///{}", path.trim_start_matches('/')),
        false => path,
    };
    let place = |range: TextRange| {
        let (start, end) = (source.line_and_column(range.start), source.line_and_column(range.end));
        let region = json!({ "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 });
        json!({ "artifactLocation": { "uri": uri }, "region": region })
    };
    let related = diagnostic.notes.iter().enumerate().map(|(id, note)| {
        let range = note.range.unwrap_or(diagnostic.range);
        json!({ "id": id, "physicalLocation": place(range), "message": message(&note.message) })
    });
    let result = json!({
        "ruleId": diagnostic.rule.code(),
        "level": level(diagnostic.severity),
        "message": message(&diagnostic.message),
        "locations": [{ "physicalLocation": place(diagnostic.range) }],
        "relatedLocations": related.collect::<Vec<_>>(),
    });
    result.to_string()
}

/// SARIF reads `[text](target)` as a link and `{0}` as a placeholder.
fn message(text: &str) -> Value {
    let without_links = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": without_links.replace('{', "{{").replace('}', "}}") })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}

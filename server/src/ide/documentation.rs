//! A record's description, which is Markdown that someone else wrote. It keeps its code, lists and emphasis, but can
//! show no link, image or HTML.

use super::code::shortened;

const LIMIT: usize = 8000;

/// Without the indentation that it has in its `.td` file.
pub fn plain_text(description: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later = description.lines().skip(1).filter(|line| !line.trim().is_empty());
    let common = later.map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = description.lines().map(|line| line[common.min(indent(line))..].trim_end()).collect();
    shortened(lines.join("\n").trim(), LIMIT)
}

pub fn markdown(description: &str) -> String {
    let text = plain_text(description);
    let fence = fence_around(&text);
    let (mut out, mut is_code) = (String::new(), false);
    for line in text.lines() {
        let language = line.trim_start().strip_prefix("```").map(|rest| rest.trim_start_matches('`').trim());
        if let Some(language) = language.filter(|it| it.chars().all(|c| c.is_ascii_alphanumeric() || c == '+')) {
            out.extend([&*fence, if is_code { "" } else { language }]);
            is_code = !is_code;
        } else if is_code {
            out += line;
        } else {
            add_prose(line, &mut out);
        }
        out.push('\n');
    }
    if is_code { out + &fence } else { out.trim_end().to_owned() }
}

/// One that nothing in the text can close.
pub fn fence_around(text: &str) -> String {
    "`".repeat(3.max(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1))
}

fn add_prose(line: &str, out: &mut String) {
    let has_plain_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let mut in_span = false;
    for c in line.chars() {
        if c == '`' && has_plain_spans {
            in_span = !in_span;
        } else if !in_span && "\\`<[~".contains(c) {
            out.push('\\');
        }
        out.push(c);
    }
}

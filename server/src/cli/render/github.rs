//! The workflow commands with which GitHub Actions annotates a pull request.

use ir::{Diagnostic, Severity};

use super::Source;

pub fn command(source: &Source<'_>, diagnostic: &Diagnostic) -> String {
    let kind = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    let (line, column) = source.line_and_column(diagnostic.range.start);
    let (end_line, end_column) = source.line_and_column(diagnostic.range.end);
    // GitHub takes columns only within one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    let file = escaped(source.name.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
    let message = diagnostic
        .notes
        .iter()
        .fold(escaped(&diagnostic.message), |text, note| text + "%0Anote: " + &escaped(&note.message));
    format!("::{kind} file={file},line={line},endLine={end_line}{columns},title={}::{message}", diagnostic.rule.code())
}

/// With no line break left in it, users' text cannot start a command of its own.
fn escaped(text: &str) -> String {
    crate::stderr::printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

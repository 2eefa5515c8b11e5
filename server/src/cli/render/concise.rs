//! `FILE:LINE:COLUMN: error: message`, as compilers write it.

use ir::{Diagnostic, TextRange};

use super::{Source, severity_name};

/// A line for the diagnostic, and one for each of its notes.
pub fn lines(source: &Source<'_>, diagnostic: &Diagnostic) -> Vec<String> {
    let line = |range: TextRange, kind: &str, message: &str| {
        let (line, column) = source.line_and_column(range.start);
        format!("{}:{line}:{column}: {kind}: {message}", source.name)
    };
    let notes = diagnostic.notes.iter().map(|note| line(note.range.unwrap_or(diagnostic.range), "note", &note.message));
    std::iter::once(line(diagnostic.range, severity_name(diagnostic.severity), &diagnostic.message))
        .chain(notes)
        .collect()
}

pub fn to_stderr(source: &Source<'_>, diagnostic: &Diagnostic) {
    lines(source, diagnostic).iter().for_each(|line| crate::stderr::write_line(line));
}

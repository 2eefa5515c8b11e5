//! The objects of `--format json`. Their fields are an interface.

use ir::{Diagnostic, TextRange};
use serde::Serialize;

use super::{Source, severity_name};

#[derive(Serialize)]
struct Finding<'a> {
    file: &'a str,
    #[serde(flatten)]
    place: Place,
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    notes: Vec<Note<'a>>,
}

#[derive(Serialize)]
struct Note<'a> {
    #[serde(flatten)]
    place: Option<Place>,
    message: &'a str,
}

#[derive(Serialize)]
struct Place {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
}

pub fn object(source: &Source<'_>, diagnostic: &Diagnostic) -> String {
    let place = |range: TextRange| {
        let ((line, column), (end_line, end_column)) =
            (source.line_and_column(range.start), source.line_and_column(range.end));
        Place { line, column, end_line, end_column }
    };
    let notes = diagnostic.notes.iter().map(|note| Note { place: note.range.map(place), message: &note.message });
    let finding = Finding {
        file: source.name,
        place: place(diagnostic.range),
        severity: severity_name(diagnostic.severity),
        code: diagnostic.rule.code(),
        message: &diagnostic.message,
        notes: notes.collect(),
    };
    serde_json::to_string(&finding).expect("strings and numbers always serialize")
}

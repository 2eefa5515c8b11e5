//! The quick fix that makes a test expect a diagnostic.

use document::{Expected, SectionKind, Verification};
use ir::{Diagnostic, Fix, NoteKind, Rule, TextRange};
use ropey::Rope;

use crate::ide::{Action, Selection};

/// MLIR says only this much, where we go on with a name.
const SHORTER_IN_MLIR: [&str; 4] = [
    "use of undeclared SSA value name",
    "reference to an undefined block",
    "operation location alias was never defined",
    "operation being parsed with an unregistered dialect",
];

/// Findings that are ours alone.
const NOT_OF_MLIR: &[Rule] = &[
    Rule::Limit,
    Rule::Configuration,
    Rule::UnknownPass,
    Rule::InvalidPipeline,
    Rule::NotPreviewed,
    Rule::UnmetExpectation,
    Rule::SkippedDirective,
    Rule::UndefinedVariable,
];

pub fn add_expectations(selection: &Selection<'_>) -> Vec<Action> {
    let (analysis, text) = (selection.document.analysis(), selection.document.text());
    let is_read = |found: &&Diagnostic| {
        analysis.settings().lit.verification != Verification::Off
            && analysis.section_at(found.range.start).kind() == SectionKind::Source
            && !NOT_OF_MLIR.contains(&found.rule)
    };
    let action = |found: &Diagnostic| {
        let kind = Expected::of(found.severity)?;
        let message = SHORTER_IN_MLIR.into_iter().find(|it| found.message.starts_with(it)).unwrap_or(&found.message);
        // Why a conversion is stuck is our own explanation.
        let notes = found.notes.iter().filter(|_| found.rule != Rule::FailedConversion).filter_map(|note| {
            let kind = match note.kind {
                NoteKind::Note => Expected::Note,
                NoteKind::FurtherError => Expected::Error,
                NoteKind::Ours => return None,
            };
            Some(comment(text, kind, note.range.unwrap_or(found.range), &note.message))
        });
        let mut edits: Vec<(TextRange, String)> = Vec::new();
        for (place, comment) in [comment(text, kind, found.range, message)].into_iter().chain(notes) {
            match edits.iter_mut().find(|(other, _)| *other == place) {
                Some((_, comments)) => *comments += &comment,
                None => edits.push((place, comment)),
            }
        }
        Some(Action::fixing(found, Fix { title: format!("Add expected-{} for this diagnostic", kind.name()), edits }))
    };
    selection.diagnostics.iter().filter(is_read).filter_map(action).collect()
}

/// A line above that of `about`.
fn comment(text: &Rope, kind: Expected, about: TextRange, message: &str) -> (TextRange, String) {
    let number = text.byte_to_line(about.start as usize);
    let (line, first) = (text.line(number), text.line(0));
    let mark = usize::from(line.get_char(0) == Some('\u{feff}'));
    let indent: String = line.chars_at(mark).take_while(|c| matches!(c, ' ' | '\t')).collect();
    let is_crlf = first.len_chars() > 1 && first.char(first.len_chars() - 2) == '\r';
    // `@below` would pass over a line that has an expectation of its own.
    let has_expectation = line.chars().take(4096).collect::<String>().contains("expected-");
    let comment = format!(
        "{indent}// expected-{} {} {{{{{}}}}}{}",
        kind.name(),
        if has_expectation { "@+1" } else { "@below" },
        message.lines().next().unwrap_or_default(),
        if is_crlf { "\r\n" } else { "\n" },
    );
    (TextRange::empty(text.char_to_byte(text.line_to_char(number) + mark) as u32), comment)
}

//! The one diagnostic value that every analysis makes and every client shows.

use crate::{Rule, TextRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Info,
    Hint,
}

/// Where MLIR has a message for the fault, `message` contains it. What we add goes in `notes`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub range: TextRange,
    pub severity: Severity,
    pub rule: Rule,
    pub message: String,
    pub notes: Vec<Note>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub range: Option<TextRange>,
    pub message: String,
    pub kind: NoteKind,
}

/// What a note is to MLIR, and so to a test that expects it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteKind {
    Note,
    /// MLIR reports it as an error of its own.
    FurtherError,
    /// MLIR does not say it.
    Ours,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fix {
    pub title: String,
    /// Each range is replaced by its text.
    pub edits: Vec<(TextRange, String)>,
}

impl Diagnostic {
    pub fn new(rule: Rule, range: TextRange, message: impl Into<String>) -> Self {
        let severity = rule.default_severity();
        Self { range, severity, rule, message: message.into(), notes: Vec::new(), fixes: Vec::new() }
    }

    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    /// MLIR's notes have a place, so one without is ours.
    pub fn with_note(self, range: impl Into<Option<TextRange>>, message: impl Into<String>) -> Self {
        let range = range.into();
        self.with_note_of(if range.is_some() { NoteKind::Note } else { NoteKind::Ours }, range, message)
    }

    pub fn with_note_of(
        mut self,
        kind: NoteKind,
        range: impl Into<Option<TextRange>>,
        message: impl Into<String>,
    ) -> Self {
        self.notes.push(Note { range: range.into(), message: message.into(), kind });
        self
    }

    pub fn with_fix(mut self, title: impl Into<String>, range: TextRange, text: impl Into<String>) -> Self {
        self.fixes.push(Fix { title: title.into(), edits: vec![(range, text.into())] });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn ranges_mut(&mut self) -> impl Iterator<Item = &mut TextRange> {
        let notes = self.notes.iter_mut().filter_map(|note| note.range.as_mut());
        let edits = self.fixes.iter_mut().flat_map(|fix| &mut fix.edits).map(|(range, _)| range);
        std::iter::once(&mut self.range).chain(notes).chain(edits)
    }
}

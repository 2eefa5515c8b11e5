//! How a check says what is wrong.

use std::fmt::Display;

use super::{Op, View};
use crate::{Diagnostic, NoteKind, Rule, Severity, TextRange};

/// What a check returns. `None` stops the checks that build on it, either after an error or because something could
/// not be decided, so `?` on any `Option` is a quiet way out.
pub type Checked = Option<()>;

/// A diagnostic being put together.
#[must_use = "nothing is reported until `emit`"]
pub struct Report<'a> {
    view: &'a View<'a>,
    diagnostic: Diagnostic,
}

impl<'a> Op<'a> {
    /// An error that starts with `'name' op `, as MLIR's `emitOpError` does.
    #[cold]
    pub fn op_error(self, message: impl Display) -> Report<'a> {
        self.error(format_args!("'{}' op {message}", self.name_text()))
    }

    /// An error with no prefix, as MLIR's `emitError` gives.
    #[cold]
    pub fn error(self, message: impl Display) -> Report<'a> {
        self.report(Rule::InvalidOperation, message)
    }

    #[cold]
    pub fn report(self, rule: Rule, message: impl Display) -> Report<'a> {
        Report { view: self.view, diagnostic: Diagnostic::new(rule, self.range(), message.to_string()) }
    }
}

impl Report<'_> {
    pub fn rule(mut self, rule: Rule) -> Self {
        (self.diagnostic.rule, self.diagnostic.severity) = (rule, rule.default_severity());
        self
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.diagnostic.severity = severity;
        self
    }

    /// Shows it somewhere else than at the op's name.
    pub fn at(mut self, range: impl Into<Option<TextRange>>) -> Self {
        self.diagnostic.range = range.into().unwrap_or(self.diagnostic.range);
        self
    }

    pub fn note(mut self, range: impl Into<Option<TextRange>>, message: impl Display) -> Self {
        self.diagnostic = self.diagnostic.with_note(range, message.to_string());
        self
    }

    pub fn note_of(mut self, kind: NoteKind, range: impl Into<Option<TextRange>>, message: impl Display) -> Self {
        self.diagnostic = self.diagnostic.with_note_of(kind, range, message.to_string());
        self
    }

    pub fn fix(mut self, title: impl Into<String>, range: TextRange, text: impl Into<String>) -> Self {
        self.diagnostic = self.diagnostic.with_fix(title, range, text);
        self
    }

    /// Reports it, unless the view is unsure. Always `None`, so that a check can return it.
    pub fn emit<T>(self) -> Option<T> {
        if !self.view.is_unsure() {
            self.view.push(self.diagnostic);
        }
        None
    }
}

/// Returns from the check with an [`Op::op_error`] unless the condition holds. The message is formatted only then.
#[macro_export]
macro_rules! ensure {
    ($op:expr, $holds:expr, $($message:tt)+) => {
        match $holds {
            true => {}
            false => return $op.op_error(format_args!($($message)+)).emit(),
        }
    };
}

/// As [`ensure!`], with an [`Op::error`], which has no prefix.
#[macro_export]
macro_rules! ensure_plain {
    ($op:expr, $holds:expr, $($message:tt)+) => {
        match $holds {
            true => {}
            false => return $op.error(format_args!($($message)+)).emit(),
        }
    };
}

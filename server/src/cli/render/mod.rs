//! Diagnostics as text, with a file per format.

pub mod concise;
pub mod excerpts;
pub mod github;
pub mod json;
pub mod sarif;

use ir::Severity;
use ropey::Rope;

use crate::position::{Encoding, Positions};

/// A file that has diagnostics.
pub struct Source<'a> {
    name: &'a str,
    pub text: Rope,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &str) -> Self {
        Self { name, text: Rope::from_str(text) }
    }

    /// Both count from 1, and columns count characters.
    pub fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let position = Positions::new(&self.text, Encoding::Utf32).position(offset);
        (position.line + 1, position.character + 1)
    }
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
        Severity::Hint => "hint",
    }
}

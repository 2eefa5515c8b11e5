//! Tests of the whole analysis, from text to diagnostics.

mod common;
mod edits;
mod extensions;
mod first_analysis;
mod fixtures;
mod fuzz;
mod lines;
mod lit_edits;
mod mutation;
mod openmp;
mod previews;
mod printing;
mod random_edits;
mod recovery;
mod renames;
mod run_lines;
mod state;
mod targets;
mod verifier;

use common::{settings, toolkit};
use document::Analysis;

fn analyse(text: &str) -> Analysis {
    Analysis::new(toolkit(), settings(), text)
}

/// Counted from 1.
fn line_of(text: &str, offset: u32) -> usize {
    text.as_bytes()[..offset as usize].iter().filter(|&&byte| byte == b'\n').count() + 1
}

/// The line and message of each error.
fn errors(text: &str, analysis: &Analysis) -> Vec<(usize, String)> {
    let errors = analysis.diagnostics().into_iter().filter(ir::Diagnostic::is_error);
    errors.map(|error| (line_of(text, error.range.start), error.message)).collect()
}

//! Code actions. An action is worked out only when the editor asks for those of a range, so it may cost more than a
//! diagnostic may. To add some, write a provider and list it in [`PROVIDERS`].

use document::Document;
use ir::{Diagnostic, Fix, TextRange};

type Provider = fn(&Selection<'_>) -> Vec<Action>;

/// In the order in which their actions are offered.
#[rustfmt::skip]
const PROVIDERS: &[(ActionKind, Provider)] = &[
    (ActionKind::QuickFix, carried_fixes),
    (ActionKind::QuickFix, super::openmp::outer_value_fixes),
    (ActionKind::QuickFix, super::fixes::searched_fixes),
    (ActionKind::Rewrite, super::op_forms::other_form),
    (ActionKind::QuickFix, super::lit::expectations::add_expectations),
];

/// What actions are asked for. Offsets count from the start of the file.
pub struct Selection<'a> {
    pub document: &'a Document,
    pub range: TextRange,
    /// Those that the user sees and that touch `range`, a finished preview's included.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    Rewrite,
}

pub struct Action {
    pub fix: Fix,
    /// The diagnostic that it answers.
    pub resolves: Option<Diagnostic>,
}

impl Action {
    pub fn fixing(diagnostic: &Diagnostic, fix: Fix) -> Self {
        Self { fix, resolves: Some(diagnostic.clone()) }
    }
}

/// Providers of a kind that is not wanted do not run.
pub fn actions(selection: &Selection<'_>, is_wanted: impl Fn(ActionKind) -> bool) -> Vec<(ActionKind, Action)> {
    let wanted = PROVIDERS.iter().filter(|(kind, _)| is_wanted(*kind));
    wanted.flat_map(|&(kind, provide)| provide(selection).into_iter().map(move |action| (kind, action))).collect()
}

fn carried_fixes(selection: &Selection<'_>) -> Vec<Action> {
    let diagnostics = selection.diagnostics.iter();
    diagnostics.flat_map(|found| found.fixes.iter().map(|fix| Action::fixing(found, fix.clone()))).collect()
}

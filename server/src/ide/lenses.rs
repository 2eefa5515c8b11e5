//! Code lenses. Editors ask for those of the whole file after each edit, so a provider must cost no more than its
//! answer. To add some, write a provider and list it in [`PROVIDERS`].

use document::Document;
use ir::TextRange;

#[rustfmt::skip]
const PROVIDERS: &[fn(&Document) -> Vec<Lens>] = &[
    super::openmp::kernel_lenses,
];

pub struct Lens {
    /// It is shown above the line where this starts.
    pub range: TextRange,
    pub title: String,
    pub tooltip: Option<String>,
    /// What a click does.
    pub action: Option<LensAction>,
}

pub enum LensAction {
    /// Selects a range of the same file.
    Show(TextRange),
}

/// In text order.
pub fn lenses(document: &Document) -> Vec<Lens> {
    let mut all: Vec<Lens> = PROVIDERS.iter().flat_map(|provide| provide(document)).collect();
    all.sort_by_key(|lens| lens.range);
    all
}

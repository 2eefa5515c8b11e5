//! Checking a file of dumps, which may be far too large to hold as IR.

use std::sync::Arc;

use dialects::Toolkit;
use ir::{Diagnostic, Rule, TextRange};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Analysis, Settings};

/// What is kept of an analysis once its IR is gone.
#[derive(Default)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    pub unchecked_ops: usize,
    pub uses_unknown_dialects: bool,
}

impl Findings {
    pub fn of(analysis: &Analysis, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            diagnostics,
            unchecked_ops: analysis.unchecked_ops(),
            uses_unknown_dialects: analysis.uses_unknown_dialects(),
        }
    }
}

/// What an [`Analysis`] finds, but each dump is dropped once it is checked. Unset unless the file has several parts, and
/// all but the first are dumps.
pub fn check_dumps(toolkit: &Arc<Toolkit>, settings: &Settings, text: &str) -> Option<Findings> {
    let split = &settings.lit.split;
    // Most files stop at the first marker.
    split.section_starts(text).next().filter(|&first| split.is_banner(&text[first as usize..]))?;
    let mut parts = split.parts(text);
    let is_dump = |part: &TextRange| split.is_banner(&text[part.bytes()]);
    if !parts[1..].iter().all(is_dump) || text.len() > crate::MAX_FILE_SIZE {
        return None;
    }
    parts.retain(is_dump);

    let check = |part: &TextRange| {
        let analysis = Analysis::new(toolkit.clone(), settings.clone(), &text[part.bytes()]);
        let firsts = analysis.sections().iter().flat_map(|section| {
            section.unknown_dialects().map(|(name, first)| (first.range.moved(section.start), name.to_owned()))
        });
        let dialects: FxHashMap<TextRange, String> = firsts.collect();
        (part.start, Findings::of(&analysis, analysis.diagnostics()), dialects)
    };
    // Each thread takes the next dump when it is done, so only a few are in memory at a time.
    let mut checked: Vec<_> = parts.iter().par_bridge().map(check).collect();
    checked.sort_by_key(|(start, ..)| *start);

    let (mut all, mut reported) = (Findings::default(), FxHashSet::default());
    for (start, findings, mut dialects) in checked {
        all.unchecked_ops += findings.unchecked_ops;
        all.uses_unknown_dialects |= findings.uses_unknown_dialects;
        for mut found in findings.diagnostics {
            let dialect = (found.rule == Rule::UnknownDialect).then(|| dialects.remove(&found.range));
            if dialect.flatten().is_none_or(|name| reported.insert(name)) {
                found.ranges_mut().for_each(|range| *range = range.moved(start));
                all.diagnostics.push(found);
            }
        }
    }
    Some(all)
}

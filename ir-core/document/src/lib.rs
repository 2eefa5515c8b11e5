//! The live module. After any sequence of edits, an [`Analysis`] equals a fresh one of the same text.
//!
//! Offsets are UTF-8 bytes from the start of the file, except inside a [`Section`]'s IR.

mod analysis;
mod dumps;
mod irdl;
mod lines;
mod lit;
mod marked_lines;
mod markers;
mod preview;
mod project;
mod run_lines;
mod search;
mod section;
mod settings;
mod suppressions;
mod symbol_mentions;
mod text;

use std::sync::{Arc, OnceLock};

pub use analysis::{Analysis, MAX_FILE_SIZE, PARALLEL_FROM, map_unchecked_sections};
use dialects::Toolkit;
pub use dumps::{Banner, Dump, Dumps, Findings, Outcome, SectionKind, check_dumps};
use ir::TextRange;
pub use irdl::read_irdl;
pub use lines::Lines;
pub use lit::{CheckRun, CheckRuns, Expectation, Expected, FileCheck, LitSettings, Matches, Variable, Verification};
pub use markers::Split;
pub use preview::*;
pub use project::{ExternalTool, Project, Setup};
use ropey::Rope;
pub use run_lines::{PassMention, PassPart, RunLines};
pub use section::{Section, Work};
pub use settings::Settings;
use symbol_mentions::SymbolMentions;
pub use text::{character_start, line_around, text_between};

/// A text that is being edited, and its analysis.
pub struct Document {
    text: Rope,
    analysis: Analysis,
    /// Made when it is first needed, and then kept up to date.
    symbol_mentions: OnceLock<SymbolMentions>,
}

impl Document {
    pub fn new(toolkit: Arc<Toolkit>, settings: Settings, text: &str) -> Self {
        let (rope, analysis) = (|| Rope::from_str(text), || Analysis::new(toolkit, settings, text));
        let (analysis, text) =
            if text.len() < PARALLEL_FROM { (analysis(), rope()) } else { rayon::join(analysis, rope) };
        Self { text, analysis, symbol_mentions: OnceLock::new() }
    }

    /// Replaces a range, which must lie in the text and between characters.
    pub fn edit(&mut self, range: TextRange, replacement: &str) -> Work {
        let start = self.text.byte_to_char(range.start as usize);
        self.text.remove(start..self.text.byte_to_char(range.end as usize));
        self.text.insert(start, replacement);
        if let Some(mentions) = self.symbol_mentions.get_mut() {
            mentions.edit(&self.text, range, replacement.len());
        }
        self.analysis.edit(&self.text, range, replacement.len())
    }

    pub fn text(&self) -> &Rope {
        &self.text
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// Each place in `range` where `@name` is written, in any spelling, and a few where it is not.
    pub fn places_of_symbol(&self, range: TextRange, name: &[u8]) -> Vec<u32> {
        self.symbol_mentions.get_or_init(|| SymbolMentions::new(&self.text)).find(range, name)
    }
}

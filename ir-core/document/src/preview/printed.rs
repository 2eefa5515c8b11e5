//! The text of a preview, with a map back to the source.

use ir::{Ir, OpId, TextRange};
use lowering::{Cancelled, Pipeline, Preview};
use syntax::PrintOptions;

use super::piece::{Runner, divided, is_function};
use super::{IsCancelled, move_by};
use crate::{Analysis, Section};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct PrintedPreview {
    pub text: String,
    /// For each op in `text`, in order: the source op that it stands for, and its own range.
    pub map: Vec<(TextRange, TextRange)>,
}

impl PrintedPreview {
    pub(super) fn new(section: &Section, ir: &Ir, printed: syntax::Printed) -> Self {
        let entry = |(op, result)| Some((ir.span(op)?.range.moved(section.start), result));
        Self { text: printed.text, map: printed.ranges.into_iter().filter_map(entry).collect() }
    }

    pub fn append(&mut self, other: PrintedPreview) {
        if self.text.is_empty() {
            return *self = other;
        }
        let distance = self.text.len() as u32;
        self.map.extend(other.map.into_iter().map(|(source, result)| (source, result.moved(distance))));
        self.text += &other.text;
    }
}

/// Prints the module, or else the ops that stem from the text in `only`. The error says why that cannot be done.
pub fn print_preview(
    analysis: &Analysis,
    section: &Section,
    preview: &Preview,
    only: Option<TextRange>,
    generic: bool,
) -> Result<PrintedPreview, String> {
    let (ir, mut all) = (&preview.ir, PrintedPreview::default());
    let roots = only.map_or(vec![ir.root()], |range| outermost_in(ir, range.moved(section.start.wrapping_neg())));
    for root in roots {
        if preview.opaque_step().is_some() && ir.walk(root).any(|op| ir[op].is_guessed()) {
            return Err("an opaque rule does not tell what IR it makes".into());
        }
        let syntax = &analysis.toolkit().syntax;
        let printed = syntax::print_with_ranges(
            section.cx(),
            syntax,
            ir,
            root,
            PrintOptions { generic, ..PrintOptions::default() },
        )?;
        all.append(PrintedPreview::new(section, ir, printed));
    }
    Ok(all)
}

fn outermost_in(ir: &Ir, range: TextRange) -> Vec<OpId> {
    let is_inside = |op: OpId| ir.span(op).is_some_and(|span| range.covers(span.range));
    ir.walk(ir.root()).filter(|&op| is_inside(op) && !ir.ancestors(op).any(is_inside)).collect()
}

impl Analysis {
    /// The innermost function around `offset`.
    pub fn function_at(&self, offset: u32) -> Option<TextRange> {
        let section = self.section_at(offset);
        let (ir, op) = (section.ir(), section.ir().op_at(offset - section.start)?);
        let function = std::iter::once(op).chain(ir.ancestors(op)).find(|&op| is_function(section.cx(), ir, op))?;
        Some(ir.range(function).moved(section.start))
    }

    /// A preview that holds at least the function at `range`, whose section has no error.
    pub fn preview_function(
        &self,
        range: TextRange,
        pipeline: &Pipeline,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<Preview, Cancelled> {
        let section = self.section_at(range.start);
        let (ir, verifier) = (section.ir(), &self.toolkit().verifier);
        let op =
            divided(section.cx(), ir).into_iter().flatten().find(|&op| ir.range(op).moved(section.start).covers(range));
        let mut preview = Runner { verifier, section, pipeline, is_cancelled }.run(op)?.preview;
        preview.diagnostics.iter_mut().for_each(|diagnostic| move_by(diagnostic, section.start));
        Ok(preview)
    }
}

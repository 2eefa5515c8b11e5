//! What an editor asks of a refreshed [`PreviewCache`].

use ir::{OpName, TextRange};
use lowering::{Cancelled, Ending, Leftover};

use super::piece::is_function;
use super::{FunctionSummary, IsCancelled, PreviewCache, print_preview};
use crate::Analysis;

/// How many of the ops that an op becomes are shown.
const MOST_PRODUCTS: usize = 24;

/// A cast that a pass puts behind the definition of a value, and that is still there when the pipeline ends.
#[derive(Debug, PartialEq, Eq)]
pub struct CastMark {
    /// The name of the value.
    pub range: TextRange,
    pub to: String,
    pub explanation: String,
}

/// What becomes of one op.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Fate {
    /// The passes that have made the ops which stand for it.
    pub passes: Vec<String>,
    /// The first line of each of those ops, or only its name if the IR is not known. Empty if the op stays or goes.
    pub products: Vec<String>,
    /// How many more there are.
    pub more_products: usize,
    pub stays: bool,
    /// Why it, or one of its products, is not converted.
    pub causes: Vec<String>,
}

impl PreviewCache {
    /// In text order.
    pub fn functions(&self) -> impl Iterator<Item = FunctionSummary> {
        let units = self.sections.iter().flat_map(|section| section.active());
        units.filter_map(|unit| Some((unit.range, unit.outcome.as_ref()?))).flat_map(|(range, outcome)| {
            let distance = range.start.wrapping_sub(outcome.start);
            outcome.functions.iter().map(move |function| FunctionSummary {
                range: function.range.moved(distance),
                name_range: function.name_range.moved(distance),
                ..function.clone()
            })
        })
    }

    /// The section and the unit of each piece that touches `range`.
    fn units_at(&self, range: TextRange) -> impl Iterator<Item = ((usize, usize), usize)> {
        self.sections.iter().enumerate().flat_map(move |(number, section)| {
            let units = section.active();
            let first = units.partition_point(|unit| unit.range.end < range.start);
            let touched = (first..).zip(&units[first..]).take_while(move |(_, unit)| unit.range.start <= range.end);
            touched.filter_map(move |(index, unit)| Some(((number, index), unit.outcome.as_ref()?.leftovers)))
        })
    }

    pub fn casts_in(
        &mut self,
        analysis: &Analysis,
        range: TextRange,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<Vec<CastMark>, Cancelled> {
        let mut marks = Vec::new();
        for (unit, _) in self.units_at(range).filter(|(_, leftovers)| *leftovers > 0).collect::<Vec<_>>() {
            let section = &analysis.sections()[unit.0];
            self.piece(analysis, unit, is_cancelled, |pipeline, _, leftovers| {
                for leftover in leftovers {
                    let Leftover::Cast { made: Some((step, why)), .. } = leftover else { continue };
                    let (cx, place) = (section.cx(), why.value.range.moved(section.start));
                    marks.extend(range.touches(place.end).then(|| CastMark {
                        range: place,
                        to: why.to.iter().map(|ty| ty.show(cx).to_string()).collect::<Vec<_>>().join(", "),
                        explanation: format!("{} made it: {}", pipeline.steps[step].name, why.describe(cx)),
                    }));
                }
            })?;
        }
        marks.sort_by_key(|mark| mark.range);
        Ok(marks)
    }

    /// Unset if no op is at `offset`, or no step could run.
    pub fn fate(
        &mut self,
        analysis: &Analysis,
        offset: u32,
        is_cancelled: IsCancelled<'_>,
    ) -> Result<Option<Fate>, Cancelled> {
        let section = analysis.section_at(offset);
        let (cx, source) = (section.cx(), section.ir());
        let op = source.op_at(offset - section.start).filter(|&op| source[op].name != OpName::MODULE);
        let unit = self.units_at(TextRange::empty(offset)).last();
        let Some((op, (unit, _))) = op.zip(unit) else { return Ok(None) };
        let function = std::iter::once(op).chain(source.ancestors(op)).find(|&op| is_function(cx, source, op));
        let [range, around] = [Some(op), function].map(|op| op.map(|op| source.range(op)));
        self.piece(analysis, unit, is_cancelled, |pipeline, preview, leftovers| {
            let ir = &preview.ir;
            let stands_for_it = |op| ir.span(op).map(|span| span.range) == range;
            let ops: Vec<_> = ir.walk(ir.root()).filter(|&op| stands_for_it(op)).collect();
            let mut steps: Vec<u32> = ops.iter().filter_map(|&op| Some(preview.origin(op)?.step)).collect();
            steps.sort_unstable();
            steps.dedup();
            let left =
                leftovers.into_iter().filter(|it| !matches!(it, Leftover::Cast { .. }) && stands_for_it(it.op()));
            let notes = left.take(1).flat_map(|leftover| preview.explain(cx, pipeline, leftover).notes);
            let mut fate = Fate {
                passes: steps.into_iter().map(|step| pipeline.steps[step as usize].name.clone()).collect(),
                stays: ops.iter().any(|&op| preview.origin(op).is_none()),
                causes: notes.map(|note| note.message).collect(),
                ..Fate::default()
            };
            if !fate.stays {
                let in_file = |range: TextRange| range.moved(section.start);
                fate.products = match print_preview(analysis, section, preview, around.map(in_file), false) {
                    Ok(printed) => {
                        let own = printed.map.iter().filter(|(source, _)| Some(*source) == range.map(in_file));
                        let lines = own.filter_map(|(_, result)| printed.text[result.bytes()].lines().next());
                        lines.take(MOST_PRODUCTS).map(str::to_owned).collect()
                    }
                    Err(_) => ops.iter().take(MOST_PRODUCTS).map(|&op| ir[op].name_text(cx).to_owned()).collect(),
                };
                fate.more_products = ops.len().saturating_sub(MOST_PRODUCTS);
            }
            let has_run = !matches!(preview.ending, Ending::Refused | Ending::NotPreviewed(0));
            has_run.then_some(fate)
        })
    }
}

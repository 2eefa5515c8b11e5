//! Printing a section's preview piece by piece. That uses all cores, and each piece stays in its core's cache from the
//! first pass to its text, so it is several times as fast as a run on the whole module.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

use ir::{Attr, Ir, Name, OpId, OpName, TextRange, op_name};
use lowering::{Ending, Pipeline};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use syntax::{Numbers, PrintOptions};

use super::piece::{Runner, divided, top_level};
use super::{IsCancelled, PrintedPreview};
use crate::{Analysis, Section};

/// In generic form a piece's numbers follow from the pieces behind it, so it waits for them. This many wait at a time.
const WAITING_PIECES: usize = 32;

/// A module that holds only what one top-level op has become.
struct LoweredPiece {
    ir: Ir,
    ops: Vec<OpId>,
    /// For the first of `ops`, which are functions that passes have declared: the name, and the step that did.
    declared: Vec<(Attr, u32)>,
}

struct PrintedPiece {
    printed: PrintedPreview,
    ops: Vec<TextRange>,
    declared: Vec<(Attr, u32)>,
}

impl PrintedPiece {
    fn text_of(&self, op: usize) -> &str {
        &self.printed.text[self.ops[op].bytes()]
    }

    fn append_to(&self, all: &mut PrintedPreview, op: usize) {
        let (range, map) = (self.ops[op], &self.printed.map);
        let [first, end] = [range.start, range.end].map(|at| map.partition_point(|(_, result)| result.start < at));
        let distance = (all.text.len() as u32).wrapping_sub(range.start);
        all.map.extend(map[first..end].iter().map(|&(source, result)| (source, result.moved(distance))));
        all.text += self.text_of(op);
    }
}

/// What the pipeline makes of the section. Unset if it reports anything, or if only a run on the whole module gives
/// MLIR's text, as when passes number the symbols that they add, or if it is cancelled.
pub fn print_in_pieces(
    analysis: &Analysis,
    section: &Section,
    pipeline: &Pipeline,
    generic: bool,
    is_cancelled: IsCancelled<'_>,
) -> Option<PrintedPreview> {
    let ir = section.ir();
    let is_metadata = |op: OpId| ir[op].name == OpName::DEFINITION && ir[op].alias().is_none();
    if !pipeline.is_previewed() || ir.ops_in(ir.root_block()).any(is_metadata) {
        return None;
    }
    let runner = Runner { verifier: &analysis.toolkit().verifier, section, pipeline, is_cancelled };
    let (length, room) = (AtomicUsize::new(0), syntax::most_printed(section.end() - section.start));
    let fits = |piece: &PrintedPiece| length.fetch_add(piece.printed.text.len(), Ordering::Relaxed) <= room;
    let (cx, syntax, ops) = (section.cx(), &analysis.toolkit().syntax, divided(section.cx(), ir)?);
    let is_parallel = ir.op_count() >= super::PARALLEL_FROM_OPS;
    let print = |piece: LoweredPiece, taken: Numbers| {
        let options = PrintOptions { generic, taken };
        let printed = syntax::print_with_ranges(cx, syntax, &piece.ir, piece.ir.root(), options).ok()?;
        let ops = printed.ranges.iter().filter(|(op, _)| piece.ops.contains(op)).map(|(_, range)| *range).collect();
        let printed = PrintedPreview::new(section, &piece.ir, printed);
        Some(PrintedPiece { ops, printed, declared: piece.declared }).filter(fits)
    };
    if !generic {
        return assemble(&try_map(ops, is_parallel, |op| print(lower(runner, op)?, Numbers::default()))?);
    }
    let (mut pieces, mut taken) = (Vec::new(), Numbers::default());
    for batch in ops.rchunks(WAITING_PIECES * rayon::current_num_threads()) {
        let count = |piece: LoweredPiece| (syntax::numbers_taken(cx, syntax, &piece.ir), piece);
        let mut lowered = try_map(batch.iter().rev().collect(), is_parallel, |&op| lower(runner, op).map(count))?;
        for (numbers, _) in &mut lowered {
            let own = std::mem::replace(numbers, taken);
            taken = Numbers { values: taken.values + own.values, arguments: taken.arguments + own.arguments };
        }
        pieces.extend(try_map(lowered, is_parallel, |(taken, piece)| print(piece, taken))?);
    }
    pieces.reverse();
    assemble(&pieces)
}

fn try_map<T: Send, U: Send>(
    items: Vec<T>,
    is_parallel: bool,
    map: impl Fn(T) -> Option<U> + Send + Sync,
) -> Option<Vec<U>> {
    if is_parallel { items.into_par_iter().map(map).collect() } else { items.into_iter().map(map).collect() }
}

fn assemble(pieces: &[PrintedPiece]) -> Option<PrintedPreview> {
    // The first piece to need a function declares it, and each declaration goes above those before it.
    let mut declarations = FxHashMap::default();
    for (number, piece) in pieces.iter().enumerate() {
        for (index, &(name, step)) in piece.declared.iter().enumerate() {
            let moment = (step, number, Reverse(index));
            let first = declarations.entry(name).or_insert(moment);
            (pieces[first.1].text_of(first.2.0) == piece.text_of(index)).then_some(())?;
            *first = moment.min(*first);
        }
    }
    let mut declarations: Vec<_> = declarations.into_values().collect();
    declarations.sort_unstable_by_key(|&moment| Reverse(moment));
    let declarations = declarations.into_iter().map(|(_, number, Reverse(index))| (&pieces[number], index));
    let own = pieces.iter().flat_map(|piece| (piece.declared.len()..piece.ops.len()).map(move |index| (piece, index)));

    let PrintedPiece { printed: frame, ops, .. } = pieces.iter().find(|piece| !piece.ops.is_empty())?;
    let (head, tail) = (&frame.text[..ops.first()?.start as usize], &frame.text[ops.last()?.end as usize..]);
    let (head, separator) = head.split_at(head.rfind('\n')?);
    let mut all = PrintedPreview::default();
    all.text.reserve(pieces.iter().map(|piece| piece.printed.text.len()).sum());
    all.map.reserve(pieces.iter().map(|piece| piece.printed.map.len()).sum());
    all.text += head;
    // A module that is not in the source has no entry.
    let module = frame.map.first().filter(|(_, result)| result.start == 0);
    all.map.extend(module);
    for (piece, op) in declarations.chain(own) {
        all.text += separator;
        piece.append_to(&mut all, op);
    }
    all.text += tail;
    if module.is_some() {
        all.map[0].1.end = all.text.trim_end().len() as u32;
    }
    Some(all)
}

fn lower(runner: Runner<'_>, op: OpId) -> Option<LoweredPiece> {
    let piece = runner.run(Some(op)).ok()?;
    let (range, mut preview) = (piece.range, piece.preview);
    if preview.ending != Ending::Finished || !preview.diagnostics.is_empty() {
        return None;
    }
    let (own, others): (Vec<OpId>, Vec<OpId>) =
        top_level(&preview.ir).partition(|&op| range.covers(preview.ir.range(op)));
    preview.ir.erase_ops(&others);
    let ir = &preview.ir;
    let is_added = |op: &&OpId| ir.range(**op) != range;
    let declaration = |&op: &OpId| {
        let is_declaration = ir[op].name == op_name!("llvm.func") && ir.blocks_of(op).next().is_none();
        Some((ir[op].attr(Name::SYM_NAME).filter(|_| is_declaration)?, preview.origin(op)?.step))
    };
    let declared: Vec<_> = own.iter().take_while(is_added).map(declaration).collect::<Option<_>>()?;
    // Values are numbered across the module.
    if own[declared.len()..].iter().any(|op| is_added(&op) || !ir[*op].results().is_empty()) {
        return None;
    }
    Some(LoweredPiece { ir: preview.ir, ops: own, declared })
}

//! Running a pipeline on one top-level op, in a copy of the module that holds only what that op can tell of the rest.
//!
//! That is the module's attributes, the symbols that the op names, and those whose names the passes want for symbols
//! of their own. Of a function, only the header is copied.

use ir::{Attr, AttrKind, BlockId, Context, Ir, Name, OpId, TextRange, Traits};
use lowering::{Cancelled, Excerpt, Pipeline, Preview};
use rustc_hash::FxHashSet;
use verify::{Scratch, Verifier};

use super::{verify_all, verify_ops};
use crate::Section;

/// Each user of a symbol that is no function copies it, which is cheap only while it is small.
const LARGEST_SHARED_BYTES: u32 = 16 << 10;

/// A preview of a part of a section. Its places count from the start of the section.
pub(super) struct Piece<'a> {
    pub range: TextRange,
    /// What the pipeline was given.
    pub source: std::borrow::Cow<'a, Ir>,
    pub preview: Preview,
    /// The names of the symbols on which the result depends, whether or not the module has them.
    pub reads: Vec<Attr>,
}

#[derive(Clone, Copy)]
pub(super) struct Runner<'a> {
    pub verifier: &'a Verifier,
    pub section: &'a Section,
    pub pipeline: &'a Pipeline,
    pub is_cancelled: super::IsCancelled<'a>,
}

impl<'a> Runner<'a> {
    /// Without an op, the piece is the whole section.
    pub fn run(self, op: Option<OpId>) -> Result<Piece<'a>, Cancelled> {
        if (self.is_cancelled)() {
            return Err(Cancelled);
        }
        let (cx, ir) = (&**self.section.cx(), self.section.ir());
        let Some((op, body)) = op.and_then(|op| Some((op, ir[op].parent()?))) else {
            let preview = self.pipeline.run(cx, ir, &|cx, ir| verify_all(self.verifier, cx, ir), self.is_cancelled)?;
            let range = TextRange::new(0, self.section.end() - self.section.start);
            return Ok(Piece { range, source: std::borrow::Cow::Borrowed(ir), preview, reads: Vec::new() });
        };
        let range = ir.range(op);
        let verify = |cx: &Context, ir: &Ir| {
            let ops = top_level_in(ir, range).flat_map(|op| ir.walk(op));
            verify_ops(self.verifier, cx, ir, &mut Scratch::default(), ops)
        };
        let mut needed = Needed { cx, ir, body, ops: vec![op], names: Vec::new(), seen: FxHashSet::default() };
        needed.seen.extend(ir[op].attr(Name::SYM_NAME));
        needed.follow_from(0);
        loop {
            let source = needed.excerpt();
            let preview = self.pipeline.run(cx, &source, &verify, self.is_cancelled)?;
            let known = needed.ops.len();
            let made = top_level_in(&preview.ir, range).filter_map(|op| preview.ir[op].attr(Name::SYM_NAME));
            made.for_each(|name| needed.add_symbol(name));
            if needed.ops.len() == known {
                return Ok(Piece { range, source: std::borrow::Cow::Owned(source), preview, reads: needed.names });
            }
            needed.follow_from(known);
        }
    }
}

/// The top-level ops, if there are several and each can be a piece.
pub(super) fn divided(cx: &Context, ir: &Ir) -> Option<Vec<OpId>> {
    let is_large = |op: OpId| ir.range(op).len() > LARGEST_SHARED_BYTES && ir.blocks_of(op).next().is_some();
    let can_stand_alone = |op: &OpId| ir[*op].results().is_empty() && (!is_large(*op) || is_function(cx, ir, *op));
    Some(top_level(ir).collect::<Vec<_>>()).filter(|ops| ops.len() > 1 && ops.iter().all(can_stand_alone))
}

pub(super) fn top_level(ir: &Ir) -> impl Iterator<Item = OpId> {
    let ops = ir.blocks_of(ir.top_module()).flat_map(|block| ir.ops_in(block));
    ops.filter(|&op| ir[op].name != ir::OpName::DEFINITION)
}

/// The ops of the module that stem from the text in `range`.
pub(super) fn top_level_in(ir: &Ir, range: TextRange) -> impl Iterator<Item = OpId> {
    top_level(ir).filter(move |&op| range.covers(ir.range(op)))
}

pub(super) fn is_function(cx: &Context, ir: &Ir, op: OpId) -> bool {
    cx.registry.traits(ir[op].name).contains(Traits::FUNCTION)
}

/// The ops that a piece needs. The first is its own.
struct Needed<'a> {
    cx: &'a Context,
    ir: &'a Ir,
    body: BlockId,
    ops: Vec<OpId>,
    names: Vec<Attr>,
    /// Names, and attributes that hold others.
    seen: FxHashSet<Attr>,
}

impl Needed<'_> {
    fn is_header(&self, op: OpId) -> bool {
        op != self.ops[0] && is_function(self.cx, self.ir, op)
    }

    fn add_symbol(&mut self, name: Attr) {
        if self.seen.insert(name) {
            self.names.push(name);
            self.ops.extend(self.ir.symbols_named(self.body, name));
        }
    }

    /// Adds the symbols that the ops from `next` on name, and those that these name in turn.
    fn follow_from(&mut self, mut next: usize) {
        let (ir, mut pending) = (self.ir, Vec::new());
        while let Some(&root) = self.ops.get(next) {
            for op in ir.walk(root).take(if self.is_header(root) { 1 } else { usize::MAX }) {
                pending.extend(ir[op].attrs().iter().map(|(_, value)| *value));
                pending.extend(ir[op].extras().and_then(|extras| extras.properties));
            }
            while let Some(attr) = pending.pop() {
                match attr.kind(self.cx) {
                    AttrKind::SymbolRef(path) => path.iter().take(1).for_each(|&name| self.add_symbol(name)),
                    AttrKind::Array(items) if self.seen.insert(attr) => pending.extend(items),
                    AttrKind::Dictionary(all) if self.seen.insert(attr) => pending.extend(all.iter().map(|it| it.1)),
                    AttrKind::Dialect(it) if self.seen.insert(attr) => pending.extend(it.params.iter().flatten()),
                    _ => {}
                }
            }
            next += 1;
        }
    }

    fn excerpt(&self) -> Ir {
        let (mut excerpt, mut ops) = (Excerpt::new(self.ir), self.ops.clone());
        ops.sort_by_key(|&op| self.ir.start_of(op));
        for op in ops {
            if self.is_header(op) { excerpt.add_header(op) } else { excerpt.add(op) }
        }
        excerpt.finish()
    }
}

//! Regions and blocks.

use ir::{
    BlockId, Diagnostic, Ir, Name, NewOp, OpFlags, OpId, OpName, RegionId, Rule, TextRange, Traits, Type, ValueName,
};
use rustc_hash::FxHashMap;

use super::{Argument, Brackets, OpState, Parsed, Parser};
use crate::Tok;

/// Why a block has no more ops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockEnd {
    Label,
    Brace,
    /// The end of the text, the next function, or the aliases behind the last one.
    Unclosed,
}

impl<'a> Parser<'a> {
    /// `{ ... }`, whose entry block has `arguments` if they are named.
    pub fn region(&mut self, arguments: &[Argument]) -> Parsed<RegionId> {
        if !self.at(Tok::LBrace) {
            return self.wrong_token("expected '{' to begin a region");
        }
        self.nested(|p| p.outside_op(|p| Ok(p.region_body(arguments))))
    }

    pub fn optional_region(&mut self, arguments: &[Argument]) -> Parsed<Option<RegionId>> {
        if self.at(Tok::LBrace) { self.region(arguments).map(Some) } else { Ok(None) }
    }

    /// A region that the text leaves out.
    pub fn empty_region(&mut self) -> RegionId {
        let region = self.ir.create_region();
        self.attempt.regions.push(region);
        region
    }

    /// Gives the region a block if it has none, and ends it with an implicit `terminator` unless it has one.
    pub fn ensure_terminator(&mut self, region: RegionId, terminator: OpName) {
        self.ir[region].implicit_terminator = Some(terminator);
        crate::ensure_terminator(self.cx, self.ir, region);
    }

    /// Makes sure that the region has a block.
    pub fn ensure_block(&mut self, region: RegionId) -> BlockId {
        ensure_block(self.ir, region)
    }

    /// Hides the value names around a region from it, as MLIR's `enableNameShadowing` does.
    pub fn shadow_names(&mut self, region: RegionId) {
        self.ir[region].shadows_names = true;
    }

    /// The blocks of a region of the op being parsed. Their arguments can be read freely.
    pub fn region_blocks(&self, region: RegionId) -> impl ExactSizeIterator<Item = &ir::BlockData> {
        self.ir[region].blocks().iter().map(|&block| &self.ir[block])
    }

    /// The types of the arguments of a region's entry block.
    pub fn entry_types(&self, region: RegionId) -> super::Types {
        self.region_blocks(region).take(1).flat_map(|block| block.arguments()).map(|&value| self.ir[value].ty).collect()
    }

    /// The tables, to read or change the ops in `region`. Any edit in it then reparses the whole op. Operands are not
    /// bound yet. Ops that are added must have the flag `IMPLICIT`.
    pub fn inspect(&mut self, region: RegionId) -> &mut Ir {
        self.ir[region].inspected = true;
        self.ir
    }

    /// Parses a region and adds it to the op.
    pub fn add_region(&mut self, op: &mut OpState<'a>, arguments: &[Argument]) -> Parsed<RegionId> {
        self.region(arguments).inspect(|&region| op.add_region(region))
    }

    /// An error in a label, or a missing `}`, is the op's error, but does not stop its region.
    fn region_body(&mut self, arguments: &[Argument]) -> RegionId {
        let (open, origin) = (self.range(), self.attempt.start);
        let looked_ahead = self.examined - open.end;
        let (region, header_error) = (self.empty_region(), self.attempt.error.take());
        self.bump();
        let first_branch = self.branches.len();
        let mut labels = FxHashMap::default();
        let mut end = self.block_end(None);
        let are_named = arguments.first().is_some_and(|argument| argument.name.is_written());
        if are_named || end.is_none() || (!arguments.is_empty() && end == Some(BlockEnd::Brace)) {
            let block = self.start_block(region, open.end);
            self.ir[block].looked_ahead = looked_ahead;
            arguments.iter().filter(|_| are_named).for_each(|argument| self.add_argument(block, argument));
            if end == Some(BlockEnd::Label) {
                let _ = self.error::<()>("invalid block name in region with named arguments");
            }
            end = Some(self.block_ops(block));
        }
        while end == Some(BlockEnd::Label) {
            let before = self.watch_effects();
            let block = self.labelled_block(region, &mut labels);
            let has_effects = self.had_effects_since(before) || self.attempt.warning.is_some();
            self.ir[region].labels_have_effects |= has_effects && self.ir[region].blocks().len() > 1;
            end = Some(self.block_ops(block));
        }
        self.ir[region].inspected |= self.attempt.error.is_some();
        self.attempt.error = header_error.or(self.attempt.error.take());
        let close = if end == Some(BlockEnd::Brace) {
            let close = self.range().start;
            self.bump();
            close
        } else {
            self.report_unclosed(open);
            self.last_end
        };
        self.resolve_successors(first_branch, |name| labels.get(&name).copied());
        self.ir[region].braces = Some(TextRange::new(open.start - origin, close - origin));
        if !arguments.is_empty() && self.entry_types(region).len() > arguments.len() {
            let _ = self.error_at::<()>(TextRange::at(close, 0), "entry block arguments were already defined");
        }
        region
    }

    fn start_block(&mut self, region: RegionId, start: u32) -> BlockId {
        let (block, offset) = (self.ir.create_block(), start - self.attempt.start);
        self.ir.push_block(region, block);
        (self.ir[block].start, self.ir[block].body) = (offset, offset);
        block
    }

    fn add_argument(&mut self, block: BlockId, argument: &Argument) {
        let value = self.ir.add_argument(block, argument.ty);
        if argument.name.is_written() {
            let offset = argument.name.offset - self.attempt.start;
            self.ir[value].spelled = ValueName { offset, ..argument.name };
        }
        self.ir[block].argument_locations.extend(argument.location.map(|location| (value, location)));
    }

    /// `^name(%a: type):`.
    fn labelled_block(&mut self, region: RegionId, labels: &mut FxHashMap<Name, BlockId>) -> BlockId {
        let (range, text) = (self.range(), self.bump());
        let (block, label) = (self.start_block(region, range.start), self.name(text));
        self.ir[block].label = label;
        if *labels.entry(label).or_insert(block) != block {
            let _ = self.report::<()>(Diagnostic::new(
                Rule::Redefinition,
                range,
                format!("redefinition of block '{text}'"),
            ));
        }
        let mut resume = self.mark();
        let arguments = self.list(Brackets::OptionalParen, |p| {
            let name = p.value_name()?;
            p.expect_or(Tok::Colon, "expected ':' and type for SSA operand")?;
            let argument = Argument { ty: p.ty()?, location: p.trailing_location()?, name, attrs: None };
            p.add_argument(block, &argument);
            resume = p.mark();
            Ok(())
        });
        self.ir[block].looked_ahead = self.examined - self.range().end;
        if arguments.and_then(|()| self.expect_or(Tok::Colon, "expected ':' after block name")).is_err() {
            self.reset(resume);
            self.attempt.is_incomplete = true;
            while !self.starts_line(self.token) && !matches!(self.peek(), Tok::Eof | Tok::RBrace) {
                match self.speculate(Self::value_name) {
                    Some(name) => self.add_argument(block, &Argument::new(name, Type::UNKNOWN)),
                    None => drop(self.bump()),
                }
            }
        }
        self.ir[block].body = self.last_end - self.attempt.start;
        block
    }

    fn block_ops(&mut self, block: BlockId) -> BlockEnd {
        let outer = self.reuse.continued;
        let skipped = outer.and_then(|outer| self.skip_old_body(block, outer));
        self.reuse.continued = skipped.map(|body| body.last);
        let (outer_attempt, mut count) = (std::mem::take(&mut self.attempt), 0);
        let mut last = skipped.and_then(|body| body.previous);
        let end = loop {
            if let Some(end) = self.block_end(last) {
                break end;
            }
            count += 1;
            let op = self.operation();
            self.ir.push_op(block, op);
            last = Some(op);
            if self.may_share_out(count) {
                for op in self.share_out_what_follows(op) {
                    self.ir.push_op(block, op);
                    last = Some(op);
                }
            }
        };
        (self.attempt, self.reuse.continued) = (outer_attempt, outer);
        end
    }

    /// Whether the block ends here, after the op `last`.
    #[inline]
    pub(super) fn block_end(&mut self, last: Option<OpId>) -> Option<BlockEnd> {
        match self.peek() {
            Tok::Eof => Some(BlockEnd::Unclosed),
            _ if self.surroundings.is_top_level => None,
            Tok::Label => Some(BlockEnd::Label),
            Tok::RBrace => (!self.at_stray_brace(last)).then_some(BlockEnd::Brace),
            Tok::Word if self.at_next_function() => Some(BlockEnd::Unclosed),
            Tok::Hash | Tok::Bang | Tok::MetadataBegin if self.at_trailing_definition(last) => Some(BlockEnd::Unclosed),
            _ => None,
        }
    }

    /// Whether the region around the last op ends here without its `}`.
    pub(super) fn at_unclosed_end(&mut self) -> bool {
        !self.surroundings.is_top_level && self.block_end(None) == Some(BlockEnd::Unclosed)
    }

    fn report_unclosed(&mut self, open: TextRange) {
        self.attempt.is_incomplete = true;
        let here = self.range().start;
        if self.closing_at != Some(here) {
            let message = "expected operation name in quotes, or '}' to close the region";
            let error = Diagnostic::new(Rule::Syntax, TextRange::empty(self.last_end), message);
            let _ = self.report::<()>(error.with_note_of(
                ir::NoteKind::Ours,
                open,
                "this '{', or one inside its region, is not closed",
            ));
            (self.closing_at, self.attempt.is_unclosed) = (Some(here), true);
        }
    }

    pub(super) fn resolve_successors(&mut self, first_branch: usize, block_named: impl Fn(Name) -> Option<BlockId>) {
        for op in self.branches.drain(first_branch..) {
            for successor in &mut self.ir[op].extras_mut().successors {
                successor.block = block_named(successor.name);
            }
        }
    }
}

fn ensure_block(ir: &mut Ir, region: RegionId) -> BlockId {
    ir[region].blocks().last().copied().unwrap_or_else(|| {
        let (block, end) = (ir.create_block(), ir[region].braces.map_or(0, |braces| braces.end));
        (ir[block].start, ir[block].body) = (end, end);
        // A block that is not in the text has no body that could be parsed again.
        ir[region].inspected = true;
        ir.push_block(region, block);
        block
    })
}

/// Adds the region's implicit terminator, if it has one and needs it, and returns that op.
pub fn ensure_terminator(cx: &ir::Context, ir: &mut Ir, region: RegionId) -> Option<OpId> {
    let name = ir[region].implicit_terminator?;
    let block = ensure_block(ir, region);
    let is_added = |op: OpId| ir[op].name == name && ir[op].flags.contains(OpFlags::IMPLICIT);
    let ends = |op: OpId| cx.registry.traits(ir[op].name).contains(Traits::TERMINATOR) || is_added(op);
    if ir[block].last().is_some_and(ends) {
        return None;
    }
    let mut new = NewOp::new(name);
    // A terminator with regions of its own, as `scf.forall` has, gets an empty block in each.
    for _ in cx.registry.op(name).iter().flat_map(|info| &info.spec.regions).filter(|spec| !spec.variadic) {
        let inner = ir.create_region();
        ensure_block(ir, inner);
        new.regions.push(inner);
    }
    let op = ir.create_op(new);
    // After an op that we could not read, we cannot tell whether it was the terminator.
    let follows_guess = ir[block].last().is_some_and(|last| ir[last].is_guessed());
    ir[op].flags = OpFlags::IMPLICIT
        | if follows_guess || cx.registry.op(name).is_none() { OpFlags::OPAQUE } else { OpFlags::empty() };
    ir.push_op(block, op);
    Some(op)
}

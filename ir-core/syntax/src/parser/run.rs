//! Parsing a run of ops that belong in an existing block. A first parse, a reparse and a thread's share are all runs.

use ir::{BlockId, Context, Ir, OpId, TextRange};
use rustc_hash::FxHashMap;

use super::region::BlockEnd;
use super::{Findings, OldBody, Options, Parser, Surroundings};
use crate::{Syntax, Tok, Token};

/// A piece of a section that starts where an op or the head of a block ends.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub cx: &'a Context,
    pub syntax: &'a Syntax,
    pub options: Options,
    pub text: &'a str,
    /// Where `text` starts in its section.
    pub start: u32,
}

/// The parser's state where an op starts. From an equal state, the same text gives the same ops.
#[derive(Clone, Copy)]
pub struct Boundary {
    pub offset: u32,
    pub indent: Option<u8>,
    pub examined: u32,
}

pub struct Run {
    /// They are in no block yet.
    pub ops: Vec<OpId>,
    pub end: RunEnd,
    /// Where the token that ended the run starts.
    pub stopped_at: u32,
    /// The end of all that was looked at.
    pub examined: u32,
    pub findings: Findings,
    /// Each with its stand-in.
    pub skipped: Vec<(OldBody, BlockId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    /// The caller stopped it before an op.
    Stopped,
    /// A label or a `}`.
    BlockEnd,
    /// The end of the text, a function that shows a `}` to be missing, or an end of the block that was looked past.
    Escaped,
}

/// Parses the ops that follow `previous` in `block`. `stop` is asked before each. `old_bodies` are in text order.
pub fn parse_run(
    source: Source<'_>,
    ir: &mut Ir,
    block: BlockId,
    previous: Option<OpId>,
    old_bodies: &[OldBody],
    mut stop: impl FnMut(&Ir, Boundary) -> bool,
) -> Run {
    let surroundings = Surroundings::of_block(source.cx, ir, block);
    let mut p = Parser::new(source, ir, surroundings);
    (p.reuse.offered, p.reuse.continued) = (old_bodies, Some(block).filter(|_| !old_bodies.is_empty()));
    let (ops, end) = p.run(previous, |p| {
        stop(p.ir, Boundary { offset: p.range().start, indent: p.indent_of(p.token), examined: p.examined })
    });
    if !p.branches.is_empty() {
        let blocks = p.ir[block].parent().map_or(&[][..], |region| p.ir[region].blocks());
        let labels: FxHashMap<_, _> = blocks.iter().rev().map(|&block| (p.ir[block].label, block)).collect();
        p.resolve_successors(0, |name| labels.get(&name).copied());
    }
    Run { ops, end, stopped_at: p.range().start, examined: p.examined, findings: p.findings, skipped: p.reuse.skipped }
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: Source<'a>, ir: &'a mut Ir, surroundings: Surroundings<'a>) -> Self {
        let Source { cx, syntax, options, text, start } = source;
        let mut parser = Self {
            cx,
            syntax,
            options,
            ir,
            text,
            base: start,
            token: Token { kind: Tok::Eof, range: TextRange::empty(start) },
            last_end: start,
            examined: start,
            depth: surroundings.depth,
            surroundings,
            custom_op: None,
            attempt: Default::default(),
            closing_at: None,
            branches: Vec::new(),
            aliases: Default::default(),
            effects: Default::default(),
            known_types: Default::default(),
            known_attrs: Default::default(),
            known_names: Default::default(),
            known_ops: Default::default(),
            known_short_ops: Default::default(),
            scratch: Default::default(),
            binder: Default::default(),
            sharing: Default::default(),
            reuse: Default::default(),
            findings: Findings::default(),
        };
        parser.seek(start);
        parser
    }

    pub(super) fn run(&mut self, previous: Option<OpId>, mut stop: impl FnMut(&Self) -> bool) -> (Vec<OpId>, RunEnd) {
        let mut ops: Vec<OpId> = Vec::new();
        loop {
            match self.block_end(ops.last().copied().or(previous)) {
                Some(BlockEnd::Unclosed) => return (ops, RunEnd::Escaped),
                Some(_) if self.examined > self.range().end => return (ops, RunEnd::Escaped),
                Some(_) => return (ops, RunEnd::BlockEnd),
                // The error at a stray token is placed by the op before it, so a run never stops there.
                None if self.at_op_start() && stop(self) => return (ops, RunEnd::Stopped),
                None => {}
            }
            let op = self.operation();
            ops.push(op);
            if self.may_share_out(ops.len()) {
                ops.extend(self.share_out_what_follows(op));
            }
        }
    }

    fn at_op_start(&self) -> bool {
        let is_definition = matches!(self.peek(), Tok::Hash | Tok::Bang | Tok::MetadataBegin);
        matches!(self.peek(), Tok::Value | Tok::Word | Tok::String) || (is_definition && self.surroundings.is_top_level)
    }
}

/// Parses text that is not part of a module, such as one type or attribute.
pub fn parse_fragment<T>(
    cx: &Context,
    syntax: &Syntax,
    text: &str,
    parse: impl for<'a> FnOnce(&mut Parser<'a>) -> super::Parsed<T>,
) -> Result<T, ir::Diagnostic> {
    let mut ir = Ir::default();
    let options = Options { keep_payloads: true, ..Options::default() };
    let mut p = Parser::new(Source { cx, syntax, options, text, start: 0 }, &mut ir, Surroundings::TOP_LEVEL);
    let parsed =
        parse(&mut p).and_then(|value| if p.at(Tok::Eof) { Ok(value) } else { p.error("unexpected text at the end") });
    let unreadable =
        || ir::Diagnostic::new(ir::Rule::Syntax, TextRange::at(0, text.len()), "this syntax cannot be read");
    parsed.map_err(|_| p.attempt.error.take().map_or_else(unreadable, |error| *error))
}

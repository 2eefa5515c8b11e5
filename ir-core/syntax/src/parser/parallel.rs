//! Sharing a long list of functions, or the body of one long function, out among threads.
//!
//! Each thread starts at a line that looks like the start of a sibling of the last op. That is a guess, and a share is
//! kept only if the one before it ended exactly there, so the result is always that of parsing in order. The aliases
//! that MLIR prints behind a module are one more share, which waits until parsing in order has come to it.

use ir::{Attr, NameMap, OpId, TextRange, Traits};
use memchr::memmem;
use rayon::prelude::*;

use super::op_names::Resolved;
use super::section_state::alias_before;
use super::{Findings, Mark, Parser, Source, Surroundings, is_unit};
use crate::{Tok, lexer};

const SMALLEST_SHARE: usize = 64 << 10;
const SHARES_PER_THREAD: usize = 24;
/// A function's block is measured once it has this many ops.
const LONG_BLOCK: usize = 64;

#[derive(Default)]
pub(super) struct Sharing {
    /// Up to here, the text has been searched for functions in vain.
    searched_until: u32,
    /// With how many aliases were known to it.
    trailing_aliases: Option<(Share, usize)>,
}

struct Share {
    start: u32,
    ops: Vec<OpId>,
    branches: Vec<OpId>,
    aliases: NameMap<Attr>,
    findings: Findings,
    end: Mark,
    examined: u32,
}

impl<'a> Parser<'a> {
    /// Whether it is worth trying behind op number `count` of a block.
    #[inline]
    pub(super) fn may_share_out(&self, count: usize) -> bool {
        self.options.parallel && (!self.surroundings.in_unit || count == LONG_BLOCK)
            || self.sharing.trailing_aliases.is_some() && self.surroundings.is_top_level
    }

    /// The ops that follow `last`, as far as threads could parse them. Usually there are none.
    pub(super) fn share_out_what_follows(&mut self, last: OpId) -> Vec<OpId> {
        let here = self.range().start;
        let is_due = |(share, _): &mut (Share, usize)| self.surroundings.is_top_level && share.start <= here;
        if let Some((share, known_aliases)) = self.sharing.trailing_aliases.take_if(is_due) {
            if share.start == here && known_aliases == self.aliases.own.len() {
                return self.keep(share);
            }
            self.ir.erase_ops(&share.ops);
        }
        let is_long = self.options.parallel && self.text_from(here).len() >= 2 * SMALLEST_SHARE;
        let starts = match self.ir[last].indent.filter(|_| is_long && rayon::current_num_threads() > 1) {
            Some(indent) if self.surroundings.in_unit => self.starts_in_function(indent.into()),
            Some(indent) if here >= self.sharing.searched_until && is_unit(self.cx, self.ir, last) => {
                self.starts_of_functions(last, indent.into())
            }
            _ => None,
        };
        starts.filter(|starts| starts.len() > 1).map(|starts| self.share_out(&starts)).unwrap_or_default()
    }

    fn share_out(&mut self, starts: &[u32]) -> Vec<OpId> {
        let trailing = self.next_alias(starts[starts.len() - 1]).filter(|_| self.sharing.trailing_aliases.is_none());
        let (own, ir, base) = (&self.aliases.own, &*self.ir, self.base);
        let outer = |name| alias_before(ir, name, base).or_else(|| own.get(&name).copied());
        let options = super::Options { parallel: false, ..self.options };
        let source = Source { cx: self.cx, syntax: self.syntax, options, text: self.text, start: base };
        let (surroundings, here) = (self.surroundings, self.mark());
        let parse = |number: usize, start: u32| {
            let (mut fork, is_trailing) = (ir.fork(number, starts.len() + 1), number == starts.len());
            let mut p =
                Parser::new(source, &mut fork, if is_trailing { Surroundings::TOP_LEVEL } else { surroundings });
            p.aliases.outer = Some(&outer);
            if number == 0 {
                p.reset(here)
            } else {
                p.seek(start)
            }
            // What follows an alias may use it, so a share has either only aliases or none.
            let limit = starts.get(number + 1).copied().unwrap_or(u32::MAX);
            let (ops, _) =
                p.run(None, |p| p.range().start >= limit || matches!(p.peek(), Tok::Hash | Tok::Bang) != is_trailing);
            let (end, examined) = (p.mark(), p.examined);
            let (branches, aliases, findings) = (p.branches, p.aliases.own, p.findings);
            (Share { start, ops, branches, aliases, findings, end, examined }, fork)
        };
        let (trailing, shares): (_, Vec<_>) = rayon::join(
            || trailing.map(|start| parse(starts.len(), start)),
            || starts.par_iter().enumerate().with_max_len(1).map(|(number, &start)| parse(number, start)).collect(),
        );
        if let Some((share, fork)) = trailing {
            self.ir.join(fork);
            self.sharing.trailing_aliases = Some((share, self.aliases.own.len()));
        }
        let mut ops = Vec::new();
        for (share, fork) in shares {
            if share.start != self.range().start {
                // A second try could waste as much as this one did.
                self.options.parallel = false;
                break;
            }
            self.ir.join(fork);
            ops.extend(self.keep(share));
        }
        ops
    }

    fn keep(&mut self, mut share: Share) -> Vec<OpId> {
        self.branches.extend(share.branches);
        self.findings.absorb(share.findings);
        // An earlier definition of a name stays.
        if !share.aliases.is_empty() {
            share.aliases.extend(self.aliases.own.drain());
            self.aliases.own = share.aliases;
        }
        self.reset(share.end);
        let _ = share.ops.iter().all(|&op| self.ir.raise_examined(op, self.examined));
        self.examine(share.examined);
        share.ops
    }

    fn next_alias(&self, from: u32) -> Option<u32> {
        memmem::find(self.text_from(from).as_bytes(), b"\n#").map(|distance| from + distance as u32 + 1)
    }

    /// In the block of a function, up to its `}` or the first mention of another block.
    fn starts_in_function(&mut self, indent: usize) -> Option<Vec<u32>> {
        self.surroundings.parent.filter(|parent| parent.traits.contains(Traits::FUNCTION))?;
        let closing = format!("\n{:1$}}}", "", self.surroundings.function_indent?.into());
        let rest = self.text_from(self.range().start).as_bytes();
        let ends = |&at: &usize| rest[at] == b'^' || rest[..=at].ends_with(closing.as_bytes());
        let length = memchr::memchr2_iter(b'^', b'}', rest).find(ends)?;
        Some(self.starts(length, indent, |_, line| line.starts_with('%')))
    }

    fn starts_of_functions(&mut self, last: OpId, indent: usize) -> Option<Vec<u32>> {
        let (here, start, name) = (self.range().start, self.ir.start_of(last), self.ir[last].name_range);
        let name = self.slice(TextRange::new(start, start + name.end));
        let length = self.next_alias(here).map_or(self.text_from(here).len(), |end| (end - here) as usize);
        self.sharing.searched_until = here + length as u32;
        Some(self.starts(length, indent, |p, line| {
            let word = &line[lexer::token_from(line, 0).range.bytes()];
            let is_function = |op| matches!(op, Resolved::Known(info, _) if info.traits.contains(Traits::FUNCTION));
            line.starts_with(name) || (line.starts_with(word) && is_function(p.resolve_op(word)))
        }))
    }

    /// Here, and at even distances the lines that have this indentation and that `fits` accepts.
    fn starts(&mut self, length: usize, indent: usize, fits: impl Fn(&mut Self, &'a str) -> bool) -> Vec<u32> {
        let (here, line_start) = (self.range().start, format!("\n{:indent$}", ""));
        let (text, finder) = (&self.text_from(here)[..length], memmem::Finder::new(&line_start));
        let step = SMALLEST_SHARE.max(length / (rayon::current_num_threads() * SHARES_PER_THREAD));
        let next = |&previous: &usize| {
            let lines = finder.find_iter(text.as_bytes().get(previous + step..)?);
            let mut starts = lines.map(|distance| previous + step + distance + line_start.len());
            starts.find(|&start| !text[start..].starts_with(' ') && fits(self, &text[start..]))
        };
        std::iter::successors(Some(0), next).map(|offset| here + offset as u32).collect()
    }
}

impl Findings {
    fn absorb(&mut self, other: Findings) {
        self.errors.extend(other.errors);
        self.alias_uses.extend(other.alias_uses);
        self.unknown_dialects.extend(other.unknown_dialects);
        self.unbound.extend(other.unbound);
        self.ops_parsed += other.ops_parsed;
        self.spellings_parsed += other.spellings_parsed;
        self.has_opaque_ops |= other.has_opaque_ops;
    }
}

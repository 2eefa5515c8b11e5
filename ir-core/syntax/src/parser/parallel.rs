//! Sharing a long list of functions out among threads.
//!
//! Each thread starts at a line that looks like the start of the last function. That is a guess, and a share is kept
//! only if the one before it ended exactly there, so the result is always that of parsing in order.

use ir::{Ir, OpId, TextRange};
use rayon::prelude::*;

use super::section_state::alias_before;
use super::{Findings, Mark, Parser, Source, is_unit};
use crate::Tok;

const SMALLEST_SHARE: usize = 64 << 10;
const SHARES_PER_THREAD: usize = 4;

struct Share {
    ir: Ir,
    ops: Vec<OpId>,
    branches: Vec<OpId>,
    findings: Findings,
    end: Mark,
    stopped_at: u32,
    examined: u32,
}

impl Parser<'_> {
    /// The ops that follow `last` in its block, as far as threads could parse them. Usually there are none.
    #[inline]
    pub(super) fn share_out_what_follows(&mut self, last: OpId) -> Vec<OpId> {
        if !self.options.parallel || self.surroundings.in_unit || !is_unit(self.cx, self.ir, last) {
            return Vec::new();
        }
        let starts = self.share_starts(last);
        if starts.len() < 2 {
            return Vec::new();
        }
        // A second try could waste as much as the first did.
        self.options.parallel = false;
        let (own, ir, base) = (&self.aliases.own, &*self.ir, self.base);
        let outer = |name| alias_before(ir, name, base).or_else(|| own.get(&name).copied());
        let source = Source { cx: self.cx, syntax: self.syntax, options: self.options, text: self.text, start: base };
        let (surroundings, here) = (self.surroundings, self.mark());
        let parse_share = |number: usize| {
            let (mut fork, limit) =
                (ir.fork(number, starts.len()), starts.get(number + 1).copied().unwrap_or(u32::MAX));
            let mut p = Parser::new(source, &mut fork, surroundings);
            p.aliases.outer = Some(&outer);
            if number == 0 {
                p.reset(here)
            } else {
                p.seek(starts[number])
            }
            // What follows an alias may use it, so the thread that owns the aliases takes over there.
            let (ops, _) = p.run(None, |p| p.range().start >= limit || matches!(p.peek(), Tok::Hash | Tok::Bang));
            let (end, stopped_at, examined) = (p.mark(), p.range().start, p.examined);
            Share { ops, branches: p.branches, findings: p.findings, end, stopped_at, examined, ir: fork }
        };
        let shares: Vec<Share> = (0..starts.len()).into_par_iter().map(parse_share).collect();
        let mut ops = Vec::new();
        let mut reached = starts[0];
        for (share, start) in shares.into_iter().zip(starts) {
            if start != reached {
                break;
            }
            reached = share.stopped_at;
            self.ir.join(share.ir);
            self.branches.extend(share.branches);
            self.findings.absorb(share.findings);
            self.reset(share.end);
            for &op in &share.ops {
                self.ir.raise_examined(op, self.examined);
            }
            self.examine(share.examined);
            ops.extend(share.ops);
        }
        ops
    }

    fn share_starts(&mut self, last: OpId) -> Vec<u32> {
        let (here, data) = (self.range().start, &self.ir[last]);
        let rest = self.text_from(here).as_bytes();
        if rest.len() < 2 * SMALLEST_SHARE || data.name_range.start != 0 || rayon::current_num_threads() == 1 {
            return Vec::new();
        }
        let Some(indent) = data.indent.map(u32::from) else { return Vec::new() };
        let start = self.ir.start_of(last);
        let line = format!("\n{}", self.slice(TextRange::new(start - indent, start + data.name_range.end)));
        let (finder, count) = (memchr::memmem::Finder::new(&line), rayon::current_num_threads() * SHARES_PER_THREAD);
        let step = SMALLEST_SHARE.max(rest.len() / count);
        let next = |&from: &usize| Some(from + step + finder.find(rest.get(from + step..)?)? + 1 + indent as usize);
        let starts: Vec<u32> = std::iter::successors(Some(0), next).map(|offset| here + offset as u32).collect();
        // Having searched all the rest once in vain, do not search it again after every op.
        self.options.parallel = starts.len() > 1;
        starts
    }
}

impl Findings {
    fn absorb(&mut self, other: Findings) {
        self.errors.extend(other.errors);
        self.alias_uses.extend(other.alias_uses);
        self.unknown_dialects.extend(other.unknown_dialects);
        self.unbound.extend(other.unbound);
        self.ops_parsed += other.ops_parsed;
    }
}

//! Putting an op that has been read into the tables.

use ir::{OpFlags, OpId, OpName, Span, TextRange, Type, ValueName, Writing};

use super::operation::Draft;
use super::{Mention, Parser};

impl<'a> Parser<'a> {
    /// Puts the op in the tables, with its offsets counted from its start, and leaves the attempt blank.
    #[inline(always)]
    pub(super) fn create(&mut self, draft: &mut Draft<'a>) -> OpId {
        let (start, name_range, flags) = (draft.header.start, draft.name_range, self.take_flags(draft));
        let new = &mut draft.new;
        for operand in new.operands.iter_mut() {
            operand.spelled.offset = operand.spelled.offset.saturating_sub(start);
        }
        new.successors.iter_mut().for_each(|successor| successor.offset -= start);
        if !self.attempt.regions.is_empty() {
            for region in self.attempt.regions.drain(..).filter(|region| !new.regions.contains(region)) {
                self.ir.erase_region(region);
            }
        }
        if let (OpName::DEFINITION, &[(name, value)]) = (new.name, &new.attrs[..]) {
            self.aliases.own.entry(name).or_insert(value);
        }
        let (has_successors, name_range) = (!new.successors.is_empty(), name_range.moved(start.wrapping_neg()));
        let writing = Writing { flags, indent: draft.header.indent, name_range, location: draft.location };
        let (mut groups, mut number) = (&draft.results[..], 0);
        let op = self.ir.create_written_op(new, writing, || {
            let [(first, count), later @ ..] = groups else { return ValueName::NONE };
            let spelled = ValueName { name: first.name, number, offset: first.offset - start };
            (groups, number) = if number + 1 == *count { (later, 0) } else { (groups, number + 1) };
            spelled
        });
        if draft.spelling.is_some() {
            let extras = self.ir[op].extras_mut();
            (extras.spelling, extras.properties) = (draft.spelling, draft.properties);
        }
        if flags.intersects(OpFlags::GUESSED) {
            self.findings.has_opaque_ops |= flags.contains(OpFlags::OPAQUE);
            self.add_tentative_values(op, draft.arrow.map(|arrow| arrow - start));
        }
        self.ir.set_span(op, Span { range: TextRange::new(start, self.last_end), examined: self.examined });
        if has_successors {
            self.branches.push(op);
        }
        self.findings.ops_parsed += 1;
        if self.attempt.error.is_some() || self.attempt.warning.is_some() || !self.attempt.mentions.is_empty() {
            self.record_findings(op, start);
        }
        op
    }

    #[inline]
    fn take_flags(&mut self, draft: &Draft<'a>) -> OpFlags {
        let (attempt, mut flags) = (&mut self.attempt, draft.flags);
        flags.set(OpFlags::GENERIC, draft.header.is_generic);
        flags.set(OpFlags::UNCLOSED, std::mem::take(&mut attempt.is_unclosed));
        flags.set(OpFlags::DECLARES, std::mem::take(&mut attempt.declares));
        let is_broken = std::mem::take(&mut attempt.is_incomplete) || attempt.error.is_some();
        if is_broken { flags.difference(OpFlags::OPAQUE) | OpFlags::BROKEN } else { flags }
    }

    #[inline(never)]
    fn record_findings(&mut self, op: OpId, start: u32) {
        let finding = self.attempt.error.take().or(self.attempt.warning.take());
        self.findings.errors.extend(finding.map(|finding| (op, *finding)));
        for mention in self.attempt.mentions.drain(..) {
            match mention {
                Mention::Alias(name) => self.findings.alias_uses.push((name, op)),
                Mention::UnknownDialect(name, range) => {
                    // Text behind a region moves when the region is edited, so the op's name stands in for it.
                    let (data, range) = (&self.ir[op], range.moved(start.wrapping_neg()));
                    let mut braces = data.regions().iter().filter_map(|&region| self.ir[region].braces);
                    let range = if braces.any(|braces| braces.start < range.start) { data.name_range } else { range };
                    self.findings.unknown_dialects.push((name, op, range));
                }
            }
        }
    }

    /// Any name in the header of a guessed op may be an argument of its regions. One behind an `arrow` may only
    /// say something of a result.
    #[cold]
    fn add_tentative_values(&mut self, op: OpId, arrow: Option<u32>) {
        let Some(from) = (if self.ir[op].regions().is_empty() { arrow } else { Some(0) }) else { return };
        let mut seen = rustc_hash::FxHashSet::default();
        for index in 0..self.ir[op].operands().len() {
            let spelled = self.ir[op].operands()[index].spelled;
            if spelled.offset >= from && spelled.number == 0 && seen.insert(spelled.name) {
                let value = self.ir.create_value(Type::UNKNOWN, ir::Owner::Tentative(op), 0);
                self.ir[value].spelled = spelled;
                self.ir[op].extras_mut().tentative.push(value);
            }
        }
    }
}

//! What to say of a section whose braces do not balance.
//!
//! A missing or stray brace puts the ops behind it in the wrong region, where they break all kinds of rules. Indentation
//! shows where the text and its nesting part ways. From the function around that spot to the next symbol, only what
//! would stop MLIR's parser is kept, with a note at the spot. Where our parser recovered by the layout and MLIR's would
//! read on, the place at which MLIR gives up gets an error too, since tests expect it there.

use std::iter::{once, successors};

use ir::{Context, Diagnostic, Ir, Name, NoteKind, OpFlags, OpId, OpName, Owner, Rule, TextRange, Traits};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many of the ops behind a function are searched for the place at which MLIR gives up.
const MOST_FOLLOWED: usize = 64;
const NO_OP: &str = "expected operation name in quotes";

pub(super) struct Braces<'a> {
    pub cx: &'a Context,
    pub ir: &'a Ir,
    pub syntax_errors: &'a FxHashMap<OpId, Diagnostic>,
}

impl Braces<'_> {
    /// `others` holds the errors of names and checks. The syntax errors that remain are added to it.
    pub fn settle(&self, others: &mut Vec<Diagnostic>) {
        // A warning stops no parser, so it must not stand for the errors behind it.
        let (mut errors, warnings): (Vec<(&Diagnostic, OpId)>, Vec<_>) =
            self.syntax_errors.iter().map(|(&op, error)| (error, op)).partition(|(found, _)| found.is_error());
        others.extend(warnings.into_iter().map(|(warning, _)| warning.clone()));
        errors.sort_by_key(|&(error, op)| (error, self.ir.start_of(op)));
        others.sort_unstable();
        let (mut is_dropped, mut added) = (vec![false; errors.len()], Vec::new());
        let (mut is_moot, mut settled_until) = (vec![false; others.len()], 0);
        let mut spoiled_ranges = Vec::new();
        for (index, &(error, fault)) in errors.iter().enumerate() {
            if is_dropped[index] || !self.ir[fault].flags.intersects(OpFlags::UNCLOSED | OpFlags::STRAY_BRACE) {
                continue;
            }
            let (spot, mut spoiled) = self.damage(fault, settled_until);
            spoiled.start = spoiled.start.max(settled_until).min(spoiled.end);
            settled_until = spoiled.end.max(error.range.start) + 1;

            let within = within(&errors, spoiled, |(error, _)| error.range.start);
            let first = Some(within.start).filter(|first| within.contains(first)).unwrap_or(index).min(index);
            is_dropped[within].fill(true);
            is_dropped[index] = true;
            let kept = errors[first].0.clone();
            added.push(match spot {
                Some(spot) => kept.with_note_of(NoteKind::Ours, self.ir.name_range(spot), self.hint(fault)),
                None => kept,
            });
            added.extend((first != index && spot.is_none()).then(|| error.clone()));

            let within = self::within(others, spoiled, |other| other.range.start);
            let stops_parser = |&other: &usize| {
                matches!(others[other].rule, Rule::Redefinition | Rule::TypeMismatch)
                    && others[other].range.start < errors[first].0.range.start
            };
            let earlier = within.clone().find(stops_parser);
            within.for_each(|other| is_moot[other] = Some(other) != earlier);
            spoiled_ranges.push(spoiled);
            if first == index && earlier.is_none() {
                let note = "MLIR reads on to this point because of the brace that is wrong here";
                added.extend(
                    self.where_mlir_stops(fault).map(|echo| echo.with_note_of(NoteKind::Ours, error.range, note)),
                );
            }
        }
        let mut is_moot = is_moot.into_iter();
        others.retain(|other| is_moot.next() == Some(false) && !clashes_with_misplaced(other, &spoiled_ranges));
        others.extend(errors.iter().zip(is_dropped).filter(|(_, dropped)| !dropped).map(|(error, _)| error.0.clone()));
        others.append(&mut added);
    }

    /// The text that a stray `}` shows to be nested otherwise than its author meant.
    pub fn misnested(&self) -> Vec<TextRange> {
        let mut faults: Vec<OpId> = self.syntax_errors.keys().copied().collect();
        faults.retain(|&op| self.ir[op].flags.contains(OpFlags::STRAY_BRACE));
        faults.sort_by_key(|&op| self.ir.start_of(op));
        let mut from = 0;
        let damage = |fault: OpId| {
            let (_, spoiled) = self.damage(fault, from);
            let range = TextRange::new(spoiled.start.max(from), spoiled.end.max(self.ir.range(fault).end).max(from));
            from = range.end;
            range
        };
        faults.into_iter().map(damage).collect()
    }

    /// The start of the first top-level op that has a missing or stray brace, or braces that were matched by layout.
    pub fn unbalanced_from(&self) -> Option<u32> {
        let is_fault = |op: &&OpId| {
            let (flags, has_regions) = (self.ir[**op].flags, !self.ir[**op].regions().is_empty());
            flags.intersects(OpFlags::UNCLOSED | OpFlags::STRAY_BRACE) || has_regions && flags.contains(OpFlags::BROKEN)
        };
        let around = self.syntax_errors.keys().filter(is_fault).flat_map(|&op| once(op).chain(self.ir.ancestors(op)));
        around.filter_map(|op| Some(self.ir.span(op)?.range.start)).min()
    }

    fn is_unclosed(&self, fault: OpId) -> bool {
        self.ir[fault].flags.contains(OpFlags::UNCLOSED)
    }

    fn hint(&self, fault: OpId) -> &'static str {
        if self.is_unclosed(fault) {
            "this is indented as if the region around it had ended, so a '}' may be missing above"
        } else {
            "this is indented more than the op before it, so a '{' may be missing above"
        }
    }

    fn is_table(&self, op: OpId) -> bool {
        self.ir[op].name == OpName::MODULE || self.cx.registry.traits(self.ir[op].name).contains(Traits::SYMBOL_TABLE)
    }

    /// The function, or other unit, that `op` is or is in.
    fn unit_of(&self, op: OpId) -> OpId {
        self.ir.ancestors(op).filter(|&outer| !self.is_table(outer)).last().unwrap_or(op)
    }

    fn last_child(&self, op: OpId) -> Option<OpId> {
        let last = self.ir.blocks_of(op).next_back().and_then(|block| self.ir[block].last());
        successors(last, |&op| self.ir[op].previous()).find(|&op| self.ir.span(op).is_some())
    }

    fn following(&self, op: OpId) -> impl Iterator<Item = OpId> {
        successors(self.ir[op].next(), |&op| self.ir[op].next())
    }

    /// The first op that is not where its indentation says, and the text whose errors may come from that. Nothing
    /// before `from` is looked at again.
    fn damage(&self, fault: OpId, from: u32) -> (Option<OpId>, TextRange) {
        let (ir, unit) = (self.ir, self.unit_of(fault));
        let (first, last) = if self.is_unclosed(fault) {
            let inner = successors(Some(unit), |&op| self.last_child(op).filter(|_| self.is_table(op)));
            let inner = inner.last().unwrap_or(unit);
            (inner, inner)
        } else if unit == fault {
            let opens = |op: OpId| {
                // A label outside a region is an op with no name.
                let is_named = ir[op].name != OpName::UNREGISTERED || !ir[op].flags.contains(OpFlags::BROKEN);
                is_named && ir[op].indent <= ir[fault].indent.or(Some(u8::MAX))
            };
            let back = successors(Some(fault), |&op| ir[op].previous().filter(|_| !opens(op)));
            (back.take_while(|&op| op == fault || ir.start_of(op) >= from).last().unwrap_or(fault), fault)
        } else if ir.start_of(unit) >= from {
            (unit, unit)
        } else {
            (fault, fault)
        };
        let siblings = successors(Some(first), |&op| ir[op].next().filter(|_| op != last));
        let mut ops = siblings.flat_map(|op| ir.walk(op)).filter(|&op| ir.span(op).is_some());
        let Some(spot) = ops.find(|&op| op != fault && self.is_misplaced(op, fault)) else {
            let start = if last == fault && first != last { ir[fault].previous().unwrap_or(fault) } else { first };
            return (None, TextRange::new(ir.start_of(start), self.ir.range(last).end));
        };
        let start = Some(self.unit_of(spot)).filter(|&unit| unit != spot).or(ir[spot].previous()).unwrap_or(spot);
        let next_symbol = ops.find(|&op| ir[op].attr(Name::SYM_NAME).is_some());
        (
            Some(spot),
            TextRange::new(ir.start_of(start), next_symbol.map_or(self.ir.range(last).end, |op| ir.start_of(op))),
        )
    }

    fn is_misplaced(&self, op: OpId, fault: OpId) -> bool {
        let (ir, parent) = (self.ir, self.ir.parent_op(op));
        let Some(indent) = ir[op].indent else { return false };
        if self.is_unclosed(fault) {
            // The contents of a module are often not indented.
            return parent.is_some_and(|parent| !self.is_table(parent) && ir[parent].indent >= Some(indent));
        }
        let before = ir[op].previous().or((parent == Some(ir.root())).then_some(fault));
        before.and_then(|before| ir[before].indent).is_some_and(|before| before < indent)
    }

    /// MLIR's error, if it is not the one that the parser gave.
    fn where_mlir_stops(&self, fault: OpId) -> Option<Diagnostic> {
        let unit = self.unit_of(fault);
        if self.is_unclosed(fault) {
            let is_followed = self.ir[unit].next().is_some_and(|next| self.ir[next].name != OpName::DEFINITION);
            let reads_on = is_followed && self.syntax_errors[&fault].message.starts_with(NO_OP);
            reads_on.then(|| self.first_clash(fault, unit))
        } else {
            (unit != fault && self.ir.range(fault).len() == 1).then(|| self.first_orphan(fault, unit))?
        }
    }

    /// MLIR takes the functions behind an unclosed one to be inside it, where its names are in scope.
    fn first_clash(&self, fault: OpId, unit: OpId) -> Diagnostic {
        let (ir, cx) = (self.ir, self.cx);
        let open = successors(Some(fault), |&op| ir.parent_op(op).filter(|_| op != unit));
        let blocks = open.filter_map(|op| ir[op].regions().last()).flat_map(|&region| ir[region].blocks());
        let values = blocks.flat_map(|&block| {
            ir[block].arguments().iter().chain(ir.ops_in(block).flat_map(|op| ir[op].results())).copied()
        });
        let in_scope: FxHashSet<Name> = values.map(|value| ir[value].spelled.name).collect();
        let is_definition = |op: &OpId| ir[*op].name == OpName::DEFINITION;
        for next in self.following(unit).take(MOST_FOLLOWED).take_while(|op| !is_definition(op)) {
            let values = ir.walk(next).flat_map(|op| ir.values_of(op));
            let clashes = values.filter(|&value| in_scope.contains(&ir[value].spelled.name));
            let placed = clashes.filter_map(|value| Some((ir.value_range(cx, value)?, value)));
            let Some((range, value)) = placed.min_by_key(|(range, _)| *range) else { continue };
            let name = ir[value].spelled.name.text(cx);
            let message = match ir[value].owner {
                Owner::Argument(block) if ir[value].spelled.offset < ir[block].start => {
                    format!("region entry argument '{name}' is already in use")
                }
                _ => format!("redefinition of SSA value '{name}'"),
            };
            return Diagnostic::new(Rule::Redefinition, range, message);
        }
        let top = once(unit).chain(ir.ancestors(unit)).find(|&op| ir.parent_op(op) == Some(ir.root())).unwrap_or(unit);
        let definition = self.following(top).take(MOST_FOLLOWED).find(is_definition);
        self.no_op_behind(definition.map_or(self.last_child(ir.root()), |op| ir[op].previous()).unwrap_or(top))
    }

    /// For MLIR a stray `}` ends the function, so the ops behind it have no default dialect.
    fn first_orphan(&self, fault: OpId, unit: OpId) -> Option<Diagnostic> {
        let ir = self.ir;
        let is_short = |&op: &OpId| {
            !ir[op].is_guessed()
                && ir.span(op).is_some()
                && (ir.name_range(op).len() as usize) < ir[op].name.text().len()
        };
        let Some(op) = self.following(fault).find(is_short) else {
            let top = ir.ancestors(fault).find(|&op| ir.parent_op(op) == Some(ir.root())).unwrap_or(unit);
            return self.last_child(top).map(|last| self.no_op_behind(last));
        };
        let name = ir[op].name.mnemonic();
        let message = format!("custom op '{name}' is unknown (tried 'builtin.{name}' as well)");
        Some(Diagnostic::new(Rule::UnknownOperation, ir.name_range(op), message))
    }

    fn no_op_behind(&self, op: OpId) -> Diagnostic {
        Diagnostic::new(Rule::Syntax, TextRange::empty(self.ir.range(op).end), NO_OP)
    }
}

/// Names that have fallen out of their function are in scope in all later ones.
fn clashes_with_misplaced(error: &Diagnostic, spoiled: &[TextRange]) -> bool {
    let Some(first) = error.notes.first().and_then(|note| note.range) else { return false };
    let around = spoiled.get(spoiled.partition_point(|range| range.end < first.start));
    error.rule == Rule::Redefinition && around.is_some_and(|range| range.covers(first) && range.end < error.range.start)
}

/// The items of a sorted list that start in `range` or at its end.
fn within<T>(items: &[T], range: TextRange, start: impl Fn(&T) -> u32) -> std::ops::Range<usize> {
    items.partition_point(|item| start(item) < range.start)..items.partition_point(|item| start(item) <= range.end)
}

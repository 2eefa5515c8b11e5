//! What the name at an offset stands for, where that is defined, and where else it is named.

use ir::{BlockId, Ir, OpId, OpName, Owner, TextRange, ValueId};
use rayon::prelude::*;
use syntax::{Tok, Token};

use super::code::{Code, Window};

/// Fewer places than twice this are resolved sooner than another thread wakes.
const PLACES_PER_THREAD: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// The name of an op, such as `arith.addi`.
    Op(OpId),
    Value(ValueId),
    /// The `%name` of `%name:2 =`, by its first result.
    Results(ValueId),
    Block(BlockId),
    /// A symbol, by the op that defines it.
    Symbol(OpId),
    /// A type or attribute alias, by its definition.
    Alias(OpId),
}

impl Target {
    /// The target whose name the cursor touches, and the range of that name.
    pub fn at(code: Code<'_>, offset: u32) -> Option<(Target, TextRange)> {
        Self::behind(code, code.ir.last_op_starting_by(offset)?, offset)
    }

    /// As [`Target::at`] for each of `places`, which are in order.
    pub fn at_each(code: Code<'_>, places: impl Iterator<Item = u32>) -> Vec<(Target, TextRange)> {
        let places: Vec<u32> = places.collect();
        let last_ops = code.ir.last_op_starting_by_each(&places);
        let places = last_ops.into_par_iter().zip(places).with_min_len(PLACES_PER_THREAD);
        places.filter_map(|(last, offset)| Self::behind(code, last?, offset)).collect()
    }

    /// `last` is the last op that starts by `offset`.
    fn behind(code: Code<'_>, last: OpId, offset: u32) -> Option<(Target, TextRange)> {
        let window = code.window_behind(Some(last), offset)?;
        window.up_to_touched(offset).find_map(|tokens| Self::of_last_token(code, last, &window, tokens))
    }

    fn of_last_token(code: Code<'_>, last: OpId, window: &Window, tokens: &[Token]) -> Option<(Target, TextRange)> {
        let (&Token { kind, range }, before) = tokens.split_last()?;
        let (ir, op) = (code.ir, code.ir.op_touching(last, range.start)?);
        let target = match kind {
            Tok::Value => value_at(code, op, range.start)?,
            Tok::Hash if before.last().is_some_and(|it| it.kind == Tok::Value && it.range.end == range.start) => {
                return Self::of_last_token(code, last, window, before);
            }
            Tok::Hash | Tok::Bang => Self::Alias(ir.alias_definition(code.cx.existing_name(window.text(range))?)?),
            Tok::Label => Self::Block(block_at(code, op, range.start)?),
            Tok::Symbol => Self::Symbol(code.resolve_symbol(op, window, tokens)?),
            Tok::Word | Tok::String if ir.name_range(op) == range && ir[op].name != OpName::DEFINITION => Self::Op(op),
            Tok::String if code.symbol_name_range(op) == Some(range) => Self::Symbol(op),
            _ => return None,
        };
        Some((target, range))
    }

    pub fn definition(self, code: Code<'_>) -> Option<TextRange> {
        match self {
            Self::Op(_) => None,
            Self::Value(value) | Self::Results(value) => code.ir.value_range(code.cx, value),
            Self::Block(block) => code.ir.label_range(code.cx, block),
            Self::Symbol(op) => Some(code.symbol_name_range(op).unwrap_or_else(|| code.ir.name_range(op))),
            Self::Alias(op) => Some(code.ir.name_range(op)),
        }
    }

    /// Every name of it but its definition, in text order.
    pub fn uses(self, code: Code<'_>) -> Vec<TextRange> {
        self.uses_within(code, code.whole())
    }

    pub fn uses_within(self, code: Code<'_>, within: TextRange) -> Vec<TextRange> {
        let (ir, cx) = (code.ir, code.cx);
        let mut uses = match self {
            Self::Op(_) => Vec::new(),
            Self::Value(value) => uses_of_value(code, value, within),
            Self::Results(first) => {
                result_group(code, first).flat_map(|value| uses_of_value(code, value, within)).collect()
            }
            Self::Block(block) => {
                let braces = ir[block].parent().and_then(|region| ir[region].braces).zip(ir.block_owner(block));
                let region = braces.map_or(within, |(braces, owner)| braces.moved(ir.start_of(owner)));
                let within = TextRange::new(within.start.max(region.start), within.end.min(region.end));
                self.search(code, within, ir[block].label.text(cx).as_bytes())
            }
            Self::Symbol(op) => {
                self.named_at(code, code.places_of_symbol(within, code.symbol_name(op).unwrap_or_default()))
            }
            Self::Alias(op) => self.search(code, within, code.op_name(op).as_bytes()),
        };
        let definition = self.definition(code);
        uses.retain(|range| Some(*range) != definition);
        uses.sort_unstable();
        uses.dedup();
        uses
    }

    /// The IR keeps no places for these uses, so the text is searched for the name, and each hit is resolved.
    fn search(self, code: Code<'_>, within: TextRange, spelling: &[u8]) -> Vec<TextRange> {
        let Some((&sigil, name)) = spelling.split_first() else { return Vec::new() };
        self.named_at(code, code.places_like(within, sigil, name))
    }

    fn named_at(self, code: Code<'_>, places: impl Iterator<Item = u32>) -> Vec<TextRange> {
        let found = Self::at_each(code, places).into_iter();
        found.filter(|(target, _)| *target == self).map(|(_, range)| range).collect()
    }
}

/// The results that share a name with `first`.
pub fn result_group(code: Code<'_>, first: ValueId) -> impl Iterator<Item = ValueId> {
    let data = &code.ir[first];
    let results = match data.owner {
        Owner::Result(op) => code.ir[op].results(),
        _ => &[],
    };
    let rest = results.iter().skip(data.index as usize).copied();
    rest.take_while(move |&result| code.ir[result].spelled.offset == data.spelled.offset)
}

fn value_at(code: Code<'_>, op: OpId, start: u32) -> Option<Target> {
    let (ir, offset) = (code.ir, start - code.ir.start_of(op));
    let is_here = |spelled: ir::ValueName| spelled.is_written() && spelled.offset == offset;
    let used = ir[op].operands().iter().find(|operand| is_here(operand.spelled)).and_then(|operand| operand.value);
    if let Some(value) = used.filter(|&value| ir[value].owner != Owner::Undefined) {
        return Some(Target::Value(outermost(ir, value)));
    }
    let value = ir.values_of(op).find(|&value| is_here(ir[value].spelled))?;
    Some(if result_group(code, value).nth(1).is_some() { Target::Results(value) } else { Target::Value(value) })
}

fn block_at(code: Code<'_>, op: OpId, start: u32) -> Option<BlockId> {
    let (ir, offset) = (code.ir, start - code.ir.start_of(op));
    match ir[op].successors().iter().find(|successor| successor.offset == offset) {
        Some(successor) => successor.block,
        None => ir.blocks_of(op).find(|&block| ir[block].start == offset),
    }
}

fn uses_of_value(code: Code<'_>, value: ValueId, within: TextRange) -> Vec<TextRange> {
    // An op takes some thirty bytes, so this is whichever list is shorter.
    let users = code.ir[value].users();
    let mut users = if users.len() > within.len() as usize / 30 { code.ops_touching(within) } else { users.to_vec() };
    users.sort_unstable();
    users.dedup();
    let in_op = |user: OpId| {
        let operands = code.ir[user].operands().iter().filter(|operand| operand.value == Some(value));
        operands.filter_map(move |operand| code.ir.spelled_range(code.cx, user, operand.spelled))
    };
    let inner = users.iter().flat_map(|&user| shadowing(code.ir, user)).filter(|&(outer, _)| outer == value);
    let inner = inner.flat_map(|(_, argument)| uses_of_value(code, argument, within));
    users.iter().copied().flat_map(in_op).filter(|&range| within.covers(range)).chain(inner).collect()
}

/// Each operand whose name stands for an argument inside the op's region, as in `emitc.expression`, and that argument.
fn shadowing(ir: &Ir, op: OpId) -> impl Iterator<Item = (ValueId, ValueId)> {
    let entries = ir[op].regions().iter().filter(|&&it| ir[it].shadows_names).filter_map(|&it| ir[it].blocks().first());
    let pairs = entries.flat_map(move |&block| ir[op].operands().iter().zip(ir[block].arguments()));
    let pairs = pairs.filter(|(operand, argument)| operand.spelled.offset == ir[**argument].spelled.offset);
    pairs.filter_map(|(operand, &argument)| Some((operand.value?, argument)))
}

/// The value that has given `value` its name.
fn outermost(ir: &Ir, value: ValueId) -> ValueId {
    let outer = |&value: &ValueId| {
        let (outer, _) = shadowing(ir, ir.value_holder(value)?).find(|&(_, argument)| argument == value)?;
        (ir[outer].owner != Owner::Undefined).then_some(outer)
    };
    std::iter::successors(Some(value), outer).take(syntax::MAX_DEPTH as usize).last().unwrap_or(value)
}

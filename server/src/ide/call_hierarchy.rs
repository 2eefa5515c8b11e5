//! Which symbols name a function, and which functions it names. Any reference counts as a call.

use document::Document;
use ir::{OpId, OpName, TextRange, Traits};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::outline::{OutlineItem, describe};
use super::target::Target;

pub struct Call {
    pub other: OutlineItem,
    /// Where the caller names the callee.
    pub places: Vec<TextRange>,
}

/// The symbol that is named at `offset`, or whose op is.
pub fn callable_at(document: &Document, offset: u32) -> Option<OutlineItem> {
    let (code, offset) = Code::at(document, offset);
    describe(code, symbol_at(code, offset)?)
}

pub fn incoming_calls(document: &Document, offset: u32) -> Option<Vec<Call>> {
    let (code, offset) = Code::at(document, offset);
    let uses = Target::Symbol(symbol_at(code, offset)?).uses(code);
    let last_ops = code.ir.last_op_starting_by_each(&Vec::from_iter(uses.iter().map(|place| place.start)));
    let with_caller = |(last, place): (Option<OpId>, TextRange)| {
        let mut around = code.op_and_ancestors(code.ir.op_touching(last?, place.start)?);
        Some((around.find(|&op| code.symbol_name(op).is_some() || code.is_table(op))?, place))
    };
    Some(grouped(code, last_ops.into_iter().zip(uses).filter_map(with_caller)))
}

pub fn outgoing_calls(document: &Document, offset: u32) -> Option<Vec<Call>> {
    let (code, offset) = Code::at(document, offset);
    let caller = symbol_at(code, offset)?;
    let may_be_called = |op: OpId| {
        let name = code.ir[op].name;
        name == OpName::UNREGISTERED || code.cx.registry.traits(name).contains(Traits::FUNCTION)
    };
    let named = Target::at_each(code, code.places_like(code.op_range(caller), b'@', b""));
    let calls = named.into_iter().filter_map(|named| match named {
        (Target::Symbol(op), place) if may_be_called(op) && code.symbol_name_range(op) != Some(place) => {
            Some((op, place))
        }
        _ => None,
    });
    Some(grouped(code, calls))
}

fn symbol_at(code: Code<'_>, offset: u32) -> Option<OpId> {
    match Target::at(code, offset)?.0 {
        Target::Symbol(op) | Target::Op(op) => code.symbol_name(op).map(|_| op),
        _ => None,
    }
}

/// In the order of their first places.
fn grouped(code: Code<'_>, calls: impl Iterator<Item = (OpId, TextRange)>) -> Vec<Call> {
    let mut groups: FxHashMap<OpId, Vec<TextRange>> = FxHashMap::default();
    calls.for_each(|(op, place)| groups.entry(op).or_default().push(code.in_file(place)));
    let mut calls: Vec<Call> =
        groups.into_iter().filter_map(|(op, places)| Some(Call { other: describe(code, op)?, places })).collect();
    calls.sort_by_key(|call| call.places[0]);
    calls
}

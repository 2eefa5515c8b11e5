//! The hand-written forms of the ops of `fir`. Where Flang fails without a word, we say what was expected.

mod branches;
mod loops;
mod memory;
mod symbols;
mod values;

use ir::Type;
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Tok};

pub(super) use branches::{COMPARE_COUNTS, TARGET_COUNTS, group_of};

pub(super) use values::range_bounds;

use super::types::FirType;

pub(super) fn register(hooks: &mut Hooks) {
    branches::register(hooks);
    loops::register(hooks);
    memory::register(hooks);
    symbols::register(hooks);
    values::register(hooks);
}

/// An optional `(%a, %b : i32, i32)`, whose operands are added and counted.
pub(crate) fn length_parameters<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed<usize> {
    if !p.eat(Tok::LParen) {
        return Ok(0);
    }
    let (uses, types) = (p.operands(Brackets::None)?, p.colon_types()?);
    p.expect(Tok::RParen)?;
    p.add_typed_operands(op, &uses, &types, op.name_range).map(|()| uses.len())
}

/// A type from which the op derives another. If the type is unknown or opaque, so is the result.
fn derived_type<'a>(
    p: &mut Parser<'a>,
    expected: &str,
    derive: impl FnOnce(FirType<'a>) -> Option<Type>,
) -> Parsed<(Type, Type)> {
    let (start, ty) = (p.range(), p.ty()?);
    match derive(FirType::new(p.cx, ty)) {
        Some(derived) => Ok((ty, derived)),
        None if ty.is_exact() => p.fail_at(p.range_from(start), expected),
        None => Ok((ty, Type::UNKNOWN)),
    }
}

//! Which types convert to which.

use ir::{Checked, Op, Signedness, ensure};
use verify::Hooks;

use crate::fir::types::{FirType, Kind};
use crate::shaped::is_ranked_memref;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.op("fir.convert", convert);
    hooks.whole_ops(&[("fir.volatile_cast", volatile_cast), ("fir.char_convert", convert_characters)]);
}

fn convert(op: Op<'_>) -> Checked {
    let (from, to) = (FirType::of(op.operand_at(0)?), FirType::of_result(op)?);
    ensure!(op, from == to || converts(from, to), "invalid type conversion{from} / {to}");
    Some(())
}

fn converts(from: FirType<'_>, to: FirType<'_>) -> bool {
    let both = |test: fn(FirType<'_>) -> bool| test(from) && test(to);
    let is_boxed_record = || from.dereferenced().kind == Kind::Box && from.element().kind == Kind::Record;
    both(is_word)
        || both(|ty| ty.is_integer() || ty.kind == Kind::Float)
        || both(|ty| ty.is_complex())
        || (from.kind == to.kind && matches!(to.kind, Kind::Box | Kind::BoxProc))
        || (to.is_polymorphic() && (from.is_polymorphic() || is_boxed_record()))
        || (to.kind == Kind::Box && from.is_polymorphic())
        || (both(|ty| ty.kind == Kind::Record) && from.fields() == to.fields())
        || is_same_vector(from, to)
        || is_same_vector(to, from)
}

/// Integers, logicals and addresses all convert to one another.
fn is_word(ty: FirType<'_>) -> bool {
    ty.is_integer()
        || ty.is_reference()
        || matches!(ty.kind, Kind::Logical | Kind::Function | Kind::TypeDesc | Kind::OpaquePtr)
        || is_ranked_memref(ty.cx, ty.id)
}

/// Whether a `!fir.vector` and a builtin one hold the same. An unsigned integer counts as a signless one.
fn is_same_vector(fir: FirType<'_>, builtin: FirType<'_>) -> bool {
    let cx = fir.cx;
    let signless = |ty: ir::Type| match ty.integer_width(cx) {
        Some(width) if ty.signedness(cx) == Some(Signedness::Unsigned) => cx.integer_type(width),
        _ => ty,
    };
    fir.kind == Kind::Vector
        && builtin.id.is_vector(cx)
        && !builtin.id.is_scalable(cx)
        && builtin.id.shape(cx).and_then(<[i64]>::first).copied() == fir.first_number()
        && builtin.id.element(cx).map(signless) == fir.inner().map(|element| signless(element.id))
}

fn volatile_cast(op: Op<'_>) -> Checked {
    let (from, to) = (FirType::of(op.operand_at(0)?), FirType::of_result(op)?);
    let (mut a, mut b) = (from, to);
    while a.kind == b.kind && a.kind.can_be_volatile() {
        (a, b) = (a.inner()?, b.inner()?);
    }
    ensure!(op, a == b, "types must be identical except for volatility {from} / {to}");
    Some(())
}

fn convert_characters(op: Op<'_>) -> Checked {
    let held = |name| FirType::of_operand(op, name)?.pointee().map(FirType::scalar);
    let (from, to) = (held("from")?, held("to")?);
    ensure!(op, from.kind == Kind::Char && to.kind == Kind::Char, "not a reference to a character");
    ensure!(op, from.first_number() != to.first_number(), "buffers must have different KIND values");
    Some(())
}

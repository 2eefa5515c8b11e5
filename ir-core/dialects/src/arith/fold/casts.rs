//! Casts: of constants, and of other casts.

use ir::{FloatKind, Op, Value, op_name, op_set};
use num_traits::ToPrimitive;
use rustc_apfloat::{Float, Round};

use crate::fold::*;

const CONTRACT: i64 = 32;

pub(super) fn register(folders: &mut Folders) {
    folders.add(["arith.extsi", "arith.extui", "arith.trunci"], |op| {
        Some(Update::operands(made_by(op.operand_at(0)?, op.name())?.operands()).into())
    });
    folders.add("arith.trunci", |op| {
        let extension =
            op.operand_at(0)?.defining_op().filter(|op| op_set!["arith.extsi", "arith.extui"].contains(op.name()));
        skip_extension(op, extension?.operand_at(0)?)
    });
    folders.add("arith.truncf", |op| {
        let extension = made_by(op.operand_at(0)?, op_name!("arith.extf"))?;
        let source = extension.operand_at(0)?;
        skip_extension(op, source).filter(|_| holds_all_of(extension.result_at(0), source) == Some(true))
    });
    folders.add("arith.extf", |op| {
        let truncation = made_by(op.operand_at(0)?, op_name!("arith.truncf"))?;
        let may_contract = |op: Op<'_>| op.enum_attr("fastmath").unwrap_or(0) & CONTRACT != 0;
        let source = truncation.operand_at(0).filter(|_| may_contract(op) && may_contract(truncation))?;
        (source.ty() == op.result_at(0)?.ty()).then(|| source.into())
    });
    folders.add(["arith.extsi", "arith.trunci", "arith.index_cast", "arith.bitcast"], |op| resize(op, true));
    folders.add(["arith.extui", "arith.index_castui"], |op| resize(op, false));
    folders.add(["arith.extf", "arith.truncf"], convert_float);
    folders.add("arith.sitofp", |op| to_float(op, true));
    folders.add("arith.uitofp", |op| to_float(op, false));
    folders.add("arith.fptosi", |op| to_integer(op, true));
    folders.add("arith.fptoui", |op| to_integer(op, false));
}

/// A truncation of a value that was extended from `source`.
fn skip_extension(op: Op<'_>, source: Value<'_>) -> Option<Fold> {
    let (from, to) = (source.ty(), op.result_at(0)?.ty());
    if storage_width(op.cx(), from) > storage_width(op.cx(), to) {
        return Some(Update::operands([source]).into());
    }
    (from == to).then(|| source.into())
}

/// Whether the float type of `wide` has every value of that of `narrow`.
fn holds_all_of(wide: Option<Value<'_>>, narrow: Value<'_>) -> Option<bool> {
    let (wide, narrow) = (float_kind_of(wide?)?, float_kind_of(narrow)?);
    let survives = |bits: u32| exactly(Int::new(bits, narrow.width()).real(narrow), wide).is_some();
    // The range of a narrow format is decided by its least and its greatest exponents.
    let top = 1u32 << (narrow.width().min(20) - 1);
    Some(wide.width() >= 32 || (0..64).flat_map(|step| [step % top, top - 1 - step * (top / 64)]).all(survives))
}

fn exactly(value: Real, kind: FloatKind) -> Option<Int> {
    Some(Int::from_real(value, kind)).filter(|bits| bits.real(kind).bitwise_eq(value) || value.is_nan())
}

fn resize(op: Op<'_>, is_signed: bool) -> Option<Fold> {
    let width = storage_width(op.cx(), op.result_at(0)?.ty())?;
    compute(op, |[a]| Some(Int::new(a.extended(is_signed), width)))
}

/// Only a constant that loses nothing is folded, so the rounding mode does not matter.
fn convert_float(op: Op<'_>) -> Option<Fold> {
    let (from, to) = (float_kind_of(op.operand_at(0)?)?, float_kind_of(op.result_at(0)?)?);
    compute(op, |[a]| exactly(a.real(from), to))
}

fn to_float(op: Op<'_>, is_signed: bool) -> Option<Fold> {
    let kind = float_kind_of(op.result_at(0)?)?;
    compute(op, |[a]| {
        let value =
            if is_signed { Real::from_i128(a.signed().to_i128()?) } else { Real::from_u128(a.unsigned().to_u128()?) };
        Some(Int::from_real(value.value, kind))
    })
}

fn to_integer(op: Op<'_>, is_signed: bool) -> Option<Fold> {
    let (kind, width) = (float_kind_of(op.operand_at(0)?)?, storage_width(op.cx(), op.result_at(0)?.ty())?);
    compute(op, |[a]| {
        let whole = a.real(kind).to_i128_r(128, Round::TowardZero, &mut false);
        let number = Int::new(whole.value, width);
        let fits = number.extended(is_signed) == whole.value.into();
        (fits && !whole.status.contains(rustc_apfloat::Status::INVALID_OP)).then_some(number)
    })
}

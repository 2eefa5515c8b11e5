//! Reading and making constants. Scalars, splats and dense elements are all lists of [`Int`]s here.

use ir::{Attr, AttrKind, Context, DenseData, FloatKind, Op, Signedness, Traits, Type, Value, def_name, op_name};
use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::{Fold, Int, Real};
use crate::attr_classes::big_integer_attr;

/// One entry for a scalar or a splat.
pub(crate) type Elements = SmallVec<[Int; 1]>;

/// What a folder sees for the value: the attribute of a constant op, or the one that such an op stands for.
pub(crate) fn constant_of(value: Value<'_>) -> Option<Attr> {
    let (op, cx) = (value.defining_op().filter(|op| op.has(Traits::CONSTANT))?, value.view.cx);
    let implied = || match op.name() {
        name if name == op_name!("ub.poison") => cx.dialect_attr(def_name!("ub.poison"), &[]),
        name if name == op_name!("llvm.mlir.zero") => zero_attr(cx, value.ty()).unwrap_or(Attr::UNIT),
        _ => Attr::UNIT,
    };
    Some(value.constant().unwrap_or_else(implied))
}

pub(crate) fn is_poison(value: Value<'_>) -> bool {
    constant_of(value).is_some_and(|constant| constant.is(value.view.cx, def_name!("ub.poison")))
}

/// The bits of a scalar of this type, or of an element of it.
pub fn storage_width(cx: &Context, ty: Type) -> Option<u32> {
    let element = ty.element_or_self(cx);
    if element == Type::INDEX { Some(64) } else { element.bit_width(cx) }
}

pub(crate) fn float_kind_of(value: Value<'_>) -> Option<FloatKind> {
    value.ty().element_or_self(value.view.cx).float_kind(value.view.cx)
}

pub(crate) fn elements(cx: &Context, constant: Attr) -> Option<Elements> {
    let width = storage_width(cx, constant.ty(cx)?)?;
    let scalar = match constant.kind(cx) {
        AttrKind::Integer { value, .. } => Int::new(*value, width),
        AttrKind::BigInteger { value, .. } => Int::new(value.clone(), width),
        AttrKind::Float { bits, .. } => Int::new(*bits, width),
        AttrKind::DenseElements { data: DenseData::Bytes(bytes), .. } if width > 0 => {
            let chunks = bytes.chunks(width.div_ceil(8) as usize);
            return Some(chunks.map(|bytes| Int::new(BigInt::from_bytes_le(Sign::Plus, bytes), width)).collect());
        }
        _ => return None,
    };
    Some(smallvec::smallvec![scalar])
}

/// The one number of a constant scalar or splat.
pub(crate) fn splat(value: Value<'_>) -> Option<Int> {
    elements(value.view.cx, constant_of(value)?)?.into_inner().ok().map(|[only]| only)
}

pub(crate) fn real_splat(value: Value<'_>) -> Option<Real> {
    Some(splat(value)?.real(float_kind_of(value)?))
}

/// A constant of an integer, index, float or shaped type. Its numbers have the width of that type's elements.
pub fn make_constant(cx: &Context, ty: Type, numbers: &[Int]) -> Attr {
    match numbers {
        [only] if ty.is_float(cx) => cx.attr(AttrKind::Float { bits: only.unsigned().to_u128().unwrap_or(0), ty }),
        [only] if !ty.is_shaped(cx) => {
            big_integer_attr(cx, only.extended(ty != Type::I1 && ty.signedness(cx) != Some(Signedness::Unsigned)), ty)
        }
        _ => {
            let kept = if numbers.windows(2).all(|pair| pair[0] == pair[1]) { 1 } else { numbers.len() };
            dense_constant(cx, ty, numbers.iter().take(kept))
        }
    }
}

/// `numbers` are all the elements, or the one of a splat. A complex element is two of them.
pub(crate) fn dense_constant<'n>(cx: &Context, ty: Type, numbers: impl Iterator<Item = &'n Int>) -> Attr {
    let bytes = numbers.flat_map(|number| {
        let mut bytes = number.unsigned().to_bytes_le().1;
        bytes.resize(number.width.div_ceil(8) as usize, 0);
        bytes
    });
    cx.attr(AttrKind::DenseElements { ty, data: DenseData::Bytes(bytes.collect()) })
}

/// The value, wrapped to an integer or index type, or as a splat of a shaped one.
pub fn integer_attr(cx: &Context, value: i64, ty: Type) -> Attr {
    make_constant(cx, ty, &[Int::new(value, storage_width(cx, ty).unwrap_or(64))])
}

/// The nearest value of a float type, or a splat of it.
pub fn float_attr(cx: &Context, value: f64, ty: Type) -> Attr {
    let kind = ty.element_or_self(cx).float_kind(cx).unwrap_or(FloatKind::F64);
    make_constant(cx, ty, &[Int::new(kind.from_f64(value), kind.width())])
}

/// `None` for a type that has no constants, as one of dynamic shape.
pub(crate) fn filled_attr(cx: &Context, value: i64, ty: Type) -> Option<Attr> {
    storage_width(cx, ty).filter(|_| !ty.is_shaped(cx) || ty.has_static_shape(cx))?;
    Some(integer_attr(cx, value, ty))
}

pub(crate) fn zero_attr(cx: &Context, ty: Type) -> Option<Attr> {
    filled_attr(cx, 0, ty)
}

/// The op's result is `value` throughout.
pub(crate) fn filled(op: Op<'_>, value: i64) -> Option<Fold> {
    filled_attr(op.cx(), value, op.result_at(0)?.ty()).map(Fold::from)
}

/// The constant that an elementwise op's result number `result` is, if its `N` operands are all constants and
/// `compute` has an answer for every element. Poison spreads.
pub(crate) fn compute_result<const N: usize>(
    op: Op<'_>,
    result: usize,
    compute: impl Fn([&Int; N]) -> Option<Int>,
) -> Option<Attr> {
    let (cx, operands) = (op.cx(), op.operands().take(N));
    let constants: SmallVec<[Option<Attr>; 3]> = operands.map(constant_of).collect();
    if let Some(&poison) = constants.iter().flatten().find(|constant| constant.is(cx, def_name!("ub.poison"))) {
        return Some(poison);
    }
    if constants.len() != N || constants.contains(&None) {
        return None;
    }
    let lists: Vec<Elements> = constants.iter().map(|&constant| elements(cx, constant?)).collect::<Option<_>>()?;
    let count = lists.iter().map(|list| list.len()).max()?;
    let ty = op.result_at(result)?.ty();
    // An `llvm.mlir.constant` may hold an attribute of another type than its own, which MLIR does not compute with.
    let is_mistyped =
        op.operands().zip(&constants).any(|(value, attr)| attr.and_then(|a| a.ty(cx)) != Some(value.ty()));
    if lists.iter().any(|list| list.len() != 1 && list.len() != count)
        || ty.is_shaped(cx) && !ty.has_static_shape(cx)
        || is_mistyped && N > 1 && (ty != Type::I1 || constants[0]?.ty(cx) != constants[1]?.ty(cx))
    {
        return None;
    }
    let at = |index: usize| compute(std::array::from_fn(|side| &lists[side][index % lists[side].len()]));
    Some(make_constant(cx, ty, &(0..count).map(at).collect::<Option<Elements>>()?))
}

pub(crate) fn compute<const N: usize>(op: Op<'_>, compute: impl Fn([&Int; N]) -> Option<Int>) -> Option<Fold> {
    compute_result(op, 0, compute).map(Fold::from)
}

/// As [`compute`], for an op whose operands and result are floats of one kind.
pub(crate) fn compute_real<const N: usize>(op: Op<'_>, formula: impl Fn([Real; N]) -> Real) -> Option<Fold> {
    let kind = float_kind_of(op.result_at(0)?)?;
    compute(op, |numbers| Some(Int::from_real(formula(numbers.map(|number| number.real(kind))), kind)))
}

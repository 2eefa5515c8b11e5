//! What the folders of ops on tensors and on memrefs share.

use ir::{Attr, AttrKind, Context, DYNAMIC, DenseData, Op, OpName, Type, Value};
use num_bigint::{BigInt, Sign};

use super::{Fold, Int, Update, constant_of, made_by, make_constant, storage_width};
use crate::shaped::{dynamic_count, reassociation, source_and_result};

/// An entry of a list whose numbers are in an attribute and whose values are operands.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mixed<'a> {
    Static(i64),
    Dynamic(Value<'a>),
}

impl<'a> Mixed<'a> {
    pub fn list(op: Op<'a>, entries: &str, group: &str) -> Option<Vec<Self>> {
        let mut values = op.operand_group(group);
        let entry =
            |&entry| if entry == DYNAMIC { values.next().map(Self::Dynamic) } else { Some(Self::Static(entry)) };
        op.dense_array_attr(entries)?.iter().map(entry).collect()
    }

    /// The offsets, sizes and strides of a slice.
    pub fn slice(op: Op<'a>) -> Option<[Vec<Self>; 3]> {
        let (offsets, sizes) = (Self::list(op, "static_offsets", "offsets")?, Self::list(op, "static_sizes", "sizes")?);
        Some([offsets, sizes, Self::list(op, "static_strides", "strides")?])
    }

    pub fn constant(self) -> Option<i64> {
        match self {
            Self::Static(number) => Some(number),
            Self::Dynamic(value) => value.constant_int(),
        }
    }

    pub fn value(self) -> Option<Value<'a>> {
        if let Self::Dynamic(value) = self { Some(value) } else { None }
    }

    pub fn are_all(list: &[Self], number: i64) -> bool {
        list.iter().all(|entry| entry.constant() == Some(number))
    }
}

pub(crate) fn index_constant(op: Op<'_>, value: i64) -> Fold {
    op.cx().integer_attr(value, Type::INDEX).into()
}

/// The op, with another value as its operand number `index`.
pub(crate) fn with_operand<'a>(op: Op<'a>, index: usize, value: Value<'a>) -> Update {
    Update::operands(op.operands().enumerate().map(|(position, old)| if position == index { value } else { old }))
}

/// The op, reading past each `cast` before it whose source and result `may_skip` accepts.
pub(crate) fn past_casts<'a>(
    op: Op<'a>,
    cast: OpName,
    may_skip: impl Fn(Value<'a>, Value<'a>) -> bool,
) -> Option<Update> {
    let source = |value| made_by(value, cast)?.operand_at(0).filter(|&source| may_skip(source, value));
    let has_any = op.operands().any(|value| source(value).is_some());
    has_any.then(|| Update::operands(op.operands().map(|value| source(value).unwrap_or(value))))
}

/// Whether `source` is static wherever `result` is.
pub(crate) fn is_as_static(source: &[i64], result: &[i64]) -> bool {
    source.len() == result.len() && source.iter().zip(result).all(|(&from, &to)| from != DYNAMIC || to == DYNAMIC)
}

/// The op's first operand, if that has the type of its result.
pub(crate) fn unchanged(op: Op<'_>) -> Option<Fold> {
    op.operand_at(0).filter(|source| Some(source.ty()) == op.result_at(0).map(Value::ty)).map(Fold::from)
}

pub(crate) fn rank(op: Op<'_>) -> Option<Fold> {
    Some(index_constant(op, op.operand_at(0)?.ty().rank(op.cx())? as i64))
}

/// A `dim` of a constant dimension: a static size, or else what `dynamic` finds, given the source, the dimension and
/// how many dynamic ones precede it.
pub(crate) fn dim<'a>(op: Op<'a>, dynamic: impl Fn(Value<'a>, usize, usize) -> Option<Fold>) -> Option<Fold> {
    let (source, index) = (op.operand_at(0)?, usize::try_from(op.operand_at(1)?.constant_int()?).ok()?);
    let shape = source.ty().shape(op.cx())?;
    match *shape.get(index)? {
        DYNAMIC => dynamic(source, index, dynamic_count(&shape[..index])),
        size => Some(index_constant(op, size)),
    }
}

/// An `expand_shape` or `collapse_shape` that changes nothing, reshapes a constant, or undoes its `inverse`.
pub(crate) fn reassociating(op: Op<'_>, inverse: OpName) -> Option<Fold> {
    let undone = || {
        let (cx, inner) = (op.cx(), made_by(op.operand_at(0)?, inverse)?);
        let ((original, between), groups) = (source_and_result(inner)?, reassociation(op)?);
        let shape = original.shape(cx).filter(|_| Some(original) == op.result_at(0).map(Value::ty))?;
        let is_determined =
            |group: &Vec<i64>| group.iter().filter(|&&dim| shape.get(dim as usize) == Some(&DYNAMIC)).count() < 2;
        let is_same = dynamic_count(shape) < 2
            || Some(&groups) == reassociation(inner).as_ref()
                && (shape.len() < between.rank(cx)? || groups.iter().all(is_determined));
        inner.operand_at(0).filter(|_| is_same).map(Fold::from)
    };
    unchanged(op).or_else(|| reshaped(op, constant_of(op.operand_at(0)?)?)).or_else(undone)
}

/// The elements of a dense constant, in the static shape of the op's result.
pub(crate) fn reshaped(op: Op<'_>, constant: Attr) -> Option<Fold> {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    let AttrKind::DenseElements { data, .. } = constant.kind(cx) else { return None };
    ty.has_static_shape(cx).then(|| cx.attr(AttrKind::DenseElements { ty, data: data.clone() }).into())
}

/// The bytes of a dense constant of numbers, with the type of its elements and the bytes of each.
fn dense_bytes(cx: &Context, constant: Attr) -> Option<(&[u8], Type, usize)> {
    let AttrKind::DenseElements { ty, data: DenseData::Bytes(bytes) } = constant.kind(cx) else { return None };
    let element = ty.element(cx)?;
    let (part, parts) = element.complex_element(cx).map_or((element, 1), |part| (part, 2));
    Some((bytes, element, storage_width(cx, part).filter(|width| *width > 0)?.div_ceil(8) as usize * parts))
}

/// An element of a dense constant, counted in row-major order. A complex number is an array of its two parts.
pub fn element_at(cx: &Context, constant: Attr, position: usize) -> Option<Attr> {
    let (bytes, element, size) = dense_bytes(cx, constant)?;
    let bytes = bytes.chunks(size).nth(if bytes.len() == size { 0 } else { position })?;
    let part = element.complex_element(cx).unwrap_or(element);
    let width = storage_width(cx, part)?;
    let number = |bytes| make_constant(cx, part, &[Int::new(BigInt::from_bytes_le(Sign::Plus, bytes), width)]);
    Some(if part == element { number(bytes) } else { cx.array_attr(bytes.chunks(size / 2).map(number)) })
}

/// The one element of a dense constant that has no others.
pub(crate) fn splat_element(cx: &Context, constant: Attr) -> Option<Attr> {
    dense_bytes(cx, constant).filter(|(bytes, _, size)| bytes.len() == *size).and_then(|_| element_at(cx, constant, 0))
}

/// The place of an element in row-major order, if the indices are known and in bounds.
pub(crate) fn flat_position(shape: &[i64], indices: impl Iterator<Item = Option<i64>>) -> Option<usize> {
    shape.iter().zip(indices).try_fold(0usize, |position, (&size, index)| {
        position.checked_mul(size as usize)?.checked_add(index.filter(|index| (0..size).contains(index))? as usize)
    })
}

//! The folders of `tensor`.

use ir::{Attr, AttrKind, Context, Op, Value, op_name};

use crate::fold::shaped::*;
use crate::fold::{Elements, Fold, Folders, constant_of, dense_constant, elements, made_by, zero_attr};

pub(crate) fn register(folders: &mut Folders) {
    folders.add("tensor.collapse_shape", |op| reassociating(op, op_name!("tensor.expand_shape")));
    folders.add("tensor.concat", |op| unchanged(op).filter(|_| op.operands().len() == 1));
    folders.add("tensor.dim", |op| {
        dim(op, |source, index, nth| size_of(source, index, nth).or_else(|| past_vague_casts(op)))
    });
    folders.add("tensor.expand_shape", |op| reassociating(op, op_name!("tensor.collapse_shape")));
    folders.add("tensor.extract", extract);
    folders.add(["tensor.extract_slice", "tensor.gather", "tensor.reshape"], |op| {
        let source = constant_of(op.operand_at(0)?)?;
        splat_element(op.cx(), source).and_then(|_| reshaped(op, source))
    });
    folders.add("tensor.extract_slice", extract_slice);
    folders.add("tensor.from_elements", |op| of_scalars(op, op.operands()));
    folders.add("tensor.insert", |op| {
        let (scalar, destination) = (constant_of(op.operand_at(0)?)?, constant_of(op.operand_at(1)?)?);
        (splat_element(op.cx(), destination)? == scalar).then(|| destination.into())
    });
    folders.add("tensor.insert_slice", insert_slice);
    folders.add("tensor.pad", |op| {
        let is_static = op.operand_at(0)?.ty().has_static_shape(op.cx());
        unchanged(op).filter(|_| is_static && !op.has_attr("nofold"))
    });
    folders.add("tensor.rank", rank);
    folders.add("tensor.reshape", reshape);
    folders.add("tensor.splat", |op| of_scalars(op, op.operands().take(1)));
}

fn past_vague_casts(op: Op<'_>) -> Option<Fold> {
    let cx = op.cx();
    let may_skip = |source: Value<'_>, result: Value<'_>| {
        let (from, to) = (source.ty(), result.ty());
        from.encoding(cx) == to.encoding(cx)
            && from.shape(cx).zip(to.shape(cx)).is_some_and(|(from, to)| is_as_static(from, to))
    };
    past_casts(op, op_name!("tensor.cast"), may_skip).map(Fold::from)
}

/// The operand that gave a tensor its dimension `index`, which is its `nth` dynamic one.
fn size_of(tensor: Value<'_>, index: usize, nth: usize) -> Option<Fold> {
    if let Some(generate) = made_by(tensor, op_name!("tensor.generate")) {
        return generate.operand_at(nth).map(Fold::from);
    }
    let [_, sizes, _] = Mixed::slice(made_by(tensor, op_name!("tensor.extract_slice"))?)?;
    sizes.get(index).filter(|_| tensor.ty().rank(tensor.view.cx) == Some(sizes.len()))?.value().map(Fold::from)
}

/// The op's result, if it has a static shape and these elements are all constant numbers.
fn of_scalars<'a>(op: Op<'a>, scalars: impl Iterator<Item = Value<'a>>) -> Option<Fold> {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    let parts = |value| {
        let constant = constant_of(value)?;
        let complex = constant.as_array(cx).filter(|_| op.is(op_name!("tensor.from_elements")));
        let scalar = (constant.ty(cx) == ty.element(cx)).then_some(constant);
        let parts = complex.or(scalar.as_ref().map(std::slice::from_ref))?;
        parts.iter().map(|&part| elements(cx, part)?.pop()).collect::<Option<Elements>>()
    };
    let numbers: Vec<Elements> = scalars.map(parts).collect::<Option<_>>()?;
    let kept = if numbers.windows(2).all(|pair| pair[0] == pair[1]) { 1 } else { numbers.len() };
    ty.has_static_shape(cx).then(|| dense_constant(cx, ty, numbers.iter().take(kept).flatten()).into())
}

fn extract(op: Op<'_>) -> Option<Fold> {
    let (cx, tensor) = (op.cx(), op.operand_at(0)?);
    let constant = constant_of(tensor);
    if let Some(only) = constant.and_then(|constant| splat_element(cx, constant)) {
        return Some(only.into());
    }
    let indices = |op: Op<'_>| op.operand_group("indices").map(Value::constant_int).collect::<Option<Vec<_>>>();
    let wanted = indices(op)?;
    if let Some(insert) = made_by(tensor, op_name!("tensor.insert")) {
        return insert.operand_at(0).filter(|_| indices(insert) == Some(wanted)).map(Fold::from);
    }
    let position = flat_position(tensor.ty().shape(cx)?, wanted.iter().copied().map(Some))?;
    match made_by(tensor, op_name!("tensor.from_elements")) {
        Some(maker) => maker.operand_at(position).map(Fold::from),
        None => element_at(cx, constant?, position).or_else(|| sparse_element(cx, constant?, &wanted)).map(Fold::from),
    }
}

fn sparse_element(cx: &Context, constant: Attr, wanted: &[i64]) -> Option<Attr> {
    let AttrKind::SparseElements { ty, indices, values } = *constant.kind(cx) else { return None };
    let indices: Vec<i64> = indices.as_dense_ints(cx)?.collect();
    match indices.chunks(wanted.len().max(1)).position(|listed| listed == wanted) {
        Some(position) => element_at(cx, values, position),
        None => zero_attr(cx, ty.element(cx)?),
    }
}

/// The source of a slice op whose slice is all of its result.
fn whole_slice(op: Op<'_>) -> Option<Fold> {
    let (same, [offsets, sizes, strides], shape) =
        (unchanged(op)?, Mixed::slice(op)?, op.result_at(0)?.ty().shape(op.cx())?);
    let has_all = sizes.iter().zip(shape).all(|(size, &whole)| size.constant() == Some(whole));
    (has_all && Mixed::are_all(&offsets, 0) && Mixed::are_all(&strides, 1)).then_some(same)
}

fn extract_slice(op: Op<'_>) -> Option<Fold> {
    whole_slice(op).or_else(|| {
        let insert = made_by(op.operand_at(0)?, op_name!("tensor.insert_slice"))
            .filter(|&it| Mixed::slice(it) == Mixed::slice(op))?;
        insert.operand_at(0).filter(|inserted| op.results().types().eq([inserted.ty()])).map(Fold::from)
    })
}

fn insert_slice(op: Op<'_>) -> Option<Fold> {
    let (source, destination, slice) = (op.operand_at(0)?, op.operand_at(1)?, Mixed::slice(op)?);
    let is_alike = |other: &Op<'_>| Mixed::slice(*other).is_some_and(|other| other == slice);
    let overwritten = || {
        let earlier = made_by(destination, op.name()).filter(is_alike)?;
        earlier.operand_at(0).filter(|it| it.ty() == source.ty())?;
        Some(with_operand(op, 1, earlier.operand_at(1)?).into())
    };
    let is_put_back =
        made_by(source, op_name!("tensor.extract_slice")).filter(is_alike).and_then(|it| it.operand_at(0))
            == Some(destination);
    let changes_nothing = is_put_back || slice[1].iter().any(|size| size.constant() == Some(0));
    whole_slice(op).or_else(overwritten).or_else(|| changes_nothing.then(|| destination.into()))
}

fn reshape(op: Op<'_>) -> Option<Fold> {
    let source = op.operand_at(0)?;
    if let Some(inner) = made_by(source, op.name()) {
        return Some(with_operand(op, 0, inner.operand_at(0)?).into());
    }
    let (same, shape) = (unchanged(op)?, source.ty().shape(op.cx())?);
    if shape.len() <= 1 {
        return Some(same);
    }
    let sizes = made_by(op.operand_at(1)?, op_name!("tensor.from_elements"))?.operands();
    let is_own = |(dimension, size): (usize, Value<'_>)| match made_by(size, op_name!("tensor.dim")) {
        Some(dim) => {
            dim.operand_at(0) == Some(source)
                && dim.operand_at(1).and_then(Value::constant_int) == Some(dimension as i64)
        }
        None => size.constant_int() == Some(shape[dimension]),
    };
    (sizes.len() == shape.len() && sizes.enumerate().all(is_own)).then_some(same)
}

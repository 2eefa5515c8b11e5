//! The result types of `shape`, and which other types may be written for them.

use ir::{Context, DYNAMIC, Inputs, Type, def_name};
use smallvec::smallvec;
use verify::{Types, compatible_shape};

use super::{extent_count, is_shape, is_size, is_size_or_index};
use crate::Hooks;

pub(super) fn register(hooks: &mut Hooks) {
    let counts = ["shape.add", "shape.div", "shape.mul", "shape.num_elements", "shape.rank"];
    hooks.infer_results(counts, |inputs| {
        let may_fail = inputs.operands.iter().any(|&ty| is_size(inputs.cx, ty) || is_shape(inputs.cx, ty));
        Some(smallvec![if may_fail { size(inputs.cx) } else { Type::INDEX }])
    });
    hooks.infer_results("shape.dim", |inputs| Some(smallvec![inputs.operand("index")?]));
    hooks.infer_results("shape.get_extent", |_| Some(smallvec![Type::INDEX]));
    hooks.infer_results(["shape.max", "shape.min"], |inputs| {
        let [lhs, rhs] = *inputs.operands else { return None };
        Some(smallvec![if lhs == rhs { lhs } else { size(inputs.cx) }])
    });
    hooks.infer_results("shape.const_shape", |inputs| {
        Some(smallvec![extents(inputs.cx, inputs.attr("shape")?.ty(inputs.cx)?.element_count(inputs.cx)?)])
    });
    hooks.infer_results("shape.shape_of", shape_of);
    hooks.infer_results("shape.meet", meet);

    let are_counts = |cx: &Context, a, b| is_size_or_index(cx, a) && is_size_or_index(cx, b);
    hooks
        .verify
        .compatible_result(counts, are_counts)
        .compatible_result(["shape.dim", "shape.get_extent"], are_counts)
        .compatible_result("shape.const_shape", |cx, _, written| is_shape(cx, written))
        .compatible_result("shape.shape_of", |cx, a, b| {
            is_shape(cx, a) || is_shape(cx, b) || compatible_shape(cx, a, b)
        })
        .compatible_result("shape.meet", can_meet)
        .cast_compatible("shape.size_to_index", |cx, from, to| is_size_or_index(cx, from) && to == Type::INDEX)
        .cast_compatible("shape.to_extent_tensor", |cx, from, to| {
            (is_shape(cx, from) || extent_count(cx, from).is_some()) && to.element(cx) == Some(Type::INDEX)
        });
}

fn size(cx: &Context) -> Type {
    cx.dialect_type(def_name!("shape.size"), &[])
}

fn extents(cx: &Context, count: i64) -> Type {
    cx.tensor_type(&[count], Type::INDEX)
}

fn shape_of(inputs: &Inputs<'_>) -> Option<Types> {
    let (cx, value) = (inputs.cx, inputs.operand("arg")?);
    if value.is(cx, def_name!("shape.value_shape")) {
        return Some(smallvec![cx.dialect_type(def_name!("shape.shape"), &[])]);
    }
    value.is_shaped(cx).then(|| smallvec![extents(cx, value.rank(cx).map_or(DYNAMIC, |rank| rank as i64))])
}

/// A type of the dialect, if there is one, comes first.
fn own_first(cx: &Context, a: Type, b: Type) -> (Type, Type) {
    if is_size(cx, a) || is_shape(cx, a) { (a, b) } else { (b, a) }
}

fn meet(inputs: &Inputs<'_>) -> Option<Types> {
    let (cx, &[a, b]) = (inputs.cx, inputs.operands) else { return None };
    let (first, second) = own_first(cx, a, b);
    if is_size_or_index(cx, first) != is_size_or_index(cx, second) {
        return inputs.fail("requires all sizes or shapes");
    }
    match (extent_count(cx, first), extent_count(cx, second)) {
        (Some(DYNAMIC), _) | (None, _) | (_, None) => Some(smallvec![first]),
        (Some(count), Some(other)) if other == count || other == DYNAMIC => Some(smallvec![second]),
        _ => inputs.fail("unequal shape cardinality"),
    }
}

fn can_meet(cx: &Context, inferred: Type, written: Type) -> bool {
    match own_first(cx, inferred, written) {
        (first, second) if is_size(cx, first) => is_size_or_index(cx, second),
        (first, second) if is_shape(cx, first) => second.is_tensor(cx),
        (first, second) => compatible_shape(cx, first, second),
    }
}

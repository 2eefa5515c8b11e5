//! The three kinds of transform values, and the ops that only pass them around.

use ir::{Checked, Context, Op, Type, def_name, ensure, ensure_plain};
use verify::Hooks;

use crate::params::held_type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Operation,
    Value,
    Parameter,
}

impl Kind {
    /// A project's own type may get its interface in C++, so there a miss makes the view unsure.
    pub fn of(op: Op<'_>, ty: Type) -> Option<Self> {
        let spec = op.cx().registry.type_def(ty.instance(op.cx())?.def)?;
        let kinds = [
            ("TransformHandleTypeInterface", Self::Operation),
            ("TransformValueHandleTypeInterface", Self::Value),
            ("TransformParamTypeInterface", Self::Parameter),
        ];
        let kind = kinds.into_iter().find(|(interface, _)| spec.has_trait(interface)).map(|(_, kind)| kind);
        op.view.doubt_if(kind.is_none() && spec.origin.is_some());
        kind
    }
}

pub(super) fn is_op_handle(op: Op<'_>, ty: Type) -> bool {
    Kind::of(op, ty) == Some(Kind::Operation)
}

pub(super) fn are_same_kind(op: Op<'_>, first: Type, second: Type) -> bool {
    Kind::of(op, first).is_some_and(|kind| Kind::of(op, second) == Some(kind))
}

/// The `T` of a `!transform.param<T>`.
pub(super) fn wrapped_type(cx: &Context, ty: Type) -> Option<Type> {
    held_type(cx, ty, def_name!("transform.param"))
}

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op_trait("ParamProducerTransformOpTrait", produces_params)
        // The constraints on its operand and result leave nothing to refuse.
        .cast_compatible("transform.cast", |_, _, _| true)
        .op("transform.num_associations", num_associations)
        .op("transform.split_handle", split_handle)
        .complete(["transform.num_associations", "transform.split_handle"]);
}

fn produces_params(op: Op<'_>) -> Checked {
    ensure!(
        op,
        op.results().types().all(|ty| Kind::of(op, ty) == Some(Kind::Parameter)),
        "ParamProducerTransformOpTrait attached to this op expects result types to implement \
         TransformParamTypeInterface"
    );
    Some(())
}

/// The result must be able to hold an `i64`.
fn num_associations(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    ensure_plain!(op, !ty.is(cx, def_name!("transform.affine_map")), "expected affine map attribute, got 0 : i64");
    ensure_plain!(op, !ty.is(cx, def_name!("transform.type")), "expected type attribute, got 0 : i64");
    let held = wrapped_type(cx, ty)?;
    ensure_plain!(
        op,
        held == Type::I64,
        "expected the type of the parameter attribute ('i64') to match the parameter type ({})",
        held.quoted(cx)
    );
    Some(())
}

fn split_handle(op: Op<'_>) -> Checked {
    let is_result = |index| usize::try_from(index).is_ok_and(|index| index < op.results().len());
    ensure!(op, op.int_attr("overflow_result").is_none_or(is_result), "overflow_result is not a valid result index");
    let handle = op.operand_at(0)?.ty();
    ensure!(
        op,
        op.results().types().all(|ty| are_same_kind(op, handle, ty)),
        "expects result types to implement the same transform interface as the operand type"
    );
    Some(())
}

//! `arith`.

mod casts;
pub(crate) mod fold;
mod select;

use ir::{AttrKind, Checked, Op, Type, ensure};

use crate::Hooks;
use crate::attr_classes::{is_elements_attr, is_number_attr, is_splat_attr};

pub(crate) fn register(hooks: &mut Hooks) {
    casts::register(&mut hooks.verify);
    select::register(hooks);
    hooks.verify.op("arith.constant", verify_constant).complete("arith.constant");
    hooks.syntax.name_result_groups(&[
        ("arith.addui_extended", "sum overflow"),
        ("arith.mulsi_extended", "low high"),
        ("arith.mului_extended", "low high"),
    ]);
    hooks.syntax.name_results("arith.constant", constant_name);
}

fn verify_constant(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    ensure!(op, !ty.is_integer(cx) || ty.is_signless_integer(cx), "integer return type must be signless");
    let value = op.attr("value")?;
    let is_elements = match value.instance(cx) {
        Some(instance) => cx.registry.attr_def(instance.def)?.has_trait("ElementsAttr"),
        None => is_elements_attr(cx, value)?,
    };
    ensure!(op, is_elements || is_number_attr(cx, value), "value must be an integer, float, or elements attribute");
    ensure!(
        op,
        !ty.is_scalable(cx) || is_splat_attr(cx, value)?,
        "intializing scalable vectors with elements attribute is not supported unless it's a vector splat"
    );
    Some(())
}

fn constant_name(op: Op<'_>) -> Option<String> {
    Some(match op.attr("value")?.kind(op.cx()) {
        AttrKind::Integer { value, ty: Type::I1 } => (*value != 0).to_string(),
        AttrKind::Integer { value, ty: Type::INDEX } => format!("c{value}"),
        AttrKind::Integer { value, ty } => format!("c{value}_{}", ty.show(op.cx())),
        _ => "cst".to_owned(),
    })
}

//! `arith`.

mod casts;
pub(crate) mod fold;
mod select;

use ir::{AttrKind, Checked, DenseData, Op, Type, ensure};

use crate::Hooks;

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
    let is_splat = match op.attr("value")?.kind(cx) {
        AttrKind::Integer { .. } | AttrKind::BigInteger { .. } | AttrKind::Float { .. } => return Some(()),
        AttrKind::DenseElements { data: DenseData::Bytes(bytes), .. } if ty.is_scalable(cx) => {
            bytes.len() <= ty.element(cx)?.bit_width(cx).unwrap_or(64).div_ceil(8) as usize
        }
        AttrKind::DenseElements { .. } => return Some(()),
        AttrKind::SparseElements { .. } | AttrKind::DenseResource { .. } => false,
        AttrKind::Dialect(found) if cx.registry.attr_def(found.def)?.has_trait("ElementsAttr") => false,
        _ => return op.op_error("value must be an integer, float, or elements attribute").emit(),
    };
    ensure!(
        op,
        is_splat || !ty.is_scalable(cx),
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

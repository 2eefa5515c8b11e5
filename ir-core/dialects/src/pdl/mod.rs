//! `pdl` and `pdl_interp`, which share their types.

mod interpreter;
mod patterns;
mod syntax;

use ir::{Checked, Context, Op, Type, def_name, ensure};

use crate::Hooks;
use crate::natives::of_type;
use crate::params::{held_type, type_holding};

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    patterns::register(&mut hooks.verify);
    interpreter::register(&mut hooks.verify);
    hooks.natives.push(("pdl::PDLType", |cx, of| {
        of_type(of, |ty| ty.instance(cx).is_some_and(|instance| instance.def.dialect() == "pdl"))
    }));
    hooks.natives.push(("pdl_interp::getGetValueTypeOpValueType", |cx, of| {
        of_type(of, |ty| if element(cx, ty).is_some() { range_of(cx, value_type(cx)) } else { value_type(cx) })
    }));
}

fn value_type(cx: &Context) -> Type {
    cx.dialect_type(def_name!("pdl.value"), &[])
}

fn range_of(cx: &Context, element: Type) -> Type {
    type_holding(cx, def_name!("pdl.range"), element)
}

/// The `T` of a `!pdl.range<T>`.
fn element(cx: &Context, ty: Type) -> Option<Type> {
    held_type(cx, ty, def_name!("pdl.range"))
}

/// A range is made of its elements, and of other ranges of them.
fn joins_range(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let wanted = element(cx, op.result_at(0)?.ty())?;
    for found in op.operands().types().map(|ty| element(cx, ty).unwrap_or(ty)) {
        ensure!(
            op,
            found == wanted,
            "expected operand to have element type {}, but got {}",
            wanted.quoted(cx),
            found.quoted(cx)
        );
    }
    Some(())
}

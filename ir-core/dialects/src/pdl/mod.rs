//! `pdl` and `pdl_interp`, which share their types.

mod interpreter;
mod patterns;
mod syntax;

use ir::spec::Datum;
use ir::{Checked, Context, Op, Type, def_name, ensure};

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    patterns::register(&mut hooks.verify);
    interpreter::register(&mut hooks.verify);
    hooks.natives.push(("pdl::PDLType", |cx, of| {
        let is_pdl = |ty: Type| ty.instance(cx).is_some_and(|instance| instance.def.dialect() == "pdl");
        of.first().and_then(Datum::as_type).map_or(Datum::Unknown, |ty| Datum::Bool(is_pdl(ty)))
    }));
    hooks.natives.push(("pdl_interp::getGetValueTypeOpValueType", |cx, of| {
        let value = |ty| if element(cx, ty).is_some() { range_of(cx, value_type(cx)) } else { value_type(cx) };
        of.first().and_then(Datum::as_type).map_or(Datum::Unknown, |ty| Datum::Type(value(ty)))
    }));
}

fn value_type(cx: &Context) -> Type {
    cx.dialect_type(def_name!("pdl.value"), &[])
}

fn range_of(cx: &Context, element: Type) -> Type {
    cx.dialect_type(def_name!("pdl.range"), &[Some(cx.type_attr(element))])
}

/// The `T` of a `!pdl.range<T>`.
fn element(cx: &Context, ty: Type) -> Option<Type> {
    (*ty.params_of(cx, def_name!("pdl.range"))?.first()?)?.as_type(cx)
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

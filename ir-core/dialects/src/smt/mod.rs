//! `smt`.

mod sorts;
mod syntax;
mod verify;

use smallvec::smallvec;

pub(crate) fn register(hooks: &mut crate::Hooks) {
    sorts::register(hooks);
    syntax::register(&mut hooks.syntax);
    verify::register(&mut hooks.verify);
    hooks.infer_results("smt.bv.constant", |inputs| {
        Some(smallvec![sorts::type_of_constant(inputs.cx, inputs.attr("value")?)?])
    });
    hooks.infer_results("smt.bv.concat", |inputs| {
        let width = |name| sorts::width(inputs.cx, inputs.operand(name)?);
        Some(smallvec![sorts::bit_vector(inputs.cx, width("lhs")?.checked_add(width("rhs")?)?)])
    });
}

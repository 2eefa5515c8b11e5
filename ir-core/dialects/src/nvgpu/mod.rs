//! `nvgpu`.

mod matrices;
mod memory;

use ir::{Checked, Op, Type, Value, ensure};

use crate::Hooks;
use crate::enum_attrs::keyword;
use crate::requirements::add_complete;

pub(crate) fn register(hooks: &mut Hooks) {
    add_complete(&mut hooks.verify, matrices::ALL);
    add_complete(&mut hooks.verify, memory::ALL);
    add_complete(&mut hooks.verify, &[("nvgpu.rcp", reciprocal)]);
}

/// The memref that a descriptor describes, or the vector that an accumulator holds.
fn described(value: Value<'_>, op: Op<'_>) -> Option<Type> {
    (*value.ty().instance(op.cx())?.params.first()?)?.as_type(op.cx())
}

fn reciprocal(op: Op<'_>) -> Checked {
    let rounding = keyword(op, "rounding").unwrap_or("approx");
    ensure!(
        op,
        rounding == "approx" && op.has_attr("ftz"),
        "has a limitation. #nvgpu<rcp_rounding_mode {rounding}> or non-ftz is not supported yet."
    );
    Some(())
}

//! `nvgpu`.

mod matrices;
mod memory;

use ir::{Checked, Op, Type, Value, ensure};

use crate::Hooks;
use crate::enum_attrs::keyword;
use crate::params::type_at;

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.verify.whole_ops(matrices::ALL).whole_ops(memory::ALL).whole_ops(&[("nvgpu.rcp", reciprocal)]);
}

/// The memref that a descriptor describes, or the vector that an accumulator holds.
fn described(value: Value<'_>, op: Op<'_>) -> Option<Type> {
    type_at(op.cx(), &value.ty().instance(op.cx())?.params, 0)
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

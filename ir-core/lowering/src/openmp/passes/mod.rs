//! Previews of Flang's passes that prepare OpenMP for translation.

pub(crate) mod function_filtering;
pub(crate) mod generic_loop_conversion;
pub(crate) mod mark_declare_target;

use dialects::omp::enum_attr;
use ir::{Attr, Context, Op, def_name};

use super::DeviceType;
use super::selection::DECLARE_TARGET;

/// The contents of `omp.declare_target`.
#[derive(Clone, Copy)]
struct Mark {
    device_type: DeviceType,
    capture: Option<Attr>,
    automap: Attr,
}

impl Mark {
    fn of(function: Op<'_>) -> Option<Self> {
        let (cx, written) = (function.cx(), function.attr(DECLARE_TARGET)?);
        let automap = written.param(cx, "automap").unwrap_or(Attr::FALSE);
        Some(Self { device_type: DeviceType::of(function)?, capture: written.param(cx, "capture_clause"), automap })
    }

    /// With the capture clause `to`.
    fn new(cx: &Context, device_type: DeviceType) -> Self {
        Self { device_type, capture: enum_attr(cx, def_name!("omp.capture_clause"), "to"), automap: Attr::FALSE }
    }

    fn attr(self, cx: &Context) -> Attr {
        let device_type = enum_attr(cx, def_name!("omp.device_type"), self.device_type.keyword());
        cx.dialect_attr(def_name!("omp.declaretarget"), &[device_type, self.capture, Some(self.automap)])
    }
}

/// The symbol that a call names.
fn callee(op: Op<'_>) -> Option<Attr> {
    op.attr("callee").filter(|callee| callee.as_symbol_ref(op.cx()).is_some() && is_call(op))
}

fn is_call(op: Op<'_>) -> bool {
    op.has_trait("CallOpInterface")
}

//! `linalg`.

mod body;
mod contraction;
mod convolution;
mod maps;
mod named;
mod pack;
mod parse;
mod print;
mod rearrange;
mod structured;
mod winograd;

use ir::{Checked, HookedOps, Op, Values, ensure, ensure_plain};

use crate::Hooks;

/// Where MLIR caches the maps of a named op. It shows in the generic form.
const MEMOIZED_MAPS: &str = "linalg.memoized_indexing_maps";

pub(crate) fn register(hooks: &mut Hooks) {
    let named: HookedOps = named::names().collect();
    parse::register(&mut hooks.syntax, &named);
    print::register(&mut hooks.syntax, &named);
    let verify = &mut hooks.verify;
    structured::register(verify);
    contraction::register(verify);
    rearrange::register(verify);
    pack::register(verify);
    winograd::register(verify);
    verify.op("linalg.softmax", verify_softmax);
    verify.dialect_attribute("linalg", |op, name, _| {
        ensure_plain!(op, name == MEMOIZED_MAPS, "attribute '\"{name}\"' not supported by the linalg dialect");
        Some(())
    });
    let others = "generic elementwise contract map reduce transpose broadcast pack unpack softmax \
        winograd_filter_transform winograd_input_transform winograd_output_transform";
    let all: HookedOps = named::names().chain(others.split(' ').map(named::op_name)).collect();
    verify.destination_inits(&all, inits).complete(all).complete(["linalg.yield", "linalg.index"]);
}

/// The operands that are written after `outs`, or that take the result in some other way.
fn inits(op: Op<'_>) -> Option<Values<'_>> {
    let is_init = |name: &str| matches!(name, "outputs" | "output" | "inits" | "init" | "dest");
    let group = op.spec()?.operands.iter().position(|operand| is_init(&operand.name))?;
    Some(op.operands().narrowed(op.operand_segment(group)?))
}

fn inputs(op: Op<'_>) -> Option<Values<'_>> {
    Some(op.operands().narrowed(op.operand_segment(0)?))
}

/// The shape of a ranked operand.
fn shape_of<'a>(op: Op<'a>, operand: &str) -> Option<&'a [i64]> {
    op.operand(operand)?.ty().shape(op.cx())
}

fn verify_softmax(op: Op<'_>) -> Checked {
    let input = shape_of(op, "input")?;
    ensure!(op, verify::compatible_dims(input, shape_of(op, "output")?), "incompatible output shape");
    ensure!(op, (0..input.len() as i64).contains(&op.int_attr("dimension")?), "incorrect dimension specified");
    Some(())
}

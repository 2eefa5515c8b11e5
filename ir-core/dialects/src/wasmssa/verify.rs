//! The verifiers of `wasmssa`.

use ir::{Checked, Op, Rule, Traits, ensure, ensure_plain, op_name};
use verify::{Hooks, Signature};

use super::held_by;

const INITIALIZER: &str = "ConstantExpressionInitializerOpTrait";

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("wasmssa.extend", extend),
        ("wasmssa.local_set", local_set),
        ("wasmssa.local_tee", local_tee),
        ("wasmssa.reinterpret", reinterpret),
    ]);
    // Text cannot give a label a target outside its op's own region.
    for marker in ["ConstantExprOpTrait", "ImportOpInterface", "LabelLevelOpInterface"] {
        hooks.op_trait(marker, |_| Some(()));
    }
    hooks
        .op_trait(INITIALIZER, constant_initializer)
        .op_trait("LabelBranchingOpInterface", exits_label)
        .signature("wasmssa.func", signature)
        .function_body("wasmssa.func", entry_block)
        .symbol_uses("wasmssa.global_get", global_get)
        .complete(["wasmssa.func", "wasmssa.global_get"])
        .complete(["wasmssa.import_func", "wasmssa.import_global", "wasmssa.import_mem", "wasmssa.import_table"]);
}

fn signature(op: Op<'_>) -> Option<Signature> {
    let (inputs, results) = op.type_attr("functionType")?.as_function(op.cx())?;
    Some(Signature { inputs: inputs.into(), results: results.into() })
}

fn entry_block(op: Op<'_>) -> Checked {
    let (cx, inputs, arguments) = (op.cx(), signature(op)?.inputs, op.body()?.argument_types());
    ensure_plain!(
        op,
        arguments.len() == inputs.len(),
        "entry block should have same number of arguments as function type. Function type has {}, entry block has {}",
        inputs.len(),
        arguments.len()
    );
    for (index, (argument, input)) in arguments.zip(inputs).enumerate() {
        let Some(held) = held_by(cx, argument) else {
            let found = format!("{} for block argument {index}", argument.quoted(cx));
            return op.error(format_args!("entry block argument type should be LocalRefType, got {found}")).emit();
        };
        ensure_plain!(
            op,
            held == input,
            "func argument type #{index}({}) doesn't match entry block referenced type ({})",
            input.quoted(cx),
            held.quoted(cx)
        );
    }
    Some(())
}

fn constant_initializer(op: Op<'_>) -> Checked {
    let is_constant = |inner: &Op<'_>| inner.is(op_name!("wasmssa.return")) || inner.has_trait("ConstantExprOpTrait");
    let inner = op.region_at(0)?.walk().find(|inner| !is_constant(inner))?;
    op.error(format_args!("expected a constant initializer for this operator, got {}", inner.name_text()))
        .note_of(ir::NoteKind::Ours, inner.range(), "this op is not constant")
        .emit()
}

/// MLIR refuses this without a message.
fn exits_label(op: Op<'_>) -> Checked {
    let level = usize::try_from(op.int_attr("exitLevel").unwrap_or(0)).ok()?;
    let labels = op.ancestors().take_while(|outer| outer.has_trait("LabelLevelOpInterface")).count();
    ensure!(op, level < labels, "exits to level {level}, but is directly inside {labels} blocks, loops or ifs");
    Some(())
}

fn global_get(op: Op<'_>) -> Checked {
    op.ancestors().find(|outer| outer.has_trait(INITIALIZER))?;
    let (table, name) = (op.ancestors().find(|outer| outer.has(Traits::SYMBOL_TABLE))?, op.attr("global")?);
    let Some(global) = table.lookup_symbol_inside(name) else {
        let name = name.symbol_leaf(op.cx())?;
        return op.error(format_args!("symbol @{name} is undefined")).rule(Rule::InvalidSymbol).emit();
    };
    ensure_plain!(
        op,
        global.is(op_name!("wasmssa.import_global")) && !global.has_attr("isMutable"),
        "global.get op is considered constant if it's referring to a import.global symbol marked non-mutable"
    );
    Some(())
}

fn extend(op: Op<'_>) -> Checked {
    let (bits, ty) = (op.int_attr("bitsToTake")?.cast_unsigned(), op.operand_at(0)?.ty());
    ensure_plain!(op, matches!(bits, 8 | 16 | 32), "extend op can only take 8, 16 or 32 bits. Got {bits}");
    ensure_plain!(
        op,
        bits < u64::from(ty.bit_width(op.cx())?),
        "trying to extend the {bits} low bits from a {} value is illegal",
        ty.quoted(op.cx())
    );
    Some(())
}

fn local_set(op: Op<'_>) -> Checked {
    let held = held_by(op.cx(), op.operand("localVar")?.ty())?;
    ensure_plain!(op, held == op.operand("value")?.ty(), "input type and result type of local.set do not match");
    Some(())
}

fn local_tee(op: Op<'_>) -> Checked {
    let held = held_by(op.cx(), op.operand("localVar")?.ty())?;
    ensure_plain!(
        op,
        held == op.operand("value")?.ty() && held == op.result_at(0)?.ty(),
        "input type and output type of local.tee do not match"
    );
    Some(())
}

fn reinterpret(op: Op<'_>) -> Checked {
    let (cx, from, to) = (op.cx(), op.operand_at(0)?.ty(), op.result_at(0)?.ty());
    ensure_plain!(op, from != to, "reinterpret input and output type should be distinct");
    ensure_plain!(
        op,
        from.bit_width(cx) == to.bit_width(cx),
        "input type ({}) and output type ({}) have incompatible bit widths",
        from.quoted(cx),
        to.quoted(cx)
    );
    Some(())
}

//! Functions, and how control moves in them: returns, switches, exceptions and block addresses.

use ir::{Attr, Checked, Op, Value, ensure, ensure_plain, op_name};
use verify::{Hooks, Signature};

use super::globals::{comdat, module_symbol};
use super::{enclosing_function, function_type};
use crate::llvm::keywords::LINKAGE;
use crate::llvm::types;
use crate::related_ops::made_by;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .signature("llvm.func", signature)
        .op("llvm.func", function)
        .regions("llvm.func", argument_types)
        .op("llvm.return", returned_type)
        .op("llvm.switch", switch)
        .op("llvm.landingpad", landing_pad)
        .op("llvm.blocktag", unique_tag)
        .op("llvm.blockaddress", block_address)
        .successor_operands("llvm.switch", crate::cf::switch::successor_operands)
        .successor_operands("llvm.indirectbr", |op, successor| {
            op.operand_subgroup("succOperands", successor).map(Into::into)
        })
        .successor_operands("llvm.invoke", |op, successor| {
            Some(op.operand_group(if successor == 0 { "normalDestOperands" } else { "unwindDestOperands" }).into())
        })
        .complete(["llvm.br", "llvm.cond_br"])
        .complete([
            "llvm.func",
            "llvm.return",
            "llvm.switch",
            "llvm.landingpad",
            "llvm.blockaddress",
            "llvm.indirectbr",
        ]);
}

fn signature(op: Op<'_>) -> Option<Signature> {
    let function = function_type(op)?;
    let result = Some(function.result).filter(|result| !types::is_void(op.cx(), *result));
    Some(Signature { inputs: function.inputs.iter().collect(), results: result.into_iter().collect() })
}

fn function(op: Op<'_>) -> Checked {
    let linkage = LINKAGE.of(op)?;
    ensure!(op, linkage != "common", "functions cannot have 'common' linkage");
    comdat(op)?;
    if op.body().is_none() {
        ensure!(
            op,
            matches!(linkage, "external" | "extern_weak"),
            "external functions must have 'external' or 'extern_weak' linkage"
        );
        return Some(());
    }
    let is_no_inline = op.has_attr("no_inline");
    ensure_plain!(
        op,
        !(is_no_inline && op.has_attr("always_inline")),
        "no_inline and always_inline attributes are incompatible"
    );
    ensure!(op, is_no_inline || !op.has_attr("optimize_none"), "with optimize_none must also be no_inline");
    // Only a function with a personality can have landing pads, so others are spared the search.
    if op.has_attr("personality") { exception_types(op) } else { Some(()) }
}

fn exception_types(function: Op<'_>) -> Checked {
    let mut first = None;
    for op in function.region_at(0)?.ops() {
        let (ty, role) = match op.name() {
            name if name == op_name!("llvm.landingpad") => (op.result_at(0)?.ty(), "result"),
            name if name == op_name!("llvm.resume") => (op.operand_at(0)?.ty(), "input"),
            _ => continue,
        };
        ensure_plain!(
            function,
            *first.get_or_insert(ty) == ty,
            "'{}' should have a consistent {role} type inside a function",
            op.name()
        );
    }
    Some(())
}

fn argument_types(op: Op<'_>) -> Checked {
    for (index, ty) in op.body().into_iter().flat_map(|entry| entry.argument_types()).enumerate() {
        ensure!(op, types::is_compatible(op.cx(), ty), "entry block argument #{index} is not of LLVM type");
    }
    Some(())
}

fn returned_type(op: Op<'_>) -> Checked {
    let Some(function) = enclosing_function(op) else { return Some(()) };
    let wanted = function_type(function)?.result;
    let fault = match (op.operands().types().next(), types::is_void(op.cx(), wanted)) {
        (Some(_), true) => "expected no operands",
        (None, false) => "expected 1 operand",
        (Some(found), false) if found != wanted => "mismatching result types",
        _ => return Some(()),
    };
    op.op_error(fault).note(function.range(), "when returning from function").emit()
}

fn switch(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let values = op.attr("case_values").and_then(|values| values.ty(cx));
    let count = values.map_or(Some(0), |ty| ty.element_count(cx))?;
    ensure!(
        op,
        count == op.data().successors().len() as i64 - 1,
        "expects number of case values to match number of case destinations"
    );
    let flag = op.operand("value")?.ty();
    ensure_plain!(
        op,
        values.is_none_or(|ty| ty.element(cx) == Some(flag)),
        "expects case value type to match condition value type"
    );
    Some(())
}

fn landing_pad(op: Op<'_>) -> Checked {
    let has_personality = enclosing_function(op).is_none_or(|function| function.has_attr("personality"));
    ensure_plain!(op, has_personality, "llvm.landingpad needs to be in a function with a personality");
    ensure_plain!(
        op,
        op.has_attr("cleanup") || !op.operands().is_empty(),
        "landingpad instruction expects at least one clause or cleanup attribute"
    );
    let is_address = |value: Value<'_>| made_by(value, op_name!("llvm.mlir.addressof")).is_some();
    for (index, clause) in
        op.operands().enumerate().filter(|(_, clause)| types::as_array(op.cx(), clause.ty()).is_none())
    {
        match clause.defining_op() {
            Some(cast) if cast.is(op_name!("llvm.bitcast")) => {
                if !is_address(cast.operand_at(0)?) {
                    let note = "global addresses expected as operand to bitcast used in clauses for landingpad";
                    return op.error("constant clauses expected").note(cast.range(), note).emit();
                }
            }
            Some(null) if null.is(op_name!("llvm.mlir.zero")) => {}
            _ => ensure_plain!(
                op,
                is_address(clause),
                "clause #{index} is not a known constant - null, addressof, bitcast"
            ),
        }
    }
    Some(())
}

/// The tags that open a function's blocks. That is where they are in practice, so the rest need not be searched.
fn leading_tags(function: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    let blocks = function.regions().flat_map(|region| region.blocks());
    blocks.flat_map(|block| block.ops().take_while(|op| op.is(op_name!("llvm.blocktag"))))
}

fn has_tag(op: Op<'_>, tag: Attr) -> bool {
    op.is(op_name!("llvm.blocktag")) && op.attr("tag") == Some(tag)
}

/// Of two equal tags the later is wrong. Only a tag in the middle of a block searches the whole function.
fn unique_tag(op: Op<'_>) -> Checked {
    let (cx, tag, function) = (op.cx(), op.attr("tag")?, enclosing_function(op)?);
    let is_later = |other: &Op<'_>| other.range().start > op.range().start;
    let leading = leading_tags(function).find(|other| has_tag(*other, tag));
    let repeated = match leading {
        Some(first) if first.id == op.id => None,
        Some(first) if is_later(&first) => Some(first),
        Some(_) => Some(op),
        None => function.walk().find(|other| has_tag(*other, tag)).filter(|first| first.id != op.id).map(|_| op),
    };
    let Some(repeated) = repeated else { return Some(()) };
    repeated
        .error(format_args!("duplicate block tag '{}' in the same function: ", tag.param(cx, "id")?.as_int(cx)?))
        .emit()
}

fn block_address(op: Op<'_>) -> Checked {
    let (cx, address) = (op.cx(), op.attr("block_addr")?);
    let (function, tag) = (module_symbol(op, address.param(cx, "function")?), address.param(cx, "tag")?);
    let holds_tag = |function: Op<'_>| leading_tags(function).chain(function.walk()).any(|other| has_tag(other, tag));
    let exists = function.is_some_and(|function| function.is(op_name!("llvm.func")) && holds_tag(function));
    ensure!(op, exists, "expects an existing block label target in the referenced function");
    Some(())
}

//! The verifiers of `shape`.

use ir::{Attr, Checked, Op, Type, def_name, ensure, ensure_plain, op_name};
use rustc_hash::FxHashSet;
use verify::{Hooks, RegionEdge};

use super::{is_shape, is_size};

pub(super) fn register(hooks: &mut Hooks) {
    let counts = ["shape.add", "shape.div", "shape.get_extent", "shape.mul", "shape.num_elements", "shape.rank"];
    hooks
        .op(counts, |op| propagates_errors(op, "size"))
        .complete(counts)
        .whole_ops(&[
            ("shape.assuming_all", assuming_all),
            ("shape.broadcast", |op| propagates_errors(op, "shape")),
            ("shape.cstr_broadcastable", broadcastable),
            ("shape.reduce", reduce),
            ("shape.shape_of", |op| propagates_errors(op, "shape")),
            ("shape.yield", yielded),
        ])
        .regions(["shape.max", "shape.min"], extremum)
        .region_edges("shape.assuming", |op, from| {
            Some(smallvec::smallvec![match from {
                Some(_) => RegionEdge::leave(op),
                None => RegionEdge::enter(op.region_at(0)?, usize::MAX),
            }])
        })
        .dialect_attribute("shape", libraries)
        .complete("shape.func");
}

/// That the result is the dialect's type `mnemonic` if an operand may hold an error.
fn propagates_errors(op: Op<'_>, mnemonic: &str) -> Checked {
    let cx = op.cx();
    let may_fail = |ty: Type| is_size(cx, ty) || is_shape(cx, ty) || ty.is(cx, def_name!("shape.value_shape"));
    ensure!(
        op,
        may_fail(op.result_at(0)?.ty()) || !op.operands().types().any(may_fail),
        "if at least one of the operands can hold error values then the result must be of type `{mnemonic}` to \
         propagate them"
    );
    Some(())
}

/// MLIR holds only the dialect's own types compatible with themselves here.
fn extremum(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.result_at(0)?.ty());
    let (fits, ty) = (is_size(cx, ty) || is_shape(cx, ty), ty.quoted(cx));
    ensure!(op, fits, "inferred type(s) {ty} are incompatible with return type(s) of operation {ty}");
    Some(())
}

fn assuming_all(op: Op<'_>) -> Checked {
    ensure!(op, !op.operands().is_empty(), "no operands specified");
    Some(())
}

fn broadcastable(op: Op<'_>) -> Checked {
    ensure!(op, op.operands().len() >= 2, "required at least 2 input shapes");
    Some(())
}

fn yielded(op: Op<'_>) -> Checked {
    let (operands, results) = (op.operands(), op.parent()?.results());
    ensure!(op, operands.len() == results.len(), "number of operands does not match number of results of its parent");
    ensure!(op, operands.types().eq(results.types()), "types mismatch between yield op and its parent");
    Some(())
}

fn reduce(op: Op<'_>) -> Checked {
    let (cx, body, initial) = (op.cx(), op.body()?, op.operand_group("initVals"));
    let count = initial.len() + 2;
    ensure!(op, body.arguments().len() == count, "ReduceOp body is expected to have {count} arguments");
    ensure!(op, body.argument(0)?.ty() == Type::INDEX, "argument 0 of ReduceOp body is expected to be of IndexType");
    let extent = body.argument(1)?.ty();
    let (fits, class, source) = match is_shape(cx, op.operand("shape")?.ty()) {
        true => (is_size(cx, extent), "SizeType", "a ShapeType"),
        false => (extent == Type::INDEX, "IndexType", "an extent tensor"),
    };
    ensure!(op, fits, "argument 1 of ReduceOp body is expected to be of {class} if the ReduceOp operates on {source}");
    for (index, (argument, value)) in body.argument_types().skip(2).zip(initial.types()).enumerate() {
        let number = index + 2;
        ensure!(
            op,
            argument == value,
            "type mismatch between argument {number} of ReduceOp body and initial value {index}"
        );
    }
    Some(())
}

/// `shape.lib`, which names one function library or several.
fn libraries(op: Op<'_>, name: &str, value: Attr) -> Checked {
    if name != "shape.lib" {
        return Some(());
    }
    let (cx, is_library) = (op.cx(), |found: &Op<'_>| found.is(op_name!("shape.function_library")));
    ensure_plain!(op, op.has_trait("SymbolTable"), "shape.lib attribute may only be on op implementing SymbolTable");
    if value.as_symbol_ref(cx).is_some() {
        let (found, shown) = (op.lookup_symbol_inside(value), value.show(cx));
        ensure_plain!(op, found.is_some(), "shape function library {shown} not found");
        ensure_plain!(op, is_library(&found?), "{shown} required to be shape function library");
        return Some(());
    }
    let Some(references) = value.as_array(cx) else {
        return op.error("only SymbolRefAttr or array of SymbolRefAttrs allowed as shape.lib attribute").emit();
    };
    let mut mapped = FxHashSet::default();
    for &reference in references {
        let is_symbol = reference.as_symbol_ref(cx).is_some();
        ensure_plain!(op, is_symbol, "only SymbolRefAttr allowed in shape.lib attribute array");
        let Some(library) = op.lookup_symbol_inside(reference).filter(is_library) else {
            return op.error(format_args!("{} does not refer to FunctionLibraryOp", reference.show(cx))).emit();
        };
        for (name, _) in library.attr("mapping")?.as_dictionary(cx)? {
            let shown = name.text(cx);
            ensure_plain!(
                op,
                mapped.insert(name),
                "only one op to shape mapping allowed, found multiple for `\"{shown}\"`"
            );
        }
    }
    Some(())
}

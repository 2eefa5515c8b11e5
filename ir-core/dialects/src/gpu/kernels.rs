//! The checks of kernels, and of the ops that launch them.

use ir::{Attr, AttrKind, Checked, Op, Rule, Type, Value, ensure, ensure_plain, op_name};
use verify::Hooks;

use super::{WORKGROUP_COUNT, address_space};
use crate::function_syntax::signature_of;
use crate::related_ops::enclosing;
use crate::shaped::is_ranked_memref;

const CLUSTER_SIZES: [&str; 3] = ["clusterSizeX", "clusterSizeY", "clusterSizeZ"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .dialect_attribute("gpu", attribute)
        .function_body("gpu.func", function)
        .op("gpu.return", returned_types)
        .op("gpu.launch", cluster)
        .regions("gpu.launch", launch_body)
        .op("gpu.launch_func", launch_function)
        .complete(["gpu.func", "gpu.return", "gpu.launch", "gpu.launch_func", "gpu.module"]);
}

fn attribute(op: Op<'_>, name: &str, value: Attr) -> Checked {
    match name {
        "gpu.known_block_size" | "gpu.known_grid_size" | "gpu.known_cluster_size" => {
            let AttrKind::DenseArray { element: Type::I32, values } = value.kind(op.cx()) else {
                return op.op_error(format_args!("{name} must be a dense i32 array")).emit();
            };
            ensure!(op, values.len() == 3, "{name} must contain exactly 3 elements");
        }
        "gpu.container_module" if value == Attr::UNIT => ensure_plain!(
            op,
            op.is(op_name!("builtin.module")),
            "expected '{name}' attribute to be attached to 'builtin.module'"
        ),
        _ => {}
    }
    Some(())
}

fn workgroup_count(op: Op<'_>) -> Option<usize> {
    op.int_attr(WORKGROUP_COUNT).unwrap_or(0).try_into().ok()
}

/// How many arguments of a launch's body are ids and sizes.
pub(super) fn launch_arguments(op: Op<'_>) -> usize {
    if op.operand("clusterSizeX").is_some() { 18 } else { 12 }
}

/// The workgroup and the private buffers, which follow the first `skipped` arguments of the body.
pub(super) fn attributions(op: Op<'_>, skipped: usize) -> Option<[Vec<Value<'_>>; 2]> {
    let mut buffers = op.body()?.arguments().skip(skipped);
    Some([buffers.by_ref().take(workgroup_count(op)?).collect(), buffers.collect()])
}

fn check_attributions(op: Op<'_>, skipped: usize) -> Checked {
    for (space, buffers) in ["workgroup", "private"].into_iter().zip(attributions(op, skipped)?) {
        for ty in buffers.into_iter().map(Value::ty) {
            ensure!(op, is_ranked_memref(op.cx(), ty), "expected memref type in attribution");
            let fits = address_space(op.cx(), ty).is_none_or(|found| found == space);
            ensure!(op, fits, "expected memory space {space} in attribution");
        }
    }
    Some(())
}

fn is_marked(op: Op<'_>, name: &str) -> bool {
    op.attr(name) == Some(Attr::UNIT)
}

fn function(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let (inputs, results) = signature_of(op)?;
    ensure!(op, results.is_empty() || !is_marked(op, "gpu.kernel"), "expected void return type for kernel function");
    ensure!(op, op.body().is_some(), "expected body with at least one block");
    let (entry, least) = (op.body()?, inputs.len().checked_add(workgroup_count(op)?)?);
    ensure!(op, entry.arguments().len() >= least, "expected at least {least} arguments to body region");
    for (index, (found, &wanted)) in entry.argument_types().zip(inputs).enumerate() {
        ensure!(
            op,
            found == wanted,
            "expected body region argument #{index} to be of type {}, got {}",
            wanted.quoted(cx),
            found.quoted(cx)
        );
    }
    check_attributions(op, inputs.len())
}

fn returned_types(op: Op<'_>) -> Checked {
    let (cx, function) = (op.cx(), op.parent()?);
    let (_, results) = signature_of(function)?;
    if results.len() != op.operands().len() {
        let report = op.op_error(format_args!("expected {} result operands", results.len()));
        return report.note(function.range(), "return type declared here").emit();
    }
    for (index, (found, &wanted)) in op.operands().types().zip(results).enumerate() {
        ensure!(op, found == wanted, "unexpected type `{}' for operand #{index}", found.quoted(cx));
    }
    Some(())
}

fn cluster(op: Op<'_>) -> Checked {
    let [x, y, z] = CLUSTER_SIZES.map(|size| op.operand(size).is_some());
    ensure!(op, x == y && x == z, "cluster size must be all present");
    Some(())
}

fn launch_body(op: Op<'_>) -> Checked {
    let least = workgroup_count(op)?.checked_add(12)?;
    ensure!(op, op.body()?.arguments().len() >= least, "unexpected number of region arguments");
    check_attributions(op, launch_arguments(op))?;
    let mut ends = op.region_at(0)?.blocks().filter_map(|block| block.terminator());
    let Some(end) = ends.find(|end| !end.is(op_name!("gpu.terminator")) && end.successors().next().is_none()) else {
        return Some(());
    };
    end.error("expected 'gpu.terminator' or a terminator with successors")
        .note(op.range(), "in 'gpu.launch' body region")
        .emit()
}

fn launch_function(op: Op<'_>) -> Checked {
    let module = enclosing(op, op_name!("builtin.module"))?;
    ensure!(
        op,
        is_marked(module, "gpu.container_module"),
        "expected the closest surrounding module to have the 'gpu.container_module' attribute"
    );
    // MLIR looks up the kernel only for a launch that is directly in one of the module's functions.
    if op.ancestors().nth(1) == Some(module) {
        check_kernel(op, module)?;
    }
    let [x, y, z] = CLUSTER_SIZES.map(|size| op.operand(size).map(Value::ty));
    ensure!(op, x? == y? && x == z.or(x), "expects types of the cluster dimensions must be the same");
    Some(())
}

fn check_kernel(op: Op<'_>, module: Op<'_>) -> Checked {
    let (cx, reference) = (op.cx(), op.attr("kernel")?);
    let root = *reference.as_symbol_ref(cx)?.first()?;
    let undefined = |noun: &str, name: &dyn std::fmt::Display| {
        op.op_error(format_args!("kernel {noun} '{name}' is undefined")).rule(Rule::InvalidSymbol).emit()
    };
    match module.lookup_symbol_inside(root) {
        Some(binary) if binary.is(op_name!("gpu.binary")) => return Some(()),
        Some(container) if container.is(op_name!("gpu.module")) => {}
        Some(_) => return undefined("module", &root.as_str(cx)?),
        None => return undefined("container", &root.as_str(cx)?),
    }
    let Some(kernel) = module.lookup_symbol_inside(reference) else {
        return undefined("function", &reference.show(cx));
    };
    if kernel.is_registered() && !kernel.has_trait("FunctionOpInterface") {
        let report = op.op_error(format_args!("referenced kernel '{}' is not a function", reference.show(cx)));
        return report.note(kernel.range(), "see the kernel definition here").emit();
    }
    ensure!(op, is_marked(kernel, "gpu.kernel"), "kernel function is missing the 'gpu.kernel' attribute");
    if kernel.is(op_name!("gpu.func")) {
        let (inputs, _) = signature_of(kernel)?;
        let passed = op.operand_group("kernelOperands");
        ensure!(op, passed.len() == inputs.len(), "got {} kernel operands but expected {}", passed.len(), inputs.len());
        for (index, (found, &wanted)) in passed.types().zip(inputs).enumerate() {
            ensure!(op, found == wanted, "type of function argument {index} does not match");
        }
    }
    Some(())
}

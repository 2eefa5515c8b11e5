//! What a kernel needs in order to be outlined and launched.

use dialects::omp::{Kernel, clause_arguments, declaration, enclosing, variables};
use ir::{Attr, Checked, Location, Op, Rule, op_name};

use super::Site;

pub fn location(site: &Site<'_>) -> Checked {
    let (op, mut pending) = (site.op, vec![site.op.location()?]);
    let mut seen = rustc_hash::FxHashSet::<Attr>::default();
    while let Some(location) = pending.pop() {
        if !seen.insert(location) {
            continue;
        }
        match location.as_location(op.cx())? {
            Location::File { .. } => return Some(()),
            Location::Unknown => {}
            Location::Named { child, .. } => pending.extend(*child),
            Location::CallSite { callee, caller } => pending.extend([*callee, *caller]),
            Location::Fused { locations, .. } => pending.extend(locations),
        }
    }
    site.failure(Rule::OmpLocation, "the location of 'omp.target' has no file and line, so translation crashes")
        .note(None, "the kernel is named after them; write `loc(\"file\":line:column)`, or no location")
        .emit()
}

pub fn trip_count(site: &Site<'_>) -> Checked {
    let kernel = (!site.is_device()).then(|| Kernel::of(site.op)).filter(Kernel::has_trip_count)?;
    // A kernel inside this one reports its own loop.
    (enclosing(kernel.captured, op_name!("omp.target"))? == site.op).then_some(())?;
    let mut evaluated = clause_arguments(site.op, "host_eval_vars");
    let (first, count) =
        (evaluated.next().map_or(0, |first| first.index()), site.op.operand_group("host_eval_vars").len());
    let is_evaluated = |bound: &ir::Value<'_>| {
        bound.argument_of().is_some_and(|block| Some(block) == site.op.body())
            && (first..first + count).contains(&bound.index())
    };
    // The verifier reports a bound from outside the kernel.
    let region = site.op.region_at(0)?;
    let is_inside = |bound: &ir::Value<'_>| bound.block().is_some_and(|block| region.holds(block));
    let local = kernel.captured.operands().find(|bound| !is_evaluated(bound) && is_inside(bound))?;
    site.failure(
        Rule::OmpHostEval,
        "the host must compute this kernel's trip count, but a loop bound or step is not a `host_eval` argument",
    )
    .note(local.range(), "this value is not known to the host, so translation crashes")
    .note(kernel.captured.range(), "pass each bound and step of this loop through `host_eval`, constants too")
    .emit()
}

pub fn private_maps(site: &Site<'_>) -> Checked {
    let op = site.op;
    let symbols = op.array_attr("private_syms").filter(|_| site.is_final())?;
    let (indices, maps) = (op.dense_array_attr("private_maps").unwrap_or_default(), op.operand_group("map_vars").len());
    for (index, &symbol) in symbols.iter().enumerate() {
        let is_mapped = indices.get(index).is_some_and(|&map| usize::try_from(map).is_ok_and(|map| map < maps));
        let privatizer = declaration(op, symbol, op_name!("omp.private")).filter(|_| !is_mapped);
        if privatizer.is_some_and(|privatizer| needs_original(privatizer, maps > 0)) {
            let name = symbol.show(op.cx());
            site.failure(
                Rule::OmpUnmappedPrivate,
                format_args!("{name} reads the original variable, which is not mapped to the kernel"),
            )
            .note(None, "list the variable in `map_entries`, and name that entry with `[map_idx=N]`")
            .emit::<()>();
        }
    }
    Some(())
}

/// In a kernel that has maps, the original is looked up for any `copy` region, even one that ignores it.
fn needs_original(privatizer: Op<'_>, has_maps: bool) -> bool {
    let original = |region| privatizer.region(region)?.entry()?.argument(0);
    let is_read = |region| original(region).is_some_and(|original| original.users().len() > 0);
    is_read("init_region") || is_read("copy_region") || has_maps && original("copy_region").is_some()
}

pub fn task_operands(site: &Site<'_>) -> Checked {
    let target = enclosing(site.op, op_name!("omp.target")).filter(|_| site.is_final())?;
    let mut named = variables(site.op, "depend_vars").chain(variables(site.op, "event_handle"));
    let mapped = named.find(|&value| clause_arguments(target, "map_vars").any(|argument| argument == value))?;
    site.failure(
        Rule::OmpOperand,
        "`depend` or `detach` names a mapped argument of the kernel directly, which gives broken LLVM IR",
    )
    .note(mapped.range(), "use an address that is computed from this, such as an llvm.getelementptr")
    .emit()
}

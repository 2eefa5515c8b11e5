//! The regions of the ops that say how a variable is made private or is reduced. `omp` and `fir` have the same ones.

use std::fmt::Arguments;

use ir::{Checked, Op, OpName, Region, Type, ensure, ensure_plain, quoted_types};

pub(crate) fn argument_types(region: Region<'_>) -> impl Iterator<Item = Type> + Clone {
    region.entry().into_iter().flat_map(|entry| entry.argument_types())
}

/// The type of the variables that a privatizer takes. One without regions takes any.
pub(crate) fn privatizer_type(privatizer: Op<'_>) -> Option<Type> {
    privatizer.regions().flat_map(argument_types).next()
}

/// Whether each `terminator` in the region gives one value, of the type `ty`.
pub(crate) fn yields_one(region: Region<'_>, terminator: OpName, ty: Type) -> bool {
    region.ops().filter(|last| last.is(terminator)).all(|last| last.operands().types().eq([ty]))
}

/// `users` is what messages call the clauses that use a privatizer of this kind.
pub(crate) fn privatizer(op: Op<'_>, terminator: OpName, copies: bool, users: Arguments<'_>) -> Checked {
    let (cx, expected) = (op.cx(), privatizer_type(op));
    for ty in op.regions().flat_map(argument_types) {
        let (found, wanted) = (ty.quoted(cx), expected?.quoted(cx));
        ensure_plain!(op, ty == expected?, "Region argument type mismatch: got {found} expected {wanted}.");
    }
    let check_region = |region: Region<'_>, name: &str, arguments: usize, yielded: Option<Type>| {
        let found = argument_types(region).count();
        let fits = region.is_empty() || found == arguments;
        ensure_plain!(op, fits, "`{name}`: expected {arguments} region arguments, got: {found}");
        let exits = region.blocks().filter_map(|block| block.terminator());
        exits.filter(|last| last.successors().next().is_none()).try_for_each(|last| exit(last, terminator, yielded))
    };
    check_region(op.region("init_region")?, "init", 2, expected)?;
    let copy = op.region("copy_region")?;
    ensure_plain!(op, copies || copy.is_empty(), "{users} do not require a `copy` region.");
    ensure_plain!(op, !copies || !copy.is_empty(), "{users} require at least a `copy` region.");
    check_region(copy, "copy", 2, expected)?;
    check_region(op.region("dealloc_region")?, "dealloc", 1, None)
}

fn exit(op: Op<'_>, terminator: OpName, yielded: Option<Type>) -> Checked {
    let (cx, values) = (op.cx(), op.operands());
    ensure_plain!(op, op.is(terminator), "expected exit block terminator to be an `{}` op.", terminator.text());
    match yielded {
        None => ensure_plain!(op, values.is_empty(), "Did not expect any values to be yielded."),
        Some(ty) => ensure_plain!(
            op,
            values.types().eq([ty]),
            "Invalid yielded value. Expected type: {}, got: {}",
            ty.quoted(cx),
            if values.is_empty() { "None".to_owned() } else { quoted_types(cx, values.types()) }
        ),
    }
    Some(())
}

/// `accumulates` says whether the arguments of the `atomic` region may have a type.
pub(crate) fn reduction(op: Op<'_>, terminator: OpName, accumulates: impl Fn(Type) -> bool) -> Checked {
    let ty = op.type_attr("type")?;
    let yields_value = |region: Region<'_>, name: &str| {
        ensure!(op, yields_one(region, terminator, ty), "expects {name} region to yield a value of the reduction type");
        Some(())
    };
    let (alloc, initializer) = (op.region("allocRegion")?, op.region("initializerRegion")?);
    yields_value(alloc, "alloc")?;
    ensure!(op, !initializer.is_empty(), "expects non-empty initializer region");
    let (fits, message) = match argument_types(initializer).count() {
        1 => (alloc.is_empty(), "two arguments to the initializer region when an allocation region is used"),
        2 => (!alloc.is_empty(), "one argument to the initializer region when no allocation region is used"),
        _ => (false, "one or two arguments to the initializer region"),
    };
    ensure!(op, fits, "expects {message}");
    let fits = argument_types(initializer).all(|argument| argument == ty);
    ensure!(op, fits, "expects initializer region argument to match the reduction type");
    yields_value(initializer, "initializer")?;

    let combiner = op.region("reductionRegion")?;
    ensure!(op, !combiner.is_empty(), "expects non-empty reduction region");
    let fits = argument_types(combiner).eq([ty, ty]);
    ensure!(op, fits, "expects reduction region with two arguments of the reduction type");
    yields_value(combiner, "reduction")?;

    let atomic = op.region("atomicReductionRegion")?;
    if !atomic.is_empty() {
        let pointer = argument_types(atomic).next().filter(|&first| argument_types(atomic).eq([first, first]));
        ensure!(op, pointer.is_some(), "expects atomic reduction region with two arguments of the same type");
        let fits = accumulates(pointer?);
        ensure!(op, fits, "expects atomic reduction region arguments to be accumulators containing the reduction type");
    }
    let cleanup = op.region("cleanupRegion")?;
    let fits = cleanup.is_empty() || argument_types(cleanup).eq([ty]);
    ensure!(op, fits, "expects cleanup region with one argument of the reduction type");
    Some(())
}

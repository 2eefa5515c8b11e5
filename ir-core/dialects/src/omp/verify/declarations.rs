//! Privatizers, reductions, mappers and named critical sections.

use ir::{Checked, Op, Region, Type, ensure, ensure_plain, op_name, quoted_types};

use crate::omp::pointers::{is_pointer, pointee};
use crate::omp::{declaration, keyword};

/// The type of the variables that a privatizer takes. One without regions takes any.
pub(super) fn privatizer_type(privatizer: Op<'_>) -> Option<Type> {
    privatizer.regions().flat_map(argument_types).next()
}

/// The type of the variables that a reduction takes. One without an `atomic` region takes any.
pub(super) fn accumulator_type(reduction: Op<'_>) -> Option<Type> {
    argument_types(reduction.region("atomicReductionRegion")?).next()
}

fn argument_types(region: Region<'_>) -> impl Iterator<Item = Type> + Clone {
    region.entry().into_iter().flat_map(|entry| entry.argument_types())
}

pub(super) fn privatizer(op: Op<'_>) -> Checked {
    let (cx, expected) = (op.cx(), privatizer_type(op));
    for ty in op.regions().flat_map(argument_types) {
        let (found, wanted) = (ty.quoted(cx), expected?.quoted(cx));
        ensure_plain!(op, ty == expected?, "Region argument type mismatch: got {found} expected {wanted}.");
    }
    privatizer_region(op, op.region("init_region")?, "init", 2, expected)?;
    let copy = op.region("copy_region")?;
    match keyword(op, "data_sharing_type")? {
        "private" => ensure_plain!(op, copy.is_empty(), "`private` clauses do not require a `copy` region."),
        _ => ensure_plain!(op, !copy.is_empty(), "`firstprivate` clauses require at least a `copy` region."),
    }
    privatizer_region(op, copy, "copy", 2, expected)?;
    privatizer_region(op, op.region("dealloc_region")?, "dealloc", 1, None)
}

fn privatizer_region(op: Op<'_>, region: Region<'_>, name: &str, arguments: usize, yielded: Option<Type>) -> Checked {
    let (cx, found) = (op.cx(), argument_types(region).count());
    ensure_plain!(
        op,
        region.is_empty() || found == arguments,
        "`{name}`: expected {arguments} region arguments, got: {found}"
    );
    for exit in region.blocks().filter_map(|block| block.terminator()).filter(|last| last.successors().next().is_none())
    {
        ensure_plain!(exit, exit.is(op_name!("omp.yield")), "expected exit block terminator to be an `omp.yield` op.");
        let values = exit.operands();
        match yielded {
            None => ensure_plain!(exit, values.is_empty(), "Did not expect any values to be yielded."),
            Some(ty) => ensure_plain!(
                exit,
                values.types().eq([ty]),
                "Invalid yielded value. Expected type: {}, got: {}",
                ty.quoted(cx),
                if values.is_empty() { "None".to_owned() } else { quoted_types(cx, values.types()) }
            ),
        }
    }
    Some(())
}

pub(super) fn reduction(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.type_attr("type")?);
    let yields_value = |region: Region<'_>, name: &str| {
        let fits =
            region.ops().filter(|last| last.is(op_name!("omp.yield"))).all(|last| last.operands().types().eq([ty]));
        ensure!(op, fits, "expects {name} region to yield a value of the reduction type");
        Some(())
    };
    let (alloc, initializer) = (op.region("allocRegion")?, op.region("initializerRegion")?);
    yields_value(alloc, "alloc")?;
    ensure!(op, !initializer.is_empty(), "expects non-empty initializer region");
    match argument_types(initializer).count() {
        1 => ensure!(
            op,
            alloc.is_empty(),
            "expects two arguments to the initializer region when an allocation region is used"
        ),
        2 => ensure!(
            op,
            !alloc.is_empty(),
            "expects one argument to the initializer region when no allocation region is used"
        ),
        _ => return op.op_error("expects one or two arguments to the initializer region").emit(),
    }
    let fits = argument_types(initializer).all(|argument| argument == ty);
    ensure!(op, fits, "expects initializer region argument to match the reduction type");
    yields_value(initializer, "initializer")?;

    let combiner = op.region("reductionRegion")?;
    ensure!(op, !combiner.is_empty(), "expects non-empty reduction region");
    ensure!(
        op,
        argument_types(combiner).eq([ty, ty]),
        "expects reduction region with two arguments of the reduction type"
    );
    yields_value(combiner, "reduction")?;

    let atomic = op.region("atomicReductionRegion")?;
    if !atomic.is_empty() {
        let Some(pointer) = accumulator_type(op).filter(|&first| argument_types(atomic).eq([first, first])) else {
            return op.op_error("expects atomic reduction region with two arguments of the same type").emit();
        };
        let fits = is_pointer(cx, pointer) != Some(false) && pointee(cx, pointer).is_none_or(|pointee| pointee == ty);
        ensure!(op, fits, "expects atomic reduction region arguments to be accumulators containing the reduction type");
    }
    let cleanup = op.region("cleanupRegion")?;
    let fits = cleanup.is_empty() || argument_types(cleanup).eq([ty]);
    ensure!(op, fits, "expects cleanup region with one argument of the reduction type");
    Some(())
}

pub(super) fn mapper(op: Op<'_>) -> Checked {
    let ends_well = op.body()?.terminator()?.is(op_name!("omp.declare_mapper.info"));
    ensure!(op, ends_well, "expected terminator to be a DeclareMapperInfoOp");
    Some(())
}

pub(super) fn critical(op: Op<'_>) -> Checked {
    let name = op.attr("name")?;
    let is_declared = declaration(op, name, op_name!("omp.critical.declare")).is_some();
    ensure!(op, is_declared, "expected symbol reference {} to point to a critical declaration", name.show(op.cx()));
    Some(())
}

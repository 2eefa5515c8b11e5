//! The ops that read and write memory.

use ir::{Checked, Op, Type, Values, ensure};
use verify::Hooks;

use crate::shaped::{has_index_per_dimension, is_ranked_memref};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("memref.load", load),
        ("memref.store", store),
        ("memref.prefetch", prefetch),
        ("memref.atomic_rmw", atomic_rmw),
        ("memref.generic_atomic_rmw", generic_atomic_rmw),
        ("memref.atomic_yield", atomic_yield),
        ("memref.dma_start", dma_start),
        ("memref.dma_wait", dma_wait),
    ]);
}

fn load(op: Op<'_>) -> Checked {
    let (rank, given) = (op.operand_at(0)?.ty().rank(op.cx())?, op.operands().len() - 1);
    ensure!(op, given == rank, "incorrect number of indices for load, expected {rank} but got {given}");
    Some(())
}

fn store(op: Op<'_>) -> Checked {
    ensure!(op, has_index_per_dimension(op, "memref")?, "store index operand count not equal to memref rank");
    Some(())
}

fn prefetch(op: Op<'_>) -> Checked {
    ensure!(op, has_index_per_dimension(op, "memref")?, "too few indices");
    Some(())
}

fn atomic_rmw(op: Op<'_>) -> Checked {
    let (cx, ty) = (op.cx(), op.operand("value")?.ty());
    ensure!(op, has_index_per_dimension(op, "memref")?, "expects the number of subscripts to be equal to memref rank");
    let kind = op.enum_keyword("kind")?;
    match kind {
        "addf" | "mulf" | "maximumf" | "minimumf" => {
            ensure!(op, ty.is_float(cx), "with kind '{kind}' expects a floating-point type");
        }
        "addi" | "muli" | "andi" | "ori" | "xori" | "maxs" | "maxu" | "mins" | "minu" => {
            ensure!(op, ty.is_integer(cx), "with kind '{kind}' expects an integer type");
        }
        _ => {}
    }
    Some(())
}

fn generic_atomic_rmw(op: Op<'_>) -> Checked {
    let body = op.body()?;
    ensure!(op, body.arguments().len() == 1, "expected single number of entry block arguments");
    ensure!(
        op,
        body.argument(0)?.ty() == op.result_at(0)?.ty(),
        "expected block argument of the same type result type"
    );
    let Some(culprit) = op.region_at(0)?.walk().find(|inner| touches_memory(*inner)) else { return Some(()) };
    culprit.error("body of 'memref.generic_atomic_rmw' should contain only operations with no side effects").emit()
}

/// Whether the op itself, apart from those in it, is known to have effects or does not say.
fn touches_memory(op: Op<'_>) -> bool {
    match op.spec().and_then(|spec| spec.find_trait("MemoryEffectOpInterface")) {
        Some(interface) => interface.arguments.iter().any(|effect| effect != "Unknown"),
        None => !op.has_trait("HasRecursiveMemoryEffects"),
    }
}

fn atomic_yield(op: Op<'_>) -> Checked {
    let (cx, own, parent) = (op.cx(), op.operand_at(0)?.ty(), op.parent()?.result_at(0)?.ty());
    ensure!(
        op,
        own == parent,
        "types mismatch between yield op: {} and its parent: {}",
        own.quoted(cx),
        parent.quoted(cx)
    );
    Some(())
}

fn are_indices(values: Values<'_>) -> bool {
    values.types().all(|ty| ty == Type::INDEX)
}

/// The operands are a source, a destination, a count and a tag, each memref with its indices, and perhaps two strides.
fn dma_start(op: Op<'_>) -> Checked {
    let (cx, operands) = (op.cx(), op.operands());
    let (mut next, mut least) = (0, 4);
    ensure!(op, operands.len() >= least, "expected at least {least} operands");
    for role in ["source", "destination", "tag"] {
        if role == "tag" {
            ensure!(op, operands.get(next)?.ty() == Type::INDEX, "expected num elements to be of index type");
            next += 1;
        }
        let ty = operands.get(next)?.ty();
        ensure!(op, is_ranked_memref(cx, ty), "expected {role} to be of memref type");
        let rank = ty.rank(cx)?;
        (next, least) = (next + 1 + rank, least + rank);
        ensure!(op, operands.len() >= least, "expected at least {least} operands");
        ensure!(op, are_indices(operands.narrowed(next - rank..next)), "expected {role} indices to be of index type");
    }
    let strides = operands.narrowed(next..operands.len());
    ensure!(op, matches!(strides.len(), 0 | 2), "incorrect number of operands");
    ensure!(op, are_indices(strides), "expected stride and num elements per stride to be of type index");
    Some(())
}

fn dma_wait(op: Op<'_>) -> Checked {
    let (rank, given) = (op.operand("tagMemRef")?.ty().rank(op.cx())?, op.operand_group("tagIndices").len());
    ensure!(
        op,
        given == rank,
        "expected tagIndices to have the same number of elements as the tagMemRef rank, expected {rank}, but got {given}"
    );
    Some(())
}

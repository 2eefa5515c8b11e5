//! The verifiers of iteration spaces and of the loops over them.

use ir::{Block, Checked, Inputs, Op, Type, def_name, ensure, op_name};
use rustc_hash::FxHashSet;
use smallvec::smallvec;
use verify::{LoopTypes, RegionEdge, Types};

use super::encoding::{Encoding, encoding_attr};
use super::types::{iterator_over, level_count, level_range};
use crate::Hooks;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.infer_results("sparse_tensor.extract_iteration_space", space_type);
    hooks.verify.whole_ops(&[
        ("sparse_tensor.extract_iteration_space", extract_space),
        ("sparse_tensor.extract_value", extract_value),
        ("sparse_tensor.iterate", header),
        ("sparse_tensor.coiterate", header),
    ]);
    hooks
        .verify
        .loop_types("sparse_tensor.iterate", |op| {
            Some(LoopTypes {
                inits: op.operand_group("initArgs").types().collect(),
                iter_args: carried(op)?,
                yielded: Some(yielded(op.body()?)?.types().collect()),
                results: Some(op.results().types().collect()),
            })
        })
        .region_edges("sparse_tensor.iterate", |op, _| {
            Some(smallvec![RegionEdge { to: op.region_at(0), inputs: carried(op)? }, RegionEdge::leave(op)])
        })
        .entry_operands("sparse_tensor.iterate", |op, _| Some(op.operand_group("initArgs")))
        .regions("sparse_tensor.iterate", iterate_body)
        .regions("sparse_tensor.coiterate", cases);
}

/// What a block's `sparse_tensor.yield` passes on.
pub(super) fn yielded(block: Block<'_>) -> Option<ir::Values<'_>> {
    block.last().filter(|last| last.is(op_name!("sparse_tensor.yield"))).map(Op::operands)
}

fn space_type(inputs: &Inputs<'_>) -> Option<Types> {
    let cx = inputs.cx;
    let level = |name| Some(Some(cx.integer_attr(inputs.attr(name)?.as_int(cx)?, Type::I64)));
    let params = [Some(encoding_attr(cx, inputs.operand("tensor")?)?), level("loLvl")?, level("hiLvl")?];
    Some(smallvec![cx.dialect_type(def_name!("sparse_tensor.iter_space"), &params)])
}

fn extract_space(op: Op<'_>) -> Checked {
    let (cx, low, high, parent) = (op.cx(), op.int_attr("loLvl")?, op.int_attr("hiLvl")?, op.operand("parentIter"));
    ensure!(op, low.cast_unsigned() < high.cast_unsigned(), "expected smaller level low than level high");
    ensure!(op, parent.is_some() == (low != 0), "parent iterator should be specified iff level lower bound equals 0");
    let (parent, space) = (parent?.ty(), op.result_at(0)?.ty());
    let fits = encoding_attr(cx, parent)? == encoding_attr(cx, space)?;
    ensure!(op, fits, "mismatch in parent iterator encoding and iteration space encoding.");
    let fits = level_range(cx, parent)?.1 == level_range(cx, space)?.0;
    ensure!(op, fits, "parent iterator should be used to extract an iteration space from a consecutive level.");
    Some(())
}

fn extract_value(op: Op<'_>) -> Checked {
    let (cx, tensor, iterator) = (op.cx(), op.operand("tensor")?.ty(), op.operand("iterator")?.ty());
    let fits = encoding_attr(cx, tensor)? == encoding_attr(cx, iterator)?;
    ensure!(op, fits, "mismatch in tensor encoding and iterator encoding.");
    let is_last = Encoding::of(cx, tensor)?.levels.len() as i64 == level_range(cx, iterator)?.1;
    ensure!(op, is_last, "must use last-level iterator to extract values. ");
    Some(())
}

fn header(op: Op<'_>) -> Checked {
    let fits = op.operand_group("initArgs").len() == op.results().len();
    ensure!(op, fits, "mismatch in number of loop-carried values and defined values");
    let needed = 64 - op.int_attr("crdUsedLvls")?.leading_zeros();
    ensure!(
        op,
        i64::from(needed) <= level_count(op.cx(), op.operand_at(0)?.ty())?,
        "required out-of-bound coordinates"
    );
    Some(())
}

/// The arguments of `iterate` that are neither coordinates nor its iterator.
fn carried(op: Op<'_>) -> Option<Types> {
    let arguments = op.body()?.argument_types();
    let count = arguments.len().checked_sub(1 + op.int_attr("crdUsedLvls")?.count_ones() as usize)?;
    Some(arguments.take(count).collect())
}

/// The rules of loops have compared all else.
fn iterate_body(op: Op<'_>) -> Checked {
    let (body, iterator) = (op.body()?, iterator_over(op.cx(), op.operand("iterSpace")?.ty())?);
    ensure!(op, body.argument_types().last()? == iterator, "mismatch in iterator and iteration space type");
    ensure!(op, yielded(body)?.len() == op.results().len(), "number mismatch between iter args and results.");
    Some(())
}

fn cases(op: Op<'_>) -> Checked {
    for (case, region) in op.regions().enumerate() {
        let (body, inits) = (region.entry()?, op.operand_group("initArgs"));
        let yielded = yielded(body)?;
        let fits = yielded.len() == inits.len() && body.arguments().len() >= inits.len();
        ensure!(op, fits, "number mismatch between iter args and results on {case}th region");
        for (at, result) in op.results().types().enumerate() {
            let values = [
                ("iter operand", inits.get(at)),
                ("iter region arg", body.argument(at)),
                ("yield value", yielded.get(at)),
            ];
            for (name, value) in values {
                let fits = value?.ty() == result;
                ensure!(op, fits, "types mismatch between {at}th {name} and defined value on {case}th region");
            }
        }
    }
    let distinct: FxHashSet<_> = op.array_attr("cases")?.iter().collect();
    ensure!(op, distinct.len() == op.regions().len(), "contains duplicated cases.");
    Some(())
}

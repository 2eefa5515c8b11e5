//! `convert-scf-to-openmp`. It is a plain walk, so it folds nothing.

mod reduction;

use ir::{BlockId, Diagnostic, Ir, NewOp, OpId, OpName, Rule, Type, ValueId, View, op_name};
use reduction::Reduction;

use super::Builtin;
use crate::driver::{Rewritten, Slot, Values};
use crate::llvm::{Builder, LlvmTypes};
use crate::{Cause, Module, Options, Stop, Stuck};

pub(super) const PASS: Builtin =
    Builtin { name: "convert-scf-to-openmp", run, handles: |op| op == op_name!("scf.parallel") };

const UNKNOWN_REDUCTION: Cause = Cause::Declined(
    "a reduction must be one sum, product or bitwise op, or a minimum or maximum written as an arith comparison and select",
);

/// The parallel loops inside `root`, each after those that it holds.
fn loops_inside_out(ir: &Ir, root: OpId) -> Vec<OpId> {
    let (mut order, mut open) = (Vec::new(), Vec::new());
    let is_loop = |op: &OpId| ir[*op].name == op_name!("scf.parallel");
    for op in ir.walk(root).filter(is_loop) {
        let outer = ir.ancestors(op).find(is_loop);
        order.extend(std::iter::from_fn(|| open.pop_if(|last| Some(*last) != outer)));
        open.push(op);
    }
    order.into_iter().chain(open.into_iter().rev()).collect()
}

/// The reductions of a loop, or the terminator of the first that is not understood.
fn reductions_of(module: &Module<'_>, op: OpId) -> Result<Vec<Reduction>, OpId> {
    let view = View::new(module.cx, &module.ir);
    let reduce = view.op(op).body().and_then(|body| body.last()).ok_or(op)?;
    let blocks = reduce.regions().filter_map(|region| region.entry());
    blocks.map(|block| Reduction::of(block).ok_or_else(|| block.last().map_or(op, |last| last.id))).collect()
}

fn run(module: &mut Module<'_>, root: OpId, options: &Options) -> Result<(), Stop> {
    let (mut loops, mut outcome) = (Vec::new(), Ok(()));
    for op in loops_inside_out(&module.ir, root) {
        match reductions_of(module, op) {
            Ok(reductions) => loops.push((op, reductions)),
            Err(place) => {
                let stuck = Stuck { op: module.subject(op), id: op, cause: UNKNOWN_REDUCTION, is_error: true };
                let error =
                    Diagnostic::new(Rule::FailedConversion, module.ir.name_range(place), "unconverted operation found");
                module.diagnostics.push(stuck.with_notes(module.cx, PASS.name, error));
                module.report.stuck.push(stuck);
                outcome = Err(Stop::Failed);
            }
        }
    }
    outcome?;
    let converted: Vec<_> = loops.iter().map(|&(op, _)| module.subject(op)).collect();
    module.report.converted.extend(converted);
    let types = LlvmTypes::new(module.cx, options);
    let mut b = Builder::new(module, root, &types);
    for (op, reductions) in loops {
        if let Err(cause) = convert(&mut b, op, &reductions) {
            b.error(op, format!("cannot convert this loop: {}", cause.describe(b.cx)));
            return Err(Stop::Failed);
        }
    }
    b.commit()
}

/// An op whose operands are all in the group that ODS calls `group`.
fn draft_with_group(b: &Builder<'_, '_>, name: OpName, group: &str, operands: &[ValueId]) -> Rewritten<NewOp> {
    let groups = &b.cx.registry.op(name).ok_or(Cause::MALFORMED)?.spec.operands;
    let sizes: Vec<usize> = groups.iter().map(|spec| if spec.name == group { operands.len() } else { 0 }).collect();
    Ok(b.draft(name, operands, &[], &[b.segments(&sizes)]))
}

/// Creates an op with one block, then its terminator in the block around it, and goes on inside.
fn enter(b: &mut Builder<'_, '_>, new: NewOp, arguments: &[Type], follower: Option<OpName>) -> Rewritten<BlockId> {
    let (_, regions) = b.create_with_regions(new, 1);
    if let Some(name) = follower {
        b.emit(name, &[], &[]);
    }
    let block = b.create_block(Slot::End(regions[0]), arguments)?;
    b.at = b.end_of(block);
    Ok(block)
}

fn convert(b: &mut Builder<'_, '_>, op: OpId, reductions: &[Reduction]) -> Rewritten {
    let (cx, body, types, operands) = (b.cx, b.entry(b.region(op, 0)?)?, b.result_types(op), b.operands(op));
    let (reduce, rank) = (b.terminator(body)?, b.arguments(body).len());
    let (bounds, inits) = operands.split_at_checked(3 * rank).ok_or(Cause::MALFORMED)?;
    (b.at, b.subject) = (b.before(op), op);
    let one = b.integer(1, Type::I64);
    let mut variables = Values::new();
    for (&init, &ty) in inits.iter().zip(&types) {
        let variable = b.alloca(ty, one);
        b.store(init, variable);
        variables.push(variable);
    }
    let threads = b.types.options.number("num-threads").filter(|&count| count > 0);
    let threads = threads.map(|count| b.integer(count.into(), Type::I32));
    enter(b, draft_with_group(b, op_name!("omp.parallel"), "num_threads", threads.as_slice())?, &[], None)?;
    let inside_parallel = b.at;

    // Each combiner is copied into the loop before its declaration takes it away.
    let pointers = vec![b.pointer_type(); variables.len()];
    let sharing = draft_with_group(b, op_name!("omp.wsloop"), "reduction_vars", &variables)?;
    let shared = enter(b, sharing, &pointers, Some(op_name!("omp.terminator")))?;
    let collapsed = [("collapse_num_loops", cx.integer_attr(rank as i64, Type::I64))];
    let nest = enter(b, b.draft(op_name!("omp.loop_nest"), bounds, &[], &collapsed), &b.argument_types(body), None)?;
    enter(b, NewOp::new(op_name!("memref.alloca_scope")), &[], Some(op_name!("omp.yield")))?;
    b.inline_block(body, b.at, &b.arguments(nest));
    b.subject = reduce;
    let mut symbols = Vec::new();
    let reduced = b.arguments(shared).into_iter().zip(b.operands(reduce)).zip(reductions.iter().zip(&types));
    for (index, ((private, value), (reduction, &ty))) in reduced.enumerate() {
        let current = b.load(ty, private);
        let combined = b.copy_body(b.entry(b.region(reduce, index)?)?, &[current, value])?;
        b.store(*combined.first().ok_or(Cause::MALFORMED)?, private);
        symbols.push(b.elsewhere(b.at, |b| reduction.declare(b, reduce, index, ty))?);
    }
    b.emit(op_name!("memref.alloca_scope.return"), &[], &[]);
    b.erase(reduce)?;
    if let Some(sharing) = b.ir()[inside_parallel.block].first().filter(|_| !symbols.is_empty()) {
        let by_reference = cx.dense_array_attr(Type::I1, symbols.iter().map(|_| 0));
        b.set_attr(sharing, b.name("reduction_byref"), Some(by_reference));
        b.set_attr(sharing, b.name("reduction_syms"), Some(cx.array_attr(symbols)));
    }
    (b.at, b.subject) = (b.before(op), op);
    let results: Values = variables.iter().zip(types).map(|(&variable, ty)| b.load(ty, variable)).collect();
    b.replace(op, &results)
}

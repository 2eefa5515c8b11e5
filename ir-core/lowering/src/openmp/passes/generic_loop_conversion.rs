//! `omp-generic-loop-conversion`: replaces each `omp.loop` by the constructs that its binding calls for.

use dialects::omp::{COMPOSITE, clause_arguments, keyword, variables};
use ir::{Attr, BlockId, Diagnostic, Name, NewOp, Op, OpId, OpName, Rule, Type, ValueId, View, op_name};

use super::{callee, is_call};
use crate::passes::Builtin;
use crate::{Module, Options, Stop};

pub(crate) const PASS: Builtin =
    Builtin { name: "omp-generic-loop-conversion", run, handles: |op| op == op_name!("omp.loop") };

/// The operands and attributes of a clause that is carried over.
type Fields = (&'static str, &'static [&'static str]);
const PRIVATE: Fields = ("private_vars", &["private_syms"]);
const REDUCTION: Fields = ("reduction_vars", &["reduction_mod", "reduction_byref", "reduction_syms"]);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Replacement {
    Simd,
    Wsloop,
    Distribute,
    DistributeParallelLoop,
}

/// A clause of the loop.
#[derive(Clone)]
struct Carried {
    operands: &'static str,
    variables: Vec<ValueId>,
    arguments: Vec<ValueId>,
    attrs: Vec<(Name, Attr)>,
}

fn run(module: &mut Module<'_>, root: OpId, _: &Options) -> Result<(), Stop> {
    let ir = &module.ir;
    let is_in_function = |op: OpId| ir.ancestors(op).any(|around| ir[around].name == op_name!("func.func"));
    let is_construct = |op: OpId| ir[op].name == op_name!("omp.loop") || ir[op].name == op_name!("omp.teams");
    let constructs: Vec<OpId> = ir.walk(root).filter(|&op| is_construct(op) && is_in_function(op)).collect();
    if let Some(error) = constructs.iter().find_map(|&op| refusal(View::new(module.cx, ir).op(op))) {
        module.diagnostics.push(error);
        return Err(Stop::NotPreviewed);
    }
    for op in constructs {
        let _ =
            if module.ir[op].name == op_name!("omp.teams") { hoist_reduction(module, op) } else { convert(module, op) };
    }
    Ok(())
}

/// The pass has no defined result where a reduction has nowhere to go.
fn refusal(op: Op<'_>) -> Option<Diagnostic> {
    let reduced = variables(op, REDUCTION.0).len();
    (op.is(op_name!("omp.loop")) && reduced > 0 && replacement(op) == Replacement::Distribute).then_some(())?;
    let teams = op.parent().filter(|parent| parent.is(op_name!("omp.teams")));
    let room = teams.map_or(0, |teams| variables(hoisted_loop(teams).unwrap_or(teams), REDUCTION.0).len());
    let message = "this loop becomes 'omp.distribute', which takes no reduction, and no 'omp.teams' takes it over";
    (room < reduced).then(|| Diagnostic::new(Rule::NotPreviewed, op.range(), message))
}

fn carried(op: Op<'_>, (operands, attrs): Fields) -> Carried {
    let cx = op.cx();
    let is_empty = |attr: Attr| {
        attr.as_array(cx).is_some_and(<[_]>::is_empty) || attr.as_dense_array(cx).is_some_and(<[_]>::is_empty)
    };
    Carried {
        operands,
        variables: variables(op, operands).map(|value| value.id).collect(),
        arguments: clause_arguments(op, operands).map(|value| value.id).collect(),
        attrs: attrs
            .iter()
            .filter_map(|name| Some((cx.name(name), op.attr(name).filter(|&attr| !is_empty(attr))?)))
            .collect(),
    }
}

/// The loop whose reduction the teams repeat, if they have none of their own.
fn hoisted_loop(teams: Op<'_>) -> Option<Op<'_>> {
    let region =
        teams.region_at(0).filter(|region| region.blocks().len() == 1 && teams.operand(REDUCTION.0).is_none())?;
    region.ops().find(|op| op.is(op_name!("omp.loop")) && op.operand(REDUCTION.0).is_some())
}

fn hoist_reduction(module: &mut Module<'_>, teams: OpId) -> Option<()> {
    let (cx, view) = (module.cx, View::new(module.cx, &module.ir));
    let outer = view.op(teams);
    let inner = hoisted_loop(outer)?;
    let (reduction, body, group) =
        (carried(inner, REDUCTION), outer.body()?.id, outer.spec()?.operand_index(REDUCTION.0)?);
    let (inner, positions) = (inner.id, inner.operand_group(REDUCTION.0).positions());
    let at = outer.operand_segment(group)?.start;
    let mut sizes = outer.data().attr(Name::OPERAND_SEGMENT_SIZES)?.as_dense_array(cx)?.to_vec();
    *sizes.get_mut(group)? = reduction.variables.len() as i64;

    let ir = &mut module.ir;
    let mut operands = ir[teams].operands().to_vec();
    operands.splice(at..at, reduction.variables.iter().map(|&variable| variable.into()));
    ir.set_operands(teams, operands);
    let sizes = (Name::OPERAND_SEGMENT_SIZES, cx.dense_array_attr(Type::I32, sizes));
    for (name, attr) in reduction.attrs.into_iter().chain([sizes]) {
        ir.set_attr(teams, name, Some(attr));
    }
    for (position, variable) in positions.zip(reduction.variables) {
        let argument = ir.add_argument(body, ir[variable].ty);
        ir.set_operand(inner, position, argument);
    }
    Some(())
}

fn replacement(op: Op<'_>) -> Replacement {
    match (op.parent().map(Op::name), keyword(op, "bind_kind")) {
        (Some(parent), _) if parent == op_name!("omp.parallel") => Replacement::Wsloop,
        (Some(parent), _) if parent == op_name!("omp.teams") => {
            if op.walk().skip(1).any(may_need_threads) {
                Replacement::Distribute
            } else {
                Replacement::DistributeParallelLoop
            }
        }
        (_, Some("parallel")) => Replacement::Wsloop,
        (_, Some("teams")) => Replacement::Distribute,
        _ => Replacement::Simd,
    }
}

/// Whether an op in a loop's body may share out work among the team's threads, which the loop then has to leave free.
fn may_need_threads(op: Op<'_>) -> bool {
    if op.is(op_name!("omp.loop")) {
        return !op.parent().is_some_and(|parent| parent.is(op_name!("omp.teams")))
            && replacement(op) == Replacement::Wsloop;
    }
    let name = callee(op).and_then(|callee| callee.as_symbol_ref(op.cx())?.first()?.as_str(op.cx()));
    is_call(op) && !name.is_some_and(|name| name.starts_with("omp_"))
}

fn convert(module: &mut Module<'_>, old: OpId) -> Option<()> {
    let view = View::new(module.cx, &module.ir);
    let op = view.op(old);
    if op.has_attr("order") {
        module.error(old, "not yet implemented: Unhandled clause order in omp.loop operation");
        return None;
    }
    let (private, reduction, replacement) = (carried(op, PRIVATE), carried(op, REDUCTION), replacement(op));
    let (loop_nest, place) = (op.body()?.last()?.id, (op.block()?.id, Some(old)));
    let of_teams: Vec<_> = clause_arguments(op.parent()?, REDUCTION.0).map(|argument| argument.id).collect();
    if replacement == Replacement::Simd {
        let message = "Detected standalone OpenMP `loop` directive with thread binding, the associated loop will be rewritten to `simd`.";
        module.diagnostics.push(Diagnostic::new(Rule::OmpSerialLoop, module.ir.name_range(old), message));
    }

    let mut builder = Builder { module, old, is_composite: replacement == Replacement::DistributeParallelLoop };
    let body = match replacement {
        Replacement::Simd => builder.construct(op_name!("omp.simd"), place, &[private, reduction]),
        Replacement::Wsloop => builder.construct(op_name!("omp.wsloop"), place, &[private, reduction]),
        Replacement::Distribute => {
            for (own, outer) in reduction.arguments.into_iter().zip(of_teams) {
                builder.module.ir.take_uses(own, Some(outer));
            }
            builder.construct(op_name!("omp.distribute"), place, &[private])
        }
        Replacement::DistributeParallelLoop => {
            let parallel = builder.construct(op_name!("omp.parallel"), place, &[private]);
            let distribute = builder.construct(op_name!("omp.distribute"), (parallel, None), &[]);
            let end = builder.module.create_for(old, NewOp::new(op_name!("omp.terminator")));
            builder.module.ir.push_op(parallel, end);
            builder.construct(op_name!("omp.wsloop"), (distribute, None), &[reduction])
        }
    };
    module.ir.unlink_op(loop_nest);
    module.ir.push_op(body, loop_nest);
    module.report.converted.push(module.subject(old));
    module.ir.erase_op(old);
    Some(())
}

struct Builder<'m, 'a> {
    module: &'m mut Module<'a>,
    old: OpId,
    is_composite: bool,
}

impl Builder<'_, '_> {
    /// Makes a construct that takes over these clauses, which are in the order of their operands. Gives its empty body.
    fn construct(&mut self, name: OpName, (block, next): (BlockId, Option<OpId>), clauses: &[Carried]) -> BlockId {
        let (cx, ir) = (self.module.cx, &mut self.module.ir);
        let (region, body) = (ir.create_region(), ir.create_block());
        ir.push_block(region, body);
        for &old in clauses.iter().flat_map(|clause| &clause.arguments) {
            let new = ir.add_argument(body, ir[old].ty);
            ir.take_uses(old, Some(new));
        }
        let size = |group: &str| {
            clauses.iter().find(|clause| clause.operands == group).map_or(0, |it| it.variables.len() as i64)
        };
        let groups = cx.registry.op(name).into_iter().flat_map(|info| &info.spec.operands);
        let mut new = NewOp::new(name)
            .with_operands(clauses.iter().flat_map(|clause| clause.variables.iter().copied()))
            .with_attr(
                Name::OPERAND_SEGMENT_SIZES,
                cx.dense_array_attr(Type::I32, groups.map(|group| size(&group.name))),
            );
        new.attrs.extend(clauses.iter().flat_map(|clause| clause.attrs.iter().copied()));
        new.attrs.extend(self.is_composite.then(|| (cx.name(COMPOSITE), Attr::UNIT)));
        new.regions.push(region);
        let op = self.module.create_for(self.old, new);
        self.module.ir.insert_op(block, next, op);
        body
    }
}

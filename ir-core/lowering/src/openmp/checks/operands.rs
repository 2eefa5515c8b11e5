//! Operands, declarations and places that pass the verifier and then break translation.

use dialects::omp::{declaration, generators, is_loop_wrapper, variables, wrapped};
use ir::{Checked, Op, OpName, Rule, Traits, Type, TypeKind, Value, def_name, op_name, op_set};

use super::Site;

/// Privatizers and reductions.
pub fn declarations(site: &Site<'_>) -> Checked {
    let (op, cx) = (site.op, site.op.cx());
    for &symbol in op.array_attr("private_syms").unwrap_or_default() {
        match declaration(op, symbol, op_name!("omp.private")) {
            Some(privatizer) => site.expand(privatizer),
            None => {
                _ = site
                    .failure(
                        Rule::OmpPrivatizer,
                        format_args!("{} is not an 'omp.private', so translation crashes", symbol.show(cx)),
                    )
                    .note(None, "declare the privatizer in the module")
                    .emit::<()>()
            }
        }
    }
    let by_reference = op.dense_array_attr("reduction_byref").unwrap_or_default();
    for (index, &symbol) in op.array_attr("reduction_syms")?.iter().enumerate() {
        let reduction = declaration(op, symbol, op_name!("omp.declare_reduction"))?;
        site.expand(reduction);
        let ty = reduction.type_attr("type")?;
        let is_by_reference = by_reference.get(index).is_some_and(|&flag| flag != 0);
        if is_by_reference && ty.bit_width(cx).is_some() && combines_its_arguments(reduction)? {
            let message =
                format_args!("`byref` passes pointers, but {} combines {} values", symbol.show(cx), ty.quoted(cx));
            site.failure(Rule::OmpType, message)
                .note(reduction.range(), "remove `byref`, or declare this on pointers")
                .emit::<()>();
        }
    }
    Some(())
}

fn combines_its_arguments(reduction: Op<'_>) -> Option<bool> {
    let mut users = reduction.region("reductionRegion")?.entry()?.arguments().flat_map(Value::users);
    Some(users.any(|user| !user.has(Traits::TERMINATOR)))
}

pub fn inside_function(site: &Site<'_>) -> Checked {
    site.op.parent().filter(|parent| parent.is(OpName::MODULE) && site.options.translate)?;
    site.failure(Rule::OmpPlace, format_args!("'{}' outside a function crashes translation", site.op.name()))
        .note(None, "move it into an llvm.func")
        .emit()
}

pub fn terminator(site: &Site<'_>) -> Checked {
    site.op.parent().filter(|parent| parent.has(Traits::FUNCTION))?;
    site.failure(
        Rule::OmpPlace,
        format_args!("'{}' ends a block of a function, which gives broken LLVM IR", site.op.name()),
    )
    .note(None, "end the block with a return")
    .emit()
}

pub fn loops_come_first(site: &Site<'_>) -> Checked {
    let op = site.op;
    let is_later = |generator: &Op<'_>| generator.block() == op.block() && op.view.ir.is_before(op.id, generator.id);
    let later = variables(op, "applyee").chain(variables(op, "applyees")).flat_map(generators).find(is_later)?;
    site.failure(
        Rule::OmpPlace,
        format_args!("'{}' comes before the loop that it names, so translation crashes", op.name()),
    )
    .note(later.range(), "move it behind this op")
    .emit()
}

pub fn induction_variable(site: &Site<'_>) -> Checked {
    let variable = site.op.body()?.argument(0)?;
    has_type(site, variable, "the induction variable of a shared loop", &[Type::I32, Type::I64])
}

pub fn team_limits(site: &Site<'_>) -> Checked {
    let limits = [("num_teams_upper", "`num_teams`"), ("thread_limit", "`thread_limit`")];
    for (value, clause) in limits.into_iter().filter_map(|(name, clause)| Some((site.op.operand(name)?, clause))) {
        has_type(site, value, clause, &[Type::I32]);
    }
    Some(())
}

pub fn filter(site: &Site<'_>) -> Checked {
    has_type(site, site.op.operand_at(0)?, "`filter`", &[Type::I32])
}

pub fn schedule_chunk(site: &Site<'_>) -> Checked {
    let chunk = site.op.operand("schedule_chunk").filter(|chunk| chunk.ty().is_float(site.op.cx()))?;
    has_type(site, chunk, "the chunk size of `schedule`", &[Type::I32, Type::I64])
}

fn has_type(site: &Site<'_>, value: Value<'_>, subject: &str, allowed: &[Type]) -> Checked {
    let (cx, ty) = (site.op.cx(), value.ty());
    if allowed.contains(&ty) || ty == Type::INDEX && !site.options.translate {
        return Some(());
    }
    let allowed: Vec<_> = allowed.iter().map(|ty| ty.show(cx).to_string()).collect();
    site.failure(Rule::OmpType, format_args!("{subject} has type {}, which gives broken LLVM IR", ty.quoted(cx)))
        .note(value.range(), format_args!("the runtime takes {}", allowed.join(" or ")))
        .emit()
}

pub fn atomic_type(site: &Site<'_>) -> Checked {
    let (op, cx) = (site.op, site.op.cx());
    let (is_write, is_update) = (op.is(op_name!("omp.atomic.write")), op.is(op_name!("omp.atomic.update")));
    let ty = match (is_write, is_update) {
        (true, _) => op.operand("expr")?.ty(),
        (_, true) => op.body()?.argument(0)?.ty(),
        _ => op.type_attr("element_type")?,
    };
    let is_odd = ty.bit_width(cx).is_some_and(|width| width < 8 || !width.is_power_of_two());
    let is_float_vector = matches!(ty.kind(cx), TypeKind::Vector { .. }) && ty.element(cx)?.is_float(cx);
    let is_pointer = ty.is(cx, def_name!("llvm.ptr"));
    (is_odd || ty.is(cx, def_name!("llvm.array")) || is_float_vector && !is_write || is_pointer && !is_update)
        .then_some(())?;
    site.failure(Rule::OmpType, format_args!("'{}' of {} gives broken LLVM IR", op.name(), ty.quoted(cx)))
        .note(None, "use a number of 1, 2, 4, 8 or 16 bytes, or an omp.critical")
        .emit()
}

/// The outlined task names the step of the outermost loop without being passed it.
pub fn task_loop_step(site: &Site<'_>) -> Checked {
    let mut wrappers = std::iter::successors(Some(site.op), |&op| wrapped(op).filter(|_| is_loop_wrapper(op)));
    let step = wrappers.find(|op| op.is(op_name!("omp.loop_nest")))?.operand("loop_steps")?;
    (site.is_final() && is_read_at_run_time(step)).then_some(())?;
    site.failure(Rule::OmpOperand, "the step of 'omp.taskloop' is not a constant, which gives broken LLVM IR")
        .note(step.range(), "loop over the iteration count with step 1, and multiply by this in the body")
        .emit()
}

/// LLVM folds arithmetic on constants, so this looks for an argument, a load or a call among the first few sources.
fn is_read_at_run_time(value: Value<'_>) -> bool {
    let mut pending = vec![value];
    for _ in 0..32 {
        match pending.pop().map(Value::defining_op) {
            None => break,
            Some(Some(op)) if !op_set!["llvm.call", "llvm.load"].contains(op.name()) => pending.extend(op.operands()),
            Some(_) => return true,
        }
    }
    false
}

pub fn atomic_update(site: &Site<'_>) -> Checked {
    let body = site.op.body().filter(|_| site.is_final())?;
    let (old, mut ops) = (body.argument(0)?, body.ops());
    let (Some(only), Some(_), None) = (ops.next(), ops.next(), ops.next()) else { return Some(()) };
    (!only.operands().any(|operand| operand == old)).then_some(())?;
    let message = "no atomic update operation with region argument as operand found inside atomic.update region";
    site.failure(Rule::OmpOperand, message)
        .note(None, "an update that ignores the old value is an omp.atomic.write")
        .emit()
}

pub fn threadprivate(site: &Site<'_>) -> Checked {
    let address = site.op.operand("sym_addr").filter(|_| site.is_final())?;
    let cast = address.defining_op().filter(|op| op.is(op_name!("llvm.addrspacecast")));
    let source = cast.map_or(Some(address), |cast| cast.operand_at(0))?;
    let cause = match source.defining_op().filter(|op| op.is(op_name!("llvm.mlir.addressof"))) {
        None => "Addressing symbol not found",
        Some(op) if !op.lookup_symbol(op.attr("global_name")?)?.is(op_name!("llvm.mlir.global")) => {
            "only a global variable can be threadprivate"
        }
        Some(_) if source.ty() != address.ty() && !site.is_device() => {
            "a threadprivate global in another address space gives broken LLVM IR on the host"
        }
        Some(_) => return Some(()),
    };
    site.failure(Rule::OmpOperand, cause)
        .note(source.range(), "this must be the llvm.mlir.addressof of a global")
        .emit()
}

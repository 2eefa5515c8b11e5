//! Maps. An `omp.map.info` is translated by the ops that use it, so they check it, and the findings are shown at it.

use dialects::omp::{clause_arguments, declaration, keyword};
use ir::{Checked, Op, Rule, Type, TypeKind, Value, def_name, op_name};
use rustc_hash::FxHashSet;

use super::Site;

pub fn consumed(site: &Site<'_>) -> Checked {
    let mut arguments = clause_arguments(site.op, "map_vars");
    let mut listed = None;
    for entry in site.op.operand_group("map_vars") {
        let (map, argument) = (Site { op: entry.defining_op()?, ..*site }, arguments.next());
        element_type(&map);
        map.op.operand_group("bounds").filter_map(Value::defining_op).for_each(|op| _ = bounds(&Site { op, ..*site }));
        capture(&map, argument);
        if (map.op.operand("members").is_some() || map.op.has_attr("mapper_id")) && site.compilation.offloads() {
            let listed = listed.get_or_insert_with(|| site.op.operands().map(|value| value.id).collect());
            members(&map, listed);
            mapper(&map);
        }
    }
    Some(())
}

fn element_type(map: &Site<'_>) -> Checked {
    let (cx, ty) = (map.op.cx(), map.op.type_attr("var_type")?);
    let lacks_size = match ty.kind(cx) {
        TypeKind::Index => map.options.translate,
        TypeKind::Tensor { .. } | TypeKind::Function { .. } => map.is_final(),
        _ => ty.is(cx, def_name!("llvm.void")) || ty.is(cx, def_name!("llvm.func")),
    };
    lacks_size.then_some(())?;
    map.failure(Rule::OmpMap, format_args!("translation aborts, as {} has no size in LLVM IR", ty.quoted(cx)))
        .note(None, "give `var_ptr` the LLVM type of the data that it points to")
        .emit()
}

fn bounds(site: &Site<'_>) -> Checked {
    let op = Some(site.op).filter(|op| op.is(op_name!("omp.map.bounds")))?;
    let (Some(lower), Some(upper)) = (op.operand("lower_bound"), op.operand("upper_bound")) else {
        return site
            .failure(Rule::OmpMap, "translation needs both `lower_bound` and `upper_bound`, and crashes without them")
            .note(None, "the size is computed from these two; `extent` does not replace either")
            .emit();
    };
    let is_wide = |bound: Value<'_>| bound.ty() == Type::I64 || bound.ty() == Type::INDEX && !site.options.translate;
    // Arithmetic on two constants is folded before LLVM checks it.
    let narrow = [lower, upper]
        .into_iter()
        .find(|&bound| !is_wide(bound))
        .filter(|_| lower.constant().and(upper.constant()).is_none())?;
    site.failure(Rule::OmpMap, format_args!("bounds of type {} give broken LLVM IR", narrow.ty().quoted(op.cx())))
        .note(narrow.range(), "extend this to i64")
        .emit()
}

fn capture(map: &Site<'_>, argument: Option<Value<'_>>) -> Checked {
    let kind = keyword(map.op, "map_capture_type").filter(|kind| matches!(*kind, "This" | "VLAType"))?;
    let is_used_by_kernel = map.is_device() && argument.is_some_and(|argument| argument.users().len() > 0);
    (map.compilation.offloads() || is_used_by_kernel).then_some(())?;
    map.failure(Rule::OmpMap, "'omp.map.info' op Unhandled capture kind")
        .note(None, format_args!("`{kind}` is not implemented; use `ByRef` or `ByCopy`"))
        .emit()
}

fn members(map: &Site<'_>, listed: &FxHashSet<ir::ValueId>) -> Checked {
    let missing =
        map.op.operand_group("members").find(|member| !listed.contains(&member.id)).filter(|_| map.is_final())?;
    map.failure(Rule::OmpMap, "a member of this map is not listed beside it in `map_entries`, so translation crashes")
        .note(missing.range(), "list this map too")
        .emit()
}

fn mapper(map: &Site<'_>) -> Checked {
    let mapper = declaration(map.op, map.op.attr("mapper_id")?, op_name!("omp.declare_mapper"))?;
    let info = mapper.body()?.last().filter(|last| last.is(op_name!("omp.declare_mapper.info")))?;
    let is_map = |op: Op<'_>| op.is(op_name!("omp.map.info"));
    let other = info.operands().find(|entry| !entry.defining_op().is_some_and(is_map))?;
    map.failure(Rule::OmpMap, "a mapper that is in use lists something other than a map, so translation crashes")
        .at(info.range())
        .note(other.range(), "pass this through an omp.map.info")
        .emit()
}

pub fn used_as_value(site: &Site<'_>) -> Checked {
    let user = site.op.result_at(0)?.users().find(|user| user.dialect() == "llvm")?;
    site.failure(Rule::OmpOperand, format_args!("the result of '{}' has no value in LLVM IR", site.op.name()))
        .note(user.range(), "use the variable itself here")
        .emit()
}

//! The ops that each do one step of a data clause.

use std::sync::LazyLock;

use ir::{Checked, Op, OpMap, OpName, def_name, ensure, ensure_plain, op_name, op_set};
use verify::Hooks;

use crate::enum_attrs::{cases_of, keyword};
use crate::pointers::{is_mappable, is_pointer};
use crate::related_ops::declaration;

/// An op, its name in messages, the clauses that it may come from without their `acc_`, and the modifiers it takes.
type Step = (&'static str, &'static str, &'static [&'static str], &'static [&'static str]);

const DELETED: &[&str] = &[
    "copyin",
    "copyin_readonly",
    "create",
    "create_zero",
    "declare_device_resident",
    "declare_link",
    "delete",
    "no_create",
    "present",
];

const PRIVATE_STEPS: &[Step] = &[
    ("acc.private", "private", &["private"], &[]),
    ("acc.firstprivate", "firstprivate", &["firstprivate"], &[]),
    ("acc.firstprivate_map", "firstprivate", &["firstprivate"], &[]),
    ("acc.reduction", "reduction", &["reduction"], &[]),
];

const WHOLE_CLAUSES: &[Step] = &[
    ("acc.attach", "attach", &["attach"], &[]),
    ("acc.declare_device_resident", "device_resident", &["declare_device_resident"], &[]),
    ("acc.declare_link", "link", &["declare_link"], &[]),
    ("acc.deviceptr", "deviceptr", &["deviceptr"], &[]),
    ("acc.nocreate", "no_create", &["no_create"], &[]),
    ("acc.present", "present", &["present"], &[]),
];

const CLAUSE_PARTS: &[Step] = &[
    ("acc.cache", "cache", &["cache", "cache_readonly"], &["readonly"]),
    ("acc.copyin", "copyin", &["copy", "copyin", "copyin_readonly", "reduction"], &["always", "capture", "readonly"]),
    ("acc.copyout", "copyout", &["copy", "copyout", "copyout_zero", "reduction"], &["always", "capture", "zero"]),
    ("acc.create", "create", &["copyout", "copyout_zero", "create", "create_zero"], &["always", "capture", "zero"]),
    ("acc.delete", "delete", DELETED, &["always", "capture", "readonly", "zero"]),
    ("acc.detach", "detach", &["attach", "detach"], &[]),
    ("acc.update_device", "device", &["update_device"], &[]),
    ("acc.update_host", "host", &["update_host", "update_self"], &[]),
    ("acc.use_device", "use_device", &["use_device"], &[]),
];

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Private,
    Whole,
    Part,
}

fn steps() -> impl Iterator<Item = (Family, &'static Step)> {
    let families = [(Family::Private, PRIVATE_STEPS), (Family::Whole, WHOLE_CLAUSES), (Family::Part, CLAUSE_PARTS)];
    families.into_iter().flat_map(|(family, steps)| steps.iter().map(move |step| (family, step)))
}

static STEPS: LazyLock<OpMap<(Family, &Step)>> = LazyLock::new(|| {
    let mut map = OpMap::default();
    steps().for_each(|(family, step)| map.insert_all(step.0, (family, step)));
    map
});

pub(super) fn register(hooks: &mut Hooks) {
    for (_, &(name, ..)) in steps() {
        hooks.op(name, step).complete(name);
    }
    hooks
        .op("acc.private", |op| recipe(op, op_name!("acc.private.recipe"), "private"))
        .op("acc.firstprivate", |op| recipe(op, op_name!("acc.firstprivate.recipe"), "firstprivate"))
        .op("acc.reduction", |op| recipe(op, op_name!("acc.reduction.recipe"), "reduction"))
        .op("acc.bounds", bounds)
        .complete("acc.bounds");
}

fn step(op: Op<'_>) -> Checked {
    let &(family, &(_, name, clauses, modifiers)) = STEPS.get(op.name())?;
    let is_implicit_copy = op.is(op_name!("acc.copyin")) && op.attr("implicit") == Some(ir::Attr::TRUE);
    let is_intended = |clause: &str| clauses.contains(&clause.trim_start_matches("acc_"));
    ensure_plain!(
        op,
        is_implicit_copy || keyword(op, "dataClause").is_none_or(is_intended),
        "data clause associated with {name} operation must match its intent{}",
        if family == Family::Part { " or specify original clause this operation was decomposed from" } else { "" }
    );
    if !op_set!["acc.delete", "acc.detach"].contains(op.name()) {
        let ty = op.operand("var")?.ty();
        let is_self = op.type_attr("varType")? == ty && is_pointer(op.cx(), ty).unwrap_or(ty.is_memref(op.cx()));
        ensure_plain!(op, !is_self, "varType must capture the element type of var");
        let on_device = op.result_at(0).or_else(|| op.operand("accVar"))?;
        ensure_plain!(op, family == Family::Private || on_device.ty() == ty, "input and output types must match");
    }
    let Some(given) = op.enum_attr("modifiers").map(i64::cast_unsigned).filter(|given| *given != 0) else {
        return Some(());
    };
    ensure_plain!(op, !modifiers.is_empty(), "no data clause modifiers are allowed");
    let spec = cases_of(op.cx(), def_name!("acc.data_clause_modifier"))?;
    let others = modifiers.iter().filter_map(|name| spec.value_of(name)).fold(given, |rest, bits| rest & !bits);
    let shown = || syntax::show_enum(spec, others).to_string();
    ensure_plain!(op, others == 0, "invalid data clause modifiers: {}", shown().trim_matches('"'));
    Some(())
}

fn recipe(op: Op<'_>, wanted: OpName, clause: &str) -> Checked {
    // A mappable type knows how to make a private copy of itself.
    if clause != "reduction" && is_mappable(op.cx(), op.operand("var")?.ty())? {
        return Some(());
    }
    let Some(name) = op.attr("recipe") else { return op.op_error(format_args!("recipe expected for {clause}")).emit() };
    let is_declared = declaration(op, name, wanted).is_some();
    ensure!(op, is_declared, "expected symbol reference {} to point to a {clause} declaration", name.show(op.cx()));
    Some(())
}

fn bounds(op: Op<'_>) -> Checked {
    ensure_plain!(op, op.operand("extent").or(op.operand("upperbound")).is_some(), "expected extent or upperbound.");
    Some(())
}

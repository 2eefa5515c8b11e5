//! `#nvvm.target`, what it allows in a module, and the attributes of kernels.

use ir::{Attr, AttrKind, Checked, Context, Op, Type, def_name, ensure, ensure_plain, op_name};
use verify::Slot;

use crate::Hooks;
use crate::attr_classes::is_integer_attr;
use crate::requirements::first_fault;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.syntax.verify_attr("nvvm.target", verify_target);
    let registers = ["tid", "ntid", "ctaid", "nctaid", "clusterid", "nclusterid", "cluster.ctaid", "cluster.nctaid"];
    let axes = registers.into_iter().flat_map(|name| ["x", "y", "z"].map(|axis| [name, ".", axis].concat()));
    let scalars = ["cluster.ctarank", "cluster.nctarank", "gridid", "laneid", "nsmid", "nwarpid", "smid", "warpid"];
    let names = axes.chain(scalars.into_iter().chain(["warpsize"]).map(str::to_owned));
    let ranged: ir::HookedOps = names.map(|name| ir::OpName::new(&["nvvm.read.ptx.sreg.", &name].concat())).collect();
    hooks
        .verify
        .op(&ranged, range)
        .complete(ranged)
        .op("gpu.module", oldest_chip)
        .op_trait("NVVMRequiresSM", chip_has_op)
        .op_trait("NVVMRequiresSMa", chip_has_op)
        .dialect_attribute("nvvm", attribute)
        .slot_attribute("nvvm", argument_attribute);
}

fn verify_target(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let &[level, triple, chip, _, _, files, _] = params else { return Ok(()) };
    let is_given = |text: Option<Attr>| text.and_then(|text| text.as_str(cx)) != Some("");
    let files = files.and_then(|files| files.as_array(cx)).unwrap_or_default();
    first_fault([
        (
            level.and_then(|level| level.as_int(cx)).is_none_or(|level| (0..=3).contains(&level)),
            "The optimization level must be a number between 0 and 3.",
        ),
        (is_given(triple), "The target triple cannot be empty."),
        (is_given(chip), "The target chip cannot be empty."),
        (files.iter().all(|file| file.as_bytes(cx).is_some()), "All the elements in the `link` array must be strings."),
    ])
}

fn range(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let &[Some(lower), Some(upper), Some(ty)] = &*op.attr("range")?.instance(cx)?.params else { return None };
    let largest = u64::MAX.checked_shr(64_u32.checked_sub(ty.as_type(cx)?.integer_width(cx)?)?)?;
    ensure!(
        op,
        lower != upper || matches!(lower.as_int(cx)?, -1 | 0),
        "invalid range attribute: Lower == Upper, but they aren't min (0) or max ({largest}) value! This is an invalid \
         constant range."
    );
    Some(())
}

/// The name and the version of each chip that a `gpu.module` is checked against.
fn chips(module: Op<'_>) -> impl Iterator<Item = (&str, u32)> {
    let cx = module.cx();
    let targets = module.array_attr("targets").unwrap_or_default().iter();
    let checked = targets.filter(move |target| {
        target.is(cx, def_name!("nvvm.target")) && target.param(cx, "verifyTarget") != Some(Attr::FALSE)
    });
    checked.filter_map(move |target| {
        let chip = target.param(cx, "chip")?.as_str(cx)?;
        Some((chip, chip.get(3..)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?))
    })
}

fn oldest_chip(op: Op<'_>) -> Checked {
    ensure_plain!(op, chips(op).all(|(_, version)| version >= 20), "Minimum NVVM target SM version is sm_20");
    Some(())
}

fn chip_has_op(op: Op<'_>) -> Checked {
    let required = op.spec()?.traits.iter().find(|it| it.name.starts_with("NVVMRequiresSM"))?;
    let versions = || required.arguments.iter().filter_map(|version| version.parse::<u32>().ok());
    for (chip, version) in op.ancestors().filter(|outer| outer.is(op_name!("gpu.module"))).flat_map(chips) {
        let is_supported = match required.name.ends_with('a') {
            true => chip.ends_with('a') && versions().any(|exact| exact == version),
            false => versions().all(|least| least <= version),
        };
        ensure!(op, is_supported, "is not supported on {chip}");
    }
    Some(())
}

fn attribute(op: Op<'_>, name: &str, value: Attr) -> Checked {
    let kind = value.kind(op.cx());
    let (holds, rule) = match name {
        "nvvm.kernel" => {
            ensure_plain!(op, op.is(op_name!("llvm.func")), "'{name}' attribute attached to unexpected op");
            return Some(());
        }
        "nvvm.maxntid" | "nvvm.reqntid" | "nvvm.cluster_dim" => (
            matches!(kind, AttrKind::DenseArray { element: Type::I32, values } if (1..=3).contains(&values.len())),
            "integer array with maximum 3 index",
        ),
        "nvvm.minctasm" | "nvvm.maxnreg" | "nvvm.cluster_max_blocks" => {
            (is_integer_attr(op.cx(), value), "integer constant")
        }
        "nvvm.blocksareclusters" => (
            op.has_attr("nvvm.reqntid") && op.has_attr("nvvm.cluster_dim"),
            "used along with 'nvvm.reqntid' and 'nvvm.cluster_dim'",
        ),
        _ => return Some(()),
    };
    ensure_plain!(op, holds, "'\"{name}\"' attribute must be {rule}");
    Some(())
}

fn argument_attribute(op: Op<'_>, slot: Slot, name: &str, value: Attr) -> Checked {
    let (Slot::Argument(index), "nvvm.grid_constant") = (slot, name) else { return Some(()) };
    ensure_plain!(op, op.has_attr("nvvm.kernel"), "'\"{name}\"' attribute must be present only on kernel arguments");
    ensure_plain!(op, value == Attr::UNIT, "'\"{name}\"' must be a unit attribute");
    let is_copied = op.array_attr("arg_attrs")?.get(index)?.entry(op.cx(), "llvm.byval").is_some();
    ensure_plain!(op, is_copied, "'\"{name}\"' attribute requires the argument to also have attribute 'llvm.byval'");
    Some(())
}

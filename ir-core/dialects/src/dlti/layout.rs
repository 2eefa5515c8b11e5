//! What makes a data layout valid on an op.

use ir::{Attr, AttrKind, Checked, Context, DefName, Op, OpName, Type, def_name, ensure_plain};
use rustc_hash::FxHashMap;

use super::{Entry, entries};
use crate::attr_classes::is_integer_attr;

pub(super) fn check_attribute(op: Op<'_>, name: &str, value: Attr) -> Checked {
    if !matches!(name, "dlti.dl_spec" | "dlti.target_system_spec" | "dlti.map") {
        return op.error(format_args!("attribute '{name}' not supported by dialect")).emit();
    }
    ensure_plain!(op, value.is(op.cx(), DefName::new(name)), "'{name}' is expected to be a #{name} attribute");
    if name == "dlti.dl_spec" && op.is(OpName::MODULE) { check_layout(op) } else { Some(()) }
}

/// The entries of an op's own layout. A module's may be in any attribute.
fn layout<'a>(op: Op<'a>) -> impl Iterator<Item = Entry> + Clone + use<'a> {
    let cx = op.cx();
    let attrs = op.data().attrs().iter().filter(|(name, _)| op.is(OpName::MODULE) || name.text(cx) == "dlti.dl_spec");
    let params = attrs.filter_map(|(_, value)| value.params_of(cx, def_name!("dlti.dl_spec"))).next();
    entries(cx, params.unwrap_or_default()).filter(|entry| entry.whole.is_exact())
}

pub(super) fn check_layout(op: Op<'_>) -> Checked {
    let cx = op.cx();
    layout(op).try_for_each(|entry| entry.key.as_type(cx).map_or(Some(()), |ty| check_type_entry(op, ty, entry)))?;
    layout(op)
        .try_for_each(|entry| entry.key.as_str(cx).map_or(Some(()), |name| check_named_entry(op, name, entry)))?;

    let own: FxHashMap<Attr, Attr> = layout(op).map(|entry| (entry.key, entry.value)).collect();
    let clashes = |outer: Entry| own.get(&outer.key).is_some_and(|&inner| !combines(cx, outer, inner));
    let mut holders = op.ancestors().filter(|op| op.is(OpName::MODULE) || op.has_trait("DataLayoutOpInterface"));
    let Some(outer) = holders.find(|&outer| layout(outer).any(clashes)) else { return Some(()) };
    op.error("data layout does not combine with layouts of enclosing ops")
        .note(outer.range(), "enclosing op with data layout")
        .emit()
}

/// Whether an inner layout may give `inner` to the key of an outer entry.
fn combines(cx: &Context, outer: Entry, inner: Attr) -> bool {
    let Some(ty) = outer.key.as_type(cx) else {
        // Another dialect's key is combined by that dialect.
        let dialect = outer.key.as_str(cx).and_then(|name| name.split_once('.')).map(|(dialect, _)| dialect);
        return outer.value == inner
            || dialect.is_some_and(|name| name != "dlti" && cx.registry.dialect(name).is_some());
    };
    let divides = |new: i64, old: i64| old.checked_rem(new).is_none_or(|rest| rest == 0 && old >= new);
    match (numbers(cx, outer.value, 1..=4).as_deref(), numbers(cx, inner, 1..=4).as_deref()) {
        (Some(&[old_size, old, ..]), Some(&[size, new, ..])) if ty.is(cx, def_name!("llvm.ptr")) => {
            size == old_size && divides(new, old)
        }
        (Some(&[old, ..]), Some(&[new, ..])) if ty.is(cx, def_name!("llvm.struct")) => divides(new, old),
        _ => true,
    }
}

fn check_named_entry(op: Op<'_>, name: &str, entry: Entry) -> Checked {
    // Whether MLIR asks another dialect about its key depends on whether anything else has loaded that dialect.
    match name.strip_prefix("dlti.") {
        Some("endianness") => {
            let is_known = matches!(entry.value.as_str(op.cx()), Some("big" | "little"));
            ensure_plain!(op, is_known, "'{name}' data layout entry is expected to be either 'big' or 'little'");
        }
        Some("default_memory_space" | "alloca_memory_space" | "program_memory_space" | "global_memory_space")
        | Some("stack_alignment" | "function_pointer_alignment" | "legal_int_widths" | "mangling_mode")
        | None => {}
        Some(_) => return op.error(format_args!("unknown data layout entry name: {name}")).emit(),
    }
    Some(())
}

/// The elements of a `dense<...>` of integers, if there are as many as wanted.
fn numbers(cx: &Context, value: Attr, wanted: std::ops::RangeInclusive<usize>) -> Option<Vec<i64>> {
    value.as_dense_ints(cx).filter(|numbers| wanted.contains(&numbers.len())).map(Iterator::collect)
}

fn check_type_entry(op: Op<'_>, ty: Type, entry: Entry) -> Checked {
    let cx = op.cx();
    let (key, whole) = (ty.quoted(cx), entry.whole.show(cx));
    let element = match entry.value.kind(cx) {
        AttrKind::DenseElements { ty, .. } => ty.element(cx),
        _ => None,
    };
    if ty == Type::INDEX {
        let is_integer = is_integer_attr(cx, entry.value);
        ensure_plain!(op, is_integer, "expected integer attribute in the data layout entry for {key}");
        return Some(());
    }
    if ty.bit_width(cx).is_some() {
        ensure_plain!(
            op,
            element == Some(Type::I64),
            "expected a dense i64 elements attribute in the data layout entry {whole}"
        );
        let Some(alignments) = numbers(cx, entry.value, 1..=2) else {
            return op.error(format_args!("expected 1 or 2 elements in the data layout entry {whole}")).emit();
        };
        let message = "preferred alignment is expected to be greater than or equal to the abi alignment";
        ensure_plain!(op, is_ascending(&alignments), "{message} in data layout entry {whole}");
        return Some(());
    }
    let Some(instance) = ty.instance(cx) else { return op.error("unexpected data layout for a built-in type").emit() };
    let has_layout = cx.registry.type_def(instance.def).is_none_or(|def| def.has_trait("DataLayoutTypeInterface"));
    ensure_plain!(op, has_layout, "data layout specified for a type that does not support it");

    if instance.def == def_name!("ptr.ptr") {
        let is_spec = entry.value.is(cx, def_name!("ptr.spec"));
        ensure_plain!(op, is_spec, "expected layout attribute for {key} to be a #ptr.spec attribute");
    }
    let is_pointer = instance.def == def_name!("llvm.ptr");
    if !is_pointer && instance.def != def_name!("llvm.struct") {
        return Some(());
    }
    let (counts, wanted, noun) =
        if is_pointer { (3..=4, "with 3 or 4", "parameters") } else { (1..=2, "of 1 or 2", "entries") };
    let Some(numbers) = numbers(cx, entry.value, counts) else {
        let message = format_args!(
            "expected layout attribute for {key} to be a dense integer elements attribute {wanted} elements"
        );
        return op.error(message).emit();
    };
    ensure_plain!(op, element?.integer_width(cx) == Some(64), "expected i64 {noun} for {key}");
    if !is_pointer {
        let is_named = ty.param(cx, "name").and_then(|name| name.as_bytes(cx)).is_some_and(|name| !name.is_empty());
        let has_members = ty.param(cx, "body").and_then(|body| body.as_array(cx)).is_some_and(|body| !body.is_empty());
        ensure_plain!(op, !is_named && !has_members, "unexpected layout attribute for struct {key}");
    }
    let alignments = if is_pointer { &numbers[1..3] } else { &numbers };
    ensure_plain!(
        op,
        is_ascending(alignments),
        "preferred alignment is expected to be at least as large as ABI alignment"
    );
    Some(())
}

fn is_ascending(alignments: &[i64]) -> bool {
    alignments.is_sorted_by_key(|alignment| alignment.cast_unsigned())
}

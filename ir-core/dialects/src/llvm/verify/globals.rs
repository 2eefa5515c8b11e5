//! What stands at the level of a module, and references to it.

use ir::{
    Attr, AttrKind, Block, Checked, Context, DenseData, Op, Rule, Traits, Type, def_name, ensure, ensure_plain, op_name,
};
use rustc_hash::FxHashSet;
use verify::Hooks;

use super::constants::holds_string;
use super::{function_type, is_target_type, lacks_zero};
use crate::llvm::keywords::LINKAGE;
use crate::llvm::types;
use crate::related_ops::declaration;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("llvm.mlir.global", global)
        .regions("llvm.mlir.global", global_initializer)
        .op("llvm.mlir.alias", alias)
        .regions("llvm.mlir.alias", alias_initializer)
        .op("llvm.mlir.ifunc", indirect_linkage)
        .symbol_uses("llvm.mlir.ifunc", resolver)
        .regions("llvm.comdat", comdat_body)
        .op("llvm.mlir.global_ctors", |op| structors(op, "ctors"))
        .op("llvm.mlir.global_dtors", |op| structors(op, "dtors"))
        .symbol_uses("llvm.mlir.global_ctors", |op| defined_functions(op, "ctors"))
        .symbol_uses("llvm.mlir.global_dtors", |op| defined_functions(op, "dtors"))
        .op(["llvm.linker_options", "llvm.module_flags"], at_module_level)
        .op("llvm.module_flags", module_flags)
        .symbol_uses("llvm.mlir.addressof", address_of)
        .symbol_uses("llvm.dso_local_equivalent", local_equivalent)
        .complete(["llvm.mlir.global", "llvm.mlir.alias", "llvm.mlir.ifunc", "llvm.comdat", "llvm.module_flags"])
        .complete(["llvm.mlir.global_ctors", "llvm.mlir.global_dtors", "llvm.linker_options"])
        .complete(["llvm.mlir.addressof", "llvm.dso_local_equivalent"]);
}

fn is_module(op: Op<'_>) -> bool {
    op.has(Traits::SYMBOL_TABLE | Traits::ISOLATED)
}

pub(super) fn module_symbol(op: Op<'_>, reference: Attr) -> Option<Op<'_>> {
    op.ancestors().find(|parent| is_module(*parent))?.lookup_symbol_inside(reference)
}

fn at_module_level(op: Op<'_>) -> Checked {
    ensure!(op, op.parent().is_none_or(is_module), "must appear at the module level");
    Some(())
}

fn module_flags(op: Op<'_>) -> Checked {
    let is_flag = |flag: &Attr| flag.is(op.cx(), def_name!("llvm.mlir.module_flag"));
    ensure!(op, op.array_attr("flags")?.iter().all(is_flag), "expected a module flag attribute");
    Some(())
}

pub(super) fn comdat(op: Op<'_>) -> Checked {
    let is_selector = |reference| declaration(op, reference, op_name!("llvm.comdat_selector")).is_some();
    if op.attr("comdat").is_none_or(is_selector) {
        Some(())
    } else {
        op.error("expected comdat symbol").rule(Rule::InvalidSymbol).emit()
    }
}

fn comdat_body(op: Op<'_>) -> Checked {
    for member in op.region_at(0)?.ops() {
        ensure_plain!(
            member,
            member.is(op_name!("llvm.comdat_selector")),
            "only comdat selector symbols can appear in a comdat region"
        );
    }
    Some(())
}

fn is_storable(cx: &Context, ty: Type) -> bool {
    if types::is_compatible_outer(cx, ty) {
        return !matches!(types::mnemonic(cx, ty), Some("void" | "token" | "metadata" | "label"));
    }
    types::is_pointer_element(cx, ty) != Some(false)
}

fn global(op: Op<'_>) -> Checked {
    let (cx, ty, value) = (op.cx(), op.type_attr("global_type")?, op.attr("value"));
    ensure!(op, is_storable(cx, ty), "expects type to be a valid element type for an LLVM global");
    at_module_level(op)?;
    let fits = value.and_then(|value| value.as_bytes(cx)).is_none_or(|text| holds_string(cx, ty, text));
    ensure!(op, fits, "requires an i8 array type of the length equal to that of the string attribute");
    ensure!(op, !lacks_zero(op, ty), "this target extension type cannot be used in a global");
    ensure!(
        op,
        value.is_none() || !is_target_type(op, ty),
        "global with target extension type can only be initialized with zero-initializer"
    );
    match LINKAGE.of(op)? {
        "common" => {
            ensure!(op, value.is_none_or(|value| might_be_zero(cx, value)), "expected zero value for 'common' linkage")
        }
        "appending" => ensure!(op, types::as_array(cx, ty).is_some(), "expected array type for 'appending' linkage"),
        _ => {}
    }
    comdat(op)?;
    let is_aligned = op.int_attr("alignment").is_none_or(|bytes| bytes.cast_unsigned().is_power_of_two());
    ensure_plain!(op, is_aligned, "alignment attribute is not a power of 2");
    Some(())
}

fn might_be_zero(cx: &Context, value: Attr) -> bool {
    let (mut pending, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = pending.pop() {
        let is_zero = match value.kind(cx) {
            AttrKind::Integer { value, .. } => *value == 0,
            AttrKind::Float { bits, ty } => ty.bit_width(cx).is_none_or(|width| bits & !(1 << (width - 1)) == 0),
            AttrKind::DenseElements { ty, data: DenseData::Bytes(bytes) } => {
                // A float may be minus zero.
                let sign = if ty.element_or_self(cx).is_float(cx) { 0x80 } else { 0 };
                bytes.iter().all(|byte| byte & !sign == 0)
            }
            AttrKind::DenseElements { data, .. } => *data == DenseData::Unread,
            AttrKind::SparseElements { values, .. } => {
                pending.push(*values);
                true
            }
            AttrKind::Array(items) => {
                pending.extend(items.iter().filter(|item| seen.insert(**item)));
                true
            }
            kind => matches!(kind, AttrKind::DenseResource { .. }),
        };
        if !is_zero {
            return false;
        }
    }
    true
}

/// The type that the initializer of a global or an alias returns, if it returns one.
fn initial_type(body: Block<'_>) -> Option<Option<Type>> {
    Some(body.last().filter(|last| last.is(op_name!("llvm.return")))?.operands().types().next())
}

fn without_effects(body: Block<'_>, message: &str) -> Checked {
    for op in body.ops() {
        let effects =
            op.spec().and_then(|spec| spec.traits.iter().find(|found| found.name == "MemoryEffectOpInterface"));
        let is_access = op.is(op_name!("llvm.load")) || op.is(op_name!("llvm.store"));
        let may_be_pure =
            effects.is_some_and(|effects| effects.arguments.iter().all(|effect| effect == "Unknown" && !is_access));
        ensure_plain!(op, may_be_pure, "{message}");
    }
    Some(())
}

fn global_initializer(op: Op<'_>) -> Checked {
    let Some(body) = op.body() else { return Some(()) };
    let (cx, wanted) = (op.cx(), op.type_attr("global_type")?);
    let Some(found) = initial_type(body)? else { return op.op_error("initializer region cannot return void").emit() };
    ensure!(
        op,
        found == wanted,
        "initializer region type {} does not match global type {}",
        found.quoted(cx),
        wanted.quoted(cx)
    );
    without_effects(body, "ops with side effects not allowed in global initializers")?;
    ensure!(op, !op.has_attr("value"), "cannot have both initializer value and region");
    Some(())
}

fn is_alias_linkage(linkage: &str) -> bool {
    matches!(linkage, "private" | "internal" | "linkonce" | "weak" | "linkonce_odr" | "weak_odr" | "external")
}

const ALIAS_LINKAGES: &str = "available options: private, internal, linkonce, weak, linkonce_odr, weak_odr";

fn alias(op: Op<'_>) -> Checked {
    ensure!(
        op,
        is_storable(op.cx(), op.type_attr("alias_type")?),
        "expects type to be a valid element type for an LLVM global alias"
    );
    let linkage = LINKAGE.of(op)?;
    ensure!(
        op,
        is_alias_linkage(linkage) || linkage == "available_externally",
        "'{linkage}' linkage not supported in aliases, {ALIAS_LINKAGES}, external or available_externally"
    );
    Some(())
}

fn alias_initializer(op: Op<'_>) -> Checked {
    let body = op.body()?;
    ensure!(
        op,
        initial_type(body)?.is_some_and(|ty| types::is_pointer(op.cx(), ty)),
        "initializer region must always return a pointer"
    );
    without_effects(body, "ops with side effects are not allowed in alias initializers")
}

/// The symbols whose addresses the initializer of an alias takes.
fn aliased(alias: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    let addresses = alias.walk().filter(|op| op.is(op_name!("llvm.mlir.addressof")));
    addresses.filter_map(|op| module_symbol(op, op.attr("global_name")?))
}

fn indirect_linkage(op: Op<'_>) -> Checked {
    let linkage = LINKAGE.of(op)?;
    ensure!(
        op,
        is_alias_linkage(linkage),
        "'{linkage}' linkage not supported in ifuncs, {ALIAS_LINKAGES}, or external linkage"
    );
    Some(())
}

fn resolver(op: Op<'_>) -> Checked {
    /// Aliases can form a cycle.
    const LONGEST_CHAIN: usize = 64;
    let (cx, mut resolver) = (op.cx(), module_symbol(op, op.attr("resolver")?));
    for _ in 0..LONGEST_CHAIN {
        let Some(alias) = resolver.filter(|found| found.is(op_name!("llvm.mlir.alias"))) else { break };
        resolver = Some(aliased(alias).next()?);
    }
    let Some(function) = resolver.filter(|found| found.is(op_name!("llvm.func"))) else {
        return op.op_error("must have a function resolver").rule(Rule::InvalidSymbol).emit();
    };
    ensure!(
        op,
        function.body().is_some() && LINKAGE.of(function)? != "available_externally",
        "resolver must be a definition"
    );
    ensure!(op, types::is_pointer(cx, function_type(function)?.result), "resolver must return a pointer");
    let space = types::address_space(cx, op.type_attr("resolver_type")?).map(i64::from);
    ensure!(op, space == Some(op.int_attr("address_space").unwrap_or_default()), "resolver has incorrect type");
    Some(())
}

fn structors(op: Op<'_>, list: &str) -> Checked {
    let (cx, data) = (op.cx(), op.array_attr("data")?);
    let is_datum = |item: &Attr| matches!(item.as_symbol_ref(cx), Some([_])) || item.is(cx, def_name!("llvm.zero"));
    ensure_plain!(op, data.iter().all(is_datum), "data element must be symbol or #llvm.zero");
    let is_even = op.array_attr(list)?.len() == data.len() && op.array_attr("priorities")?.len() == data.len();
    ensure_plain!(op, is_even, "{list}, priorities, and data must have the same number of elements");
    Some(())
}

fn defined_functions(op: Op<'_>, list: &str) -> Checked {
    for reference in op.array_attr(list)? {
        let fault = match declaration(op, *reference, op_name!("llvm.func")) {
            Some(function) if function.body().is_some() => continue,
            Some(_) => "have a definition",
            None => "reference a valid LLVM function",
        };
        return op
            .op_error(format_args!("'{}' does not {fault}", reference.symbol_leaf(op.cx())?))
            .rule(Rule::InvalidSymbol)
            .emit();
    }
    Some(())
}

fn address_of(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let space = match module_symbol(op, op.attr("global_name")?) {
        Some(found) if found.is(op_name!("llvm.func")) || found.is(op_name!("llvm.mlir.ifunc")) => return Some(()),
        Some(found) if found.is(op_name!("llvm.mlir.global")) => {
            found.int_attr("addr_space").unwrap_or_default() as u32
        }
        Some(found) if found.is(op_name!("llvm.mlir.alias")) => {
            types::address_space(cx, initial_type(found.body()?)??)?
        }
        _ => {
            let kinds = "'llvm.mlir.global', 'llvm.mlir.alias' or 'llvm.func' or 'llvm.mlir.ifunc'";
            return op
                .op_error(format_args!("must reference a global defined by {kinds}"))
                .rule(Rule::InvalidSymbol)
                .emit();
        }
    };
    let found = types::address_space(cx, op.result_at(0)?.ty())?;
    ensure!(op, found == space, "pointer address space must match address space of the referenced global or alias");
    Some(())
}

fn local_equivalent(op: Op<'_>) -> Checked {
    let is_callable = |found: &Op<'_>| found.is(op_name!("llvm.func")) || found.is(op_name!("llvm.mlir.alias"));
    let Some(target) = module_symbol(op, op.attr("function_name")?).filter(is_callable) else {
        return op
            .op_error("must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'")
            .rule(Rule::InvalidSymbol)
            .emit();
    };
    let is_data =
        target.is(op_name!("llvm.mlir.alias")) && aliased(target).any(|found| found.is(op_name!("llvm.mlir.global")));
    ensure!(op, !is_data, "must reference an alias to a function");
    ensure!(op, LINKAGE.of(target)? != "extern_weak", "target function with 'extern_weak' linkage not allowed");
    Some(())
}

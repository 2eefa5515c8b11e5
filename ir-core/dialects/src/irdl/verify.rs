//! The verifiers of `irdl`.

use std::fmt::Display;

use ir::{Checked, Op, Rule, ensure, ensure_plain, op_name, op_set};
use rustc_hash::FxHashMap;
use verify::Hooks;

use crate::related_ops::enclosing;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.whole_ops(&[
        ("irdl.attribute", |op| definition_name(op, "#", "attribute")),
        ("irdl.attributes", attributes),
        ("irdl.base", base),
        ("irdl.dialect", dialect),
        ("irdl.operands", |op| counted_values(op, "operand")),
        ("irdl.operation", |op| definition_name(op, "", "operation")),
        ("irdl.parameters", |op| named_values(op, "parameter")),
        ("irdl.region", region),
        ("irdl.regions", |op| named_values(op, "region")),
        ("irdl.results", |op| counted_values(op, "result")),
        ("irdl.type", |op| definition_name(op, "!", "type")),
    ]);
    hooks
        .regions("irdl.operation", distinct_names)
        .symbol_uses("irdl.base", |op| names_definition(op, "base_ref"))
        .symbol_uses("irdl.parametric", |op| names_definition(op, "base_type"))
        .complete("irdl.parametric")
        .op_trait("VerifyConstraintInterface", |_| Some(()))
        .op_trait("VerifyRegionInterface", |_| Some(()));
}

fn snake_case(op: Op<'_>, name: &[u8], whose: impl Display) -> Checked {
    ensure_plain!(op, !name.is_empty(), "name of {whose} is empty");
    let mut previous = b'_';
    for &byte in name {
        let fault = match (std::mem::replace(&mut previous, byte), byte) {
            (b'_', b'_') => "should not contain leading or double underscores",
            (_, b'_' | b'a'..=b'z' | b'0'..=b'9') => continue,
            (_, b'A'..=b'Z') => "should not contain uppercase letters",
            _ => "must contain only lowercase letters, digits and underscores",
        };
        return op.error(format_args!("name of {whose} {fault}")).emit();
    }
    Some(())
}

fn definition_name(op: Op<'_>, sigil: &str, kind: &str) -> Checked {
    let name = op.attr("sym_name")?.as_bytes(op.cx())?;
    snake_case(op, name.strip_prefix(sigil.as_bytes()).unwrap_or(name), kind)
}

fn dialect(op: Op<'_>) -> Checked {
    let name = op.symbol_name()?;
    let is_namespace = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.chars().all(|next| next.is_ascii_alphanumeric() || matches!(next, '_' | '$'));
    ensure!(op, is_namespace, "invalid dialect name");
    definition_name(op, "", "dialect")
}

fn named_values(op: Op<'_>, kind: &str) -> Checked {
    let (names, count) = (op.array_attr("names")?, op.operands().len());
    ensure!(
        op,
        names.len() == count,
        "the number of {kind}s and their names must be the same, but got {count} and {} respectively",
        names.len()
    );
    let mut positions = FxHashMap::default();
    for (index, name) in names.iter().enumerate() {
        snake_case(op, name.as_bytes(op.cx())?, format_args!("{kind} #{index}"))?;
        let first = *positions.entry(name).or_insert(index);
        ensure!(op, first == index, "name of {kind} #{index} is a duplicate of the name of {kind} #{first}");
    }
    Some(())
}

fn counted_values(op: Op<'_>, kind: &str) -> Checked {
    let variadicities = op.attr("variadicity")?.param(op.cx(), "value").and_then(|list| list.as_array(op.cx()));
    let (count, found) = (op.operands().len(), variadicities.unwrap_or_default().len());
    ensure!(
        op,
        count == found,
        "the number of {kind}s and their variadicities must be the same, but got {count} and {found} respectively"
    );
    named_values(op, kind)
}

/// Operands, results and regions share one namespace.
fn distinct_names(op: Op<'_>) -> Checked {
    let (lists, mut owners) = (op_set!["irdl.operands", "irdl.regions", "irdl.results"], FxHashMap::default());
    for list in op.region_at(0)?.ops().filter(|child| lists.contains(child.name())) {
        for name in list.array_attr("names")? {
            let first = *owners.entry(name).or_insert(list.name());
            ensure!(
                op,
                first == list.name(),
                "contains a value named '{}' for both its {} and {}",
                name.as_str(op.cx())?,
                first.mnemonic(),
                list.name().mnemonic()
            );
        }
    }
    Some(())
}

fn attributes(op: Op<'_>) -> Checked {
    let (names, values) = (op.array_attr("attributeValueNames")?.len(), op.operands().len());
    ensure!(
        op,
        names == values,
        "the number of attribute names and their constraints must be the same but got {names} and {values} respectively"
    );
    Some(())
}

fn base(op: Op<'_>) -> Checked {
    ensure!(
        op,
        op.has_attr("base_name") != op.has_attr("base_ref"),
        "the base type or attribute should be specified by either a name or a reference"
    );
    ensure!(
        op,
        op.str_attr("base_name")?.starts_with(['!', '#']),
        "the base type or attribute name should start with '!' or '#'"
    );
    Some(())
}

/// The reference starts outside the dialect that it is written in.
fn names_definition(op: Op<'_>, attribute: &str) -> Checked {
    let (reference, dialect) = (op.attr(attribute)?, enclosing(op, op_name!("irdl.dialect"))?);
    let fault = match dialect.parent()?.lookup_symbol(reference) {
        Some(found) if op_set!["irdl.attribute", "irdl.type"].contains(found.name()) => return Some(()),
        Some(found) => format!("does not refer to a type or attribute definition (refers to '{}')", found.name_text()),
        None => "not found".to_owned(),
    };
    op.op_error(format_args!("symbol '{}' {fault}", reference.show(op.cx()))).rule(Rule::InvalidSymbol).emit()
}

fn region(op: Op<'_>) -> Checked {
    let blocks = op.int_attr("numberOfBlocks")?;
    ensure!(op, blocks >= 1, "the number of blocks is expected to be >= 1 but got {blocks}");
    Some(())
}

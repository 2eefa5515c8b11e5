//! The symbols of a file, nested as their tables are. The bodies of functions are never entered.

use document::Document;
use ir::{OpId, TextRange, Traits};

use super::code::Code;

pub struct OutlineItem {
    /// Never blank, which editors refuse.
    pub name: String,
    pub op_name: String,
    pub kind: OutlineKind,
    pub range: TextRange,
    /// Always inside `range`.
    pub name_range: TextRange,
    pub children: Vec<OutlineItem>,
}

pub enum OutlineKind {
    Table,
    Function,
    Other,
}

pub fn outline(document: &Document) -> Vec<OutlineItem> {
    let sections = document.analysis().sections().iter().map(|section| Code::new(document, section));
    super::dumps::group_by_pass(document, sections.flat_map(|code| items_in(code, code.ir.root())).collect())
}

fn items_in(code: Code<'_>, table: OpId) -> Vec<OutlineItem> {
    let ops = code.ir.blocks_of(table).flat_map(|block| code.ir.ops_in(block));
    ops.filter_map(|op| item(code, op)).collect()
}

fn item(code: Code<'_>, op: OpId) -> Option<OutlineItem> {
    let children = if code.may_be_table(op) { items_in(code, op) } else { Vec::new() };
    with_children(code, op, children)
}

/// A symbol or a table, without what it holds.
pub(super) fn describe(code: Code<'_>, op: OpId) -> Option<OutlineItem> {
    with_children(code, op, Vec::new())
}

fn with_children(code: Code<'_>, op: OpId, children: Vec<OutlineItem>) -> Option<OutlineItem> {
    let (symbol, is_table) = (code.symbol_name(op), code.is_table(op) || !children.is_empty());
    if symbol.is_none() && !is_table {
        return None;
    }
    let op_name = code.op_name(op).to_owned();
    let name = symbol.map(String::from_utf8_lossy).filter(|name| !name.trim().is_empty());
    let is_function = code.cx.registry.traits(code.ir[op].name).contains(Traits::FUNCTION);
    Some(OutlineItem {
        name: name.map_or_else(|| format!("<{op_name}>"), String::from),
        op_name,
        kind: match (is_function, is_table) {
            (true, _) => OutlineKind::Function,
            (_, true) => OutlineKind::Table,
            _ => OutlineKind::Other,
        },
        range: code.in_file(code.ir.span(op)?.range),
        name_range: code.in_file(code.symbol_name_range(op).unwrap_or_else(|| code.ir.name_range(op))),
        children,
    })
}

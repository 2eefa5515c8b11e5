//! Hover and completion for clauses. All that they know of a clause comes from its operand structure.

use dialects::omp::Clause;
use ir::spec::ClauseField;
use ir::{TextRange, View};
use lowering::openmp::way_around_clause;

use super::header::{Header, argument_order};
use crate::ide::code::Code;

/// The range of the keyword at `offset`, its clause's structure, and paragraphs about it.
pub fn clause_hover(code: Code<'_>, offset: u32) -> Option<(TextRange, String, Vec<String>)> {
    let (header, view) = (Header::at(code, offset)?, View::new(code.cx, code.ir));
    let (keyword, range) = header.keywords().find(|(_, range)| range.touches(offset))?;
    let op = view.op(header.op);
    let clause = Clause::all(op).find(|clause| clause.keywords().any(|own| own == keyword))?;
    let fields: String = clause.spec.fields.iter().map(|field| format!("\n  {}", declaration(field))).collect();
    let summary = clause.spec.origin.iter().map(|origin| origin.summary.clone()).filter(|text| !text.is_empty());
    let refusal = way_around_clause(op, &clause.spec.name)
        .map(|way_out| format!("Translation to LLVM IR refuses this on {}: {way_out}.", op.name()));
    Some((range, format!("{}ClauseOps{fields}", clause.spec.name), summary.chain(refusal).collect()))
}

/// The keywords that can still be written in place of `word`, each with a line about it. Unset outside a header.
pub fn clauses_allowed_at(code: Code<'_>, word: TextRange) -> Option<Vec<(String, String)>> {
    let header = Header::at(code, word.start).filter(|header| header.is_between_clauses(word.start))?;
    let view = View::new(code.cx, code.ir);
    let op = view.op(header.op);
    let written: Vec<_> = header.keywords().filter(|(_, range)| range.start != word.start).collect();
    // The format of a data op has `map_entries` as an ordinary clause.
    let by_format = |keyword: &str| {
        Clause::all(op).any(|clause| clause.has_format() && clause.keywords().any(|own| own == keyword))
    };
    let order = |keyword: &str| argument_order(keyword).filter(|_| !by_format(keyword));
    let fits = |keyword: &&str| {
        written.iter().all(|&(other, range)| {
            let (first, second) = if range.start < word.start { (other, *keyword) } else { (*keyword, other) };
            let is_known = by_format(other) || argument_order(other).is_some();
            other != *keyword && (!is_known || order(first) <= order(second))
        })
    };
    let mut allowed = Vec::new();
    for clause in Clause::all(op) {
        let fields: Vec<_> = clause.spec.fields.iter().map(declaration).collect();
        let warning = if way_around_clause(op, &clause.spec.name).is_some() { " (not translated)" } else { "" };
        let detail = format!("{}{warning}", fields.join(", "));
        allowed.extend(clause.keywords().filter(fits).map(|keyword| (keyword.to_owned(), detail.clone())));
    }
    Some(allowed)
}

/// `name: Element[][2, 3]`, with a pair of brackets for each rank. The innermost holds the declared shape.
fn declaration(field: &ClauseField) -> String {
    let element = field.element_type.rsplit("::").next().unwrap_or_default();
    let shape = if field.shape.is_empty() { String::new() } else { format!("{:?}", field.shape) };
    let lists = (field.rank as usize).saturating_sub(usize::from(!shape.is_empty()));
    format!("{}: {element}{}{shape}", field.name, "[]".repeat(lists))
}

//! Quick fixes that take a search. They are worked out when an editor asks, so that analysis never pays for them.

use document::Document;
use ir::{BlockId, Diagnostic, Fix, Name, OpFlags, OpId, OpInfo, Owner, Rule, TextRange, Traits, Type, ValueId};
use syntax::Tok;

use super::actions::{Action, Selection};
use super::code::{Code, shortened};
use super::completion::similar_names;
use super::op_text::OwnText;
use super::target::Target;

const LONGEST_TYPE: usize = 1000;
/// Of one selection.
const MOST_DIAGNOSTICS: usize = 20;

pub(super) fn searched_fixes(selection: &Selection<'_>) -> Vec<Action> {
    let actions = |found| fixes_for(selection.document, found).into_iter().map(move |fix| Action::fixing(found, fix));
    let found: Vec<Action> = selection.diagnostics.iter().take(MOST_DIAGNOSTICS).flat_map(actions).collect();
    if found.is_empty() { misspelt_at_cursor(selection).unwrap_or_default() } else { found }
}

/// MLIR accepts a misspelt optional attribute as a discardable one, and nobody checks the symbols of an opaque op.
fn misspelt_at_cursor(selection: &Selection<'_>) -> Option<Vec<Action>> {
    let (code, offset) = Code::at(selection.document, selection.range.start);
    let op = code.ir.op_at(offset)?;
    let suspects =
        suspects(code, op, &code.own_text(op, code.op_range(op).end), Rule::Constraint, TextRange::empty(offset));
    let range = suspects.into_iter().find(|range| range.touches(offset))?;
    let action = |name| Action { fix: replacement(code.in_file(range), name), resolves: None };
    Some(similar_names(code, range).into_iter().map(action).collect())
}

fn fixes_for(document: &Document, diagnostic: &Diagnostic) -> Vec<Fix> {
    let (code, start) = Code::at(document, diagnostic.range.start);
    let place = TextRange::at(start, diagnostic.range.len() as usize);
    let Some(op) = code.ir.op_at(start) else { return Vec::new() };
    let text = code.own_text(op, code.op_range(op).end);
    let mut fixes: Vec<Fix> = match diagnostic.rule {
        Rule::UnusedValue | Rule::UnusedSymbol => vec![removal(code, code.op_range(op), code.op_name(op))],
        Rule::TypeMismatch => Vec::from_iter(type_of_use(code, op, &text, start)),
        Rule::InvalidStructure | Rule::InvalidOperation | Rule::Constraint => {
            let blocks = code.ir[op]
                .parent()
                .filter(|_| code.ir[op].next().is_none())
                .into_iter()
                .chain(code.ir.blocks_of(op).take(100));
            let terminators = blocks.filter_map(|block| terminator(code, block));
            terminators.chain(returned_type(code, op)).chain(called_type(code, op, &text)).collect()
        }
        _ => Vec::new(),
    };
    for range in suspects(code, op, &text, diagnostic.rule, place) {
        fixes.extend(similar_names(code, range).into_iter().map(|name| replacement(range, name)));
    }
    fixes.iter_mut().flat_map(|fix| &mut fix.edits).for_each(|(range, _)| *range = code.in_file(*range));
    fixes
}

fn replacement(range: TextRange, text: String) -> Fix {
    Fix { title: format!("Write '{}'", shortened(&text, 80)), edits: vec![(range, text)] }
}

/// Takes the lines too, if nothing else is on them.
fn removal(code: Code<'_>, range: TextRange, what: &str) -> Fix {
    let (first, last) = (code.line_around(range.start), code.line_around(range.end));
    let is_blank = |start, end| code.text_of(TextRange::new(start, end)).trim().is_empty();
    let is_alone = is_blank(first.start, range.start) && is_blank(range.end, last.end);
    let range = if is_alone { TextRange::new(first.start, last.end) } else { range };
    Fix { title: format!("Remove the unused '{what}'"), edits: vec![(range, String::new())] }
}

/// The names that may be misspelt.
fn suspects(code: Code<'_>, op: OpId, text: &OwnText, rule: Rule, place: TextRange) -> Vec<TextRange> {
    let is_unknown_key = |index: usize| {
        let (spec, name) =
            (code.cx.registry.op(code.ir[op].name).map(|info| &info.spec), text.text(text.tokens[index].range));
        let starts_entry = index > 0 && matches!(text.tokens[index - 1].kind, Tok::LBrace | Tok::Comma);
        starts_entry && spec.is_some_and(|spec| spec.attribute_index(name).is_none())
    };
    let is_suspect = |&index: &usize| match text.tokens[index].kind {
        Tok::Symbol => Target::at(code, text.tokens[index].range.start).is_none(),
        Tok::Word => is_unknown_key(index),
        _ => false,
    };
    match rule {
        Rule::UnknownOperation
        | Rule::UnknownDialect
        | Rule::UndefinedValue
        | Rule::UndefinedBlock
        | Rule::UndefinedAlias => {
            let quotes = u32::from(code.text_of(place).starts_with('"'));
            vec![TextRange::new(place.start + quotes, place.end - quotes)]
        }
        Rule::Syntax => {
            let next = text.tokens.partition_point(|token| token.range.end < place.start);
            let near = text.tokens.iter().skip(next.saturating_sub(1)).take(3);
            near.filter(|token| matches!(token.kind, Tok::Word | Tok::Hash | Tok::Bang))
                .map(|token| token.range)
                .collect()
        }
        Rule::InvalidSymbol | Rule::InvalidOperation | Rule::Constraint => {
            (0..text.tokens.len()).filter(is_suspect).take(8).map(|index| text.tokens[index].range).collect()
        }
        _ => Vec::new(),
    }
}

/// Of `types`, which `text` spells in order from `from` on, replaces the one at `index`.
fn retyped(
    code: Code<'_>,
    text: &OwnText,
    from: u32,
    types: &[Type],
    index: usize,
    new: Type,
) -> Option<(TextRange, String)> {
    let old = *types.get(index).filter(|old| old.differs_from(new))?;
    let mut places = code.places_of_type(text, old);
    places.retain(|place| place.start >= from);
    // Where one type is written for several operands, it is the only place.
    let place = places.get(types[..index].iter().filter(|&&ty| ty == old).count()).or(places.last())?;
    Some((*place, Some(shortened(new.show(code.cx), LONGEST_TYPE)).filter(|text| text.len() <= LONGEST_TYPE)?))
}

/// Writes the type that the value at `start` really has.
fn type_of_use(code: Code<'_>, op: OpId, text: &OwnText, start: u32) -> Option<Fix> {
    let (ir, operands) = (code.ir, code.ir[op].operands());
    let index = operands.iter().position(|operand| operand.spelled.offset == start - ir.start_of(op))?;
    let written: Vec<Type> = operands.iter().map(|operand| operand.written_type).collect();
    let (range, new) = retyped(code, text, start, &written, index, ir[operands[index].value?].ty)?;
    Some(replacement(range, new))
}

fn behind_arrow(text: &OwnText) -> Option<u32> {
    let mut terms = std::iter::successors(Some(0), |&index| Some(text.end_of_term(index)));
    terms
        .by_ref()
        .map_while(|index| text.tokens.get(index))
        .find(|token| token.kind == Tok::Arrow)
        .map(|token| token.range.end)
}

/// Makes a function's results what its `return` gives.
fn returned_type(code: Code<'_>, op: OpId) -> Option<Fix> {
    let ir = code.ir;
    let function = ir.parent_op(op).filter(|_| code.cx.registry.traits(ir[op].name).contains(Traits::RETURN_LIKE))?;
    let given: Vec<Type> = ir[op].operands().iter().map(|operand| operand.written_type).collect();
    let text = code.own_text(function, code.header_range(function).end);
    retyped_results(code, &text, &code.function_signature(function)?.1, &given, "Make the function return")
}

/// Makes a call's results those of its callee.
fn called_type(code: Code<'_>, op: OpId, text: &OwnText) -> Option<Fix> {
    let callee = text.tokens.iter().rfind(|token| token.kind == Tok::Symbol)?;
    let (Target::Symbol(callee), _) = Target::at(code, callee.range.start)? else { return None };
    let written: Vec<Type> = code.ir[op].results().iter().map(|&result| code.ir[result].ty).collect();
    retyped_results(code, text, &written, &code.function_signature(callee)?.1, "Make the call return")
}

fn retyped_results(code: Code<'_>, text: &OwnText, old: &[Type], new: &[Type], title: &str) -> Option<Fix> {
    let from = behind_arrow(text).filter(|_| old.len() == new.len())?;
    let edits: Vec<_> =
        new.iter().enumerate().filter_map(|(index, &ty)| retyped(code, text, from, old, index, ty)).collect();
    let types = shortened(ir::quoted_types(code.cx, new.iter().copied()), 80);
    (!edits.is_empty()).then(|| Fix { title: format!("{title} {types}"), edits })
}

/// Ends a block that lacks its terminator, passing on the nearest values that fit.
fn terminator(code: Code<'_>, block: BlockId) -> Option<Fix> {
    let (ir, cx, owner) = (code.ir, code.cx, code.ir.block_owner(block)?);
    let (wanted, parent) = (code.returned_types(owner), cx.registry.op(ir[owner].name)?);
    let is_implicit = |op: &OpId| ir[*op].flags.contains(OpFlags::IMPLICIT);
    let last = ir[block].last().and_then(|op| if is_implicit(&op) { ir[op].previous() } else { Some(op) });
    let may_end = |op: OpId| cx.registry.op(ir[op].name).is_none_or(|info| info.traits.contains(Traits::TERMINATOR));
    let needs_none = parent.traits.contains(Traits::NO_TERMINATOR)
        || (ir[block].last().is_some_and(|op| is_implicit(&op)) && wanted.is_empty());
    if needs_none || last.is_some_and(may_end) {
        return None;
    }
    let name = &terminator_of(code, parent)?.spec.name;
    let short = code.default_dialect(block).and_then(|dialect| name.strip_prefix(dialect)?.strip_prefix('.'));
    let mut text = short.filter(|_| name.starts_with("func.")).unwrap_or(name).to_owned();
    if !wanted.is_empty() {
        let mut taken: Vec<ValueId> = Vec::new();
        for &ty in &wanted {
            let found = code.values_in_scope(block, last, wanted.len(), |value| {
                ir[value].ty == ty && !matches!(ir[value].owner, Owner::Tentative(_))
            });
            taken.push(*found.iter().find(|value| !taken.contains(value)).or(found.first())?);
        }
        let names: Vec<String> = taken.into_iter().map(|value| code.value_name(value)).collect();
        let types: Vec<String> = wanted.iter().map(|ty| shortened(ty.show(cx), LONGEST_TYPE)).collect();
        text += &format!(" {} : {}", names.join(", "), types.join(", "));
    }
    let body = if ir[block].label == Name::EMPTY { ir[ir[block].parent()?].braces?.start + 1 } else { ir[block].body };
    let (body, end) = (ir.start_of(owner) + body, code.block_range(block)?.end);
    let behind = last.map_or(body, |op| code.op_range(op).end);
    let (line, title) = (code.line_around(behind), format!("End the block with '{}'", shortened(&text, 80)));
    let edit = if end < line.end {
        (TextRange::empty(behind), format!(" {text}"))
    } else {
        let indent =
            last.map_or_else(|| code.indent_at(ir.start_of(owner)) + "  ", |op| code.indent_at(ir.start_of(op)));
        (TextRange::empty(line.end), format!("{indent}{text}{}", code.line_ending_at(behind)))
    };
    Some(Fix { title, edits: vec![edit] })
}

/// The one that ODS names, or else the usual one of the op's dialect.
fn terminator_of<'a>(code: Code<'a>, parent: &OpInfo) -> Option<&'a OpInfo> {
    let registry = &code.cx.registry;
    if let Some(name) = parent.spec.find_trait("SingleBlockImplicitTerminator").and_then(|it| it.arguments.first()) {
        return registry.op_named(name);
    }
    let is_function = parent.traits.contains(Traits::FUNCTION);
    let mnemonics: &[&str] =
        if is_function { &["return", "Return"] } else { &["terminator", "yield", "result", "return"] };
    let usual =
        mnemonics.iter().filter_map(|mnemonic| registry.op_named(&format!("{}.{mnemonic}", parent.name.dialect())));
    let names_parent =
        |info: &OpInfo| info.spec.find_trait("HasParent").map(|it| it.arguments.contains(&parent.spec.name));
    usual.filter(|info| names_parent(info) != Some(false)).min_by_key(|info| names_parent(info).is_none())
}

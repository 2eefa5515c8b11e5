//! Rewriting an op between its custom and its generic form. What its regions hold keeps its text.

use document::Document;
use ir::{Attr, Fix, Ir, Name, OpFlags, OpId, OpName, Owner, TextRange, Type};
use syntax::{Excerpt, Options, Source, Tok, lexer};

use super::actions::{Action, Selection};
use super::code::Code;

/// Editors ask at every move of the cursor, so a longer op is not offered.
const MOST_BYTES: u32 = 16 << 10;

pub(super) fn other_form(selection: &Selection<'_>) -> Vec<Action> {
    Vec::from_iter(rewritten(selection.document, selection.range.start).map(|fix| Action { fix, resolves: None }))
}

/// For the op in whose own text the cursor is. Unset if the result might not be the same IR, or would lose a comment.
fn rewritten(document: &Document, offset: u32) -> Option<Fix> {
    let (code, offset) = Code::at(document, offset);
    let (ir, op) = (code.ir, code.ir.op_at(offset)?);
    let (whole, own) = (code.op_range(op), code.own_text(op, code.op_range(op).end));
    let has_locations = || ir.blocks_of(op).any(|block| !ir[block].argument_locations.is_empty());
    if ir.block_at(op, offset).is_some() || ir[op].name == OpName::DEFINITION || whole.len() > MOST_BYTES {
        return None;
    }
    if !own.is_whole || has_locations() || code.has_error_in(op) {
        return None;
    }
    let location = own.tokens.iter().enumerate().rfind(|(index, token)| {
        own.text(token.range) == "loc" && own.end_of_term(index + 1) == own.tokens.len() && ir[op].location.is_some()
    });
    let end = match location {
        Some((0, _)) => ir.name_range(op).end,
        Some((index, _)) => own.tokens[index - 1].range.end,
        None => whole.end,
    };
    let alias = |name: Name| Some((name, ir.alias_value(name)?));
    let names = own.tokens.iter().filter(|token| matches!(token.kind, Tok::Hash | Tok::Bang));
    let aliases: Vec<(Name, Attr)> =
        names.filter_map(|token| alias(code.cx.existing_name(own.text(token.range))?)).collect();
    let generic = !ir[op].flags.contains(OpFlags::GENERIC);
    let inner_text = |inner: OpId| inner_text(code, op, inner, generic);
    let excerpt =
        Excerpt { generic, indent: 0, default_dialect: None, aliases: &aliases, inner_text: Some(&inner_text) };
    let stands_alone = ir[op].successors().is_empty() && ir[op].regions().iter().all(|&it| ir[it].braces.is_none());
    let printed = if stands_alone {
        let (ir, op) = parsed_in_full(code, op, end, &aliases)?;
        syntax::print_excerpt(
            code.cx,
            &code.toolkit.syntax,
            &ir,
            op,
            Excerpt { inner_text: Some(&|_| None), ..excerpt },
        )?
    } else {
        syntax::print_excerpt(code.cx, &code.toolkit.syntax, ir, op, excerpt)?
    };
    let line_start = code.line_break_at(whole.start);
    let (range, text) = (TextRange::new(ir.name_range(op).start, end), printed.replace('\n', &line_start));
    let title = format!("Write '{}' in {} form", code.op_name(op), if generic { "generic" } else { "custom" });
    (comments(&code.text_of(range)) == comments(&text)).then(|| Fix { title, edits: vec![(code.in_file(range), text)] })
}

/// The live IR leaves out large constants and the implied bodies of ops, so the op's text up to `end` is read again.
fn parsed_in_full(code: Code<'_>, op: OpId, end: u32, aliases: &[(Name, Attr)]) -> Option<(Ir, OpId)> {
    let (cx, old) = (code.cx, &code.ir[op]);
    let quote = if old.flags.contains(OpFlags::GENERIC) { "\"" } else { "" };
    let definitions = aliases.iter().map(|(name, value)| format!("{} = {}\n", name.text(cx), value.show(cx)));
    let rest = code.text_of(TextRange::new(code.ir.name_range(op).end, end));
    let text = format!("{}{quote}{}{quote}{rest}", definitions.collect::<String>(), code.op_name(op));
    let (mut ir, options) = (Ir::default(), Options { keep_payloads: true, ..Options::default() });
    let (block, source) =
        (ir.root_block(), Source { cx, syntax: &code.toolkit.syntax, options, text: &text, start: 0 });
    let run = syntax::parse_run(source, &mut ir, block, None, &[], |_, _| false);
    let new =
        *run.ops.last().filter(|&&new| ir[new].name == old.name && ir[new].operands().len() == old.operands().len())?;
    for (index, operand) in old.operands().iter().enumerate() {
        let ty = if operand.written_type == Type::UNKNOWN { code.ir[operand.value?].ty } else { operand.written_type };
        let value = ir.create_value(ty, Owner::Undefined, 0);
        ir[value].spelled = operand.spelled;
        ir.set_operand(new, index, value);
    }
    (run.findings.errors.is_empty() && ir[new].results().len() == old.results().len()).then_some((ir, new))
}

/// An op directly inside `outer`, with the comments above and behind it. Lines are indented as if `outer` were not.
fn inner_text(code: Code<'_>, outer: OpId, op: OpId, generic: bool) -> Option<String> {
    let (ir, range, block) = (code.ir, code.ir.span(op)?.range, code.ir[op].parent()?);
    let behind = |op: OpId| {
        let (end, line) = (code.op_range(op).end, code.line_around(code.op_range(op).end));
        let rest = code.text_of(TextRange::new(end, line.end));
        if rest.trim_start().starts_with("//") { end + rest.trim_end().len() as u32 } else { end }
    };
    let start = ir[op].previous().map_or(ir.start_of(outer) + ir[block].body, behind);
    let is_last = ir[op].next().is_none_or(|next| ir.span(next).is_none());
    let end = if is_last { code.block_range(block)?.end } else { behind(op) };
    let mut text = code.text_of(TextRange::new(start.min(range.start), end.max(range.end)));
    // The default dialect changes with the form, for all but what other custom forms hold.
    let new_default =
        code.cx.registry.op(ir[outer].name).filter(|_| !generic).and_then(|it| it.spec.default_dialect.as_deref());
    let inherits = |inner: &OpId| {
        ir.ancestors(*inner).take_while(|&it| it != outer).all(|it| ir[it].flags.contains(OpFlags::GENERIC))
    };
    let custom: Vec<OpId> = ir
        .walk(op)
        .filter(|&it| ir.span(it).is_some() && !ir[it].flags.contains(OpFlags::GENERIC))
        .filter(inherits)
        .collect();
    for &inner in custom
        .iter()
        .rev()
        .filter(|&&it| ir[it].name != OpName::UNREGISTERED && Some(ir[it].name.dialect()) != new_default)
    {
        text.replace_range(
            ir.name_range(inner).moved(start.min(range.start).wrapping_neg()).bytes(),
            code.op_name(inner),
        );
    }
    let indent = code.indent_at(ir.start_of(outer));
    let lines: Vec<&str> = text.trim().lines().map(|line| line.strip_prefix(&indent).unwrap_or(line)).collect();
    Some(lines.join("\n"))
}

fn comments(text: &str) -> Vec<&str> {
    fn comment(line: &str) -> Option<&str> {
        let end = lexer::tokens(line).last().map_or(0, |token| token.range.end as usize);
        Some(line[end..].trim()).filter(|rest| !rest.is_empty())
    }
    text.lines().filter_map(comment).collect()
}

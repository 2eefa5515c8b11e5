//! What is shown about the name under the pointer.

use std::fmt;

use document::Document;
use ir::spec::{Arity, OpSpec, Origin, TraitSpec, ValueSpec};
use ir::{Attr, BlockId, Name, OpFlags, OpId, Owner, TextRange, Traits, Type, ValueId, View};
use syntax::{Excerpt, Tok, Token, lexer};

use super::code::{Code, shortened};
use super::dense_summary;
use super::documentation;
use super::records::{Record, RecordName, record_at};
use super::target::{Target, result_group};

/// The most bytes of code that are shown.
const LIMIT: usize = 1000;

pub struct Hover {
    pub range: TextRange,
    code: String,
    /// Paragraphs of plain text.
    prose: Vec<String>,
    /// From a `.td` file.
    description: String,
}

impl Hover {
    pub(super) fn new(range: TextRange, code: String, prose: Vec<String>) -> Self {
        Self { range, code, prose, description: String::new() }
    }

    /// Whatever came from the user's file stays text.
    pub fn markdown(&self) -> String {
        let text = self.prose.iter().fold(fenced(&self.code), |text, paragraph| text + "\n\n" + &escaped(paragraph));
        if self.description.is_empty() { text } else { text + "\n\n" + &documentation::markdown(&self.description) }
    }

    pub fn plain_text(&self) -> String {
        let description = Some(documentation::plain_text(&self.description)).filter(|text| !text.is_empty());
        self.prose.iter().chain(&description).fold(self.code.clone(), |text, paragraph| text + "\n\n" + paragraph)
    }
}

pub(super) fn fenced(code: &str) -> String {
    let fence = documentation::fence_around(code);
    format!("{fence}mlir\n{code}\n{fence}")
}

pub(super) fn escaped(prose: &str) -> String {
    prose.chars().flat_map(|c| "\\`*_[]<>&#|~$".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// `origin_of` supplies the documentation of a record.
pub fn hover(document: &Document, offset: u32, origin_of: &dyn Fn(&Record) -> Option<Origin>) -> Option<Hover> {
    let own = about_target(document, offset);
    let is_shown = |record: &Record| own.as_ref().is_none_or(|hover| hover.range == record.range);
    let Some(record) = record_at(document, offset).filter(is_shown) else { return own };
    let Origin { summary, description, .. } = origin_of(&record).unwrap_or_default();
    let mut hover = own.unwrap_or_else(|| {
        let prose = match &record.name {
            RecordName::Case(name, _) => vec![format!("A case of {name}.")],
            _ => Vec::new(),
        };
        Hover::new(record.range, record.name.spelling(), prose)
    });
    let summary = shortened(summary.split_whitespace().collect::<Vec<_>>().join(" "), LIMIT);
    hover.prose.splice(..0, Some(summary).filter(|summary| !summary.is_empty()));
    hover.description = description.trim_end().to_owned();
    Some(hover)
}

fn about_target(document: &Document, offset: u32) -> Option<Hover> {
    let (code, offset) = Code::at(document, offset);
    if let Some((range, text, prose)) = super::openmp::clause_hover(code, offset) {
        return Some(Hover::new(code.in_file(range), text, prose));
    }
    let Some((target, range)) = Target::at(code, offset) else {
        let (range, text, prose) = dense_summary::summary_at(code, offset)?;
        return Some(Hover::new(code.in_file(range), text, prose));
    };
    let (text, prose) = match target {
        Target::Op(op) => (
            signature(code, op) + &generic_form(code, op),
            [super::openmp::about_lowering(document, code, op), about_op(code, op)].concat(),
        ),
        Target::Value(value) => about_value(code, value, range),
        Target::Results(first) => {
            let results = list(|| result_group(code, first).map(|value| typed(code, value)), "\n");
            (shortened(results, LIMIT), vec![origin(code, first)])
        }
        Target::Block(block) => (label(code, block), about_block(code, block)),
        Target::Symbol(op) => (header(code, op) + &generic_form(code, op), vec![defined(code, op)]),
        Target::Alias(op) => about_alias(code, op),
    };
    Some(Hover::new(code.in_file(range), text, prose))
}

fn defined(code: Code<'_>, op: OpId) -> String {
    let line = code.line_number(code.ir.start_of(op));
    let visibility = ir::find_attr(code.cx, code.ir[op].attrs(), "sym_visibility").and_then(|it| it.as_str(code.cx));
    if code.cx.registry.traits(code.ir[op].name).contains(Traits::SYMBOL) && !code.ir[op].is_guessed() {
        format!("A {} symbol, defined on line {line}.", shortened(visibility.unwrap_or("public"), LIMIT))
    } else {
        format!("Defined on line {line}.")
    }
}

/// Empty if the op's syntax could not be read.
fn generic_form(code: Code<'_>, op: OpId) -> String {
    let excerpt = Excerpt { generic: true, ..Excerpt::default() };
    let is_short = code.ir[op].operands().len() + code.ir[op].results().len() + code.ir[op].regions().len() <= LIMIT;
    let text = is_short.then(|| syntax::print_excerpt(code.cx, &code.toolkit.syntax, code.ir, op, excerpt)).flatten();
    text.map(|text| format!("\n\n// In generic form:\n{}", shortened(text, LIMIT))).unwrap_or_default()
}

/// At a use of a result, its op is shown too.
fn about_value(code: Code<'_>, value: ValueId, hovered: TextRange) -> (String, Vec<String>) {
    let (mut text, mut prose) = (shortened(typed(code, value), LIMIT), vec![origin(code, value)]);
    if let Owner::Result(op) = code.ir[value].owner {
        if !code.op_range(op).covers(hovered) {
            text = text + "\n\n" + &header(code, op);
        }
        let constant = View::new(code.cx, code.ir).value(value).constant();
        prose.extend(constant.and_then(|attr| dense_summary::describe(code.cx, attr)).into_iter().flat_map(|it| it.1));
    }
    (text, prose)
}

/// With the aliases in its value expanded.
fn about_alias(code: Code<'_>, op: OpId) -> (String, Vec<String>) {
    let (mut text, mut prose) = (header(code, op), vec![defined(code, op)]);
    let Some((_, value)) = code.ir[op].alias() else { return (text, prose) };
    let is_alias = |token: Token| {
        matches!(token.kind, Tok::Hash | Tok::Bang) && !text[token.range.bytes()].contains('.') && token.range.start > 0
    };
    if value != Attr::UNKNOWN && lexer::tokens(&text).any(is_alias) {
        text += &format!("\n\n// Expanded:\n{}", shortened(value.show(code.cx), LIMIT));
    }
    prose.extend(dense_summary::describe(code.cx, value).into_iter().flat_map(|(_, prose)| prose));
    (text, prose)
}

fn about_block(code: Code<'_>, block: BlockId) -> Vec<String> {
    let (ir, Some(region)) = (code.ir, code.ir[block].parent()) else { return Vec::new() };
    let (blocks, owner) = (ir[region].blocks(), ir[region].parent().map_or("", |op| code.op_name(op)));
    let number = blocks.partition_point(|&other| ir[other].start < ir[block].start);
    let successors = |block: BlockId| {
        ir[block].last().into_iter().flat_map(|op| ir[op].successors()).filter_map(|successor| successor.block)
    };
    let name = |block: BlockId| {
        Some(ir[block].label.text(code.cx)).filter(|label| !label.is_empty()).unwrap_or("the entry block")
    };
    let predecessors = || blocks.iter().copied().filter(|&other| successors(other).any(|to| to == block)).map(name);
    let lists = [
        ("Predecessors", shortened(list(predecessors, ", "), LIMIT)),
        ("Successors", shortened(list(|| successors(block).map(name), ", "), LIMIT)),
    ];
    let lists =
        lists.into_iter().filter(|(_, names)| !names.is_empty()).map(|(title, names)| format!("{title}: {names}"));
    [format!("Block {number} of {}.", shortened(owner, LIMIT))].into_iter().chain(lists).collect()
}

/// Made as it is written, so that a list which is cut short costs no more than what is shown.
fn list<I: Iterator<Item: fmt::Display>>(items: impl Fn() -> I, separator: &str) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        items()
            .enumerate()
            .try_for_each(|(index, item)| write!(out, "{}{item}", if index > 0 { separator } else { "" }))
    })
}

fn type_of(code: Code<'_>, ty: Type) -> impl fmt::Display {
    fmt::from_fn(move |out| if ty == Type::UNKNOWN { out.write_str("?") } else { write!(out, "{}", ty.show(code.cx)) })
}

fn typed(code: Code<'_>, value: ValueId) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        let data = &code.ir[value];
        out.write_str(data.spelled.name.text(code.cx))?;
        if data.spelled.number > 0 || result_group(code, value).nth(1).is_some() {
            write!(out, "#{}", data.spelled.number)?;
        }
        write!(out, ": {}", type_of(code, data.ty))
    })
}

fn origin(code: Code<'_>, value: ValueId) -> String {
    let (ir, data) = (code.ir, &code.ir[value]);
    let holder = shortened(ir.value_holder(value).map_or("", |op| code.op_name(op)), LIMIT);
    let role = match data.owner {
        Owner::Result(op) if ir[op].results().len() == 1 || result_group(code, value).nth(1).is_some() => {
            format!("Result of {holder}")
        }
        Owner::Result(_) => format!("Result {} of {holder}", data.index),
        Owner::Argument(block) if ir[block].label != Name::EMPTY => {
            format!("Argument {} of {} in {holder}", data.index, shortened(ir[block].label.text(code.cx), LIMIT))
        }
        Owner::Argument(_) => format!("Argument {} of {holder}", data.index),
        Owner::Tentative(_) | Owner::Undefined => format!("Named by {holder}"),
    };
    let line = code.line_number(ir.value_range(code.cx, value).unwrap_or_default().start);
    format!("{role}, on line {line}.")
}

fn label(code: Code<'_>, block: BlockId) -> String {
    let data = &code.ir[block];
    let (name, arguments) =
        (data.label.text(code.cx), list(|| data.arguments().iter().map(|&it| typed(code, it)), ", "));
    if data.arguments().is_empty() {
        shortened(name, LIMIT)
    } else {
        shortened(format_args!("{name}({arguments})"), LIMIT)
    }
}

/// An op as it is written, up to its first region.
fn header(code: Code<'_>, op: OpId) -> String {
    let window = code.window(code.header_range(op));
    shortened(window.text(window.range()).trim_end(), LIMIT)
}

/// `name(operands) -> results`, with the types that this op has.
fn signature(code: Code<'_>, op: OpId) -> String {
    let (ir, name) = (code.ir, code.op_name(op));
    if ir[op].is_guessed() {
        return shortened(name, LIMIT);
    }
    let operand_type = |operand: &ir::Operand| operand.value.map_or(Type::UNKNOWN, |value| ir[value].ty);
    let operands = list(|| ir[op].operands().iter().map(|operand| type_of(code, operand_type(operand))), ", ");
    let results = list(|| ir[op].results().iter().map(|&result| type_of(code, ir[result].ty)), ", ");
    match ir[op].results() {
        [_] => shortened(format_args!("{name} : ({operands}) -> {results}"), LIMIT),
        _ => shortened(format_args!("{name} : ({operands}) -> ({results})"), LIMIT),
    }
}

fn about_op(code: Code<'_>, op: OpId) -> Vec<String> {
    let Some(info) = code.cx.registry.op(code.ir[op].name) else {
        return vec!["No loaded dialect defines this op.".into()];
    };
    let mut prose = describe(&info.spec);
    if code.ir[op].flags & OpFlags::GUESSED == OpFlags::OPAQUE {
        prose.push("Its syntax is hand-written in C++, so it is not checked.".into());
    }
    prose
}

fn describe(spec: &OpSpec) -> Vec<String> {
    let named = |name: &str, optional: bool, summary: &str| {
        let constraint = format!("{}{summary}", if optional { "optional " } else { "" });
        match (name, constraint.trim_end()) {
            ("", only) | (only, "") => only.to_owned(),
            (name, constraint) => format!("{name} ({constraint})"),
        }
    };
    let value = |spec: &ValueSpec| named(&spec.name, spec.arity == Arity::Optional, &spec.constraint.summary);
    let with_arguments = |spec: &TraitSpec| named(&spec.name, false, &spec.arguments.join(", "));
    let attributes = spec.attributes.iter().map(|it| named(&it.name, !it.is_required(), &it.constraint.summary));
    let parts: [(&str, Vec<String>); 6] = [
        ("Operands", spec.operands.iter().map(value).collect()),
        ("Results", spec.results.iter().map(value).collect()),
        ("Attributes", attributes.collect()),
        ("Regions", spec.regions.iter().map(|region| region.name.clone()).collect()),
        ("Successors", spec.successors.iter().map(|successor| successor.name.clone()).collect()),
        ("Traits", spec.traits.iter().map(with_arguments).collect()),
    ];
    let parts = parts.into_iter().filter(|(_, items)| !items.is_empty());
    parts.map(|(title, items)| format!("{title}: {}", items.join(", "))).collect()
}

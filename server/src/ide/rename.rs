//! Renaming a value, block, symbol or alias. An error is the reason to show to the user.

use document::Document;
use ir::{BlockId, OpId, Owner, TextRange, ValueId};
use syntax::{Tok, lexer};

use super::code::Code;
use super::lit::variables;
use super::symbols;
use super::target::Target;

/// The name at `offset`, with its sigil.
pub fn prepare_rename(document: &Document, offset: u32) -> Result<TextRange, String> {
    if let Some(variable) = variables::variable_at(document, offset) {
        return Ok(variable.range);
    }
    let (code, offset) = Code::at(document, offset);
    renamed_at(code, offset).map(|(_, range)| code.in_file(range))
}

/// The new name may be given with its sigil or without.
pub fn rename(document: &Document, offset: u32, new: &str) -> Result<Vec<(TextRange, String)>, String> {
    if let Some(variable) = variables::variable_at(document, offset) {
        return variables::rename(document, &variable, new.trim());
    }
    let (code, offset) = Code::at(document, offset);
    let (ir, (target, _)) = (code.ir, renamed_at(code, offset)?);
    let (name, clash) = match target {
        Target::Value(value) | Target::Results(value) => {
            let name = spelled('%', new, Tok::Value)?;
            let clash = clashing_value(code, value, &name).map(Target::Value);
            (name, clash)
        }
        Target::Block(block) => {
            let name = spelled('^', new, Tok::Label)?;
            let mut blocks = ir[block].parent().into_iter().flat_map(|region| ir[region].blocks()).copied();
            let clash = blocks.find(|&other| other != block && ir[other].label.text(code.cx) == name);
            (name, clash.map(Target::Block))
        }
        Target::Alias(op) => {
            let name = if code.op_name(op).starts_with('!') {
                spelled('!', new, Tok::Bang)?
            } else {
                spelled('#', new, Tok::Hash)?
            };
            if name.contains('.') {
                return Err("names with a '.' are reserved for dialects".into());
            }
            let clash = code.cx.existing_name(&name).and_then(|name| ir.alias_definition(name));
            (name, clash.filter(|&other| other != op).map(Target::Alias))
        }
        Target::Symbol(op) | Target::Op(op) => {
            let bytes = lexer::unescape(new.trim());
            if bytes.is_empty() {
                return Err("a symbol needs a name".into());
            }
            let namesakes =
                ir[op].parent().map_or(&[][..], |block| ir.symbols_named(block, code.cx.string_attr(&bytes)));
            (symbols::spelled(&bytes), namesakes.iter().copied().find(|&other| other != op).map(Target::Symbol))
        }
    };
    if let Some(range) = clash.and_then(|clash| clash.definition(code)) {
        return Err(format!("'{name}' is already defined on line {}", code.line_number(range.start)));
    }
    let edit = |range: TextRange| {
        // In generic form, a symbol is defined by a string.
        let is_string = code.text_of(TextRange::at(range.start, 1)) == "\"";
        let text = if is_string { syntax::show_string(&lexer::unescape(&name)).to_string() } else { name.clone() };
        (code.in_file(range), text)
    };
    Ok(target.definition(code).into_iter().chain(target.uses(code)).map(edit).collect())
}

fn renamed_at(code: Code<'_>, offset: u32) -> Result<(Target, TextRange), String> {
    match Target::at(code, offset) {
        None | Some((Target::Op(_), _)) => {
            Err("only values, blocks, symbols and aliases that are defined here can be renamed".into())
        }
        Some((Target::Symbol(op), _)) if code.symbol_name_range(op).is_none() => {
            Err("the place where this symbol is named was not found".into())
        }
        Some((Target::Value(value), range)) if let Owner::Result(op) = code.ir[value].owner => {
            let data = &code.ir[value];
            Ok((Target::Results(code.ir[op].results()[(data.index - data.spelled.number) as usize]), range))
        }
        Some(found) => Ok(found),
    }
}

fn spelled(sigil: char, new: &str, kind: Tok) -> Result<String, String> {
    let name = format!("{sigil}{}", new.trim().strip_prefix(sigil).unwrap_or(new.trim()));
    let token = lexer::token_from(&name, 0);
    if token.kind == kind && token.range.len() as usize == name.len() {
        return Ok(name);
    }
    Err(format!("'{name}' is not a valid name: it takes letters, digits and '_$.-', or else digits alone"))
}

/// A value of that name that is in scope together with `value`, or that would take one of its uses.
fn clashing_value(code: Code<'_>, value: ValueId, name: &str) -> Option<ValueId> {
    let (ir, name) = (code.ir, code.cx.existing_name(name)?);
    let owner = scope_owner(code, value).filter(|_| ir[value].spelled.name != name)?;
    let around = ir
        .ancestors(owner)
        .flat_map(|op| std::iter::once(op).chain(ir.blocks_of(op).flat_map(|block| ir.ops_in(block))));
    let is_defined = |&other: &ValueId| {
        ir[other].spelled.name == name
            && !(matches!(ir[other].owner, Owner::Tentative(_)) && ir[other].users().is_empty())
    };
    let mut namesakes = ir.walk(owner).chain(around).flat_map(|op| ir.values_of(op)).filter(is_defined);
    namesakes.find(|&other| hides(code, value, other) || hides(code, other, value))
}

fn defining_block(code: Code<'_>, value: ValueId) -> Option<BlockId> {
    match code.ir[value].owner {
        Owner::Result(op) => code.ir[op].parent(),
        Owner::Argument(block) => Some(block),
        Owner::Tentative(_) | Owner::Undefined => None,
    }
}

fn scope_owner(code: Code<'_>, value: ValueId) -> Option<OpId> {
    defining_block(code, value).map_or(code.ir.value_holder(value), |block| code.ir.block_owner(block))
}

/// The text in which the value's name can be used.
fn scope(code: Code<'_>, value: ValueId) -> Option<TextRange> {
    let (ir, owner) = (code.ir, scope_owner(code, value)?);
    let braces = defining_block(code, value).and_then(|block| ir[ir[block].parent()?].braces);
    Some(if owner == ir.root() {
        code.whole()
    } else {
        braces.map_or(code.op_range(owner), |it| it.moved(ir.start_of(owner)))
    })
}

/// Whether `outer` is known by its name anywhere in the scope of `inner`. A result is known from the end of its op, and
/// any value from its first use.
fn hides(code: Code<'_>, outer: ValueId, inner: ValueId) -> bool {
    let (Some(wide), Some(narrow)) = (scope(code, outer), scope(code, inner)) else { return false };
    let defined = match code.ir[outer].owner {
        Owner::Result(op) => code.op_range(op).end,
        _ => code.ir.value_range(code.cx, outer).unwrap_or_default().start,
    };
    let uses = code.ir[outer].users().iter().map(|&user| code.op_range(user).start);
    wide.covers(narrow) && uses.fold(defined, u32::min) <= narrow.end
}

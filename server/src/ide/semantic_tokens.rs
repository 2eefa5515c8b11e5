//! What each token is, for colouring. The text is lexed again, and the IR says which tokens are ops and definitions.

use std::borrow::Cow;
use std::ops::Range;

use document::Document;
use ir::{FloatKind, Name, OpName, Owner, TextRange};
use rustc_hash::FxHashMap;
use syntax::{Tok, Token, lexer};

use super::code::Code;

/// The rest of a longer line gets no tokens. It may hold megabytes of weights.
const LONGEST_LINE: usize = 10_000;
/// How many lines are looked up in the IR together.
const BATCH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TokenClass {
    Op,
    Keyword,
    Result,
    Argument,
    Block,
    Symbol,
    Type,
    Attribute,
    AttributeName,
    Number,
    String,
    Comment,
}

/// `bytes` count from the start of its line.
pub struct SemanticToken {
    pub bytes: Range<usize>,
    pub class: TokenClass,
    pub is_definition: bool,
}

/// By where their tokens start in the file.
type Roles = FxHashMap<u32, (TokenClass, bool)>;

/// Calls `visit` with the text and the tokens of each of `lines`, which count from 0.
pub fn semantic_tokens(document: &Document, lines: Range<usize>, mut visit: impl FnMut(&str, &[SemanticToken])) {
    let (text, mut roles, mut tokens, mut lexed) = (document.text(), Roles::default(), Vec::new(), Vec::new());
    let lines = lines.start.min(text.len_lines())..lines.end.min(text.len_lines());
    let (mut start, mut batch) = (text.line_to_byte(lines.start) as u32, Vec::new());
    let mut lines = text.lines_at(lines.start).take(lines.len()).peekable();
    while lines.peek().is_some() {
        // A batch ends with a line that is cut short, so that no op in the rest of it is looked up.
        let mut range = TextRange::empty(start);
        for whole in lines.by_ref().take(BATCH) {
            let is_cut = whole.len_bytes() > LONGEST_LINE;
            let kept = Cow::from(if is_cut { whole.slice(..whole.byte_to_char(LONGEST_LINE)) } else { whole });
            range.end = start + kept.len() as u32;
            batch.push((start, kept));
            start += whole.len_bytes() as u32;
            if is_cut {
                break;
            }
        }
        roles.clear();
        Code::touching(document, range).for_each(|(code, range)| add_roles(code, range, &mut roles));
        for (start, line) in batch.drain(..) {
            let line = line.trim_end_matches(['\n', '\r']);
            lexed.clear();
            lexed.extend(lexer::tokens(line));
            tokens.clear();
            classify(line, &lexed, |token| roles.get(&(start + token.range.start)).copied(), &mut tokens);
            visit(line, &tokens);
        }
    }
}

fn add_roles(code: Code<'_>, range: TextRange, roles: &mut Roles) {
    let (ir, mut values) = (code.ir, Vec::new());
    let class_of = |value: ir::ValueId| {
        if matches!(ir[value].owner, Owner::Argument(_) | Owner::Tentative(_)) {
            TokenClass::Argument
        } else {
            TokenClass::Result
        }
    };
    for op in code.ops_touching(range) {
        let (data, start) = (&ir[op], code.in_file(code.op_range(op)).start);
        let name = match data.name {
            OpName::DEFINITION => (TokenClass::Attribute, true),
            _ => (TokenClass::Op, false),
        };
        roles.insert(start + data.name_range.start, name);
        for operand in data.operands().iter().filter(|operand| operand.spelled.is_written()) {
            roles.extend(operand.value.map(|value| (start + operand.spelled.offset, (class_of(value), false))));
        }
        let entries = data.regions().iter().filter_map(|&region| ir[region].blocks().first().copied());
        values.extend(data.results().iter().chain(data.tentative()));
        for block in entries.chain(code.blocks_touching(op, range)) {
            roles.extend(
                (ir[block].label != Name::EMPTY).then_some((start + ir[block].start, (TokenClass::Block, true))),
            );
            values.extend(ir[block].arguments());
        }
        values.retain(|&it: &ir::ValueId| {
            ir[it].spelled.is_written() && !(matches!(ir[it].owner, Owner::Tentative(_)) && ir[it].users().is_empty())
        });
        roles.extend(values.drain(..).map(|value| (start + ir[value].spelled.offset, (class_of(value), true))));
        if let Some(name) = code.symbol_name_range(op) {
            roles.insert(code.in_file(name).start, (TokenClass::Symbol, true));
        }
    }
}

fn classify(
    line: &str,
    lexed: &[Token],
    role: impl Fn(&Token) -> Option<(TokenClass, bool)>,
    out: &mut Vec<SemanticToken>,
) {
    for (index, token) in lexed.iter().enumerate() {
        let (text, mut bytes) = (&line[token.range.bytes()], token.range.bytes());
        let previous = index.checked_sub(1).map(|index| lexed[index]);
        let joined = previous.filter(|previous| previous.range.end == token.range.start).map(|previous| previous.kind);
        let class = match token.kind {
            Tok::Value => TokenClass::Result,
            Tok::Hash if joined == Some(Tok::Value) => TokenClass::Number,
            Tok::Hash => TokenClass::Attribute,
            Tok::Label => TokenClass::Block,
            Tok::Symbol => TokenClass::Symbol,
            Tok::Bang => TokenClass::Type,
            Tok::Integer | Tok::Float => TokenClass::Number,
            Tok::String => TokenClass::String,
            Tok::Error if text.starts_with('"') => TokenClass::String,
            // The rest of a shape and its element type are one word, as in `4x8xf32`.
            Tok::Word
                if text.starts_with('x')
                    && matches!(joined, Some(Tok::Integer | Tok::Question | Tok::Star | Tok::RSquare)) =>
            {
                let element = text.trim_start_matches(|c: char| c == 'x' || c.is_ascii_digit());
                let shape = bytes.start..bytes.end - element.len();
                bytes.start = shape.end;
                match out.last_mut().filter(|last| last.bytes.end == shape.start) {
                    Some(number) => number.bytes.end = shape.end,
                    None => out.push(SemanticToken { bytes: shape, class: TokenClass::Number, is_definition: false }),
                }
                TokenClass::Type
            }
            Tok::Word if lexed.get(index + 1).is_some_and(|next| next.kind == Tok::Equal) => TokenClass::AttributeName,
            Tok::Word if is_builtin_type(text) => TokenClass::Type,
            Tok::Word => TokenClass::Keyword,
            _ => continue,
        };
        let (role, is_definition) = role(token).unwrap_or((class, false));
        // The definition of an alias has one role, and its sigil says what it defines.
        let class = if token.kind == Tok::Bang && is_definition { class } else { role };
        out.extend((!bytes.is_empty()).then_some(SemanticToken { bytes, class, is_definition }));
    }
    let end = lexed.last().map_or(0, |token| token.range.end as usize);
    let comment = line[end..].find('/').map(|start| end + start..line.len());
    out.extend(comment.map(|bytes| SemanticToken { bytes, class: TokenClass::Comment, is_definition: false }));
}

fn is_builtin_type(word: &str) -> bool {
    let width = word.strip_prefix(['s', 'u']).unwrap_or(word).strip_prefix('i');
    matches!(word, "index" | "none" | "tensor" | "memref" | "vector" | "complex" | "tuple")
        || width.is_some_and(|width| !width.is_empty() && width.bytes().all(|byte| byte.is_ascii_digit()))
        || FloatKind::from_keyword(word).is_some()
}

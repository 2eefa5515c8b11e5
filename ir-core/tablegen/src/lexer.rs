//! Text to tokens, with the preprocessor applied and includes expanded.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Fault, Faults, Result};
use crate::source::Position;
use crate::symbol::Symbol;
use crate::{ErrorKind, Include, Records, Source, limits};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Keyword(&'static str),
    Punct(u8),
    Ellipsis,
    Name(Symbol),
    /// `$name`
    DagName(Symbol),
    /// `!name`
    Bang(Symbol),
    Int(i64),
    /// A `0b` literal and its number of digits.
    Binary(i64, u8),
    String(Arc<str>),
    Code(Arc<str>),
    Invalid(&'static str),
    End,
}

pub struct Token {
    pub kind: Kind,
    pub at: Position,
    /// Whether the token is in the first column, which recovery takes as a sign of the top level.
    pub unindented: bool,
}

const KEYWORDS: &[&str] = &[
    "assert",
    "bit",
    "bits",
    "class",
    "code",
    "dag",
    "def",
    "defm",
    "defset",
    "deftype",
    "defvar",
    "dump",
    "else",
    "false",
    "field",
    "foreach",
    "if",
    "in",
    "include",
    "int",
    "let",
    "list",
    "multiclass",
    "string",
    "then",
    "true",
];

/// The result always ends with [`Kind::End`].
pub fn tokenize(
    root: Source,
    defines: &[&str],
    include: &mut dyn FnMut(Include<'_>) -> Option<Source>,
    records: &mut Records,
    faults: &mut Faults,
) -> Vec<Token> {
    let keywords = KEYWORDS.iter().map(|&word| (records.symbols.intern(word), word)).collect();
    let mut lexer = Lexer {
        macros: defines.iter().map(|&name| name.to_owned()).collect(),
        keywords,
        include,
        records,
        faults,
        tokens: Vec::new(),
        files: FxHashMap::default(),
        open: Vec::new(),
        skips: FxHashMap::default(),
        bytes: 0,
        includes: 0,
    };
    if let Err(fault) = lexer.file(root, Position::default()) {
        lexer.faults.push(*fault);
    }
    let at = lexer.tokens.last().map(|token| token.at).unwrap_or_default();
    lexer.tokens.push(Token { kind: Kind::End, at, unindented: true });
    lexer.tokens
}

struct Lexer<'a> {
    include: &'a mut dyn FnMut(Include<'_>) -> Option<Source>,
    records: &'a mut Records,
    faults: &'a mut Faults,
    macros: FxHashSet<String>,
    keywords: FxHashMap<Symbol, &'static str>,
    tokens: Vec<Token>,
    files: FxHashMap<Arc<str>, u32>,
    /// The files being read, each with the number of macros defined when it was opened.
    open: Vec<(u32, usize)>,
    /// For each stretch of skipped text, where it ends, so that a guarded file is scanned only once.
    skips: FxHashMap<(u32, usize), usize>,
    bytes: usize,
    includes: usize,
}

/// An open `#ifdef` or `#ifndef`.
struct Condition {
    at: Position,
    outer_active: bool,
    holds: bool,
    seen_else: bool,
}

impl Lexer<'_> {
    fn error(&mut self, at: Position, message: &str) {
        self.faults.push(*Fault::new(ErrorKind::Syntax, at, message));
    }

    /// Fails only for a limit that ends all reading.
    fn file(&mut self, source: Source, from: Position) -> Result<()> {
        self.bytes += source.text.len();
        let files = &mut self.records.files;
        let file = *self.files.entry(source.path.clone()).or_insert_with(|| files.add(source));
        if self.bytes > limits::SOURCE_BYTES {
            return Err(Fault::limit(from, "the size of the input", limits::SOURCE_BYTES));
        }
        // With no new macro, reading the file again would lead back here.
        let entry = (file, self.macros.len());
        if self.open.len() >= limits::INCLUDE_DEPTH || self.open.contains(&entry) {
            self.faults.push(*Fault::limit(from, "the depth of includes", limits::INCLUDE_DEPTH));
            return Ok(());
        }
        self.open.push(entry);
        self.scan(file)?;
        self.open.pop();
        Ok(())
    }

    fn scan(&mut self, file: u32) -> Result<()> {
        let source = self.records.files.sources()[file as usize].clone();
        let text = &*source.text;
        let mut conditions: Vec<Condition> = Vec::new();
        let mut skipping_from = None;
        let (mut offset, mut first_on_line, mut after_include) = (0, true, false);
        while let Some(&byte) = text.as_bytes().get(offset) {
            if byte.is_ascii_whitespace() {
                first_on_line |= byte == b'\n';
                offset += 1;
                continue;
            }
            let rest = &text[offset..];
            let at = Position { file, offset: offset as u32 };
            let active = skipping_from.is_none();
            if rest.starts_with("/*") {
                offset += block_comment_length(rest).unwrap_or_else(|| {
                    self.error(at, "unterminated comment");
                    rest.len()
                });
            } else if byte == b'#'
                && first_on_line
                && let Some(length) = self.directive(rest, at, active, &mut conditions)
            {
                let start = offset;
                offset += length;
                if conditions.last().is_none_or(|open| open.outer_active && open.holds) {
                    self.skips.extend(skipping_from.take().map(|from| ((file, from), start)));
                } else if active {
                    skipping_from = Some(offset);
                    offset = self.skips.get(&(file, offset)).copied().unwrap_or(offset);
                }
            } else if !active || rest.starts_with("//") {
                offset += rest.find('\n').unwrap_or(rest.len());
            } else {
                let (kind, length) = self.token(rest);
                let unindented = offset == 0 || text.as_bytes()[offset - 1] == b'\n';
                offset += length;
                first_on_line = false;
                if std::mem::take(&mut after_include)
                    && let Kind::String(path) = &kind
                {
                    self.tokens.pop();
                    self.follow(Include { path, from: &source.path }, at)?;
                    continue;
                }
                if self.tokens.len() >= limits::TOKENS {
                    return Err(Fault::limit(at, "the number of tokens", limits::TOKENS));
                }
                after_include = kind == Kind::Keyword("include");
                self.tokens.push(Token { kind, at, unindented });
            }
        }
        if let Some(open) = conditions.last() {
            self.error(open.at, "this condition has no #endif");
        }
        Ok(())
    }

    fn follow(&mut self, request: Include<'_>, at: Position) -> Result<()> {
        self.includes += 1;
        if self.includes > limits::INCLUDES {
            return Err(Fault::limit(at, "the number of includes", limits::INCLUDES));
        }
        if let Some(source) = (self.include)(request) {
            return self.file(source, at);
        }
        let message = format!("could not find include file '{}'", request.path);
        self.faults.push(*Fault::new(ErrorKind::MissingInclude(request.path.into()), at, message));
        Ok(())
    }

    /// Applies the directive that `text` starts with and gives its length; `None` if the `#` is a paste.
    fn directive(&mut self, text: &str, at: Position, active: bool, conditions: &mut Vec<Condition>) -> Option<usize> {
        let name = word(&text[1..]);
        let mut rest = &text[1 + name.len()..];
        match name {
            "define" | "ifdef" | "ifndef" => {
                rest = rest.trim_start_matches([' ', '\t']);
                let subject = word(rest);
                rest = &rest[subject.len()..];
                if subject.is_empty() {
                    self.error(at, "expected a macro name");
                }
                if name != "define" {
                    let holds = self.macros.contains(subject) == (name == "ifdef");
                    conditions.push(Condition { at, outer_active: active, holds, seen_else: false });
                } else if active {
                    self.macros.insert(subject.to_owned());
                }
            }
            "else" => match conditions.last_mut() {
                Some(open) if !open.seen_else => (open.holds, open.seen_else) = (!open.holds, true),
                _ => self.error(at, "#else without #ifdef or #ifndef"),
            },
            "endif" => {
                if conditions.pop().is_none() {
                    self.error(at, "#endif without #ifdef or #ifndef");
                }
            }
            _ => return None,
        }
        Some(text.len() - rest.len())
    }

    /// The token that the non-empty `text` starts with, and its length.
    fn token(&mut self, text: &str) -> (Kind, usize) {
        let symbols = &mut self.records.symbols;
        match text.as_bytes() {
            [b'"', ..] => string(text),
            [b'[', b'{', ..] => match text[2..].find("}]") {
                Some(length) => (Kind::Code(text[2..2 + length].into()), length + 4),
                None => (Kind::Invalid("unterminated code block"), 2),
            },
            [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
            [sigil @ (b'$' | b'!'), b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let name = word(&text[1..]);
                let kind = if *sigil == b'$' { Kind::DagName } else { Kind::Bang };
                (kind(symbols.intern(name)), name.len() + 1)
            }
            [b'-' | b'+', b'0'..=b'9', ..] => {
                let length = 1 + text[1..].bytes().take_while(u8::is_ascii_digit).count();
                (text[..length].parse().map_or(OUT_OF_RANGE, Kind::Int), length)
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'0'..=b'9', ..] => {
                let name = word(text);
                let kind = number(name).unwrap_or_else(|| {
                    let symbol = symbols.intern(name);
                    self.keywords.get(&symbol).map_or(Kind::Name(symbol), |word| Kind::Keyword(word))
                });
                (kind, name.len())
            }
            [byte, ..] if b"-+[]{}()<>:;,.=?#".contains(byte) => (Kind::Punct(*byte), 1),
            _ => (Kind::Invalid("unexpected character"), text.ceil_char_boundary(1)),
        }
    }
}

const OUT_OF_RANGE: Kind = Kind::Invalid("number out of range");

fn word(text: &str) -> &str {
    &text[..text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()]
}

/// `None` for a name, which may also start with digits.
fn number(word: &str) -> Option<Kind> {
    let (digits, radix) = match word.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0b", digits)) => (digits, 2),
        _ => (word, 10),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    Some(match (u64::from_str_radix(digits, radix), u8::try_from(digits.len())) {
        (Ok(value), Ok(width)) if radix == 2 => Kind::Binary(value as i64, width),
        (Ok(value), Ok(_)) => Kind::Int(value as i64),
        _ => OUT_OF_RANGE,
    })
}

fn string(text: &str) -> (Kind, usize) {
    let mut value = String::new();
    let mut rest = &text[1..];
    let mut valid = true;
    loop {
        let plain = rest.bytes().take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n')).count();
        value.push_str(&rest[..plain]);
        rest = &rest[plain..];
        let length = text.len() - rest.len();
        match rest.as_bytes() {
            [b'"', ..] if valid => return (Kind::String(value.into()), length + 1),
            [b'"', ..] => return (Kind::Invalid("invalid escape in string"), length + 1),
            [b'\\', b'n', ..] => value.push('\n'),
            [b'\\', b't', ..] => value.push('\t'),
            [b'\\', byte @ (b'\\' | b'\'' | b'"'), ..] => value.push(char::from(*byte)),
            [b'\\', ..] => valid = false,
            _ => return (Kind::Invalid("unterminated string"), length),
        }
        rest = &rest[rest.ceil_char_boundary(2)..];
    }
}

/// Block comments nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut offset) = (1usize, 2);
    while depth > 0 {
        match text.as_bytes().get(offset..offset + 2)? {
            b"/*" => (depth, offset) = (depth + 1, offset + 2),
            b"*/" => (depth, offset) = (depth - 1, offset + 2),
            _ => offset += 1,
        }
    }
    Some(offset)
}

//! Tokens. The lexer has no state, so it can start at any token boundary.

use ir::TextRange;
use logos::{Lexer, Logos};

/// Keywords and builtin type names are `Word`s.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tok {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_$.]*")]
    Word,
    /// `@name` or `@"name"`.
    #[regex(r"@[a-zA-Z_][a-zA-Z0-9_$.]*")]
    #[token("@\"", rest_of_string)]
    Symbol,
    /// `%name`.
    #[regex(r"%([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    Value,
    /// `^name`.
    #[regex(r"\^([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    Label,
    /// `#name`.
    #[regex(r"#([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    Hash,
    /// `!name`.
    #[regex(r"!([0-9]+|[a-zA-Z_$.\-][a-zA-Z0-9_$.\-]*)")]
    Bang,
    #[regex(r"[0-9]+|0x[0-9a-fA-F]+")]
    Integer,
    #[regex(r"[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?")]
    Float,
    #[token("\"", rest_of_string)]
    String,
    #[token("->")]
    Arrow,
    #[token(":")]
    Colon,
    #[token(",")]
    Comma,
    #[token("...")]
    Ellipsis,
    #[token("=")]
    Equal,
    #[token("<")]
    Less,
    #[token(">")]
    Greater,
    #[token("{")]
    LBrace,
    #[token("}")]
    RBrace,
    #[token("(")]
    LParen,
    #[token(")")]
    RParen,
    #[token("[")]
    LSquare,
    #[token("]")]
    RSquare,
    #[token("-")]
    Minus,
    #[token("+")]
    Plus,
    #[token("?")]
    Question,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("|")]
    Bar,
    #[token("{-#")]
    MetadataBegin,
    #[token("#-}")]
    MetadataEnd,
    /// Text that is no token; [`lexical_error`] says why.
    Error,
    Eof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Tok,
    pub range: TextRange,
}

/// The first token at or after `offset`, skipping blanks and comments.
#[inline]
pub fn token_from(text: &str, offset: usize) -> Token {
    let start = skip_trivia(text.as_bytes(), offset);
    let mut lexer = Tok::lexer(&text[start..]);
    let kind = lexer.next().map_or(Tok::Eof, |kind| kind.unwrap_or(Tok::Error));
    Token { kind, range: TextRange::at(start as u32, lexer.span().end) }
}

/// Every token of `text`, without the final `Eof`.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let following = |token: &Token| Some(token_from(text, token.range.end as usize));
    std::iter::successors(Some(token_from(text, 0)), following).take_while(|token| token.kind != Tok::Eof)
}

#[inline]
pub(crate) fn skip_trivia(text: &[u8], mut offset: usize) -> usize {
    loop {
        match text.get(offset) {
            Some(b' ' | b'\t' | b'\n' | b'\r' | 0) => offset += 1,
            Some(b'/') if text.get(offset + 1) == Some(&b'/') => offset = end_of_line(text, offset),
            // A byte order mark, which editors write and MLIR refuses.
            Some(0xEF) if text[offset..].starts_with("\u{feff}".as_bytes()) => offset += 3,
            _ => return offset,
        }
    }
}

/// Where the line that holds `offset` ends, before its line break.
pub fn end_of_line(text: &[u8], offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[offset..]).map_or(text.len(), |distance| offset + distance)
}

/// A string that its line does not close is an error token up to the end of that line.
fn rest_of_string(lexer: &mut Lexer<'_, Tok>) -> bool {
    let rest = lexer.remainder().as_bytes();
    let (mut at, mut escapes_are_valid) = (0, true);
    let is_closed = loop {
        let stop = memchr::memchr3(b'"', b'\\', b'\n', &rest[at..]).map_or(rest.len(), |distance| at + distance);
        at = stop;
        match rest.get(stop) {
            Some(b'"') => break true,
            Some(b'\\') => {
                let escape = escape(&rest[stop..]);
                escapes_are_valid &= escape.is_some();
                at += escape.map_or(1, |(_, length)| length);
            }
            _ => break false,
        }
    };
    lexer.bump(at + usize::from(is_closed));
    is_closed && escapes_are_valid
}

/// The byte that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    match text.get(1)? {
        byte @ (b'"' | b'\\') => Some((*byte, 2)),
        b'n' => Some((b'\n', 2)),
        b't' => Some((b'\t', 2)),
        high => Some(((digit(high)? * 16 + digit(text.get(2)?)?) as u8, 3)),
    }
}

/// The bytes that a `String` token stands for, or the name in a `Symbol` token.
pub fn unescape(token: &str) -> std::borrow::Cow<'_, [u8]> {
    let token = token.strip_prefix('@').unwrap_or(token);
    let mut rest = token.strip_prefix('"').and_then(|body| body.strip_suffix('"')).unwrap_or(token).as_bytes();
    let mut bytes = Vec::new();
    while let Some(at) = memchr::memchr(b'\\', rest) {
        let (byte, length) = escape(&rest[at..]).unwrap_or((b'\\', 1));
        bytes.extend_from_slice(&rest[..at]);
        bytes.push(byte);
        rest = &rest[at + length..];
    }
    if bytes.is_empty() {
        return rest.into();
    }
    bytes.extend_from_slice(rest);
    bytes.into()
}

/// MLIR's message for the text of an `Error` token.
pub fn lexical_error(token: &str) -> &'static str {
    let quoted = token.strip_prefix('@').unwrap_or(token);
    match token.as_bytes().first() {
        _ if quoted.len() > 1 && quoted.starts_with('"') && has_bad_escape(quoted) => {
            "unknown escape in string literal"
        }
        _ if quoted.starts_with('"') => "expected '\"' in string literal",
        Some(b'@') => "@ identifier expected to start with letter or '_'",
        Some(b'%') => "invalid SSA name",
        Some(b'^') => "invalid block name",
        Some(b'#') => "invalid attribute name",
        Some(b'!') => "invalid type identifier",
        Some(b'.') => "expected three consecutive dots for an ellipsis",
        _ => "unexpected character",
    }
}

fn has_bad_escape(string: &str) -> bool {
    let mut rest = string.as_bytes();
    while let Some(at) = memchr::memchr(b'\\', rest) {
        let Some((_, length)) = escape(&rest[at..]) else { return true };
        rest = &rest[at + length..];
    }
    false
}

const PUNCTUATION: [(Tok, &str); 21] = [
    (Tok::Arrow, "->"),
    (Tok::Colon, ":"),
    (Tok::Comma, ","),
    (Tok::Ellipsis, "..."),
    (Tok::Equal, "="),
    (Tok::Less, "<"),
    (Tok::Greater, ">"),
    (Tok::LBrace, "{"),
    (Tok::RBrace, "}"),
    (Tok::LParen, "("),
    (Tok::RParen, ")"),
    (Tok::LSquare, "["),
    (Tok::RSquare, "]"),
    (Tok::Minus, "-"),
    (Tok::Plus, "+"),
    (Tok::Question, "?"),
    (Tok::Star, "*"),
    (Tok::Slash, "/"),
    (Tok::Bar, "|"),
    (Tok::MetadataBegin, "{-#"),
    (Tok::MetadataEnd, "#-}"),
];

impl Tok {
    /// The text of a punctuation token.
    pub fn spelling(self) -> Option<&'static str> {
        PUNCTUATION.iter().find(|(kind, _)| *kind == self).map(|(_, text)| *text)
    }

    pub fn from_punctuation(text: &str) -> Option<Tok> {
        PUNCTUATION.iter().find(|(_, spelling)| *spelling == text).map(|(kind, _)| *kind)
    }
}

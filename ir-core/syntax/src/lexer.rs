//! Tokens. The lexer has no state, so it can start at any token boundary.

use ir::TextRange;

/// Keywords and builtin type names are `Word`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tok {
    Word,
    /// `@name` or `@"name"`.
    Symbol,
    /// `%name`.
    Value,
    /// `^name`.
    Label,
    /// `#name`.
    Hash,
    /// `!name`.
    Bang,
    Integer,
    Float,
    String,
    Arrow,
    Colon,
    Comma,
    Ellipsis,
    Equal,
    Less,
    Greater,
    LBrace,
    RBrace,
    LParen,
    RParen,
    LSquare,
    RSquare,
    Minus,
    Plus,
    Question,
    Star,
    Slash,
    Bar,
    MetadataBegin,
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
pub fn token_from(text: &str, offset: usize) -> Token {
    common_token(text.as_bytes(), offset).unwrap_or_else(|| any_token(text, offset).0)
}

/// Whether the text is one bare word.
pub(crate) fn is_keyword(text: &str) -> bool {
    let token = token_from(text, 0);
    token.kind == Tok::Word && token.range.bytes() == (0..text.len())
}

/// The next token, if it is of the commonest kinds and comes behind no more than a space or an indented line break.
/// Nothing behind its end was looked at.
#[inline(always)]
pub(crate) fn common_token(bytes: &[u8], offset: usize) -> Option<Token> {
    let start = match bytes.get(offset)? {
        b' ' => offset + 1,
        b'\n' => skip_spaces(bytes, offset + 1),
        _ => offset,
    };
    let (kind, end) = match COMMON_STARTS[usize::from(*bytes.get(start)?)]? {
        Tok::Word => (Tok::Word, skip(bytes, start + 1, WORD)),
        Tok::Hash if bytes.get(start + 1) == Some(&b'-') => return None,
        kind @ (Tok::Value | Tok::Hash | Tok::Bang) => suffix(bytes, start + 1, kind),
        kind => (kind, start + 1),
    };
    Some(Token { kind, range: TextRange::new(start as u32, end as u32) })
}

/// As [`token_from`], with the last offset that was looked at.
pub(crate) fn any_token(text: &str, offset: usize) -> (Token, usize) {
    let bytes = text.as_bytes();
    let start = skip_trivia(bytes, offset);
    let next = start + 1;
    let (kind, end) = match bytes.get(start).map(|&first| STARTS[usize::from(first)]) {
        None => (Tok::Eof, start),
        Some(kind) => match kind {
            Tok::Word => (kind, skip(bytes, next, WORD)),
            Tok::Hash if bytes[next..].starts_with(b"-}") => (Tok::MetadataEnd, next + 2),
            Tok::Value | Tok::Hash | Tok::Label | Tok::Bang => suffix(bytes, next, kind),
            Tok::Integer => number(bytes, start),
            Tok::String => rest_of_string(bytes, next, kind),
            Tok::Symbol => symbol(bytes, next),
            Tok::Minus if bytes.get(next) == Some(&b'>') => (Tok::Arrow, next + 1),
            Tok::LBrace if bytes[next..].starts_with(b"-#") => (Tok::MetadataBegin, next + 2),
            Tok::Error if bytes[start..].starts_with(b"...") => (Tok::Ellipsis, next + 2),
            Tok::Error => (kind, text.ceil_char_boundary(next)),
            _ => (kind, next),
        },
    };
    // Up to two more characters decide for `1.` over `1.e+5`, or for `{` over `{-#`.
    let is_ambiguous = match kind {
        Tok::LBrace => bytes.get(end) == Some(&b'-'),
        _ => matches!(kind, Tok::Integer | Tok::Float | Tok::Error),
    };
    (Token { kind, range: TextRange::new(start as u32, end as u32) }, end + if is_ambiguous { 2 } else { 0 })
}

const DIGIT: u8 = 1;
const HEX: u8 = 2;
const WORD: u8 = 4;
/// What may follow a sigil such as `%`.
const SUFFIX: u8 = 8;

/// A table with an entry for each byte.
macro_rules! by_byte {
    ($default:expr; $($bytes:pat => $entry:expr,)*) => {{
        let (mut table, mut index) = ([$default; 256], 0);
        while index < table.len() {
            table[index] = match index as u8 { $($bytes => $entry,)* _ => $default };
            index += 1;
        }
        table
    }};
}

static CLASSES: [u8; 256] = by_byte! { 0;
    b'0'..=b'9' => DIGIT | HEX | WORD | SUFFIX,
    b'a'..=b'f' | b'A'..=b'F' => HEX | WORD | SUFFIX,
    b'g'..=b'z' | b'G'..=b'Z' | b'_' | b'$' | b'.' => WORD | SUFFIX,
    b'-' => SUFFIX,
};

/// The shortest token that a byte starts.
static STARTS: [Tok; 256] = {
    let mut table = by_byte! { Tok::Error;
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => Tok::Word,
        b'%' => Tok::Value,
        b'0'..=b'9' => Tok::Integer,
        b'@' => Tok::Symbol,
        b'^' => Tok::Label,
        b'#' => Tok::Hash,
        b'!' => Tok::Bang,
        b'"' => Tok::String,
    };
    let mut index = 0;
    while index < PUNCTUATION.len() {
        if let (kind, &[only]) = (PUNCTUATION[index].0, PUNCTUATION[index].1.as_bytes()) {
            table[only as usize] = kind;
        }
        index += 1;
    }
    table
};

/// Words, the commoner names with a sigil, and the punctuation that starts nothing longer.
static COMMON_STARTS: [Option<Tok>; 256] = {
    let (mut table, mut index) = ([None; 256], 0);
    while index < table.len() {
        table[index] = match STARTS[index] {
            Tok::Integer | Tok::Symbol | Tok::Label | Tok::String | Tok::Error => None,
            Tok::Minus | Tok::LBrace | Tok::Slash => None,
            kind => Some(kind),
        };
        index += 1;
    }
    table
};

#[inline]
fn is(bytes: &[u8], at: usize, class: u8) -> bool {
    bytes.get(at).is_some_and(|&byte| CLASSES[usize::from(byte)] & class != 0)
}

#[inline(always)]
fn skip(bytes: &[u8], mut at: usize, class: u8) -> usize {
    // One check of the bounds serves for a whole name.
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk::<12>) {
        match chunk.iter().position(|&byte| CLASSES[usize::from(byte)] & class == 0) {
            Some(length) => return at + length,
            None => at += chunk.len(),
        }
    }
    while is(bytes, at, class) {
        at += 1;
    }
    at
}

const SPACES: u64 = u64::from_le_bytes([b' '; 8]);

/// Indentation can be a third of the text, so it is skipped by words. The last few bytes are left to the caller.
#[inline]
fn skip_spaces(bytes: &[u8], mut at: usize) -> usize {
    while let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let count = (u64::from_le_bytes(*word) ^ SPACES).trailing_zeros() as usize / 8;
        at += count;
        if count < 8 {
            break;
        }
    }
    at
}

/// How many spaces and tabs the text ends with.
#[inline]
pub(crate) fn trailing_blanks(text: &[u8]) -> usize {
    let mut rest = text;
    while let Some(word) = rest.last_chunk() {
        let count = (u64::from_le_bytes(*word) ^ SPACES).leading_zeros() as usize / 8;
        rest = &rest[..rest.len() - count];
        if count < 8 {
            break;
        }
    }
    text.len() - rest.len() + rest.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Behind a sigil come digits alone, or a name that starts with no digit.
#[inline(always)]
fn suffix(bytes: &[u8], start: usize, kind: Tok) -> (Tok, usize) {
    let end = skip(bytes, start, if is(bytes, start, DIGIT) { DIGIT } else { SUFFIX });
    (if end == start { Tok::Error } else { kind }, end)
}

fn symbol(bytes: &[u8], start: usize) -> (Tok, usize) {
    match bytes.get(start).map(|&first| STARTS[usize::from(first)]) {
        Some(Tok::Word) => (Tok::Symbol, skip(bytes, start, WORD)),
        Some(Tok::String) => rest_of_string(bytes, start + 1, Tok::Symbol),
        _ => (Tok::Error, start),
    }
}

/// `12`, `0x1F`, `1.` or `1.5e-3`.
#[inline]
fn number(bytes: &[u8], start: usize) -> (Tok, usize) {
    let end = skip(bytes, start + 1, DIGIT);
    match bytes.get(end) {
        Some(b'x') if bytes[start..end] == *b"0" && is(bytes, end + 1, HEX) => {
            (Tok::Integer, skip(bytes, end + 1, HEX))
        }
        Some(b'.') => {
            let end = skip(bytes, end + 1, DIGIT);
            let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'-' | b'+')));
            let has_exponent = matches!(bytes.get(end), Some(b'e' | b'E')) && is(bytes, exponent, DIGIT);
            (Tok::Float, if has_exponent { skip(bytes, exponent, DIGIT) } else { end })
        }
        _ => (Tok::Integer, end),
    }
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
            Some(b' ' | b'\t' | b'\r' | 0) => offset += 1,
            Some(b'\n') => offset = skip_spaces(text, offset + 1),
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
fn rest_of_string(bytes: &[u8], start: usize, kind: Tok) -> (Tok, usize) {
    let rest = &bytes[start..];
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
    (if is_closed && escapes_are_valid { kind } else { Tok::Error }, start + at + usize::from(is_closed))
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

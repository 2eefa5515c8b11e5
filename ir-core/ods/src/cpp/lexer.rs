//! C++ tokens.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[logos(skip r"/\*([^*]|\*+[^*/])*\*+/")]
pub enum Token<'a> {
    #[regex(r"[A-Za-z_$][A-Za-z0-9_]*")]
    Word(&'a str),
    #[regex(r"[0-9][0-9A-Za-z']*")]
    Int(&'a str),
    #[regex(r"[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?f?|[0-9]+[eE][-+][0-9]+f?")]
    Float(&'a str),
    #[regex(r#""([^"\\]|\\.)*""#)]
    Str(&'a str),
    /// `>>` is two tokens, since it far more often closes templates than shifts.
    #[regex(r"::|->|&&|\|\||==|!=|<=|>=|<<|[-+*/%&|!~<>=?:;,.()\[\]{}]")]
    Mark(&'a str),
}

/// The tokens before the first character that is none, and whether that is all of the text.
pub fn tokens(text: &str) -> (Vec<Token<'_>>, bool) {
    let mut tokens = Vec::new();
    for token in Token::lexer(text) {
        match token {
            Ok(token) => tokens.push(token),
            Err(()) => return (tokens, false),
        }
    }
    (tokens, true)
}

pub fn integer(text: &str) -> Option<i64> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']).replace('\'', "");
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', b'b' | b'B', ..] => (&digits[2..], 2),
        [b'0', _, ..] => (&digits[1..], 8),
        _ => (&digits[..], 10),
    };
    u64::from_str_radix(digits, radix).ok().map(u64::cast_signed)
}

/// The contents of a string literal, whose common escapes are JSON's.
pub fn string(literal: &str) -> Option<String> {
    serde_json::from_str(literal).ok()
}

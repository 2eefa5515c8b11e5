//! The blank between two tokens on a line.
//!
//! It is added or taken away only beside punctuation that always stands alone. Elsewhere MLIR tells `!a<b>` from
//! `!a <b>` and `4xf32` from `4 x f32` by characters, so the author's choice stays.

use syntax::Tok;

#[derive(Default)]
pub(super) struct Spacing {
    /// How many `(` and `[` are open since the last op started.
    depth: u32,
    /// Whether a label has come since then, whose `:` stands before no type.
    follows_label: bool,
}

impl Spacing {
    pub fn follow(&mut self, token: Tok, starts_op: bool) {
        self.follows_label = !starts_op && (self.follows_label || token == Tok::Label && self.depth == 0);
        self.depth = match token {
            _ if starts_op => 0,
            Tok::LParen | Tok::LSquare => self.depth + 1,
            Tok::RParen | Tok::RSquare => self.depth.saturating_sub(1),
            _ => self.depth,
        };
    }

    /// Whether a blank belongs between the tokens. `rest` starts with `right`.
    pub fn wants_blank(&self, left: Tok, right: Tok, is_apart: bool, starts_op: bool, rest: &str) -> bool {
        use Tok::*;
        let starts_type =
            |text: &str| text.trim_start().starts_with(|c: char| c.is_ascii_alphabetic() || "!(".contains(c));
        match (left, right) {
            (Error, _) | (_, Error) => is_apart,
            _ if starts_op => true,
            (LParen | LSquare, _) | (_, RParen | RSquare | Comma) => false,
            (Comma | Arrow, _) | (_, Arrow) => true,
            // `>=`, `<=` and `==` of an integer set.
            (Greater | Less | Equal, Equal) => is_apart,
            (Equal, _) | (_, Equal) => true,
            (Colon, Word | Bang | LParen) => true,
            // In brackets and behind a keyword, both `a: b` and `a : b` are usual.
            (Word | Label | Colon, Colon) => is_apart,
            (_, Colon) if self.depth == 0 && starts_type(&rest[1..]) && !self.follows_label => true,
            (Less | LBrace, LBrace) => is_apart,
            (_, LBrace) | (RBrace, Word) => true,
            _ => is_apart,
        }
    }
}

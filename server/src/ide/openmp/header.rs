//! The clauses of an op as they are written. They are read from its tokens, so the op need not parse.

use dialects::omp::ARGUMENT_CLAUSES;
use ir::{OpFlags, OpId, TextRange};
use syntax::{Tok, Token};

use crate::ide::code::{Code, Window};

/// What an op in custom form has between its name and its region.
pub struct Header {
    pub op: OpId,
    pub window: Window,
    /// Each token with the number of brackets around it. A bracket is outside itself.
    tokens: Vec<(Token, u32)>,
    /// Where its region starts, or else where its last line ends.
    pub end: u32,
}

impl Header {
    /// The header that `offset` is in, of an op that can have clauses.
    pub fn at(code: Code<'_>, offset: u32) -> Option<Self> {
        let header = Self::of(code, code.ir.last_op_starting_by(offset.checked_sub(1)?)?)?;
        (header.window.start < offset && offset <= header.end).then_some(header)
    }

    /// Unset too if the header is longer than a window.
    pub fn of(code: Code<'_>, op: OpId) -> Option<Self> {
        let data = &code.ir[op];
        let has_clauses = code.cx.registry.op(data.name).is_some_and(|info| !info.spec.clauses.is_empty());
        let mut end = (has_clauses && !data.flags.contains(OpFlags::GENERIC)).then(|| code.header_range(op).end)?;
        if data.regions().iter().all(|&region| code.ir[region].braces.is_none()) {
            end = code.window_around(end)?.range().end;
        }
        let window = code.window(TextRange::new(code.ir.name_range(op).end, end));
        let text = window.text(window.range());
        (window.range().end == end).then_some(())?;
        if code.header_range(op).end < end {
            end -= (text.len() - text.trim_end_matches(['\r', '\n']).len()) as u32;
        }
        let with_depth = |depth: &mut u32, &token: &Token| {
            *depth = depth.saturating_sub(matches!(token.kind, Tok::RParen | Tok::RSquare | Tok::RBrace).into());
            let own = *depth;
            *depth += u32::from(matches!(token.kind, Tok::LParen | Tok::LSquare | Tok::LBrace));
            Some((token, own))
        };
        Some(Self { op, tokens: window.tokens.iter().scan(0, with_depth).collect(), window, end })
    }

    /// The words outside all brackets, up to the op's own types.
    pub fn keywords(&self) -> impl Iterator<Item = (&str, TextRange)> {
        let outer = self.tokens.iter().filter(|(_, depth)| *depth == 0).map(|(token, _)| token);
        let words = outer.take_while(|token| token.kind != Tok::Colon).filter(|token| token.kind == Tok::Word);
        words.map(|token| (self.window.text(token.range), token.range))
    }

    /// Whether a keyword could start here: outside brackets and comments, and before the op's own types.
    pub fn is_between_clauses(&self, offset: u32) -> bool {
        let before = &self.tokens[..self.tokens.partition_point(|(token, _)| token.range.end <= offset)];
        let ends_clause = |(last, depth): &(Token, u32)| {
            *depth == 0 && matches!(last.kind, Tok::RParen | Tok::Word | Tok::Value | Tok::Symbol)
        };
        before.last().is_none_or(ends_clause)
            && !before.iter().any(|(token, depth)| (token.kind, *depth) == (Tok::Colon, 0))
    }

    /// The edits that add `%operand -> %argument : type` to one of the [`ARGUMENT_CLAUSES`].
    pub fn extend_clause(&self, keyword: &str, entry: &str, ty: &str) -> Option<Vec<(TextRange, String)>> {
        let Some((_, written)) = self.keywords().find(|(word, _)| *word == keyword) else {
            let later = self.keywords().find(|(word, _)| argument_order(word) > argument_order(keyword));
            let place = TextRange::empty(later.map_or(self.end, |(_, range)| range.start));
            let has_space =
                self.window.text(TextRange::new(self.window.start, place.start)).ends_with(char::is_whitespace);
            return Some(vec![(place, format!("{}{keyword}({entry} : {ty}) ", if has_space { "" } else { " " }))]);
        };
        let clause = &self.tokens[self.tokens.partition_point(|(token, _)| token.range.start < written.end)..];
        let before = |kind, depth| {
            let pair = clause.windows(2).find(|pair| (pair[1].0.kind, pair[1].1) == (kind, depth))?;
            Some(TextRange::empty(pair[0].0.range.end))
        };
        Some(vec![(before(Tok::Colon, 1)?, format!(", {entry}")), (before(Tok::RParen, 0)?, format!(", {ty}"))])
    }
}

/// Clauses that declare entry arguments come last, in a fixed order. Any other is `None`, which sorts before them.
pub fn argument_order(keyword: &str) -> Option<usize> {
    ARGUMENT_CLAUSES.iter().position(|clause| clause.keyword == keyword)
}

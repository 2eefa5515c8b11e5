//! Tokens, lists and errors: what every production is made of. The messages are MLIR's.

use std::borrow::Cow;
use std::fmt::Display;

use ir::{Attr, Diagnostic, Name, Rule, TextRange};

use super::{Failed, MAX_DEPTH, Parsed, Parser};
use crate::lexer::{self, Tok, Token};

/// A place to come back to.
#[derive(Clone, Copy)]
pub struct Mark {
    token: Token,
    last_end: u32,
}

/// What surrounds a list. Without brackets a list has at least one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    None,
    Paren,
    Square,
    Angle,
    Brace,
    OptionalParen,
    OptionalSquare,
    OptionalAngle,
    OptionalBrace,
}

impl Brackets {
    /// The opener, the closer, and whether the list may be left out.
    pub(super) fn tokens(self) -> Option<(Tok, Tok, bool)> {
        Some(match self {
            Self::None => return None,
            Self::Paren | Self::OptionalParen => (Tok::LParen, Tok::RParen, self == Self::OptionalParen),
            Self::Square | Self::OptionalSquare => (Tok::LSquare, Tok::RSquare, self == Self::OptionalSquare),
            Self::Angle | Self::OptionalAngle => (Tok::Less, Tok::Greater, self == Self::OptionalAngle),
            Self::Brace | Self::OptionalBrace => (Tok::LBrace, Tok::RBrace, self == Self::OptionalBrace),
        })
    }
}

impl<'a> Parser<'a> {
    #[inline]
    pub fn peek(&self) -> Tok {
        self.token.kind
    }

    #[inline]
    pub fn at(&self, kind: Tok) -> bool {
        self.token.kind == kind
    }

    /// Where the current token is.
    #[inline]
    pub fn range(&self) -> TextRange {
        self.token.range
    }

    /// From `start` to the end of the last token that was consumed.
    pub fn range_from(&self, start: TextRange) -> TextRange {
        TextRange::new(start.start, self.last_end.max(start.start))
    }

    /// The text of the current token.
    #[inline]
    pub fn spelling(&self) -> &'a str {
        self.slice(self.token.range)
    }

    /// Text that has been examined.
    #[inline]
    pub fn slice(&self, range: TextRange) -> &'a str {
        &self.text[range.moved(self.base.wrapping_neg()).bytes()]
    }

    /// As [`Parser::slice`], without its search for the bounds of characters.
    #[inline]
    pub(super) fn bytes(&self, range: TextRange) -> &'a [u8] {
        &self.text.as_bytes()[range.moved(self.base.wrapping_neg()).bytes()]
    }

    /// Consumes the current token, and returns its text.
    #[inline]
    pub fn bump(&mut self) -> &'a str {
        let spelling = self.spelling();
        self.seek(self.token.range.end);
        spelling
    }

    /// Goes on from `offset` as if a token had ended there. It may be inside a token, as in `4xf32`.
    pub fn seek(&mut self, offset: u32) {
        self.last_end = offset;
        let Some(token) = lexer::common_token(self.text.as_bytes(), (offset - self.base) as usize) else {
            return self.read_any_token();
        };
        self.token = Token { kind: token.kind, range: token.range.moved(self.base) };
        self.examine(self.token.range.end);
    }

    /// Out of line, so that `seek` calls nothing that it has to come back from.
    #[inline(never)]
    fn read_any_token(&mut self) {
        self.token = self.token_after(self.last_end);
    }

    #[inline]
    pub(super) fn token_after(&mut self, offset: u32) -> Token {
        let (token, examined) = lexer::any_token(self.text, (offset - self.base) as usize);
        self.examine(examined as u32 + self.base);
        Token { kind: token.kind, range: token.range.moved(self.base) }
    }

    /// The token after the current one.
    pub fn peek_next(&mut self) -> (Tok, &'a str) {
        let token = self.token_after(self.token.range.end);
        (token.kind, self.slice(token.range))
    }

    /// The raw text from `offset` on. The caller says how far it looked, with [`Parser::examine`] or a later `seek`.
    #[inline]
    pub fn text_from(&self, offset: u32) -> &'a str {
        &self.text[(offset - self.base) as usize..]
    }

    /// Notes that a decision depends on the text before `end`, and on the character at it.
    #[inline]
    pub fn examine(&mut self, end: u32) {
        self.examined = self.examined.max(end);
    }

    pub fn mark(&self) -> Mark {
        Mark { token: self.token, last_end: self.last_end }
    }

    pub fn reset(&mut self, mark: Mark) {
        (self.token, self.last_end) = (mark.token, mark.last_end);
    }

    /// Runs `parse`. If it fails, its error is dropped and nothing is consumed. It must not parse a region.
    pub fn speculate<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let (mark, error) = (self.mark(), self.attempt.error.take());
        let result = parse(self).ok();
        if result.is_none() {
            self.reset(mark);
        }
        self.attempt.error = error;
        result
    }

    #[inline]
    pub fn eat(&mut self, kind: Tok) -> bool {
        let found = self.at(kind);
        if found {
            self.seek(self.token.range.end);
        }
        found
    }

    /// Consumes a punctuation token, or fails with "expected ':'".
    #[inline]
    pub fn expect(&mut self, kind: Tok) -> Parsed {
        self.expect_in(kind, "")
    }

    /// As `expect`, with `context` such as " in operand list" behind the message.
    #[inline]
    pub fn expect_in(&mut self, kind: Tok, context: &str) -> Parsed {
        if self.eat(kind) {
            return Ok(());
        }
        self.wrong_token(format_args!("expected '{}'{context}", kind.spelling().unwrap_or_default()))
    }

    #[inline]
    pub fn expect_or(&mut self, kind: Tok, message: &str) -> Parsed {
        if self.eat(kind) { Ok(()) } else { self.wrong_token(message) }
    }

    #[inline]
    pub fn at_keyword(&self, keyword: &str) -> bool {
        self.at(Tok::Word)
            && self.token.range.len() as usize == keyword.len()
            && self.bytes(self.range()) == keyword.as_bytes()
    }

    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at_keyword(keyword) && self.eat(Tok::Word)
    }

    pub fn expect_keyword(&mut self, keyword: &str) -> Parsed {
        if self.eat_keyword(keyword) { Ok(()) } else { self.fail(format_args!("expected '{keyword}'")) }
    }

    pub fn optional_keyword(&mut self) -> Option<&'a str> {
        self.at(Tok::Word).then(|| self.bump())
    }

    pub fn keyword(&mut self) -> Parsed<&'a str> {
        self.optional_keyword().map_or_else(|| self.fail("expected valid keyword"), Ok)
    }

    pub fn optional_string(&mut self) -> Option<Cow<'a, [u8]>> {
        self.at(Tok::String).then(|| lexer::unescape(self.bump()))
    }

    pub fn string(&mut self) -> Parsed<Cow<'a, [u8]>> {
        self.optional_string().map_or_else(|| self.fail("expected string"), Ok)
    }

    pub fn optional_keyword_or_string(&mut self) -> Option<Cow<'a, [u8]>> {
        (self.at(Tok::Word) || self.at(Tok::String)).then(|| lexer::unescape(self.bump()))
    }

    pub fn keyword_or_string(&mut self) -> Parsed<Cow<'a, [u8]>> {
        self.optional_keyword_or_string().map_or_else(|| self.fail("expected valid keyword or string"), Ok)
    }

    /// `@name`, as a string attribute.
    pub fn optional_symbol_name(&mut self) -> Option<Attr> {
        self.at(Tok::Symbol).then(|| self.cx.string_attr(lexer::unescape(self.bump())))
    }

    pub fn symbol_name(&mut self) -> Parsed<Attr> {
        self.optional_symbol_name().map_or_else(|| self.fail("expected valid '@'-identifier for symbol name"), Ok)
    }

    /// Interns a name without taking the context's lock each time.
    pub fn name(&mut self, text: &'a str) -> Name {
        self.known_name(text.as_bytes()).unwrap_or_else(|| self.new_name(text))
    }

    #[inline(always)]
    pub(super) fn known_name(&self, text: &'a [u8]) -> Option<Name> {
        match Name::numbered(text) {
            None => self.known_names.get(text),
            numbered => numbered,
        }
    }

    #[cold]
    pub(super) fn new_name(&mut self, text: &'a str) -> Name {
        self.known_names.insert(text.as_bytes(), self.cx.name(text))
    }

    /// Items with commas between them.
    pub fn list(&mut self, brackets: Brackets, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        self.list_in(brackets, "", item)
    }

    /// As `list`, with `context` such as " in operand list" behind the message for a missing bracket.
    pub fn list_in(&mut self, brackets: Brackets, context: &str, mut item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        let tokens = brackets.tokens();
        if let Some((open, close, is_optional)) = tokens {
            if is_optional && !self.at(open) {
                return Ok(());
            }
            self.expect_in(open, context)?;
            if self.eat(close) {
                return Ok(());
            }
        }
        item(self)?;
        while self.eat(Tok::Comma) {
            item(self)?;
        }
        tokens.map_or(Ok(()), |(_, close, _)| self.expect_in(close, context))
    }

    /// Items up to and including `close`, when the opener has been consumed. There may be none.
    pub fn list_until(&mut self, close: Tok, item: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        if self.eat(close) {
            return Ok(());
        }
        self.list(Brackets::None, item)?;
        if self.eat(close) {
            return Ok(());
        }
        self.wrong_token(format_args!("expected ',' or '{}'", close.spelling().unwrap_or_default()))
    }

    /// The items of a `list`.
    pub fn collect<T>(&mut self, brackets: Brackets, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        self.list(brackets, |p| item(p).map(|item| items.push(item)))?;
        Ok(items)
    }

    /// Runs one level of a recursive production, within the limit on depth and with enough stack.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            let message = format!("nesting is deeper than the limit of {MAX_DEPTH} levels");
            return self.report(Diagnostic::new(Rule::Limit, self.range(), message));
        }
        self.depth += 1;
        let result = if self.depth.is_multiple_of(8) {
            stacker::maybe_grow(512 << 10, 4 << 20, || parse(self))
        } else {
            parse(self)
        };
        self.depth -= 1;
        result
    }

    /// Fails at the current token as a dialect's parser does: inside an op's custom form, MLIR names the op first.
    #[cold]
    pub fn fail<T>(&mut self, message: impl Display) -> Parsed<T> {
        self.fail_at(self.range(), message)
    }

    #[cold]
    pub fn fail_at<T>(&mut self, range: TextRange, message: impl Display) -> Parsed<T> {
        match self.custom_op {
            Some(op) => self.error_at(range, format_args!("custom op '{op}' {message}")),
            None => self.error_at(range, message),
        }
    }

    /// Runs a parser of a dialect's type or attribute, whose errors do not name the op around it.
    pub fn outside_op<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let op = self.custom_op.take();
        let result = parse(self);
        self.custom_op = op;
        result
    }

    /// Fails at the current token with exactly this message, as MLIR's own productions do.
    #[cold]
    pub fn error<T>(&mut self, message: impl Display) -> Parsed<T> {
        self.error_at(self.range(), message)
    }

    #[cold]
    pub fn error_at<T>(&mut self, range: TextRange, message: impl Display) -> Parsed<T> {
        self.report(Diagnostic::new(Rule::Syntax, range, message.to_string()))
    }

    /// Fails just behind the last token, where what is missing belongs.
    #[cold]
    pub fn wrong_token<T>(&mut self, message: impl Display) -> Parsed<T> {
        let range = if self.last_end == 0 {
            self.range()
        } else if self.starts_line(self.token) || self.at(Tok::Eof) {
            TextRange::empty(self.last_end)
        } else {
            TextRange::new(self.last_end, self.token.range.end)
        };
        self.error_at(range, message)
    }

    /// An op keeps its first error. At text that is no token, that is the error, whatever was expected.
    #[cold]
    pub fn report<T>(&mut self, mut diagnostic: Diagnostic) -> Parsed<T> {
        if self.attempt.is_incomplete && self.closing_at == Some(self.range().start) {
            // The missing `}` has been reported, and is why the op cannot go on.
            return Err(Failed(()));
        } else if self.at(Tok::Error) {
            diagnostic = Diagnostic::new(Rule::Syntax, self.range(), lexer::lexical_error(self.spelling()));
        } else if self.at(Tok::Eof) && diagnostic.range == self.range() {
            // The last line is often empty, and then MLIR points at the one before.
            let is_after_break = self.slice(TextRange::new(self.last_end, self.range().start)).ends_with('\n');
            diagnostic.range = TextRange::empty(self.range().start - u32::from(is_after_break));
        }
        self.attempt.error.get_or_insert(Box::new(diagnostic));
        Err(Failed(()))
    }

    /// Tells a failure from giving up.
    pub(crate) fn has_error(&self) -> bool {
        self.attempt.error.is_some()
    }

    /// Notes text that MLIR accepts and ignores. An op keeps its first warning.
    #[cold]
    pub fn warn(&mut self, diagnostic: Diagnostic) {
        self.note_unrepeatable();
        self.attempt.warning.get_or_insert(Box::new(diagnostic));
    }

    /// Stops without an error at syntax that we cannot read. The op becomes opaque.
    pub fn give_up<T>(&mut self) -> Parsed<T> {
        Err(Failed(()))
    }

    /// Whether a line break comes between the last consumed token and `token`, which is the one that follows it.
    pub(super) fn starts_line(&self, token: Token) -> bool {
        self.line_breaks_between(self.last_end, token)
    }

    #[inline]
    pub(super) fn line_breaks_between(&self, end: u32, token: Token) -> bool {
        self.bytes(TextRange::new(end, token.range.start)).iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// The number of blanks before `token`, if it is the first on its line.
    #[inline]
    pub(super) fn indent_of(&self, token: Token) -> Option<u8> {
        let before = &self.text.as_bytes()[..(token.range.start - self.base) as usize];
        let blanks = lexer::trailing_blanks(before);
        let is_first = match before[..before.len() - blanks].last() {
            Some(byte) => matches!(byte, b'\n' | b'\r' | 0xBF),
            None => self.base == 0,
        };
        is_first.then_some(blanks.min(254) as u8)
    }
}

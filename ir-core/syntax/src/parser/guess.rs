//! Reading an op whose syntax is broken or unknown, and finding our feet among unbalanced braces.
//!
//! Layout is the only clue here, and MLIR gives it no meaning. So it is consulted only for ops that we cannot read, or
//! where the text is already sure to be invalid.

use ir::{Name, NewOp, OpFlags, OpId, OpName, Operand, TextRange, Traits, Type};

use super::op_names::Resolved;
use super::operation::Draft;
use super::surroundings::DefaultDialect;
use super::{Mark, Parser};
use crate::lexer::{self, Tok, Token};

/// `%a:4000000000` must not make that many values.
const MOST_GUESSED_RESULTS: u32 = 256;

impl<'a> Parser<'a> {
    /// Another version of MLIR mostly differs by a keyword in an op's custom form. So where a bundled op has failed
    /// at a word within a line, and no type is due there, the op is opaque rather than wrong.
    #[cold]
    pub(super) fn excuse_unknown_keyword(&mut self, draft: &Draft<'a>) {
        let is_bundled = draft.header.info.is_some_and(|info| info.spec.origin.is_none());
        if !self.options.is_for_other_mlir || !is_bundled || draft.header.is_generic || !self.at(Tok::Word) {
            return;
        }
        let before = self.slice(ir::TextRange::new(draft.header.start, self.last_end));
        let is_set_off = self.last_end < self.range().start && !self.starts_line(self.token);
        let is_type_due = before.ends_with(':') || before.ends_with("->") || self.at_type();
        if is_set_off && !is_type_due && !self.attempt.is_incomplete {
            self.attempt.error = None;
        }
    }

    /// Goes over the op again, taking only its names and regions. The regions that were parsed are kept.
    #[cold]
    pub(super) fn guess_operation(&mut self, draft: &mut Draft<'a>, start: Mark) {
        let is_broken = self.attempt.error.is_some() || self.attempt.is_incomplete;
        let is_definition = draft.new.name == OpName::DEFINITION;
        let name = draft.header.info.map_or(OpName::UNREGISTERED, |info| info.name);
        let alias = draft.new.attrs.first().filter(|_| is_definition).map(|&(name, _)| (name, ir::Attr::UNKNOWN));
        draft.new = NewOp::new(if is_definition { OpName::DEFINITION } else { name });
        draft.new.attrs.extend(alias);
        draft.flags |= OpFlags::OPAQUE;
        draft.results.iter_mut().for_each(|(_, count)| *count = MOST_GUESSED_RESULTS.min(*count));
        draft.new.result_types.resize(draft.named_results(), Type::UNKNOWN);
        match draft.after_name {
            Some(mark) => self.reset(mark),
            None if self.skip_stray_text(draft, start) => return,
            None => {}
        }
        let outer = self.surroundings;
        let mut parsed = self.written_regions().into_iter().peekable();
        let mut open: Vec<Tok> = Vec::new();
        // Where `attributes` ends, and the operands that look like a function's arguments.
        let (mut keyword_end, mut like_arguments) = (None, Vec::new());
        while !self.at(Tok::Eof) {
            if let Some((braces, region)) = parsed.next_if(|(braces, _)| braces.start <= self.range().start) {
                draft.new.regions.push(region);
                let is_closed =
                    self.text_from(braces.end).starts_with('}') && self.closing_at.is_none_or(|at| at < braces.end);
                self.seek(braces.end + u32::from(is_closed));
                continue;
            }
            if parsed.peek().is_none() && self.guessed_op_ends(draft, &open, is_broken) {
                break;
            }
            match self.peek() {
                Tok::Word if self.spelling() == "attributes" => {
                    keyword_end = Some(self.range().end);
                    self.bump();
                }
                Tok::LBrace
                    if parsed.peek().is_none()
                        && (is_broken || keyword_end != Some(self.last_end))
                        && self.at_region(draft, is_broken) =>
                {
                    self.surroundings = outer.inside(draft.header);
                    let region = self.region(&[]);
                    self.surroundings = outer;
                    match region {
                        Ok(region) => draft.new.regions.push(region),
                        Err(_) => self.skip_braces(),
                    }
                }
                Tok::Value => match self.speculate(Self::operand) {
                    Some(spelled) => {
                        let is_typed = self.at(Tok::Colon) && self.range().start == self.last_end;
                        like_arguments.extend((is_typed && !open.is_empty()).then_some(spelled.offset));
                        draft.new.operands.push(Operand { value: None, written_type: Type::UNKNOWN, spelled })
                    }
                    None => drop(self.bump()),
                },
                Tok::Arrow if open.is_empty() => {
                    draft.arrow.get_or_insert(self.range().start);
                    self.bump();
                }
                Tok::Label => draft.new.successors.extend(self.successor()),
                Tok::Symbol if !outer.in_unit && !is_definition && draft.new.attrs.is_empty() => {
                    draft.new.attrs.extend(self.optional_symbol_name().map(|name| (Name::SYM_NAME, name)));
                }
                Tok::Hash | Tok::Bang => self.skip_dialect_symbol(),
                kind => {
                    follow_brackets(&mut open, kind);
                    self.bump();
                }
            }
        }
        // A declaration names its arguments, but has no region that they could belong to.
        match draft.header.info {
            _ if !draft.new.regions.is_empty() || is_broken => {}
            Some(info) if info.spec.operands.is_empty() => draft.new.operands.clear(),
            Some(info) if !info.traits.contains(Traits::SYMBOL) => {}
            _ if draft.results.is_empty() => {
                draft.new.operands.retain(|operand| like_arguments.binary_search(&operand.spelled.offset).is_err());
            }
            _ => {}
        }
        // What was read as an argument of a region is no operand.
        let blocks = draft.new.regions.iter().flat_map(|&region| self.ir[region].blocks().first());
        let arguments = blocks.flat_map(|&block| self.ir[block].arguments());
        let declared: rustc_hash::FxHashSet<u32> = arguments.map(|&value| self.ir[value].spelled.offset).collect();
        draft.new.operands.retain(|operand| !declared.contains(&(operand.spelled.offset - draft.header.start)));
    }

    /// The regions that the failed attempt parsed, in text order.
    fn written_regions(&self) -> Vec<(TextRange, ir::RegionId)> {
        let origin = self.attempt.start;
        self.attempt
            .regions
            .iter()
            .filter_map(|&region| Some((self.ir[region].braces?.moved(origin), region)))
            .collect()
    }

    /// Moves past the start of an op that has no name. Returns whether that is all of it.
    fn skip_stray_text(&mut self, draft: &Draft<'a>, start: Mark) -> bool {
        self.reset(start);
        let (first, names_end) = (self.peek(), draft.results.last().map(|(name, _)| name.offset));
        if first == Tok::MetadataBegin {
            while !matches!(self.peek(), Tok::MetadataEnd | Tok::Eof) {
                self.bump();
            }
            self.bump_unless_eof();
            return true;
        }
        if first == Tok::LBrace && self.at_region(draft, true) {
            return false;
        }
        self.bump();
        while names_end.is_some_and(|end| self.range().start <= end) {
            self.bump();
        }
        names_end.is_none() && self.starts_op(self.token)
    }

    fn bump_unless_eof(&mut self) {
        if !self.at(Tok::Eof) {
            self.bump();
        }
    }

    /// An op ends at a bracket-balanced line break before an op or a label, and at a `}` that it did not open. With
    /// a bracket open, it ends only before an op that is not indented more.
    fn guessed_op_ends(&mut self, draft: &Draft<'a>, open: &[Tok], is_broken: bool) -> bool {
        if self.at(Tok::RBrace) && !open.contains(&Tok::LBrace) {
            let may_close = !self.surroundings.is_top_level || self.starts_line(self.token);
            return may_close && self.range().start > draft.header.start;
        }
        if !self.starts_line(self.token) || self.range().start == draft.header.start {
            return false;
        }
        let (indent, own) = (self.indent_of(self.token), draft.header.indent.or(Some(u8::MAX)));
        match self.peek() {
            Tok::RBrace => is_broken && indent < draft.header.indent,
            _ if !open.is_empty() && indent > own => false,
            Tok::Label => self.at_label_definition(),
            Tok::Hash | Tok::Bang => self.surroundings.is_top_level && self.peek_next().0 == Tok::Equal,
            Tok::MetadataBegin => true,
            _ => self.starts_op(self.token),
        }
    }

    /// Tells `^bb1(%a: i32):` from a successor such as `^bb1(%a : i32)`, by the colon at its end.
    fn at_label_definition(&mut self) -> bool {
        let mut token = self.token_after(self.range().end);
        let mut depth = 0u32;
        while (depth > 0 || token.kind == Tok::LParen) && !matches!(token.kind, Tok::Eof | Tok::Label) {
            depth = depth + u32::from(token.kind == Tok::LParen) - u32::from(token.kind == Tok::RParen);
            token = self.token_after(token.range.end);
        }
        token.kind == Tok::Colon
    }

    /// Whether `token` looks like the start of an op.
    fn starts_op(&mut self, mut token: Token) -> bool {
        let has_results = token.kind == Tok::Value;
        if has_results {
            while matches!(token.kind, Tok::Value | Tok::Colon | Tok::Integer | Tok::Comma) {
                token = self.token_after(token.range.end);
            }
            if token.kind != Tok::Equal {
                return false;
            }
            token = self.token_after(token.range.end);
        }
        let spelling = self.slice(token.range);
        match token.kind {
            Tok::String => self.token_after(token.range.end).kind == Tok::LParen,
            Tok::Word if self.token_after(token.range.end).kind == Tok::Equal => has_results && spelling.contains('.'),
            Tok::Word => {
                has_results || spelling.contains('.') || matches!(self.resolve_op(spelling), Resolved::Known(..))
            }
            _ => false,
        }
    }

    /// Tells a region from a dictionary, and in a broken op from a stray `{`.
    fn at_region(&mut self, draft: &Draft<'a>, is_broken: bool) -> bool {
        let (brace, first) = (self.range(), self.token_after(self.range().end));
        let is_on_new_line = self.line_breaks_between(brace.end, first);
        let takes_regions = draft.header.info.map_or(draft.after_name.is_some(), |info| !info.spec.regions.is_empty());
        if is_broken && !takes_regions && !(is_on_new_line && self.indent_of(first) > draft.header.indent) {
            return false;
        }
        if !is_broken && (!takes_regions || self.opens_other_syntax(draft, first)) {
            return false;
        }
        let second = self.token_after(first.range.end);
        match first.kind {
            Tok::Label => true,
            Tok::Value => self.starts_op(first),
            Tok::String => second.kind == Tok::LParen,
            Tok::Word => match second.kind {
                Tok::Equal | Tok::Comma | Tok::Colon => false,
                Tok::RBrace => {
                    is_on_new_line || matches!(self.resolve_op(self.slice(first.range)), Resolved::Known(..))
                }
                _ => is_on_new_line || self.starts_op(first) || self.default_dialect_is_unknown(draft),
            },
            Tok::RBrace => is_on_new_line,
            _ => false,
        }
    }

    /// Whether the word behind a `{` is a keyword of the op's own, such as `case`, as no op in a region is called so.
    fn opens_other_syntax(&mut self, draft: &Draft<'a>, first: Token) -> bool {
        let (word, outer) = (self.slice(first.range), self.surroundings);
        self.surroundings = outer.inside(draft.header);
        let is_keyword = first.kind == Tok::Word
            && !word.contains('.')
            && matches!(self.resolve_op(word), Resolved::Missing | Resolved::Extension);
        self.surroundings = outer;
        is_keyword
    }

    fn default_dialect_is_unknown(&self, draft: &Draft<'a>) -> bool {
        self.surroundings.inside(draft.header).default_dialect == DefaultDialect::Unknown
    }

    /// Skips a region that is too deep to parse.
    fn skip_braces(&mut self) {
        let mut depth = 0u32;
        loop {
            depth = depth + u32::from(self.at(Tok::LBrace)) - u32::from(self.at(Tok::RBrace));
            self.bump_unless_eof();
            if depth == 0 || self.at(Tok::Eof) {
                return;
            }
        }
    }

    /// Skips `!name<...>` as raw text if it ends on its line, since its body need not be made of tokens.
    fn skip_dialect_symbol(&mut self) {
        let name = self.range();
        let rest = self.text_from(name.end).as_bytes();
        if !rest.starts_with(b"<") {
            return self.seek(name.end);
        }
        let mut depth = 0;
        let stop = (0..rest.len()).find(|&at| {
            let is_arrow = at > 0 && rest[at - 1] == b'-';
            depth += i32::from(rest[at] == b'<') - i32::from(rest[at] == b'>' && !is_arrow);
            depth == 0 || matches!(rest[at], b'\n' | b'\r' | b'%')
        });
        let end = name.end + stop.unwrap_or(rest.len()) as u32;
        self.examine(end);
        self.seek(if depth == 0 { end + 1 } else { name.end });
    }

    /// Whether a function starts here, no further in than the one that we are in. MLIR allows no function there, so
    /// a `}` is missing.
    #[inline]
    pub(super) fn at_next_function(&mut self) -> bool {
        let Some(limit) = self.surroundings.function_indent else { return false };
        self.indent_of(self.token).is_some_and(|indent| indent <= limit)
            && matches!(self.resolve_op(self.spelling()), Resolved::Known(info, _) if info.traits.contains(Traits::FUNCTION))
    }

    /// Whether an alias or the resources start here, in the first column and behind the indented op `last`. MLIR allows
    /// them in no region, so a `}` is missing.
    #[cold]
    pub(super) fn at_trailing_definition(&mut self, last: Option<OpId>) -> bool {
        self.indent_of(self.token) == Some(0)
            && last.is_some_and(|last| self.ir[last].indent > Some(0))
            && (self.at(Tok::MetadataBegin) || self.peek_next().0 == Tok::Equal)
    }

    /// Whether this `}` would end a function that plainly goes on: it and the next line are indented as the body is,
    /// and MLIR would refuse a function that ended after `last`.
    pub(super) fn at_stray_brace(&mut self, last: Option<OpId>) -> bool {
        let (Some(function), Some(limit)) = (self.surroundings.parent, self.surroundings.function_indent) else {
            return false;
        };
        let is_deeper = |indent: Option<u8>| indent.is_none_or(|indent| indent > limit);
        if function.traits & (Traits::FUNCTION | Traits::NO_TERMINATOR | Traits::SINGLE_BLOCK) != Traits::FUNCTION
            || !is_deeper(self.indent_of(self.token))
            || last.is_none_or(|last| self.may_end(function.name, last))
        {
            return false;
        }
        let rest = self.text_from(self.range().end);
        let next = self.token_after(self.range().end + lexer::end_of_line(rest.as_bytes(), 0) as u32);
        next.kind != Tok::Eof && is_deeper(self.indent_of(next))
    }

    fn may_end(&self, parent: OpName, last: OpId) -> bool {
        let data = &self.ir[last];
        let Some(info) = self.cx.registry.op(data.name) else { return !data.flags.contains(OpFlags::BROKEN) };
        let fits = |parents: &ir::spec::TraitSpec| {
            parents.arguments.iter().any(|name| name == parent.text() || !name.contains('.'))
        };
        info.traits.contains(Traits::TERMINATOR) && info.spec.find_trait("HasParent").is_none_or(fits)
    }
}

fn follow_brackets(open: &mut Vec<Tok>, kind: Tok) {
    match kind {
        Tok::LParen | Tok::LSquare | Tok::LBrace => open.push(kind),
        Tok::RParen if open.last() == Some(&Tok::LParen) => drop(open.pop()),
        Tok::RSquare if open.last() == Some(&Tok::LSquare) => drop(open.pop()),
        Tok::RBrace => open.truncate(open.iter().rposition(|kind| *kind == Tok::LBrace).unwrap_or(0)),
        _ => {}
    }
}

//! One op, with its results and its custom form, or one top-level definition.

use ir::{Attr, Name, NewOp, OpFlags, OpId, OpName, TextRange, ValueName, WrittenLocation};
use smallvec::SmallVec;

use super::op_names::Resolved;
use super::surroundings::Header;
use super::{Mark, OpState, Parsed, Parser, is_unit};
use crate::{OpSyntax, Tok};

/// An op as far as it has been read.
pub(super) struct Draft<'a> {
    pub header: Header<'a>,
    /// Each name before the `=`, with how many results it stands for.
    pub results: SmallVec<[(ValueName, u32); 2]>,
    pub name_range: TextRange,
    /// Just behind the name, once that has been read.
    pub after_name: Option<Mark>,
    pub new: NewOp,
    pub flags: OpFlags,
    pub spelling: Option<Name>,
    pub properties: Option<Attr>,
    pub location: Option<WrittenLocation>,
    /// In a guessed op, the first `->` outside brackets.
    pub arrow: Option<u32>,
}

impl Draft<'_> {
    #[inline]
    pub fn named_results(&self) -> usize {
        match self.results[..] {
            [(_, count)] => count as usize,
            _ => self.results.iter().map(|(_, count)| *count as usize).sum(),
        }
    }
}

impl<'a> Parser<'a> {
    /// Always gives an op, in no block yet, and always consumes a token. It starts and ends with a blank attempt.
    pub(super) fn operation(&mut self) -> OpId {
        let (outer, start) = (self.surroundings, self.mark());
        let mut draft = self.start_draft();
        let read = match self.peek() {
            Tok::Hash | Tok::Bang if outer.is_top_level => self.alias_definition(&mut draft),
            Tok::MetadataBegin if outer.is_top_level => self.metadata(&mut draft),
            Tok::RBrace => self.stray_brace(&mut draft),
            _ => self.whole_operation(&mut draft),
        };
        (self.surroundings, self.custom_op) = (outer, None);
        if read.and_then(|()| self.expect_clean_end()).is_err() {
            self.excuse_unknown_keyword(&draft);
            self.guess_operation(&mut draft, start);
            self.surroundings = outer;
            // An op that breaks off behind a region has taken the `}` that the text around it will be found to lack.
            let breaks_off = self.attempt.error.as_ref().is_some_and(|error| error.range.start == self.last_end);
            if breaks_off && !draft.new.regions.is_empty() && self.at_unclosed_end() {
                (self.closing_at, self.attempt.is_unclosed) = (Some(self.range().start), true);
            }
        }
        let op = self.create(&mut draft);
        if !outer.in_unit && is_unit(self.cx, self.ir, op) {
            self.binder.resolve_unit(self.ir, op, &mut self.findings.unbound);
        }
        op
    }

    #[inline(always)]
    pub(super) fn start_draft(&mut self) -> Draft<'a> {
        self.attempt.start = self.range().start;
        Draft {
            header: Header {
                info: None,
                start: self.range().start,
                indent: self.indent_of(self.token),
                is_generic: false,
            },
            results: SmallVec::new(),
            name_range: self.range(),
            after_name: None,
            new: NewOp::new(OpName::UNREGISTERED),
            flags: OpFlags::empty(),
            spelling: None,
            properties: None,
            location: None,
            arrow: None,
        }
    }

    fn whole_operation(&mut self, draft: &mut Draft<'a>) -> Parsed {
        self.result_names(&mut draft.results)?;
        draft.name_range = self.range();
        match self.peek() {
            Tok::Word => self.custom_operation(draft)?,
            Tok::String => self.generic_operation(draft)?,
            _ => return self.wrong_token("expected operation name in quotes"),
        }
        draft.location = self.trailing_location()?;
        let (named, defined) = (draft.named_results(), draft.new.result_types.len());
        if named == 0 || named == defined {
            return Ok(());
        }
        let place = TextRange::at(draft.header.start, draft.results[0].0.name.text(self.cx).len());
        match defined {
            0 => self.error_at(place, "cannot name an operation with no results"),
            _ => self
                .error_at(place, format_args!("operation defines {defined} results but was provided {named} to bind")),
        }
    }

    /// MLIR takes a `}` in a function for its end, and so has no error there.
    #[cold]
    fn stray_brace(&mut self, draft: &mut Draft<'a>) -> Parsed {
        draft.flags |= OpFlags::STRAY_BRACE;
        if self.surroundings.is_top_level {
            self.wrong_token("expected operation name in quotes")
        } else {
            self.error("unexpected '}': the function goes on behind it")
        }
    }

    /// `%a, %b:2 =`, if the op starts with a value.
    #[inline]
    fn result_names(&mut self, results: &mut SmallVec<[(ValueName, u32); 2]>) -> Parsed {
        if !self.at(Tok::Value) {
            return Ok(());
        }
        results.push((self.value_name()?, 1));
        if self.eat(Tok::Equal) { Ok(()) } else { self.more_result_names(results) }
    }

    /// What follows the first name.
    #[inline(never)]
    fn more_result_names(&mut self, results: &mut SmallVec<[(ValueName, u32); 2]>) -> Parsed {
        loop {
            if self.eat(Tok::Colon) {
                if !self.at(Tok::Integer) {
                    return self.wrong_token("expected integer number of results");
                }
                let Some(count) = self.spelling().parse::<u32>().ok().filter(|count| *count > 0) else {
                    return self.error("expected named operation to have at least 1 result");
                };
                self.bump();
                results.last_mut().into_iter().for_each(|last| last.1 = count);
            }
            if !self.eat(Tok::Comma) {
                return self.expect_or(Tok::Equal, "expected '=' after SSA name");
            } else if !self.at(Tok::Value) {
                return self.wrong_token("expected valid ssa identifier");
            }
            results.push((self.value_name()?, 1));
        }
    }

    /// Text on the same line that cannot start another op is this op's mistake. The error is the one that MLIR gives
    /// when it tries to read an op there.
    #[inline]
    fn expect_clean_end(&mut self) -> Parsed {
        let is_definition = matches!(self.peek(), Tok::Hash | Tok::Bang | Tok::MetadataBegin);
        if self.starts_line(self.token)
            || matches!(self.peek(), Tok::RBrace | Tok::Label | Tok::Eof)
            || (is_definition && self.surroundings.is_top_level)
        {
            return Ok(());
        }
        let next = self.mark();
        self.result_names(&mut SmallVec::new())?;
        match self.peek() {
            Tok::Word if matches!(self.resolve_op(self.spelling()), Resolved::Missing | Resolved::Extension) => {
                return self.unknown_op(self.spelling(), self.range());
            }
            Tok::Word | Tok::String => self.reset(next),
            _ => return self.wrong_token("expected operation name in quotes"),
        }
        Ok(())
    }

    fn custom_operation(&mut self, draft: &mut Draft<'a>) -> Parsed {
        let spelling = self.bump();
        draft.after_name = Some(self.mark());
        let (info, syntax) = match self.resolve_op(spelling) {
            Resolved::Known(info, syntax) => (info, syntax),
            unknown => {
                draft.spelling = Some(self.name(spelling));
                if matches!(unknown, Resolved::Missing) {
                    return self.unknown_op(spelling, draft.name_range);
                } else if let Some((dialect, _)) = spelling.split_once('.')
                    && (matches!(unknown, Resolved::Extension) || self.cx.registry.dialect(dialect).is_none())
                {
                    self.note_unknown_dialect(dialect, draft.name_range);
                }
                return self.give_up();
            }
        };
        draft.header.info = Some(info);
        self.surroundings = self.surroundings.inside(draft.header);
        self.custom_op = Some(&info.spec.name);
        let named_results = draft.named_results();
        let mut op = OpState {
            info,
            name_range: draft.name_range,
            named_results,
            new: NewOp::new(info.name),
            has_dictionary: false,
        };
        match syntax {
            OpSyntax::Format(format) => format.parse(self, &mut op)?,
            OpSyntax::Hook(parse) => parse(self, &mut op)?,
            OpSyntax::Opaque => return self.give_up(),
            OpSyntax::GenericOnly => return self.fail_at(op.name_range, "has no custom assembly form"),
        }
        self.expect_distinct_attrs(&op)?;
        if op.has_dictionary && matches!(syntax, OpSyntax::Hook(_)) {
            self.drop_unstorable_attrs(&mut op);
        }
        draft.new = op.new;
        Ok(())
    }

    #[inline]
    fn expect_distinct_attrs(&mut self, op: &OpState<'a>) -> Parsed {
        if op.new.attrs.len() < 2 {
            return Ok(());
        }
        let mut names: SmallVec<[Name; 8]> = op.new.attrs.iter().map(|(name, _)| *name).collect();
        names.sort_unstable();
        let repeated = names.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0].text(self.cx)).min();
        repeated.map_or(Ok(()), |name| {
            self.fail_at(op.name_range, format_args!("attribute '{name}' occurs more than once in the attribute list"))
        })
    }

    /// `#name = attribute` or `!name = type`.
    #[inline(never)]
    fn alias_definition(&mut self, draft: &mut Draft<'a>) -> Parsed {
        let (is_type, name) = (self.at(Tok::Bang), self.spelling());
        let kind = if is_type { "type" } else { "attribute" };
        draft.new.name = OpName::DEFINITION;
        if ir::dialect_prefix(name).is_some() {
            return self.error(format_args!("{kind} names with a '.' are reserved for dialect-defined names"));
        }
        self.bump();
        draft.after_name = Some(self.mark());
        draft.new.attrs.push((self.cx.name(name), Attr::UNKNOWN));
        if !self.eat(Tok::Equal) {
            return self.wrong_token(format_args!("expected '=' in {kind} alias definition"));
        }
        draft.new.attrs[0].1 = if is_type { self.cx.type_attr(self.ty()?) } else { self.attr()? };
        Ok(())
    }

    #[cold]
    fn metadata(&mut self, draft: &mut Draft<'a>) -> Parsed {
        let start = self.range();
        draft.new.name = OpName::DEFINITION;
        self.file_metadata()?;
        draft.spelling = self.options.keep_payloads.then(|| self.cx.name(self.slice(self.range_from(start))));
        Ok(())
    }
}

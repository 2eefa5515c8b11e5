//! One op, in custom or generic form, or one top-level definition.

use ir::{
    Attr, Diagnostic, Name, NewOp, OpFlags, OpId, OpInfo, OpName, Operand, RegionId, Rule, Span, TextRange, Traits,
    Type, ValueName, Writing, WrittenLocation,
};
use smallvec::SmallVec;

use super::surroundings::{DefaultDialect, Header};
use super::{Brackets, Mark, Mention, OpState, Parsed, Parser, is_unit};
use crate::{OpSyntax, Tok, lexer};

/// What the name of an op in custom form stands for.
#[derive(Clone, Copy)]
pub(super) enum Resolved<'a> {
    Known(&'a OpInfo, &'a OpSyntax),
    /// Its dialect is not loaded, its record could not be read, or we cannot tell which dialect it is of.
    Foreign,
    /// Its dialect lacks it, but other code may add it.
    Extension,
    Missing,
}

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
    fn start_draft(&mut self) -> Draft<'a> {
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

    /// A region without braces, whose one block holds the generic op that follows. The op has no result names, and its
    /// error is that of the op around it.
    pub fn wrapped_operation(&mut self) -> Parsed<(RegionId, OpId)> {
        if !self.at(Tok::String) {
            return self.wrong_token("expected operation name in quotes");
        }
        let (outer_attempt, outer) = (std::mem::take(&mut self.attempt), self.surroundings);
        let mut draft = self.start_draft();
        let read = self.nested(|p| p.outside_op(|p| p.generic_operation(&mut draft)));
        let op =
            read.and_then(|()| self.trailing_location()).map(|location| self.create(&mut Draft { location, ..draft }));
        let inner = std::mem::replace(&mut self.attempt, outer_attempt);
        self.surroundings = outer;
        self.attempt.declares |= inner.declares || op.is_ok_and(|op| self.ir[op].flags.contains(OpFlags::DECLARES));
        if op.is_err() {
            inner.regions.iter().for_each(|&region| self.ir.erase_region(region));
            self.attempt.error = self.attempt.error.take().or(inner.error);
            self.attempt.mentions.extend(inner.mentions);
        }
        let (op, region) = (op?, self.empty_region());
        let block = self.ensure_block(region);
        self.ir.push_op(block, op);
        Ok((region, op))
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

    #[inline]
    pub(super) fn resolve_op(&mut self, spelling: &'a str) -> Resolved<'a> {
        self.known_ops.get(spelling.as_bytes()).unwrap_or_else(|| self.resolve_new_op(spelling))
    }

    #[inline(never)]
    fn resolve_new_op(&mut self, spelling: &'a str) -> Resolved<'a> {
        let has_dialect = spelling.bytes().any(|byte| byte == b'.');
        let default = if has_dialect { DefaultDialect::None } else { self.surroundings.default_dialect };
        let (registry, syntax) = (&self.cx.registry, self.syntax);
        let resolve = || {
            let name = match default {
                DefaultDialect::Unknown => return Resolved::Foreign,
                DefaultDialect::Named(dialect) => format!("{dialect}.{spelling}"),
                DefaultDialect::None => spelling.to_owned(),
            };
            match (registry.op_named(&name), name.split_once('.')) {
                (Some(info), _) => Resolved::Known(info, syntax.of_op(info)),
                (None, Some((dialect, _))) => match registry.dialect(dialect) {
                    None => Resolved::Foreign,
                    Some(dialect) if dialect.spec().may_be_unread(&name) => Resolved::Foreign,
                    Some(dialect) if self.may_be_extension(dialect, &name) => Resolved::Extension,
                    Some(_) => Resolved::Missing,
                },
                (None, None) => Resolved::Missing,
            }
        };
        if has_dialect {
            let resolved = resolve();
            self.known_ops.insert(spelling.as_bytes(), resolved)
        } else if let Some(&known) = self.known_short_ops.get(&(spelling, default)) {
            known
        } else {
            let resolved = resolve();
            *self.known_short_ops.entry((spelling, default)).or_insert(resolved)
        }
    }

    /// The full name of an op that another op's custom form mentions.
    pub fn op_name(&mut self) -> Parsed<&'a str> {
        if !self.at(Tok::Word) {
            return self.error("expected bare identifier or keyword");
        }
        let (range, spelling) = (self.range(), self.bump());
        match self.resolve_op(spelling) {
            Resolved::Known(info, _) => Ok(&info.spec.name),
            Resolved::Missing => self.unknown_op(spelling, range).map(|()| spelling),
            Resolved::Foreign | Resolved::Extension => {
                spelling.split_once('.').inspect(|(dialect, _)| self.note_unknown_dialect(dialect, range));
                Ok(spelling)
            }
        }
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
        let mut op = OpState { info, name_range: draft.name_range, named_results, new: NewOp::new(info.name) };
        match syntax {
            OpSyntax::Format(format) => format.parse(self, &mut op)?,
            OpSyntax::Hook(parse) => parse(self, &mut op)?,
            OpSyntax::Opaque => return self.give_up(),
            OpSyntax::GenericOnly => return self.fail_at(op.name_range, "has no custom assembly form"),
        }
        self.expect_distinct_attrs(&op)?;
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

    #[cold]
    fn unknown_op(&mut self, spelling: &str, range: TextRange) -> Parsed {
        let message = match self.surroundings.default_dialect {
            _ if spelling.contains('.') => format!("custom op '{spelling}' is unknown"),
            DefaultDialect::Named(dialect) => {
                format!("custom op '{spelling}' is unknown (tried '{dialect}.{spelling}' as well)")
            }
            _ => format!("Dialect `' not found for custom op '{spelling}' (tried '.{spelling}' as well)"),
        };
        self.report(Diagnostic::new(Rule::UnknownOperation, range, message))
    }

    /// `"name"(operands) [successors] <properties> (regions) {attributes} : (types) -> types`.
    #[inline(never)]
    fn generic_operation(&mut self, draft: &mut Draft<'a>) -> Parsed {
        let info = self.generic_name(draft)?;
        let mut new = NewOp::new(info.map_or(OpName::UNREGISTERED, |info| info.name));
        self.expect_or(Tok::LParen, "expected '(' to start operand list")?;
        let uses = self.operands(Brackets::None)?;
        self.expect_or(Tok::RParen, "expected ')' to end operand list")?;
        if self.at(Tok::LSquare) {
            if info.is_some_and(|info| !info.traits.contains(Traits::TERMINATOR)) {
                return self.error("successors in non-terminator");
            }
            self.bump();
            if self.at(Tok::RSquare) {
                return self.wrong_token("expected list element");
            }
            self.list_until(Tok::RSquare, |p| p.successor().map(|successor| new.successors.push(successor)))?;
        }
        let mut properties = None;
        if self.eat(Tok::Less) {
            properties = Some(self.attr()?);
            self.expect_or(Tok::Greater, "expected '>' to close properties")?;
        }
        if self.eat(Tok::LParen) {
            self.list(Brackets::None, |p| p.region(&[]).map(|region| new.regions.push(region)))?;
            self.expect_or(Tok::RParen, "expected ')' to end region list")?;
        }
        if self.at(Tok::LBrace) {
            self.attr_dict(&mut new.attrs)?;
        }
        self.expect_or(Tok::Colon, "expected ':' followed by operation type")?;
        let place = self.range();
        let Some((inputs, results)) = self.function_parts()? else {
            return self.error_at(place, "expected function type");
        };
        if inputs.len() != uses.len() {
            let plural = if uses.len() == 1 { "" } else { "s" };
            return self.error_at(
                place,
                format_args!("expected {} operand type{plural} but had {}", uses.len(), inputs.len()),
            );
        }
        let operand = |(spelled, written_type)| Operand { value: None, written_type, spelled };
        new.operands.extend(uses.into_iter().zip(inputs).map(operand));
        new.result_types = results;
        match info {
            Some(info) => {
                let mut op = OpState { info, name_range: draft.name_range, named_results: draft.named_results(), new };
                self.set_properties(&mut op, properties)?;
                draft.new = op.new;
            }
            None => (draft.new, draft.properties) = (new, properties),
        }
        Ok(())
    }

    fn generic_name(&mut self, draft: &mut Draft<'a>) -> Parsed<Option<&'a OpInfo>> {
        let (quoted, range) = (self.bump(), draft.name_range);
        draft.after_name = Some(self.mark());
        draft.header.is_generic = true;
        let name = &quoted[1..quoted.len() - 1];
        if name.contains('.')
            && let Resolved::Known(info, _) = self.resolve_op(name)
        {
            draft.header.info = Some(info);
        } else {
            let name = String::from_utf8_lossy(&lexer::unescape(quoted)).into_owned();
            if name.is_empty() {
                return self.error_at(range, "empty operation name is invalid");
            } else if name.contains('\0') {
                return self.error_at(range, "null character not allowed in operation name");
            }
            draft.spelling = Some(self.cx.name(&name));
            let dialect = name.split_once('.').map_or(&*name, |(dialect, _)| dialect);
            match self.cx.registry.dialect(dialect) {
                None => self.note_unknown_dialect(dialect, range),
                Some(known) if !known.spec().is_extensible || known.spec().may_be_unread(&name) => {}
                Some(known) if known.spec().allows_unknown_ops => {}
                Some(known) if self.may_be_extension(known, &name) => self.note_unknown_dialect(dialect, range),
                Some(_) => {
                    let fault = format!("found in dialect ('{dialect}') that does not allow unknown operations");
                    let message = format!("unregistered operation '{name}' {fault}");
                    return self.report(Diagnostic::new(Rule::UnknownOperation, range, message));
                }
            }
        }
        self.surroundings = self.surroundings.inside(draft.header);
        Ok(draft.header.info)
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

    /// Puts the op in the tables, with its offsets counted from its start, and leaves the attempt blank.
    #[inline(always)]
    fn create(&mut self, draft: &mut Draft<'a>) -> OpId {
        let (start, name_range, flags) = (draft.header.start, draft.name_range, self.take_flags(draft));
        let new = &mut draft.new;
        for operand in new.operands.iter_mut() {
            operand.spelled.offset = operand.spelled.offset.saturating_sub(start);
        }
        new.successors.iter_mut().for_each(|successor| successor.offset -= start);
        if !self.attempt.regions.is_empty() {
            for region in self.attempt.regions.drain(..).filter(|region| !new.regions.contains(region)) {
                self.ir.erase_region(region);
            }
        }
        if let (OpName::DEFINITION, &[(name, value)]) = (new.name, &new.attrs[..]) {
            self.aliases.own.entry(name).or_insert(value);
        }
        let (has_successors, name_range) = (!new.successors.is_empty(), name_range.moved(start.wrapping_neg()));
        let writing = Writing { flags, indent: draft.header.indent, name_range, location: draft.location };
        let (mut groups, mut number) = (&draft.results[..], 0);
        let op = self.ir.create_written_op(new, writing, || {
            let [(first, count), later @ ..] = groups else { return ValueName::NONE };
            let spelled = ValueName { name: first.name, number, offset: first.offset - start };
            (groups, number) = if number + 1 == *count { (later, 0) } else { (groups, number + 1) };
            spelled
        });
        if draft.spelling.is_some() {
            let extras = self.ir[op].extras_mut();
            (extras.spelling, extras.properties) = (draft.spelling, draft.properties);
        }
        if flags.intersects(OpFlags::GUESSED) {
            self.findings.has_opaque_ops |= flags.contains(OpFlags::OPAQUE);
            self.add_tentative_values(op, draft.arrow.map(|arrow| arrow - start));
        }
        self.ir.set_span(op, Span { range: TextRange::new(start, self.last_end), examined: self.examined });
        if has_successors {
            self.branches.push(op);
        }
        self.findings.ops_parsed += 1;
        if self.attempt.error.is_some() || self.attempt.warning.is_some() || !self.attempt.mentions.is_empty() {
            self.record_findings(op, start);
        }
        op
    }

    #[inline]
    fn take_flags(&mut self, draft: &Draft<'a>) -> OpFlags {
        let (attempt, mut flags) = (&mut self.attempt, draft.flags);
        flags.set(OpFlags::GENERIC, draft.header.is_generic);
        flags.set(OpFlags::UNCLOSED, std::mem::take(&mut attempt.is_unclosed));
        flags.set(OpFlags::DECLARES, std::mem::take(&mut attempt.declares));
        let is_broken = std::mem::take(&mut attempt.is_incomplete) || attempt.error.is_some();
        if is_broken { flags.difference(OpFlags::OPAQUE) | OpFlags::BROKEN } else { flags }
    }

    #[inline(never)]
    fn record_findings(&mut self, op: OpId, start: u32) {
        let finding = self.attempt.error.take().or(self.attempt.warning.take());
        self.findings.errors.extend(finding.map(|finding| (op, *finding)));
        for mention in self.attempt.mentions.drain(..) {
            match mention {
                Mention::Alias(name) => self.findings.alias_uses.push((name, op)),
                Mention::UnknownDialect(name, range) => {
                    // Text behind a region moves when the region is edited, so the op's name stands in for it.
                    let (data, range) = (&self.ir[op], range.moved(start.wrapping_neg()));
                    let mut braces = data.regions().iter().filter_map(|&region| self.ir[region].braces);
                    let range = if braces.any(|braces| braces.start < range.start) { data.name_range } else { range };
                    self.findings.unknown_dialects.push((name, op, range));
                }
            }
        }
    }

    /// Any name in the header of a guessed op may be an argument of its regions. One behind an `arrow` may only
    /// say something of a result.
    #[cold]
    fn add_tentative_values(&mut self, op: OpId, arrow: Option<u32>) {
        let Some(from) = (if self.ir[op].regions().is_empty() { arrow } else { Some(0) }) else { return };
        let mut seen = rustc_hash::FxHashSet::default();
        for index in 0..self.ir[op].operands().len() {
            let spelled = self.ir[op].operands()[index].spelled;
            if spelled.offset >= from && spelled.number == 0 && seen.insert(spelled.name) {
                let value = self.ir.create_value(Type::UNKNOWN, ir::Owner::Tentative(op), 0);
                self.ir[value].spelled = spelled;
                self.ir[op].extras_mut().tentative.push(value);
            }
        }
    }
}

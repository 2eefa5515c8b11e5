//! An op in generic form.

use ir::{Diagnostic, NewOp, OpFlags, OpId, OpInfo, OpName, Operand, RegionId, Rule, Traits};

use super::op_names::Resolved;
use super::operation::Draft;
use super::{Brackets, OpState, Parsed, Parser};
use crate::{Tok, lexer};

impl<'a> Parser<'a> {
    /// `"name"(operands) [successors] <properties> (regions) {attributes} : (types) -> types`.
    #[inline(never)]
    pub(super) fn generic_operation(&mut self, draft: &mut Draft<'a>) -> Parsed {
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
                let mut op = OpState {
                    info,
                    name_range: draft.name_range,
                    named_results: draft.named_results(),
                    new,
                    has_dictionary: false,
                };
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
}

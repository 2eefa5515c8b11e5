//! Which errors MLIR comes to before it stops. We go on where it does not, and a test need not expect what we find there.
//!
//! It parses until the first error, and then looks for undefined names. Only then does it verify: each isolated op by
//! itself, until the first error in it, and last the uses of symbols.

use ir::{Diagnostic, OpId, Rule, TextRange, Traits};

use crate::Section;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Parsing,
    EndOfParsing,
    Verifying,
    /// The verifier's last rounds: dominance, isolation and symbols.
    EndOfVerifying,
}

/// When MLIR would meet an error.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub stage: Stage,
    /// The text that it must have gone through by then, counted from the start of the section.
    pub range: TextRange,
    /// The innermost isolated op that it is in or about.
    unit: Option<OpId>,
}

impl Moment {
    pub fn new(section: &Section, stage: Stage, offset: u32) -> Self {
        let ir = section.ir();
        let op = ir.op_at(offset);
        let is_isolated = |&op: &OpId| section.cx().registry.traits(ir[op].name).contains(Traits::ISOLATED);
        let unit = op.and_then(|op| std::iter::once(op).chain(ir.ancestors(op)).find(is_isolated));
        let end = op.and_then(|op| ir.span(op)).map_or(offset, |span| span.range.end);
        Self { stage, range: TextRange::new(offset, end), unit }
    }

    pub fn of(section: &Section, error: &Diagnostic) -> Self {
        let (ir, offset) = (section.ir(), error.range.start - section.start);
        let uses_symbols = || {
            let info = ir.op_at(offset).and_then(|op| section.cx().registry.op(ir[op].name));
            info.is_some_and(|info| info.spec.has_trait("SymbolUserOpInterface"))
        };
        let stage = match error.rule {
            Rule::Redefinition if error.message.contains("symbol named") => Stage::EndOfVerifying,
            Rule::UndefinedAlias if error.message.contains("location") => Stage::EndOfParsing,
            Rule::UndefinedValue | Rule::UndefinedBlock => Stage::EndOfParsing,
            Rule::Syntax | Rule::Limit | Rule::UnknownDialect | Rule::UnknownOperation => Stage::Parsing,
            Rule::UndefinedAlias | Rule::Redefinition | Rule::TypeMismatch => Stage::Parsing,
            Rule::Dominance | Rule::Isolation | Rule::InvalidStructure => Stage::EndOfVerifying,
            _ if uses_symbols() => Stage::EndOfVerifying,
            _ => Stage::Verifying,
        };
        let mut moment = Self::new(section, stage, offset);
        if matches!(error.rule, Rule::UndefinedBlock) {
            // It is found at the end of its region, which may be before a later syntax error.
            moment.stage = Stage::Parsing;
            let parent = ir.op_at(offset).and_then(|op| ir.span(ir.parent_op(op)?));
            moment.range = parent.map_or(moment.range, |span| TextRange::empty(span.range.end));
        }
        moment
    }

    /// Whether MLIR is sure to report an error here, though it reports one at `stop`.
    pub fn is_reached_despite(self, stop: Moment, section: &Section) -> bool {
        let is_earlier = self.range.end <= stop.range.start;
        match (self.stage, stop.stage) {
            (Stage::Parsing, Stage::Parsing) => is_earlier,
            (Stage::Parsing, _) => true,
            (Stage::EndOfParsing, stage) => stage >= Stage::EndOfParsing,
            (Stage::Verifying, Stage::Verifying | Stage::EndOfVerifying) => {
                let parent = |unit: Option<OpId>| section.ir().parent_op(unit?);
                if self.unit == stop.unit { is_earlier } else { parent(self.unit) == parent(stop.unit) }
            }
            _ => false,
        }
    }
}

//! The custom form of an op, and how far into it the cursor is. Completion and signature help build on this.

mod progress;
mod templates;

use ir::{OpFlags, OpId, OpInfo};
use syntax::{FormPart, Tok};

use super::code::Code;
use super::op_text::{OwnText, nesting};

/// The op in whose own text the cursor is, behind its name.
pub struct Writing<'a> {
    pub op: OpId,
    pub info: Option<&'a OpInfo>,
    /// Up to the cursor.
    pub text: OwnText,
    /// Unset for an op in generic form, and for syntax that nothing describes.
    pub form: Option<Vec<FormPart>>,
}

impl<'a> Code<'a> {
    pub fn form_of(self, info: &OpInfo) -> Option<Vec<FormPart>> {
        self.toolkit.syntax.form_of(info).or_else(|| templates::form_of(&info.spec.name))
    }

    /// The op need not parse, and reaches to the end of its last line.
    pub fn writing_at(self, offset: u32) -> Option<Writing<'a>> {
        let (ir, block) = (self.ir, self.block_at(offset));
        let op = self.op_and_ancestors(ir.last_op_starting_by(offset)?).find(|&op| ir[op].parent() == Some(block))?;
        let range = self.op_range(op);
        let mut regions = ir[op].regions().iter().filter_map(|&region| ir[region].braces);
        if offset < ir.name_range(op).end
            || (offset > range.end && self.line_number(offset) != self.line_number(range.end))
            || regions.any(|braces| braces.start < offset - range.start && offset - range.start <= braces.end)
        {
            return None;
        }
        let (info, text) = (self.cx.registry.op(ir[op].name), self.own_text(op, offset));
        let form = info.filter(|_| !ir[op].flags.contains(OpFlags::GENERIC)).and_then(|info| self.form_of(info));
        text.is_whole.then_some(Writing { op, info, text, form })
    }
}

impl Writing<'_> {
    /// What the form allows at the cursor.
    pub fn expected(&self) -> Vec<&FormPart> {
        match (&self.form, self.info) {
            (Some(form), Some(info)) => progress::expected_after(&self.text, form, &info.spec),
            _ => Vec::new(),
        }
    }

    /// The indices of the brackets that are open at the cursor, outermost first.
    pub fn open_brackets(&self) -> Vec<usize> {
        let mut open = Vec::new();
        for index in 0..self.text.tokens.len() {
            match nesting(&self.text.tokens, index) {
                1 => open.push(index),
                -1 => drop(open.pop()),
                _ => {}
            }
        }
        open
    }

    pub fn values_written(&self) -> usize {
        self.text.tokens.iter().filter(|token| token.kind == Tok::Value).count()
    }
}

//! Going to the definition and the references of a value, block, symbol or alias.

use document::Document;
use ir::TextRange;

use super::code::Code;
use super::target::Target;

pub fn definition(document: &Document, offset: u32) -> Option<TextRange> {
    let (code, offset) = Code::at(document, offset);
    let (target, _) = Target::at(code, offset)?;
    Some(code.in_file(target.definition(code)?))
}

/// The definition comes first, if it is wanted.
pub fn references(document: &Document, offset: u32, with_definition: bool) -> Option<Vec<TextRange>> {
    let (code, offset) = Code::at(document, offset);
    let (target, _) = Target::at(code, offset)?;
    let definition = target.definition(code).filter(|_| with_definition);
    Some(definition.into_iter().chain(target.uses(code)).map(|range| code.in_file(range)).collect())
}

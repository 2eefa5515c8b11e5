//! Going to the definition and the references of a value, block, symbol or alias.

use document::Document;
use ir::TextRange;

use super::code::Code;
use super::lit::variables;
use super::target::Target;

/// Editors ask for highlights at every move of the cursor, and show those on the screen.
const LINES_HIGHLIGHTED: usize = 100;

pub fn definition(document: &Document, offset: u32) -> Option<TextRange> {
    if let Some(variable) = variables::variable_at(document, offset) {
        return variable.definition;
    }
    let (code, offset) = Code::at(document, offset);
    let (target, _) = Target::at(code, offset)?;
    Some(code.in_file(target.definition(code)?))
}

/// The definition comes first, if it is wanted.
pub fn references(document: &Document, offset: u32, with_definition: bool) -> Option<Vec<TextRange>> {
    if let found @ Some(_) = variables::references(document, offset, with_definition) {
        return found;
    }
    let (code, offset) = Code::at(document, offset);
    let (target, _) = Target::at(code, offset)?;
    let definition = target.definition(code).filter(|_| with_definition);
    Some(definition.into_iter().chain(target.uses(code)).map(|range| code.in_file(range)).collect())
}

/// The definition and the uses near `offset`, each with whether it is the definition.
pub fn highlights(document: &Document, offset: u32) -> Option<Vec<(TextRange, bool)>> {
    if let Some(variable) = variables::variable_at(document, offset) {
        return Some(variable.mentions);
    }
    let (text, (code, at)) = (document.text(), Code::at(document, offset));
    let line = text.byte_to_line(offset as usize);
    let lines = [line.saturating_sub(LINES_HIGHLIGHTED), text.len_lines().min(line + LINES_HIGHLIGHTED + 1)];
    let [start, end] = lines.map(|line| (text.line_to_byte(line) as u32).saturating_sub(offset - at));
    let (target, _) = Target::at(code, at)?;
    let uses = target.uses_within(code, TextRange::new(start, end)).into_iter().map(|range| (range, false));
    let all = [(target.definition(code)?, true)].into_iter().chain(uses);
    Some(all.map(|(range, is_definition)| (code.in_file(range), is_definition)).collect())
}

//! Navigation for FileCheck's `[[VARIABLE]]`s.

use document::{Document, Variable};
use ir::TextRange;

pub fn variable_at(document: &Document, offset: u32) -> Option<Variable> {
    document.analysis().file_check().variable_at(offset)
}

pub fn references(document: &Document, offset: u32, with_definition: bool) -> Option<Vec<TextRange>> {
    let mentions = variable_at(document, offset)?.mentions.into_iter();
    Some(mentions.filter(|(_, is_definition)| with_definition || !is_definition).map(|(range, _)| range).collect())
}

/// The edits, or why there are none.
pub fn rename(document: &Document, variable: &Variable, name: &str) -> Result<Vec<(TextRange, String)>, String> {
    let body = name.strip_prefix('$').unwrap_or(name);
    if !body.starts_with(|c: char| !c.is_ascii_digit()) || !body.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        return Err(format!("'{name}' is not a name that FileCheck takes for a variable"));
    } else if variable.definition.is_none() {
        return Err(format!("no directive defines '{}'", variable.name));
    } else if !document.analysis().file_check().can_rename(variable, name) {
        return Err(format!("with the name '{name}', a use would take its value from another definition"));
    }
    Ok(variable.mentions.iter().map(|(range, _)| (*range, name.to_owned())).collect())
}

//! Reading MLIR's `FILE:LINE:COLUMN: error: MESSAGE` lines back into diagnostics.

use ir::{Diagnostic, Rule, Severity, TextRange};

const KINDS: [(&str, Option<Severity>); 4] = [
    (": error: ", Some(Severity::Error)),
    (": warning: ", Some(Severity::Warning)),
    (": remark: ", Some(Severity::Info)),
    (": note: ", None),
];

/// `input` is what the tool read, and starts at `start` in the file. A message about another place goes to `fallback`.
pub(super) fn read(log: &str, input: &str, start: u32, fallback: TextRange) -> Vec<Diagnostic> {
    let lines: Vec<usize> = [0].into_iter().chain(input.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
    let locate = |place: &str| {
        let (line, column) = place.strip_prefix("<stdin>:")?.split_once(':')?;
        let line = *lines.get(line.parse::<usize>().ok()?.checked_sub(1)?)?;
        let offset = input.floor_char_boundary(line.saturating_add(column.parse::<usize>().ok()?.saturating_sub(1)));
        Some(TextRange::at(start + offset as u32, name_at_start(&input[offset..]).len()))
    };
    let mut found: Vec<Diagnostic> = Vec::new();
    for line in log.lines() {
        let splits = KINDS.iter().filter_map(|(marker, severity)| Some((line.split_once(marker)?, *severity)));
        let Some(((place, message), severity)) = splits.min_by_key(|((place, _), _)| place.len()) else { continue };
        // Each message is followed by its line of the source, which can quote anything.
        if !place.ends_with(|c: char| c.is_ascii_digit()) || place.contains([' ', '"']) && locate(place).is_none() {
            continue;
        }
        let range = locate(place);
        let message =
            if range.is_some() || place == "<unknown>:0" { message.into() } else { format!("{place}: {message}") };
        match (severity, found.last_mut()) {
            (Some(severity), _) => found.push(
                Diagnostic::new(Rule::FailedConversion, range.unwrap_or(fallback), message).with_severity(severity),
            ),
            (None, Some(last)) if !message.starts_with("see current operation") => {
                last.notes.push(ir::Note { range, message, kind: ir::NoteKind::Note });
            }
            (None, _) => {}
        }
    }
    found
}

/// The name that `text` starts with, or else its first character.
fn name_at_start(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && !"_.$%@^#!\"".contains(c)).unwrap_or(text.len());
    &text[..text.ceil_char_boundary(end.max(1))]
}

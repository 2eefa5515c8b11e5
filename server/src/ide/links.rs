//! The places in other files that locations name.

use document::Document;
use ir::{Attr, Location, TextRange};
use syntax::{Tok, Token, lexer};

use super::code::{Code, Window};
use super::target::Target;

/// A location can be made of very many others.
const MOST_PARTS: usize = 64;

/// As it is written, so lines and columns count from 1, or are 0 if unknown.
#[derive(PartialEq, Eq)]
pub struct Source {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

/// Each `"file":line:column` in the text, in order.
pub fn links(document: &Document) -> impl Iterator<Item = (TextRange, Source)> {
    let sections = document.analysis().sections().iter().map(|section| Code::new(document, section));
    sections.flat_map(|code| {
        code.places_like(code.whole(), b'"', b":").filter_map(move |quote| {
            let window = code.window_around(quote)?;
            let first = window.tokens.iter().position(|token| token.range.end == quote + 1)?;
            link(&window, &window.tokens[first..]).map(|(range, source)| (code.in_file(range), source))
        })
    })
}

/// The place that is written at `offset`, or those in the location of the op whose name is there.
pub fn sources_at(document: &Document, offset: u32) -> Vec<Source> {
    let (code, offset) = Code::at(document, offset);
    if let Some((Target::Op(op), _)) = Target::at(code, offset) {
        let location = code.ir[op].location.and_then(|written| code.ir.location(written));
        return location.map(|location| sources_in(code, location)).unwrap_or_default();
    }
    let Some(window) = code.window_around(offset) else { return Vec::new() };
    let written = (0..window.tokens.len()).filter_map(|first| link(&window, &window.tokens[first..]));
    written.filter(|(range, _)| range.touches(offset)).map(|(_, source)| source).collect()
}

fn link(window: &Window, tokens: &[Token]) -> Option<(TextRange, Source)> {
    let number = |index: usize| {
        let [colon, number] = *tokens.get(index..)?.first_chunk()?;
        let is_next = colon.kind == Tok::Colon && number.kind == Tok::Integer;
        Some((window.text(number.range).parse::<u32>().ok().filter(|_| is_next)?, number.range.end))
    };
    let (file, line) = (tokens.first().filter(|token| token.kind == Tok::String)?, number(1)?);
    let (column, end) = number(3).unwrap_or((0, line.1));
    let name = String::from_utf8_lossy(&lexer::unescape(window.text(file.range))).into_owned();
    Some((TextRange::new(file.range.start, end), Source { file: name, line: line.0, column }))
}

fn sources_in(code: Code<'_>, location: Attr) -> Vec<Source> {
    let (mut pending, mut sources) = (vec![location], Vec::new());
    for _ in 0..MOST_PARTS {
        let Some(location) = pending.pop() else { break };
        match location.as_location(code.cx) {
            Some(&Location::File { file, line, column, .. }) => {
                let source = Source { file: file.text(code.cx).to_owned(), line, column };
                sources.extend((!sources.contains(&source)).then_some(source));
            }
            Some(Location::Named { child, .. }) => pending.extend(child),
            Some(Location::CallSite { callee, caller }) => pending.extend([caller, callee]),
            Some(Location::Fused { locations, .. }) => pending.extend(locations.iter().take(MOST_PARTS).rev()),
            _ => {}
        }
    }
    sources
}

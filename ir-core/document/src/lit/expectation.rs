//! `expected-error @below {{text}}` and its relatives, read as `--verify-diagnostics` reads them.

use std::sync::OnceLock;

use ir::TextRange;
use regex_lite::Regex;

use crate::marked_lines::range_in;

pub(crate) const MARK: &str = "expected-";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Error,
    Warning,
    Remark,
    Note,
}

impl Expected {
    const ALL: [Self; 4] = [Self::Error, Self::Warning, Self::Remark, Self::Note];

    pub fn name(self) -> &'static str {
        ["error", "warning", "remark", "note"][self as usize]
    }

    /// MLIR has no hints.
    pub fn of(severity: ir::Severity) -> Option<Self> {
        match severity {
            ir::Severity::Error => Some(Self::Error),
            ir::Severity::Warning => Some(Self::Warning),
            ir::Severity::Info => Some(Self::Remark),
            ir::Severity::Hint => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// This many lines further on.
    Distance(isize),
    /// The nearest line in that direction that holds no expectation.
    Above,
    Below,
    Unknown,
}

#[derive(Debug)]
pub struct Expectation {
    pub kind: Expected,
    /// What is between its outer braces.
    pub text: String,
    pub(super) place: Place,
    /// Counted from the start of its line.
    pub(super) range: TextRange,
    /// Set for the `-re` form, and compiled on first use.
    regex: Option<OnceLock<Option<Regex>>>,
}

impl PartialEq for Expectation {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.text, self.place, self.range) == (other.kind, &other.text, other.place, other.range)
            && self.regex.is_some() == other.regex.is_some()
    }
}

impl Expectation {
    pub(crate) fn read(line: &str) -> Option<Self> {
        let body = line.trim_end().strip_suffix("}}")?;
        body.match_indices(MARK).find_map(|(start, _)| {
            let rest = &body[start + MARK.len()..];
            let (kind, rest) = Expected::ALL.iter().find_map(|&kind| Some((kind, rest.strip_prefix(kind.name())?)))?;
            let (place, text) = rest.split_once("{{")?;
            let regex = place.strip_prefix("-re");
            let place = match regex.unwrap_or(place).trim_matches(' ') {
                "" => Place::Distance(0),
                "@above" => Place::Above,
                "@below" => Place::Below,
                "@unknown" => Place::Unknown,
                other => Place::Distance(other.strip_prefix('@').filter(|n| n.starts_with(['+', '-']))?.parse().ok()?),
            };
            let range = range_in(line, &line.trim_end()[start..]);
            Some(Self { kind, text: text.to_owned(), place, range, regex: regex.map(|_| OnceLock::new()) })
        })
    }

    /// A pattern that we cannot compile may match anything.
    pub(super) fn matches(&self, message: &str) -> bool {
        match &self.regex {
            None => message.contains(&self.text),
            Some(regex) => regex.get_or_init(|| compile(&self.text)).as_ref().is_none_or(|it| it.is_match(message)),
        }
    }
}

/// Only what is in `{{` and `}}` is a regular expression.
fn compile(mut text: &str) -> Option<Regex> {
    let mut pattern = String::from("(?s)");
    while let Some((literal, rest)) = text.split_once("{{") {
        let (expression, rest) = rest.split_once("}}")?;
        pattern += &format!("{}({expression})", regex_lite::escape(literal));
        text = rest;
    }
    Regex::new(&(pattern + &regex_lite::escape(text))).ok()
}

//! The options that a pipeline gives to one pass.

use ir::spec::ParamKind;

/// The written options. Their names and values have been checked against the pass's spec.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(pub(super) Vec<(String, String)>);

impl Options {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        parse_bool(self.text(name)?)
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.text(name)?.parse().ok()
    }

    /// The elements of a list option, however often it is given.
    pub fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        let values = self.0.iter().filter(move |(key, _)| key == name);
        values.flat_map(|(_, value)| value.split(',')).map(str::trim).filter(|element| !element.is_empty())
    }
}

fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "" | "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// What the value should have been, if it does not fit the kind.
pub(super) fn misfit(kind: &ParamKind, value: &str) -> Option<String> {
    match kind {
        ParamKind::Bool if parse_bool(value).is_none() => Some("true or false".into()),
        ParamKind::Int { signed: true, .. } if value.parse::<i64>().is_err() => Some("an integer".into()),
        ParamKind::Int { signed: false, width }
            if !value.parse::<u64>().is_ok_and(|n| n.checked_shr(*width).unwrap_or(0) == 0) =>
        {
            Some(format!("an unsigned {width}-bit integer"))
        }
        ParamKind::Enum(spec) if spec.value_of(value).is_none() => {
            Some(spec.cases.iter().map(|case| case.keyword.as_str()).collect::<Vec<_>>().join(" or "))
        }
        _ => None,
    }
}

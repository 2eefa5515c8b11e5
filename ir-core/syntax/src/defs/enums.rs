//! Enums and bit enums, as parameters and properties write them.

use std::fmt::{self, Display};

use ir::spec::{EnumCase, EnumSpec};

use crate::{Parsed, Parser, Tok, lexer};

impl Parser<'_> {
    /// A case as a keyword or a string, or several cases of a bit enum.
    pub fn enum_value(&mut self, spec: &EnumSpec) -> Parsed<u64> {
        let separator =
            Tok::from_punctuation(spec.separator.trim()).filter(|_| spec.is_bit_enum && !spec.prints_quoted);
        let mut value = self.enum_case(spec)?;
        while separator.is_some_and(|separator| self.eat(separator)) {
            value |= self.enum_case(spec)?;
        }
        Ok(value)
    }

    fn enum_case(&mut self, spec: &EnumSpec) -> Parsed<u64> {
        let range = self.range();
        let text = match self.optional_keyword_or_string() {
            Some(text) => text,
            None if spec.has_own_parser => self.keyword_or_string()?,
            None => return self.fail(format_args!("expected keyword for {}", spec.summary)),
        };
        let text = String::from_utf8_lossy(&text);
        let union =
            || text.split(spec.separator.trim()).try_fold(0, |all, part| Some(all | spec.value_of(part.trim())?));
        if let Some(value) = spec.value_of(&text).or_else(|| spec.is_bit_enum.then(union)?) {
            return Ok(value);
        }
        let cases = spec.cases.iter().map(|case| &*case.keyword).collect::<Vec<_>>().join(", ");
        if spec.has_own_parser {
            self.fail_at(range, format_args!("expected {}::{} to be one of: {cases}", spec.namespace, spec.name))
        } else {
            self.fail_at(range, format_args!("expected one of [{cases}] for {}, got: {text}", spec.summary))
        }
    }
}

/// What [`Parser::enum_value`] reads.
pub fn show_enum(spec: &EnumSpec, value: u64) -> impl Display {
    fmt::from_fn(move |out| {
        let keywords = if spec.is_bit_enum && value != 0 {
            bit_cases(spec, value)
        } else {
            Vec::from_iter(spec.keyword_of(value))
        };
        let text = keywords.join(&spec.separator);
        let is_bare =
            (keywords.len() <= 1 || !spec.prints_quoted) && keywords.iter().all(|keyword| lexer::is_keyword(keyword));
        if is_bare { out.write_str(&text) } else { write!(out, "\"{text}\"") }
    })
}

fn bit_cases(spec: &EnumSpec, mut value: u64) -> Vec<&str> {
    let is_in = |case: &EnumCase, value| case.value != 0 && case.value & value == case.value;
    let mut keywords = Vec::new();
    for group in spec.cases.iter().rev().filter(|case| spec.prints_groups && case.value.count_ones() > 1) {
        if is_in(group, value) {
            keywords.push(&*group.keyword);
            value &= !group.value;
        }
    }
    keywords.extend(spec.cases.iter().filter(|case| is_in(case, value)).map(|case| &*case.keyword));
    keywords
}

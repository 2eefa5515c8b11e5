//! Reading pipelines. An error's range counts from the start of the text that was given.

use ir::spec::PassSpec;
use ir::{Diagnostic, Rule, TextRange};

use super::options::misfit;
use super::{Options, Pipeline, Step};
use crate::Passes;

type Parsed<T> = Result<T, Box<Diagnostic>>;
type ReadStep = fn(&Passes, &str, TextRange, Cursor<'_>) -> Parsed<Step>;

impl Passes {
    /// Reads `a,b{x=1 y=2}`. An outermost `builtin.module(...)` or `any(...)` is the module itself.
    pub fn parse(&self, text: &str) -> Parsed<Pipeline> {
        self.pipeline(text, Self::step)
    }

    /// As [`Passes::parse`], for another tool's pipeline. A pass or an option that we do not know is not previewed.
    pub fn parse_foreign(&self, text: &str) -> Parsed<Pipeline> {
        self.pipeline(text, |passes, name, range, options| Ok(passes.foreign_step(name, range, options)))
    }

    fn pipeline(&self, text: &str, step: ReadStep) -> Parsed<Pipeline> {
        let mut cursor = Cursor { text, at: 0 };
        let (mut steps, mut anchors) = (Vec::new(), Vec::<&str>::new());
        loop {
            let (name, range) = cursor.word(|c| "(){},".contains(c));
            if cursor.eat('(') {
                if name.is_empty() {
                    return Err(malformed(range, "expected an op name before '('"));
                }
                anchors.push(name);
                continue;
            }
            if !name.is_empty() {
                let options = if cursor.eat('{') { cursor.until_closed('}')? } else { cursor.at..cursor.at };
                let mut step = step(self, name, range, Cursor { text: &text[..options.end], at: options.start })?;
                let is_root = matches!(anchors.first(), Some(&("builtin.module" | "any")));
                step.anchors = anchors[usize::from(is_root)..].iter().map(|&anchor| anchor.into()).collect();
                self.check_anchor(&step)?;
                steps.push(step);
            }
            while cursor.eat(')') {
                if anchors.pop().is_none() {
                    return Err(malformed(
                        cursor.here(),
                        "encountered extra closing ')' creating unbalanced parentheses",
                    ));
                }
            }
            if cursor.at == text.len() && anchors.is_empty() {
                return Ok(Pipeline { steps });
            } else if cursor.at == text.len() {
                return Err(malformed(cursor.here(), "encountered unbalanced parentheses while parsing pipeline"));
            } else if !cursor.eat(',') {
                return Err(malformed(cursor.here(), "expected ',' after parsing pipeline"));
            }
        }
    }

    /// Reads one flag of `mlir-opt`, without its dashes and shell quotes: `name`, or `name=x=1 y=2`.
    pub fn parse_flag(&self, text: &str) -> Parsed<Step> {
        let (name, range, options) = split_flag(text);
        self.step(name, range, options)
    }

    /// As [`Passes::parse_flag`], for another tool's flag.
    pub fn parse_foreign_flag(&self, text: &str) -> Step {
        let (name, range, options) = split_flag(text);
        self.foreign_step(name, range, options)
    }

    fn foreign_step(&self, name: &str, range: TextRange, options: Cursor<'_>) -> Step {
        let known = self.spec(name).and_then(|_| self.step(name, range, options).ok());
        known.unwrap_or_else(|| unpreviewed(name, range, options))
    }

    fn step(&self, name: &str, range: TextRange, options: Cursor<'_>) -> Parsed<Step> {
        let Some(spec) = self.spec(name) else {
            let message = format!("'{name}' does not refer to a registered pass or pass pipeline");
            let names = self.specs().map(|spec| spec.name.as_str());
            return Err(with_nearest(Diagnostic::new(Rule::UnknownPass, range, message), name, names));
        };
        let pass = self.previewed().find(|(other, _)| *other == name).map(|(_, pass)| pass.clone());
        Ok(Step { options: read_options(spec, options, pass.is_some())?, pass, ..unpreviewed(name, range, options) })
    }

    fn check_anchor(&self, step: &Step) -> Parsed<()> {
        let wanted = self.spec(&step.name).and_then(|spec| spec.anchor.as_deref()).filter(|name| name.contains('.'));
        match (wanted, step.anchors.last()) {
            (Some(wanted), Some(given)) if wanted != given && given != "any" => {
                Err(malformed(step.range, format!("{} runs on '{wanted}', not on '{given}'", step.name)))
            }
            _ => Ok(()),
        }
    }
}

fn split_flag(text: &str) -> (&str, TextRange, Cursor<'_>) {
    let name = text.split('=').next().unwrap_or(text);
    (name, TextRange::at(0, name.len()), Cursor { text, at: text.len().min(name.len() + 1) })
}

fn unpreviewed(name: &str, range: TextRange, options: Cursor<'_>) -> Step {
    let written_options = options.rest().trim().into();
    Step { name: name.into(), range, anchors: Vec::new(), options: Options::default(), written_options, pass: None }
}

/// Values are checked only for a previewed pass: the others may parse theirs in ways that a spec does not tell.
fn read_options(spec: &PassSpec, mut cursor: Cursor<'_>, checks_values: bool) -> Parsed<Options> {
    let mut options = Vec::new();
    loop {
        let (name, range) = cursor.word(|c| c == '=');
        if name.is_empty() && cursor.at == cursor.text.len() {
            return Ok(Options(options));
        }
        let Some(option) = spec.options.iter().find(|option| option.name == name) else {
            let error = malformed(range, format!("no such option {name} of {}", spec.name));
            return Err(with_nearest(*error, name, spec.options.iter().map(|option| option.name.as_str())));
        };
        let value = if cursor.eat('=') { cursor.value()? } else { "" };
        if let Some(wanted) = misfit(&option.kind, value).filter(|_| checks_values) {
            let range = TextRange::new(range.start, cursor.at as u32);
            return Err(malformed(range, format!("option {name} of {} takes {wanted}, not '{value}'", spec.name)));
        }
        options.push((name.into(), value.into()));
    }
}

fn malformed(range: TextRange, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(Rule::InvalidPipeline, range, message))
}

pub(crate) fn with_nearest<'a>(
    error: Diagnostic,
    written: &str,
    valid: impl Iterator<Item = &'a str>,
) -> Box<Diagnostic> {
    let range = error.range;
    Box::new(match valid.min_by_key(|name| (strsim::damerau_levenshtein(name, written), *name)) {
        Some(name) => {
            error.with_note(None, format!("did you mean '{name}'?")).with_fix(format!("Write '{name}'"), range, name)
        }
        None => error,
    })
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn here(&self) -> TextRange {
        TextRange::empty(self.at as u32)
    }

    fn skip_blanks(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.skip_blanks();
        let found = self.rest().starts_with(wanted);
        self.at += usize::from(found);
        found
    }

    fn word(&mut self, ends: impl Fn(char) -> bool) -> (&'a str, TextRange) {
        self.skip_blanks();
        let word = self.rest().split(|c: char| c.is_whitespace() || ends(c)).next().unwrap_or_default();
        let range = TextRange::at(self.at as u32, word.len());
        self.at += word.len();
        (word, range)
    }

    /// What is between here and the `close` that matches an opener just read.
    fn until_closed(&mut self, close: char) -> Parsed<std::ops::Range<usize>> {
        let (start, mut depth) = (self.at, 0usize);
        for (offset, c) in self.rest().char_indices() {
            if c == close && depth == 0 {
                self.at = start + offset + 1;
                return Ok(start..start + offset);
            } else if close == '}' {
                depth = depth + usize::from(c == '{') - usize::from(c == '}');
            }
        }
        Err(malformed(self.here(), format!("missing closing '{close}' while processing pass options")))
    }

    fn value(&mut self) -> Parsed<&'a str> {
        let close = match self.rest().chars().next() {
            Some('{') => '}',
            Some(quote @ ('"' | '\'')) => quote,
            Some(c) if !c.is_whitespace() => return Ok(self.word(|_| false).0),
            _ => return Ok(""),
        };
        self.at += 1;
        Ok(&self.text[self.until_closed(close)?])
    }
}

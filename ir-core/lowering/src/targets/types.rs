//! A target's type converter. Rules match the text of a type, so they work on types that have no spec too.

use std::cell::RefCell;
use std::sync::Arc;

use dialects::Toolkit;
use ir::{Context, Diagnostic, NewOp, OpName, Type};
use rustc_hash::FxHashMap;
use syntax::{Syntax, Tok};

use super::names::Names;
use super::{Checked, TargetSpec, Word};
use crate::driver::{Materialized, Need, Rewriter, TypeConverter};
use crate::pipeline::with_nearest;
use crate::{MaterializationKind, Types};

/// Each variable can multiply the work of matching by the length of the type.
const MOST_VARIABLES: usize = 4;
/// The longest text of a type that rules are tried on.
const MOST_BYTES: usize = 1 << 20;
/// The characters that matching one type may read.
const MOST_STEPS: usize = 4_000_000;

pub(super) struct TypeRules {
    syntax: Arc<Syntax>,
    rules: Vec<(Template, Option<Template>)>,
    materializations: Vec<(MaterializationKind, OpName)>,
}

/// Text, and variables that are each followed by more text.
struct Template {
    head: String,
    tail: Vec<(String, String)>,
}

/// The converter of one run.
pub struct UserTypes {
    rules: Arc<TypeRules>,
    converted: RefCell<FxHashMap<Type, Option<Types>>>,
}

impl TypeRules {
    pub fn new(spec: &TargetSpec, toolkit: &Toolkit, names: &Names<'_>) -> Checked<Self> {
        let (cx, syntax, mut rules) = (toolkit.new_context(), &toolkit.syntax, Vec::new());
        let read = |word: &Word| {
            let invalid = |error: Diagnostic| word.error(format!("'{}' is not a type: {}", word.text, error.message));
            parse_types(&cx, syntax, &word.text).map_err(invalid)
        };
        for rule in &spec.types {
            let mut from = Template::new(&rule.from.text);
            if from.tail.len() > MOST_VARIABLES {
                return Err(rule.from.error(format!("a rule can have at most {MOST_VARIABLES} variables")));
            } else if from.tail.is_empty() {
                let [ty] = read(&rule.from)?[..] else { return Err(rule.from.error("expected exactly one type")) };
                from.head = spelling(&cx, ty).unwrap_or(from.head);
            }
            if let Some(word) = &rule.to {
                let to = Template::new(&word.text);
                if let Some(name) = to.variables().find(|name| !from.variables().any(|bound| bound == *name)) {
                    let error = word.error(format!("'{}' has no variable ${name}", rule.from.text));
                    return Err(with_nearest(*error, name, from.variables()));
                } else if to.tail.is_empty() {
                    read(word)?;
                }
            }
            rules.push((from, rule.to.as_ref().map(|word| Template::new(&word.text))));
        }
        let materializations = spec.materializations.iter().map(|(kind, op)| Ok((*kind, names.op(op)?)));
        Ok(Self { syntax: syntax.clone(), rules, materializations: materializations.collect::<Checked<_>>()? })
    }

    /// The error is for a rule whose result is no type, or for a limit.
    fn apply(&self, cx: &Context, ty: Type) -> Result<Option<Types>, String> {
        // Native code may well have made a legal type.
        if ty == Type::UNKNOWN || self.rules.is_empty() {
            return Ok(Some(Types::from_slice(&[ty])));
        }
        let past = |limit: String| format!("{} is past the limit for type rules of {limit}", ty.quoted(cx));
        let text = spelling(cx, ty).ok_or_else(|| past(format!("{MOST_BYTES} bytes")))?;
        let mut steps = MOST_STEPS;
        let found = self.rules.iter().find_map(|(from, to)| Some((from.matches(&text, &mut steps)?, to)));
        if steps == 0 {
            return Err(past(format!("{MOST_STEPS} steps of matching")));
        }
        let Some((bound, to)) = found else { return Ok(Some(Types::from_slice(&[ty]))) };
        let parse = |text: String| {
            parse_types(cx, &self.syntax, &text)
                .map_err(|error| format!("a type rule turns {} into '{text}': {}", ty.quoted(cx), error.message))
        };
        to.as_ref().map(|to| parse(to.filled(&bound))).transpose()
    }
}

fn spelling(cx: &Context, ty: Type) -> Option<String> {
    syntax::exactly(MOST_BYTES, || ty.show(cx).to_string()).ok().filter(|text| text.len() <= MOST_BYTES)
}

fn parse_types(cx: &Context, syntax: &Syntax, text: &str) -> Result<Types, Diagnostic> {
    syntax::parse_fragment(cx, syntax, text, |p| {
        let mut types = Types::new();
        while if types.is_empty() { !p.at(Tok::Eof) } else { p.eat(Tok::Comma) } {
            types.push(p.ty()?);
        }
        Ok(types)
    })
}

type Bound<'a> = Vec<(&'a str, &'a str)>;

impl Template {
    /// A variable is `$` and a name, or `${name}` where a letter follows.
    fn new(text: &str) -> Self {
        let mut parts = text.split('$');
        let head = parts.next().unwrap_or_default().into();
        let split = |part: &str| {
            let end = part.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(part.len());
            let (name, rest) = part.strip_prefix('{').and_then(|it| it.split_once('}')).unwrap_or(part.split_at(end));
            (name.into(), rest.into())
        };
        Self { head, tail: parts.map(split).collect() }
    }

    fn variables(&self) -> impl Iterator<Item = &str> {
        self.tail.iter().map(|(name, _)| name.as_str())
    }

    fn matches<'a>(&'a self, text: &'a str, steps: &mut usize) -> Option<Bound<'a>> {
        let mut bound = Vec::new();
        bind(&self.tail, strip_ignoring_blanks(text, &self.head)?, &mut bound, steps).then_some(bound)
    }

    fn filled(&self, bound: &Bound<'_>) -> String {
        let value = |name: &str| bound.iter().find(|(other, _)| *other == name).map_or("", |(_, value)| value);
        self.tail.iter().fold(self.head.clone(), |text, (name, rest)| text + value(name) + rest)
    }
}

/// Each variable takes the longest text that lets the rest match.
fn bind<'a>(tail: &'a [(String, String)], text: &'a str, bound: &mut Bound<'a>, steps: &mut usize) -> bool {
    let Some(((name, literal), tail)) = tail.split_first() else { return text.trim().is_empty() };
    *steps = steps.saturating_sub(text.len());
    if *steps == 0 {
        return false;
    }
    let earlier = bound.iter().find(|(other, _)| other == name).map(|(_, value)| *value);
    balanced_lengths(text).into_iter().rev().any(|length| {
        let value = text[..length].trim();
        bound.push((name, value));
        let rest = strip_ignoring_blanks(&text[length..], literal).filter(|_| earlier.is_none_or(|it| it == value));
        let fits = rest.is_some_and(|rest| bind(tail, rest, bound, steps));
        bound.truncate(bound.len() - usize::from(!fits));
        fits
    })
}

/// The lengths of the prefixes in which every bracket is closed.
fn balanced_lengths(text: &str) -> Vec<usize> {
    let (mut lengths, mut depth, mut previous) = (vec![0], 0, ' ');
    for (offset, c) in text.char_indices() {
        match c {
            '<' | '(' | '[' | '{' => depth += 1,
            '>' if previous == '-' => {}
            '>' | ')' | ']' | '}' if depth == 0 => break,
            '>' | ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        previous = c;
        lengths.extend((depth == 0).then_some(offset + c.len_utf8()));
    }
    lengths
}

fn strip_ignoring_blanks<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    prefix.chars().filter(|c| !c.is_whitespace()).try_fold(text, |text, c| text.trim_start().strip_prefix(c))
}

impl UserTypes {
    pub(super) fn new(rules: Arc<TypeRules>) -> Self {
        Self { rules, converted: RefCell::default() }
    }

    pub fn is_legal(&self, cx: &Context, ty: Type) -> bool {
        self.convert(cx, ty).is_some_and(|types| types[..] == [ty])
    }
}

impl TypeConverter for UserTypes {
    fn convert(&self, cx: &Context, ty: Type) -> Option<Types> {
        self.converted.borrow_mut().entry(ty).or_insert_with(|| self.rules.apply(cx, ty).ok().flatten()).clone()
    }

    fn materialize(rewriter: &mut Rewriter<'_, '_, Self>, need: &Need<'_>) -> Materialized {
        match rewriter.types.rules.materializations.iter().find(|(kind, _)| *kind == need.kind) {
            None => Materialized::Refused,
            Some((_, OpName::CAST)) => Materialized::Cast,
            Some(&(_, name)) => {
                let new = NewOp::new(name).with_operands(need.inputs.iter().copied());
                let op = rewriter.create_named(new.with_results(need.to.iter().copied()));
                Materialized::Built(rewriter.results(op))
            }
        }
    }

    fn complaint(&self, cx: &Context, ty: Type) -> Option<String> {
        self.rules.apply(cx, ty).err()
    }
}

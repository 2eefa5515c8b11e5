//! Formats given from outside TableGen, for syntax that a dialect writes in C++. They rewrite specs as those are
//! decoded, so nothing downstream can tell them from declared ones.

use std::sync::Arc;

use ir::DialectSource;
use ir::spec::{DefSpec, DialectSpec, OpSpec, TypeRelation};

/// One format, in ODS's format language, and what it is for. Each list holds patterns for [`matches_pattern`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FormatRule {
    pub ops: Vec<String>,
    pub types: Vec<String>,
    pub attributes: Vec<String>,
    /// Makes it the format of `custom<Name>(...)`, with `$0`, `$1` and so on for the arguments. It holds within the
    /// listed ops, types and attributes, or everywhere if none are listed.
    pub directive: Option<String>,
    pub format: String,
    /// Operands and results that have one type, so that the format need spell only one of them.
    pub same_type: Vec<String>,
}

/// In a pattern, `*` stands for any text.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = tail.rsplit_once('*').unwrap_or(("", tail));
    let rest = name.strip_prefix(head).and_then(|rest| rest.strip_suffix(last));
    rest.and_then(|rest| middle.split('*').try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

/// Of several rules for one thing, the last holds.
pub fn with_formats(source: Arc<dyn DialectSource>, rules: &Arc<[FormatRule]>) -> Arc<dyn DialectSource> {
    if rules.is_empty() { source } else { Arc::new(WithFormats { source, rules: rules.clone() }) }
}

struct WithFormats {
    source: Arc<dyn DialectSource>,
    rules: Arc<[FormatRule]>,
}

type Patterns = fn(&FormatRule) -> &Vec<String>;

impl DialectSource for WithFormats {
    fn spec(&self) -> DialectSpec {
        let mut spec = self.source.spec();
        spec.types.iter_mut().for_each(|def| self.rewrite_def(def, |rule| &rule.types));
        spec.attributes.iter_mut().for_each(|def| self.rewrite_def(def, |rule| &rule.attributes));
        spec
    }

    fn op_names(&self) -> Vec<&str> {
        self.source.op_names()
    }

    fn op(&self, name: &str) -> Option<OpSpec> {
        let mut op = self.source.op(name)?;
        if let Some(rule) = self.whole_format(name, op.has_custom_syntax && op.format.is_none(), |rule| &rule.ops) {
            op.format = Some(rule.format.clone());
            op.type_relations.extend(same_type(rule.same_type.iter().cloned()));
        }
        if let Some(format) = &mut op.format {
            op.type_relations.extend(self.expand_directives(name, format, |rule| &rule.ops));
        }
        Some(op)
    }
}

impl WithFormats {
    /// A pattern reaches only hand-written syntax. A full name also replaces a declared format.
    fn whole_format(&self, name: &str, is_hand_written: bool, patterns: Patterns) -> Option<&FormatRule> {
        let fits = |pattern: &String| if is_hand_written { matches_pattern(pattern, name) } else { pattern == name };
        self.rules.iter().rfind(|rule| rule.directive.is_none() && patterns(rule).iter().any(fits))
    }

    fn rewrite_def(&self, def: &mut DefSpec, patterns: Patterns) {
        let is_hand_written = def.format.is_none() && (def.has_custom_syntax || !def.parameters.is_empty());
        if let Some(rule) = self.whole_format(&def.name, is_hand_written, patterns) {
            def.format = Some(rule.format.clone());
            def.parameters.iter_mut().for_each(|parameter| parameter.has_custom_syntax = false);
        }
        if let Some(format) = &mut def.format {
            self.expand_directives(&def.name, format, patterns);
        }
    }

    fn expand_directives(&self, owner: &str, format: &mut String, patterns: Patterns) -> Vec<TypeRelation> {
        let holds_here = |rule: &FormatRule| {
            [&rule.ops, &rule.types, &rule.attributes].iter().all(|list| list.is_empty())
                || patterns(rule).iter().any(|pattern| matches_pattern(pattern, owner))
        };
        let (mut expanded, mut relations, mut rest) = (String::new(), Vec::new(), format.as_str());
        while let Some((before, call, after)) = Call::find(rest) {
            let rules = self.rules.iter().rev();
            let mut rules = rules.filter(|rule| rule.directive.as_deref() == Some(call.name) && holds_here(rule));
            match rules.find_map(|rule| Some((rule, call.fill(&rule.format)?))) {
                Some((rule, text)) => {
                    expanded.extend([before, " ", &text, " "]);
                    relations.extend(same_type(rule.same_type.iter().filter_map(|name| call.fill(name))));
                }
                None => expanded += &rest[..rest.len() - after.len()],
            }
            rest = after;
        }
        *format = expanded + rest;
        relations
    }
}

/// Each is written `name`, `$name` or `type($name)`.
fn same_type(values: impl Iterator<Item = String>) -> Option<TypeRelation> {
    let name = |value: String| value.rsplit('$').next().unwrap_or_default().trim_end_matches([')', '^', ' ']).into();
    let names: Vec<String> = values.map(name).collect();
    (!names.is_empty()).then_some(TypeRelation::AllMatch(names))
}

/// `custom<Name>(arguments)` in a format.
struct Call<'a> {
    name: &'a str,
    arguments: Vec<&'a str>,
    is_anchor: bool,
}

impl<'a> Call<'a> {
    /// The first one, between the text before and behind it.
    fn find(format: &'a str) -> Option<(&'a str, Self, &'a str)> {
        let (before, rest) = format.split_once("custom<")?;
        let (name, rest) = rest.split_once('>')?;
        let rest = rest.trim_start().strip_prefix('(')?;
        let (mut arguments, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
        for (at, c) in rest.char_indices() {
            match c {
                '"' => is_quoted ^= !rest[..at].ends_with('\\'),
                _ if is_quoted => {}
                '(' => depth += 1,
                ')' if depth > 0 => depth -= 1,
                ',' | ')' if depth == 0 => {
                    arguments.extend(Some(rest[start..at].trim()).filter(|argument| !argument.is_empty()));
                    start = at + 1;
                    if c == ')' {
                        let behind_anchor = rest[start..].trim_start().strip_prefix('^');
                        let call = Self { name: name.trim(), arguments, is_anchor: behind_anchor.is_some() };
                        return Some((before, call, behind_anchor.unwrap_or(&rest[start..])));
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// Unset if the template asks for an argument that this call lacks. The first argument shown becomes the anchor.
    fn fill(&self, template: &str) -> Option<String> {
        let mut pieces = template.split('$');
        let (mut text, mut lacks_anchor) = (pieces.next()?.to_owned(), self.is_anchor);
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let Ok(index) = piece[..piece.len() - rest.len()].parse::<usize>() else {
                text.extend(["$", piece]);
                continue;
            };
            let anchor = if std::mem::take(&mut lacks_anchor) && !rest.starts_with('^') { "^" } else { "" };
            text.extend([self.arguments.get(index)?, anchor, rest]);
        }
        Some(text)
    }
}

//! The `[[formats]]` of a configuration, and what is wrong with them.

use ir::spec::{DefSpec, DialectSpec};
use ir::{Context, DefName, Diagnostic, Rule, TextRange};
use ods::{FormatRule, matches_pattern};
use syntax::Syntax;

use super::Config;
use super::file::Format;
use crate::containment::contained;

pub(super) fn rule(entry: &Format) -> FormatRule {
    FormatRule {
        ops: entry.ops.clone(),
        types: entry.types.clone(),
        attributes: entry.attributes.clone(),
        directive: entry.directive.clone(),
        format: entry.format.get_ref().clone(),
        same_type: entry.same_type.clone(),
    }
}

/// A directive's fault shows in `--coverage` instead.
pub(super) fn faults(config: &Config) -> impl Iterator<Item = Diagnostic> {
    config.file.formats.iter().filter(|entry| entry.directive.is_none()).filter_map(|entry| {
        let cause = contained(|| fault(config, entry)).unwrap_or_else(Some)?;
        let place = TextRange::at(entry.format.span().start as u32, entry.format.span().len());
        Some(Diagnostic::new(Rule::DialectDefinition, place, format!("this format cannot be used: {cause}")))
    })
}

/// A format is at fault if it fits nothing that one of its patterns matches.
fn fault(config: &Config, entry: &Format) -> Option<String> {
    let (cx, syntax) = (config.base.toolkit.new_context(), &*config.base.toolkit.syntax);
    let format = entry.format.get_ref();
    let in_ops = entry.ops.iter().filter_map(|pattern| fault_in_ops(&cx, syntax, pattern, format));
    let in_types = (entry.types.iter())
        .filter_map(|it| fault_in_defs(&cx, it, |spec| &spec.types, |def| syntax.is_opaque_type(&cx, def)));
    let in_attributes = (entry.attributes.iter())
        .filter_map(|it| fault_in_defs(&cx, it, |spec| &spec.attributes, |def| syntax.is_opaque_attr(&cx, def)));
    let is_unused = entry.ops.is_empty() && entry.types.is_empty() && entry.attributes.is_empty();
    let unused = is_unused.then(|| "say what it is for, with `ops`, `types`, `attributes` or `directive`".into());
    in_ops.chain(in_types).chain(in_attributes).next().or(unused)
}

fn dialects<'a>(cx: &'a Context, pattern: &str) -> impl Iterator<Item = &'a ir::Dialect> {
    let prefix = pattern.split_once('.').map_or(pattern, |(dialect, _)| dialect);
    let names = cx.registry.dialect_names().into_iter().filter(move |name| matches_pattern(prefix, name));
    names.filter_map(|name| cx.registry.dialect(name))
}

fn fault_in_ops(cx: &Context, syntax: &Syntax, pattern: &str, format: &str) -> Option<String> {
    let names = dialects(cx, pattern).flat_map(|dialect| dialect.source.op_names());
    let mut names = names.filter(|name| matches_pattern(pattern, name)).peekable();
    if names.peek().is_none() {
        return nothing_matches(cx, pattern);
    }
    let ops = names.filter_map(|name| cx.registry.op_named(name));
    let mut first = None;
    for op in ops.filter(|op| op.spec.format.as_deref() == Some(format)) {
        first.get_or_insert(format!("for '{}', {}", op.name, syntax.fault_in_format(op)?));
    }
    first
}

fn fault_in_defs(
    cx: &Context,
    pattern: &str,
    defs: fn(&DialectSpec) -> &Vec<DefSpec>,
    is_opaque: impl Fn(DefName) -> bool,
) -> Option<String> {
    let defs = dialects(cx, pattern).flat_map(|dialect| defs(dialect.spec()));
    let defs: Vec<_> = defs.filter(|def| matches_pattern(pattern, &def.name)).collect();
    let Some(first) = defs.first() else { return nothing_matches(cx, pattern) };
    defs.iter().all(|def| is_opaque(DefName::new(&def.name))).then(|| {
        let parameters: Vec<_> = first.parameters.iter().map(|parameter| format!("${}", parameter.name)).collect();
        format!(
            "it is malformed, or shows a parameter that only C++ can read ('{}' has {})",
            first.name,
            parameters.join(", ")
        )
    })
}

fn nothing_matches(cx: &Context, pattern: &str) -> Option<String> {
    let is_unread = dialects(cx, pattern).any(|dialect| dialect.spec().may_be_unread(pattern));
    (!is_unread).then(|| format!("nothing is named '{pattern}'"))
}

//! The user's own conversion targets: what `[targets.NAME]` can hold, and how it becomes a pass.

use std::collections::BTreeMap;
use std::sync::Arc;

use document::Project;
use ir::TextRange;
use lowering::MaterializationKind;
use lowering::targets::{self, TargetSpec, UserTarget, Word};
use ods::matches_pattern;
use ods::rewrite::RewriteRule;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::{ConfigError, Source};
use crate::library::Library;

#[derive(Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Text(#[schemars(with = "String")] Spanned<String>);

/// A conversion of your own. Each list holds names of ops and of whole dialects.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Target {
    /// What is an error. The default is `partial`.
    mode: Mode,
    /// Ops and dialects that stay. In all these lists, an op's own entry goes before its dialect's.
    legal: Vec<Text>,
    /// Ops and dialects that must be converted.
    illegal: Vec<Text>,
    /// Legal once the types of their operands, results, block arguments and signature convert to themselves.
    legal_if_types_are: Vec<Text>,
    /// Legal ops whose insides are not visited.
    recursively_legal: Vec<Text>,
    /// What holds for the ops that no list names. By default they are unknown.
    other_ops: Option<Verdict>,
    /// The first rule that matches holds. A type that none matches stays as it is.
    types: Vec<TypeRule>,
    /// The op that builds each kind of cast. A conversion that needs a kind which is left out fails.
    materializations: Materializations,
    /// Ops that become one other op, with converted types and the same operands, attributes, regions and successors.
    renames: BTreeMap<Text, Text>,
    /// Ops that are legal if their types are, and are rebuilt with converted types if not. This converts signatures.
    retyped: Vec<Text>,
    /// Patterns in C++, of which only the ops that they make are known.
    opaque: Vec<OpaqueRule>,
    /// Your declarative rewrite rules, each by its record's name or its `.td` file. `*` stands for any text.
    patterns: Vec<Text>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Mode {
    /// Only an illegal op that is stuck is an error.
    #[default]
    Partial,
    /// An unknown op that is stuck is an error too.
    Full,
    /// Nothing is an error, and the IR stays as it is.
    Analysis,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Verdict {
    Legal,
    Illegal,
    LegalIfTypesAre,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TypeRule {
    /// A type, in which each `$name` stands for any text with balanced brackets.
    from: Text,
    /// Any number of types, with commas between them. Without it, the type is unconvertible.
    to: Option<Text>,
}

/// The op that each materialization builds. One that is left out does not exist.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Materializations {
    /// Gives a converted block argument its old type, for an op that was not converted.
    argument: Option<Text>,
    /// Gives a converted result its old type, for an op that was not converted.
    source: Option<Text>,
    /// Gives a value its new type, for an op that was converted.
    target: Option<Text>,
}

/// A pattern in C++. It gives verdicts and the places of casts, but no IR.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OpaqueRule {
    /// The ops that it converts.
    ops: Vec<Text>,
    /// The ops that it makes. The last takes the place of the converted op.
    produces: Vec<Text>,
}

impl Text {
    /// A file may be given by the end of its path.
    fn selects(&self, rule: &RewriteRule) -> bool {
        let (pattern, file) = (self.0.get_ref(), rule.origin.as_ref().map_or("", |origin| &origin.file));
        matches_pattern(pattern, &rule.name) || matches_pattern(&format!("*/{pattern}"), &format!("/{file}"))
    }

    fn word(&self) -> Word {
        Word { text: self.0.get_ref().clone(), range: TextRange::at(self.0.span().start as u32, self.0.span().len()) }
    }
}

impl Target {
    fn spec(&self) -> TargetSpec {
        let words = |list: &[Text]| list.iter().map(Text::word).collect();
        let Materializations { argument, source, target } = &self.materializations;
        let kinds = [MaterializationKind::Argument, MaterializationKind::Source, MaterializationKind::Target];
        let materializations = kinds.into_iter().zip([argument, source, target]);
        let type_rule = |it: &TypeRule| targets::TypeRule { from: it.from.word(), to: it.to.as_ref().map(Text::word) };
        let opaque_rule = |it: &OpaqueRule| targets::OpaqueRule { ops: words(&it.ops), produces: words(&it.produces) };
        TargetSpec {
            mode: match self.mode {
                Mode::Partial => lowering::driver::Mode::Partial,
                Mode::Full => lowering::driver::Mode::Full,
                Mode::Analysis => lowering::driver::Mode::Analysis,
            },
            legal: words(&self.legal),
            illegal: words(&self.illegal),
            legal_if_types_are: words(&self.legal_if_types_are),
            recursively_legal: words(&self.recursively_legal),
            other_ops: self.other_ops.map(|verdict| match verdict {
                Verdict::Legal => targets::Verdict::Legal,
                Verdict::Illegal => targets::Verdict::Illegal,
                Verdict::LegalIfTypesAre => targets::Verdict::LegalIfTypesAre,
            }),
            types: self.types.iter().map(type_rule).collect(),
            materializations: materializations.filter_map(|(kind, op)| Some((kind, op.as_ref()?.word()))).collect(),
            renames: self.renames.iter().map(|(from, to)| (from.word(), to.word())).collect(),
            retyped: words(&self.retyped),
            opaque: self.opaque.iter().map(opaque_rule).collect(),
        }
    }
}

/// Makes each target a pass of the project.
pub(super) fn add_targets(
    project: &mut Project,
    targets: &BTreeMap<Text, Target>,
    source: &Source,
    library: Option<&Library>,
    allows_unregistered_dialects: bool,
) -> Result<(), ConfigError> {
    let rules = std::cell::LazyCell::new(|| library.map(Library::rewrite_rules).unwrap_or_default());
    for (Text(name), target) in targets {
        if name.get_ref().is_empty() || !name.get_ref().chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            return Err(source.error(name.span(), "the name of a target has only letters, digits, '-' and '_'"));
        }
        let patterns = if library.is_some() { &target.patterns[..] } else { &[] };
        let mut target = UserTarget::new(&target.spec(), &project.toolkit, allows_unregistered_dialects)
            .map_err(|error| source.error(error.range.bytes(), super::with_notes(&error)))?;
        if let Some(Text(unused)) = patterns.iter().find(|it| !rules.iter().any(|rule| it.selects(rule))) {
            let message = format!("no rewrite rule is named '{}', or is in a file of that name", unused.get_ref());
            return Err(source.error(unused.span(), message));
        } else if !patterns.is_empty() {
            let is_selected = |rule: &&RewriteRule| patterns.iter().any(|pattern| pattern.selects(rule));
            target.add_rewrite_rules(rules.iter().filter(is_selected).cloned().collect());
        }
        project.targets.push((name.get_ref().clone(), Arc::new(target)));
    }
    Ok(())
}

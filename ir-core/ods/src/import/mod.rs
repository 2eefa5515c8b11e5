//! Records to specs. Bundled and users' dialects take this one path.

mod clause;
mod constraint;
mod def;
mod inference;
mod op;
mod parameter;
mod pass;
mod rewrite;
mod traits;

use std::collections::BTreeMap;

use ir::DialectSource;
use ir::spec::{AttrSpec, DialectSpec, OpSpec, Origin, ParamKind, PassSpec, TypeConstraint};
use rustc_hash::{FxHashMap, FxHashSet};
use tablegen::{Location, Record, RecordId, Records};

use crate::index::{self, Index};
use crate::translate::{Gaps, Translator};

/// Whether specs carry their `.td` location and documentation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origins {
    Keep,
    Omit,
}

#[derive(Debug, Default)]
pub struct Import {
    /// Sorted by name. Includes any dialect whose declaration a root merely includes.
    pub dialects: Vec<ImportedDialect>,
    /// Sorted by name.
    pub passes: Vec<PassSpec>,
    /// In the order of their records. Only if origins are kept, as the bundled dialects have no use for them.
    pub rules: Vec<crate::rewrite::RewriteRule>,
    pub problems: Vec<Problem>,
    pub gaps: Gaps,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportedDialect {
    pub spec: DialectSpec,
    /// By full name.
    pub ops: BTreeMap<String, OpSpec>,
}

impl DialectSource for ImportedDialect {
    fn spec(&self) -> DialectSpec {
        self.spec.clone()
    }

    fn op_names(&self) -> Vec<&str> {
        self.ops.keys().map(String::as_str).collect()
    }

    fn op(&self, name: &str) -> Option<OpSpec> {
        self.ops.get(name).cloned()
    }
}

/// A record that could not be imported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub record: String,
    pub location: Location,
    pub message: String,
}

/// Imports the records of several root files, which may share a dialect or refer to each other's
/// C++ classes. Where two roots define the same thing, the first wins.
pub fn import(roots: &[&Records], origins: Origins) -> Import {
    let index = Index::new(roots);
    let mut importer = Importer {
        index: &index,
        origins,
        scope: "",
        gaps: Gaps::default(),
        type_constraints: FxHashMap::default(),
        attributes: FxHashMap::default(),
    };
    let mut dialects = BTreeMap::new();
    let mut passes = BTreeMap::new();
    let mut problems = Vec::new();
    let (mut rules, mut seen_rules) = (Vec::new(), FxHashSet::default());
    for records in roots {
        importer.type_constraints.clear();
        importer.attributes.clear();
        for record in records.derived_from("Op").chain(records.derived_from("AttrOrTypeDef")) {
            if let Err(message) = importer.add(record, &mut dialects) {
                let problem = Problem { record: record.name().to_owned(), location: record.location(), message };
                if !problems.contains(&problem) {
                    problems.push(problem);
                }
            }
        }
        for record in records.derived_from("Dialect") {
            importer.dialect(record, &mut dialects);
        }
        for pass in records.derived_from("PassBase").filter_map(|record| importer.pass(record)) {
            passes.entry(pass.name.clone()).or_insert(pass);
        }
        // Several roots may include one file.
        let patterns = records.derived_from("Pattern").filter(|_| origins == Origins::Keep);
        let found = patterns.flat_map(|record| importer.rewrite_rules(record));
        rules.extend(found.filter(|rule| seen_rules.insert(serde_json::to_string(rule).ok())));
    }
    importer.add_loose_enums(roots, &mut dialects);
    for ImportedDialect { spec, .. } in dialects.values_mut() {
        spec.types.sort_by(|a, b| a.name.cmp(&b.name));
        spec.attributes.sort_by(|a, b| a.name.cmp(&b.name));
        spec.enums.sort_by(|a, b| a.name.cmp(&b.name));
    }
    let (dialects, passes) = (dialects.into_values().collect(), passes.into_values().collect());
    Import { dialects, passes, rules, problems, gaps: importer.gaps }
}

type Dialects = BTreeMap<String, ImportedDialect>;

struct Importer<'a, 'r> {
    index: &'a Index<'r>,
    origins: Origins,
    /// The C++ namespace of the record being imported.
    scope: &'r str,
    gaps: Gaps,
    /// Constraints repeat, so each is translated once per root and namespace.
    type_constraints: FxHashMap<(RecordId, &'r str), TypeConstraint>,
    attributes: FxHashMap<(RecordId, &'r str), AttrSpec>,
}

impl<'r> Importer<'_, 'r> {
    fn translator(&mut self) -> Translator<'_, 'r> {
        Translator::new(self.index, self.scope, None, &mut self.gaps)
    }

    fn add(&mut self, record: Record<'r>, dialects: &mut Dialects) -> Result<(), String> {
        let owner = index::dialect(record).ok_or("it belongs to no dialect")?;
        let dialect = self.dialect(owner, dialects).ok_or("its dialect has no name")?;
        if record.is_a("Op") {
            let name = index::op_name(record).ok_or("it has no name")?;
            if !dialect.ops.contains_key(&name) {
                self.scope = index::namespace(record);
                dialect.ops.insert(name.clone(), self.op(record, name)?);
            }
            if record.is_a("OpenMP_Op") && dialect.spec.clauses.is_empty() {
                dialect.spec.clauses = self.clauses(record.records());
            }
        } else if dialect.spec.name != "builtin" {
            let spec = &mut dialect.spec;
            let (defs, has_custom_parser, default_parser) = if record.is_a("TypeDef") {
                (&mut spec.types, &mut spec.has_custom_type_parser, DEFAULT_TYPE_PARSER)
            } else {
                (&mut spec.attributes, &mut spec.has_custom_attribute_parser, DEFAULT_ATTRIBUTE_PARSER)
            };
            if index::mnemonic(record).is_some() {
                *has_custom_parser = !flag(owner, default_parser);
            }
            let name = index::def_name(record);
            if defs.iter().all(|def| def.name != name) {
                self.scope = index::namespace(owner);
                defs.push(self.def(record, name)?);
            }
        }
        Ok(())
    }

    fn dialect<'d>(&self, record: Record<'_>, dialects: &'d mut Dialects) -> Option<&'d mut ImportedDialect> {
        let name = record.string("name").filter(|name| !name.is_empty())?;
        Some(dialects.entry(name.to_owned()).or_insert_with(|| {
            let declares = |method| text(record, "extraClassDeclaration").contains(method);
            let spec = DialectSpec {
                name: name.to_owned(),
                // The flags only declare a parser. It is hand-written unless a definition has a mnemonic.
                has_custom_type_parser: flag(record, DEFAULT_TYPE_PARSER) || declares("parseType"),
                has_custom_attribute_parser: flag(record, DEFAULT_ATTRIBUTE_PARSER) || declares("parseAttribute"),
                has_attribute_verifier: flag(record, "hasOperationAttrVerify") || declares("verifyOperationAttribute"),
                is_extensible: flag(record, "isExtensible"),
                origin: self.origin(record),
                ..DialectSpec::default()
            };
            ImportedDialect { spec, ops: BTreeMap::new() }
        }))
    }

    fn add_loose_enums(&self, roots: &[&Records], dialects: &mut Dialects) {
        let defs = dialects.values().flat_map(|dialect| dialect.spec.types.iter().chain(&dialect.spec.attributes));
        let mut seen: FxHashSet<_> = (defs.flat_map(|def| &def.parameters))
            .filter_map(|parameter| match &parameter.kind {
                ParamKind::Enum(spec) => Some((spec.namespace.clone(), spec.name.clone())),
                _ => None,
            })
            .collect();
        let owners: Vec<_> = roots.iter().flat_map(|records| records.derived_from("Dialect")).collect();
        for info in roots.iter().flat_map(|records| records.derived_from("EnumInfo")) {
            let key = (text(info, "cppNamespace").to_owned(), text(info, "className").to_owned());
            let owner = owners.iter().find(|owner| index::namespace(**owner) == index::namespace(info));
            if seen.insert(key)
                && let Some(dialect) = owner.and_then(|owner| dialects.get_mut(text(*owner, "name")))
            {
                dialect.spec.enums.push(self.enumeration(info));
            }
        }
    }

    fn origin(&self, record: Record<'_>) -> Option<Origin> {
        (self.origins == Origins::Keep).then(|| {
            let Location { file, line, column } = record.location();
            let (summary, description) = (text(record, "summary").to_owned(), text(record, "description").to_owned());
            Origin { file: file.to_string(), line, column, summary, description }
        })
    }
}

const DEFAULT_TYPE_PARSER: &str = "useDefaultTypePrinterParser";
const DEFAULT_ATTRIBUTE_PARSER: &str = "useDefaultAttributePrinterParser";

/// A string field, empty if it is absent or unset.
fn text<'r>(record: Record<'r>, field: &str) -> &'r str {
    record.string(field).unwrap_or_default()
}

fn code<'r>(record: Record<'r>, field: &str) -> Option<&'r str> {
    Some(text(record, field).trim()).filter(|code| !code.is_empty())
}

fn flag(record: Record<'_>, field: &str) -> bool {
    record.bit(field) == Some(true)
}

/// The named records in a dag field, with `Arg<…>` and `Res<…>` wrappers still on.
fn dag_entries<'r>(record: Record<'r>, field: &str) -> Result<Vec<(&'r str, Record<'r>)>, String> {
    let entries = record.dag(field).into_iter().flat_map(|dag| &dag.args);
    entries
        .map(|entry| {
            let name = entry.name.as_deref().unwrap_or_default();
            let value = record.records().resolve(&entry.value);
            Ok((name, value.ok_or_else(|| format!("'{name}' in its {field} is not a constraint"))?))
        })
        .collect()
}

/// The constraint within any `Arg<…>` or `Res<…>`.
fn undecorated(entry: Record<'_>) -> Record<'_> {
    entry.record("constraint").filter(|_| entry.is_a("OpVariable")).unwrap_or(entry)
}

/// The record's `assemblyFormat`, with each run of white space between tokens as one space.
fn assembly_format(record: Record<'_>) -> Option<String> {
    let mut format = String::new();
    let mut open_quote = None;
    for c in record.string("assemblyFormat")?.trim().chars() {
        match (open_quote, c) {
            (None, '`' | '"') => open_quote = Some(c),
            (Some(quote), _) if c == quote && !format.ends_with('\\') => open_quote = None,
            _ => {}
        }
        if open_quote.is_some() || !c.is_whitespace() {
            format.push(c);
        } else if !format.ends_with(' ') {
            format.push(' ');
        }
    }
    Some(format)
}

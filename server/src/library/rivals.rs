//! Dialects that a checkout declares more than once, as the chapters of a tutorial do. We cannot tell which of them a
//! file means, so what several of them define goes unchecked.

use std::collections::BTreeMap;

use ods::Import;
use tablegen::{Location, Record, Records};

use super::{MLIR_PREFIX, Problem};

pub fn leave_disputes_open(roots: &[&Records], import: &mut Import) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (name, first, second) in defined_twice(roots, "Dialect", |record| record.string("name").map(str::to_owned)) {
        let Some(dialect) = import.dialects.iter_mut().find(|dialect| dialect.spec.name == name) else { continue };
        for (class, owner, mnemonic) in
            [("Op", "opDialect", "opName"), ("TypeDef", "dialect", "mnemonic"), ("AttrDef", "dialect", "mnemonic")]
        {
            let name_of = |record: Record<'_>| {
                (record.record(owner)?.string("name")? == name).then(|| record.string(mnemonic).map(str::to_owned))?
            };
            for (disputed, ..) in defined_twice(roots, class, name_of) {
                match class {
                    "Op" => drop(dialect.ops.remove(&format!("{name}.{disputed}"))),
                    "TypeDef" => dialect.spec.types.retain(|def| def.mnemonic() != disputed),
                    _ => dialect.spec.attributes.retain(|def| def.mnemonic() != disputed),
                }
                dialect.spec.unread.push(disputed);
            }
        }
        problems.push(Problem {
            file: second.file.to_string(),
            line: second.line,
            column: second.column,
            message: format!("dialect '{name}' is also declared in {}, so what both define goes unchecked", first.file),
            notes: vec!["choose one with `td` under [dialects] in an mlir-analyzer.toml beside the IR".to_owned()],
        });
    }
    problems
}

/// The names that the project's records have in two files, with a place in each.
fn defined_twice(
    roots: &[&Records],
    class: &str,
    name_of: impl Fn(Record<'_>) -> Option<String>,
) -> Vec<(String, Location, Location)> {
    let mut places: BTreeMap<String, (Location, Option<Location>)> = BTreeMap::new();
    let records = roots.iter().flat_map(|records| records.derived_from(class));
    let named = records.filter_map(|record| Some((name_of(record)?, record.location())));
    for (name, place) in named.filter(|(_, place)| !place.file.starts_with(MLIR_PREFIX)) {
        let (first, second) = places.entry(name).or_insert_with(|| (place.clone(), None));
        if first.file != place.file {
            second.get_or_insert(place);
        }
    }
    places.into_iter().filter_map(|(name, (first, second))| Some((name, first, second?))).collect()
}

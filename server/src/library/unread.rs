//! What could not be read: a problem to show for each cause, and a mark on each dialect that may lack something for
//! it, so that IR which uses the lost op, type or attribute is unchecked rather than wrong.

use std::collections::BTreeSet;
use std::path::Path;

use ir::spec::{DialectSpec, Origin};
use ods::{Import, ImportedDialect};
use regex_lite::Regex;
use tablegen::{Error, ErrorKind, Location, Output, Source};

use super::import::{is_own, origins};
use super::plan::{Plan, Root, is_of_mlir};
use super::{MLIR_PREFIX, Problem};

pub const HOW_TO_SUPPLY_MLIR: &str = "install MLIR's development files, check out the LLVM submodule, or give the folder \
    that holds mlir/IR/OpBase.td with -I or with `include` under [dialects] in mlir-analyzer.toml";

pub fn account_for_failures(plan: &Plan, outputs: &[Output], import: &mut Import) -> Vec<Problem> {
    let (mut problems, mut lacking_mlir) = (BTreeSet::new(), None);
    for (root, output) in plan.roots.iter().zip(outputs).filter(|(_, output)| !output.errors.is_empty()) {
        add_failed_dialects(root, &mut import.dialects);
        let is_missing = |error: &Error| matches!(error.kind, ErrorKind::MissingInclude(_));
        let lacks_file = output.errors.iter().any(is_missing);
        for error in &output.errors {
            mark(root, error, import);
            match &error.kind {
                ErrorKind::MissingInclude(path) if is_of_mlir(path) && plan.places.mlir.is_none() => {
                    lacking_mlir.get_or_insert(error);
                }
                // The missing file is very likely the cause of the others.
                _ if lacks_file && !is_missing(error) => {}
                _ => drop(problems.insert(problem(error))),
            }
        }
    }
    for failed in std::mem::take(&mut import.problems) {
        let record = Some((failed.record, failed.location.clone()));
        let error = Error { kind: ErrorKind::Evaluation, message: failed.message, location: failed.location, record };
        let root = plan.roots.iter().find(|root| root.files().any(|file| file.path == error.location.file));
        root.into_iter().for_each(|root| mark(root, &error, import));
        problems.insert(problem(&error));
    }
    if let Some(error) = lacking_mlir.filter(|_| plan.export.is_none()) {
        let message =
            format!("MLIR's own .td files were not found, so this project's ops go unchecked: {}", error.message);
        problems.insert(Problem { message, notes: vec![HOW_TO_SUPPLY_MLIR.to_owned()], ..problem(error) });
    }
    // MLIR's sources lack the files that its build generates, which is no fault of the project's.
    problems.into_iter().filter(|problem| !problem.file.starts_with(MLIR_PREFIX)).collect()
}

/// It is placed at the record when its cause lies in a class of MLIR's.
fn problem(error: &Error) -> Problem {
    let (mut place, mut message, mut notes) = (&error.location, error.message.clone(), Vec::new());
    if let Some((name, location)) = error.record.as_ref().filter(|_| error.kind != ErrorKind::Assertion) {
        message = format!("cannot read '{name}': {message}");
        if place.file != location.file {
            notes.push(format!("the fault shows at {place}"));
            place = location;
        }
    }
    if matches!(error.kind, ErrorKind::MissingInclude(_)) {
        notes.push("check out its submodule or build the project, or give its include folder with -I".to_owned());
    }
    Problem { file: place.file.to_string(), line: place.line, column: place.column, message, notes }
}

/// A dialect whose own record failed is known by name only.
fn add_failed_dialects(root: &Root, dialects: &mut Vec<ImportedDialect>) {
    let declaration = Regex::new(r#"(?m)^\s*def\s+\w+\s*:\s*Dialect\s*\{(?s:.*?)\blet\s+name\s*=\s*"(\w+)""#);
    let declaration = declaration.expect("the pattern is valid");
    let own = root.files().filter(|file| !file.path.starts_with(MLIR_PREFIX) && file.text.contains("let name"));
    let own: std::collections::BTreeMap<_, _> = own.map(|file| (&file.path, &file.text)).collect();
    for (path, text) in own {
        for name in declaration.captures_iter(text).filter_map(|found| found.get(1)) {
            let is_known = |known: &str| known == name.as_str();
            if !dialects.iter().any(|it| is_known(&it.spec.name)) && !ods::bundled().any(|(name, _)| is_known(name)) {
                let line = ropey::str_utils::byte_to_line_idx(text, name.start()) as u32 + 1;
                let origin = Some(Origin { file: path.to_string(), line, column: 1, ..Origin::default() });
                let spec = DialectSpec {
                    name: name.as_str().into(),
                    unread: vec![String::new()],
                    origin,
                    ..Default::default()
                };
                dialects.push(ImportedDialect { spec, ..ImportedDialect::default() });
            }
        }
    }
}

fn mark(root: &Root, error: &Error, import: &mut Import) {
    let place = error.record.as_ref().map_or(&error.location, |(_, location)| location);
    let Some(file) = root.files().find(|file| file.path == place.file) else { return };
    let folder = Path::new(&*file.path).parent();
    let is_sibling = |path: &str| folder.zip(Path::new(path).parent()).is_some_and(|(own, its)| own.ends_with(its));
    let endings = match &error.kind {
        ErrorKind::Assertion => return,
        // What MLIR's file would have given shows in the records that fail without it.
        ErrorKind::MissingInclude(path) if is_of_mlir(path) && !is_sibling(path) => return,
        ErrorKind::MissingInclude(_) | ErrorKind::Limit => vec![String::new()],
        _ => mnemonics(file, place),
    };
    let is_here = |origin: &Option<Origin>| origin.as_ref().is_some_and(|origin| *origin.file == *file.path);
    let is_beside = |origin: &Option<Origin>| origin.as_ref().is_some_and(|it| Path::new(&it.file).parent() == folder);
    let has = |dialect: &ImportedDialect, test: &dyn Fn(&Option<Origin>) -> bool| origins(dialect).any(test);
    let any_is_here = import.dialects.iter().any(|dialect| has(dialect, &is_here));
    let is_vague = endings.iter().any(String::is_empty);
    for dialect in &mut import.dialects {
        // A mnemonic does no harm in a dialect that it was not meant for.
        if has(
            dialect,
            if any_is_here {
                &is_here
            } else if is_vague {
                &is_beside
            } else {
                &is_own
            },
        ) {
            dialect.spec.unread.extend(endings.iter().cloned());
            dialect.spec.unread.sort_unstable();
            dialect.spec.unread.dedup();
        }
    }
}

/// The strings that could be a mnemonic in the statement around a place. A loop or multiclass may define any name.
fn mnemonics(file: &Source, place: &Location) -> Vec<String> {
    let lines: Vec<&str> = file.text.lines().collect();
    let keyword = |line: &str| {
        let word = line.split([' ', ':']).next().unwrap_or_default();
        ["def", "defm", "class", "multiclass", "foreach", "defvar"].into_iter().find(|known| *known == word)
    };
    let at = (place.line as usize).min(lines.len());
    let Some(first) = lines[..at].iter().rposition(|line| keyword(line.trim_start()).is_some()) else {
        return Vec::new();
    };
    let is_in_loop = lines[..at]
        .iter()
        .rev()
        .find_map(|line| keyword(line))
        .is_some_and(|it| matches!(it, "foreach" | "multiclass"));
    match keyword(lines[first].trim_start()) {
        Some("class" | "defvar") => return Vec::new(),
        Some("def") if !is_in_loop => {}
        _ => return vec![String::new()],
    }
    let rest = lines[first + 1..].iter().take_while(|line| keyword(line).is_none());
    let strings = [&lines[first]].into_iter().chain(rest).flat_map(|line| line.split('"').skip(1).step_by(2));
    let is_name =
        |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.$".contains(c));
    strings.filter(is_name).map(str::to_owned).collect()
}

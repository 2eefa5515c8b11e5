//! From a plan to encoded specs: reading its roots, and keeping what is the project's own.

use std::sync::atomic::{AtomicUsize, Ordering};

use ir::spec::{DefSpec, Origin};
use ods::{ImportedDialect, Origins};
use rayon::prelude::*;
use tablegen::Output;

use super::plan::{Plan, Root};
use super::{MLIR_PREFIX, PASSES, Problem, Progress, RULES, Texts, export, rivals, unread};

pub fn run(plan: &Plan, progress: Progress<'_>) -> Result<(Texts, Vec<Problem>), String> {
    // The caller may be a thread of the global pool, holding a lock that the other threads of that pool wait for.
    let in_own_pool = || {
        let pool = rayon::ThreadPoolBuilder::new().build().map_err(|error| error.to_string())?;
        crate::containment::contained(|| pool.install(|| import(plan, progress)))?
    };
    std::thread::scope(|scope| scope.spawn(in_own_pool).join()).map_err(|_| "the import of dialects failed")?
}

fn import(plan: &Plan, progress: Progress<'_>) -> Result<(Texts, Vec<Problem>), String> {
    let mut texts = match &plan.export {
        Some((path, text)) => export::read(text).map_err(|cause| format!("{}: {cause}", path.display()))?,
        None => Texts::new(),
    };
    let done = AtomicUsize::new(0);
    progress(0, plan.roots.len());
    let read_one = |root: &Root| {
        crate::containment::panic_if_asked(&root.source.text);
        let output = read(root);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, plan.roots.len());
        output
    };
    let outputs: Vec<Output> = plan.roots.par_iter().map(read_one).collect();
    let records: Vec<_> = outputs.iter().map(|output| &output.records).collect();
    let mut import = ods::import(&records, Origins::Keep);
    let mut problems = unread::account_for_failures(plan, &outputs, &mut import);
    problems.extend(rivals::leave_disputes_open(&records, &mut import));
    outputs.into_par_iter().for_each(drop);

    // What was exported where the files could be read is better than what is left of them here.
    let is_exported_whole = |it: &ImportedDialect| it.spec.may_be_unread("") && texts.contains_key(&it.spec.name);
    let dialects: Vec<_> = import.dialects.into_iter().filter(|dialect| !is_exported_whole(dialect)).collect();
    let encode = |dialect: ImportedDialect| Ok((dialect.spec.name.clone(), ods::encode(&dialect)?));
    let encoded: serde_json::Result<Vec<_>> =
        dialects.into_par_iter().filter_map(|it| own_part(it, plan.has_own_mlir)).map(encode).collect();
    texts.extend(encoded.map_err(|error| error.to_string())?);
    let passes = import.passes.iter().filter(|pass| plan.has_own_mlir || is_own(&pass.origin));
    texts.extend(as_lines(PASSES, passes));
    texts.extend(as_lines(RULES, import.rules.iter().filter(|rule| is_own(&rule.origin))));
    Ok((texts, problems))
}

fn as_lines(name: &str, items: impl Iterator<Item = impl serde::Serialize>) -> Option<(String, String)> {
    let lines: String = items.filter_map(|item| Some(serde_json::to_string(&item).ok()? + "\n")).collect();
    (!lines.is_empty()).then(|| (name.to_owned(), lines))
}

pub fn read(root: &Root) -> Output {
    tablegen::read(root.source.clone(), &[], &mut |include| {
        root.includes.get(&(include.from.into(), include.path.to_owned())).cloned().flatten()
    })
}

/// That of the dialect itself comes first.
pub fn origins(dialect: &ImportedDialect) -> impl Iterator<Item = &Option<Origin>> {
    let defs = dialect.spec.types.iter().chain(&dialect.spec.attributes).map(|def| &def.origin);
    [&dialect.spec.origin].into_iter().chain(dialect.ops.values().map(|op| &op.origin)).chain(defs)
}

pub fn is_own(origin: &Option<Origin>) -> bool {
    origin.as_ref().is_some_and(|origin| !origin.file.starts_with(MLIR_PREFIX))
}

/// The project's own copy of a bundled dialect replaces that. One to which it only adds, or of which some part could
/// not be read, is merged with the bundled one.
fn own_part(mut dialect: ImportedDialect, has_own_mlir: bool) -> Option<ImportedDialect> {
    let bundled = ods::bundled().find(|(name, _)| *name == dialect.spec.name).map(|(_, specs)| specs);
    let is_whole = is_own(&dialect.spec.origin) || has_own_mlir && dialect.spec.name != "builtin";
    let origin = origins(&dialect).find(|origin| is_whole || is_own(origin))?.clone();
    let spec = &mut dialect.spec;
    if dialect.ops.is_empty() && spec.types.is_empty() && spec.attributes.is_empty() {
        // Its contents are in C++, or in files that the build generates.
        spec.unread = vec![String::new()];
    }
    let Some(bundled) = bundled else {
        // Without records, only a C++ header would show that it parses types or attributes.
        spec.has_custom_type_parser |= spec.types.iter().all(|def| def.lacks_mnemonic);
        spec.has_custom_attribute_parser |= spec.attributes.iter().all(|def| def.lacks_mnemonic);
        return Some(dialect);
    };
    if is_whole && spec.unread.is_empty() {
        spec.allows_unknown_ops = ir::DialectSource::spec(&bundled).allows_unknown_ops;
        return Some(dialect);
    }
    let mut merged = bundled.to_dialect();
    let ImportedDialect { spec, ops } = dialect;
    merged.ops.extend(ops);
    replace_defs(&mut merged.spec.types, spec.types);
    replace_defs(&mut merged.spec.attributes, spec.attributes);
    if !spec.clauses.is_empty() {
        merged.spec.clauses = spec.clauses;
    }
    (merged.spec.unread, merged.spec.origin) = (spec.unread, origin);
    Some(merged)
}

fn replace_defs(defs: &mut Vec<DefSpec>, newer: Vec<DefSpec>) {
    defs.retain(|def| newer.iter().all(|new| new.name != def.name));
    defs.extend(newer);
}

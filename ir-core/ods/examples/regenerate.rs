//! Rewrites `specs/` from the `.td` files of an installed MLIR and Flang.
//!
//! `cargo run --example regenerate -- INCLUDE_DIR [--check] [--gaps]`
//!
//! `--check` writes nothing and fails if `specs/` is stale. `--gaps` lists, most frequent first, the
//! C++ that could not be read and the native functions that specs call.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use ods::{Import, Origins};
use tablegen::{Records, Source};

/// Has TableGen files, but neither `mlir-opt` nor `fir-opt` registers it.
const UNREGISTERED: &[&str] = &["vcix"];

/// These say so in C++ only.
const ALLOW_UNKNOWN_OPS: &[&str] = &["llvm", "nvvm", "rocdl", "shape", "spirv"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let (flags, paths): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let ([include_dir], true) = (&paths[..], flags.iter().all(|flag| flag == "--check" || flag == "--gaps")) else {
        return Err("usage: regenerate INCLUDE_DIR [--check] [--gaps]".into());
    };
    let roots = read_roots(Path::new(include_dir))?;
    let mut import = ods::import(&roots.iter().collect::<Vec<_>>(), Origins::Omit);
    for dialect in &mut import.dialects {
        dialect.spec.allows_unknown_ops = ALLOW_UNKNOWN_OPS.contains(&&*dialect.spec.name);
    }
    if let Some(problem) = import.problems.first() {
        return Err(format!("{}: cannot import {}: {}", problem.location, problem.record, problem.message).into());
    }
    if flags.iter().any(|flag| flag == "--gaps") {
        list("unread", &import.gaps.unread);
        list("native", &import.gaps.natives);
    }
    write(&files(&import)?, flags.iter().any(|flag| flag == "--check"))
}

/// Reads the files that no other includes, which between them hold every record.
fn read_roots(include_dir: &Path) -> Result<Vec<Records>> {
    let mut texts = BTreeMap::new();
    for project in ["mlir", "flang"] {
        collect(&include_dir.join(project), &mut texts)?;
    }
    let resolve = |name: &str, from: &Path| {
        [include_dir.join(name), from.with_file_name(name)].into_iter().find(|path| path.is_file())
    };
    let included: BTreeSet<_> = (texts.iter())
        .flat_map(|(path, text)| text.lines().filter_map(|line| resolve(included_name(line)?, path)))
        .collect();
    let source = |path: &Path| Some(Source::new(path.to_string_lossy(), fs::read_to_string(path).ok()?));
    let mut roots = Vec::new();
    for (path, text) in texts.iter().filter(|(path, _)| !included.contains(*path)) {
        let root = Source::new(path.to_string_lossy(), text.as_str());
        let output = tablegen::read(root, &[], &mut |include| source(&resolve(include.path, Path::new(include.from))?));
        if let Some(error) = output.errors.first() {
            return Err(format!("{}: {}", error.location, error.message).into());
        }
        roots.push(output.records);
    }
    Ok(roots)
}

fn included_name(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix("include")?.split('"').nth(1)
}

fn collect(folder: &Path, texts: &mut BTreeMap<PathBuf, String>) -> Result<()> {
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, texts)?;
        } else if path.extension().is_some_and(|extension| extension == "td") {
            texts.insert(path.clone(), fs::read_to_string(path)?);
        }
    }
    Ok(())
}

fn files(import: &Import) -> Result<BTreeMap<String, String>> {
    let mut files = BTreeMap::new();
    let mut list = String::from("// Written by examples/regenerate.rs.\n[\n");
    for dialect in import.dialects.iter().filter(|dialect| !UNREGISTERED.contains(&&*dialect.spec.name)) {
        let name = &dialect.spec.name;
        list += &format!("    (\"{name}\", include_str!(\"{name}.tsv\")),\n");
        files.insert(format!("{name}.tsv"), ods::encode(dialect)?);
    }
    files.insert("dialects.rs".to_owned(), list + "]\n");
    let passes = import.passes.iter().map(|pass| Ok(serde_json::to_string(pass)? + "\n"));
    files.insert("passes.jsonl".to_owned(), passes.collect::<Result<_>>()?);
    Ok(files)
}

fn write(files: &BTreeMap<String, String>, only_check: bool) -> Result<()> {
    // Cargo sets this when it runs the example, whichever checkout built it.
    let folder = Path::new(&std::env::var("CARGO_MANIFEST_DIR")?).join("specs");
    let mut names: BTreeSet<_> = files.keys().cloned().collect();
    for entry in fs::read_dir(&folder)? {
        names.insert(entry?.file_name().to_string_lossy().into_owned());
    }
    for name in names {
        let path = folder.join(&name);
        match files.get(&name) {
            wanted if wanted == fs::read_to_string(&path).ok().as_ref() => {}
            _ if only_check => return Err(format!("{} is stale", path.display()).into()),
            Some(text) => fs::write(path, text)?,
            None => fs::remove_file(path)?,
        }
    }
    Ok(())
}

fn list(label: &str, counts: &BTreeMap<String, usize>) {
    let mut counts: Vec<_> = counts.iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    for (text, count) in counts {
        println!("{label}\t{count}\t{text}");
    }
}

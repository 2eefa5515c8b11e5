//! Every file under `tests/fixtures` must give exactly its `expected-error`s, as under `mlir-opt --verify-diagnostics`.
//! `FIXTURE=text` runs only the files with that text in their path.

use std::path::{Path, PathBuf};

use crate::{analyse, errors};

pub fn files() -> Vec<PathBuf> {
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    let mut files: Vec<_> = entries(&root).flat_map(|folder| entries(&folder)).collect();
    files.retain(|path| path.to_string_lossy().contains(&wanted));
    files.sort();
    assert!(!files.is_empty());
    files
}

/// The line that each `expected-error` is about, and its text.
fn expectations(text: &str) -> Vec<(usize, &str)> {
    let lines: Vec<&str> = text.lines().collect();
    let is_code = |&index: &usize| !lines[index].contains("expected-");
    let expectation = |index: usize| {
        let (place, rest) = lines[index].split_once("expected-error")?.1.split_once("{{")?;
        let target = match place.trim().trim_start_matches('@') {
            "" => index,
            "below" => (index..lines.len()).find(is_code)?,
            "above" => (0..index).rfind(is_code)?,
            distance => index.checked_add_signed(distance.parse().ok()?)?,
        };
        Some((target + 1, rest.rsplit_once("}}")?.0))
    };
    let indices = (0..lines.len()).filter(|&index| lines[index].contains("expected-error"));
    indices.map(|index| expectation(index).unwrap_or_else(|| panic!("cannot read {:?}", lines[index]))).collect()
}

#[test]
fn fixtures_give_their_expected_errors() {
    let mut faults = Vec::new();
    for path in files() {
        let text = std::fs::read_to_string(&path).unwrap();
        let mut found = errors(&text, &analyse(&text));
        for (line, words) in expectations(&text) {
            match found.iter().position(|(at, message)| *at == line && message.contains(words)) {
                Some(position) => drop(found.remove(position)),
                None => faults.push(format!("{}:{line}: missing: {words}", path.display())),
            }
        }
        faults.extend(found.iter().map(|(line, message)| format!("{}:{line}: unexpected: {message}", path.display())));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

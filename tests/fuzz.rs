//! Formatting changes only blanks, and a second run changes nothing, however broken the text is.

use std::fs;
use std::path::Path;

use fastrand::Rng;

use crate::cli::run_in;
use crate::mutation::{mutated, seeds};

#[test]
fn formatting_any_text_keeps_it_and_is_idempotent() {
    let entries = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ir-core/document/tests/fixtures");
    let mut files: Vec<_> = entries(&fixtures).flat_map(|folder| entries(&folder)).collect();
    files.sort();
    let files: Vec<_> = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let sections: Vec<_> = files.iter().flat_map(|text| text.split("// -----")).collect();

    let folder = tempfile::tempdir().unwrap();
    let write = |seed| {
        let (mut rng, path) = (Rng::with_seed(seed), folder.path().join(format!("{seed}.mlir")));
        let section = rng.choice(&sections).unwrap().replace("\n  ", if rng.bool() { "\n  " } else { "\n" });
        let text = mutated(&mut rng, &section);
        fs::write(&path, &text).unwrap();
        (path, text)
    };
    let written: Vec<_> = seeds().map(write).collect();
    let ran = run_in(folder.path(), &["fmt", "."], b"");
    assert_eq!((ran.status, &*ran.err), (0, ""));
    let unsettled = run_in(folder.path(), &["fmt", "--check", "."], b"").out;
    for (path, text) in written {
        assert_eq!(fs::read_to_string(&path).unwrap().replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
        let name = path.file_name().unwrap();
        assert!(!unsettled.lines().any(|line| Path::new(line).ends_with(name)), "a second run changes:\n{text}");
    }
}

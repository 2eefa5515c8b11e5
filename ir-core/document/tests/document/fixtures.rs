//! Every file under `tests/fixtures` must give exactly its `expected-error`s, as under `mlir-opt --verify-diagnostics`.
//! `FIXTURE=text` runs only the files with that text in their path.

use std::path::{Path, PathBuf};

use document::{Expected, Matches};
use ropey::Rope;

use crate::{analyse, line_of};

pub fn files() -> Vec<PathBuf> {
    crate::common::fixtures_in(Path::new(env!("CARGO_MANIFEST_DIR")))
}

#[test]
fn fixtures_give_their_expected_errors() {
    let mut faults = Vec::new();
    for path in files() {
        let text = std::fs::read_to_string(&path).unwrap();
        let (analysis, rope) = (analyse(&text), Rope::from_str(&text));
        let found = analysis.diagnostics();
        let matches = Matches::new(&analysis, &rope, &found);
        let mut fault =
            |offset: u32, what: String| faults.push(format!("{}:{}: {what}", path.display(), line_of(&text, offset)));
        for (expectation, range) in matches.unmet().filter(|(expectation, _)| expectation.kind == Expected::Error) {
            fault(range.start, format!("missing: {}", expectation.text));
        }
        let errors = found.iter().zip(&matches.is_expected).filter(|(found, _)| found.is_error());
        for (error, _) in errors.clone().filter(|(_, is_expected)| !**is_expected) {
            fault(error.range.start, format!("unexpected: {}", error.message));
        }
        // MLIR skips an expectation that it cannot read, and lets one stand for several errors.
        let written = text.lines().filter(|line| line.contains("expected-error")).count();
        if errors.clone().count() != written {
            fault(0, format!("{written} errors are expected, and there are {}", errors.count()));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

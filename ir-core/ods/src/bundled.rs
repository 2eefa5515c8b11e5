//! The specs of MLIR's and Flang's own dialects and passes, which `examples/regenerate.rs` writes.

use ir::spec::PassSpec;

use crate::SpecFile;

const DIALECTS: &[(&str, &str)] = &include!("../specs/dialects.rs");
const PASSES: &str = include_str!("../specs/passes.jsonl");

/// Every bundled dialect by name, in order. This decodes nothing.
pub fn bundled() -> impl Iterator<Item = (&'static str, SpecFile)> {
    DIALECTS.iter().map(|&(name, text)| (name, SpecFile::new(text)))
}

/// Every bundled pass, sorted by name.
pub fn bundled_passes() -> impl Iterator<Item = PassSpec> {
    PASSES.lines().filter_map(|line| serde_json::from_str(line).ok())
}

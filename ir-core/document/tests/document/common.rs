//! What the tests and the fuzzer both start from.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use dialects::Toolkit;
use document::Settings;

pub fn toolkit() -> Arc<Toolkit> {
    static TOOLKIT: LazyLock<Arc<Toolkit>> = LazyLock::new(Toolkit::bundled);
    TOOLKIT.clone()
}

pub fn settings() -> Settings {
    Settings { allow_unregistered_dialects: true, ..Settings::default() }
}

/// The fixtures of the crate in `folder`. `FIXTURE=text` leaves only those with that text in their path.
pub fn fixtures_in(folder: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let wanted = std::env::var("FIXTURE").unwrap_or_default();
    let mut files: Vec<_> = entries(&folder.join("tests/fixtures")).flat_map(|folder| entries(&folder)).collect();
    files.retain(|path| path.to_string_lossy().contains(&wanted));
    files.sort();
    assert!(!files.is_empty());
    files
}

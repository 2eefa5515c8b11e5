//! Telling that files and folders have not changed, without reading them.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use xxhash_rust::xxh3::Xxh3Default;

/// How many stamps are compared.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Care {
    /// Only the near ones. This misses a new `.td` file in a part of the checkout that had none.
    Quick,
    #[default]
    Thorough,
}

#[derive(Default)]
pub struct Stamps {
    /// The files that were read, and the folders around them.
    pub near: Vec<Stamp>,
    /// All else that was searched.
    pub far: Vec<Stamp>,
    /// Whether those were never compared.
    pub lacks_far: bool,
}

pub type Stamp = (PathBuf, u64);

const ABSENT: u64 = 0;
/// Equals no later stamp.
const TOO_RECENT: u64 = 1;

/// Each must be taken before what it stands for is read.
#[derive(Default)]
pub struct Stamper(BTreeMap<PathBuf, (u64, bool)>);

impl Stamper {
    pub fn far(&mut self, path: &Path) {
        self.is_near(path);
    }

    fn is_near(&mut self, path: &Path) -> &mut bool {
        let first_stamp = || match path.metadata() {
            Ok(metadata) if may_change_unseen(&metadata) => (TOO_RECENT, false),
            metadata => (metadata.map_or(ABSENT, |metadata| digest(&metadata)), false),
        };
        &mut self.0.entry(path.to_owned()).or_insert_with(first_stamp).1
    }

    pub fn near(&mut self, path: &Path) {
        *self.is_near(path) = true;
    }

    pub fn finish(self) -> Stamps {
        let mut stamps = Stamps::default();
        for (path, (stamp, is_near)) in self.0 {
            if is_near { &mut stamps.near } else { &mut stamps.far }.push((path, stamp));
        }
        stamps
    }
}

impl Stamps {
    pub fn near_ones_hold(&self) -> bool {
        self.near.iter().all(|(path, stamp)| of(path) == *stamp)
    }
}

pub fn of(path: &Path) -> u64 {
    path.metadata().map_or(ABSENT, |metadata| digest(&metadata))
}

fn digest(metadata: &Metadata) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    (metadata.modified().ok(), metadata.len()).hash(&mut hasher);
    // Tools such as `cp -p` put the time of modification back, but cannot set this one.
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
    }
    hasher.finish() | 2
}

/// A second change within one tick of the file system's clock would leave the same time.
fn may_change_unseen(metadata: &Metadata) -> bool {
    let Ok(modified) = metadata.modified() else { return true };
    let is_coarse = modified.duration_since(UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
    modified.elapsed().is_ok_and(|age| age < Duration::from_millis(if is_coarse { 2000 } else { 20 }))
}

/// It differs between builds of this program, as what they import may.
pub fn hash_for_this_build(value: impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    (env!("CARGO_PKG_VERSION"), std::env::current_exe().map(|program| of(&program)).ok(), value).hash(&mut hasher);
    hasher.digest128()
}

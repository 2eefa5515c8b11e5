//! The passes that are known, and those of them that we preview.

use std::sync::Arc;

use ir::spec::PassSpec;
use ir::{OpId, OpName};
use rustc_hash::FxHashMap;

use crate::{Module, Options};

/// Why a pass did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It has reported an error.
    Failed,
    Cancelled,
}

pub trait Pass: Send + Sync {
    /// Runs on `root`, which is the module unless the pipeline nests the pass.
    fn run(&self, module: &mut Module<'_>, root: OpId, options: &Options) -> Result<(), Stop>;

    /// Whether it has a pattern for the op.
    fn handles(&self, op: OpName) -> bool;
}

/// The registry of passes.
#[derive(Clone, Default)]
pub struct Passes {
    specs: FxHashMap<String, PassSpec>,
    previewed: Vec<(String, Arc<dyn Pass>)>,
}

impl Passes {
    /// Knows these passes, and previews those that we have an implementation of.
    pub fn new(specs: impl IntoIterator<Item = PassSpec>) -> Self {
        Self { specs: specs.into_iter().map(|spec| (spec.name.clone(), spec)).collect(), previewed: Vec::new() }
    }

    /// Adds a previewed pass, such as a user's own target. It replaces any other of its name.
    pub fn add(&mut self, spec: PassSpec, pass: Arc<dyn Pass>) {
        self.previewed.retain(|(name, _)| *name != spec.name);
        self.previewed.push((spec.name.clone(), pass));
        self.specs.insert(spec.name.clone(), spec);
    }

    pub fn spec(&self, name: &str) -> Option<&PassSpec> {
        self.specs.get(name)
    }

    /// In no particular order.
    pub fn specs(&self) -> impl Iterator<Item = &PassSpec> {
        self.specs.values()
    }

    /// The previewed passes, by name.
    pub fn previewed(&self) -> impl Iterator<Item = (&str, &Arc<dyn Pass>)> {
        self.previewed.iter().map(|(name, pass)| (name.as_str(), pass))
    }
}

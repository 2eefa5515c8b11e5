//! The passes that are known, and those of them that we preview.

mod arith_to_llvm;
mod cf_to_llvm;
mod complex_to_llvm;
mod func_to_llvm;
mod index_to_llvm;
mod lower_affine;
mod math_to_llvm;
mod memref_to_llvm;
mod openmp_to_llvm;
mod plain;
mod reconcile;
mod reductions;
mod remedies;
mod scf_to_cf;
mod scf_to_openmp;
mod to_llvm;
mod ub_to_llvm;

use std::sync::Arc;

use ir::spec::PassSpec;
use ir::{OpId, OpName};
pub use remedies::handling_pass;
use rustc_hash::FxHashMap;

use crate::openmp::passes::{function_filtering, generic_loop_conversion, mark_declare_target};
use crate::{Module, Options};

/// Why a pass did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It has reported an error.
    Failed,
    /// The IR has ops on which we cannot tell what it does. It has said which, and changed nothing.
    NotPreviewed,
    Cancelled,
}

pub trait Pass: Send + Sync {
    /// Runs on `root`, which is the module unless the pipeline nests the pass.
    fn run(&self, module: &mut Module<'_>, root: OpId, options: &Options) -> Result<(), Stop>;

    /// Whether it has a pattern for the op.
    fn handles(&self, op: OpName) -> bool;

    /// Whether it comes from the user's configuration, so that no other tool knows it by this description.
    fn is_users_own(&self) -> bool {
        false
    }
}

/// One of MLIR's passes that we preview. It attaches to the bundled spec of its name.
#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    pub name: &'static str,
    pub run: fn(&mut Module<'_>, OpId, &Options) -> Result<(), Stop>,
    pub handles: fn(OpName) -> bool,
}

/// Of those that handle an op, the first is the one to recommend.
const BUILTINS: &[Builtin] = &[
    arith_to_llvm::PASS,
    func_to_llvm::PASS,
    cf_to_llvm::PASS,
    index_to_llvm::PASS,
    math_to_llvm::PASS,
    ub_to_llvm::PASS,
    complex_to_llvm::PASS,
    memref_to_llvm::PASS,
    lower_affine::PASS,
    scf_to_cf::PASS,
    scf_to_openmp::PASS,
    reconcile::PASS,
    openmp_to_llvm::PASS,
    to_llvm::PASS,
    mark_declare_target::PASS,
    function_filtering::PASS,
    generic_loop_conversion::PASS,
];

impl Pass for Builtin {
    fn run(&self, module: &mut Module<'_>, root: OpId, options: &Options) -> Result<(), Stop> {
        (self.run)(module, root, options)
    }

    fn handles(&self, op: OpName) -> bool {
        (self.handles)(op)
    }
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
        let specs: FxHashMap<_, _> = specs.into_iter().map(|spec| (spec.name.clone(), spec)).collect();
        let known = BUILTINS.iter().filter(|pass| specs.contains_key(pass.name));
        let previewed = known.map(|&pass| (pass.name.into(), Arc::new(pass) as Arc<dyn Pass>)).collect();
        Self { specs, previewed }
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

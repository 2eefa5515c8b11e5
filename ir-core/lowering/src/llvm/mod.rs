//! What the conversions to the LLVM dialect share: the type converter, builders of `llvm` ops, and renames.

mod build;
mod converter;
mod descriptor;
mod rename;
mod symbols;

use std::sync::LazyLock;

pub use build::{AtomicOrdering, GepIndex, Predicate};
pub use converter::{LlvmTypes, address_space};
pub use descriptor::Field;
pub use dialects::llvm::types;
use ir::{OpId, OpName};
pub use rename::add_renames;
pub use symbols::Linkage;

use crate::driver::{Legality, Patterns, Rewriter, Target};
use crate::{Module, Stop};

/// The rewriter of a conversion to the LLVM dialect.
pub type Builder<'m, 'a> = Rewriter<'m, 'a, LlvmTypes>;
pub type LlvmPatterns = Patterns<LlvmTypes>;

/// The `llvm` dialect is legal, and all else is unknown, so casts of the input are folded.
pub fn dialect_target() -> Target<LlvmTypes> {
    Target::default().dialect("llvm", Legality::Legal)
}

/// As [`dialect_target`], with casts legal too.
pub fn standard_target() -> Target<LlvmTypes> {
    dialect_target().ops(OpName::CAST, Legality::Legal)
}

/// A target with its patterns, built on first use.
pub type LazyRules = LazyLock<Rules>;

pub type Rules = crate::driver::Rules<LlvmTypes>;

impl Rules {
    pub fn new(target: Target<LlvmTypes>, adders: &[fn(&mut LlvmPatterns)]) -> Self {
        let mut patterns = Patterns::default();
        adders.iter().for_each(|add| add(&mut patterns));
        Self { target, patterns }
    }

    pub fn apply(&self, module: &mut Module<'_>, root: OpId, types: &LlvmTypes) -> Result<(), Stop> {
        self.convert(module, root, types, &types.options)
    }
}

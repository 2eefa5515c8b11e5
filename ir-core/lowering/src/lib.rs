//! What MLIR's conversion passes will do to a module, and why they get stuck.
//!
//! [`Passes`] reads a [`Pipeline`] from text. [`Pipeline::run`] runs it on a copy of the IR and gives a [`Preview`].

pub mod driver;
pub mod llvm;
mod module;
pub mod openmp;
mod passes;
mod pipeline;
mod preview;
pub mod targets;

pub use module::{Module, Origin};
pub use passes::{Pass, Passes, Stop, handling_pass};
pub use pipeline::{Options, Pipeline, Step};
pub use preview::*;

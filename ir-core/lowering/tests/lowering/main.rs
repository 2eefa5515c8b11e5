//! Tests of lowering, through the crate's public interface.

mod causes;
mod driver;
mod fixture;
mod folds;
mod memrefs;
mod passes;
mod pipelines;
mod structured;

//! Tests of lowering, through the crate's public interface.

mod causes;
mod driver;
mod fixture;
mod folds;
mod passes;
mod pipelines;

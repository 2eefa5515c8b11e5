//! Features for the comments of a lit test.

pub mod expectations;
pub mod passes;
pub mod variables;

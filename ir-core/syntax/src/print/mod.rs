//! The printer.

mod affine;
mod attributes;
pub(crate) mod budget;
mod elements;
mod ops;
mod types;

pub use affine::*;
pub use attributes::*;
pub use budget::{TooLarge, exactly, most_printed};
pub use elements::{float_text, write_dense_array_items};
pub use ops::*;
pub use types::*;

//! The verifiers of MLIR's general interfaces. Each says nothing where the op has no model of its interface.

mod control_flow;
mod function;
mod values;

pub(crate) use control_flow::*;
pub use function::check_entry_block;
pub(crate) use function::{function, signature};
pub use values::check_dynamic_list;
pub(crate) use values::{cast, destination_style, inferred_results, shaped_dim, slice};

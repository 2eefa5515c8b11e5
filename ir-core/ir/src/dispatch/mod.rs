//! The one way to dispatch on ops: an [`OpName`] is always one op, an [`OpSet`] names several, an [`OpMap`] holds a
//! value per op, and a [`Visitor`] runs the handlers of an op for the price of an index.

mod hook_table;
mod map;
mod name;
mod nest;
mod set;
mod visitor;

pub use hook_table::{HookTable, HookedOps};
pub use map::{LazyMap, OpMap};
pub use name::{DefName, OpName, dialect_prefix};
pub use nest::Nest;
pub use set::OpSet;
pub use visitor::Visitor;

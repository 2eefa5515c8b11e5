//! MLIR's data model. Nothing here parses, prints or reads files.
//!
//! - [`Context`] interns the [`Type`]s, [`Attr`]s and [`Name`]s of one section of a file.
//! - [`Ir`] holds its operations, blocks, regions and values in tables, and changes them.
//! - [`View`] reads an [`Ir`] through handles ([`Op`], [`Value`], [`Block`], [`Region`]) and records what was read.
//! - [`Registry`] holds the [`spec`]s of the dialects in effect.

mod affine;
mod attributes;
mod context;
mod diagnostic;
mod dispatch;
mod float;
mod inference;
mod intern;
mod layout;
mod name_map;
mod registry;
mod rules;
pub mod spec;
mod tables;
mod text_range;
mod types;
mod view;

pub use affine::*;
pub use attributes::*;
pub use context::*;
pub use diagnostic::*;
pub use dispatch::*;
pub use float::*;
pub use inference::*;
pub use layout::*;
pub use name_map::*;
pub use registry::*;
pub use rules::*;
pub use tables::*;
pub use text_range::*;
pub use types::*;
pub use view::*;

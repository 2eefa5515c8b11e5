//! Editor features, one to a file. They take and give byte offsets in the file, and know nothing of the protocol.
//!
//! Inside, they work on the [`code::Code`] of one section, and most start from a [`target::Target`]. None depends on
//! the section being free of errors.

mod actions;
mod code;
mod completion;
mod hover;
mod inlay_hints;
mod lenses;
mod navigation;
mod op_text;
mod openmp;
mod outline;
pub mod previews;
mod symbols;
mod target;

pub use actions::{Action, ActionKind, Selection, actions};
pub use completion::{Completion, CompletionKind, completions};
pub use hover::hover;
pub use inlay_hints::{InlayHint, InlayKind, inlay_hints};
pub use lenses::{Lens, LensAction, lenses};
pub use navigation::{definition, references};
pub use outline::{OutlineItem, OutlineKind, outline};

//! Editor features, one to a file. They take and give byte offsets in the file, and know nothing of the protocol.
//!
//! Inside, they work on the [`code::Code`] of one section, and most start from a [`target::Target`]. None depends on
//! the section being free of errors.

mod actions;
mod call_hierarchy;
mod code;
mod completion;
mod control_flow;
mod dense_summary;
mod documentation;
mod dumps;
mod fixes;
mod folding;
mod form;
mod format;
mod hover;
mod inlay_hints;
mod lenses;
mod links;
pub mod lit;
mod navigation;
mod op_forms;
mod op_text;
mod openmp;
mod outline;
pub mod previews;
mod records;
mod rename;
mod scope;
mod selection;
mod semantic_tokens;
mod signature_help;
mod symbols;
mod target;
mod unused;

pub use actions::{Action, ActionKind, Selection, actions};
pub use call_hierarchy::{Call, callable_at, incoming_calls, outgoing_calls};
pub use completion::{Completion, CompletionKind, Completions, completions};
pub use control_flow::{FlowBlock, FlowEdge, control_flow};
pub use dumps::{DumpDiff, DumpSide, dump_diff};
pub use folding::{Fold, FoldKind, folds};
pub use format::{format_range, format_text};
pub use hover::hover;
pub use inlay_hints::{InlayHint, InlayKind, inlay_hints};
pub use lenses::{Lens, LensAction, lenses};
pub use links::{Source, links, sources_at};
pub use navigation::{definition, highlights, references};
pub use outline::{OutlineItem, OutlineKind, outline};
pub use records::{Record, RecordName, origins, record_at};
pub use rename::{prepare_rename, rename};
pub use selection::selections;
pub use semantic_tokens::semantic_tokens;
pub use signature_help::{Parameter, Signature, signature_help};
pub use unused::unused_code;

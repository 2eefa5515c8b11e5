//! MLIR's textual form: the lexer, the recovering parser and the printer.
//!
//! Parsing an op never looks at what its operands are bound to. Names are resolved afterwards, in [`names`], which is
//! what lets any run of ops be parsed again by itself.

mod builtin;
mod defs;
mod extensions;
mod format;
mod hooks;
pub mod lexer;
pub mod names;
mod parser;
mod print;

pub use builtin::{AffineValues, MAX_AFFINE_DEPTH};
pub use defs::{
    ParseAttr, ParseDefDirective, ParseParam, ParseType, PrintDef, PrintParam, VerifyDef, VerifyEncoding, show_enum,
    show_param, show_stripped_attr, show_stripped_type, show_type_body,
};
pub use format::{Directive, Filled, FormKind, FormPart, ParseDirective, PrintDirective, Slot, Slots};
pub use hooks::*;
pub use lexer::{Tok, Token};
pub use parser::*;
pub use print::*;

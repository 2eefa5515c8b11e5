//! The parser's state, and what its callers get.
//!
//! Every decision depends only on the text from the end of the previous op up to [`Parser::examined`], on the
//! [`Surroundings`], and on aliases and declarations, all of which are recorded. That is why a run of ops can be parsed
//! again alone. So a hook reads text only through the parser's methods, and keeps no state of its own.

mod create;
mod cursor;
mod generic;
mod guess;
mod old_body;
mod op_names;
mod op_parts;
mod operation;
mod parallel;
mod region;
mod repeats;
mod run;
mod section_state;
mod spellings;
mod surroundings;
mod type_lists;

use ir::{Attr, Context, Diagnostic, Ir, Name, OpId, RegionId, TextRange};
use rustc_hash::FxHashMap;

pub use cursor::{Brackets, Mark};
pub use old_body::OldBody;
pub use op_parts::{Argument, OpState, Use};
pub use region::ensure_terminator;
pub use run::{Boundary, Run, RunEnd, Source, parse_fragment, parse_run};
use spellings::Spellings;
use surroundings::Surroundings;
pub use surroundings::is_unit;
pub use type_lists::Types;

use crate::{Syntax, Token};

/// How deeply regions, types, attributes and expressions may nest, all counted together.
pub const MAX_DEPTH: u32 = 512;

/// Parsing stopped. The parser holds the diagnostic, if there is one.
#[derive(Clone, Copy, Debug)]
pub struct Failed(());

pub type Parsed<T = ()> = Result<T, Failed>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether large constants are decoded and kept, as printing needs. Otherwise they are only checked.
    pub keep_payloads: bool,
    /// Whether a long text is shared out among threads.
    pub parallel: bool,
    /// Whether the text is for another version of MLIR, whose ops may have keywords that the bundled ones lack.
    pub is_for_other_mlir: bool,
}

/// What parsing found besides the ops themselves.
#[derive(Default)]
pub struct Findings {
    /// At most one per op.
    pub errors: Vec<(OpId, Diagnostic)>,
    /// The aliases whose values went into an op.
    pub alias_uses: Vec<(Name, OpId)>,
    /// Where an op first names a dialect that is not loaded, counted from the op's start.
    pub unknown_dialects: Vec<(Name, OpId, TextRange)>,
    /// Ops in new units with an operand that nothing in the unit defines.
    pub unbound: Vec<OpId>,
    pub ops_parsed: usize,
    /// Types and dialects' attributes that were not known by their spelling.
    pub spellings_parsed: usize,
    pub has_opaque_ops: bool,
}

pub struct Parser<'a> {
    pub cx: &'a Context,
    pub syntax: &'a Syntax,
    pub options: Options,
    ir: &'a mut Ir,
    text: &'a str,
    /// Where `text` starts in its section. Every other offset counts from the start of the section.
    base: u32,
    token: Token,
    /// The end of the token before the current one.
    last_end: u32,
    /// The end of all that has been looked at.
    examined: u32,
    depth: u32,
    surroundings: Surroundings<'a>,
    /// The op whose custom form is being read, which MLIR names in front of its errors.
    custom_op: Option<&'a str>,
    attempt: Attempt,
    /// Where regions are being closed for want of their `}`, which has been reported.
    closing_at: Option<u32>,
    /// The ops of the open regions whose successors are still names.
    branches: Vec<OpId>,
    aliases: section_state::Aliases<'a>,
    effects: section_state::Effects,
    known_types: Spellings<'a, repeats::KnownType>,
    known_attrs: Spellings<'a, (Option<ir::DefName>, Attr)>,
    known_names: Spellings<'a, Name>,
    known_ops: Spellings<'a, op_names::Resolved<'a>>,
    /// Those written without their dialect.
    known_short_ops: FxHashMap<(&'a str, surroundings::DefaultDialect<'a>), op_names::Resolved<'a>>,
    pub(crate) scratch: Scratch,
    binder: crate::names::Binder,
    sharing: parallel::Sharing,
    reuse: old_body::Reuse<'a>,
    findings: Findings,
}

/// Buffers and memos that outlive an op, so that parsing one need not allocate.
#[derive(Default)]
pub(crate) struct Scratch {
    pub formats: crate::format::Memos,
    open_declarations: Vec<Attr>,
}

/// What reading the current op has given so far, whether or not it succeeds.
#[derive(Default)]
struct Attempt {
    start: u32,
    error: Option<Box<Diagnostic>>,
    /// Reported only if there is no error.
    warning: Option<Box<Diagnostic>>,
    /// Whether a label or a `}` is wrong or missing, even if another op reports that.
    is_incomplete: bool,
    /// Whether this op reports the missing `}`.
    is_unclosed: bool,
    regions: smallvec::SmallVec<[RegionId; 4]>,
    mentions: Vec<Mention>,
    declares: bool,
}

enum Mention {
    Alias(Name),
    UnknownDialect(Name, TextRange),
}

/// Looks up an alias that is defined before the text being parsed.
type OuterAliases<'a> = &'a (dyn Fn(Name) -> Option<Attr> + Sync);

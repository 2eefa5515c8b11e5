//! The table that dialects fill with the syntax that ODS cannot describe, and the syntax that results.

use ir::{LazyMap, OpInfo, OpMap, OpName, OpSet};

use crate::{OpState, Parsed, Parser, defs, format};

/// Parses what follows an op's name.
pub type ParseOp = for<'a> fn(&mut Parser<'a>, &mut OpState<'a>) -> Parsed;

#[derive(Default)]
pub struct Hooks {
    parsers: OpMap<ParseOp>,
    pub(crate) formats: format::Hooks,
    pub(crate) defs: defs::Hooks,
}

impl Hooks {
    /// The parser of ops with hand-written syntax. An op with a declarative format keeps that.
    pub fn parse_op(&mut self, ops: impl Into<OpSet>, parse: ParseOp) {
        self.parsers.insert_all(ops, parse);
    }
}

/// How everything in one [`ir::Registry`] is written. It is worked out on first use.
pub struct Syntax {
    pub(crate) hooks: Hooks,
    ops: LazyMap<OpName, OpSyntax>,
}

pub(crate) enum OpSyntax {
    Format(format::OpFormat),
    Hook(ParseOp),
    /// It has a custom form that we cannot read.
    Opaque,
    GenericOnly,
}

impl Syntax {
    pub fn new(hooks: Hooks) -> Self {
        Self { hooks, ops: LazyMap::default() }
    }

    pub(crate) fn of_op(&self, info: &OpInfo) -> &OpSyntax {
        self.ops.get_or_init(info.name, || {
            if info.spec.format.is_some() {
                return format::OpFormat::compile(info, &self.hooks).map_or(OpSyntax::Opaque, OpSyntax::Format);
            }
            match self.hooks.parsers.get(info.name) {
                Some(parse) => OpSyntax::Hook(*parse),
                None if info.spec.has_custom_syntax => OpSyntax::Opaque,
                None => OpSyntax::GenericOnly,
            }
        })
    }

    /// Whether the op has a custom form that we cannot read.
    pub fn is_opaque(&self, info: &OpInfo) -> bool {
        matches!(self.of_op(info), OpSyntax::Opaque)
    }
}

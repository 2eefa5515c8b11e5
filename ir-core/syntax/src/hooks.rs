//! The table that dialects fill with the syntax that ODS cannot describe, and the syntax that results.

use ir::{Checked, InferResults, LazyMap, Op, OpInfo, OpMap, OpName, OpSet};

use crate::{Directive, OpState, Parsed, Parser, Printer, defs, format};

/// Parses what follows an op's name.
pub type ParseOp = for<'a> fn(&mut Parser<'a>, &mut OpState<'a>) -> Parsed;
/// Prints what follows an op's name, starting with a blank. `None` has the op printed in generic form.
pub type PrintOp = for<'a> fn(&mut Printer<'a>, Op<'a>) -> Checked;
/// The name for an op's results, without the `%`. It must not start with a digit or with `arg`.
pub type NameResults = fn(Op<'_>) -> Option<String>;
/// The name for an entry argument of an op's regions, by its position.
pub type NameArgument = fn(Op<'_>, usize) -> Option<&'static str>;

#[derive(Default)]
pub struct Hooks {
    parsers: OpMap<ParseOp>,
    pub(crate) printers: OpMap<PrintOp>,
    pub(crate) result_names: OpMap<NameResults>,
    pub(crate) group_names: OpMap<&'static str>,
    pub(crate) argument_names: OpMap<NameArgument>,
    pub(crate) inference: OpMap<InferResults>,
    pub(crate) directives: format::Directives,
    pub(crate) defs: defs::Hooks,
    /// Whether an op of this full name was renamed or removed, so that no extension is taken to add it.
    pub is_former_name: Option<fn(&str) -> bool>,
}

impl Hooks {
    /// The parser of ops with hand-written syntax. An op with a declarative format keeps that.
    pub fn parse_op(&mut self, ops: impl Into<OpSet>, parse: ParseOp) {
        self.parsers.insert_all(ops, parse);
    }

    /// The printer of ops that have a [`Hooks::parse_op`].
    pub fn print_op(&mut self, ops: impl Into<OpSet>, print: PrintOp) {
        self.printers.insert_all(ops, print);
    }

    /// What results are called in custom form, in place of a number.
    pub fn name_results(&mut self, ops: impl Into<OpSet>, name: NameResults) {
        self.result_names.insert_all(ops, name);
    }

    /// Fixed names for results. Each row has an op, and a word for each of its groups of results in ODS.
    pub fn name_result_groups(&mut self, rows: &[(&str, &'static str)]) {
        rows.iter().for_each(|&(op, names)| self.group_names.insert_all(op, names));
    }

    /// What entry arguments are called in custom form, in place of `%argN`.
    pub fn name_arguments(&mut self, ops: impl Into<OpSet>, name: NameArgument) {
        self.argument_names.insert_all(ops, name);
    }

    /// A `custom<Name>` directive of one dialect's ops. It wins over a shared one.
    pub fn directive(&mut self, dialect: &'static str, directive: Directive) {
        self.directives.add(Some(dialect), directive);
    }

    /// A `custom<Name>` directive that the ops of any dialect may use.
    pub fn shared_directive(&mut self, directive: Directive) {
        self.directives.add(None, directive);
    }

    /// The result types of ops whose format leaves them to hand-written inference.
    pub fn infer_results(&mut self, ops: impl Into<OpSet>, infer: InferResults) {
        self.inference.insert_all(ops, infer);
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
            if let Some(text) = &info.spec.format {
                return format::OpFormat::compile(text, info, &self.hooks).map_or(OpSyntax::Opaque, OpSyntax::Format);
            }
            match self.hooks.parsers.get(info.name) {
                Some(parse) => OpSyntax::Hook(*parse),
                None if info.spec.has_custom_syntax => OpSyntax::Opaque,
                None => OpSyntax::GenericOnly,
            }
        })
    }

    /// What keeps us from reading the op's declarative format, if it has one.
    pub fn fault_in_format(&self, info: &OpInfo) -> Option<String> {
        format::OpFormat::compile(info.spec.format.as_ref()?, info, &self.hooks).err()
    }

    /// Whether the op has a custom form that we cannot read.
    pub fn is_opaque(&self, info: &OpInfo) -> bool {
        matches!(self.of_op(info), OpSyntax::Opaque)
    }
}

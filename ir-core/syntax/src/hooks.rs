//! The table that dialects fill with the syntax that ODS cannot describe, and the syntax that results.

use ir::{Checked, HookTable, HookedOps, InferResults, LazyMap, Op, OpInfo, OpName};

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
    parsers: HookTable<ParseOp>,
    printers: HookTable<PrintOp>,
    result_names: HookTable<NameResults>,
    group_names: HookTable<&'static str>,
    argument_names: HookTable<NameArgument>,
    pub(crate) inference: HookTable<InferResults>,
    pub(crate) directives: format::Directives,
    pub(crate) defs: defs::Hooks,
    /// Whether an op of this full name was renamed or removed, so that no extension is taken to add it.
    pub is_former_name: Option<fn(&str) -> bool>,
}

impl Hooks {
    /// The parser of ops with hand-written syntax. An op with a declarative format keeps that.
    pub fn parse_op(&mut self, ops: impl Into<HookedOps>, parse: ParseOp) {
        self.parsers.add(ops.into(), parse);
    }

    /// The printer of ops that have a [`Hooks::parse_op`].
    pub fn print_op(&mut self, ops: impl Into<HookedOps>, print: PrintOp) {
        self.printers.add(ops.into(), print);
    }

    /// What results are called in custom form, in place of a number.
    pub fn name_results(&mut self, ops: impl Into<HookedOps>, name: NameResults) {
        self.result_names.add(ops.into(), name);
    }

    /// Fixed names for results. Each row has an op, and a word for each of its groups of results in ODS.
    pub fn name_result_groups(&mut self, rows: &[(&'static str, &'static str)]) {
        rows.iter().for_each(|&(op, names)| self.group_names.add(op.into(), names));
    }

    /// What entry arguments are called in custom form, in place of `%argN`.
    pub fn name_arguments(&mut self, ops: impl Into<HookedOps>, name: NameArgument) {
        self.argument_names.add(ops.into(), name);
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
    pub fn infer_results(&mut self, ops: impl Into<HookedOps>, infer: InferResults) {
        self.inference.add(ops.into(), infer);
    }
}

/// How everything in one [`ir::Registry`] is written. It is worked out on first use.
pub struct Syntax {
    pub(crate) hooks: Hooks,
    ops: LazyMap<OpName, OpSyntax>,
    printing: LazyMap<OpName, Printing>,
}

/// The hooks that printing one op calls.
pub(crate) struct Printing {
    pub printer: Option<PrintOp>,
    pub result_names: Option<NameResults>,
    pub group_names: Option<&'static str>,
    pub argument_names: Option<NameArgument>,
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
        Self { hooks, ops: LazyMap::default(), printing: LazyMap::default() }
    }

    pub(crate) fn printing(&self, op: OpName) -> &Printing {
        self.printing.get_or_init(op, || Printing {
            printer: self.hooks.printers.last(op),
            result_names: self.hooks.result_names.last(op),
            group_names: self.hooks.group_names.last(op),
            argument_names: self.hooks.argument_names.last(op),
        })
    }

    pub(crate) fn of_op(&self, info: &OpInfo) -> &OpSyntax {
        self.ops.get_or_init(info.name, || {
            if let Some(text) = &info.spec.format {
                return format::OpFormat::compile(text, info, &self.hooks).map_or(OpSyntax::Opaque, OpSyntax::Format);
            }
            match self.hooks.parsers.last(info.name) {
                Some(parse) => OpSyntax::Hook(parse),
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

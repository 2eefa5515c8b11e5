//! Prints ops, in generic form or in their custom forms. Values and blocks are numbered anew, as MLIR does, and aliases
//! are written out in place.

mod excerpt;
mod generic;
mod numbering;
mod parallel;
mod pieces;
mod regions;

use std::sync::Arc;

pub use excerpt::{Excerpt, print_excerpt};
use ir::{Attr, Context, Ir, Op, OpId, OpName, TextRange, Type, View};
use numbering::Numbering;
pub use numbering::Numbers;
pub use regions::RegionStyle;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{OpSyntax, Syntax};

#[derive(Clone, Copy, Debug, Default)]
pub struct PrintOptions {
    pub generic: bool,
    /// For a part of a module in generic form: the numbers that the ops behind it take, as those are numbered first.
    pub taken: Numbers,
}

pub struct Printed {
    pub text: String,
    /// From the first result or the name of each op to its end, in text order.
    pub ranges: Vec<(OpId, TextRange)>,
}

/// Prints `op` and all that it holds, which must have been parsed with `keep_payloads`. [`Ir::root`] stands for
/// [`Ir::top_module`]. The error says why the IR cannot be printed faithfully.
pub fn print(cx: &Context, syntax: &Syntax, ir: &Ir, op: OpId, options: PrintOptions) -> Result<String, String> {
    run(&View::new(cx, ir), syntax, op, options, None).map(|printed| printed.text)
}

/// As [`print`], telling where each op is in the text.
pub fn print_with_ranges(
    cx: &Context,
    syntax: &Syntax,
    ir: &Ir,
    op: OpId,
    options: PrintOptions,
) -> Result<Printed, String> {
    run(&View::new(cx, ir), syntax, op, options, Some(Vec::new()))
}

/// The numbers that the module takes in generic form.
pub fn numbers_taken(cx: &Context, syntax: &Syntax, ir: &Ir) -> Numbers {
    Numbering::new(&View::new(cx, ir), syntax, ir.top_module(), true, Numbers::default()).taken
}

fn run<'a>(
    view: &'a View<'a>,
    syntax: &'a Syntax,
    op: OpId,
    options: PrintOptions,
    ranges: Option<Vec<(OpId, TextRange)>>,
) -> Result<Printed, String> {
    let (cx, ir) = (view.cx, view.ir);
    let op = if op == ir.root() { ir.top_module() } else { op };
    refuse_guesses(view, op)?;
    let numbering = Numbering::new(view, syntax, op, options.generic, options.taken);
    let mut printer = Printer::new(cx, syntax, options.generic, numbering.into(), ranges);
    let ends = ir.ops_in(ir.root_block()).filter_map(|op| Some(ir.span(op)?.range.end));
    printer.room = crate::most_printed(ends.max().unwrap_or(0));
    crate::exactly(printer.room, || printer.operation(view.op(op))).map_err(|error| error.to_string())?;
    if printer.has_unknown {
        return Err("a value is undefined, or has a type that could not be inferred".to_owned());
    }
    printer.text("\n");
    if op == ir.top_module() {
        let definitions = ir.ops_in(ir.root_block()).filter(|&op| ir[op].name == OpName::DEFINITION);
        for text in definitions.filter_map(|op| ir[op].extras()?.spelling) {
            printer.write(format_args!("\n{}\n", text.text(cx)));
        }
    }
    Ok(Printed { text: printer.out, ranges: printer.ranges.unwrap_or_default() })
}

fn refuse_guesses<'a>(view: &'a View<'a>, root: OpId) -> Result<(), String> {
    let guessed = view.ir.walk(root).filter(|&op| view.ir[op].is_guessed());
    let names: std::collections::BTreeSet<&str> = guessed.map(|op| view.op(op).name_text()).collect();
    if names.is_empty() {
        return Ok(());
    }
    Err(format!("the syntax of these ops could not be read: '{}'", Vec::from_iter(names).join("', '")))
}

/// What printers of custom forms write with.
pub struct Printer<'a> {
    pub cx: &'a Context,
    pub syntax: &'a Syntax,
    is_generic: bool,
    out: String,
    /// How long `out` may get.
    room: usize,
    indent: usize,
    default_dialect: Option<&'a str>,
    /// Threads share it.
    numbering: Arc<Numbering>,
    /// If set, it gives the names, in place of `numbering`.
    excerpt: Option<(Excerpt<'a>, excerpt::FreshNames)>,
    ranges: Option<Vec<(OpId, TextRange)>>,
    /// Ops whose custom form gave up. Without this, each level of nesting could double the work.
    misfits: FxHashSet<OpId>,
    types: FxHashMap<Type, Box<str>>,
    attrs: FxHashMap<Attr, Box<str>>,
    /// By op and by the attribute's place in its spec.
    defaults: FxHashMap<(OpName, usize), Attr>,
    has_unknown: bool,
    /// Whether threads may print the ops of a long block.
    may_share: bool,
}

impl<'a> Printer<'a> {
    fn new(
        cx: &'a Context,
        syntax: &'a Syntax,
        is_generic: bool,
        numbering: Arc<Numbering>,
        ranges: Option<Vec<(OpId, TextRange)>>,
    ) -> Self {
        Self {
            cx,
            syntax,
            is_generic,
            out: String::new(),
            room: crate::most_printed(0),
            indent: 0,
            default_dialect: Some("builtin"),
            numbering,
            excerpt: None,
            ranges,
            misfits: FxHashSet::default(),
            types: FxHashMap::default(),
            attrs: FxHashMap::default(),
            defaults: FxHashMap::default(),
            has_unknown: false,
            // A thread of the pool takes on other jobs while it waits, and those would print within its budget.
            may_share: rayon::current_thread_index().is_none(),
        }
    }

    fn operation(&mut self, op: Op<'a>) {
        if let Some(text) = self.inner_text(op) {
            return self.text(&text);
        }
        let (start, entry) = (self.out.len(), self.ranges.as_ref().map_or(0, Vec::len));
        self.ranges.iter_mut().for_each(|ranges| ranges.push((op.id, TextRange::default())));
        self.result_names(op);
        let (name_start, indent, outer_dialect) = (self.out.len(), self.indent, self.default_dialect);
        if self.is_generic || self.misfits.contains(&op.id) || self.custom_form(op).is_none() {
            self.out.truncate(name_start);
            self.ranges.iter_mut().for_each(|ranges| ranges.truncate(entry + 1));
            (self.indent, self.default_dialect) = (indent, None);
            self.generic_form(op);
        }
        self.default_dialect = outer_dialect;
        if let Some(ranges) = &mut self.ranges {
            ranges[entry].1 = TextRange::at(start as u32, self.out.len() - start);
        }
    }

    fn result_names(&mut self, op: Op<'a>) {
        let results = op.data().results();
        if self.excerpt.is_some() {
            self.values(op.results());
        } else {
            self.numbering.write_results(&mut self.out, results);
        }
        self.text(if results.is_empty() { "" } else { " = " });
    }

    fn custom_form(&mut self, op: Op<'a>) -> ir::Checked {
        let (info, syntax) = (op.info()?, self.syntax);
        let (dialect, mnemonic) = info.spec.name.split_once('.')?;
        let is_short = self.default_dialect == Some(dialect) && !mnemonic.contains('.');
        self.text(if is_short { mnemonic } else { &info.spec.name });
        self.default_dialect = info.spec.default_dialect.as_deref();
        let printed = match syntax.of_op(info) {
            OpSyntax::Format(format) => format.print(self, op),
            OpSyntax::Hook(_) => syntax.printing(info.name).printer?(self, op),
            OpSyntax::Opaque | OpSyntax::GenericOnly => return None,
        };
        if printed.is_none() && !op.data().regions().is_empty() {
            self.misfits.insert(op.id);
        }
        printed
    }

    /// The default of the attribute at `index` in the op's spec, if it has one that we could read.
    fn default_of(&mut self, op: Op<'a>, index: usize) -> Option<Attr> {
        let (cx, default) = (self.cx, op.spec()?.attributes[index].default.as_ref()?);
        let attr = *self.defaults.entry((op.name(), index)).or_insert_with(|| default.build_attr(cx));
        (attr != Attr::UNKNOWN).then_some(attr)
    }

    pub(crate) fn is_default(&mut self, op: Op<'a>, index: usize, attr: Attr) -> bool {
        self.default_of(op, index) == Some(attr)
    }
}

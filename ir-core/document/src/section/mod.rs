//! One section of a file: its IR, and what has been found in it.

mod braces;
mod checks;
mod dependents;
mod old_bodies;
mod place;
mod reparse;
mod unknown_dialects;

use std::sync::Arc;

use braces::Braces;
use checks::Checks;
use dependents::Dependents;
use dialects::Toolkit;
use ir::{Context, Diagnostic, Ir, Name, OpFlags, OpId, Shift, TextRange};
use ropey::Rope;
use rustc_hash::FxHashMap;
use syntax::names::Names;
use syntax::{Findings, Options, Source};
use unknown_dialects::UnknownDialects;

use crate::analysis::PARALLEL_FROM;
use crate::dumps::{self, Piece};
use crate::{SectionKind, Settings, text_between};

pub(crate) struct Environment {
    pub toolkit: Arc<Toolkit>,
    pub settings: Settings,
}

impl Environment {
    pub fn new(toolkit: &Arc<Toolkit>, settings: Settings) -> Self {
        let loaded = settings.irdl.iter().flat_map(|text| crate::read_irdl(toolkit, text)).collect();
        Self { toolkit: toolkit.clone().with_irdl(loaded), settings }
    }

    fn source<'a>(&'a self, cx: &'a Context, text: &'a str, start: u32, parallel: bool) -> Source<'a> {
        let Settings { keep_payloads, is_for_other_mlir, .. } = self.settings;
        let options = Options { keep_payloads, parallel, is_for_other_mlir };
        Source { cx, syntax: &self.toolkit.syntax, options, text, start }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub old: TextRange,
    pub new_len: u32,
}

impl Edit {
    /// One that replaces a range by itself.
    fn none(range: TextRange) -> Self {
        Self { old: range, new_len: range.len() }
    }

    pub fn new_end(self) -> u32 {
        self.old.start + self.new_len
    }

    /// It wraps if the text shrinks.
    pub fn growth(self) -> u32 {
        self.new_len.wrapping_sub(self.old.len())
    }

    fn shift(self) -> Shift {
        Shift { from: self.old.end, by: self.growth() }
    }

    /// A range that ends just where text is inserted does not grow.
    fn move_range(self, range: &mut TextRange) {
        if range.start >= self.old.end || range.end > self.old.end {
            self.shift().apply(&mut range.start);
            self.shift().apply(&mut range.end);
        }
    }
}

/// What an edit cost. Tests assert these, since timings vary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub ops_parsed: usize,
    pub names_resolved: usize,
    pub ops_checked: usize,
    /// How many sections were analysed afresh.
    pub sections_rebuilt: usize,
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, other: Work) {
        self.ops_parsed += other.ops_parsed;
        self.names_resolved += other.names_resolved;
        self.ops_checked += other.ops_checked;
        self.sections_rebuilt += other.sections_rebuilt;
    }
}

pub struct Section {
    /// Where it starts in the file. Offsets in its IR count from there.
    pub start: u32,
    len: u32,
    /// Its range is not kept up to date.
    piece: Piece,
    cx: Arc<Context>,
    ir: Ir,
    names: Names,
    syntax_errors: FxHashMap<OpId, Diagnostic>,
    alias_users: Dependents<Name>,
    unknown_dialects: UnknownDialects,
    checks: Checks,
    /// Whether any op has ever been opaque.
    may_have_opaque_ops: bool,
    /// A bound, in bytes of text, on what edits have left behind in the context and the lists of dependents.
    garbage: usize,
}

impl Section {
    /// `text` is that of the piece.
    pub(crate) fn new(environment: &Environment, text: &str, start: u32, piece: Piece) -> Self {
        let (mut section, unbound) = Self::unchecked(environment, text, start, piece);
        let parallel = piece.kind != SectionKind::Log && text.len() >= PARALLEL_FROM;
        section.names.resolve(&mut section.ir, unbound, None);
        section.checks.check_all(environment, &section.cx, &section.ir, parallel);
        section
    }

    /// Also returns the ops with unbound operands.
    pub(crate) fn unchecked(environment: &Environment, text: &str, start: u32, piece: Piece) -> (Self, Vec<OpId>) {
        let (len, text) = (text.len() as u32, if piece.kind == SectionKind::Log { "" } else { text });
        let parallel = text.len() >= PARALLEL_FROM;
        let (mut section, mut unbound) = Self::parse(environment, text, start, parallel);
        if parallel && section.cx.declaration_order_matters() {
            (section, unbound) = Self::parse(environment, text, start, false);
        }
        (section.len, section.piece) = (len, piece);
        let root = section.ir.root();
        section.ir[root].flags.set(OpFlags::STAND_IN, piece.is_fragment);
        (section, unbound)
    }

    fn parse(environment: &Environment, text: &str, start: u32, parallel: bool) -> (Self, Vec<OpId>) {
        let mut section = Self {
            start,
            len: text.len() as u32,
            piece: Piece::new(SectionKind::Source, TextRange::default()),
            cx: Arc::new(environment.toolkit.new_context()),
            ir: Ir::default(),
            names: Names::default(),
            syntax_errors: FxHashMap::default(),
            alias_users: Dependents::default(),
            unknown_dialects: UnknownDialects::default(),
            checks: Checks::default(),
            may_have_opaque_ops: false,
            garbage: 0,
        };
        let (block, source) = (section.ir.root_block(), environment.source(&section.cx, text, 0, parallel));
        let run = syntax::parse_run(source, &mut section.ir, block, None, &[], |_, _| false);
        for op in run.ops {
            section.ir.push_op(block, op);
            section.names.add(&section.cx, &section.ir, op);
        }
        let unbound = section.record(run.findings);
        (section, unbound)
    }

    /// Takes in what the parser found, and returns the ops with unbound operands.
    fn record(&mut self, findings: Findings) -> Vec<OpId> {
        self.syntax_errors.extend(findings.errors);
        self.alias_users.extend(findings.alias_uses);
        self.unknown_dialects.extend(&self.ir, findings.unknown_dialects);
        self.may_have_opaque_ops |= findings.has_opaque_ops;
        findings.unbound
    }

    /// `text` is the whole file, after the edit. The edit counts from the section's start.
    pub(crate) fn edit(&mut self, environment: &Environment, text: &Rope, edit: Edit) -> Work {
        self.len = self.len.wrapping_add(edit.growth());
        if self.kind() != SectionKind::Source {
            self.piece.body.end = self.piece.body.end.wrapping_add(edit.growth());
        }
        // Starting afresh when garbage outweighs the text a few times keeps memory bounded at a constant cost per edit.
        let is_tidy = self.garbage < 4 * self.len as usize + (1 << 20);
        if is_tidy && let Some(work) = reparse::follow(self, environment, text, edit) {
            return work;
        }
        // The old tables go first, so that the new ones take their memory.
        (self.ir, self.names, self.checks) = Default::default();
        *self = Self::new(environment, &text_between(text, self.start, self.end()), self.start, self.piece);
        self.work_of_parsing()
    }

    pub(crate) fn work_of_parsing(&self) -> Work {
        let ops = self.ir.op_count();
        Work { ops_parsed: ops, names_resolved: ops, ops_checked: ops, sections_rebuilt: 1 }
    }

    /// Whether it is still the same kind of section, with the same neighbours, after an edit that leaves the markers
    /// alone. The edit counts from the start of the file.
    pub(crate) fn survives(&self, environment: &Environment, text: &Rope, edit: Edit) -> bool {
        let reach = self.start + crate::markers::REACH;
        match self.kind() {
            SectionKind::Source if edit.old.start > reach => true,
            SectionKind::Source => !environment.settings.lit.split.is_banner(&text_between(text, self.start, reach)),
            _ => dumps::keeps_body(text, self.piece.body.moved(self.start), edit),
        }
    }

    pub fn kind(&self) -> SectionKind {
        self.piece.kind
    }

    /// Whether it starts at a marker or at the start of the file, and not where the IR of a dump ends.
    pub(crate) fn starts_part(&self) -> bool {
        self.start == 0 || matches!(self.kind(), SectionKind::Source | SectionKind::Dump)
    }

    /// Whether we know every check that MLIR makes on its ops.
    pub(crate) fn is_fully_checked(&self, toolkit: &Toolkit) -> bool {
        self.unknown_dialects().next().is_none() && self.checks.are_complete(toolkit, &self.cx, &self.ir)
    }

    pub(crate) fn is_op_fully_checked(&self, toolkit: &Toolkit, op: OpId) -> bool {
        checks::is_fully_checked(toolkit, &self.cx, &self.ir, op)
    }

    pub fn end(&self) -> u32 {
        self.start + self.len
    }

    pub fn cx(&self) -> &Arc<Context> {
        &self.cx
    }

    pub fn ir(&self) -> &Ir {
        &self.ir
    }

    /// In text order, counted from the section's start, and without those for unknown dialects.
    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        let (cx, ir) = (&*self.cx, &self.ir);
        let mut all: Vec<_> = self.checks.diagnostics().cloned().chain(self.names.undefined_values(cx, ir)).collect();
        Braces { cx, ir, syntax_errors: &self.syntax_errors }.settle(&mut all);
        syntax::names::merge_repeated_mismatches(&mut all);
        all
    }

    /// In no order, and with the errors that only follow from another. It copies none of them.
    pub fn error_starts(&self) -> impl Iterator<Item = u32> {
        let errors = self.checks.diagnostics().chain(self.syntax_errors.values()).filter(|found| found.is_error());
        let undefined = self.names.undefined_values(&self.cx, &self.ir);
        errors.map(|error| error.range.start).chain(undefined.map(|error| error.range.start))
    }

    /// Where a missing `{` or a stray `}` has put ops in the wrong region, in order.
    pub fn misnested(&self) -> Vec<TextRange> {
        Braces { cx: &self.cx, ir: &self.ir, syntax_errors: &self.syntax_errors }.misnested()
    }

    /// From here on, indentation has a say in how the text is parsed.
    pub fn unbalanced_from(&self) -> Option<u32> {
        Braces { cx: &self.cx, ir: &self.ir, syntax_errors: &self.syntax_errors }.unbalanced_from()
    }

    pub(crate) fn unknown_dialects(&self) -> impl Iterator<Item = (&str, Diagnostic)> {
        self.unknown_dialects.first_uses(&self.cx, &self.ir)
    }

    /// Its `omp.target` ops, in no order. It costs no pass over the other ops.
    pub fn kernels(&self) -> impl Iterator<Item = OpId> {
        self.checks.kernels(&self.ir)
    }

    pub fn unchecked_ops(&self) -> usize {
        let is_unchecked = |&op: &OpId| self.ir[op].flags & (OpFlags::OPAQUE | OpFlags::IMPLICIT) == OpFlags::OPAQUE;
        if self.may_have_opaque_ops { self.ir.op_batches().flatten().filter(is_unchecked).count() } else { 0 }
    }
}

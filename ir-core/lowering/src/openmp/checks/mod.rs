//! The findings. Each has a cause in its message and a way out in a note.

mod attributes;
pub(super) mod device;
pub(super) mod kernels;
pub(super) mod maps;
pub(super) mod operands;
pub(super) mod unsupported;

use std::fmt::Display;
use std::ops::ControlFlow;
use std::sync::LazyLock;

use dialects::omp::is_omp;
use ir::{Checked, LazyMap, Op, OpName, Report, Rule, Severity, Visitor, op_name};

use super::selection::{function_of, is_declaration};
use super::{Compilation, Options, Overrides, Side};

const ATTRIBUTE_HOLDERS: [&str; 5] = ["builtin.module", "fir.global", "func.func", "llvm.func", "llvm.mlir.global"];
pub(super) const EXITS: [&str; 2] = ["omp.terminator", "omp.yield"];
const CALLS: [&str; 3] = ["fir.call", "func.call", "llvm.call"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Concern {
    Never,
    AtTranslation,
    /// The terminators of constructs, which are nearly half of all OpenMP ops, and are at fault nowhere else.
    InFunction,
    Always,
}

#[inline]
pub(super) fn concerns(op: Op<'_>, options: Options) -> bool {
    static CONCERNS: LazyLock<LazyMap<OpName, Concern>> = LazyLock::new(LazyMap::default);
    let name = op.name();
    let concern = CONCERNS.get_or_init(name, || {
        if EXITS.contains(&name.text()) {
            Concern::InFunction
        } else if name.dialect() == "omp" || ATTRIBUTE_HOLDERS.contains(&name.text()) || CALLS.contains(&name.text()) {
            Concern::Always
        } else if unsupported::lacks_translation(name) {
            Concern::AtTranslation
        } else {
            Concern::Never
        }
    });
    match concern {
        Concern::Never => false,
        Concern::AtTranslation => options.translate,
        Concern::InFunction => op.parent().is_some_and(|parent| parent.has(ir::Traits::FUNCTION)),
        Concern::Always => true,
    }
}

/// An op that is being checked.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    op: Op<'a>,
    options: Options,
    compilation: Compilation<'a>,
    /// Whether the op is in a declaration that another op expands.
    is_expanded: bool,
}

impl<'a> Site<'a> {
    pub fn new(op: Op<'a>, options: Options) -> Self {
        op.view.clear_doubt();
        Self { op, options, compilation: Compilation::of(op, options.side), is_expanded: false }
    }

    pub fn check(self) {
        let (view, earlier) = (self.op.view, self.op.view.diagnostic_count());
        // What a guessed op means for the ops in it is not known.
        if view.is_unsure() || self.op.data().is_guessed() {
            return;
        }
        if !is_omp(self.op) {
            self.check_foreign();
        } else if !self.op.ancestors().any(is_declaration) {
            self.run_handler();
        }
        if view.diagnostic_count() > earlier && self.compilation.is_skipped() {
            view.retract_diagnostics(earlier);
        }
    }

    fn run_handler(&self) {
        let handler = Overrides::resolve(self.op, self.compilation.treatment(self.op));
        if self.op.view.is_unsure() {
            return;
        }
        for check in handler.checks {
            self.op.view.clear_doubt();
            check(self);
        }
    }

    fn check_foreign(mut self) {
        static CHECKS: LazyLock<Visitor<Options>> = LazyLock::new(|| {
            let run = |check: fn(&Site<'_>) -> Checked| {
                move |op: Op<'_>, options: &mut Options| {
                    check(&Site::new(op, *options));
                    ControlFlow::Continue(())
                }
            };
            Visitor::default().on(ATTRIBUTE_HOLDERS, run(attributes::check)).on(CALLS, run(device::call))
        });
        unsupported::foreign(&self);
        let _ = CHECKS.visit(self.op, &mut self.options);
    }

    /// Checks the OpenMP ops in a declaration that the op names, as they are translated only now.
    fn expand(&self, declaration: Op<'a>) {
        if !self.is_expanded {
            for op in declaration.walk().filter(|&op| is_omp(op) && !op.data().is_guessed()) {
                Self { op, is_expanded: true, ..*self }.run_handler();
            }
        }
    }

    fn is_device(&self) -> bool {
        self.compilation.side == Side::Device
    }

    /// Whether the passes that complete and convert a function's code have run.
    fn is_final(&self) -> bool {
        self.options.translate || function_of(self.op).is_none_or(|function| function.is(op_name!("llvm.func")))
    }

    /// Something that stops translation, shown at the op.
    #[cold]
    fn failure(&self, rule: Rule, message: impl Display) -> Report<'a> {
        self.op.report(rule, message).severity(if self.options.translate { Severity::Error } else { Severity::Warning })
    }
}

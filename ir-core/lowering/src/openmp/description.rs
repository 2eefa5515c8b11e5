//! How constructs are lowered, as data for hovers, code lenses and trees.

use dialects::omp::{Clause, Kernel, Obstacle, Shape, is_omp};
use ir::{Op, Traits, op_name};

use super::{Compilation, Handler, Options, Overrides, Side, Treatment};

/// How one op is lowered.
#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    pub op: Op<'a>,
    pub side: Side,
    pub treatment: Treatment,
    pub handler: &'static Handler,
    /// Set for an `omp.target` that becomes a kernel.
    pub kernel: Option<KernelMode<'a>>,
}

#[derive(Clone, Copy)]
pub struct KernelMode<'a> {
    pub mode: Mode,
    /// Whether the host works out the number of iterations before the launch.
    pub has_trip_count: bool,
    /// What keeps it from being SPMD, if it is not.
    pub obstacle: Option<Obstacle<'a>>,
}

/// How a kernel's threads start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Generic,
    GenericSpmd,
    Spmd,
    NoLoop,
}

impl Mode {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Generic => "generic",
            Self::GenericSpmd => "generic-spmd",
            Self::Spmd => "spmd",
            Self::NoLoop => "no-loop",
        }
    }

    pub const fn summary(self) -> &'static str {
        match self {
            Self::Generic => "one thread of each team runs the kernel, and wakes the others for parallel regions",
            Self::GenericSpmd => "a generic kernel whose loop body is one parallel region",
            Self::Spmd => "all threads run the kernel from its start",
            Self::NoLoop => "an SPMD kernel in which each thread runs at most one iteration",
        }
    }
}

/// An op with the OpenMP ops inside it.
pub struct Construct<'a> {
    pub lowering: Lowering<'a>,
    pub children: Vec<Construct<'a>>,
}

/// `None` for an op of another dialect.
pub fn describe(op: Op<'_>, options: Options) -> Option<Lowering<'_>> {
    let compilation = is_omp(op).then(|| Compilation::of(op, options.side))?;
    let treatment = if compilation.is_skipped() { Treatment::Skipped } else { compilation.treatment(op) };
    Some(lowering(op, compilation, treatment, Overrides::resolve(op, treatment)))
}

/// The outermost OpenMP ops in a symbol table, in text order. Terminators are left out.
pub fn constructs(module: Op<'_>, options: Options) -> Vec<Construct<'_>> {
    let mut found = Vec::new();
    Walk::new(module, options).collect(module, &mut Overrides::default(), &mut found);
    found
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    options: Options,
    compilation: Compilation<'a>,
    is_skipped: bool,
}

impl<'a> Walk<'a> {
    fn new(module: Op<'a>, options: Options) -> Self {
        let compilation = Compilation::of(module, options.side);
        Self { options, compilation, is_skipped: compilation.is_skipped() }
    }

    /// The parser's limit on nesting bounds the recursion.
    fn collect(self, outer: Op<'a>, overrides: &mut Overrides, found: &mut Vec<Construct<'a>>) {
        for op in outer.regions().flat_map(|region| region.ops()).filter(|op| !op.has(Traits::TERMINATOR)) {
            if !is_omp(op) {
                let walk = if op.has(Traits::SYMBOL_TABLE) { Self::new(op, self.options) } else { self };
                walk.collect(op, overrides, found);
                continue;
            }
            let treatment = if self.is_skipped { Treatment::Skipped } else { self.compilation.treatment(op) };
            found.push(overrides.within(op, treatment, |overrides, handler| {
                let mut children = Vec::new();
                self.collect(op, overrides, &mut children);
                Construct { lowering: lowering(op, self.compilation, treatment, handler), children }
            }));
        }
    }
}

fn lowering<'a>(
    op: Op<'a>,
    compilation: Compilation<'a>,
    treatment: Treatment,
    handler: &'static Handler,
) -> Lowering<'a> {
    let is_kernel = op.is(op_name!("omp.target")) && treatment == Treatment::Lowered;
    let kernel = is_kernel.then(|| kernel_mode(Kernel::of(op), compilation));
    Lowering { op, side: compilation.side, treatment, handler, kernel }
}

fn kernel_mode<'a>(kernel: Kernel<'a>, compilation: Compilation<'a>) -> KernelMode<'a> {
    let lacks = |op, clause| Clause::named(op, clause).is_none_or(|clause| !clause.is_present());
    let mode = match kernel.shape {
        Shape::TeamsDistributeParallelLoop { teams, wsloop }
            if compilation.is_oversubscribed()
                && lacks(teams, "NumTeams")
                && lacks(teams, "Reduction")
                && lacks(wsloop, "Reduction") =>
        {
            Mode::NoLoop
        }
        _ if !kernel.has_spmd_part() => Mode::Generic,
        Shape::TeamsDistribute { .. } => Mode::GenericSpmd,
        _ => Mode::Spmd,
    };
    KernelMode { mode, has_trip_count: kernel.has_trip_count(), obstacle: kernel.obstacle() }
}

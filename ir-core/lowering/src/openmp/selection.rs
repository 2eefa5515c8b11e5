//! Which handlers an op gets, by the side that is compiled and by where the op stands.

use dialects::omp::keyword_of;
use ir::{Attr, Op, OpName, Traits, op_name, op_set};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Host,
    Device,
}

impl Side {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::Device => "device",
        }
    }
}

impl std::str::FromStr for Side {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::Host, Self::Device].into_iter().find(|side| side.name() == text).ok_or("expected 'host' or 'device'")
    }
}

/// What the module around an op says of how it is compiled.
#[derive(Clone, Copy)]
pub struct Compilation<'a> {
    pub side: Side,
    module: Op<'a>,
}

impl<'a> Compilation<'a> {
    pub fn of(op: Op<'a>, side: Option<Side>) -> Self {
        let module = std::iter::once(op).chain(op.ancestors()).find(|op| op.has(Traits::SYMBOL_TABLE)).unwrap_or(op);
        Self { side: side.unwrap_or_else(|| written_side(module)), module }
    }

    /// Whether this is the host, and it launches kernels on a device instead of calling them.
    pub fn offloads(self) -> bool {
        let has_triples = self.module.array_attr("omp.target_triples").is_some_and(|triples| !triples.is_empty());
        self.side == Side::Host && (has_triples || written_side(self.module) == Side::Device)
    }

    /// Whether there are taken to be enough teams and threads for each iteration to have its own.
    pub fn is_oversubscribed(self) -> bool {
        let flag = |name| self.module.attr("omp.flags").and_then(|flags| flags.param(self.module.cx(), name));
        ["assume_teams_oversubscription", "assume_threads_oversubscription"].map(flag) == [Some(Attr::TRUE); 2]
    }

    /// Translation skips a module inside another.
    pub fn is_skipped(self) -> bool {
        let ir = self.module.view.ir;
        self.module.view.record_links(ir.root());
        self.module.id != ir.root() && !(self.module.is(OpName::MODULE) && ir.is_only_top_level_op(self.module.id))
    }

    pub fn treatment(self, op: Op<'_>) -> Treatment {
        if is_declaration(op) {
            return Treatment::Declaration;
        }
        let is_always_lowered = op_set!["omp.target", "omp.target_allocmem", "omp.target_freemem", "omp.threadprivate"];
        if self.side == Side::Host || is_always_lowered.contains(op.name()) || is_device_code(op) {
            Treatment::Lowered
        } else if op.is(op_name!("omp.target_data")) {
            Treatment::ClausesOnly
        } else if op.regions().len() > 0 && function_of(op).is_some() {
            Treatment::Flattened
        } else {
            Treatment::Dropped
        }
    }
}

fn written_side(module: Op<'_>) -> Side {
    if module.attr("omp.is_target_device") == Some(Attr::TRUE) { Side::Device } else { Side::Host }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    Lowered,
    /// Its regions are translated where a lowered op names it.
    Declaration,
    /// A data region outside device code.
    ClausesOnly,
    /// Its regions become straight code.
    Flattened,
    Dropped,
    /// It is in a nested module.
    Skipped,
}

impl Treatment {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lowered => "lowered",
            Self::Declaration => "declaration",
            Self::ClausesOnly => "clauses-only",
            Self::Flattened => "flattened",
            Self::Dropped => "dropped",
            Self::Skipped => "skipped",
        }
    }
}

/// Where `omp.declare_target` says that a function exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeviceType {
    Any,
    Host,
    NoHost,
}

pub(super) const DECLARE_TARGET: &str = "omp.declare_target";

impl DeviceType {
    /// `None` for a function that is not marked.
    pub fn of(function: Op<'_>) -> Option<Self> {
        let cx = function.cx();
        let written = keyword_of(cx, function.attr(DECLARE_TARGET)?.param(cx, "device_type")?)?;
        [Self::Any, Self::Host, Self::NoHost].into_iter().find(|kind| kind.keyword() == written)
    }

    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Host => "host",
            Self::NoHost => "nohost",
        }
    }
}

pub(super) fn is_declaration(op: Op<'_>) -> bool {
    op_set!["omp.critical.declare", "omp.declare_mapper", "omp.declare_reduction", "omp.private"].contains(op.name())
}

pub(super) fn function_of(op: Op<'_>) -> Option<Op<'_>> {
    op.ancestors().take_while(|around| !around.is(OpName::MODULE)).find(|around| around.has(Traits::FUNCTION))
}

/// Whether the op is in a kernel, or in a function that is marked for the device.
pub(super) fn is_device_code(op: Op<'_>) -> bool {
    op.ancestors().any(|around| around.is(op_name!("omp.target")))
        || function_of(op).and_then(DeviceType::of).is_some_and(|kind| kind != DeviceType::Host)
}

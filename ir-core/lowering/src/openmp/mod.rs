//! What translation to LLVM IR will do with OpenMP, and where it will fail.
//!
//! Each op gets exactly one [`Handler`]. Its [`Treatment`] selects the table that the handler comes from, unless a
//! composite construct around it has put another in the [`Overrides`]. [`check_op`] runs that handler's checks, and
//! [`describe`] tells of it.

mod checks;
mod description;
mod handlers;
mod overrides;
pub(crate) mod passes;
mod selection;

use checks::Site;
pub use checks::unsupported::way_around_clause;
pub use description::{Construct, KernelMode, Lowering, Mode, constructs, describe};
pub use handlers::Handler;
use ir::Op;
pub use overrides::Overrides;
pub use selection::{Compilation, DeviceType, Side, Treatment};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Whether the IR is about to be translated. Then what stops translation is an error, and no pass is still to run.
    pub translate: bool,
    /// Overrides the module's `omp.is_target_device`.
    pub side: Option<Side>,
    /// Whether `omp-mark-declare-target` is still to run, and to mark what device code calls.
    pub marks_callees: bool,
    /// Says of a path that translation could not open it. Without it, paths are not checked.
    pub is_missing_file: Option<fn(&str) -> bool>,
}

/// Reports what translation will make of one op that has verified. It costs a bit test for most ops, and at most a
/// pass over the construct and the declarations that it names.
#[inline]
pub fn check_op(op: Op<'_>, options: Options) {
    if checks::concerns(op, options) {
        Site::new(op, options).check();
    }
}

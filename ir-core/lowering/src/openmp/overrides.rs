//! How a composite construct has its inner ops lowered its own way.

use ir::{Op, OpId, op_set};
use smallvec::SmallVec;

use super::{Handler, Treatment};

/// Handlers that replace those of single ops. The list starts empty, and a construct's entries end with it.
#[derive(Default)]
pub struct Overrides {
    entries: SmallVec<[(OpId, &'static Handler); 6]>,
}

impl Overrides {
    /// The one handler of an op, as a walk from the top would find it. Only the construct that it is part of is read.
    pub fn resolve(op: Op<'_>, treatment: Treatment) -> &'static Handler {
        let members = op_set![
            "omp.atomic.read",
            "omp.atomic.update",
            "omp.atomic.write",
            "omp.distribute",
            "omp.loop_nest",
            "omp.simd",
            "omp.wsloop"
        ];
        let mut path: SmallVec<[Op<'_>; 6]> = std::iter::successors(Some(op), |member| {
            member.parent().filter(|&outer| members.contains(member.name()) && Handler::claims_children(outer))
        })
        .collect();
        let mut overrides = Self::default();
        for outer in path.drain(1..).rev() {
            overrides.enter(outer, treatment);
        }
        overrides.handler(op, treatment)
    }

    /// Runs `inside` with the op's handler, and with whatever that handler overrides.
    pub fn within<T>(
        &mut self,
        op: Op<'_>,
        treatment: Treatment,
        inside: impl FnOnce(&mut Self, &'static Handler) -> T,
    ) -> T {
        let outer = self.entries.len();
        let handler = self.enter(op, treatment);
        let result = inside(self, handler);
        self.entries.truncate(outer);
        result
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn push(&mut self, op: Op<'_>, handler: &'static Handler) {
        self.entries.push((op.id, handler));
    }

    fn enter(&mut self, op: Op<'_>, treatment: Treatment) -> &'static Handler {
        let handler = self.handler(op, treatment);
        (handler.claim)(op, self);
        handler
    }

    fn handler(&self, op: Op<'_>, treatment: Treatment) -> &'static Handler {
        let overridden = self.entries.iter().rfind(|(claimed, _)| *claimed == op.id);
        overridden.map_or_else(|| Handler::select(op, treatment), |(_, handler)| handler)
    }
}

//! Creating ops that users name, which may have no spec.

use ir::{NewOp, OpFlags, OpId, OpName, Type};

use super::{Change, Rewriter};

/// The name of the op that stands for what C++ would make.
pub(crate) const NATIVE_CODE: &str = "<native code>";

impl<C> Rewriter<'_, '_, C> {
    /// As [`Rewriter::create`], but the op is unregistered if no dialect defines it.
    pub fn create_named(&mut self, new: NewOp) -> OpId {
        if self.cx.registry.op(new.name).is_some() { self.create(new) } else { self.create_unregistered(new) }
    }

    /// An op of which only the name is known. Targets and patterns go by that name; folders and checks pass it over.
    pub fn create_stand_in(&mut self, new: NewOp) -> OpId {
        let op = self.create_unregistered(new);
        self.module.ir[op].flags |= OpFlags::OPAQUE;
        op
    }

    /// Stands for ops of which nothing is known but their results. No target judges it.
    pub fn create_native(&mut self, results: &[Type]) -> OpId {
        let op = self.insert(NewOp::new(OpName::UNREGISTERED).with_results(results.iter().copied()));
        self.changes.push(Change::CreatedUnchecked(op));
        self.module.ir[op].extras_mut().spelling = Some(self.name(NATIVE_CODE));
        self.module.ir[op].flags |= OpFlags::OPAQUE;
        op
    }

    fn create_unregistered(&mut self, new: NewOp) -> OpId {
        let spelling = self.name(new.name.text());
        let op = self.create(NewOp { name: OpName::UNREGISTERED, ..new });
        self.module.ir[op].extras_mut().spelling = Some(spelling);
        op
    }
}

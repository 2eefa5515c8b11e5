//! Creating ops that users name, which may have no spec.

use ir::{NewOp, OpFlags, OpId, OpName};

use super::Rewriter;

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

    fn create_unregistered(&mut self, new: NewOp) -> OpId {
        let spelling = self.name(new.name.text());
        let op = self.create(NewOp { name: OpName::UNREGISTERED, ..new });
        self.module.ir[op].extras_mut().spelling = Some(spelling);
        op
    }
}

//! Handlers keyed by sets of ops.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{OpMap, OpSet};
use crate::Op;

type Handler<P> = Arc<dyn for<'a> Fn(Op<'a>, &mut P) -> ControlFlow<()> + Send + Sync>;

/// An op's handlers run in the order they were added, until one breaks. They share a payload `P`.
pub struct Visitor<P> {
    handlers: OpMap<Vec<Handler<P>>>,
}

impl<P> Default for Visitor<P> {
    fn default() -> Self {
        Self { handlers: OpMap::default() }
    }
}

impl<P: 'static> Visitor<P> {
    pub fn on(
        mut self,
        ops: impl Into<OpSet>,
        handler: impl for<'a> Fn(Op<'a>, &mut P) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        let handler: Handler<P> = Arc::new(handler);
        for name in ops.into().iter() {
            self.handlers.get_or_default(name).push(handler.clone());
        }
        self
    }

    pub fn visit(&self, op: Op<'_>, payload: &mut P) -> ControlFlow<()> {
        self.handlers.get(op.name()).into_iter().flatten().try_for_each(|handler| handler(op, payload))
    }
}

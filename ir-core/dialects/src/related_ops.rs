//! Finding the op of a known name that another op refers to or stands in.

use ir::{Attr, Op, OpName, Value};

/// The op that defines the value, if it has this name.
pub(crate) fn made_by(value: Value<'_>, name: OpName) -> Option<Op<'_>> {
    value.defining_op().filter(|op| op.is(name))
}

/// The nearest op of this name around `op`.
pub fn enclosing(op: Op<'_>, name: OpName) -> Option<Op<'_>> {
    op.ancestors().find(|around| around.is(name))
}

/// What a symbol reference names from `op`, if that is an op of this name.
pub fn declaration(op: Op<'_>, symbol: Attr, name: OpName) -> Option<Op<'_>> {
    op.lookup_symbol(symbol).filter(|found| found.is(name))
}

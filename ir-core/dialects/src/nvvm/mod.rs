//! `nvvm`.

mod conversions;
mod fragments;
mod memory;
mod mma;
mod mma_syntax;
mod target;
mod tensor_memory;
mod threads;
mod warpgroup;

pub(crate) use warpgroup::is_warpgroup_width;

use ir::{Attr, Op, Type};

use crate::Hooks;
use crate::llvm::types;

const GENERIC: u32 = 0;
const GLOBAL: u32 = 1;
const SHARED: u32 = 3;
const CONSTANT: u32 = 4;
const LOCAL: u32 = 5;
const SHARED_CLUSTER: u32 = 7;

pub(crate) fn register(hooks: &mut Hooks) {
    mma_syntax::register(&mut hooks.syntax);
    target::register(hooks);
    let checks =
        [conversions::ALL, fragments::ALL, memory::ALL, mma::ALL, tensor_memory::ALL, threads::ALL, warpgroup::ALL];
    hooks.verify.whole_ops(&checks.concat());
}

/// The address space of the pointer `name`.
fn space(op: Op<'_>, name: &str) -> Option<u32> {
    types::address_space(op.cx(), op.operand(name)?.ty())
}

/// Whether a boolean attribute that is false by default is true.
fn is_set(op: Op<'_>, name: &str) -> bool {
    op.attr(name) == Some(Attr::TRUE)
}

fn has(op: Op<'_>, operand: &str) -> bool {
    op.operand(operand).is_some()
}

/// The parameter `m`, `n` or `k` of the op's `shape`.
fn extent(op: Op<'_>, name: &str) -> Option<i64> {
    op.attr("shape")?.param(op.cx(), name)?.as_int(op.cx())
}

/// A number of registers of one type, which hold a thread's share of a matrix.
#[derive(Clone, Copy)]
struct Registers(usize, Type);

impl Registers {
    fn types(self) -> impl Iterator<Item = Type> {
        std::iter::repeat_n(self.1, self.0)
    }

    fn as_struct(self, cx: &ir::Context) -> Type {
        types::literal_struct(cx, &vec![self.1; self.0], false)
    }
}

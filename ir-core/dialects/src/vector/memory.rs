//! Loads and stores: plain, masked, indexed and packed.

use ir::{Checked, Op, Type, ensure};

use super::Vector;
use crate::Hooks;
use crate::shaped::{check_index_count, has_unit_inner_stride};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.verify.whole_ops(&[
        ("vector.load", plain),
        ("vector.store", plain),
        ("vector.maskedload", masked),
        ("vector.maskedstore", masked),
        ("vector.gather", indexed),
        ("vector.scatter", indexed),
        ("vector.expandload", packed),
        ("vector.compressstore", packed),
    ]);
}

/// What a load and its store have in common.
struct Access<'a> {
    op: Op<'a>,
    base: Type,
    vector: Vector<'a>,
    is_store: bool,
    /// What messages call the vector.
    role: &'static str,
}

impl<'a> Access<'a> {
    fn of(op: Op<'a>) -> Option<Self> {
        let is_store = op.spec()?.operand_index("valueToStore").is_some();
        let role = if is_store { "valueToStore" } else { "result" };
        let vector = if is_store { Vector::operand(op, role)? } else { Vector::result(op)? };
        Some(Self { op, base: op.operand("base")?.ty(), vector, is_store, role })
    }

    fn check_base(&self, indices: &str) -> Checked {
        let has_element = self.base.element(self.op.cx())? == self.vector.element;
        ensure!(self.op, has_element, "base and {} element type should match", self.role);
        check_index_count(self.op, self.base, indices)
    }

    fn check_pass_through(&self) -> Checked {
        let fits = self.is_store || self.op.operand("pass_thru")?.ty() == self.vector.ty;
        ensure!(self.op, fits, "expected pass_thru of same type as result type");
        Some(())
    }
}

fn plain(op: Op<'_>) -> Checked {
    let (cx, Access { base, vector, is_store, role, .. }) = (op.cx(), Access::of(op)?);
    let is_one_element = vector.dims().all(|dim| dim == (1, false));
    ensure!(op, is_one_element || has_unit_inner_stride(cx, base)?, "most minor memref dim must have unit stride");
    let (side, moved) = if is_store { ("source", "vector to store") } else { ("destination", "result vector") };
    ensure!(op, base.rank(cx)? >= vector.rank(), "{side} memref has lower rank than the {moved}");
    let element = base.element(cx)?;
    if element.is_vector(cx) {
        ensure!(op, element == vector.ty, "base memref and {role} vector types should match");
    } else {
        let noun = if is_store { "type" } else { "types" };
        ensure!(op, element == vector.element, "base and {role} element {noun} should match");
    }
    check_index_count(op, base, "indices")
}

fn masked(op: Op<'_>) -> Checked {
    let access = Access::of(op)?;
    access.check_base("indices")?;
    let fits = access.vector.shape == Vector::operand(op, "mask")?.shape;
    ensure!(op, fits, "expected {} shape to match mask shape", access.role);
    access.check_pass_through()
}

fn indexed(op: Op<'_>) -> Checked {
    let access = Access::of(op)?;
    ensure!(op, access.base.rank(op.cx()).is_some(), "requires base to be a memref or ranked tensor type");
    access.check_base("offsets")?;
    for name in ["indices", "mask"] {
        let fits = access.vector.shape == Vector::operand(op, name)?.shape;
        ensure!(op, fits, "expected {} dim to match {name} dim", access.role);
    }
    access.check_pass_through()
}

fn packed(op: Op<'_>) -> Checked {
    let access = Access::of(op)?;
    access.check_base("indices")?;
    let fits = access.vector.shape.first()? == Vector::operand(op, "mask")?.shape.first()?;
    ensure!(op, fits, "expected {} dim to match mask dim", access.role);
    access.check_pass_through()
}

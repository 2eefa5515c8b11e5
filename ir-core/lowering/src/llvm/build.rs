//! Builders of the `llvm` ops that many patterns make.

use ir::{Attr, NewOp, OpId, OpName, Type, ValueId, def_name, op_name};

use super::{Builder, types};
use crate::Cause;
use crate::driver::{Rewritten, Values};

/// The predicates of `llvm.icmp`, `arith.cmpi` and `index.cmp`, which are numbered alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
}

#[derive(Clone, Copy, Debug)]
pub enum AtomicOrdering {
    Monotonic = 2,
    AcquireRelease = 6,
}

/// The `bin_op` of `llvm.atomicrmw` for each kind of `memref.atomic_rmw` that has one.
const ATOMIC_OPERATIONS: [(&str, i64); 14] = [
    ("assign", 0),
    ("addi", 1),
    ("andi", 3),
    ("ori", 5),
    ("xori", 6),
    ("maxs", 7),
    ("mins", 8),
    ("maxu", 9),
    ("minu", 10),
    ("addf", 11),
    ("maxnumf", 13),
    ("minnumf", 14),
    ("maximumf", 19),
    ("minimumf", 20),
];

#[derive(Clone, Copy, Debug)]
pub enum GepIndex {
    Constant(i32),
    Value(ValueId),
}

impl Builder<'_, '_> {
    pub fn pointer_type(&self) -> Type {
        types::pointer(self.cx, 0)
    }

    pub fn constant(&mut self, value: Attr, ty: Type) -> ValueId {
        self.build(op_name!("llvm.mlir.constant"), &[], ty, &[("value", value)])
    }

    /// `(value : T) : T`, wrapped to the width of `T`.
    pub fn integer(&mut self, value: i64, ty: Type) -> ValueId {
        self.constant(dialects::fold::integer_attr(self.cx, value, ty), ty)
    }

    /// `(value : index) : iW`, as MLIR writes most sizes.
    pub fn index(&mut self, value: i64) -> ValueId {
        self.constant(self.cx.integer_attr(value, Type::INDEX), self.types.index)
    }

    pub fn poison(&mut self, ty: Type) -> ValueId {
        self.build(op_name!("llvm.mlir.poison"), &[], ty, &[])
    }

    pub fn add(&mut self, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.like_last(op_name!("llvm.add"), &[lhs, rhs], &[])
    }

    pub fn sub(&mut self, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.like_last(op_name!("llvm.sub"), &[lhs, rhs], &[])
    }

    pub fn mul(&mut self, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.like_last(op_name!("llvm.mul"), &[lhs, rhs], &[])
    }

    pub fn and(&mut self, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.like_last(op_name!("llvm.and"), &[lhs, rhs], &[])
    }

    pub fn select(&mut self, condition: ValueId, then: ValueId, otherwise: ValueId) -> ValueId {
        self.like_last(op_name!("llvm.select"), &[condition, then, otherwise], &[])
    }

    pub fn icmp(&mut self, predicate: Predicate, lhs: ValueId, rhs: ValueId) -> ValueId {
        self.compare(op_name!("llvm.icmp"), predicate as i64, lhs, rhs)
    }

    /// The op that takes integers of one width to another: `llvm.trunc`, `extension`, or none.
    pub fn resizing(&self, from: Type, to: Type, extension: OpName) -> Option<OpName> {
        let [from, to] = [from, to].map(|ty| ty.bit_width(self.cx));
        (from != to).then(|| if from > to { op_name!("llvm.trunc") } else { extension })
    }

    fn position_attr(&self, position: &[i64]) -> (&'static str, Attr) {
        ("position", self.cx.dense_array_attr(Type::I64, position.iter().copied()))
    }

    pub fn member_type(&self, aggregate: Type, position: &[i64]) -> Option<Type> {
        position.iter().try_fold(aggregate, |ty, &index| match types::as_struct(self.cx, ty) {
            Some(found) => found.members.get(index),
            None => types::as_array(self.cx, ty).map(|(element, _)| element),
        })
    }

    pub fn extract(&mut self, aggregate: ValueId, position: &[i64]) -> ValueId {
        let ty = self.member_type(self.ty(aggregate), position);
        let attrs = [self.position_attr(position)];
        self.build(op_name!("llvm.extractvalue"), &[aggregate], ty.unwrap_or(Type::UNKNOWN), &attrs)
    }

    pub fn insert_value(&mut self, aggregate: ValueId, position: &[i64], value: ValueId) -> ValueId {
        let attrs = [self.position_attr(position)];
        self.build(op_name!("llvm.insertvalue"), &[aggregate, value], self.ty(aggregate), &attrs)
    }

    /// A struct of these members: poison, then an insertion for each.
    pub fn pack(&mut self, ty: Type, members: &[ValueId]) -> ValueId {
        let empty = self.poison(ty);
        self.fill(empty, members)
    }

    pub fn fill(&mut self, aggregate: ValueId, members: &[ValueId]) -> ValueId {
        (0..).zip(members).fold(aggregate, |packed, (index, &member)| self.insert_value(packed, &[index], member))
    }

    /// The first `count` members of a struct.
    pub fn unpack(&mut self, aggregate: ValueId, count: usize) -> Values {
        (0..count as i64).map(|index| self.extract(aggregate, &[index])).collect()
    }

    pub fn alloca(&mut self, element: Type, count: ValueId) -> ValueId {
        let attrs = [("elem_type", self.cx.type_attr(element))];
        self.build(op_name!("llvm.alloca"), &[count], self.pointer_type(), &attrs)
    }

    pub fn load(&mut self, ty: Type, address: ValueId) -> ValueId {
        self.build(op_name!("llvm.load"), &[address], ty, &[])
    }

    pub fn store(&mut self, value: ValueId, address: ValueId) -> OpId {
        self.emit(op_name!("llvm.store"), &[value, address], &[])
    }

    /// `kind` is as `memref.atomic_rmw` spells it. Gives the old value.
    pub fn atomic_update(
        &mut self,
        kind: &str,
        address: ValueId,
        value: ValueId,
        ordering: AtomicOrdering,
    ) -> Rewritten<ValueId> {
        let found = ATOMIC_OPERATIONS.into_iter().find(|(name, _)| *name == kind);
        let (_, operation) = found.ok_or(Cause::Declined("LLVM has no atomic instruction of its kind"))?;
        let attrs = [("bin_op", operation), ("ordering", ordering as i64)];
        let attrs = attrs.map(|(name, number)| (name, self.cx.integer_attr(number, Type::I64)));
        Ok(self.like_last(op_name!("llvm.atomicrmw"), &[address, value], &attrs))
    }

    pub fn save_stack(&mut self) -> ValueId {
        self.build(op_name!("llvm.intr.stacksave"), &[], self.pointer_type(), &[])
    }

    pub fn restore_stack(&mut self, saved: ValueId) {
        self.emit(op_name!("llvm.intr.stackrestore"), &[saved], &[]);
    }

    pub fn address_as_index(&mut self, address: ValueId) -> ValueId {
        self.build(op_name!("llvm.ptrtoint"), &[address], self.types.index, &[])
    }

    /// The bytes that `count` elements take, as the address of the one behind them in an array at null.
    pub fn bytes_of(&mut self, element: Type, count: GepIndex) -> ValueId {
        let null = self.build(op_name!("llvm.mlir.zero"), &[], self.pointer_type(), &[]);
        let end = self.gep(element, null, &[count], 0);
        self.address_as_index(end)
    }

    pub fn memcpy(&mut self, to: ValueId, from: ValueId, bytes: ValueId) -> OpId {
        self.emit(op_name!("llvm.intr.memcpy"), &[to, from, bytes], &[("isVolatile", Attr::FALSE)])
    }

    /// `no_wrap` holds the bits of `noWrapFlags`.
    pub fn gep(&mut self, element: Type, base: ValueId, indices: &[GepIndex], no_wrap: i32) -> ValueId {
        self.create_value(self.draft_gep(element, base, indices, no_wrap), self.ty(base))
    }

    /// As [`Builder::gep`], without the result.
    pub fn draft_gep(&self, element: Type, base: ValueId, indices: &[GepIndex], no_wrap: i32) -> NewOp {
        let mut operands = Values::from_slice(&[base]);
        let raw = indices.iter().map(|index| match *index {
            GepIndex::Constant(constant) => i64::from(constant),
            GepIndex::Value(value) => {
                operands.push(value);
                i64::from(i32::MIN)
            }
        });
        let attrs = [
            ("rawConstantIndices", self.cx.dense_array_attr(Type::I32, raw)),
            ("elem_type", self.cx.type_attr(element)),
            ("noWrapFlags", self.cx.integer_attr(no_wrap, Type::I32)),
        ];
        self.draft(op_name!("llvm.getelementptr"), &operands, &[], &attrs)
    }

    /// An `llvm.call` that has no callee yet. A void `result` gives it none.
    pub fn draft_call(&self, arguments: &[ValueId], result: Type) -> NewOp {
        let attrs =
            [self.segments(&[arguments.len(), 0]), ("op_bundle_sizes", self.cx.dense_array_attr(Type::I32, []))];
        let results = (!types::is_void(self.cx, result)).then_some(result);
        self.draft(op_name!("llvm.call"), arguments, results.as_slice(), &attrs)
    }

    /// The `fastmathFlags` that stand for an op's `fastmath`.
    pub fn fastmath_of(&self, op: OpId) -> (&'static str, Attr) {
        // LLVM has the same flags in the same order, but with `reassoc` last.
        let flags = self.attr(op, "fastmath").and_then(|flags| flags.as_enum(self.cx)).unwrap_or(0);
        let flags = self.cx.integer_attr(flags >> 1 | (flags & 1) << 6, Type::I64);
        ("fastmathFlags", self.cx.dialect_attr(def_name!("llvm.fastmath"), &[Some(flags)]))
    }
}

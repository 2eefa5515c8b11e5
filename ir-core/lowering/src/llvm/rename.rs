//! Patterns that are rows of a table: one op in and one out, with its operands in order and its flags carried over.

use ir::{NamedAttr, NewOp, OpId, OpName, Type, ValueId};
use smallvec::SmallVec;

use super::{Builder, LlvmPatterns, types};
use crate::Cause;
use crate::driver::{Match, Rewritten, Values};

/// The most innermost vectors that one op on a vector of several dimensions is unrolled for.
const MOST_UNROLLED: i64 = 1 << 16;

/// Adds `(from, to)` rows. An op on a float type that becomes an integer is left as it is.
pub fn add_renames(patterns: &mut LlvmPatterns, rows: &[(&str, &str)]) {
    for &(from, to) in rows {
        let to = OpName::new(to);
        patterns.add(from, move |b, m| {
            b.require_native_floats(m.op)?;
            b.rename(m, to, &b.carried_attrs(m.op))
        });
    }
}

impl Builder<'_, '_> {
    pub fn require_native_floats(&self, op: OpId) -> Rewritten {
        let data = &self.ir()[op];
        let values = data.operands().iter().filter_map(|operand| operand.value).chain(data.results().iter().copied());
        let mut elements = values.map(|value| self.ty(value).element_or_self(self.cx));
        match elements.find(|&ty| ty.is_float(self.cx) && !self.types.is_legal(self.cx, ty)) {
            Some(_) => Err(Cause::Declined("LLVM has no arithmetic on its float type")),
            None => Ok(()),
        }
    }

    /// The op's attributes, with `arith`'s flags in LLVM's form.
    pub fn carried_attrs(&self, op: OpId) -> SmallVec<[NamedAttr; 2]> {
        let mut attrs = self.attrs(op);
        for (name, value) in &mut attrs {
            if *name == self.name("fastmath") {
                let flags = self.fastmath_of(op);
                (*name, *value) = (self.name(flags.0), flags.1);
            } else if *name == self.name("overflowFlags") {
                *value = self.cx.integer_attr(value.as_enum(self.cx).unwrap_or(0), Type::I32);
            }
        }
        attrs
    }

    /// Creates an op with one result and exactly these attributes.
    pub fn build_with(&mut self, name: OpName, operands: &[ValueId], ty: Type, attrs: &[NamedAttr]) -> ValueId {
        let new = NewOp { attrs: SmallVec::from_slice(attrs), ..self.draft(name, operands, &[], &[]) };
        self.create_value(new, ty)
    }

    /// Replaces an op of one result by `to`, or by several of them if it works on a vector of several dimensions.
    pub fn rename(&mut self, matched: &Match, to: OpName, attrs: &[NamedAttr]) -> Rewritten {
        self.replace_unrolled(matched, |b, operands, ty| b.build_with(to, operands, ty, attrs))
    }

    /// Whether the value is an LLVM array, as a vector of several dimensions becomes.
    pub fn is_array(&self, value: ValueId) -> bool {
        types::as_array(self.cx, self.ty(value)).is_some()
    }

    /// Replaces an elementwise op by what `build` makes of operands and a result type that are at most 1-D vectors.
    pub fn replace_unrolled(
        &mut self,
        matched: &Match,
        mut build: impl FnMut(&mut Self, &[ValueId], Type) -> ValueId,
    ) -> Rewritten {
        let (original, ty) = (self.result_type(matched.op)?, self.converted_result(matched.op)?);
        let shape = original.shape(self.cx).filter(|_| matched.operands.first().is_some_and(|&lhs| self.is_array(lhs)));
        let Some((_, outer)) = shape.and_then(<[i64]>::split_last) else {
            let result = build(self, &matched.operands, ty);
            return self.replace(matched.op, &[result]);
        };
        let count = outer.iter().fold(1i64, |count, &size| count.saturating_mul(size));
        if count > MOST_UNROLLED {
            self.error(matched.op, format!("cannot preview an op that unrolls to more than {MOST_UNROLLED} vectors"));
            return Err(Cause::Declined("it is too large to unroll"));
        }
        let (mut result, mut position) = (self.poison(ty), vec![0; outer.len()]);
        let inner = self.member_type(ty, &position).ok_or(Cause::MALFORMED)?;
        for _ in 0..count {
            let operands: Values = matched.operands.iter().map(|&operand| self.extract(operand, &position)).collect();
            let part = build(self, &operands, inner);
            result = self.insert_value(result, &position, part);
            for (index, &size) in position.iter_mut().zip(outer).rev() {
                *index = (*index + 1) % size;
                if *index != 0 {
                    break;
                }
            }
        }
        self.replace(matched.op, &[result])
    }
}

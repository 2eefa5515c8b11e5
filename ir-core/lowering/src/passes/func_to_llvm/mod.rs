//! `convert-func-to-llvm`.

mod c_interface;
mod call;
mod function;

use ir::{NewOp, OpId, Type, op_name};

use super::Builtin;
use crate::driver::Rewritten;
use crate::llvm::{Builder, LazyRules, LlvmPatterns, LlvmTypes, Rules, standard_target, types};
use crate::{Cause, Types};

pub(super) const PASS: Builtin = Builtin {
    name: "convert-func-to-llvm",
    run: |module, root, options| {
        RULES.apply(module, root, &LlvmTypes::with_layout_of(module.cx, &module.ir, root, options))
    },
    handles: |op| RULES.patterns.handles(op),
};

static RULES: LazyRules = LazyRules::new(|| Rules::new(standard_target(), &[add_patterns]));

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    patterns.add("func.func", function::convert);
    patterns.add(["func.call", "func.call_indirect"], call::convert_call);
    patterns.add("func.return", call::convert_return);
    patterns.add("func.constant", |b, m| {
        let ty = b.converted_result(m.op)?;
        let mut new = NewOp { attrs: b.attrs(m.op), ..b.draft(op_name!("llvm.mlir.addressof"), &[], &[ty], &[]) };
        new.attrs.iter_mut().filter(|attr| attr.0 == b.name("value")).for_each(|attr| attr.0 = b.name("global_name"));
        b.replace_with(m.op, new)
    });
}

/// How a function takes and returns memrefs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Convention {
    Descriptors,
    BarePointers,
}

impl Convention {
    fn of(b: &Builder<'_, '_>, function: Option<OpId>) -> Self {
        let is_bare = b.types.options.flag("use-bare-ptr-memref-call-conv") == Some(true)
            || function.is_some_and(|function| b.attr(function, "llvm.bareptr").is_some());
        if is_bare { Self::BarePointers } else { Self::Descriptors }
    }

    fn whole_type(self, b: &Builder<'_, '_>, ty: Type) -> Rewritten<Type> {
        if self == Self::Descriptors || !ty.is_memref(b.cx) {
            return b.convert(ty);
        }
        let reason = "a bare pointer needs a memref of convertible elements, with a static shape, strides and offset";
        b.types.bare_pointer(b.cx, ty).ok_or(Cause::Declined(reason))
    }

    fn parameter_types(self, b: &Builder<'_, '_>, ty: Type) -> Rewritten<Types> {
        if self == Self::Descriptors && ty.is_memref(b.cx) {
            return b.types.spread_memref(b.cx, ty).ok_or(Cause::UnconvertibleType(ty));
        }
        Ok(smallvec::smallvec![self.whole_type(b, ty)?])
    }

    /// No result is void, and several are one struct.
    fn result_type(self, b: &Builder<'_, '_>, results: &[Type]) -> Rewritten<Type> {
        let converted = results.iter().map(|&ty| self.whole_type(b, ty)).collect::<Rewritten<Types>>()?;
        Ok(match converted[..] {
            [] => types::void(b.cx),
            [only] => only,
            _ => types::literal_struct(b.cx, &converted, false),
        })
    }
}

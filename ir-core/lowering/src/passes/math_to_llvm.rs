//! `convert-math-to-llvm`.

use ir::{Attr, NamedAttr, OpName, Type, ValueId, op_name};

use super::Builtin;
use crate::Cause;
use crate::driver::{Match, Rewritten};
use crate::llvm::{Builder, LazyRules, LlvmPatterns, LlvmTypes, Rules, add_renames, standard_target, types};

pub(super) const PASS: Builtin = Builtin {
    name: "convert-math-to-llvm",
    run: |module, root, options| RULES.apply(module, root, &LlvmTypes::new(module.cx, options)),
    handles: |op| RULES.patterns.handles(op),
};

static RULES: LazyRules = LazyRules::new(|| Rules::new(standard_target(), &[add_patterns]));

const RENAMES: &[(&str, &str)] = &[
    ("math.absf", "llvm.intr.fabs"),
    ("math.acos", "llvm.intr.acos"),
    ("math.asin", "llvm.intr.asin"),
    ("math.atan", "llvm.intr.atan"),
    ("math.atan2", "llvm.intr.atan2"),
    ("math.ceil", "llvm.intr.ceil"),
    ("math.copysign", "llvm.intr.copysign"),
    ("math.cos", "llvm.intr.cos"),
    ("math.cosh", "llvm.intr.cosh"),
    ("math.ctpop", "llvm.intr.ctpop"),
    ("math.exp", "llvm.intr.exp"),
    ("math.exp2", "llvm.intr.exp2"),
    ("math.floor", "llvm.intr.floor"),
    ("math.fma", "llvm.intr.fma"),
    ("math.fpowi", "llvm.intr.powi"),
    ("math.log", "llvm.intr.log"),
    ("math.log10", "llvm.intr.log10"),
    ("math.log2", "llvm.intr.log2"),
    ("math.powf", "llvm.intr.pow"),
    ("math.round", "llvm.intr.round"),
    ("math.roundeven", "llvm.intr.roundeven"),
    ("math.sin", "llvm.intr.sin"),
    ("math.sinh", "llvm.intr.sinh"),
    ("math.sqrt", "llvm.intr.sqrt"),
    ("math.tan", "llvm.intr.tan"),
    ("math.tanh", "llvm.intr.tanh"),
    ("math.trunc", "llvm.intr.trunc"),
];

/// Intrinsics with a flag that would make one input poison, and the name of that flag.
const RENAMES_WITH_FLAG: &[(&str, &str, &str)] = &[
    ("math.absi", "llvm.intr.abs", "is_int_min_poison"),
    ("math.ctlz", "llvm.intr.ctlz", "is_zero_poison"),
    ("math.cttz", "llvm.intr.cttz", "is_zero_poison"),
];

/// With the classes of floats that `llvm.intr.is.fpclass` is to accept, as its bits.
const CLASS_TESTS: &[(&str, i32)] = &[("math.isnan", 0x003), ("math.isfinite", 0x1f8)];

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    add_renames(patterns, RENAMES);
    for &(from, to, flag) in RENAMES_WITH_FLAG {
        let to = OpName::new(to);
        patterns.add(from, move |b, m| {
            if b.is_array(m.exactly::<1>()?[0]) {
                return Err(Cause::SEVERAL_DIMENSIONS);
            }
            b.rename(m, to, &[(b.name(flag), Attr::FALSE)])
        });
    }
    for &(from, classes) in CLASS_TESTS {
        patterns.add(from, move |b, m| {
            b.require_native_floats(m.op)?;
            let (ty, attrs) = (b.converted_result(m.op)?, [("bit", b.cx.integer_attr(classes, Type::I32))]);
            b.replace_with(m.op, b.draft(op_name!("llvm.intr.is.fpclass"), &m.operands, &[ty], &attrs))
        });
    }
    patterns.add("math.expm1", |b, m| {
        expand(b, m, |b, x, one, attrs| {
            let power = b.build_with(op_name!("llvm.intr.exp"), &[x], b.ty(x), attrs);
            b.build_with(op_name!("llvm.fsub"), &[power, one], b.ty(x), attrs)
        })
    });
    patterns.add("math.log1p", |b, m| {
        if b.types.options.flag("approximate-log1p") == Some(false) {
            return Err(Cause::Declined("approximate-log1p is off"));
        }
        expand(b, m, |b, x, one, attrs| {
            let sum = b.build_with(op_name!("llvm.fadd"), &[one, x], b.ty(x), attrs);
            b.build_with(op_name!("llvm.intr.log"), &[sum], b.ty(x), attrs)
        })
    });
    patterns.add("math.rsqrt", |b, m| {
        expand(b, m, |b, x, one, attrs| {
            let root = b.build_with(op_name!("llvm.intr.sqrt"), &[x], b.ty(x), attrs);
            b.build_with(op_name!("llvm.fdiv"), &[one, root], b.ty(x), attrs)
        })
    });
    patterns.add("math.sincos", |b, m| {
        b.require_native_floats(m.op)?;
        let pair = types::literal_struct(b.cx, &[b.converted_result(m.op)?; 2], false);
        let pair = b.build_with(op_name!("llvm.intr.sincos"), &m.operands, pair, &b.carried_attrs(m.op));
        let parts = b.unpack(pair, 2);
        b.replace(m.op, &parts)
    });
}

/// Replaces a unary op by a formula of its operand and the constant 1.
fn expand(
    b: &mut Builder<'_, '_>,
    m: &Match,
    formula: fn(&mut Builder<'_, '_>, ValueId, ValueId, &[NamedAttr]) -> ValueId,
) -> Rewritten {
    b.require_native_floats(m.op)?;
    m.exactly::<1>()?;
    let attrs = b.carried_attrs(m.op);
    b.replace_unrolled(m, |b, operands, ty| {
        let one = b.constant(dialects::fold::float_attr(b.cx, 1.0, ty), ty);
        formula(b, operands[0], one, &attrs)
    })
}

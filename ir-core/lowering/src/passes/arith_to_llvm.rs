//! `convert-arith-to-llvm`.

use ir::{OpName, Type, ValueId, op_name};

use super::Builtin;
use crate::Cause;
use crate::driver::{Match, Operands, Rewritten};
use crate::llvm::{Builder, LazyRules, LlvmPatterns, LlvmTypes, Predicate, Rules, add_renames, standard_target, types};

pub(super) const PASS: Builtin = Builtin {
    name: "convert-arith-to-llvm",
    run: |module, root, options| RULES.apply(module, root, &LlvmTypes::new(module.cx, options)),
    handles: |op| RULES.patterns.handles(op),
};

static RULES: LazyRules = LazyRules::new(|| Rules::new(standard_target(), &[add_patterns, add_rounding_divisions]));

const RENAMES: &[(&str, &str)] = &[
    ("arith.addf", "llvm.fadd"),
    ("arith.addi", "llvm.add"),
    ("arith.andi", "llvm.and"),
    ("arith.divf", "llvm.fdiv"),
    ("arith.divsi", "llvm.sdiv"),
    ("arith.divui", "llvm.udiv"),
    ("arith.extsi", "llvm.sext"),
    ("arith.extui", "llvm.zext"),
    ("arith.fptosi", "llvm.fptosi"),
    ("arith.fptoui", "llvm.fptoui"),
    ("arith.maximumf", "llvm.intr.maximum"),
    ("arith.maxnumf", "llvm.intr.maxnum"),
    ("arith.maxsi", "llvm.intr.smax"),
    ("arith.maxui", "llvm.intr.umax"),
    ("arith.minimumf", "llvm.intr.minimum"),
    ("arith.minnumf", "llvm.intr.minnum"),
    ("arith.minsi", "llvm.intr.smin"),
    ("arith.minui", "llvm.intr.umin"),
    ("arith.mulf", "llvm.fmul"),
    ("arith.muli", "llvm.mul"),
    ("arith.negf", "llvm.fneg"),
    ("arith.ori", "llvm.or"),
    ("arith.remf", "llvm.frem"),
    ("arith.remsi", "llvm.srem"),
    ("arith.remui", "llvm.urem"),
    ("arith.shli", "llvm.shl"),
    ("arith.shrsi", "llvm.ashr"),
    ("arith.shrui", "llvm.lshr"),
    ("arith.subf", "llvm.fsub"),
    ("arith.subi", "llvm.sub"),
    ("arith.trunci", "llvm.trunc"),
    ("arith.uitofp", "llvm.uitofp"),
    ("arith.xori", "llvm.xor"),
];

/// These are renamed whatever their float type. For `sitofp` that is a fault of MLIR's, which its verifier then finds.
const RENAMES_OF_ANY_FLOAT: &[(&str, &str)] =
    &[("arith.constant", "llvm.mlir.constant"), ("arith.select", "llvm.select"), ("arith.sitofp", "llvm.sitofp")];

pub(super) fn add_patterns(patterns: &mut LlvmPatterns) {
    add_renames(patterns, RENAMES);
    for &(from, to) in RENAMES_OF_ANY_FLOAT {
        let to = OpName::new(to);
        patterns.add(from, move |b, m| b.rename(m, to, &b.attrs(m.op)));
    }
    patterns.add("arith.bitcast", bitcast);
    patterns.add("arith.extf", |b, m| {
        b.require_native_floats(m.op)?;
        b.rename(m, op_name!("llvm.fpext"), &b.attrs(m.op))
    });
    patterns.add("arith.truncf", truncf);
    patterns.add("arith.cmpi", |b, m| {
        b.rename(m, op_name!("llvm.icmp"), &[(b.name("predicate"), b.required_attr(m.op, "predicate")?)])
    });
    patterns.add("arith.cmpf", |b, m| {
        b.require_native_floats(m.op)?;
        let attrs = [("predicate", b.required_attr(m.op, "predicate")?), b.fastmath_of(m.op)];
        b.rename(m, op_name!("llvm.fcmp"), &attrs.map(|(name, value)| (b.name(name), value)))
    });
    patterns.add("arith.index_cast", |b, m| index_cast(b, m, op_name!("llvm.sext")));
    patterns.add("arith.index_castui", |b, m| index_cast(b, m, op_name!("llvm.zext")));
    patterns.add("arith.addui_extended", add_extended);
    patterns.add("arith.mulsi_extended", |b, m| multiply_extended(b, m, op_name!("llvm.sext")));
    patterns.add("arith.mului_extended", |b, m| multiply_extended(b, m, op_name!("llvm.zext")));
}

fn bitcast(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let [input] = m.exactly()?;
    if b.ty(input) == b.converted_result(m.op)? {
        return b.replace(m.op, &[input]);
    }
    b.rename(m, op_name!("llvm.bitcast"), &b.attrs(m.op))
}

fn truncf(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    b.require_native_floats(m.op)?;
    let mut attrs = b.attrs(m.op);
    let Some((_, mode)) = attrs.iter_mut().find(|(name, _)| *name == b.name("roundingmode")) else {
        return b.rename(m, op_name!("llvm.fptrunc"), &attrs);
    };
    // LLVM's numbers for to_nearest_even, downward, upward, toward_zero and to_nearest_away.
    let number = mode.as_enum(b.cx).and_then(|mode| [1, 3, 2, 0, 4].get(mode as usize)).ok_or(Cause::MALFORMED)?;
    *mode = b.cx.integer_attr(*number, Type::I64);
    attrs.push((b.name("fpExceptionBehavior"), b.cx.integer_attr(0, Type::I64)));
    b.rename(m, op_name!("llvm.intr.experimental.constrained.fptrunc"), &attrs)
}

fn index_cast(b: &mut Builder<'_, '_>, m: &Match, extension: OpName) -> Rewritten {
    let element = |ty: Type| b.convert(ty.element_or_self(b.cx));
    let (from, to) = (*b.operand_types(m.op).first().ok_or(Cause::MALFORMED)?, b.result_type(m.op)?);
    match b.resizing(element(from)?, element(to)?, extension) {
        Some(name) if !from.is_memref(b.cx) => b.rename(m, name, &[]),
        _ => b.replace(m.op, &m.operands),
    }
}

fn add_extended(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let [lhs, rhs] = m.exactly()?;
    let [sum, overflow] = b.result_types(m.op)[..] else { return Err(Cause::MALFORMED) };
    if b.is_array(lhs) {
        return Err(Cause::SEVERAL_DIMENSIONS);
    }
    // MLIR does not convert the type of the sum here.
    let pair = types::literal_struct(b.cx, &[sum, b.convert(overflow)?], false);
    let pair = b.build(op_name!("llvm.intr.uadd.with.overflow"), &[lhs, rhs], pair, &[]);
    let parts = b.unpack(pair, 2);
    b.replace(m.op, &parts)
}

fn multiply_extended(b: &mut Builder<'_, '_>, m: &Match, extension: OpName) -> Rewritten {
    let (cx, operands) = (b.cx, m.exactly::<2>()?);
    let narrow = b.ty(operands[0]);
    let width = narrow.element_or_self(cx).integer_width(cx).ok_or(Cause::SEVERAL_DIMENSIONS)?;
    let wide = cx.integer_type(width.saturating_mul(2));
    // MLIR forgets here that a vector is scalable, and then fails its own verifier.
    let wide = narrow.shape(cx).map_or(wide, |shape| cx.vector_type(shape, wide));
    let [lhs, rhs] = operands.map(|operand| b.build(extension, &[operand], wide, &[]));
    let product = b.mul(lhs, rhs);
    let low = b.build(op_name!("llvm.trunc"), &[product], narrow, &[]);
    let shift = b.integer(width.into(), wide);
    let high = b.like_last(op_name!("llvm.lshr"), &[product, shift], &[]);
    let high = b.build(op_name!("llvm.trunc"), &[high], narrow, &[]);
    b.replace(m.op, &[low, high])
}

/// These become simpler `arith` ops, which are folded and converted in turn.
pub(super) fn add_rounding_divisions(patterns: &mut LlvmPatterns) {
    patterns.add_with(Operands::Original, "arith.ceildivui", ceil_divide_unsigned);
    patterns.add_with(Operands::Original, "arith.ceildivsi", |b, m| divide_signed(b, m, true));
    patterns.add_with(Operands::Original, "arith.floordivsi", |b, m| divide_signed(b, m, false));
}

fn constant_like(b: &mut Builder<'_, '_>, value: i64, like: ValueId) -> Rewritten<ValueId> {
    let ty = b.ty(like);
    b.convert(ty)?;
    Ok(b.build(op_name!("arith.constant"), &[], ty, &[("value", dialects::fold::integer_attr(b.cx, value, ty))]))
}

fn compare(b: &mut Builder<'_, '_>, predicate: Predicate, lhs: ValueId, rhs: ValueId) -> ValueId {
    b.compare(op_name!("arith.cmpi"), predicate as i64, lhs, rhs)
}

/// `n == 0 ? 0 : (n - 1) / d + 1`.
fn ceil_divide_unsigned(b: &mut Builder<'_, '_>, m: &Match) -> Rewritten {
    let [n, d] = m.exactly()?;
    let zero = constant_like(b, 0, n)?;
    let is_zero = compare(b, Predicate::Eq, n, zero);
    let one = constant_like(b, 1, n)?;
    let less = b.like_last(op_name!("arith.subi"), &[n, one], &[]);
    let quotient = b.like_last(op_name!("arith.divui"), &[less, d], &[]);
    let rounded = b.like_last(op_name!("arith.addi"), &[quotient, one], &[]);
    let result = b.like_last(op_name!("arith.select"), &[is_zero, zero, rounded], &[]);
    b.replace(m.op, &[result])
}

/// The truncated quotient, moved by one if it is inexact and was rounded the wrong way.
fn divide_signed(b: &mut Builder<'_, '_>, m: &Match, rounds_up: bool) -> Rewritten {
    let [n, d] = m.exactly()?;
    // MLIR makes the constants first when it rounds up, and otherwise where they are needed.
    let early = if rounds_up { Some((constant_like(b, 0, n)?, constant_like(b, 1, n)?)) } else { None };
    let quotient = b.like_last(op_name!("arith.divsi"), &[n, d], &[]);
    let product = b.like_last(op_name!("arith.muli"), &[quotient, d], &[]);
    let is_inexact = compare(b, Predicate::Ne, n, product);
    let zero = early.map_or_else(|| constant_like(b, 0, n), |(zero, _)| Ok(zero))?;
    let [n_is_negative, d_is_negative] = [n, d].map(|value| compare(b, Predicate::Slt, value, zero));
    let signs = compare(b, if rounds_up { Predicate::Eq } else { Predicate::Ne }, n_is_negative, d_is_negative);
    let moves = b.like_last(op_name!("arith.andi"), &[is_inexact, signs], &[]);
    let step = early.map_or_else(|| constant_like(b, -1, n), |(_, one)| Ok(one))?;
    let moved = b.like_last(op_name!("arith.addi"), &[quotient, step], &[]);
    let result = b.like_last(op_name!("arith.select"), &[moves, moved, quotient], &[]);
    b.replace(m.op, &[result])
}

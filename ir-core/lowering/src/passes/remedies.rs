//! Which pass to recommend for an op.

use ir::OpName;

use super::BUILTINS;

/// Ops that the pass for their dialect leaves, though it may have a pattern for them.
const BY_OP: &[(&[&str], &str)] = &[
    (&["memref.subview", "memref.expand_shape", "memref.collapse_shape"], "expand-strided-metadata"),
    (&["memref.realloc"], "expand-realloc"),
    (&["arith.scaling_extf", "arith.scaling_truncf"], "arith-expand"),
    (&["math.ipowi"], "convert-math-to-funcs"),
    (&["math.acosh", "math.asinh", "math.atanh", "math.cbrt", "math.erf", "math.erfc"], "convert-math-to-libm"),
    (&["math.clampf"], "math-expand-ops"),
    (&["vector.transfer_read", "vector.transfer_write"], "convert-vector-to-scf"),
];

/// For the ops that no previewed pass handles.
const BY_DIALECT: &[(&str, &str)] = &[
    ("complex", "convert-complex-to-standard"),
    ("linalg", "convert-linalg-to-loops"),
    ("tensor", "one-shot-bufferize"),
    ("vector", "convert-vector-to-llvm"),
];

/// The pass of MLIR that takes an op towards the LLVM dialect, whether or not we preview it.
pub fn handling_pass(op: OpName) -> Option<&'static str> {
    let by_op = BY_OP.iter().find(|(ops, _)| ops.contains(&op.text())).map(|(_, pass)| *pass);
    by_op
        .or_else(|| BUILTINS.iter().find(|pass| (pass.handles)(op)).map(|pass| pass.name))
        .or_else(|| BY_DIALECT.iter().find(|(dialect, _)| *dialect == op.dialect()).map(|(_, pass)| *pass))
}

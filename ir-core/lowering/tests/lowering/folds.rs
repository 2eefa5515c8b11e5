//! Folding on the way.

use crate::fixture::{check, run};

/// What `convert-to-llvm` makes of an op on the constants `%a` and `%b`: its constant, or else its name.
fn folded(op: &str, a: &str, b: &str) -> String {
    let run = run("convert-to-llvm", &format!("%a = arith.constant {a}\n%b = arith.constant {b}\n%r = {op}"));
    let last = run.ops(&run.preview.ir).pop().unwrap();
    last.split(['(', ')']).nth(1).or(last.split(' ').next()).unwrap().into()
}

#[test]
fn constants_are_computed_as_in_mlir() {
    for (op, a, b, expected) in [
        ("arith.addi %a, %b : i8", "127 : i8", "2 : i8", "-127 : i8"),
        ("arith.divui %a, %b : i8", "-2 : i8", "2 : i8", "127 : i8"),
        ("arith.divsi %a, %b : i8", "-128 : i8", "-1 : i8", "llvm.sdiv"),
        ("arith.remsi %a, %b : i8", "5 : i8", "0 : i8", "llvm.srem"),
        ("arith.floordivsi %a, %b : i8", "-7 : i8", "2 : i8", "-4 : i8"),
        ("arith.ceildivsi %a, %b : i8", "7 : i8", "2 : i8", "4 : i8"),
        ("arith.shli %a, %b : i8", "1 : i8", "8 : i8", "llvm.shl"),
        ("arith.cmpi ult, %a, %b : i8", "-1 : i8", "2 : i8", "false"),
        ("arith.cmpf une, %a, %b : f32", "0x7FC00000 : f32", "1.0 : f32", "true"),
        ("arith.mulf %a, %b : f16", "1.5 : f16", "2.5 : f16", "3.750000e+00 : f16"),
        ("arith.truncf %a : f64 to f32", "0.1 : f64", "true", "llvm.fptrunc"),
        ("arith.fptoui %a : f32 to i8", "256.0 : f32", "true", "llvm.fptoui"),
        (
            "arith.muli %a, %b : vector<2xi8>",
            "dense<[1, 2]> : vector<2xi8>",
            "dense<3> : vector<2xi8>",
            "dense<[3, 6]> : vector<2xi8>",
        ),
        ("math.ctlz %a : i16", "255 : i16", "true", "8 : i16"),
        ("math.ipowi %a, %b : i32", "-3 : i32", "3 : i32", "-27 : i32"),
        ("math.log %a : f32", "-1.0 : f32", "true", "llvm.intr.log"),
        ("index.maxs %a, %b", "4294967296 : index", "1 : index", "llvm.intr.smax"),
        ("index.maxs %a, %b", "4 : index", "1 : index", "4 : i64"),
    ] {
        assert_eq!(folded(op, a, b), expected, "{op}");
    }
}

#[test]
fn constants_fold_one_level_unless_rollback_is_off() {
    let text = "%a = arith.constant 6 : i8\n%b = arith.addi %a, %a : i8\n%c = arith.muli %b, %a : i8";
    let last = |pipeline| {
        let run = run(pipeline, text);
        run.ops(&run.preview.ir).pop().unwrap()
    };
    assert_eq!(last("convert-to-llvm"), "llvm.mul %1 %0 -> %2: i8");
    assert_eq!(last("convert-to-llvm{allow-pattern-rollback=false}"), "llvm.mlir.constant (72 : i8) -> %2: i8");
}

#[test]
fn a_fold_is_undone_if_its_constant_cannot_be_converted() {
    check(
        "convert-math-to-llvm",
        "%a = arith.constant 16.0 : f32\n%b = math.sqrt %a : f32",
        "arith.constant (1.600000e+01 : f32) -> %0: f32
         llvm.intr.sqrt %0 -> %1: f32",
    );
}

#[test]
fn foreign_ops_fold_in_place_and_to_values() {
    check(
        "convert-ub-to-llvm",
        "func.func @f(%x: i8) -> i8 {
           %zero = arith.constant 0 : i8
           %two = arith.constant 2 : i8
           %0 = arith.addi %zero, %x : i8
           %1 = arith.muli %two, %0 : i8
           return %1 : i8
         }",
        "func.func @f
         ^(%0: i8)
         arith.constant (0 : i8) -> %1: i8
         arith.constant (2 : i8) -> %2: i8
         arith.muli %0 %2 -> %3: i8
         func.return %3",
    );
}

#[test]
fn ops_that_fold_to_each_other_in_a_graph_region_do_not_hang() {
    let text = "%z = arith.constant 0 : i8\n%a = arith.addi %b, %z : i8\n%b = arith.addi %a, %z : i8";
    check("convert-ub-to-llvm", text, "arith.constant (0 : i8) -> %0: i8\narith.addi %1 %0 -> %1: i8");
}

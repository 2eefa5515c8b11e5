//! The questions that MLIR leaves open: why an op is stuck, and why a cast is there.

use lowering::{Ending, MaterializationKind};

use crate::fixture::{Run, run};

const INDEX_SUM: &str = "func.func @f(%a: index) -> index { %sum = arith.addi %a, %a : index\n return %sum : index }";

fn hints(run: &Run) -> Vec<String> {
    let explain = |leftover| run.show(&run.preview.explain(run.cx(), &run.pipeline, leftover));
    run.preview.leftovers(false).into_iter().map(explain).collect()
}

#[test]
fn a_cast_names_its_pass_its_value_and_the_op_that_keeps_it() {
    let hints = hints(&run("convert-arith-to-llvm", INDEX_SUM));
    assert_eq!(
        hints[1..3],
        [
            "arith.addi: a cast from ('index') to ('i64') remains
  convert-arith-to-llvm made it: target materialization: %a is still 'index', and 'llvm.add' needs it as 'i64'
  'func.func' keeps it alive; convert-func-to-llvm would handle that op",
            "arith.addi: a cast from ('i64') to ('index') remains
  convert-arith-to-llvm made it: source materialization: %sum became 'i64', and 'func.return' still needs it as 'index'
  'func.return' keeps it alive; convert-func-to-llvm would handle that op",
        ]
    );
}

#[test]
fn a_converted_argument_is_explained_as_one() {
    let run = run("convert-func-to-llvm", INDEX_SUM);
    let found = &run.preview.steps[0].materializations;
    let argument = found.iter().find(|cast| cast.kind == MaterializationKind::Argument).unwrap();
    assert_eq!(run.text_at(argument.value.range), "%a");
    assert_eq!(run.text_at(run.source().name_range(argument.user.source)), "arith.addi");
    assert!(hints(&run)[0].starts_with("%a: a cast from ('i64') to ('index') remains"));
}

#[test]
fn a_finished_lowering_leaves_nothing() {
    assert_eq!(
        hints(&run("convert-arith-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts", INDEX_SUM)),
        [""; 0]
    );
}

#[test]
fn a_left_op_names_the_type_that_stopped_it() {
    let text = r#"%0 = "my.op"() : () -> tensor<2xi8>  %1 = arith.addi %0, %0 : tensor<2xi8>"#;
    assert_eq!(
        hints(&run("convert-math-to-llvm,convert-arith-to-llvm,convert-ub-to-llvm", text))[1],
        "arith.addi: 'arith.addi' is not converted
  in convert-arith-to-llvm, the type 'tensor<2xi8>' cannot be converted
  one-shot-bufferize would handle it"
    );
}

#[test]
fn every_stuck_op_is_an_error_and_the_ir_is_restored() {
    let run = run(
        "convert-complex-to-llvm",
        "func.func @f(%a: complex<f32>) {
           %0 = complex.exp %a : complex<f32>
           %1 = complex.add %0, %a : complex<f32>
           %2 = complex.neg %1 : complex<f32>
           return
         }",
    );
    let error = |name| {
        format!(
            "{name}: failed to legalize operation '{name}' that was explicitly marked illegal
  in convert-complex-to-llvm, there is no pattern for it
  convert-complex-to-standard would handle it"
        )
    };
    assert_eq!(run.errors(), ["complex.exp", "complex.neg"].map(error));
    assert_eq!((run.preview.ending, run.ops(&run.preview.ir)), (Ending::Failed(0), run.ops(run.source())));
}

#[test]
fn a_verifier_error_after_a_pass_is_shown_at_the_source_op() {
    let run = run("convert-arith-to-llvm", "func.func @f(%a: i32) { %0 = arith.sitofp %a : i32 to f8E5M2\n return }");
    assert_eq!(run.preview.ending, Ending::Failed(0));
    assert!(run.errors()[0].starts_with("arith.sitofp: 'llvm.sitofp' op result #0 must be"), "{:?}", run.errors());
}

#[test]
fn a_layout_without_strides_is_an_error_that_does_not_fail_the_pass() {
    let run = run("convert-func-to-llvm", "func.func private @f(memref<2x2xf32, affine_map<(a, b) -> (b, a)>>)");
    assert_eq!(run.preview.ending, Ending::Finished);
    assert!(run.errors()[0].starts_with("func.func: conversion to strided form failed"), "{:?}", run.errors());
}

#[test]
fn each_op_maps_back_to_its_source_through_several_passes() {
    let text = "func.func @f(%a: i8, %b: i8) -> i8 { %0 = arith.ceildivui %a, %b : i8\n return %0 : i8 }";
    let run = run("convert-arith-to-llvm,convert-func-to-llvm", text);
    let ops = run.preview.ir.walk(run.preview.ir.root());
    let of_division = ops.filter(|&op| run.source()[run.preview.source_of(op)].name.text() == "arith.ceildivui");
    let names: Vec<&str> = of_division.map(|op| run.preview.ir[op].name.mnemonic()).collect();
    assert_eq!(names, ["mlir.constant", "icmp", "mlir.constant", "sub", "udiv", "add", "select"]);
}

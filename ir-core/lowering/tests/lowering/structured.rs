//! What the conversions of `affine` and `scf` give, and why they get stuck.

use lowering::Ending;

use crate::fixture::{check, run};

fn parallel_reduction(combiner: &str) -> String {
    format!(
        "func.func @f(%n: index, %x: i32) -> i32 {{
           %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> i32 {{
             scf.reduce(%x : i32) {{
             ^bb0(%a: i32, %b: i32):
               %c = {combiner} %a, %b : i32
               scf.reduce.return %c : i32
             }}
           }}
           return %r : i32
         }}"
    )
}

#[test]
fn a_parallel_loop_becomes_branches_by_way_of_a_plain_one() {
    check(
        "convert-scf-to-cf",
        &parallel_reduction("arith.muli"),
        "func.func @f
         ^(%0: index, %1: i32)
         cf.br %0 %1
         ^(%2: index, %3: i32)
         arith.cmpi %2 %0 -> %4: i1
         cf.cond_br %4
         arith.muli %3 %1 -> %5: i32
         arith.addi %2 %0 -> %6: index
         cf.br %6 %5
         func.return %3",
    );
}

#[test]
fn a_negated_condition_swaps_the_branches() {
    check(
        "convert-scf-to-cf",
        "func.func @f(%c: i1, %a: i8, %b: i8) -> i8 {
           %true = arith.constant true
           %not = arith.xori %c, %true : i1
           %r = scf.if %not -> i8 { scf.yield %a : i8 } else { scf.yield %b : i8 }
           return %r : i8
         }",
        "func.func @f
         ^(%0: i1, %1: i8, %2: i8)
         arith.constant (true) -> %3: i1
         arith.xori %0 %3 -> %4: i1
         cf.cond_br %0
         cf.br %2
         cf.br %1
         ^(%5: i8)
         cf.br
         func.return %5",
    );
}

#[test]
fn a_loop_over_tensors_names_the_pass_that_must_come_first() {
    let run = run(
        "convert-scf-to-cf",
        "func.func @f(%t: tensor<4xf32>, %c: i1) {
           scf.if %c {}
           %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {}
           return
         }",
    );
    assert_eq!(
        run.errors(),
        ["scf.forall: failed to legalize operation 'scf.forall' that was explicitly marked illegal
  in convert-scf-to-cf, the type 'tensor<4xf32>' cannot be converted
  one-shot-bufferize would handle it"]
    );
    assert_eq!(run.ops(&run.preview.ir), run.ops(run.source()));
}

#[test]
fn an_openmp_reduction_is_declared_and_copied_into_the_loop() {
    check(
        "convert-scf-to-openmp",
        &parallel_reduction("arith.muli"),
        "omp.declare_reduction @__scf_reduction
         ^(%0: i32)
         llvm.mlir.constant (1 : i32) -> %1: i32
         omp.yield %1
         ^(%2: i32, %3: i32)
         arith.muli %2 %3 -> %4: i32
         omp.yield %4
         func.func @f
         ^(%5: index, %6: i32)
         llvm.mlir.constant (1 : i64) -> %7: i64
         llvm.alloca %7 -> %8: !llvm.ptr
         llvm.store %6 %8
         omp.parallel
         omp.wsloop %8
         ^(%9: !llvm.ptr)
         omp.loop_nest %5 %5 %5
         ^(%10: index)
         memref.alloca_scope
         llvm.load %9 -> %11: i32
         arith.muli %11 %6 -> %12: i32
         llvm.store %12 %9
         memref.alloca_scope.return
         omp.yield
         omp.terminator
         llvm.load %8 -> %13: i32
         func.return %13",
    );
}

#[test]
fn a_reduction_that_openmp_cannot_declare_says_which_ones_it_can() {
    let run = run("convert-scf-to-openmp", &parallel_reduction("arith.maxsi"));
    assert_eq!(run.preview.ending, Ending::Failed(0));
    let wanted = "scf.reduce.return: unconverted operation found\n  in convert-scf-to-openmp, a reduction must be";
    assert!(run.errors()[0].starts_with(wanted), "{:?}", run.errors());
}

#[test]
fn the_bounds_of_an_affine_loop_are_composed_and_simplified_first() {
    check(
        "lower-affine",
        "func.func @f(%n: index, %m: memref<?xi8>) {
           %twice = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%n]
           affine.for %i = 0 to affine_map<()[s0, s1] -> (s0 - s1)>()[%twice, %n] step 3 {
             %x = affine.load %m[%i + 1] : memref<?xi8>
           }
           return
         }",
        "func.func @f
         ^(%0: index, %1: memref<?xi8>)
         arith.constant (2 : index) -> %2: index
         arith.muli %0 %2 -> %3: index
         arith.constant (0 : index) -> %4: index
         arith.constant (3 : index) -> %5: index
         scf.for %4 %0 %5
         ^(%6: index)
         arith.constant (1 : index) -> %7: index
         arith.addi %6 %7 -> %8: index
         memref.load %1 %8 -> %9: i8
         scf.yield
         func.return",
    );
}

#[test]
fn a_negative_modulus_is_an_error_that_leaves_its_op() {
    let text = "func.func @f(%n: index) { %0 = affine.apply affine_map<(d0) -> (d0 mod -3)>(%n)\n return }";
    let run = run("lower-affine", text);
    assert_eq!(run.errors(), ["affine.apply: modulo by non-positive value is not supported"]);
    assert_eq!((run.preview.ending, run.ops(&run.preview.ir)), (Ending::Finished, run.ops(run.source())));
}

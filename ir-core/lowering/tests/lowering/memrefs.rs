//! What `finalize-memref-to-llvm` gives, and the folds of `memref` and `tensor`.

use crate::fixture::{check, run};

const PASS: &str = "finalize-memref-to-llvm";

fn declared(pipeline: &str) -> Vec<String> {
    let text = "func.func @f() { %m = memref.alloc() : memref<3xf32>\n memref.dealloc %m : memref<3xf32>\n return }";
    let run = run(pipeline, text);
    run.ops(&run.preview.ir).iter().filter_map(|line| Some(line.strip_prefix("llvm.func @")?.to_owned())).collect()
}

#[test]
fn the_options_choose_the_allocator() {
    assert_eq!(declared(PASS), ["free", "malloc"]);
    assert_eq!(declared(&format!("{PASS}{{use-aligned-alloc}}")), ["free", "aligned_alloc"]);
    assert_eq!(
        declared(&format!("{PASS}{{use-generic-functions}}")),
        ["_mlir_memref_to_llvm_free", "_mlir_memref_to_llvm_alloc"]
    );
}

#[test]
fn a_load_takes_static_strides_from_the_type_behind_a_cast() {
    check(
        PASS,
        "func.func @f(%m: memref<2x4xi8>, %i: index) {
           %c = memref.cast %m : memref<2x4xi8> to memref<?x?xi8>
           %x = memref.load %c[%i, %i] : memref<?x?xi8>
           return
         }",
        "func.func @f
         ^(%0: memref<2x4xi8>, %1: index)
         cast %1 -> %2: i64
         cast %0 -> %3: !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
         llvm.extractvalue %3 -> %4: !llvm.ptr
         llvm.mlir.constant (4 : index) -> %5: i64
         llvm.mul %2 %5 -> %6: i64
         llvm.add %6 %2 -> %7: i64
         llvm.getelementptr %4 %7 -> %8: !llvm.ptr
         llvm.load %8 -> %9: i8
         func.return",
    );
}

#[test]
fn the_ops_that_stay_say_why() {
    let run = run(
        PASS,
        "func.func @f(%m: memref<8xi32>, %z: memref<i32>) {
           %s = memref.subview %m[0] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1]>>
           %a = memref.alloc() : memref<4xi8, strided<[2]>>
           %r = memref.generic_atomic_rmw %z[] : memref<i32> {
           ^bb0(%old: i32):
             %new = arith.muli %old, %old : i32
             memref.atomic_yield %new : i32
           }
           return
         }",
    );
    let explain = |leftover| run.show(&run.preview.explain(run.cx(), &run.pipeline, leftover));
    assert_eq!(
        run.preview.leftovers(false).into_iter().take(3).map(explain).collect::<Vec<_>>(),
        [
            "memref.subview: 'memref.subview' is not converted
  in finalize-memref-to-llvm, it must first be expanded into arithmetic on strides
  expand-strided-metadata would handle it",
            "memref.alloc: 'memref.alloc' is not converted
  in finalize-memref-to-llvm, its pattern needs a memref with the identity layout",
            "memref.generic_atomic_rmw: 'memref.generic_atomic_rmw' is not converted
  in finalize-memref-to-llvm, its pattern makes 'arith.muli', which is stuck: there is no pattern for it
  convert-arith-to-llvm would handle it",
        ]
    );
}

#[test]
fn static_metadata_becomes_constants_that_no_pattern_converts() {
    let text = "func.func @f(%m: memref<5xi8>) -> index {
                  %base, %offset, %size, %stride = memref.extract_strided_metadata %m
                    : memref<5xi8> -> memref<i8>, index, index, index
                  return %size : index
                }";
    let run = run("convert-to-llvm", text);
    assert!(run.ops(&run.preview.ir).iter().any(|line| line.starts_with("arith.constant (5 : index)")));
}

#[test]
fn elements_and_sizes_of_tensors_fold() {
    check(
        "lower-affine",
        "func.func @f(%t: tensor<?x7xi8>) -> (i8, i8, index) {
           %one = arith.constant 1 : index
           %dense = arith.constant dense<[4, 5]> : tensor<2xi8>
           %sparse = arith.constant sparse<[[0]], [9]> : tensor<2xi8>
           %a = tensor.extract %dense[%one] : tensor<2xi8>
           %b = tensor.extract %sparse[%one] : tensor<2xi8>
           %size = tensor.dim %t, %one : tensor<?x7xi8>
           return %a, %b, %size : i8, i8, index
         }",
        "func.func @f
         ^(%0: tensor<?x7xi8>)
         arith.constant (1 : index) -> %1: index
         arith.constant (dense<[4, 5]> : tensor<2xi8>) -> %2: tensor<2xi8>
         arith.constant (sparse<0, 9> : tensor<2xi8>) -> %3: tensor<2xi8>
         arith.constant (5 : i8) -> %4: i8
         arith.constant (0 : i8) -> %5: i8
         arith.constant (7 : index) -> %6: index
         func.return %4 %5 %6",
    );
}

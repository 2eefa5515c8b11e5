// RUN: mlir-opt %s --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts

// The RUN line is read, never run. To see what its passes do:
//   mlir-analyzer preview examples/lowering.mlir

func.func @absolute(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %negative = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %negative, ^negate, ^done(%x : i32)
^negate:
  %negated = arith.subi %zero, %x : i32
  cf.br ^done(%negated : i32)
^done(%result: i32):
  return %result : i32
}

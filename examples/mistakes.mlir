// Three mistakes, each reported at once and where it is:
//   mlir-analyzer check examples/mistakes.mlir

func.func @misspelt(%value: i32) -> i32 {
  %twice = arith.addi %value, %valeu : i32
  return %twice : i32
}

func.func @wrong_op(%x: i32) -> i32 {
  %sum = arith.addf %x, %x : i32
  return %sum : i32
}

func.func @wrong_result(%x: f32) -> i32 {
  return %x : f32
}

// RUN: calc-opt %s --calc-to-arith

// The pass is the target in mlir-analyzer.toml. To see the IR that it makes, and why each cast remains:
//   mlir-analyzer preview examples/target/calc.mlir
//   mlir-analyzer check examples/target/calc.mlir

func.func private @record(!calc.pair<i32, f32>, !calc.token)

func.func @scale(%x: !calc.real, %at: !calc.pair<i32, f32>, %turn: !calc.token) -> !calc.real {
  "io.print"(%x) : (!calc.real) -> ()
  %factor = "io.read"() : () -> !calc.real
  %scaled = "calc.mul"(%x, %factor) : (!calc.real, !calc.real) -> !calc.real
  %sum = "calc.add"(%scaled, %x) : (!calc.real, !calc.real) -> !calc.real
  "io.print"(%sum) : (!calc.real) -> ()
  func.call @record(%at, %turn) : (!calc.pair<i32, f32>, !calc.token) -> ()
  return %sum : !calc.real
}

//! Inputs in the shapes that people open, made from a seed. All but `many_errors` are valid.

use std::fmt::Write;

use fastrand::Rng;

macro_rules! line {
    ($text:expr, $($format:tt)*) => { writeln!($text, $($format)*).expect("a string takes any text") };
}

const PRELUDE: &str = "!buffer = memref<?x?xf32>\n";
const HELPER: &str = "func.func private @clamp(f32) -> f32\n";

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn stencil(text: &mut String, rng: &mut Rng, number: usize) {
    function_of_loops(text, rng, number, 1);
}

fn function_of_loops(text: &mut String, rng: &mut Rng, number: usize, nests: usize) {
    line!(text, "func.func @stencil_{number}(%in: !buffer, %out: !buffer, %bias: f32) {{");
    line!(text, "  %zero = arith.constant 0 : index\n  %one = arith.constant 1 : index");
    line!(text, "  %rows = memref.dim %in, %zero : !buffer\n  %columns = memref.dim %in, %one : !buffer");
    (0..nests).for_each(|_| loop_nest(text, rng));
    line!(text, "  return\n}}");
}

fn loop_nest(text: &mut String, rng: &mut Rng) {
    line!(text, "  scf.for %y = %zero to %rows step %one {{\n    scf.for %x = %zero to %columns step %one {{");
    line!(text, "      %t0 = memref.load %in[%y, %x] : !buffer");
    let count = rng.usize(15..55);
    for n in 1..=count {
        let (a, b) = (n - 1, rng.usize(..n));
        match rng.u8(..8) {
            0 => line!(text, "      %t{n} = arith.constant {:.4} : f32", rng.f32()),
            1 => line!(text, "      %t{n} = math.{} %t{a} : f32", pick(rng, &["log", "cos", "floor"])),
            2 => line!(text, "      %t{n} = math.fma %t{a}, %t{b}, %bias : f32"),
            _ => line!(text, "      %t{n} = arith.{} %t{a}, %t{b} : f32", pick(rng, &["addf", "mulf", "divf"])),
        }
    }
    line!(text, "      %clamped = func.call @clamp(%t{count}) : (f32) -> f32");
    line!(text, "      memref.store %clamped, %out[%y, %x] : !buffer\n    }}\n  }}");
}

fn stencils(rng: &mut Rng, count: usize) -> String {
    let mut text = format!("{PRELUDE}module {{\n{HELPER}");
    (0..count.max(1)).for_each(|number| stencil(&mut text, rng, number));
    text + "}\n"
}

fn scaled(count: usize, scale: f64) -> usize {
    ((count as f64 * scale) as usize).max(1)
}

/// About 200,000 lines. Every function uses one type alias and calls one function.
pub fn many_functions(rng: &mut Rng, scale: f64) -> String {
    stencils(rng, scaled(4100, scale))
}

/// One function of about 80,000 lines, which a preview cannot take in pieces.
pub fn many_loops(rng: &mut Rng, scale: f64) -> String {
    let mut text = format!("{PRELUDE}module {{\n{HELPER}");
    function_of_loops(&mut text, rng, 0, scaled(2000, scale));
    text + "}\n"
}

pub fn small_file(rng: &mut Rng, _: f64) -> String {
    stencils(rng, 2)
}

pub fn one_line(rng: &mut Rng, scale: f64) -> String {
    many_functions(rng, scale / 2.0).replace('\n', " ")
}

/// 10,000 of its ops have the wrong type.
pub fn many_errors(rng: &mut Rng, scale: f64) -> String {
    many_functions(rng, scale / 2.0).replacen("arith.divf", "arith.divsi", scaled(10_000, scale))
}

pub fn lit_test(rng: &mut Rng, scale: f64) -> String {
    let mut text = "// RUN: mlir-opt %s --split-input-file | FileCheck %s\n".to_owned();
    for number in 0..scaled(30, scale) {
        line!(text, "{PRELUDE}{HELPER}// CHECK-LABEL: @stencil_{number}(\n// CHECK-SAME: %[[IN:.*]]: memref");
        stencil(&mut text, rng, number);
        line!(text, "// CHECK: memref.load %[[IN]]\n\n// -----\n");
    }
    text
}

/// What `--mlir-print-ir-after-all` writes. At scale 1 it has 500 MB.
pub fn pass_dump(rng: &mut Rng, scale: f64) -> String {
    let mut text = String::new();
    while text.len() < scaled(500_000_000, scale) {
        let (name, flag) = [("Canonicalizer", "canonicalize"), ("CSE", "cse")][rng.usize(..2)];
        line!(text, "// -----// IR Dump After {name} ({flag}) //----- //\n{}", stencils(rng, scaled(1000, scale)));
    }
    text
}

/// An exported model: one function, and a location alias for each op.
pub fn one_function(rng: &mut Rng, scale: f64) -> String {
    let (count, tensor) = (scaled(50_000, scale), "tensor<8x64x256xf32>");
    let mut text = format!("module {{\n  func.func @forward(%0: {tensor}) -> {tensor} {{\n");
    for n in 1..=count {
        let (a, b) = (n - 1, n.saturating_sub(rng.usize(1..30)));
        let op = match rng.u8(..4) {
            0 => format!("tosa.{} %{a} : ({tensor}) -> {tensor}", pick(rng, &["abs", "log", "sigmoid"])),
            1 => format!("tosa.minimum %{a}, %{b} : ({tensor}, {tensor}) -> {tensor}"),
            2 => format!("linalg.mul ins(%{a}, %{b} : {tensor}, {tensor}) outs(%{a} : {tensor}) -> {tensor}"),
            _ => format!("arith.addf %{a}, %{b} : {tensor}"),
        };
        line!(text, "    %{n} = {op} loc(#loc{n})");
    }
    line!(text, "    return %{count} : {tensor}\n  }}\n}}");
    (1..=count).for_each(|n| line!(text, "#loc{n} = loc(\"net.py\":{}:{})", rng.u32(1..2000), rng.u32(1..100)));
    text
}

/// A model whose weights are written in turn in decimal, in hexadecimal and as resources.
pub fn weights(rng: &mut Rng, scale: f64) -> String {
    let (count, tensor) = (scaled(30, scale), "tensor<384x384xf32>");
    let hex = |rng: &mut Rng| (0..384 * 384).map(|_| format!("{:08X}", rng.u32(..))).collect::<String>();
    let row = |rng: &mut Rng| (0..384).map(|_| format!("{:.6}", rng.f32() - 0.5)).collect::<Vec<_>>().join(", ");
    let (mut text, mut resources) = (format!("func.func @forward(%v0: {tensor}) -> {tensor} {{\n"), Vec::new());
    for n in 1..=count {
        let value = match n % 3 {
            0 => format!("dense<[[{}]]>", (0..384).map(|_| row(rng)).collect::<Vec<_>>().join("], [")),
            1 => format!("dense<\"0x{}\">", hex(rng)),
            _ => {
                resources.push(format!("      layer{n}: \"0x04000000{}\"", hex(rng)));
                format!("dense_resource<layer{n}>")
            }
        };
        line!(text, "  %w{n} = arith.constant {value} : {tensor}");
        line!(text, "  %v{n} = arith.addf %v{}, %w{n} : {tensor}", n - 1);
    }
    line!(text, "  return %v{count} : {tensor}\n}}");
    line!(text, "{{-#\n  dialect_resources: {{\n    builtin: {{\n{}\n    }}\n  }}\n#-}}", resources.join(",\n"));
    text
}

/// Target regions in the LLVM dialect, ready for translation.
pub fn offload(rng: &mut Rng, scale: f64) -> String {
    let mut text = "module attributes {omp.target_triples = [\"nvptx64-nvidia-cuda\"]} {\n".to_owned();
    for number in 0..scaled(2500, scale) {
        line!(text, "llvm.func @kernel_{number}(%array: !llvm.ptr) {{");
        line!(
            text,
            "  %entry = omp.map.info var_ptr(%array : !llvm.ptr, f64) map_clauses(to) capture(ByRef) -> !llvm.ptr"
        );
        line!(text, "  omp.target map_entries(%entry -> %mapped : !llvm.ptr) {{");
        line!(text, "    %first = llvm.mlir.constant(0 : i64) : i64\n    %by = llvm.mlir.constant(1 : i64) : i64");
        line!(text, "    %last = llvm.mlir.constant({} : i64) : i64", rng.u32(10..5000));
        line!(text, "    omp.parallel {{\n      omp.wsloop {{");
        line!(text, "        omp.loop_nest (%k) : i64 = (%first) to (%last) step (%by) {{");
        line!(text, "          %cell = llvm.getelementptr %mapped[%k] : (!llvm.ptr, i64) -> !llvm.ptr, f64");
        line!(text, "          %t0 = llvm.load %cell : !llvm.ptr -> f64");
        let count = rng.usize(5..35);
        for n in 1..=count {
            line!(
                text,
                "          %t{n} = llvm.{} %t{}, %t{} : f64",
                pick(rng, &["fadd", "fmul"]),
                n - 1,
                rng.usize(..n)
            );
        }
        line!(
            text,
            "          llvm.store %t{count}, %cell : f64, !llvm.ptr\n          omp.yield\n        }}\n      }}"
        );
        line!(text, "      omp.terminator\n    }}\n    omp.terminator\n  }}\n  llvm.return\n}}");
    }
    text + "}\n"
}

/// A Fortran module for Flang to compile.
pub fn fortran(rng: &mut Rng, scale: f64) -> String {
    let mut text =
        "module fields\n  type cell\n    real :: mass, speed(3)\n    integer :: kind\n  end type\ncontains\n"
            .to_owned();
    for number in 0..scaled(850, scale) {
        line!(text, "subroutine step_{number}(cells, grid, n)");
        line!(text, "  type(cell) :: cells(:)\n  real :: grid(:, :), total\n  integer :: i, n");
        line!(text, "  total = 0");
        for _ in 0..rng.usize(3..9) {
            let (factor, axis) = (rng.f32() * 9.0, rng.u8(1..4));
            match rng.u8(..4) {
                0 => line!(text, "  do i = 1, n\n    total = total + cells(i)%mass * {factor:.2}\n  end do"),
                1 => line!(text, "  grid(:, {axis}) = grid(:, n) * {factor:.2} + total"),
                2 => line!(text, "  if (total > {factor:.2}) print *, cells(n)%speed({axis})"),
                _ => line!(text, "  cells(n)%kind = mod(cells({axis})%kind + n, 7) * (n + {axis})"),
            }
        }
        line!(text, "end subroutine");
    }
    text + "end module\n"
}

//! Custom forms are printed as `mlir-opt` prints them.

use document::{Analysis, Settings};
use syntax::PrintOptions;

use crate::{settings, toolkit};

#[test]
fn values_get_the_names_that_mlir_gives_them() {
    let text = "\
module {
  func.func @f(%arg0: tensor<4xf32>, %arg1: memref<4x4xf32>, %arg2: tensor<f32>) -> index {
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg1 : memref<4x4xf32> -> memref<f32>, index, index, index, index, index
    %mapped = linalg.map { math.exp } ins(%arg0 : tensor<4xf32>) outs(%arg0 : tensor<4xf32>)
    %mapped_0 = linalg.map ins(%mapped : tensor<4xf32>) outs(%arg0 : tensor<4xf32>)
      (%in: f32, %init: f32) {
        %0 = math.exp %in : f32
        linalg.yield %in : f32
      }
    return %sizes#1 : index
  }
}";
    let renamed = text.replace("%mapped", "%a").replace("%in", "%b").replace("%sizes", "%c");
    let analysis = Analysis::new(toolkit(), Settings { keep_payloads: true, ..settings() }, &renamed);
    let (cx, ir) = (analysis.sections()[0].cx(), analysis.sections()[0].ir());
    let printed = syntax::print(cx, &toolkit().syntax, ir, ir.root(), PrintOptions::default());
    assert_eq!(printed.unwrap().trim_end(), text);
}

#[test]
fn threads_print_a_long_block_as_one_thread_does() {
    let expression =
        "%a = emitc.expression %x : (i32) -> i32 { %s = add %x, %x : (i32, i32) -> i32 \n yield %s : i32 }";
    let function = |n| format!("func.func @f{n}(%x: i32) -> i32 {{ {expression}\n return %a : i32 }}\n");
    let text: String = (0..600).map(function).collect();
    let analysis = crate::analyse(&text);
    assert_eq!(analysis.diagnostics(), []);
    let (section, syntax) = (&analysis.sections()[0], &analysis.toolkit().syntax);
    for generic in [false, true] {
        let print = || {
            let options = syntax::PrintOptions { generic, ..Default::default() };
            let printed = syntax::print_with_ranges(section.cx(), syntax, section.ir(), section.ir().root(), options);
            printed.map(|it| (it.text, it.ranges)).unwrap()
        };
        // A thread of the pool shares nothing out.
        assert!(print() == rayon::scope(|_| print()));
    }
}

//! Finding the passes that lower a file.

use super::INDEX_SUM;
use crate::cli::run;
use crate::client::Client;

/// The suggestion, which is checked to leave only LLVM ops.
fn suggested(text: &str) -> String {
    let ran = run(&["preview", "--suggest", "-"], text);
    assert_eq!((ran.status, &*ran.err), (0, ""));
    let lowered = run(&["preview", "--generic", "--passes", ran.out.trim(), "-"], text).out;
    let mut names = lowered.lines().filter_map(|line| Some(line.split_once("\"(")?.0.rsplit_once('"')?.1));
    assert!(
        lowered.contains("llvm.") && names.all(|it| it.starts_with("llvm.") || it == "builtin.module"),
        "{lowered}"
    );
    ran.out.trim().into()
}

#[test]
fn only_the_passes_that_are_needed_are_suggested() {
    assert_eq!(suggested(INDEX_SUM), "convert-arith-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts");
    assert_eq!(suggested("func.func private @f()"), "convert-func-to-llvm");
}

#[test]
fn structured_code_is_lowered_before_the_ops_that_it_makes() {
    let text = "func.func @f(%m: memref<8xf32>, %x: f32) {
      affine.for %i = 0 to 8 { affine.store %x, %m[%i] : memref<8xf32> }
      return
    }";
    assert!(suggested(text).starts_with("lower-affine,convert-scf-to-cf,convert-arith-to-llvm,finalize-memref"));
}

#[test]
fn a_pass_that_fails_is_tried_again_later() {
    let text =
        "func.func @f(%c: i1) { memref.alloca_scope { scf.if %c { %0 = memref.alloca() : memref<i8> } } return }";
    assert!(suggested(text).starts_with("finalize-memref-to-llvm,convert-scf-to-cf"));
}

#[test]
fn a_quick_fix_puts_the_suggestion_on_the_run_line() {
    let flags = "--convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts";
    for (old, new, cursor) in [
        ("%s | FileCheck %s", format!("%s {flags} | FileCheck %s"), "mlir-opt"),
        ("-convert-ub-to-llvm='index-bitwidth=8' %s -o - \"--convert-math-to-llvm\"", format!("{flags} %s -o -"), "%s"),
        ("%s --pass-pipeline 'builtin.module(convert-func-to-llvm)'", format!("%s {flags}"), "arith.addi"),
    ] {
        let mut client = Client::start();
        assert!(client.open(&format!("// RUN: mlir-opt {old}\n{INDEX_SUM}")).is_empty());
        assert!(!old.contains("convert") || !client.published().is_empty());
        let actions = client.actions(client.text.find(cursor).unwrap());
        let fix = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with("Lower to LLVM")).unwrap();
        assert!(client.apply_action(fix).is_empty());
        assert_eq!(client.text, format!("// RUN: mlir-opt {new}\n{INDEX_SUM}"));
        assert!(client.actions(client.text.find("%s").unwrap()).is_empty());
    }
}

#[test]
fn one_pipeline_serves_all_sections() {
    let text = format!("{INDEX_SUM}// -----\n%0 = ub.poison : i32");
    assert!(suggested(&text).starts_with("convert-arith-to-llvm,convert-ub-to-llvm,convert-func"));
}

#[test]
fn every_pass_is_told_the_index_width_of_the_data_layout() {
    let text = format!("module attributes {{dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}} {{\n{INDEX_SUM}}}");
    assert!(suggested(&text).starts_with("convert-arith-to-llvm{index-bitwidth=32},"));
}

#[test]
fn an_op_that_nothing_lowers_is_named() {
    let ran = run(&["preview", "--suggest", "-"], "func.func @f(%a: f32) {\n  %0 = math.erf %a : f32\n  return\n}");
    assert_eq!((ran.status, &*ran.out), (1, "convert-func-to-llvm\n"));
    assert!(ran.err.starts_with("<stdin>:2:8: error: no previewed pass lowers 'math.erf'"), "{}", ran.err);
    assert!(ran.err.contains("convert-math-to-libm would handle it"), "{}", ran.err);
}

#[test]
fn the_users_own_targets_are_candidates() {
    let ran = run(&["preview", "--suggest", "examples/target/calc.mlir"], "");
    assert!(ran.out.starts_with("calc-to-arith,convert-arith-to-llvm"), "{}", ran.out);
    assert!(ran.status == 1 && ran.err.contains("lowers 'io.print'"), "{}", ran.err);
}

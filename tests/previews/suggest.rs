//! Finding the passes that lower a file.

use super::INDEX_SUM;
use crate::cli::run;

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

//! The four things that users ask of a conversion, and how loudly each is said.

use super::{INDEX_SUM, told, with_run_line};
use crate::cli::findings;

fn finding(passes: &str, text: &str, words: &str) -> String {
    let all: Vec<String> = findings(&["--passes", passes], text).iter().map(told).collect();
    all.iter().find(|told| told.contains(words)).unwrap_or_else(|| panic!("{all:#?}")).clone()
}

#[test]
fn which_op_keeps_this_cast_alive() {
    let cast = finding("convert-arith-to-llvm,reconcile-unrealized-casts", INDEX_SUM, "from ('i64') to ('index')");
    assert!(cast.starts_with("2: hint:") && cast.contains("'func.return' keeps it alive"), "{cast}");
}

#[test]
fn which_pass_made_this_cast() {
    let text = "func.func @f(%a: index) -> index {\n  %b = arith.addi %a, %a : index\n  %c = index.mul %a, %a\n  \
                %d = math.absi %b : index\n  return %c : index\n}";
    let passes = "convert-arith-to-llvm,convert-index-to-llvm";
    assert!(finding(passes, text, "%b became").contains("convert-arith-to-llvm made it: source materialization"));
    assert!(finding(passes, text, "%c became").contains("convert-index-to-llvm made it: source materialization"));
}

#[test]
fn which_pass_would_convert_that_op() {
    assert_eq!(
        finding("convert-func-to-llvm", INDEX_SUM, "'arith.addi' is not converted"),
        "2: hint: 'arith.addi' is not converted
  in convert-func-to-llvm, there is no pattern for it
  convert-arith-to-llvm would handle it"
    );
}

#[test]
fn which_step_of_a_pattern_got_stuck() {
    let config = "allow-unregistered-dialect = true\n[targets.mine]\nlegal = ['new']\nillegal = ['old']\n\
                  renames = { 'old.op' = 'mid.op', 'mid.op' = 'math.cos' }";
    let found = super::targets::check(config, "\"old.op\"() : () -> ()");
    assert_eq!(
        found,
        ["1: error: failed to legalize operation 'old.op' that was explicitly marked illegal
  in mine, its pattern makes 'mid.op', which is stuck: its pattern makes 'math.cos', which is stuck: there is no pattern for it
  convert-math-to-llvm would handle it"]
    );
}

#[test]
fn what_remains_is_a_warning_if_the_result_is_translated() {
    let severities = |text: String| {
        let mut all: Vec<_> =
            findings(&[], text).iter().map(|it| it["severity"].as_str().unwrap().to_owned()).collect();
        all.dedup();
        all
    };
    let translate = "| mlir-translate --mlir-to-llvmir";
    assert_eq!(severities(with_run_line("--convert-arith-to-llvm", INDEX_SUM)), ["hint"]);
    assert_eq!(severities(with_run_line(&format!("--convert-arith-to-llvm {translate}"), INDEX_SUM)), ["warning"]);
    // This pass finds every op of the file legal.
    assert_eq!(severities(with_run_line(&format!("--convert-cf-to-llvm {translate}"), INDEX_SUM)), ["warning"]);
    assert_eq!(severities(with_run_line(&format!("--convert-to-llvm {translate}"), INDEX_SUM)), [""; 0]);
}

#[test]
fn the_preview_stops_at_a_pass_that_it_does_not_know_and_names_it() {
    let found = findings(&[], with_run_line("--convert-arith-to-llvm --cse --convert-func-to-llvm", INDEX_SUM));
    assert_eq!((found.len(), &found[0]["column"]), (1, &47.into()), "{found:?}");
    assert!(told(&found[0]).starts_with("1: info: the preview stops at 'cse'"));
    assert_eq!(findings(&[], with_run_line("--cse", INDEX_SUM)).len(), 0);
}

#[test]
fn a_flood_of_hints_is_cut_short() {
    let text: String = (0..600).map(|n| format!("func.func private @f{n}()\n")).collect();
    let found = findings(&["--passes", "convert-arith-to-llvm"], text);
    assert_eq!(found.len(), 501);
    assert!(told(&found[500]).starts_with("501: hint: more is left"));
}

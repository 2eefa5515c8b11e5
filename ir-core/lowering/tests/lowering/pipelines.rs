//! Reading pipelines, and where they stop.

use lowering::{Cancelled, Ending};

use crate::fixture::{PASSES, analyse, check, run};

const ADD: &str = "func.func @f(%a: i32) -> i32 { %0 = arith.addi %a, %a : i32\n return %0 : i32 }";

/// The text that the error points at, and its message with any notes.
fn error(text: &str) -> (&str, String) {
    let error = PASSES.parse(text).err().unwrap();
    (&text[error.range.bytes()], error.notes.iter().fold(error.message.clone(), |all, note| all + "; " + &note.message))
}

#[test]
fn options_and_nesting_are_read() {
    let text = "builtin.module( func.func(convert-arith-to-llvm{ index-bitwidth=32 }), convert-to-llvm{dynamic filter-dialects={arith,cf}})";
    let steps = PASSES.parse(text).unwrap().steps;
    assert_eq!(steps.iter().map(|step| step.anchors.join(" ")).collect::<Vec<_>>(), ["func.func", ""]);
    assert_eq!(steps[0].options.number("index-bitwidth"), Some(32));
    assert_eq!(steps[1].options.flag("dynamic"), Some(true));
    assert_eq!(steps[1].options.list("filter-dialects").collect::<Vec<_>>(), ["arith", "cf"]);
    let flag = PASSES.parse_flag("convert-func-to-llvm=index-bitwidth=16 use-bare-ptr-memref-call-conv=0").unwrap();
    assert_eq!(flag.options.number("index-bitwidth"), Some(16));
    assert_eq!(flag.options.flag("use-bare-ptr-memref-call-conv"), Some(false));
}

#[test]
fn an_unknown_name_gets_the_nearest_one() {
    let (place, message) = error("cse,convert-airth-to-llvm");
    assert_eq!(place, "convert-airth-to-llvm");
    assert!(message.ends_with("did you mean 'convert-arith-to-llvm'?"), "{message}");
    let (place, message) = error("convert-arith-to-llvm{index-width=32}");
    assert_eq!(place, "index-width");
    assert!(message.ends_with("did you mean 'index-bitwidth'?"), "{message}");
}

#[test]
fn a_malformed_pipeline_is_an_error_at_its_place() {
    assert_eq!(error("convert-arith-to-llvm{index-bitwidth=wide}").0, "index-bitwidth=wide");
    assert_eq!(error("convert-complex-to-llvm{complex-range=full}").0, "complex-range=full");
    assert_eq!(error("func.func(convert-func-to-llvm)").0, "convert-func-to-llvm");
    for text in ["cse{", "cse)", "any(cse", "(", "cse cse", "cse{=}", "cse{}{", "é{"] {
        assert!(PASSES.parse(text).is_err(), "{text}");
    }
}

#[test]
fn a_nested_pass_runs_only_on_its_anchor() {
    check(
        "builtin.module(func.func(convert-arith-to-llvm))",
        "%0 = arith.constant 1 : i8\nfunc.func @f() { %1 = arith.constant 2 : i8\n return }",
        "arith.constant (1 : i8) -> %0: i8
         func.func @f
         llvm.mlir.constant (2 : i8) -> %1: i8
         func.return",
    );
}

#[test]
fn a_pass_that_is_not_previewed_ends_the_pipeline() {
    let run = run("convert-arith-to-llvm,cse,convert-func-to-llvm", ADD);
    assert_eq!(run.preview.ending, Ending::NotPreviewed(1));
    assert_eq!(run.ops(&run.preview.ir)[2..], ["llvm.add %0 %0 -> %1: i32", "func.return %1"]);
}

#[test]
fn patterns_that_we_lack_are_not_guessed() {
    let run = run("convert-to-llvm", r#"%0 = "vector.vscale"() : () -> index"#);
    assert_eq!(run.preview.ending, Ending::NotPreviewed(0));
    assert_eq!(run.errors(), [r#""vector.vscale": cannot preview what convert-to-llvm does to 'vector.vscale'"#]);
}

#[test]
fn an_opaque_op_is_refused_by_name() {
    let run = run("convert-arith-to-llvm", "%0 = mine.make [3] of i32\n");
    assert_eq!(run.preview.ending, Ending::Refused);
    assert!(run.errors()[0].starts_with("mine.make: cannot preview 'mine.make'"), "{:?}", run.errors());
}

#[test]
fn a_run_can_be_cancelled() {
    let (analysis, pipeline) = (analyse(ADD), PASSES.parse("convert-arith-to-llvm").unwrap());
    assert_eq!(document::preview(&analysis, &analysis.sections()[0], &pipeline, &|| true).err(), Some(Cancelled));
}

//! Users' own targets.

use serde_json::Value;

use super::told;
use crate::cli::{Ran, run, run_in};
use crate::configuration::checkout;

const EXAMPLE: &str = include_str!("../../examples/target/mlir-analyzer.toml");
const CALC: &str = include_str!("../../examples/target/calc.mlir");

fn run_with(config: &str, arguments: &[&str], text: &str) -> Ran {
    run_in(checkout(&[("mlir-analyzer.toml", config)]).path(), &[arguments, &["-"]].concat(), text.as_bytes())
}

/// What the first target of the configuration reports.
pub fn check(config: &str, text: &str) -> Vec<String> {
    let name = config.split("[targets.").nth(1).unwrap().split(']').next().unwrap();
    let ran = run_with(config, &["check", "--format", "json", "--passes", name], text);
    assert_eq!(ran.err, "");
    serde_json::from_str::<Vec<Value>>(&ran.out).unwrap().iter().map(told).collect()
}

#[test]
fn the_example_converts_types_one_to_one_to_many_and_to_none() {
    let ran = run(&["preview", "examples/target/calc.mlir"], "");
    assert_eq!((ran.status, &*ran.err), (0, ""));
    for line in [
        "func.func private @record(i32, f32)",
        "func.func @scale(%arg0: f64, %arg1: i32, %arg2: f32) -> f64 {",
        "%0 = builtin.unrealized_conversion_cast %arg0 : f64 to !calc.real",
        "%3 = arith.mulf %arg0, %2 : f64",
        "call @record(%arg1, %arg2) : (i32, f32) -> ()",
    ] {
        assert!(ran.out.contains(line), "{line} is not in {}", ran.out);
    }
}

#[track_caller]
fn fails_for_want_of(kind: &str, line: usize, why: &str) {
    let config = EXAMPLE.replace(&format!("\n{kind} = "), "\n# ");
    let found = check(&config, CALC);
    assert_eq!(found.len(), 1, "{found:#?}");
    assert!(
        found[0].starts_with(&format!("{line}: error: failed to legalize unresolved materialization")),
        "{found:?}"
    );
    let cause = format!("{kind} materialization: {why}\n  the type converter has no {kind} materialization for it");
    assert!(found[0].ends_with(&cause), "{found:?}");
    assert_eq!(run_with(&config, &["preview"], CALC).status, 1);
}

#[test]
fn a_target_fails_for_want_of_an_argument_materialization() {
    fails_for_want_of("argument", 9, "%x became 'f64', and an unregistered op still needs it as '!calc.real'");
}

#[test]
fn a_target_fails_for_want_of_a_source_materialization() {
    fails_for_want_of("source", 13, "%sum became 'f64', and an unregistered op still needs it as '!calc.real'");
}

#[test]
fn a_target_fails_for_want_of_a_target_materialization() {
    fails_for_want_of("target", 12, "%factor is still '!calc.real', and 'arith.mulf' needs it as 'f64'");
}

#[test]
fn a_materialization_can_build_an_op_of_the_users_own() {
    let config = EXAMPLE.replace("source = \"builtin.unrealized_conversion_cast\"", "source = \"calc.wrap\"");
    assert!(run_with(&config, &["preview"], CALC).out.contains("\"calc.wrap\"(%4) : (f64) -> !calc.real"));
}

#[test]
fn an_opaque_rule_gives_verdicts_and_casts_but_no_ir() {
    let text = CALC.replace("calc.add", "calc.hypot");
    assert!(check(EXAMPLE, &text).iter().any(|it| it.starts_with("13: hint: a cast from ('f64') to ('!calc.real')")));
    let stuck = check(&EXAMPLE.replace(", \"math\"]", "]"), &text);
    assert!(stuck[0].starts_with("13: error:") && stuck[0].contains("makes 'math.sqrt', which is stuck"), "{stuck:?}");
    let ran = run_with(EXAMPLE, &["preview"], &text);
    assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains(":13:10: error: the IR after"), "{}", ran.err);
    let ran = run_with(EXAMPLE, &["check", "--passes", "calc-to-arith,convert-to-llvm"], &text);
    assert!(ran.out.contains("the preview stops before convert-to-llvm"), "{}", ran.out);
}

#[test]
fn a_target_is_recommended_for_the_ops_that_it_handles() {
    let ran = run_with(EXAMPLE, &["check", "--format", "concise", "--passes", "convert-arith-to-llvm"], CALC);
    assert!(ran.out.contains("12:13: note: calc-to-arith would handle it"), "{}", ran.out);
}

#[test]
fn an_unconvertible_type_is_named() {
    let found = check(EXAMPLE, "func.func private @f(!calc.rational)");
    assert!(found[0].contains("error") && found[0].contains("'!calc.rational' cannot be converted"), "{found:?}");
}

#[test]
fn the_mode_and_the_lists_decide_what_is_an_error() {
    let text = "func.func @f() {\n  %0 = arith.constant 1 : i8\n  return\n}\nfunc.func private @g()";
    let errors = |body: &str| {
        let found = check(&format!("[targets.mine]\n{body}"), text);
        found.iter().filter_map(|it| it.split_once(": error")?.0.parse().ok()).collect::<Vec<u32>>()
    };
    assert_eq!(errors("legal = ['builtin', 'func']"), [0; 0]);
    assert_eq!(errors("legal = ['builtin', 'func']\nmode = 'full'"), [2]);
    assert_eq!(errors("legal = ['builtin', 'func']\nother-ops = 'illegal'"), [2]);
    assert_eq!(errors("illegal = ['arith']\nmode = 'analysis'"), [0; 0]);
    assert_eq!(errors("illegal = ['arith']\nrecursively-legal = ['func.func']"), [0; 0]);
    assert_eq!(errors("legal-if-types-are = ['arith']\ntypes = [{ from = 'i$n', to = 'i64' }]"), [2]);
}

#[test]
fn a_bad_target_is_an_error_at_its_place_with_the_nearest_name() {
    for (line, wanted) in [
        ("legal = ['arith.adi']", ":2:10: the dialect 'arith' has no op 'arith.adi'; did you mean 'arith.addi'?"),
        ("illegal = ['artih']", ":2:12: the dialect 'artih' is not loaded; did you mean 'arith'?"),
        ("renames = { 'arith.addi' = 'llvm.ad' }", ":2:28: the dialect 'llvm' has no op 'llvm.ad'; did you mean"),
        ("illegl = []", "did you mean `illegal`?"),
        ("mode = 'ful'", "did you mean `full`?"),
        ("types = [{ from = 'tensor<', to = 'i1' }]", ":2:19: 'tensor<' is not a type"),
        ("types = [{ from = 'tuple<$all>', to = '$al' }]", ":2:39: 'tuple<$all>' has no variable $al; did you mean"),
        ("legal = ['cf']\nillegal = ['cf']", ":3:12: 'cf' is in two lists"),
        ("[[overrides]]\npaths = []\npasses = 'mine,mien'", ":4:16: 'mien' does not refer to a registered pass"),
    ] {
        let ran = run_with(&format!("[targets.mine]\n{line}"), &["check"], "");
        assert!(ran.status == 2 && ran.err.contains(wanted), "{line}: {}", ran.err);
    }
}

//! `expected-*` comments, in `check` and in the editor.

use crate::cli::findings;
use crate::client::Client;

const VERIFY: &str = "// RUN: mlir-opt %s -split-input-file -verify-diagnostics\n";
const UNDEFINED: &str = "func.func @f() -> i32 {\n  return %x : i32\n}\n";
const REDEFINED: &str = "func.func private @f()\nfunc.func private @f()\n";

/// `LINE code` of each error and warning.
pub fn faults(text: &str) -> Vec<String> {
    let found = findings(&[], text).into_iter().filter(|it| it["severity"] == "error" || it["severity"] == "warning");
    found.map(|it| format!("{} {}", it["line"], it["code"].as_str().unwrap())).collect()
}

#[track_caller]
pub fn assert_faults(text: &str, wanted: &[&str]) {
    assert_eq!(faults(text), wanted, "in\n{text}");
}

#[test]
fn every_form_can_be_met() {
    for body in [
        "  return %x : i32 // expected-error {{undeclared SSA}}",
        "  // expected-error@+2{{undeclared}}\n\n  return %x : i32",
        "  return %x : i32\n  // expected-error @-1 {{undeclared}}  ",
        "  // expected-error @below {{undeclared}}\n  // expected-error @below {{SSA}}\n  return %x : i32",
        "  return %x : i32\n  // expected-error @above {{SSA}}\n  // expected-error @above {{undeclared}}",
        "  // expected-error-re @below {{use of {{[a-z]+}} SSA}}\n  return %x : i32",
        "  // expected-error @unknown {{undeclared}}\n\n  return %x : i32",
    ] {
        let text = format!("{VERIFY}func.func @f() -> i32 {{\n{body}\n}}\n");
        assert_faults(&text, &[]);
        assert_faults(&text.replace('\n', "\r\n"), &[]);
    }
}

#[test]
fn another_line_text_or_severity_does_not_meet_an_error() {
    for comment in ["error @+2 {{undeclared}}", "error @+1 {{other}}", "warning @+1 {{SSA}}", "error-re @+1 {{u.e}}"] {
        let text = format!("{VERIFY}func.func @f() -> i32 {{\n  // expected-{comment}\n  return %x : i32\n}}\n");
        assert_faults(&text, &["4 undefined-value"]);
    }
}

#[test]
fn an_unmet_expectation_is_an_error_only_where_all_checks_are_known() {
    let file =
        |run: &str, op: &str| format!("{run}// expected-remark @below {{{{x}}}}\nfunc.func private @f()\n{op}\n");
    assert_faults(&file(VERIFY, ""), &["2 unmet-expectation"]);
    assert_faults(
        &file("// RUN: mlir-opt %s -verify-diagnostics -convert-func-to-llvm\n", ""),
        &["2 unmet-expectation"],
    );
    for run in [
        "",
        "// RUN: mlir-opt %s\n",
        "// RUN: my-opt %s -verify-diagnostics\n",
        "// RUN: mlir-opt %s -verify-diagnostics -cse\n",
        "// RUN: mlir-opt %s -verify-diagnostics -convert-func-to-llvm -test-anything\n",
        "// RUN: mlir-opt %s -verify-diagnostics %more_flags\n",
        "// RUN: not mlir-opt %s -verify-diagnostics\n",
    ] {
        assert_faults(&file(run, ""), &[]);
    }
    let lenient = "// RUN: mlir-opt %s -verify-diagnostics -allow-unregistered-dialect\n";
    assert_faults(&file(lenient, "my.op"), &[]);
    assert_faults(&file(lenient, "func.func private @g(i1 {my.attribute})"), &[]);
    assert_faults(&file(lenient, "func.func private @g() attributes {my.attribute}"), &[]);
    assert_faults(&file(lenient, "// -----\nmy.op").replace("%s", "%s -split-input-file"), &["2 unmet-expectation"]);
}

#[test]
fn errors_that_mlir_never_reaches_are_not_shown() {
    let typo = "func.func @g() {\n  arith.adi\n}\n";
    let expected = "func.func @h() {\n  // expected-error @+1 {{is unknown}}\n  arith.sbi\n}\n";
    assert_faults(&format!("{VERIFY}{expected}{typo}{REDEFINED}"), &[]);
    assert_faults(&format!("{VERIFY}{typo}{expected}"), &["3 unknown-operation"]);
    assert_faults(&format!("{VERIFY}{expected}// -----\n{typo}"), &["8 unknown-operation"]);

    // Functions are verified apart, and only after all are parsed.
    let wrong = |name: &str, note: &str| format!("func.func @{name}() -> i1 {{\n  return {note}\n}}\n");
    let expected = wrong("a", "// expected-error {{has 0 operands}}");
    assert_faults(&format!("{VERIFY}{expected}{}", wrong("b", "")), &["6 invalid-operation"]);
    assert_faults(&format!("{VERIFY}{expected}{typo}"), &["6 unknown-operation"]);
    assert_faults(&format!("{VERIFY}{expected}{REDEFINED}"), &[]);
}

#[test]
fn a_file_is_read_as_its_run_lines_read_it() {
    let expecting = UNDEFINED.replace("i32\n}", "i32 // expected-error {{undeclared}}\n}");
    assert_faults(&expecting, &[]);
    assert_faults(&format!("// RUN: mlir-opt %s | FileCheck %s\n{expecting}"), &["3 undefined-value"]);

    let twice = REDEFINED.replacen('\n', "\n// -----\n", 1);
    assert_faults(&twice, &[]);
    assert_faults(&format!("// RUN: mlir-opt %s\n{twice}"), &["4 redefinition"]);
    assert_faults(&format!("// RUN: mlir-opt %s %{{flags}}\n{twice}"), &[]);
    let own_marker = "// RUN: mlir-opt %s -split-input-file='// ====='\n";
    assert_faults(&format!("{own_marker}{twice}"), &["4 redefinition"]);
    assert_faults(&format!("{own_marker}{}", twice.replace("-----", "=====")), &[]);
}

#[test]
fn the_editor_follows_edits_of_expectations_ops_and_run_lines() {
    let mut client = Client::start();
    let codes = |found: Vec<serde_json::Value>| found.iter().map(|it| it["code"].to_string()).collect::<String>();
    assert_eq!(codes(client.open(&format!("{VERIFY}{UNDEFINED}"))), "\"undefined-value\"");
    assert_eq!(codes(client.replace("  return", "  // expected-error @+1 {{undeclared}}\n  return")), "");
    assert_eq!(codes(client.replace("func.func", "\n\nfunc.func")), "");
    let unmet = client.replace("@f()", "@f(%x: i32)");
    assert_eq!(client.quote(&unmet[0]["range"]), "5: expected-error @+1 {{undeclared}}");
    assert_eq!(unmet[0]["message"], "expected error \"undeclared\" was not produced");
    assert_eq!(codes(client.replace("  // exp", "  my.op\n  // exp")), "\"unknown-dialect\"");
    assert_eq!(codes(client.replace("  my.op\n", "")), "\"unmet-expectation\"");
    assert_eq!(codes(client.replace("%s", "%s -cse")), "");
}

#[test]
fn the_quick_fix_writes_mlirs_words_and_notes() {
    let fixed = |text: &str| {
        let mut client = Client::start();
        let found = client.open(text);
        let actions = client.all_actions(client.offset(&found[0]["range"]["start"]));
        let action = actions.iter().find(|it| it["title"] == "Add expected-error for this diagnostic").unwrap();
        assert!(client.apply_action(action).is_empty());
        client.text.clone()
    };
    let wanted = "// expected-note @below {{see existing symbol definition here}}\nfunc.func private @f()\n\
        // expected-error @below {{redefinition of symbol named 'f'}}\nfunc.func private @f()\n";
    assert_eq!(fixed(&format!("{VERIFY}{REDEFINED}")), format!("{VERIFY}{wanted}"));
    let wanted = "  // expected-error @below {{use of undeclared SSA value name}}\r\n  return";
    assert!(fixed(&UNDEFINED.replace('\n', "\r\n")).contains(wanted));
}

//! Conversion previews and OpenMP lowering, in the editor and on the command line.

use serde_json::Value;

use crate::cli::{findings, run};
use crate::client::Client;

const RUN_LINE: &str = "// RUN: mlir-opt %s --split-input-file --convert-cf-to-llvm\n";
const STUCK: &str = "failed to legalize operation 'cf.br' that was explicitly marked illegal";
const BRANCH: &str = "func.func @f(%x: !t) -> !t {
  cf.br ^next(%x : !t)
^next(%y: !t):
  return %y : !t
}
";

fn stuck_branch() -> String {
    format!("!t = tensor<2xf32>\n{BRANCH}")
}

fn expect_error(client: &Client, found: &[Value], place: &str, words: &str) {
    assert_eq!(found.len(), 1, "{found:?}");
    assert_eq!((client.quote(&found[0]["range"]).as_str(), &found[0]["severity"]), (place, &1.into()));
    assert!(found[0]["message"].as_str().unwrap().contains(words), "{found:?}");
}

/// A preview's findings come in a second message about the same version.
fn expect_preview_error(client: &mut Client, place: &str) {
    let found = client.published();
    expect_error(client, &found, place, STUCK);
}

#[test]
fn a_preview_follows_the_run_line_and_the_edits_under_it() {
    let mut client = Client::start();
    assert!(client.open(&stuck_branch()).is_empty());
    assert!(client.edit(0..0, RUN_LINE).is_empty());
    expect_preview_error(&mut client, "4: cf.br");
    assert!(client.replace("func.func", "// -----\n!t = tensor<4xi8>\nfunc.func").is_empty());
    expect_preview_error(&mut client, "6: cf.br");
    assert!(client.replace("convert-cf-to-llvm", "cse").is_empty());
    assert!(client.replace("cse", "convert-cf-to-llvm").is_empty());
    expect_preview_error(&mut client, "6: cf.br");
}

#[test]
fn one_edit_each_brings_a_verifier_a_target_region_and_a_legalization_error() {
    let kernel = "llvm.func @g() {\n  omp.target nowait {\n    omp.terminator\n  }\n  llvm.return\n}\n";
    let mut client = Client::start();
    assert!(client.open(&format!("// RUN: mlir-translate --mlir-to-llvmir %s\n{kernel}")).is_empty());
    let teams = "omp.teams {\n      omp.terminator\n    }\n    ";
    let found = client.replace("omp.terminator", &format!("{teams}{teams}omp.terminator"));
    expect_error(&client, &found, "3: omp.target", "target containing multiple 'omp.teams' nested ops");
    assert!(client.replace(&teams.repeat(2), "").is_empty());

    let found = client.replace("omp.terminator", "omp.taskwait nowait\n    omp.terminator");
    expect_error(&client, &found, "4: omp.taskwait", "not yet implemented: Unhandled clause nowait");
    assert!(client.replace("omp.taskwait nowait\n    ", "").is_empty());

    assert!(client.open(&format!("{RUN_LINE}!t = i32\n{BRANCH}{kernel}")).is_empty());
    assert!(client.replace("i32", "tensor<2xf32>").is_empty());
    expect_preview_error(&mut client, "4: cf.br");
    assert!(client.replace("tensor<2xf32>", "i32").is_empty());
}

#[test]
fn check_takes_passes_from_the_flag_or_else_the_run_line() {
    let lines = |flags: &[&str], text: String| {
        findings(flags, text)
            .iter()
            .filter(|it| it["severity"] == "error")
            .map(|it| it["line"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(lines(&[], stuck_branch()), [0; 0]);
    assert_eq!(lines(&["--passes", "convert-cf-to-llvm"], stuck_branch()), [3]);
    assert_eq!(lines(&[], format!("{RUN_LINE}{}", stuck_branch())), [4]);
    assert_eq!(lines(&["--passes", "convert-arith-to-llvm"], format!("{RUN_LINE}{}", stuck_branch())), [0; 0]);
}

#[test]
fn an_op_that_cannot_be_read_is_named_as_the_reason_for_no_preview() {
    let flags = ["--allow-unregistered-dialect", "--passes", "convert-cf-to-llvm"];
    let found = findings(&flags, "my.first\nmy.second");
    assert_eq!((found.len(), &found[0]["severity"], &found[0]["code"]), (1, &"info".into(), &"not-previewed".into()));
    let ran = run(&[&["preview", "-"], &flags[..]].concat(), "my.first\nmy.second");
    assert!(ran.status == 2 && ran.err.contains("'my.second'"), "{}", ran.err);
}

#[test]
fn preview_prints_the_converted_example() {
    let ran = run(&["preview", "examples/lowering.mlir"], "");
    assert_eq!((ran.status, &*ran.err), (0, ""));
    assert!(["llvm.func", "llvm.icmp", "llvm.cond_br"].iter().all(|op| ran.out.contains(op)), "{}", ran.out);
    assert!(!["arith.", "cf.", "func.", "_cast"].iter().any(|op| ran.out.contains(op)), "{}", ran.out);
}

#[test]
fn preview_says_where_a_pass_fails() {
    let ran = run(&["preview", "--passes", "convert-cf-to-llvm", "-"], stuck_branch());
    assert_eq!((ran.status, &*ran.out), (1, ""));
    assert!(ran.err.starts_with(&format!("<stdin>:3:3: error: {STUCK}")), "{}", ran.err);
}

#[test]
fn preview_needs_passes_that_it_can_run() {
    assert_eq!(run(&["preview", "-"], "").status, 2);
    let ran = run(&["preview", "--passes", "canonicalize", "-"], "");
    assert!(ran.status == 2 && ran.err.contains("'canonicalize'"), "{}", ran.err);
}

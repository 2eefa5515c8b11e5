//! Dumps and lit tests under edits.

use document::{Analysis, Document, Project, RunLines, Settings};
use fastrand::Rng;
use ir::TextRange;

use crate::mutation::seeds;
use crate::random_edits::edit_and_compare;
use crate::toolkit;

const BANNER: &str = "// -----// IR Dump After X (x) //----- //\n";
const FUNCTION: &str = "func.func @f(%a: i32) {\n  %b = arith.addi %a, %a : i32\n  call @g() : () -> ()\n  return\n}\n";

/// Half of the edits are at the start of a line.
fn edit_at_random(text: &str, settings: &Settings, fragments: &[&str], check: impl Fn(&Document, &Analysis)) {
    let choose = |rng: &mut Rng, text: &str| {
        let anywhere = rng.usize(..=text.len());
        let start = if rng.bool() { anywhere } else { text[..anywhere].rfind('\n').map_or(0, |at| at + 1) };
        let end = text.len().min(start + rng.choice([0, 0, 1, 2, 50]).unwrap());
        (TextRange::new(start as u32, end as u32), rng.choice(fragments).unwrap().to_string())
    };
    let check = |live: &Document| check(live, &Analysis::new(toolkit(), settings.clone(), &live.text().to_string()));
    seeds().for_each(|seed| edit_and_compare(&mut Rng::with_seed(seed), seed, text, settings.clone(), choose, check));
}

#[test]
fn an_edited_dump_equals_a_fresh_one() {
    let module = "#a = 1\nmodule {\n  func.func private @g()\n}\n";
    let text =
        format!("log\n{BANNER}{FUNCTION}\nlog {{\n{BANNER}{module}\n{module}// -----\n{FUNCTION}{BANNER}{FUNCTION}");
    let fragments = ["", "", "\n", "\r", "}", "\n}", "{", " ", "x", BANNER, "// -----\n", "// IR Dump ", "module {\n"];
    edit_at_random(&text, &Settings::default(), &fragments, |live, fresh| {
        let kinds = |analysis: &Analysis| analysis.sections().iter().map(|it| it.kind()).collect::<Vec<_>>();
        assert_eq!(kinds(live.analysis()), kinds(fresh));
    });
}

#[test]
fn an_edit_in_a_dump_costs_only_its_line() {
    let text = format!("{BANNER}{FUNCTION}\nlog\n").repeat(3);
    let mut document = Document::new(toolkit(), Settings::default(), &text);
    let work = document.edit(TextRange::at(text.rfind("addi").unwrap() as u32, 4), "muli");
    assert_eq!((work.sections_rebuilt, work.ops_parsed), (0, 1));
}

#[test]
fn an_edited_lit_test_gets_the_verdict_of_a_fresh_one() {
    let run = "// RUN: mlir-opt %s -split-input-file -verify-diagnostics | FileCheck %s\n";
    let settings = Project::new(toolkit()).setup_for(&RunLines::new(run)).settings;
    let expectation = "// expected-error @below {{valid function}}\n";
    let expecting = FUNCTION.replace("  call", &format!("{expectation}  call"));
    let text = format!("// CHECK: [[A:.*]]\n{expecting}// -----\n// CHECK: [[A]]\n{expecting}func.func private @g()\n");
    let fragments = ["", "", "\n", "\r", "x", "}}", "my.op\n", expectation, "// CHECK x.y\n", "[[B]]", "//"];
    edit_at_random(&text, &settings, &fragments, |live, fresh| {
        let verdict = |analysis: &Analysis| analysis.unexpected(live.text(), analysis.diagnostics());
        assert_eq!(verdict(live.analysis()), verdict(fresh), "in\n{}", live.text());
    });
}

//! What RUN lines add to the user's flags.

use document::{Project, RunLines, Setup};
use ir::TextRange;
use ropey::Rope;

use crate::toolkit;

fn setup(commands: &str) -> Setup {
    let text: String = commands.lines().map(|line| format!("// RUN: {line}\r\n")).collect();
    Project::new(toolkit()).setup_for(&RunLines::new(&text))
}

fn passes(commands: &str) -> Vec<String> {
    let steps = setup(commands).pipeline.into_iter().flat_map(|pipeline| pipeline.steps);
    steps.take_while(|step| step.pass.is_some()).map(|step| step.name).collect()
}

const BOTH: [&str; 2] = ["convert-arith-to-llvm", "convert-cf-to-llvm"];

#[test]
fn passes_come_from_flags_or_a_pipeline() {
    for command in [
        "mlir-opt -split-input-file %s -convert-arith-to-llvm='index-bitwidth=32' \\\n --convert-cf-to-llvm -o - | FileCheck %s",
        "my-opt < %s --convert-arith-to-llvm 2>&1|my-opt --mlir-print-op-generic --convert-cf-to-llvm",
        "mlir-opt %s -pass-pipeline=\"builtin.module(func.func(convert-arith-to-llvm{index-bitwidth=32}), convert-cf-to-llvm)\"",
        "mlir-opt %s\nrm -f %t && mlir-opt %s --pass-pipeline 'any(convert-arith-to-llvm,convert-cf-to-llvm)'",
    ] {
        assert_eq!(passes(command), BOTH, "{command}");
    }
}

#[test]
fn passes_end_at_anything_that_might_change_the_ir() {
    for between in ["--canonicalize", "--my-own-pass", "%{more}", "| sed s/a/b/ | mlir-opt"] {
        assert_eq!(passes(&format!("mlir-opt %s --convert-arith-to-llvm {between} --convert-cf-to-llvm")), BOTH[..1]);
    }
    assert!(passes("mlir-opt %t/other.mlir --convert-arith-to-llvm").is_empty());
    assert!(passes("not mlir-opt %s --convert-arith-to-llvm").is_empty());
}

#[test]
fn only_a_file_that_is_translated_as_it_is_counts_as_meant_for_translation() {
    assert!(setup("mlir-translate -mlir-to-llvmir -split-input-file %s | FileCheck %s").settings.translate);
    assert!(setup("mlir-opt %s | mlir-translate --mlir-to-llvmir").settings.translate);
    assert!(!setup("mlir-opt %s --convert-to-llvm | mlir-translate --mlir-to-llvmir").settings.translate);
    assert!(!setup("mlir-translate --mlir-to-cpp %s").settings.translate);
}

#[test]
fn a_flag_that_is_turned_off_does_not_count() {
    assert!(setup("mlir-opt -allow-unregistered-dialect=true %s").settings.allow_unregistered_dialects);
    assert!(!setup("mlir-opt -allow-unregistered-dialect=false %s").settings.allow_unregistered_dialects);
}

#[test]
fn a_quote_that_is_left_open_ends_with_its_line() {
    let text = "// RUN: mlir-opt \"--unheard-of";
    let lines = RunLines::new(text);
    let warning = lines.placed(&Project::new(toolkit()).setup_for(&lines).warnings).next().unwrap();
    assert_eq!(&text[warning.range.bytes()], "unheard-of");
}

#[test]
fn late_and_long_lines_are_not_read() {
    let allows = |before: String| {
        setup(&(before + "mlir-opt -allow-unregistered-dialect %s")).settings.allow_unregistered_dialects
    };
    assert!(allows("true\n".repeat(255)) && !allows("true\n".repeat(256)));
    assert!(allows("true; ".repeat(10_000)) && !allows("true; ".repeat(11_000)));
}

#[test]
fn following_edits_equals_reading_afresh() {
    let long = "x".repeat(5000);
    let pieces = ["// RUN: a", "RUN:", "RU", "N:", "//", " ", "\n", "\n", "é", "", long.as_str()];
    let (mut random, mut text) = (fastrand::Rng::with_seed(1), String::new());
    let mut lines = RunLines::new(&text);
    for _ in 0..1500 {
        // Edits fall near a line's start more often than chance would have it.
        let anywhere = text.floor_char_boundary(random.usize(..=text.len()));
        let start = text.floor_char_boundary(text[..anywhere].rfind('\n').unwrap_or(0) + random.usize(..9));
        let end = text.floor_char_boundary(start + [0, 0, 0, 1, 3, 6000][random.usize(..6)]);
        let new = pieces[random.usize(..pieces.len())];
        text.replace_range(start..end, new);
        lines.edit(&Rope::from_str(&text), TextRange::new(start as u32, end as u32), new.len());
        assert_eq!(lines, RunLines::new(&text));
    }
}

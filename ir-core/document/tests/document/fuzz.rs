//! No text makes a parser, a verifier, a printer or a pass panic. Each seed tries a few changed fixtures.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use dialects::Toolkit;
use document::{Analysis, Project, RunLines, Settings};
use fastrand::Rng;
use ir::DialectSource;
use syntax::PrintOptions;
use tablegen::Source;

use crate::mutation::{mutated, seeds};
use crate::{fixtures, settings, toolkit};

const TRIES_PER_SEED: usize = 10;
const TOY: &str = include_str!("toy.td");
const TOY_USE: &str = include_str!("toy.mlir");

/// All inputs are tried, so that one run shows every fault.
fn fuzz(samples: &[String], run: impl Fn(&str)) {
    let mut faults = 0;
    for mut rng in seeds().map(Rng::with_seed) {
        for _ in 0..TRIES_PER_SEED {
            let sample = rng.choice(samples).unwrap();
            let text = mutated(&mut rng, sample);
            if catch_unwind(AssertUnwindSafe(|| run(&text))).is_err() {
                eprintln!("on this text:\n{text}\n");
                faults += 1;
            }
        }
    }
    assert_eq!(faults, 0);
}

fn sections() -> Vec<String> {
    let files = fixtures::files().into_iter().map(|path| std::fs::read_to_string(path).unwrap());
    files.flat_map(|text| text.split("// -----").map(str::to_owned).collect::<Vec<_>>()).collect()
}

fn analyse_whole(toolkit: Arc<Toolkit>, text: &str) -> Analysis {
    Analysis::new(toolkit, Settings { keep_payloads: true, ..settings() }, text)
}

fn printed(analysis: &Analysis, generic: bool) -> Vec<String> {
    let options = PrintOptions { generic };
    let print = |it: &document::Section| {
        syntax::print(it.cx(), &analysis.toolkit().syntax, it.ir(), it.ir().top_module(), options).ok()
    };
    analysis.sound_sections().filter_map(print).collect()
}

fn check_and_print(toolkit: Arc<Toolkit>, text: &str) {
    let analysis = analyse_whole(toolkit, text);
    let _ = [false, true].map(|generic| printed(&analysis, generic));
}

#[test]
fn custom_form() {
    fuzz(&sections(), |text| check_and_print(toolkit(), text));
}

/// It lets through to the verifiers what no custom parser would.
#[test]
fn generic_form() {
    let generic: Vec<_> = sections().iter().flat_map(|text| printed(&analyse_whole(toolkit(), text), true)).collect();
    fuzz(&generic, |text| check_and_print(toolkit(), text));
}

#[test]
fn previews() {
    let project = Project::new(toolkit());
    let pipelines = ["lower-affine,convert-scf-to-cf,convert-to-llvm", "convert-scf-to-openmp,convert-openmp-to-llvm"];
    let pipelines = pipelines.map(|passes| project.passes().parse(passes).unwrap());
    let mut samples = sections();
    samples.retain(|text| analyse_whole(toolkit(), text).diagnostics().is_empty());
    fuzz(&samples, |text| {
        let analysis = analyse_whole(toolkit(), text);
        for section in analysis.sound_sections() {
            pipelines.iter().for_each(|passes| drop(document::preview(&analysis, section, passes, &|| false)));
        }
    });
}

#[test]
fn run_lines() {
    let project = Project::new(toolkit());
    let samples = [
        "// RUN: mlir-opt %s -split-input-file --convert-func-to-llvm='index-bitwidth=32' \\\n// RUN: | FileCheck %s\n",
        "// RUN: not mlir-opt --pass-pipeline=\"builtin.module(func.func(convert-arith-to-llvm{index-bitwidth=8}))\"\n",
        "// RUN: mlir-translate --mlir-to-llvmir %s 2>&1 | FileCheck --check-prefixes=A,B %s\n// A-NEXT: [[X:%.*]] {{a}}\n",
    ];
    fuzz(&samples.map(str::to_owned), |text| {
        Analysis::new(toolkit(), project.setup_for(&RunLines::new(text)).settings, text).diagnostics();
    });
}

/// The dialect that a `.td` text defines, beside the bundled ones.
fn toolkit_with(text: &str) -> Arc<Toolkit> {
    let prelude = || Source::new("prelude.td", include_str!("../../../ods/tests/import/prelude.td"));
    let output = tablegen::read(Source::new("toy.td", text), &[], &mut |_| Some(prelude()));
    let dialects = ods::import(&[&output.records], ods::Origins::Keep).dialects.into_iter();
    Toolkit::with_dialects(dialects.map(|it| (it.spec.name.clone(), Arc::new(it) as Arc<dyn DialectSource>)))
}

#[test]
fn tablegen() {
    let analysis = analyse_whole(toolkit_with(TOY), TOY_USE);
    assert_eq!((analysis.diagnostics(), analysis.unchecked_ops()), (Vec::new(), 0));
    fuzz(&[TOY.to_owned()], |text| check_and_print(toolkit_with(text), TOY_USE));
}

/// The `[{ }]` literals of the sample are its assembly formats and C++ snippets.
#[test]
fn formats_and_snippets() {
    let literals = TOY.split("[{").skip(1).map(|rest| rest.split("}]").next().unwrap().to_owned());
    for literal in literals {
        fuzz_literal(&literal);
    }
}

fn fuzz_literal(literal: &str) {
    for mut rng in seeds().step_by(4).map(Rng::with_seed) {
        let text = TOY.replace(literal, &mutated(&mut rng, literal));
        let outcome = catch_unwind(AssertUnwindSafe(|| check_and_print(toolkit_with(&text), TOY_USE)));
        assert!(outcome.is_ok(), "on this text:\n{text}");
    }
}

//! No text makes a parser, a verifier, a printer or a pass panic. Each seed tries a few changed samples of each target.

use std::panic::catch_unwind;

use fastrand::Rng;

use crate::fixtures;
use crate::mutation::seeds;
use crate::targets::*;

/// All inputs are tried, so that one run shows every fault.
fn fuzz(Target { samples, mutate, run }: Target, tries_per_seed: usize) {
    let (samples, mut faults) = (samples(sections(fixtures::files())), 0);
    for mut rng in seeds().map(Rng::with_seed) {
        for _ in 0..tries_per_seed {
            let sample = rng.choice(&samples).unwrap();
            let text = mutate(&mut rng, sample);
            if catch_unwind(|| run(&text)).is_err() {
                eprintln!("on this text:\n{text}\n");
                faults += 1;
            }
        }
    }
    assert_eq!(faults, 0);
}

#[test]
fn mlir() {
    fuzz(MLIR, 20);
}

#[test]
fn previews() {
    fuzz(PREVIEWS, 4);
}

#[test]
fn run_lines() {
    fuzz(RUN_LINES, 10);
}

#[test]
fn tablegen() {
    let analysis = analyse_whole(toolkit_with(TOY), TOY_USE);
    assert_eq!((analysis.diagnostics(), analysis.unchecked_ops()), (Vec::new(), 0));
    fuzz(TABLEGEN, 10);
}

#[test]
fn snippets() {
    fuzz(SNIPPETS, 2);
}

#[test]
fn formats() {
    fuzz(FORMATS, 2);
}

#[test]
fn edits() {
    fuzz(EDITS, 4);
}

//! Runs the target that `TARGET` names under libFuzzer, in the current folder.
//!
//! The first run fills `corpus/` from the fixtures. A panic does not end the run: `panics/` gets the shortest input for
//! each place in the code.

#![no_main]
#![allow(dead_code, reason = "the modules belong to the tests and the server, which use the rest of them")]

#[path = "../ir-core/document/tests/document/common.rs"]
mod common;
#[path = "../server/src/ide/format/mod.rs"]
mod format;
#[path = "../ir-core/document/tests/document/mutation.rs"]
mod mutation;
#[path = "../ir-core/document/tests/document/state.rs"]
mod state;
#[path = "../ir-core/document/tests/document/targets.rs"]
mod targets;

use std::path::Path;
use std::sync::{LazyLock, Mutex};
use std::{fs, panic};

use fastrand::Rng;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};
use targets::Target;

static TARGET: LazyLock<Target> = LazyLock::new(|| match &*std::env::var("TARGET").unwrap_or_default() {
    "mlir" => targets::MLIR,
    "tablegen" => targets::TABLEGEN,
    "formats" => targets::FORMATS,
    "snippets" => targets::SNIPPETS,
    "run-lines" => targets::RUN_LINES,
    "edits" => targets::EDITS,
    "previews" => targets::PREVIEWS,
    "formatter" => Target { samples: |sections| sections, mutate: mutation::mutated, run: format_twice },
    other => panic!("'{other}' is not a target"),
});

/// The place and the message of the last panic.
static PANIC: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

fn format_twice(text: &str) {
    let edits = |text: &str| format::format_text(&common::toolkit(), common::settings(), text);
    let mut formatted = text.to_owned();
    edits(text).iter().rev().for_each(|(range, new)| formatted.replace_range(range.bytes(), new));
    assert_eq!(formatted.replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
    assert_eq!(edits(&formatted), []);
}

fn start() {
    if fs::read_dir("corpus").is_ok_and(|mut files| files.next().is_none()) {
        let files = common::fixtures_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../ir-core/document"));
        for (number, sample) in (TARGET.samples)(targets::sections(files)).iter().enumerate() {
            fs::write(format!("corpus/sample-{number}"), sample).unwrap();
        }
    }
    fs::create_dir_all("panics").unwrap();
    panic::set_hook(Box::new(|panic| {
        *PANIC.lock().unwrap() = (panic.location().unwrap().to_string().replace(['/', ':'], "-"), panic.to_string());
    }));
}

fn run(text: &str) -> Corpus {
    if panic::catch_unwind(|| (TARGET.run)(text)).is_ok() {
        return Corpus::Keep;
    }
    let (place, message) = &*PANIC.lock().unwrap();
    let path = format!("panics/{place}");
    if !fs::metadata(&path).is_ok_and(|known| known.len() <= text.len() as u64) {
        eprintln!("{message}");
        fs::write(path, text).unwrap();
    }
    Corpus::Reject
}

fuzz_target!(init: start(), |data: &[u8]| -> Corpus { run(&String::from_utf8_lossy(data)) });

// Changes to bytes alone seldom get past a parser.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    if rng.u8(..3) == 0 {
        return fuzzer_mutate(data, size, max_size);
    }
    let text = (TARGET.mutate)(&mut rng, &String::from_utf8_lossy(&data[..size]));
    let size = text.len().min(max_size);
    data[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
});

//! Holds the fixtures, and what we print for them, against LLVM 22's own tools.
//!
//! `cargo test reference -- --ignored` runs these. `LLVM_BIN` names the folder of `mlir-opt` and `fir-opt`.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::cli::run;

const SEPARATOR: &str = "\n// -----\n";
/// Marks a section with syntax that we are known not to read, and so cannot print.
const OPAQUE: &str = "// Opaque:";

/// The passes that the valid sections in a folder of fixtures go through, each on its own.
const PASSES: &[(&str, &str)] = &[
    ("affine", "lower-affine"),
    ("arith", "convert-arith-to-llvm"),
    ("cf", "convert-cf-to-llvm"),
    ("complex", "convert-complex-to-llvm"),
    ("func", "convert-func-to-llvm"),
    ("index", "convert-index-to-llvm"),
    ("math", "convert-math-to-llvm"),
    ("memref", "finalize-memref-to-llvm"),
    ("scf", "convert-scf-to-cf"),
    ("ub", "convert-ub-to-llvm"),
];

struct Fixture {
    path: PathBuf,
    text: String,
}

impl Fixture {
    fn valid_sections(&self) -> Vec<&str> {
        self.text.split(SEPARATOR).filter(|section| !section.contains("expected-error")).collect()
    }

    /// The reference's generic form of a text, or its errors.
    fn reference(&self, flags: &[&str], text: &str) -> Result<String, String> {
        self.run_reference(&[flags, &["--mlir-print-op-generic"]].concat(), text)
    }

    fn run_reference(&self, flags: &[&str], text: &str) -> Result<String, String> {
        let folder = std::env::var_os("LLVM_BIN").unwrap_or_else(|| "/usr/lib/llvm-22/bin".into());
        let is_flangs = self.path.extension().is_some_and(|ending| ending == "fir");
        let tool = Path::new(&folder).join(if is_flangs { "fir-opt" } else { "mlir-opt" });
        let mut input = tempfile::tempfile().unwrap();
        input.write_all(text.as_bytes()).and_then(|()| input.rewind()).unwrap();
        let always = ["--split-input-file", "--allow-unregistered-dialect"];
        let ran = Command::new(&tool).args(always).args(flags).stdin(input).output();
        let ran = ran.unwrap_or_else(|error| panic!("cannot run {}: {error}", tool.display()));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        if ran.status.success() { Ok(text(&ran.stdout)) } else { Err(text(&ran.stderr)) }
    }

    /// Whether the output of one of our commands reads back as `wanted`.
    fn reads_back(&self, command: &[&str], text: &str, wanted: &str) -> Result<(), String> {
        let ours = run(&[command, &["--allow-unregistered-dialect", "-"]].concat(), text);
        let read = if ours.status == 0 { self.reference(&[], &ours.out) } else { Err(ours.err) };
        let read = read.map_err(|errors| format!("{command:?}: {errors}"))?;
        let difference = || similar::TextDiff::from_lines(wanted, &read).unified_diff().context_radius(0).to_string();
        if read == wanted { Ok(()) } else { Err(format!("{command:?} gives other IR:\n{}", difference())) }
    }
}

fn check_each(check: impl Fn(&Fixture) -> Result<(), String> + Sync) {
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ir-core/document/tests/fixtures");
    let paths: Vec<PathBuf> = entries(&root).flat_map(|folder| entries(&folder)).collect();
    assert!(!paths.is_empty());
    let fault = |path: PathBuf| {
        let fixture = Fixture { text: std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n"), path };
        Some(format!("{}: {}\n", fixture.path.display(), check(&fixture).err()?))
    };
    let faults: String = paths.into_par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{faults}");
}

#[test]
#[ignore = "needs LLVM 22"]
fn it_meets_each_expectation_and_accepts_the_other_sections() {
    // Fixtures leave out MLIR's notes and its further errors.
    check_each(|fixture| {
        fixture.reference(&["--verify-diagnostics=only-expected"], &fixture.text)?;
        fixture.reference(&[], &fixture.valid_sections().join(SEPARATOR)).map(drop)
    });
}

#[test]
#[ignore = "needs LLVM 22"]
fn both_printed_forms_read_back_as_the_same_ir() {
    check_each(|fixture| {
        let mut sections = fixture.valid_sections();
        sections.retain(|section| !section.contains(OPAQUE));
        let text = sections.join(SEPARATOR);
        if text.is_empty() {
            return Ok(());
        }
        // Some ops change when the reference reads its own output, so both sides are read twice.
        // It cannot read its own generic form of a few, such as `spirv.ARM.Graph`, which leaves the custom form to test.
        let mut wanted = fixture.reference(&[], &text)?;
        if let Ok(reread) = fixture.reference(&[], &wanted) {
            wanted = reread;
            fixture.reads_back(&["print", "--generic"], &text, &wanted)?;
        }
        // Some custom forms lose or add an attribute, and then ours may do as the reference's does.
        let as_reference = |_| {
            let wanted = fixture.reference(&[], &fixture.run_reference(&[], &text)?)?;
            fixture.reads_back(&["print"], &text, &wanted)
        };
        fixture.reads_back(&["print"], &text, &wanted).or_else(as_reference)
    });
}

#[test]
#[ignore = "needs LLVM 22"]
fn previews_give_the_same_ir_or_fail_too() {
    check_each(|fixture| {
        let folder = fixture.path.parent().unwrap();
        let passes = PASSES.iter().filter(|(name, _)| folder.ends_with(name));
        let mut runs = passes.flat_map(|(_, pass)| fixture.valid_sections().into_iter().map(move |text| (pass, text)));
        runs.try_for_each(|(pass, text)| {
            let command = ["preview", "--generic", "--passes", pass];
            match fixture.reference(&[&format!("--{pass}")], text) {
                Ok(lowered) => fixture.reads_back(&command, text, &fixture.reference(&[], &lowered)?),
                Err(errors) => match run(&[&command[..], &["--allow-unregistered-dialect", "-"]].concat(), text).status
                {
                    1 => Ok(()),
                    _ => Err(format!("only the reference fails in {pass}: {errors}")),
                },
            }
        })
    });
}

//! Every subcommand and output format, beside `mlir-opt` where it does the same job.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::figures::Figures;
use crate::inputs::Input;
use crate::{LOWERING, Side, Tools};

/// A command is run until it has taken this long in all, and at most `MOST_RUNS` times.
const ENOUGH: Duration = Duration::from_secs(1);
const MOST_RUNS: usize = 21;

/// The reference checks a folder one process a file, so only this many are run and the time is scaled.
const SAMPLED_FILES: usize = 100;

pub fn run(tools: &Tools, input: &Input, figures: &mut Figures) {
    let pipeline = format!("--pass-pipeline=builtin.module({LOWERING})");
    // Of the ways to make it only verify, writing bytecode is the fastest.
    let mut jobs = vec![("check", vec!["check"], Some(vec!["--emit-bytecode"]))];
    if !input.uses.is_dump {
        jobs.push(("check --verbose", vec!["check", "--verbose"], None));
        jobs.push(("dialects --coverage", vec!["dialects", "--coverage"], None));
    }
    if input.uses.has_errors {
        for format in ["--format=concise", "--format=json", "--format=sarif", "--format=github"] {
            jobs.push((format, vec!["check", format], None));
        }
    } else if !input.uses.is_only_checked {
        jobs.push(("print", vec!["print"], Some(vec![])));
        jobs.push(("print --generic", vec!["print", "--generic"], Some(vec!["--mlir-print-op-generic"])));
        jobs.push(("lowering", vec!["lowering"], None));
    }
    if input.uses.is_translated {
        jobs.push(("lowering --format=json", vec!["lowering", "--format=json"], None));
        jobs.push(("check --translate", vec!["check", "--translate"], None));
    }
    if input.uses.is_lowered {
        jobs.push(("preview", vec!["preview", "--passes", LOWERING], Some(vec![&pipeline])));
        let generic = vec![&pipeline, "--mlir-print-op-generic"];
        jobs.push(("preview --generic", vec!["preview", "--generic", "--passes", LOWERING], Some(generic)));
        jobs.push(("check --passes", vec!["check", "--passes", LOWERING], Some(vec![&pipeline, "--emit-bytecode"])));
        jobs.push(("preview --suggest", vec!["preview", "--suggest"], None));
    }
    jobs.push(("fmt --check", vec!["fmt", "--check"], None));

    let opt = tools.reference(input.opt()).filter(|_| !input.uses.is_dump);
    for (name, ours, theirs) in jobs {
        let may_find_faults = input.uses.has_errors || ours[0] == "fmt";
        let times = time(Command::new(&tools.product).args(ours).arg(&input.path), may_find_faults);
        times.into_iter().for_each(|time| figures.time(name, Side::Ours, time));
        let (Some(opt), Some(flags)) = (&opt, theirs) else { continue };
        let command = |path: &Path| {
            let mut command = Command::new(opt);
            command.args(&flags).arg("--split-input-file").arg(path);
            command
        };
        let times = if input.path.is_dir() {
            let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            let files: Vec<_> = entries(input.path.clone()).flat_map(entries).collect();
            let sample = &files[..files.len().min(SAMPLED_FILES)];
            let total: Duration = sample.iter().map(|file| once(&mut command(file), false)).sum();
            vec![total * files.len() as u32 / sample.len() as u32]
        } else {
            time(&mut command(&input.path), input.uses.has_errors)
        };
        times.into_iter().for_each(|time| figures.time(name, Side::Reference, time));
    }
    // A file would be in order after the first run.
    if input.path.is_file() {
        let format =
            || once(Command::new(&tools.product).args(["fmt", "-"]).stdin(fs::File::open(&input.path).unwrap()), false);
        repeated(format).into_iter().for_each(|time| figures.time("fmt -", Side::Ours, time));
    }
}

/// The subcommands that read no IR.
pub fn run_without_input(tools: &Tools, folder: &Path, figures: &mut Figures) {
    let mut add = |name: &str, more: &[&Path]| {
        let times = time(Command::new(&tools.product).args(name.split(' ')).args(more), false);
        times.into_iter().for_each(|time| figures.time(name, Side::Ours, time));
    };
    for listing in ["dialects", "dialects --verbose", "dialects --clauses", "passes"] {
        add(listing, &[]);
        add(&format!("{listing} --format=json"), &[]);
    }
    ["explain", "explain type-mismatch", "schema", "completions bash"].into_iter().for_each(|name| add(name, &[]));
    let include = tools.llvm.with_file_name("include");
    if let Ok(root) = fs::read_to_string(include.join("mlir/Dialect/Arith/IR/ArithOps.td")) {
        let (own, definitions) = (root.replace("Arith_Dialect", "Own_Dialect"), folder.join("Own.td"));
        let dialect = "include \"mlir/IR/OpBase.td\"\ndef Own_Dialect : Dialect { let name = \"own\"; }\n";
        fs::write(&definitions, format!("{dialect}{own}")).unwrap();
        add("dialects export -", &[Path::new("--td"), &definitions, Path::new("-I"), &include]);
    }
}

fn time(command: &mut Command, may_find_faults: bool) -> Vec<Duration> {
    repeated(|| once(command, may_find_faults))
}

fn repeated(mut run: impl FnMut() -> Duration) -> Vec<Duration> {
    let mut times = Vec::new();
    while times.len() < MOST_RUNS && (times.iter().sum::<Duration>() < ENOUGH) {
        times.push(run());
    }
    times
}

fn once(command: &mut Command, may_find_faults: bool) -> Duration {
    let began = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    let elapsed = began.elapsed();
    assert!(status.success() || (may_find_faults && status.code() == Some(1)), "{command:?}: {status}");
    elapsed
}

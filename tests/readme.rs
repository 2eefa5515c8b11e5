//! The README's commands, as a newcomer runs them: away from the checkout, and with no LLVM to be found.

use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const README: &str = include_str!("../README.md");

/// A folder with only the program and the examples, as an unpacked archive has them.
fn installed() -> TempDir {
    let (folder, examples) = (TempDir::new().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples"));
    // Were this process to write the program, a child that another test is starting could keep it from being run.
    assert!(
        Command::new("cp").arg("-R").arg(crate::BINARY).arg(examples).arg(folder.path()).status().unwrap().success()
    );
    folder
}

fn run(folder: &TempDir, line: &str) -> Output {
    let mut command = Command::new(folder.path().join("mlir-analyzer"));
    command.args(line.split(' ')).current_dir(folder).env_clear();
    command.envs(["HOME", "MLIR_DIR"].map(|name| (name, folder.path()))).output().unwrap()
}

#[test]
fn its_commands_do_what_it_says() {
    let folder = installed();
    let session = README.split_once("$ mlir-analyzer ").unwrap().1.split_once("```").unwrap().0;
    let (line, shown) = session.split_once('\n').unwrap();
    let (first_finding, summary) = shown.split_once("...\n").unwrap();
    let output = run(&folder, line);
    assert!(String::from_utf8_lossy(&output.stdout).starts_with(first_finding), "{output:?}");
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(1), summary));

    let to_try: Vec<_> =
        README.lines().filter_map(|row| row.strip_prefix("| `mlir-analyzer ")?.split('`').next()).collect();
    assert!(!to_try.is_empty());
    for line in to_try {
        let output = run(&folder, line);
        // The examples have mistakes for `check` to find.
        assert_eq!(output.status.code(), Some(i32::from(line == "check")), "{line}: {output:?}");
    }
}

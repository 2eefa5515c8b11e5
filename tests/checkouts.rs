//! A checkout's files never make us run a program or write outside the cache.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::dialect_files::{ADD, DIALECT, Project, WRONG, WRONG_TYPE};
use crate::frames;
use crate::previews::external::Mock;
use crate::uri::uri_of;

const RUN_LINES: &str = "\
// RUN: mlir-opt %s --convert-arith-to-llvm --cse -o written > %S/redirected
// RUN: %S/bin/toy-opt %s --log-actions-to=log --snapshot-op-locations=filename=snapshot | FileCheck %s
// RUN: touch touched; sh -c 'touch by-shell' $(touch substituted) `touch quoted`
";

const DEFINITIONS: &str = r#"
def Escape : Dialect { let name = "../../escaped"; }
def RunOp : Op<Toy, "run"> { let arguments = (ins Type<CPred<"system(\"touch predicate\")">>:$input); }
"#;

/// Every file and folder, with what it holds.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().map(Result::unwrap);
    entries.map(|entry| (entry.path().into(), std::fs::read(entry.path()).ok())).collect()
}

/// The home, the temporary folder and the first programs on the path all lie in the checkout, where they are watched.
fn command(project: &Project, arguments: &[&str]) -> Command {
    let (folder, path) = (project.folder.path(), std::env::var("PATH").unwrap());
    let mut command = crate::cli::command(folder, arguments);
    command.env("PATH", format!("{}:{path}", project.path("bin").display())).env("HOME", folder).env("TMPDIR", folder);
    command.env("MLIR_DIR", &project.mlir).env("MLIR_ANALYZER_CACHE_DIR", project.path("cache/ours"));
    command
}

fn preview_in_editor(project: &Project, text: &str) {
    let mut server = command(project, &[]).spawn().unwrap();
    let document = json!({"uri": uri_of(&project.path("a.mlir")), "languageId": "mlir", "version": 1, "text": text});
    for message in [
        json!({"id": 1, "method": "initialize", "params": {"rootUri": uri_of(project.folder.path()), "capabilities": {}}}),
        json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}),
        json!({"id": 2, "method": "mlir/preview", "params": {"textDocument": document}}),
    ] {
        server.stdin.as_mut().unwrap().write_all(frames::frame(&message.to_string()).as_bytes()).unwrap();
    }
    let mut output = BufReader::new(server.stdout.take().unwrap());
    while serde_json::from_slice::<Value>(&frames::read(&mut output).unwrap()).unwrap()["id"] != 2 {}
    drop(output);
    server.wait_with_output().unwrap();
}

#[test]
fn no_command_runs_or_writes_what_a_checkout_names() {
    let text = format!("{RUN_LINES}func.func @f(%x: i32) {{\n  \"toy.run\"(%x) : (i32) -> ()\n  return\n}}\n");
    let compile_commands = r#"[{"directory": ".", "file": "a.cpp", "command": "bin/cc -I$(touch included) a.cpp"}]"#;
    let project = Project::new(&[
        ("mlir-analyzer.toml", "passes = 'cse'\ndialects.include = ['$(touch configured)']"),
        ("compile_commands.json", compile_commands),
        ("Toy.td", &format!("{DIALECT}{ADD}{DEFINITIONS}")),
        ("a.mlir", &text),
        ("b.mlir", WRONG),
        ("bin/.keep", ""),
        ("cache/.keep", ""),
    ]);
    // Each notes a run in a file beside itself.
    let mock = Mock::new("");
    for name in ["mlir-opt", "toy-opt", "FileCheck", "llvm-config", "llvm-tblgen", "mlir-tblgen", "git", "cc", "sh"] {
        std::os::unix::fs::symlink(mock.path(), project.path("bin").join(name)).unwrap();
    }
    let watched = || {
        let mut all = contents(project.folder.path());
        all.retain(|path, _| !path.starts_with(project.path("cache/ours")));
        all
    };
    let before = watched();
    let run = |line: &str| command(&project, &line.split(' ').collect::<Vec<_>>()).output().unwrap();
    assert!(String::from_utf8_lossy(&run("check").stdout).contains(WRONG_TYPE), "the dialect is in use");
    for line in
        ["fmt --check .", "print a.mlir", "preview a.mlir", "preview --suggest a.mlir", "lowering a.mlir", "dialects"]
    {
        run(line);
    }
    preview_in_editor(&project, &text);
    assert_eq!(watched().keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>());
    assert!(watched() == before, "a file has changed");

    // A run would have been seen.
    run("preview --external-tool bin/mlir-opt --passes cse a.mlir");
    assert!(project.path("bin/arguments").exists());
}

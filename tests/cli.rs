//! The command line's contract: output, exit status, and files as people save them.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const VALID: &str = "func.func @f(%x: i32) -> i32 {\n  return %x : i32\n}\n";
const INVALID: &str = "// é\nfunc.func @\"é\"() -> i32 {\n  return %missing : i32\n}\n";

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = crate::command();
    command.current_dir(folder).args(arguments).env("NO_COLOR", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_in(folder: &Path, arguments: &[&str], input: &[u8]) -> Ran {
    let mut process = command(folder, arguments).spawn().unwrap();
    // A command that fails early does not read its input.
    let _ = process.stdin.take().unwrap().write_all(input);
    let output = process.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    run_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), arguments, input.as_ref())
}

pub fn findings(flags: &[&str], input: impl AsRef<[u8]>) -> Vec<Value> {
    serde_json::from_str(&run(&[&["check", "--format", "json", "-"], flags].concat(), input).out).unwrap()
}

#[test]
fn text_shows_the_line_and_a_summary() {
    let ran = run(&["check", "-"], INVALID);
    let wanted = "\
error[undefined-value]: use of undeclared SSA value name '%missing'
 --> <stdin>:3:10
  |
3 |   return %missing : i32
  |          ^^^^^^^^

";
    assert_eq!((ran.status, &*ran.out, &*ran.err), (1, wanted, "Checked 1 file: 1 error, 0 warnings.\n"));
    let ran = run(&["check", "-"], VALID);
    assert_eq!((ran.status, &*ran.out), (0, ""));
}

#[test]
fn json_counts_lines_and_characters_from_one() {
    let wanted = json!({
        "file": "<stdin>", "line": 1, "column": 33, "end_line": 1, "end_column": 35, "severity": "error",
        "code": "undefined-value", "message": "use of undeclared SSA value name '%y'", "notes": [],
    });
    assert_eq!(findings(&[], "func.func @\"é\"() -> i1 { return %y : i1 }"), [wanted]);
    assert!(findings(&[], VALID).is_empty());
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_result() {
    let crlf = format!("\u{feff}{}", INVALID.replace('\n', "\r\n"));
    let little: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for saved in [crlf.as_bytes(), &little, &big] {
        assert_eq!(run(&["check", "-"], saved).out, run(&["check", "-"], INVALID).out);
    }
    assert_eq!(run(&["check", "-"], [b"// caf\xe9\n", VALID.as_bytes()].concat()).status, 0);
}

#[test]
fn a_folder_is_walked_in_order_and_a_bad_file_stops_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("ir")).unwrap();
    for name in ["ir/b é.mlir", "ir/a.fir", "ir/notes.txt"] {
        std::fs::write(folder.path().join(name), INVALID).unwrap();
    }
    std::fs::write(folder.path().join("ir/bytes.mlir"), b"ML\xefR\x0d").unwrap();
    let ran = run_in(folder.path(), &["check", "--format=json", "gone.mlir", "ir"], b"");
    let found: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let names: Vec<_> = found.iter().map(|it| Path::new(it["file"].as_str().unwrap()).file_name().unwrap()).collect();
    assert_eq!((ran.status, names), (2, vec!["a.fir".as_ref(), "b é.mlir".as_ref()]));
    assert!(ran.err.contains("gone.mlir: cannot read") && ran.err.contains("bytes.mlir: this is MLIR bytecode"));
}

#[test]
fn a_folder_without_ir_is_a_failure() {
    assert_eq!(run_in(tempfile::tempdir().unwrap().path(), &["check"], b"").status, 2);
}

#[test]
fn an_unknown_dialect_is_an_error_unless_allowed_and_its_ops_are_counted() {
    let text = "my.first\nmy.second\n";
    assert_eq!(findings(&[], text).iter().map(|it| &it["code"]).collect::<Vec<_>>(), ["unknown-dialect"]);
    let ran = run(&["check", "--allow-unregistered-dialect", "-"], text);
    assert!(ran.status == 0 && ran.err.contains("2 ops went unchecked"), "{}", ran.err);
    assert!(findings(&[], format!("// RUN: my-opt %s --allow-unregistered-dialect | FileCheck %s\n{text}")).is_empty());
}

#[test]
fn a_huge_line_gives_a_short_excerpt_with_the_true_column() {
    let padding = " ".repeat(500_000);
    let ran = run(&["check", "-"], format!("func.func @f() -> i1 {{{padding}return %y : i1{padding}}}"));
    assert!(ran.out.len() < 1000 && ran.out.contains("<stdin>:1:500030") && ran.out.contains("%y"), "{}", ran.out);
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let ran = run(&["check", "-", "\u{1b}[2J"], "\"\u{1b}[2J.op\"() : () -> ()");
    assert!(ran.out.contains("[2J") && ran.err.contains("[2J") && !(ran.out + &ran.err).contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let offload = include_str!("../examples/offload.mlir");
    let files = [("good.mlir", VALID), ("bad.mlir", INVALID), ("loose.mlir", "   module {}"), ("omp.mlir", offload)];
    let folder = crate::configuration::checkout(&files);
    for line in [
        "check bad.mlir",
        "check --format=json bad.mlir",
        "explain undefined-value",
        "fmt --check loose.mlir",
        "print good.mlir",
        "preview --passes convert-func-to-llvm good.mlir",
        "preview --suggest good.mlir",
        "lowering omp.mlir",
        "passes",
        "dialects",
        "schema",
        "completions bash",
        "--help",
        "--version",
    ] {
        let command = || command(folder.path(), &line.split(' ').collect::<Vec<_>>());
        let closed = || std::io::pipe().unwrap().1;
        let (open, cut) = (command().output().unwrap(), command().stdout(closed()).output().unwrap());
        assert!(!open.stdout.is_empty(), "{line} writes nothing");
        assert_eq!((cut.status, cut.stderr), (open.status, open.stderr), "{line}");
        assert_eq!(command().stdout(closed()).stderr(closed()).status().unwrap(), open.status, "{line}");
    }
}

#[test]
fn the_server_ends_quietly_when_its_client_stops_reading() {
    let mut server = command(Path::new("."), &[]).stdout(std::io::pipe().unwrap().1).spawn().unwrap();
    for method in ["initialize", "shutdown"] {
        let message = json!({"id": method, "method": method, "params": {}}).to_string();
        server.stdin.as_mut().unwrap().write_all(crate::frames::frame(&message).as_bytes()).unwrap();
    }
    let output = server.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
fn a_large_file_is_read_whole_and_in_order() {
    let (folder, comments) = (tempfile::tempdir().unwrap(), "// padding é\n".repeat(250_000));
    std::fs::write(folder.path().join("large.mlir"), format!("{comments}{INVALID}")).unwrap();
    let ran = run_in(folder.path(), &["check", "--format", "concise", "large.mlir"], b"");
    assert!(ran.out.starts_with("large.mlir:250003:10: error") && ran.out.lines().count() == 1, "{}", ran.out);
}

#[test]
fn a_misspelt_pass_is_a_failure_with_a_suggestion() {
    let ran = run(&["check", "--passes", "convert-arth-to-llvm", "-"], VALID);
    assert!(ran.status == 2 && ran.err.contains("did you mean 'convert-arith-to-llvm'?"), "{}", ran.err);
}

#[test]
fn the_example_has_its_three_mistakes() {
    let ran = run(&["check", "examples/mistakes.mlir"], "");
    assert_eq!(ran.err, "Checked 1 file: 3 errors, 0 warnings.\n");
}

#[test]
fn print_gives_either_form_and_reads_its_own_output() {
    let custom = run(&["print", "-"], VALID).out;
    assert!(custom.starts_with("module {\n") && custom.contains("return %arg0 : i32\n"), "{custom}");
    let generic = run(&["print", "--generic", "-"], VALID).out;
    assert!(generic.contains("\"func.return\"(%arg0) : (i32) -> ()"), "{generic}");
    assert_eq!(run(&["print", "-"], generic).out, custom);
}

#[test]
fn print_leaves_out_only_the_section_with_an_error() {
    let ran = run(&["print", "-"], format!("{INVALID}// -----\n{VALID}"));
    assert_eq!((ran.status, &*ran.err), (1, "<stdin>:3:10: error: use of undeclared SSA value name '%missing'\n"));
    assert_eq!(ran.out, format!("// -----\n{}", run(&["print", "-"], VALID).out));
}

#[test]
fn print_refuses_what_it_could_not_give_back_faithfully() {
    let ran = run(&["print", "--generic", "--allow-unregistered-dialect", "-"], "my.op");
    assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains("'my.op'"), "{}", ran.err);
    let ran = run(&["print", "-"], b"module attributes {t.s = \"caf\xe9\"} {}");
    assert!(ran.status == 2 && ran.err.contains("not valid UTF-8"), "{}", ran.err);
}

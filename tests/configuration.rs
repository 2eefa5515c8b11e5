//! `mlir-analyzer.toml`, suppression comments, and the output formats for CI.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::{run, run_in};
use crate::client::Client;

const FOREIGN: &str = "other.op\n";
const CONFIG: &str = "mlir-analyzer.toml";

pub fn checkout(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// The exit status, and the file and severity of each finding.
fn check(folder: &TempDir, arguments: &[&str]) -> (i32, Vec<String>) {
    let ran = run_in(folder.path(), &[&["check", "--format", "json"], arguments].concat(), b"");
    let found: Vec<Value> = serde_json::from_str(&ran.out).unwrap();
    let name = |finding: &Value| finding["file"].as_str().unwrap().replace('\\', "/");
    (ran.status, found.iter().map(|it| format!("{} {}", name(it), it["severity"].as_str().unwrap())).collect())
}

#[test]
fn the_nearest_configuration_and_its_last_override_hold() {
    let config = "\u{feff}exclude = ['generated/']\r\nextensions = ['mlir', 'ir']\n[rules]\nunknown-dialect = 'warning'\n\
        [[overrides]]\npaths = ['old/']\nrules = { unknown-dialect = 'off' }\n\
        [[overrides]]\npaths = ['loud.*']\nrules = { unknown-dialect = 'info' }\n";
    let names = ["a.ir", "a.fir", "generated/a.mlir", "old/a.mlir", "old/loud.mlir", "own/a.mlir"];
    let mut files = names.map(|name| (name, FOREIGN)).to_vec();
    files.extend([(CONFIG, config), ("own/mlir-analyzer.toml", "allow-unregistered-dialect = true")]);
    let folder = checkout(&files);
    assert_eq!(check(&folder, &[]), (0, vec!["./a.ir warning".into(), "./old/loud.mlir info".into()]));
    assert_eq!(check(&folder, &["--deny-warnings"]).0, 1);
    assert_eq!(check(&folder, &["own/../generated/a.mlir"]).1.len(), 1);
    assert_eq!(check(&folder, &["--force-exclude", "generated/a.mlir"]), (0, vec![]));
}

#[test]
fn a_fault_in_the_configuration_is_reported_once_at_its_line() {
    for (config, words) in [
        ("\ntranslat = true", "toml:2:1: unknown field `translat`"),
        ("[rules]\nunknown-dialekt = 'off'", "the nearest is `unknown-dialect`"),
        ("\npasses = 'convert-arith-to-lvm'", "toml:2:11:"),
    ] {
        let folder = checkout(&[(CONFIG, config), ("a.mlir", ""), ("b.mlir", "")]);
        let ran = run_in(folder.path(), &["check"], b"");
        assert_eq!((ran.status, ran.err.matches(words).count()), (2, 1), "{}", ran.err);
    }
}

#[test]
fn a_comment_suppresses_a_rule_on_its_line_or_the_next() {
    let allow = "// mlir-analyzer: allow(invalid-syntax, unknown-dialect)";
    let folder = checkout(&[("a.mlir", &format!("{allow}\none.op\ntwo.op {allow}\nthree.op\n"))]);
    let ran = run_in(folder.path(), &["check", "--format", "concise", "a.mlir"], b"");
    assert!(ran.out.starts_with("a.mlir:4:1: error: Dialect `three'") && ran.out.matches("error").count() == 1);
}

#[cfg(unix)]
#[test]
fn a_configuration_that_would_never_end_is_refused() {
    let folder = checkout(&[("a.mlir", "")]);
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join(CONFIG)).status().unwrap().success());
    let ran = run_in(folder.path(), &["check", "a.mlir"], b"");
    assert!(ran.status == 2 && ran.err.contains("not a regular file"), "{}", ran.err);
}

#[test]
fn the_server_follows_the_configuration() {
    let folder = checkout(&[(CONFIG, "\nunknown = 1")]);
    let mut client = Client::with(json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}));
    assert_eq!(client.receive()["method"], "client/registerCapability");
    client.uri = crate::uri::uri_of(&folder.path().join("a.mlir")).to_string();
    client.send_open(FOREIGN);
    let fault = client.receive()["params"].take();
    assert!(fault["uri"].as_str().unwrap().ends_with(CONFIG));
    assert_eq!(fault["diagnostics"][0]["range"]["start"]["line"], 1);
    assert_eq!(client.published().len(), 1);

    std::fs::write(folder.path().join(CONFIG), "allow-unregistered-dialect = true").unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": fault["uri"], "type": 2}]}));
    assert_eq!(client.receive()["params"]["diagnostics"], json!([]));
    assert!(client.published().is_empty());
}

#[test]
fn users_text_stays_text_in_every_format() {
    let hostile = "\"x\\0A::error::\\1B[2J%[a](b){0}.op\"() : () -> ()";
    for format in ["text", "concise", "github", "json", "sarif"] {
        let out = run(&["check", "--format", format, "-"], hostile).out;
        assert!(out.contains("::error::") && !out.contains('\x1b') && !out.contains("\n::error::"), "{out}");
    }
    let github = run(&["check", "--format", "github", "-"], hostile).out;
    assert!(github.starts_with("::error file=<stdin>,line=1,endLine=1,col=1,") && github.contains("x%0A::error::"));
    let sarif: Value = serde_json::from_str(&run(&["check", "--format", "sarif", "-"], hostile).out).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "unknown-dialect");
    assert!(result["message"]["text"].as_str().unwrap().contains("\\[a\\](b){{0}}"));
}

#[cfg(unix)]
#[test]
fn a_path_stays_text_in_every_format_and_command() {
    let name = "a,line=9:\x1b[2J\n::error::%0A.mlir";
    let folder = checkout(&[(name, "  func.return %missing : i32\n")]);
    let checks = ["text", "concise", "github", "json", "sarif"].map(|format| vec!["check", "--format", format]);
    let others = [vec!["print"], vec!["lowering"], vec!["fmt", "--check"], vec!["preview", "--passes", "cse"]];
    for command in checks.iter().chain(&others) {
        let ran = run_in(folder.path(), &[command, &[name][..]].concat(), b"");
        let all = format!("{}\n{}", ran.out, ran.err);
        assert!(all.contains("2J") && !all.contains('\x1b') && !all.contains("\n::error::"), "{command:?}: {all}");
    }
    let github = run_in(folder.path(), &["check", "--format", "github"], b"").out;
    assert!(
        github.starts_with("::error file=a%2Cline=9%3A\\u{1b}[2J%0A%3A%3Aerror%3A%3A%250A.mlir,line=1,"),
        "{github}"
    );
}

#[test]
fn shells_get_completions() {
    assert!(run(&["completions", "bash"], "").out.contains("--deny-warnings"));
}

//! The user's own `*-opt`, played by a script.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{INDEX_SUM, told, with_run_line};
use crate::cli::{findings, run, run_in};
use crate::client::Client;
use crate::configuration::checkout;

const COMPLAINS: &str = "echo '<stdin>:3:10: error: no good
  %sum = arith.addi %a, %a : index
<stdin>:3:10: note: see current operation: ...
<stdin>:2:14: note: defined here
model.py:1:1: warning: elsewhere' >&2; exit 1";

pub struct Mock(TempDir);

impl Mock {
    /// It lists `cse` and `mine` as its passes, and notes the arguments of every other run.
    pub fn new(body: &str) -> Self {
        let script = format!(
            "#!/bin/sh\nhere=$(dirname \"$0\")\n\
             if [ \"$1\" = --list-passes ]; then printf 'Passes:\\n  --cse  - x\\n  --mine  - y\\n    --o  - z\\n'; exit; fi\n\
             echo \"$@\" >> \"$here/arguments\"\n{body}\n"
        );
        let mock = Self(checkout(&[("source", &script)]));
        // A file that this process has had open for writing may still be so in a child that another test is starting.
        assert!(Command::new("cp").arg(mock.0.path().join("source")).arg(mock.path()).status().unwrap().success());
        std::fs::set_permissions(mock.path(), PermissionsExt::from_mode(0o755)).unwrap();
        mock
    }

    pub fn path(&self) -> String {
        self.0.path().join("my-opt").display().to_string()
    }

    pub fn arguments(&self) -> String {
        std::fs::read_to_string(self.0.path().join("arguments")).unwrap_or_default()
    }

    fn check(&self, text: &str) -> Vec<String> {
        findings(&["--external-tool", &self.path()], text).iter().map(told).collect()
    }

    pub fn editor(&self) -> Client {
        let mut client = Client::spawn(&[]);
        let options = json!({"externalTool": self.path(), "externalTimeLimit": 600});
        client.request("initialize", json!({"processId": null, "capabilities": {}, "initializationOptions": options}));
        client
    }
}

#[test]
fn its_diagnostics_are_mapped_back_into_their_section() {
    let mock = Mock::new(&format!("grep -q arith || exit 0\n{COMPLAINS}"));
    let text = with_run_line("--split-input-file --cse -o out --mine='size=2'", &format!("// -----\n{INDEX_SUM}"));
    let found = findings(&["--external-tool", &mock.path()], &text);
    assert_eq!(told(&found[0]), "1: warning: model.py:1:1: elsewhere\n  my-opt says so");
    assert_eq!(told(&found[1]), "4: error: no good\n  defined here\n  my-opt says so");
    assert_eq!((found.len(), &found[1]["column"], &found[1]["end_column"]), (2, &10.into(), &20.into()));
    assert_eq!(mock.arguments(), "--cse --mine=size=2\n".repeat(2));
}

#[test]
fn preview_prints_what_it_prints_and_only_runs_it_if_it_must() {
    let mock = Mock::new("echo converted");
    let preview = |passes| run(&["preview", "--external-tool", &mock.path(), "--passes", passes, "-"], INDEX_SUM).out;
    assert!(preview("convert-to-llvm").contains("llvm.add") && mock.arguments().is_empty());
    assert_eq!(preview("func.func(unheard-of{a=1})"), "converted\n");
    assert_eq!(mock.arguments(), "--pass-pipeline=builtin.module(func.func(unheard-of{a=1}))\n");
}

#[test]
fn flags_that_load_plugins_or_write_files_are_not_passed_on() {
    let mock = Mock::new("");
    for flag in [
        "--load-pass-plugin=evil.so",
        "--load-dialect-plugin evil.so",
        "--log-actions-to=log",
        "--snapshot-op-locations=filename=x",
        "--mine='output-file=x'",
        "--mine='to=../x'",
        "--inline='default-pipeline=cse'",
        "--pass-pipeline='builtin.module(gpu-module-to-binary)'",
        "%{flags}",
    ] {
        let found = mock.check(&with_run_line(&format!("{flag} --cse"), INDEX_SUM));
        assert!(found.iter().any(|it| it.contains("is not given to the external tool")), "{flag}: {found:?}");
    }
    assert_eq!(mock.arguments(), "");
    // A flag that the tool does not list as a pass can only name one.
    let flags = "@response --mlir-pass-pipeline-crash-reproducer=x --irdl-file=x --unlisted=x --cse";
    mock.check(&with_run_line(flags, INDEX_SUM));
    assert_eq!(mock.arguments(), "--pass-pipeline=builtin.module(unlisted{x},cse)\n");
}

#[test]
fn a_checkout_cannot_name_the_tool() {
    let mock = Mock::new("");
    let folder = checkout(&[("mlir-analyzer.toml", &format!("external-tool = '{}'", mock.path()))]);
    assert_eq!(run_in(folder.path(), &["check", "-"], with_run_line("--cse", INDEX_SUM).as_bytes()).status, 2);
    findings(&[], format!("// RUN: {} %s --cse --convert-to-llvm\n{INDEX_SUM}", mock.path()));
    assert_eq!(mock.arguments(), "");
}

#[test]
fn a_tool_that_is_slow_missing_or_crashes_is_reported() {
    let (text, slow) = (with_run_line("--cse", INDEX_SUM), Mock::new("exec sleep 600"));
    let found = findings(&["--external-tool", &slow.path(), "--external-time-limit", "0.2"], &text);
    assert!(told(&found[0]).contains("warning: there is no preview: my-opt did not finish within 200ms"), "{found:?}");
    assert!(Mock::new("echo boom >&2; exit 3").check(&text)[0].contains("my-opt failed (exit status: 3): boom"));
    let found = findings(&["--external-tool", &format!("{}-missing", slow.path())], &text);
    assert!(told(&found[0]).contains("cannot run"), "{found:?}");
}

#[test]
fn the_editor_shows_its_errors_and_its_ir() {
    let mock = Mock::new(&format!("grep -q addi || {{ echo converted; exit; }}\n{COMPLAINS}"));
    let mut client = mock.editor();
    assert!(client.open(&with_run_line("--cse", INDEX_SUM)).is_empty());
    assert_eq!(client.published().len(), 2);
    client.replace("addi", "muli");
    let result = client.request_about("mlir/preview", json!({}));
    assert_eq!((&result["text"], &result["step"], &result["map"]), (&json!("converted\n"), &json!(1), &json!([])));
}

/// The tool would run for ten minutes, which is longer than the client waits for anything.
#[test]
fn a_waiting_request_blocks_nothing_and_can_be_cancelled() {
    let mock = Mock::new("exec sleep 600");
    let mut client = mock.editor();
    client.open(&with_run_line("--cse", INDEX_SUM));
    let send = |client: &mut Client, id: &str| {
        let params = json!({"textDocument": {"uri": client.uri}});
        client.send_raw(&json!({"jsonrpc": "2.0", "id": id, "method": "mlir/preview", "params": params}).to_string());
    };
    let outcome = |response: Value| (response["id"].clone(), response["error"]["code"].clone());
    send(&mut client, "first");
    assert!(client.ask("definition", client.text.rfind("%sum").unwrap()).is_array());
    client.notify("$/cancelRequest", json!({"id": "first"}));
    assert_eq!(outcome(client.receive()), (json!("first"), json!(-32800)));
    send(&mut client, "second");
    let document = json!({"uri": client.uri, "version": 2});
    client.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [{"text": "%"}]}));
    assert_eq!(outcome(client.receive()), (json!("second"), json!(-32801)));
    assert_eq!(client.receive()["params"]["version"], 2);
}

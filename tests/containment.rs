//! A panic costs only its request or file. A debug build panics where it meets the word that a variable names.

use std::process::Command;

use serde_json::{Value, json};

use crate::client::Client;
use crate::configuration::checkout;
use crate::dialect_editing::{save, uri};
use crate::dialect_files::{ADD, DIALECT, Project, WRONG, WRONG_TYPE};

const UNDEFINED: &str = "func.func @f() -> i32 {\n  return %x : i32\n}\n";

fn panicking_on(word: &str, mut command: Command) -> Command {
    command.env("MLIR_ANALYZER_PANIC_ON", word);
    command
}

fn editor(word: &str) -> Client {
    editor_of(panicking_on(word, crate::command()))
}

fn editor_of(command: Command) -> Client {
    let mut client = Client::of(command);
    client.initialize(json!({}));
    client
}

#[track_caller]
fn assert_only(found: &[Value], words: &str) {
    assert!(matches!(found, [only] if only["message"].as_str().unwrap().contains(words)), "{found:?}");
}

#[test]
fn a_request_gets_an_error_and_the_next_one_its_answer() {
    let mut client = editor("hover");
    client.open(UNDEFINED);
    let params = json!({"textDocument": {"uri": client.uri}, "position": client.position(0)});
    assert_eq!(client.try_request("textDocument/hover", params)["error"]["code"], -32603);
    assert_eq!(client.ask("documentSymbol", 0).as_array().unwrap().len(), 1);
}

#[test]
fn a_document_keeps_its_text_and_recovers_on_the_next_edit() {
    let mut client = editor("boom");
    assert_only(&client.open(&format!("// é boom\n{UNDEFINED}")), "internal error");
    assert_eq!(client.ask("hover", 14), Value::Null);
    assert_only(&client.replace("boom", ""), "'%x'");
    assert_only(&client.replace("%x", "%boom_y"), "internal error");
    let found = client.replace("boom_", "");
    assert_only(&found, "'%y'");
    assert_eq!(client.quote(&found[0]["range"]), "3: %y");
}

#[test]
fn check_and_fmt_go_on_to_the_other_files_and_exit_with_2() {
    let folder = checkout(&[("a.mlir", "   // boom\n"), ("b.mlir", UNDEFINED), ("c.mlir", "   module {\n}\n")]);
    let run = |name| {
        let output = panicking_on("boom", crate::cli::command(folder.path(), &[name, "."])).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("a.mlir: internal error"));
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(run("check").contains("b.mlir:2:10"));
    run("fmt");
    let text = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!([text("a.mlir"), text("c.mlir")], ["   // boom\n", "module {\n}\n"]);
}

fn report_change(client: &mut Client, uri: String) {
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": uri, "type": 2}]}));
}

#[track_caller]
fn expect_shown_failure(client: &mut Client) {
    let shown = client.receive();
    assert_eq!(shown["method"], "window/showMessage", "{shown}");
    assert_only(std::slice::from_ref(&shown["params"]), "internal error");
}

#[test]
fn a_notification_gets_a_message_and_the_server_goes_on() {
    let mut client = editor("didChangeConfiguration");
    client.notify("workspace/didChangeConfiguration", json!({"settings": {}}));
    expect_shown_failure(&mut client);
    assert_only(&client.open(UNDEFINED), "'%x'");
}

#[test]
fn a_configuration_costs_check_only_the_files_below_it() {
    let folder = checkout(&[("a/mlir-analyzer.toml", "# boom"), ("a/a.mlir", ""), ("b/b.mlir", UNDEFINED)]);
    let output = panicking_on("boom", crate::cli::command(folder.path(), &["check", "."])).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("mlir-analyzer.toml:1:1: internal error"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("b.mlir:2:10"));
}

#[test]
fn the_editor_goes_on_without_a_configuration_until_it_is_mended() {
    let project = Project::new(&[("mlir-analyzer.toml", "# boom")]);
    let mut client = editor("boom");
    client.uri = uri(&project, "a.mlir");
    client.send_open(UNDEFINED);
    assert_only(client.receive()["params"]["diagnostics"].as_array().unwrap(), "internal error");
    assert_only(&client.published(), "'%x'");

    project.write("mlir-analyzer.toml", "rules.undefined-value = 'off'");
    report_change(&mut client, uri(&project, "mlir-analyzer.toml"));
    assert_eq!(client.receive()["params"]["diagnostics"], json!([]));
    assert!(client.published().is_empty());
}

#[test]
fn an_import_costs_only_its_dialects_and_the_next_one_runs() {
    let project = Project::toy();
    project.write("include/Toy.td", format!("{DIALECT}{ADD}// boom"));
    let output = panicking_on("boom", project.command(&["check"])).output().unwrap();
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("internal error"));

    let mut client = editor_of(panicking_on("boom", project.command(&[])));
    client.uri = uri(&project, "test/a.mlir");
    client.send_open(WRONG);
    expect_shown_failure(&mut client);
    assert_eq!(client.published()[0]["code"], "unknown-dialect");
    save(&project, "include/Toy.td", &format!("{DIALECT}{ADD}"));
    report_change(&mut client, uri(&project, "include/Toy.td"));
    assert_only(&client.published(), WRONG_TYPE);
}

/// The word is in a finding of the preview, so only that thread meets it.
#[test]
fn a_preview_gives_a_warning_or_an_error_reply_and_the_next_one_runs() {
    let mut client = editor("failed to legalize");
    let text = "// RUN: mlir-opt %s --convert-cf-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
        !t = tensor<f32>\nfunc.func @f(%x: !t) {\n  cf.br ^b(%x : !t)\n^b(%y: !t):\n  return\n}";
    assert!(client.open(text).is_empty());
    assert_only(&client.published(), "internal error");
    let params = json!({"textDocument": {"uri": client.uri}});
    assert_eq!(client.try_request("textDocument/codeLens", params)["error"]["code"], -32603);
    assert!(client.replace("tensor<f32>", "f32").is_empty());
    assert!(client.ask_document("codeLens", json!({}))[0]["command"]["title"].to_string().contains("0 left"));
}

#[test]
fn the_preview_thread_outlives_a_panic_while_it_publishes() {
    let mut client = editor("the preview stops");
    assert!(client.open("// RUN: mlir-opt %s --lower-affine --cse\nmodule {}").is_empty());
    assert_only(&client.published(), "internal error");
    assert_eq!(client.request("mlir/preview", json!({"textDocument": {"uri": client.uri}}))["step"], 1);
}

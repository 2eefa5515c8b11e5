//! A panic costs only its request or file. A debug build panics where it meets the word that a variable names.

use std::process::Command;

use serde_json::{Value, json};

use crate::client::Client;
use crate::configuration::checkout;

const UNDEFINED: &str = "func.func @f() -> i32 {\n  return %x : i32\n}\n";

fn panicking_on(word: &str, mut command: Command) -> Command {
    command.env("MLIR_ANALYZER_PANIC_ON", word);
    command
}

fn editor(word: &str) -> Client {
    let mut client = Client::of(panicking_on(word, crate::command()));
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

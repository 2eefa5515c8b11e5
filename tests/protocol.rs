//! The life cycle, synchronization and position encodings, against LSP 3.17.

use serde_json::{Value, json};

use crate::client::{Client, URI};

const UNDEFINED: &str = "func.func @f() -> i1 { return %missing : i1 }";

fn span(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn exit_gives_status_0_only_after_a_shutdown() {
    let mut client = Client::start();
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(client.try_request("textDocument/hover", json!({}))["error"]["code"], -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.wait(), Some(0));

    let mut client = Client::start();
    client.notify("exit", Value::Null);
    assert_eq!(client.wait(), Some(1));
}

#[test]
fn bad_messages_get_errors_and_the_server_goes_on() {
    let mut client = Client::spawn(&["serve"]);
    assert_eq!(client.try_request("textDocument/hover", json!({}))["error"]["code"], -32002);
    client.initialize(json!({"workspace": []}));
    assert_eq!(client.try_request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(client.try_request("textDocument/hover", json!({}))["error"]["code"], -32602);
    client.send_raw("{not json");
    assert_eq!(client.receive()["error"]["code"], -32700);
    client.notify("$/cancelRequest", json!({"id": 1}));
    assert_eq!(client.open(UNDEFINED).len(), 1);
}

#[test]
fn the_flags_of_mlir_lsp_server_are_taken() {
    for flags in [&["-log=error", "-pretty"][..], &["--log", "error", "--pretty=false"], &["serve", "--stdio"]] {
        assert_eq!(Client::spawn(flags).initialize(json!({}))["textDocumentSync"]["change"], 2);
    }
}

#[test]
fn columns_are_in_the_encoding_that_was_agreed() {
    for (offered, width) in [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)] {
        let mut client = Client::spawn(&[]);
        let capabilities = client.initialize(json!({"general": {"positionEncodings": [offered]}}));
        assert_eq!(capabilities["positionEncoding"], offered);
        let found = client.open("func.func @\"é😀\"(%a: i1) -> i1 { return %b : i1 }");
        let range = span(0, 37 + width, 39 + width);
        assert_eq!(found[0]["range"], range);
        assert!(client.change(json!([{"range": range, "text": "%a"}])).is_empty());
    }
}

#[test]
fn every_kind_of_line_break_counts() {
    let found = Client::start().open(&format!("\u{feff}// a\r\n// b\r// c\u{2028}d\n{UNDEFINED}"));
    assert_eq!(found[0]["range"], span(3, 30, 38));
}

#[test]
fn changes_apply_in_order_and_stop_at_the_end_of_a_line() {
    let mut client = Client::start();
    client.open("");
    let changes = json!([
        {"text": "stray\r\nfunc.func private @f(i1"},
        {"range": span(0, 0, 999), "text": "// fine"},
        {"range": span(99, 0, 0), "text": ")"},
    ]);
    assert!(client.change(changes).is_empty());
    assert_eq!(client.ask("documentSymbol", 0)[0]["selectionRange"], span(1, 18, 20));
}

#[test]
fn escapes_are_decoded_and_half_a_surrogate_pair_keeps_its_width() {
    let mut client = Client::start();
    let text = r#""func.func\t@\"\ud83d\ud83d\ude00\u00e9\/\\\\\"() -> i1 { return %b : i1 }""#;
    let document = format!(r#"{{"text": {text}, "uri": "{URI}", "version": 1}}"#);
    client.send_raw(&format!(r#"{{"params": {{"textDocument": {document}}}, "method": "textDocument/didOpen"}}"#));
    assert_eq!(client.receive()["params"]["diagnostics"][0]["range"], span(0, 38, 40));
    assert_eq!(client.ask("documentSymbol", 0)[0]["name"], "\u{fffd}😀é/\\");

    let change = format!(r#"{{"range": {}, "text": "\ude00"}}"#, span(0, 12, 12));
    let params = format!(r#"{{"textDocument": {{"uri": "{URI}", "version": 2}}, "contentChanges": [{change}]}}"#);
    client.send_raw(&format!(r#"{{"method": "textDocument/didChange", "params": {params}}}"#));
    assert_eq!(client.receive()["params"]["diagnostics"][0]["range"], span(0, 39, 41));
}

#[test]
fn a_uri_comes_back_as_it_was_spelled() {
    let mut client = Client::start();
    for uri in ["file:///a b/[é].mlir", "file:///c%3A/a%5d.mlir", "untitled:Untitled-1"] {
        client.uri = uri.into();
        client.open("func.func private @f()");
        assert_eq!(client.ask("definition", 19)[0]["uri"], uri);
    }
}

#[test]
fn closing_clears_the_diagnostics_and_forgets_the_text() {
    let mut client = Client::start();
    client.open(UNDEFINED);
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": URI}}));
    assert_eq!(client.receive()["params"], json!({"uri": URI, "diagnostics": []}));
    assert_eq!(client.ask("hover", 1), Value::Null);
}

#[test]
fn an_opened_text_is_found_whatever_stands_around_it() {
    let mut client = Client::start();
    let item =
        r#"{"languageId": "text", "text" : "// \"text\": \\\nbad\\", "version": 0, "uri": "file:///work/main.mlir"}"#;
    client.send_raw(&format!(r#"{{"params": {{"textDocument": {item}}}, "method": "textDocument/didOpen"}}"#));
    let found = client.published();
    assert!(!found.is_empty() && found.iter().all(|it| it["range"]["start"]["line"] == 1), "{found:?}");
}

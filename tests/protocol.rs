//! Synchronization and position encodings, against LSP 3.17.

use serde_json::{Value, json};

use crate::client::{Client, URI};

pub const UNDEFINED: &str = "func.func @f() -> i1 { return %missing : i1 }";

fn span(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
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
fn a_long_text_that_is_full_of_escapes_is_decoded_whole() {
    let mut client = Client::start();
    let line = r#"// \ud83d\ude00\\\\\" and some plain text\r\n"#;
    let text = format!(r#""{}\"a.\ud83d\ude00\"(%b) : (i1) -> ()""#, line.repeat(10_001));
    let document = format!(r#"{{"text": {text}, "uri": "{URI}", "version": 1}}"#);
    client.send_raw(&format!(r#"{{"params": {{"textDocument": {document}}}, "method": "textDocument/didOpen"}}"#));
    assert_eq!(client.receive()["params"]["diagnostics"][1]["range"], span(10_001, 7, 9));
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
    let item = r#"{"languageId": "text", "text" : "// \"text\": \\\nbad\\", "version": 0, "uri": "untitled:1"}"#;
    client.uri = "untitled:1".into();
    client.send_raw(&format!(r#"{{"params": {{"textDocument": {item}}}, "method": "textDocument/didOpen"}}"#));
    let found = client.published();
    assert!(!found.is_empty() && found.iter().all(|it| it["range"]["start"]["line"] == 1), "{found:?}");
}

#[test]
fn bytes_that_are_not_utf_8_keep_their_width() {
    let mut client = Client::start();
    let mut send = |message: Value| {
        let bytes = crate::frames::frame(&message.to_string())
            .bytes()
            .map(|it| if it == b'~' { 0xe9 } else { it })
            .collect::<Vec<_>>();
        client.send_bytes(&bytes);
        client.receive()["params"]["diagnostics"][0]["range"].take()
    };
    let document = json!({"uri": URI, "version": 1, "text": UNDEFINED.replace("@f", "@\"~\"")});
    assert_eq!(send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}})), span(0, 32, 40));
    let params = json!({"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"range": span(0, 12, 12), "text": "~~"}]});
    assert_eq!(send(json!({"method": "textDocument/didChange", "params": params})), span(0, 34, 42));
}

#[test]
fn messages_that_are_sent_without_waiting_take_effect_in_order() {
    let mut client = Client::start();
    client.open("func.func private @f()");
    let document = json!({"uri": URI});
    for version in 2..50 {
        let changes = json!([{"range": span(0, 20, 20), "text": "x"}]);
        client.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": URI, "version": version}, "contentChanges": changes}),
        );
        client.send_raw(
            &json!({"id": version, "method": "textDocument/documentSymbol", "params": {"textDocument": document}})
                .to_string(),
        );
    }
    for version in 2..50 {
        assert_eq!(client.receive()["params"]["version"], version);
        assert_eq!(client.receive()["result"][0]["name"], format!("f{}", "x".repeat(version - 1)));
    }
}

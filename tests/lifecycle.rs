//! The base protocol and the server's life cycle, against LSP 3.17.

use serde_json::{Value, json};

use crate::client::Client;
use crate::configuration::checkout;
use crate::protocol::UNDEFINED;
use crate::uri::uri_of;

#[test]
fn exit_gives_status_0_only_after_a_shutdown() {
    let mut client = Client::start();
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(client.try_request("textDocument/hover", json!({}))["error"]["code"], -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.status(), Some(0));

    let mut client = Client::start();
    client.notify("exit", Value::Null);
    assert_eq!(client.status(), Some(1));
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
    for flags in [
        &["-log=error", "-pretty"][..],
        &["--log", "error", "--pretty=false"],
        &["serve", "--stdio", "--clientProcessId=1"],
    ] {
        assert_eq!(Client::spawn(flags).initialize(json!({}))["textDocumentSync"]["change"], 2);
    }
}

#[test]
fn notifications_count_only_between_initialize_and_shutdown() {
    let mut client = Client::spawn(&[]);
    client.send_open(UNDEFINED);
    client.initialize(json!({}));
    assert_eq!(client.ask("documentSymbol", 0), Value::Null);
    assert_eq!(client.try_request("initialize", json!({}))["error"]["code"], -32600);
    client.request("shutdown", Value::Null);
    client.send_open(UNDEFINED);
}

#[test]
fn json_that_is_no_message_is_an_invalid_request() {
    let mut client = Client::start();
    for body in ["7", "{}", "[]", r#"[1, "shutdown", null, null]"#, r#"{"id": 1, "method": 5}"#] {
        client.send_raw(body);
        let response = client.receive();
        assert_eq!((response.get("id"), &response["error"]["code"]), (Some(&Value::Null), &json!(-32600)), "{body}");
    }
}

#[test]
fn unknown_notifications_and_responses_are_ignored_but_a_request_is_refused_under_its_id() {
    let mut client = Client::start();
    client.notify("$/setTrace", json!({"value": "verbose"}));
    client.notify("no/such", Value::Null);
    client.send_raw(r#"{"jsonrpc": "2.0", "id": 99, "result": null}"#);
    client.send_raw(r#"{"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": ""}}"#);
    for id in [json!("1"), json!(0), json!(-1)] {
        client.send_raw(&json!({"jsonrpc": "2.0", "id": id, "method": "$/unknown"}).to_string());
        let response = client.receive();
        assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(-32601)));
    }
}

#[test]
fn headers_come_in_any_order_and_case_and_only_utf_8_is_taken() {
    let (mut client, body) = (Client::start(), r#"{"id": 1, "method": "no/such"}"#);
    for (charset, code) in [("utf-8", -32601), ("latin1", -32700), ("UTF8", -32601)] {
        let kind = format!("Content-Type: application/vscode-jsonrpc; charset={charset}");
        client.send_bytes(format!("{kind}\r\ncontent-length: {}\r\nX-Other: 1\r\n\r\n{body}", body.len()).as_bytes());
        assert_eq!(client.receive()["error"]["code"], code);
    }
    client.send_bytes(format!("X-Other: 1\r\n\r\n{body}\r\n").as_bytes());
    assert_eq!(client.status(), Some(2));
}

#[cfg(unix)]
#[test]
fn the_server_ends_with_its_parent_even_if_its_input_stays_open() {
    // The shell is the editor. The server shares its input, which this test keeps open.
    let mut editor = std::process::Command::new("sh");
    editor.args(["-c", r#"exec 3<&0; "$0" <&3 & wait"#, crate::BINARY]);
    let mut client = Client::of(editor);
    client.request("initialize", json!({"processId": client.process.id(), "capabilities": {}}));
    client.request("shutdown", Value::Null);
    client.process.kill().unwrap();
    client.status();
}

#[test]
fn workspace_folders_are_followed() {
    let folders = ["first", "second"].map(|name| checkout(&[("a.mlir", &format!("func.func private @{name}()"))]));
    let [first, second] = folders.each_ref().map(|folder| json!([{"uri": uri_of(folder.path()), "name": ""}]));
    let name = |client: &mut Client| {
        let found = client.request("workspace/symbol", json!({"query": ""}));
        found.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect::<String>()
    };
    let mut client = Client::spawn(&[]);
    let result = client.request("initialize", json!({"workspaceFolders": first, "rootUri": second[0]["uri"]}));
    assert_eq!(result["capabilities"]["workspace"]["workspaceFolders"]["changeNotifications"], true);
    assert_eq!(name(&mut client), "first");
    client.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": second, "removed": first}}));
    assert_eq!(name(&mut client), "second");

    let mut client = Client::spawn(&[]);
    client.request("initialize", json!({"rootPath": folders[0].path(), "rootUri": null}));
    assert_eq!(name(&mut client), "first");
}

#[test]
fn a_document_without_a_file_has_the_configuration_of_the_workspace() {
    let folder = checkout(&[("mlir-analyzer.toml", "rules.undefined-value = 'hint'")]);
    let mut client = Client::spawn(&[]);
    client.request("initialize", json!({"rootUri": uri_of(folder.path())}));
    client.uri = "untitled:1".into();
    assert_eq!(client.open(UNDEFINED)[0]["severity"], 4);
}

//! What the server sends depends on what the client has said that it takes.

use serde_json::{Value, json};

use crate::client::Client;

const MISSPELT: &str = "func.func @f(%value: i1) -> i1 { return %valeu : i1 }";

fn first_action(client: &mut Client) -> Value {
    client.actions(MISSPELT.find("%valeu").unwrap()).swap_remove(0)
}

#[test]
fn edits_name_the_version_that_they_are_for() {
    let mut client = Client::with(json!({"workspace": {"workspaceEdit": {"documentChanges": true}}}));
    client.open(MISSPELT);
    client.edit(0..0, "");
    let renamed = client.ask_document("rename", json!({"position": client.position(14), "newName": "x"}));
    for edit in [renamed, first_action(&mut client)["edit"].take()] {
        assert_eq!(edit["documentChanges"][0]["textDocument"], json!({"uri": client.uri, "version": 2}));
        assert!(edit["documentChanges"][0]["edits"][0]["newText"].is_string() && edit.get("changes").is_none());
    }
}

#[test]
fn the_kinds_of_action_are_told_only_to_a_client_that_takes_literals() {
    let literals = json!({"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}});
    let mut client = Client::spawn(&[]);
    let ours = client.initialize(json!({"textDocument": {"codeAction": literals}, "workspace": {"applyEdit": true}}));
    assert_eq!(ours["codeActionProvider"]["codeActionKinds"], json!(["quickfix", "refactor.rewrite"]));
    client.open(MISSPELT);
    assert!(first_action(&mut client)["edit"].is_object());
    assert_eq!(Client::spawn(&[]).initialize(json!({}))["codeActionProvider"], true);
}

#[test]
fn without_literals_an_action_is_a_command_that_holds_until_the_next_edit() {
    let mut client = Client::with(json!({"workspace": {"applyEdit": true}}));
    client.open(MISSPELT);
    let command = first_action(&mut client);
    client.send_raw(&json!({"id": "run", "method": "workspace/executeCommand", "params": command}).to_string());
    let apply = client.receive();
    assert_eq!((&apply["method"], &client.receive()["id"]), (&json!("workspace/applyEdit"), &json!("run")));
    assert!(client.apply_action(&apply["params"]).is_empty());
    assert_eq!(client.try_request("workspace/executeCommand", command)["error"]["code"], -32803);
}

#[test]
fn hover_has_the_format_that_the_client_prefers() {
    for formats in [&["plaintext", "markdown"][..], &["markdown", "plaintext"], &["plaintext"]] {
        let mut client = Client::with(json!({"textDocument": {"hover": {"contentFormat": formats}}}));
        client.open(MISSPELT);
        assert_eq!(client.ask("hover", 1)["contents"]["kind"], formats[0]);
    }
}

#[test]
fn completions_have_newer_kinds_and_snippets_only_if_the_client_takes_them() {
    let newer = json!({"completionItemKind": {"valueSet": [1]}, "completionItem": {"snippetSupport": true}});
    for (completion, kind, format) in [(newer, 24, json!(2)), (json!({}), 2, Value::Null)] {
        let mut client = Client::with(json!({"textDocument": {"completion": completion}}));
        client.open("arith.addi");
        let item = client.ask("completion", 10)["items"][0].take();
        assert_eq!((&item["kind"], &item["insertTextFormat"]), (&json!(kind), &format));
    }
}

#[test]
fn a_parameter_is_given_by_offsets_only_if_the_client_takes_them() {
    for (takes, label) in [(true, json!([11, 15])), (false, json!("%lhs"))] {
        let help = json!({"signatureInformation": {"parameterInformation": {"labelOffsetSupport": takes}}});
        let mut client = Client::with(json!({"textDocument": {"signatureHelp": help}}));
        client.open("%0 = arith.addi ");
        assert_eq!(client.ask("signatureHelp", 16)["signatures"][0]["parameters"][0]["label"], label);
    }
}

#[test]
fn every_view_is_refreshed_when_a_project_or_a_pipeline_changes() {
    let yes = json!({"refreshSupport": true});
    let workspace = json!({"diagnostics": yes, "codeLens": yes, "inlayHint": yes, "semanticTokens": yes});
    let mut client = Client::with(json!({"workspace": workspace, "textDocument": {"diagnostic": {}}}));
    client.send_open(MISSPELT);
    let mut ids = std::collections::BTreeSet::new();
    let mut expect_refreshes = |client: &mut Client| {
        for view in ["diagnostic", "codeLens", "inlayHint", "semanticTokens"] {
            let request = client.receive();
            assert_eq!(request["method"], format!("workspace/{view}/refresh"));
            assert!(ids.insert(request["id"].to_string()), "the id of {request} is in use");
        }
    };
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": "file:///mlir-analyzer.toml", "type": 3}]}),
    );
    expect_refreshes(&mut client);
    client.request("mlir/setPipeline", json!({"textDocument": {"uri": client.uri}, "passes": ""}));
    expect_refreshes(&mut client);
}

//! Code actions that diagnostics carry.

use serde_json::json;

use crate::client::Client;

const INTEGER_FOR_FLOAT: &str = "func.func @f() {\n  %a = arith.constant 1 : f32\n  return\n}\n";

#[test]
fn a_fix_is_offered_at_its_diagnostic_and_removes_it() {
    let mut client = Client::start();
    let found = client.open(INTEGER_FOR_FLOAT);
    assert!(client.actions(0).is_empty());
    let actions = client.actions(client.offset(&found[0]["range"]["start"]));
    assert_eq!((&actions[0]["kind"], &actions[0]["diagnostics"][0]), (&json!("quickfix"), &found[0]));
    assert!(client.apply_action(&actions[0]).iter().all(|found| found["severity"] != 1));
    assert!(client.text.contains("1.0 : f32"));
}

#[test]
fn only_the_kinds_asked_for_are_offered() {
    let mut client = Client::start();
    let range = client.open(INTEGER_FOR_FLOAT)[0]["range"].clone();
    let mut has_fix = |only: &str| {
        let context = json!({"diagnostics": [], "only": [only]});
        let params = json!({"textDocument": {"uri": client.uri}, "range": range, "context": context});
        client.request("textDocument/codeAction", params).as_array().unwrap().iter().any(|it| it["kind"] == "quickfix")
    };
    assert_eq!(["quickfix", "quick", "refactor"].map(&mut has_fix), [true, false, false]);
}

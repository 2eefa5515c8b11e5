//! Diagnostics in the editor, as a file is edited.

use serde_json::json;

use crate::client::Client;

const REDEFINED: &str = "func.func private @f()\nfunc.func private @f()";

#[test]
fn a_note_is_related_information_or_else_part_of_the_message() {
    let mut client = Client::start();
    let found = client.open(REDEFINED);
    assert_eq!((&found[0]["severity"], &found[0]["code"]), (&json!(1), &json!("redefinition")));
    assert_eq!(client.quote(&found[0]["relatedInformation"][0]["location"]["range"]), "1: func.func");

    let mut plain = Client::with(json!({}));
    assert!(plain.open(REDEFINED)[0]["message"].as_str().unwrap().contains("\nnote: see existing symbol"));
}

#[test]
fn an_unknown_dialect_is_a_warning_until_a_run_line_allows_it() {
    let mut client = Client::start();
    let found = client.open(&format!("{}\"my.op\"() : () -> ()\n", "// padding\n".repeat(1000)));
    assert_eq!((&found[0]["severity"], &found[0]["code"]), (&json!(2), &json!("unknown-dialect")));
    assert_eq!(client.edit(0..0, "// RN: mlir-opt %s \\\n// RUN:   -allow-unregistered-dialec\n").len(), 1);
    assert!(client.replace("dialec", "dialect").is_empty());
    assert!(client.edit(0..0, &"// more\n".repeat(1000)).is_empty());
    assert_eq!(client.replace("// RUN:", "// RxUN:").len(), 1);
    assert!(client.replace("RxUN", "RUN").is_empty());
    assert_eq!(client.replace("// RUN:", "// not RUN:").len(), 1);
}

#[test]
fn a_client_that_pulls_diagnostics_is_sent_none() {
    let mut client = Client::spawn(&[]);
    assert!(client.initialize(json!({"textDocument": {"diagnostic": {}}}))["diagnosticProvider"].is_object());
    for (text, count) in [(REDEFINED, 1), ("func.func private @f()", 0)] {
        client.send_open(text);
        let report = client.ask_document("diagnostic", json!({}));
        assert_eq!((&report["kind"], report["items"].as_array().unwrap().len()), (&json!("full"), count));
    }
}

#[test]
fn a_client_that_pulls_is_told_when_a_preview_has_found_more() {
    let mut client = Client::with(
        json!({"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": true}}}),
    );
    let text = "// RUN: mlir-opt %s -convert-cf-to-llvm\n!t = tensor<f32>
 func.func @f(%x: !t) {\n cf.br ^b(%x : !t)\n^b(%y: !t):\n return\n}";
    client.send_open(text);
    assert_eq!(client.receive()["method"], "workspace/diagnostic/refresh");
    assert_ne!(client.ask_document("diagnostic", json!({}))["items"], json!([]));
}

#[test]
fn the_configuration_can_make_an_unknown_dialect_an_error_in_the_editor_too() {
    let folder = crate::configuration::checkout(&[("mlir-analyzer.toml", "rules.unknown-dialect = 'error'")]);
    let mut client = Client::start();
    client.uri = crate::uri::uri_of(&folder.path().join("a.mlir")).to_string();
    assert_eq!(client.open("my.op\n")[0]["severity"], 1);
}

//! Previews in the editor.

use serde_json::{Value, json};

use super::{INDEX_SUM, with_run_line};
use crate::client::Client;

const ALL: &str = "--convert-arith-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts";

/// It has read the hints that the preview publishes.
fn half_converted() -> Client {
    let mut client = Client::start();
    assert!(client.open(&with_run_line("--convert-arith-to-llvm", INDEX_SUM)).is_empty());
    assert!(client.published().iter().all(|found| found["severity"] == 4));
    client
}

fn hover(client: &mut Client, word: &str) -> String {
    client.ask("hover", client.text.find(word).unwrap())["contents"]["value"].as_str().unwrap().into()
}

#[test]
fn a_lens_counts_what_is_converted_and_left_and_follows_edits() {
    let mut client = half_converted();
    assert_eq!(client.lenses(), ["2: func.func 1 op converted, 2 left, 2 casts"]);
    client.replace("--convert-arith-to-llvm", ALL);
    client.replace("func.func", "func.func private @declared()\nfunc.func");
    assert_eq!(client.lenses(), ["3: func.func 3 ops converted, 0 left, 0 casts"]);
    assert_eq!(client.replace("return %sum", "return %").len(), 1);
    assert_eq!(client.lenses(), [""; 0]);
}

#[test]
fn inlay_hints_mark_where_casts_go() {
    let mut client = half_converted();
    let range = json!({"start": client.position(0), "end": client.position(client.text.len())});
    let hints = client.request_about("textDocument/inlayHint", json!({"range": range}));
    let behind = |word: &str| client.position(client.text.find(word).unwrap() + word.len());
    let casts: Vec<_> = hints.as_array().unwrap().iter().map(|hint| (&hint["position"], &hint["label"])).collect();
    assert_eq!(casts, [(&behind("%a"), &json!("cast to i64")), (&behind("%sum"), &json!("cast to index"))]);
    assert!(hints[1]["tooltip"].as_str().unwrap().contains("'func.return' still needs it"));
}

#[test]
fn hover_shows_what_an_op_becomes() {
    let mut client = half_converted();
    let converted = hover(&mut client, "arith.addi");
    assert!(converted.contains("After convert-arith-to-llvm it is:"), "{converted}");
    assert!(converted.contains("%1 = llvm.add %0, %0 : i64"), "{converted}");
    let left = hover(&mut client, "return");
    assert!(left.contains("does not convert it") && left.contains("convert-func-to-llvm would handle it"), "{left}");
}

#[test]
fn the_editors_choice_goes_before_the_run_line() {
    let mut client = half_converted();
    client.request_about("mlir/setPipeline", json!({"passes": "convert-to-llvm"}));
    assert!(client.published().is_empty());
    assert_eq!(client.lenses(), ["2: func.func 3 ops converted, 0 left, 0 casts"]);
    client.request_about("mlir/setPipeline", json!({"passes": ""}));
    assert!(client.published().is_empty() && client.lenses().is_empty());
    let params = json!({"textDocument": {"uri": client.uri}, "passes": "cse,convert-to-lvm"});
    let error = client.try_request("mlir/setPipeline", params)["error"]["message"].to_string();
    assert!(error.contains("column 5") && error.contains("did you mean 'convert-to-llvm'"), "{error}");
    client.request_about("mlir/setPipeline", json!({"passes": null}));
    assert!(client.published().is_empty() && !client.published().is_empty());
}

#[test]
fn a_request_gives_the_ir_after_any_step_with_a_map() {
    let mut client = Client::start();
    client.open(&with_run_line(ALL, &format!("func.func private @é()\n{INDEX_SUM}").replace("@é", "@\"é\"")));
    let text = |result: &Value| result["text"].as_str().unwrap().to_owned();
    let last = client.request_about("mlir/preview", json!({}));
    assert_eq!((&last["step"], &last["stopped"]), (&json!(3), &Value::Null));
    assert_eq!(last["steps"][1], json!({"name": "convert-func-to-llvm", "previewed": true}));
    assert!(text(&last).starts_with("module {") && !text(&last).contains("cast"));
    assert!(text(&client.request_about("mlir/preview", json!({"step": 0}))).contains("arith.addi"));

    let inside = client.position(client.text.find("%sum").unwrap());
    let one = client.request_about("mlir/preview", json!({"step": 1, "position": inside}));
    assert!(text(&one).starts_with("func.func @f("), "{one}");
    let line = text(&one).lines().position(|line| line.contains("llvm.add")).unwrap();
    let link = one["map"].as_array().unwrap().iter().find(|link| link["result"]["start"]["line"] == line).unwrap();
    assert_eq!(client.quote(&link["source"]), "4: %sum = arith.addi %a, %a : index");
}

#[test]
fn a_request_stops_before_a_step_that_fails() {
    let mut client = Client::start();
    let text = "func.func @f(%a: complex<f32>) {\n  %0 = complex.exp %a : complex<f32>\n  return\n}";
    client.open(&with_run_line("--convert-func-to-llvm --convert-complex-to-llvm", text));
    assert_eq!(client.published()[0]["severity"], 1);
    let result = client.request_about("mlir/preview", json!({}));
    assert!(result["step"] == 1 && result["text"].as_str().unwrap().contains("llvm.func"), "{result}");
    assert!(result["stopped"].as_str().unwrap().starts_with("convert-complex-to-llvm fails: failed to legalize"));
    assert_eq!(client.lenses(), ["2: func.func convert-complex-to-llvm fails here"]);
}

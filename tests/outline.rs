//! The outline.

use serde_json::{Value, json};

use crate::client::{Client, with_and_without_errors};

const TEXT: &str = "module {
  memref.global @table : memref<4xi8>
  module @inner {
    func.func private @f()
  }
}";

fn sketch(client: &Client, symbol: &Value) -> Value {
    let children: Vec<_> = symbol["children"].as_array().into_iter().flatten().map(|it| sketch(client, it)).collect();
    json!([symbol["name"], symbol["kind"], client.quote(&symbol["selectionRange"]), children])
}

#[test]
fn symbols_nest_as_their_tables_do() {
    with_and_without_errors(TEXT, |client, _| {
        let outline = client.ask("documentSymbol", 0);
        let inner = json!(["inner", 3, "3: @inner", [["f", 12, "4: @f", []]]]);
        let wanted = json!(["<builtin.module>", 3, "1: module", [["table", 13, "2: @table", []], inner]]);
        assert_eq!(sketch(client, &outline[0]), wanted);
    });
}

#[test]
fn a_broken_function_hides_neither_itself_nor_the_next() {
    let mut client = Client::start();
    client.open("func.func @broken(%c: i1) {\n  scf.if %c {\n  return\n}\nfunc.func private @next()\n");
    let outline = client.ask("documentSymbol", 0);
    assert_eq!(outline.as_array().unwrap().iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["broken", "next"]);
}

#[test]
fn a_client_without_nesting_gets_containers() {
    let mut client = Client::with(json!({}));
    client.open(TEXT);
    let last = client.ask("documentSymbol", 0)[3].clone();
    assert_eq!((&last["name"], &last["containerName"]), (&json!("f"), &json!("inner")));
}

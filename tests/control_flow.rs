//! `mlir/controlFlow`.

use serde_json::{Value, json};

use crate::client::{Client, with_and_without_errors};

fn graph(client: &mut Client, offset: usize) -> Value {
    let params = json!({"textDocument": {"uri": client.uri}, "position": client.position(offset)});
    client.request("mlir/controlFlow", params)
}

fn edges(graph: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let edge = |it: &Value| format!("{} {} {} {}", it["from"], text(&it["kind"]), it["to"], text(&it["label"]));
    graph["edges"].as_array().unwrap().iter().map(|it| edge(it).trim().to_owned()).collect()
}

#[test]
fn branches_and_nested_regions_are_edges() {
    let fixture = "module {}\n// -----\nfunc.func @f(%c: i1) {
  cf.br ^head
^head:
  scf.if %c {
    $0scf.yield
  }
  cf.cond_br %c,
    ^head, ^exit
^exit:
  return
}";
    with_and_without_errors(fixture, |client, cursor| {
        let graph = graph(client, cursor);
        assert_eq!(graph["name"], "@f");
        let expected = ["0 branch 1", "1 branch 1 trueDest", "1 branch 2 falseDest", "1 region 3 scf.if thenRegion"];
        assert_eq!(edges(&graph), expected);
        assert_eq!(graph["blocks"][1]["label"], "^head");
        assert_eq!(graph["blocks"][1]["lines"], json!(["scf.if %c", "cf.cond_br %c, ^head, ^exit"]));
        let text = |block: usize| &client.text[client.bytes_of(&graph["blocks"][block]["range"])];
        assert_eq!([text(0), text(2), text(3)], ["cf.br ^head", "^exit:\n  return", "scf.yield"]);
    });
}

#[test]
fn there_is_none_outside_a_function_or_in_a_declaration() {
    let mut client = Client::start();
    client.open("module {\n\n  func.func private @f()\n}");
    assert_eq!([graph(&mut client, 9), graph(&mut client, 14)], [Value::Null, Value::Null]);
}

#[test]
fn a_function_of_an_unknown_dialect_has_one() {
    let mut client = Client::start();
    client.open("my.func @f() {\n  cf.br ^next\n^next:\n  my.return\n}");
    assert_eq!(edges(&graph(&mut client, 20)), ["0 branch 1"]);
}

#[test]
fn long_blocks_and_large_graphs_are_cut() {
    let mut client = Client::start();
    let constants: String = (0..20).map(|n| format!("  %c{n} = arith.constant {n} : i32\n")).collect();
    let blocks: String = (0..400).map(|n| format!("  cf.br ^b{n}\n^b{n}:\n")).collect();
    client.open(&format!("func.func @f() {{\n{constants}{blocks}  return\n}}"));
    let graph = graph(&mut client, 3);
    assert_eq!((graph["blocks"].as_array().unwrap().len(), edges(&graph).len()), (300, 299));
    assert_eq!(graph["truncated"], true);
    assert_eq!(graph["blocks"][0]["lines"].as_array().unwrap()[6..], [json!("… 14 more ops"), json!("cf.br ^b0")]);
}

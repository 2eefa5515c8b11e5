//! Call hierarchy, workspace symbols, folding, selection ranges and links.

use serde_json::{Value, json};

use crate::client::{Client, with_and_without_errors};

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

#[test]
fn calls_are_followed_both_ways() {
    let fixture = "func.func private @leaf()
        func.func @mid$0dle() {
          call @leaf() : () -> ()
          my.launch @leaf
          return
        }
        func.func @top() { call @middle() : () -> () return }";
    with_and_without_errors(fixture, |client, cursor| {
        let item = client.ask("prepareCallHierarchy", cursor)[0].clone();
        let mut calls = |method: &str, side: &str| {
            let found = client.request(method, json!({"item": item}));
            let places = |call: &Value| items(&call["fromRanges"]).map(|range| client.quote(range)).collect::<Vec<_>>();
            items(&found).map(|call| format!("{} {}", call[side]["name"], places(call).join(", "))).collect::<Vec<_>>()
        };
        assert_eq!(calls("callHierarchy/incomingCalls", "from"), ["\"top\" 7: @middle"]);
        assert_eq!(calls("callHierarchy/outgoingCalls", "to"), ["\"leaf\" 3: @leaf, 4: @leaf"]);
    });
}

#[test]
fn workspace_symbols_come_from_open_documents_and_from_disk() {
    let folder = tempfile::tempdir().unwrap();
    let root = format!("file://{}", folder.path().display());
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("closed.mlir", "module @m { func.func private @matmul_tile() }\nfunc.func @broken( {");
    write("open.mlir", "func.func private @matmul_saved()");
    let mut client = Client::spawn(&[]);
    client.request("initialize", json!({"capabilities": {}, "rootUri": root}));
    client.uri = format!("{root}/open.mlir");
    client.open("func.func private @my_tall_mule()\nfunc.func private @MatMul()\nfunc.func @other() { %x }");
    let mut names = |query: &str| {
        let found = client.request("workspace/symbol", json!({"query": query}));
        items(&found).map(|symbol| symbol["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(names("matmul"), ["MatMul", "matmul_tile"]);
    assert_eq!(names("@mtm"), ["MatMul", "matmul_tile", "my_tall_mule"]);
    write("closed.mlir", "func.func private @matmul2()");
    assert_eq!(names("matmul"), ["MatMul", "matmul2"]);
}

#[test]
fn regions_blocks_comments_aliases_and_sections_fold() {
    let text = "// one\n// two\n#a = 1\n#b = 2\nfunc.func @f() {\n  my.loop {\n    my.op\n  }\n  cf.br ^b\n^b:\n  return\n}\n// -----\n#c = 3";
    with_and_without_errors(text, |client, _| {
        let found = client.ask_document("foldingRange", json!({}));
        let lines = |fold: &Value| (fold["startLine"].as_u64().unwrap(), fold["endLine"].as_u64().unwrap());
        let found: Vec<_> = items(&found).map(lines).collect();
        assert_eq!(found[..5], [(0, 1), (2, 3), (4, 10), (5, 6), (9, 10)]);
        assert_eq!(found[5].0, 12);
    });
}

#[test]
fn a_limit_on_folds_keeps_the_outer_ones() {
    let mut client = Client::with(json!({"textDocument": {"foldingRange": {"rangeLimit": 2}}}));
    client.open(&"my.outer {\n  my.inner {\n    my.op\n  }\n}\n".repeat(2));
    let found = client.ask_document("foldingRange", json!({}));
    assert_eq!(found, json!([{"startLine": 0, "endLine": 3}, {"startLine": 5, "endLine": 8}]));
}

#[test]
fn a_selection_grows_from_the_token_to_the_function() {
    let fixture = "func.func @f() {\n  %a = my.op : tuple<i1, f$032>\n  return\n}";
    with_and_without_errors(fixture, |client, cursor| {
        let found = client.ask_document("selectionRange", json!({"positions": [client.position(cursor)]}));
        let chain = std::iter::successors(Some(&found[0]), |range| range.get("parent"));
        let texts: Vec<&str> = chain.map(|it| &client.text[client.bytes_of(&it["range"])]).take(7).collect();
        let op = "%a = my.op : tuple<i1, f32>";
        let (body, region) = (format!("{op}\n  return"), format!("{{\n  {op}\n  return\n}}"));
        assert_eq!(
            texts,
            ["f32", "i1, f32", "tuple<i1, f32>", op, &body, &region, &format!("func.func @f() {region}")]
        );
    });
}

#[test]
fn a_location_leads_to_its_source_if_that_exists() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.py"), "").unwrap();
    let source = format!("file://{}/model.py", folder.path().display());
    let text =
        "my.op loc(\"gone.py\":1:1)\n\"my.other\"() : () -> () loc(#here)\n#here = loc(\"name\"(\"model.py\":3:7))";
    for broken in ["", "\nfunc.func @f( {"] {
        let mut client = Client::start();
        client.uri = format!("file://{}/build/main.mlir", folder.path().display());
        client.open(&format!("{text}{broken}"));
        let links = client.ask_document("documentLink", json!({}));
        let links: Vec<_> = items(&links).map(|link| (client.quote(&link["range"]), link["target"].clone())).collect();
        assert_eq!(links, [("3: \"model.py\":3:7".into(), json!(format!("{source}#L3,7")))]);
        for cursor in ["my.other", "model.py"].map(|word| text.find(word).unwrap()) {
            let found = client.ask("definition", cursor)[0].clone();
            assert_eq!(
                (&found["uri"], &found["range"]["start"]),
                (&json!(source), &json!({"line": 2, "character": 6}))
            );
        }
    }
}

//! Semantic tokens.

use serde_json::{Value, json};

use crate::client::{Client, with_and_without_errors};

fn integers(list: &Value) -> Vec<usize> {
    serde_json::from_value(list.clone()).unwrap()
}

/// `TEXT:TYPE` of each token in some lines, with a `*` on definitions.
fn tokens_in(client: &mut Client, first: usize, end: usize) -> String {
    let legend = Client::spawn(&[]).initialize(json!({}))["semanticTokensProvider"]["legend"]["tokenTypes"].clone();
    let range = json!({"start": {"line": first, "character": 0}, "end": {"line": end, "character": 0}});
    let data = integers(&client.ask_document("semanticTokens/range", json!({"range": range}))["data"]);
    let (mut line, mut column) = (0, 0);
    let show = |token: &[usize]| {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        let [start, end] = [column, column + token[2]].map(|character| json!({"line": line, "character": character}));
        let quoted = client.quote(&json!({"start": start, "end": end}));
        format!("{}:{}{}", quoted.split_once(": ").unwrap().1, legend[token[3]].as_str().unwrap(), "*".repeat(token[4]))
    };
    data.chunks(5).map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn tokens_tell_ops_arguments_and_definitions() {
    let text = "!t = tensor<4x?xf32>\nfunc.func private @f(%a: !t) {\n  %r = my.op %a {s = \"é😀\", n = #my.n} // note\n  cf.br ^b\n^b:\n  return\n}";
    with_and_without_errors(text, |client, _| {
        assert_eq!(tokens_in(client, 0, 1), "!t:type* tensor:type 4x:number x:number f32:type");
        assert_eq!(tokens_in(client, 1, 2), "func.func:function private:keyword @f:method* %a:parameter* !t:type");
        assert_eq!(
            tokens_in(client, 2, 3),
            "%r:variable* my.op:function %a:parameter s:property \"é😀\":string n:property #my.n:enumMember // note:comment"
        );
        assert_eq!(tokens_in(client, 3, 6), "cf.br:function ^b:label ^b:label* return:function");
    });
}

#[test]
fn deltas_add_up_to_the_full_tokens_and_stay_small() {
    for functions in [3, 600] {
        let function = |n| format!("func.func @f{n}(%a: i32) {{\n  %b{n} = arith.addi %a, %a : i32\n\n  return\n}}\n");
        let (mut client, mut fresh) = (Client::start(), Client::start());
        client.open(&(0..functions).map(function).collect::<String>());
        let mut last = client.ask_document("semanticTokens/full", json!({}));
        let mut data = integers(&last["data"]);
        let rounds: [&[(&str, &str)]; 6] = [
            &[("%b1 =", "%renamed =")],
            &[("%b2 = arith.addi %a,", "\n\n// new\n%b2 = arith.addi")],
            &[("func.func @f0", "\n\nfunc.func @f0"), ("%renamed = arith.addi %a, %a : i32\n", "")],
            &[("// new\n", "")],
            &[("\n\nfunc.func @f0", "func.func @f0")],
            &[],
        ];
        for edits in rounds {
            edits.iter().for_each(|(old, new)| drop(client.replace(old, new)));
            last = client.ask_document("semanticTokens/full/delta", json!({"previousResultId": last["resultId"]}));
            for edit in last["edits"].as_array().unwrap() {
                let [start, count] = ["start", "deleteCount"].map(|key| edit[key].as_u64().unwrap() as usize);
                assert!(count < 200);
                data.splice(start..start + count, integers(&edit["data"]));
            }
            fresh.open(&client.text);
            assert_eq!(data, integers(&fresh.ask_document("semanticTokens/full", json!({}))["data"]), "{edits:?}");
        }
        let unknown = client.ask_document("semanticTokens/full/delta", json!({"previousResultId": "unknown"}));
        assert_eq!(integers(&unknown["data"]), data);
    }
}

#[test]
fn a_delta_in_a_long_file_reads_only_the_lines_near_the_edit() {
    let uses: String = (0..5000).map(|n| format!("  %{n} = arith.addi %a, %a : i32\n")).collect();
    let mut client = Client::start();
    client.open(&format!("func.func @f(%a: i32) {{\n{uses}  return\n}}\n"));
    let full = client.ask_document("semanticTokens/full", json!({}));
    assert_eq!(integers(&full["data"]).len(), 5 * (5 * 5000 + 5));
    // Every use is now of no argument, so each line that is read again differs.
    client.replace("(%a:", "(%b:");
    let delta = client.ask_document("semanticTokens/full/delta", json!({"previousResultId": full["resultId"]}));
    let lines = integers(&delta["edits"][0]["data"]).len() / (5 * 5);
    assert!((1..100).contains(&lines), "{lines}");
}

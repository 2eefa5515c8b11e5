//! Inlay hints for hidden types.

use serde_json::json;

use crate::client::{Client, with_and_without_errors};

/// The word before each hint, and its label.
fn hints(client: &mut Client, bytes: std::ops::Range<usize>) -> Vec<String> {
    let range = json!({"start": client.position(bytes.start), "end": client.position(bytes.end)});
    let found = client.request("textDocument/inlayHint", json!({"textDocument": {"uri": client.uri}, "range": range}));
    let show = |hint: &serde_json::Value| {
        let start = json!({"line": hint["position"]["line"], "character": 0});
        let before = client.quote(&json!({"start": start, "end": hint["position"]}));
        format!("{}{}", before.rsplit([' ', '(']).next().unwrap(), hint["label"].as_str().unwrap())
    };
    found.as_array().unwrap().iter().map(show).collect()
}

#[test]
fn only_types_that_the_op_does_not_spell_are_shown() {
    let text = "!real = f32
        #space = 3
        func.func @f(%m: memref<4xf32>, %n: index, %r: !real) {
          scf.for %i = %n to %n step %n {
            %x = memref.load %m[%i] : memref<4xf32>
            %sum = arith.addf %x, %x : !real
            %less = arith.cmpf olt, %x, %sum : f32
            %both:2 = arith.mulsi_extended %n, %n : index
            %new = memref.alloc() : memref<2 x f32, #space>
            %opaque = my.op %x
          }
          return
        }";
    with_and_without_errors(text, |client, _| {
        assert_eq!(hints(client, 0..text.len()), ["%i: index", "%x: f32", "%less: i1"]);
        assert_eq!(hints(client, text.find("%sum").unwrap()..text.find("%both").unwrap()), ["%less: i1"]);
    });
}

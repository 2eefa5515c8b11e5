//! Files of pass dumps.

use serde_json::{Value, json};

use crate::client::Client;
use crate::expectations::assert_faults;

const CALLER: &str = "func.func @f(%arg0: index) -> index {
  %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg0)
  %1 = call @g(%0) : (index) -> index
  %cst = arith.constant dense_resource<__elided__> : tensor<64xf32>
  return %1 : index
}
";

const LOG: &str = "in.mlir:2:1: remark: see this\nfunc.func @f(%x: index) {\n^\n//===---===//\n  ** Erase : 'a.b'(0x55)\n} -> success\n";

fn dump(title: &str, op: &str) -> String {
    format!("// -----// IR Dump {title} //----- //\n{op}\n")
}

/// As the printer writes a whole module: indented, and with aliases.
fn module_of(function: &str) -> String {
    let map = "affine_map<(d0) -> (d0 + 1)>";
    let body: String = function.replace(map, "#map").lines().map(|line| format!("  {line}\n")).collect();
    format!("#map = {map}\nmodule {{\n  func.func private @g(index) -> index\n{body}}}\n")
}

#[test]
fn logs_and_the_final_output_cause_no_errors() {
    let (function, module) = (dump("After CSE (cse)", CALLER), module_of(CALLER));
    let text =
        format!("Args: mlir-opt in.mlir\n{function}{LOG}{function}{}\n{module}\n{LOG}", dump("After X (x)", &module));
    assert_faults(&text, &[]);
    assert_faults(&text.replace('\n', "\r\n"), &[]);
    assert!(Client::start().open(&text).iter().all(|found| found["severity"] == 4));
}

#[test]
fn aliases_and_resources_behind_a_module_belong_to_its_dump() {
    let module = "module {\n} loc(#loc)\n#a = 1\n#loc = loc(fused<#a>[unknown])\n\n{-#\n  wrong: {}\n#-}\n";
    assert_faults(&(dump("After X (x)", module) + LOG), &["8 invalid-syntax"]);
}

#[test]
fn an_op_dumped_alone_needs_no_parent_but_is_still_checked() {
    assert_faults(&dump("After CSE (cse)", "gpu.func @k() kernel {\n  gpu.return\n}\n"), &[]);
    let wrong = dump("After X Failed (x)", &CALLER.replace("@g(%0)", "@g(%1)"));
    assert_faults(&format!("{wrong}{LOG}{wrong}"), &["4 undominated-use", "18 undominated-use"]);
    let lacks_callee = module_of(CALLER).replace("private @g", "private @other");
    assert_eq!(crate::expectations::faults(&dump("After X (x)", &lacks_callee)).len(), 1);
}

#[test]
fn an_unknown_dialect_is_reported_once_for_all_dumps() {
    assert_faults(&dump("After X (x)", "my.func @f {\n}\n").repeat(3), &["2 unknown-dialect"]);
}

fn history() -> String {
    let smaller = CALLER.replace("  %cst = arith.constant dense_resource<__elided__> : tensor<64xf32>\n", "");
    [
        dump("After Inliner (inline)", &module_of(CALLER)),
        dump("After CSE (cse)", CALLER) + LOG,
        dump("After CSE (cse)", "func.func private @g(index) -> index\n"),
        dump("After Canonicalizer (canonicalize)", &smaller),
        dump("After SymbolDCE (symbol-dce)", &module_of(&smaller)),
        dump("Before A (a) ('func.func' operation: @f)", &module_of(&smaller)),
        dump("Before B (b) ('func.func' operation: @f)", &module_of(&smaller)),
        dump("After B Failed (b)", &module_of(&smaller.replace("return %1", "return %9"))),
    ]
    .concat()
}

#[test]
fn the_outline_is_by_pass_and_marks_those_that_changed_nothing() {
    let mut client = Client::start();
    assert!(client.open(&history()).iter().any(|found| found["code"] == "undefined-value"));
    let outline = client.ask("documentSymbol", 0);
    let items = outline.as_array().unwrap().iter();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let lines: Vec<_> = items.map(|it| format!("{} | {}", text(&it["name"]), text(&it["detail"]))).collect();
    let wanted = [
        "After Inliner (inline) | builtin.module",
        "After CSE (cse) (no change) | func.func @f",
        "After CSE (cse) (no change) | func.func @g",
        "After Canonicalizer (canonicalize) | func.func @f",
        "After SymbolDCE (symbol-dce) (no change) | builtin.module",
        "Before A (a) (no change) | 'func.func' operation: @f",
        "Before B (b) | 'func.func' operation: @f",
        "After B Failed (b) | builtin.module",
    ];
    assert_eq!(lines, wanted);
    assert_eq!(outline[1]["children"][0]["name"], "f");
}

#[test]
fn the_difference_is_from_the_previous_dump_of_the_same_op() {
    let mut client = Client::start();
    client.open(&history());
    let mut diff_at = |title: &str| {
        let position = client.position(client.text.find(title).unwrap());
        client.request("mlir/dumpDiff", json!({"textDocument": {"uri": client.uri}, "position": position}))
    };
    let changes = |result: &Value| -> Vec<String> {
        result["diff"].as_str().unwrap().lines().filter(|it| it.starts_with(['+', '-'])).map(String::from).collect()
    };
    let result = diff_at("Canonicalizer");
    let removed = "-  %cst = arith.constant dense_resource<__elided__> : tensor<64xf32>";
    assert_eq!(changes(&result), ["--- After CSE (cse)", "+++ After Canonicalizer (canonicalize)", removed]);
    assert_eq!(
        (&result["previous"]["text"], &result["previous"]["range"]["start"]["line"]),
        (&json!(CALLER), &json!(12))
    );
    assert_eq!(changes(&diff_at("B Failed"))[2..], ["-    return %1 : index", "+    return %9 : index"]);
    assert_eq!(diff_at("SymbolDCE")["diff"], "");
    assert_eq!(diff_at("Inliner"), Value::Null);
}

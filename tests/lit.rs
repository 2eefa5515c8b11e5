//! The passes on RUN lines, and FileCheck's directives.

use serde_json::Value;

use crate::client::{Client, with_and_without_errors};
use crate::expectations::assert_faults;

const CHECKED: &str = "// RUN: mlir-opt %s | FileCheck %s\n";

#[test]
fn an_unknown_pass_or_option_gets_a_warning_with_a_fix() {
    let mut client = Client::start();
    let found = client.open("\n// RUN: mlir-opt %s \\\n// RUN:  -p 'builtin.module(func.func(cse, canonicalise))'\n");
    assert_eq!((client.quote(&found[0]["range"]), &found[0]["severity"]), ("3: canonicalise".into(), &Value::from(2)));
    let found = client.edit(0..0, "// moved\n");
    let actions = client.actions(client.offset(&found[0]["range"]["start"]));
    assert!(client.apply_action(&actions[0]).is_empty());
    assert!(client.text.contains("canonicalize))"));

    assert_faults("// RUN: fir-opt %s --frobnicate", &["1 unknown-pass"]);
    assert_faults("// RUN: mlir-opt %s -canonicalize='top-down=true max-iters=1'", &["1 invalid-pipeline"]);
}

#[test]
fn what_may_exist_gets_no_warning() {
    for command in [
        "mlir-opt %s -test-mine -debug-only=x --mlir-timing -o - -emit-bytecode -enable-gvn-hoist",
        "mlir-opt %s -sparsifier=vl=2 -p 'any(buffer-deallocation-pipeline,test-mine{a=1})'",
        "mlir-opt %s -p 'builtin.module(inline{op-pipelines=func.func(cse{},x) max-iterations=1})'",
        "mlir-opt %s -load-pass-plugin=%lib -p 'any(mine)'",
        "my-opt %s -mine",
        "not mlir-opt %s -mine",
    ] {
        assert_faults(&format!("// RUN: {command}"), &[]);
    }
}

#[test]
fn passes_options_and_values_are_completed() {
    for (command, replaced, wanted) in [
        ("mlir-opt %s --canon$0", "canon", "canonicalize"),
        ("mlir-opt %s --$0", "", "split-input-file"),
        ("my-opt %s -pass-pipeline='builtin.module(cse,sym$0bol", "symbol", "symbol-dce"),
        ("mlir-opt %s -p 'any(canonicalize{top-down=false $0})'", "", "max-iterations"),
        ("mlir-opt %s -canonicalize=\"top-down=f$0\"", "f", "false"),
    ] {
        with_and_without_errors(&format!("// RUN: {command}\n"), |client, cursor| {
            let list = client.ask("completion", cursor);
            let item = list["items"].as_array().unwrap().iter().find(|item| item["label"] == wanted).expect(command);
            assert_eq!(client.quote(&item["textEdit"]["range"]), format!("1: {replaced}"));
        });
    }
}

#[test]
fn hover_shows_a_pass_and_its_options() {
    with_and_without_errors("// RUN: mlir-opt %s -canon$0icalize=top-down=1\n", |client, cursor| {
        let text = |hover: Value| hover["contents"]["value"].as_str().unwrap().to_owned();
        assert!(text(client.ask("hover", cursor)).contains("\n  max-iterations=<integer> (default: 10)"));
        assert!(text(client.ask("hover", cursor + 10)).contains("top-down=<true|false> (default: true)\n```"));
    });
}

#[test]
fn a_directive_that_file_check_skips_gets_a_warning() {
    for line in [
        "CHECK arith.addi",
        "CHECK-NEXT return",
        "CHECK : x",
        "CHECK-NXET: x",
        "CHECK_DAG: x",
        "CHEKC: x",
        "CHECK{literal}: x",
    ] {
        let mut client = Client::start();
        let found = client.open(&format!("{CHECKED}// {line}\n"));
        assert_eq!(found[0]["code"], "skipped-check-directive", "{line}");
        let actions = client.actions(client.offset(&found[0]["range"]["start"]));
        assert!(client.apply_action(&actions[0]).is_empty(), "{line}");
    }
    assert_faults(&format!("{CHECKED}// CHECK-GPU: a\n// CHECK-GPU-NEXT: b\n"), &["2 skipped-check-directive"]);
    assert_faults(&format!("{CHECKED}// CHECK-SAME-COUNT-2: a\n"), &["2 skipped-check-directive"]);
    let fine = "// CHECK lines follow\n// Check: this\n// COM: CHECK x\n// CHECK-COUNT-2: x\n// CHECK-DISABLED: x\n";
    assert_faults(&format!("{CHECKED}{fine}"), &[]);
    assert_faults("// RUN: %{compile} | FileCheck %s\n// CHECK-GPU: [[A]]\n// CHECK: [[B]]\n", &[]);
}

#[test]
fn a_variable_must_be_defined_in_each_run_that_uses_it() {
    let fine = "// CHECK: %[[A:[0-9]+]] [[[A]]] [[#N:]] [[#%x,max(N,@LINE)+1]] {{[[:alpha:]]}} [[@LINE+1]]\n\
        // CHECK{LITERAL}: [[B]]\n// CHECK-NOT: [[C]]\n// CHECK: [[C:.*]] [[1, 2]]\n";
    assert_faults(&format!("{CHECKED}{fine}"), &[]);
    assert_faults(&format!("{CHECKED}// CHECK: [[A]]\n// CHECK: [[A:.*]]\n"), &["2 undefined-check-variable"]);

    let runs = "// RUN: mlir-opt %s | FileCheck %s --check-prefixes=ALL,ONE\n// RUN: mlir-opt %s | FileCheck %s -check-prefix ALL";
    let lines = "\n// ONE: [[A:.*]]\n// ALL: [[A]]\n";
    assert_faults(&format!("{runs}{lines}"), &["4 undefined-check-variable"]);
    assert_faults(&format!("{runs} -DA=1{lines}"), &[]);
}

const VARIABLES: &str = "// RUN: mlir-opt %s | FileCheck %s
// CHECK: [[A:.*]]
// CHECK: [[A:.*]] [[B:.*]]
// CHECK: [[$0A]], [[A]] [[B]]
";

#[test]
fn a_variable_leads_to_its_latest_definition() {
    with_and_without_errors(VARIABLES, |client, cursor| {
        let definition = client.ask("definition", cursor);
        assert_eq!(client.quote(&definition[0]["range"]), "3: A");
        let references = client.ask("references", cursor);
        let places: Vec<_> = references.as_array().unwrap().iter().map(|it| client.quote(&it["range"])).collect();
        assert_eq!(places, ["3: A", "4: A", "4: A"]);
    });
}

#[test]
fn a_variable_is_renamed_unless_that_rebinds_a_use() {
    with_and_without_errors(VARIABLES, |client, cursor| {
        let mut rename = |name: &str| {
            let (document, position) = (serde_json::json!({"uri": client.uri}), client.position(cursor));
            let params = serde_json::json!({"textDocument": document, "position": position, "newName": name});
            client.try_request("textDocument/rename", params)
        };
        assert!(["B", "1x", "a-b"].iter().all(|name| rename(name).get("error").is_some()));
        let renamed = rename("SUM");
        let edits = renamed["result"]["changes"][&client.uri].as_array().unwrap();
        assert_eq!(edits.iter().map(|it| client.quote(&it["range"])).collect::<Vec<_>>(), ["3: A", "4: A", "4: A"]);
        assert!(edits.iter().all(|edit| edit["newText"] == "SUM"));
    });
}

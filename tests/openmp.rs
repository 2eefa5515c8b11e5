//! OpenMP lowering, in the editor and on the command line.

use serde_json::{Value, json};

use crate::cli::{findings, run};
use crate::client::Client;

const KERNELS: &str = "llvm.func @f(%n: i32) {
  omp.target {
    %one = llvm.mlir.constant(1 : i32) : i32
    omp.parallel {
      omp.wsloop {
        omp.loop_nest (%i) : i32 = (%one) to (%one) step (%one) {
          omp.yield
        }
      }
      omp.terminator
    }
    omp.terminator
  }
  omp.taskwait nowait
  llvm.return
}
";

fn start(capabilities: Value, options: Value) -> Client {
    let mut client = Client::spawn(&[]);
    client.request("initialize", json!({"capabilities": capabilities, "initializationOptions": options}));
    client
}

fn codes(found: &[Value]) -> Vec<&str> {
    found.iter().map(|it| it["code"].as_str().unwrap()).collect()
}

fn lenses(client: &mut Client) -> Vec<String> {
    let lenses = client.ask("codeLens", 0);
    let show = |lens: &Value| format!("{} {}", client.quote(&lens["range"]), lens["command"]["title"]);
    lenses.as_array().unwrap().iter().map(show).collect()
}

#[test]
fn a_lens_gives_the_mode_of_each_kernel_as_it_is_edited() {
    let mut client = Client::start();
    client.open(KERNELS);
    assert_eq!(lenses(&mut client), [r#"2: omp.target "Kernel mode: spmd""#]);
    client.replace("    omp.parallel", "    omp.flush\n    omp.parallel");
    let generic = "Kernel mode: generic, as omp.flush on line 4 is a second OpenMP op beside the construct";
    assert_eq!(lenses(&mut client), [format!("2: omp.target {generic:?}")]);
    client.replace("omp.target", "omp.single");
    assert_eq!(lenses(&mut client), [""; 0]);
}

#[test]
fn a_click_on_a_lens_shows_the_op_that_prevents_spmd() {
    let mut client = start(json!({"window": {"showDocument": {"support": true}}}), Value::Null);
    client.open(&KERNELS.replace("omp.parallel", "omp.teams"));
    let command = client.ask("codeLens", 0)[0]["command"].clone();
    client.send_raw(&json!({"id": "click", "method": "workspace/executeCommand", "params": command}).to_string());
    let shown = client.receive();
    assert_eq!((&shown["method"], &shown["params"]["uri"]), (&json!("window/showDocument"), &json!(client.uri)));
    assert_eq!(client.quote(&shown["params"]["selection"]), "5: omp.wsloop");
    assert_eq!(client.receive()["id"], "click");
}

#[test]
fn the_side_setting_changes_diagnostics_and_hovers() {
    let mut client = start(json!({"workspace": {"codeLens": {"refreshSupport": true}}}), json!({"side": "device"}));
    let hover = |client: &mut Client| client.ask("hover", KERNELS.find("omp.taskwait").unwrap()).to_string();
    assert_eq!(codes(&client.open(KERNELS)), ["omp-dropped-on-device"]);
    assert!(hover(&mut client).contains("On the device: dropped, by the handler drop."));

    client.notify("workspace/didChangeConfiguration", json!({"settings": {"mlir-analyzer": {"side": "auto"}}}));
    assert_eq!(codes(&client.published()), ["omp-unsupported-clause"]);
    assert_eq!(client.receive()["method"], "workspace/codeLens/refresh");
    assert!(hover(&mut client).contains("On the host: lowered, by the handler runtime-call."));

    client.notify("workspace/didChangeConfiguration", json!({"settings": {"side": "gpu"}}));
    assert!(client.receive()["params"]["message"].as_str().unwrap().contains("\"gpu\""));
}

#[test]
fn the_lowering_request_gives_the_tree_of_either_side() {
    let mut client = Client::start();
    client.open(&format!("// -----\n{KERNELS}"));
    for (side, treatment) in [(Value::Null, "lowered"), (json!("device"), "dropped")] {
        let tree = client.request("mlir/lowering", json!({"textDocument": {"uri": client.uri}, "side": side}));
        let [target, taskwait] = &tree["constructs"].as_array().unwrap()[..] else { panic!("{tree}") };
        assert_eq!((&tree["kernels"], &target["kernel"]["mode"]), (&json!([target["kernel"]]), &json!("spmd")));
        assert_eq!(client.quote(&target["children"][0]["children"][0]["range"]), "6: omp.wsloop");
        assert_eq!(taskwait["treatment"], treatment);
    }
}

#[test]
fn findings_are_errors_only_for_translation() {
    let severities = |flags: &[&str], head: &str| -> Vec<Value> {
        findings(flags, format!("{head}{KERNELS}")).iter().map(|it| it["severity"].clone()).collect()
    };
    assert_eq!(severities(&[], ""), ["warning"]);
    assert_eq!(severities(&["--translate"], ""), ["error"]);
    assert_eq!(severities(&[], "// RUN: mlir-translate --mlir-to-llvmir %s\n"), ["error"]);
    assert_eq!(codes(&findings(&["--translate", "--as", "device"], KERNELS)), ["omp-dropped-on-device"]);
}

#[test]
fn lowering_prints_a_tree() {
    let ran = run(&["lowering", "--as", "device", "-"], KERNELS.replace("omp.parallel", "omp.teams"));
    let heads: Vec<&str> = ran.out.lines().map(|line| line.split(&[':', ',']).next().unwrap()).collect();
    let wanted = [
        "    2  omp.target [lowered",
        "         mode",
        "    4    omp.teams [lowered",
        "    5      omp.wsloop [lowered",
        "    6        omp.loop_nest [lowered",
        "   14  omp.taskwait [dropped",
    ];
    assert_eq!((ran.status, &heads[..]), (0, &wanted[..]));
    assert!(ran.out.contains("mode: generic, as omp.wsloop on line 5 fits neither"), "{}", ran.out);
    let tree: Value = serde_json::from_str(&run(&["lowering", "--format", "json", "-"], KERNELS).out).unwrap();
    assert_eq!(tree["kernels"], json!([{"line": 2, "mode": "spmd", "has_trip_count": false, "obstacle": null}]));
}

#[test]
fn passes_lists_the_registry_and_marks_those_previewed() {
    let passes: Vec<Value> = serde_json::from_str(&run(&["passes", "--format", "json"], "").out).unwrap();
    let pass = |name: &str| passes.iter().find(|pass| pass["name"] == name).unwrap();
    assert_eq!(pass("omp-function-filtering")["previewed"], true);
    assert_eq!(pass("omp-generic-loop-conversion")["anchor"], "func.func");
    assert_eq!(pass("canonicalize")["previewed"], false);
    assert!(pass("canonicalize")["options"].as_array().unwrap().contains(&json!("top-down")));
}

#[test]
fn clause_structures_are_listed_with_their_cpp_types() {
    let all: Value = serde_json::from_str(&run(&["dialects", "--clauses", "--format", "json"], "").out).unwrap();
    let aligned = json!([
        {"name": "alignedVars", "type": "::llvm::SmallVector<::mlir::Value>"},
        {"name": "alignments", "type": "::llvm::SmallVector<::mlir::Attribute>"},
    ]);
    assert_eq!((all.as_object().unwrap().len(), &all["AlignedClauseOps"]), (54, &aligned));
}

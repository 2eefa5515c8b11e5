//! OpenMP lowering, in the editor and on the command line.

use serde_json::{Value, json};

use crate::cli::{findings, run};
use crate::client::{Client, split_cursor};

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

#[test]
fn a_lens_gives_the_mode_of_each_kernel_as_it_is_edited() {
    let mut client = Client::start();
    client.open(KERNELS);
    assert_eq!(client.lenses(), ["2: omp.target Kernel mode: spmd"]);
    client.replace("    omp.parallel", "    omp.flush\n    omp.parallel");
    let generic = "Kernel mode: generic, as omp.flush on line 4 is a second OpenMP op beside the construct";
    assert_eq!(client.lenses(), [format!("2: omp.target {generic}")]);
    client.replace("omp.target", "omp.single");
    assert_eq!(client.lenses(), [""; 0]);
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

fn clauses_at(fixture: &str) -> Vec<String> {
    let (text, cursor) = split_cursor(&format!("llvm.func @f(%p: !llvm.ptr) {{\n  {fixture}\n  llvm.return\n}}\n"));
    let mut client = Client::start();
    client.open(&text);
    let list = client.ask("completion", cursor);
    let keywords = list["items"].as_array().unwrap().iter().filter(|item| item["kind"] == 14);
    keywords.map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn completion_offers_the_clauses_that_an_op_still_allows() {
    assert_eq!(clauses_at("omp.single $0 { omp.terminator }"), ["allocate", "copyprivate", "nowait", "private"]);
    assert_eq!(clauses_at("omp.single nowait\n    $0 { omp.terminator }"), ["allocate", "copyprivate", "private"]);
    assert_eq!(clauses_at("omp.parallel pr$0 { omp.terminator }"), ["private", "proc_bind"]);
    assert_eq!(clauses_at("omp.taskwait no$0"), ["nowait"]);
    assert_eq!(clauses_at("omp.teams num$0"), ["num_teams"]);
}

#[test]
fn completion_keeps_the_order_that_the_syntax_needs() {
    let private = "private(@own %p -> %a : !llvm.ptr)";
    assert_eq!(clauses_at(&format!("omp.parallel {private} $0 {{ omp.terminator }}")), ["reduction"]);
    assert_eq!(clauses_at(&format!("omp.parallel r$0 {private} {{ omp.terminator }}")), [""; 0]);
    assert_eq!(clauses_at("omp.parallel if($0) { omp.terminator }"), [""; 0]);
    assert_eq!(clauses_at("omp.taskwait\n  $0"), [""; 0]);
}

#[test]
fn hover_gives_the_structure_of_a_clause() {
    let mut client = Client::start();
    client
        .open("llvm.func @f(%p: !llvm.ptr) {\n  omp.taskwait depend(taskdependin -> %p : !llvm.ptr)\n  llvm.return\n}");
    let hover = client.ask("hover", client.text.find("depend(").unwrap());
    let text = hover["contents"]["value"].as_str().unwrap();
    assert_eq!(client.quote(&hover["range"]), "2: depend");
    assert!(text.contains("DependClauseOps\n  depend_kinds: Attribute[]\n  depend_vars: Value[]"), "{text}");
    assert!(text.contains("refuses this on omp.taskwait"), "{text}");
}

/// Applies the one quick fix of the first finding, which must leave none. Returns the new text.
#[track_caller]
fn fixed(body: &str) -> String {
    let start = "%one = llvm.mlir.constant(1 : i32) : i32\r\n\t%0 = llvm.alloca %one x f64 : (i32) -> !llvm.ptr";
    let mut client = Client::start();
    let found = client.open(&format!(
        "// -----\r\nllvm.func @f(%p: !llvm.ptr, %n: i32) {{\r\n\t{start}\r\n\t{body}\r\n\tllvm.return\r\n}}"
    ));
    let params = json!({"textDocument": {"uri": client.uri}, "range": found[0]["range"], "context": {"diagnostics": [], "only": ["quickfix"]}});
    let actions = crate::client::without_expecting(&client.request("textDocument/codeAction", params));
    let [action] = &actions[..] else { panic!("{found:?} has the actions {actions:?}") };
    let text = client.text_after(&action["edit"]);
    assert_eq!(client.open(&text), [Value::Null; 0], "{text}");
    text
}

const MAP_P: &str = "%m = omp.map.info var_ptr(%p : !llvm.ptr, i8) map_clauses(to) capture(ByRef) -> !llvm.ptr";

#[test]
fn a_quick_fix_maps_an_outer_value() {
    let body = "{ %a = llvm.load %0 : !llvm.ptr -> f64  llvm.store %a, %0 : f64, !llvm.ptr  omp.terminator }";
    let text = fixed(&format!("omp.target nowait{body}"));
    let map = "%v0_map = omp.map.info var_ptr(%0 : !llvm.ptr, f64) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr";
    assert!(
        text.contains(&format!("\t{map}\r\n\tomp.target nowait map_entries(%v0_map -> %v0_mapped : !llvm.ptr) {{")),
        "{text}"
    );
    let text = fixed(&format!("{MAP_P} omp.target map_entries(%m -> %q : !llvm.ptr) {body}"));
    assert!(text.contains("map_entries(%m -> %q, %v0_map -> %v0_mapped : !llvm.ptr, !llvm.ptr)"), "{text}");
    let text = fixed(&format!("{MAP_P} omp.target map_entries(%m -> %q : !llvm.ptr) {}", body.replace("%0", "%p")));
    assert!(text.contains("llvm.store %a, %q"), "{text}");
}

#[test]
fn a_quick_fix_brings_in_a_constant_or_a_loop_bound() {
    let text = fixed("omp.target { %a = llvm.add %one, %one : i32  omp.terminator }");
    assert!(text.contains("%one_copy = llvm.mlir.constant(1 : i32) : i32\r\n\t%a = llvm.add %one_copy, %one_copy"));
    let nest = "omp.teams { omp.distribute { omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield } } omp.terminator }";
    let text = fixed(&format!("{MAP_P} omp.target map_entries(%m -> %q : !llvm.ptr) {{ {nest} omp.terminator }}"));
    assert!(text.contains("omp.target host_eval(%n -> %n_host : i32) map_entries("), "{text}");
}

#[test]
fn quick_fixes_add_a_composite_mark_and_correct_a_map_word() {
    let nest = "omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield }";
    fixed(&format!("omp.wsloop {{ omp.simd {{ {nest} }} {{omp.composite}} }} loc(unknown)"));
    assert!(fixed(&MAP_P.replace("(to)", "(alloc)")).contains("map_clauses(storage)"));
}

const NEW_CLAUSE: &str = r#"
class OpenMP_Clause { dag arguments; string optAssemblyFormat = ""; }
class ElementsAttrBase;
class IntElementsAttrBase : Attr<"$_self.getShape() == ArrayRef<int64_t>({2, 3})">, ElementsAttrBase;
def OpenMP_GridClause : OpenMP_Clause {
  let arguments = (ins Variadic<Any>:$grid_vars, IntElementsAttrBase<>:$steps);
  let optAssemblyFormat = "`grid` `(` $grid_vars `:` type($grid_vars) `)`";
}
class OpenMP_Op : Op<"spread", (ins Variadic<Any>:$grid_vars)> { list<OpenMP_Clause> clauseList = [OpenMP_GridClause]; }
def SpreadOp : OpenMP_Op { let assemblyFormat = "oilist(" # OpenMP_GridClause.optAssemblyFormat # ") attr-dict"; }
"#;

#[test]
fn a_clause_that_is_added_to_the_td_shows_up() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("OpenMPOps.td");
    let prelude = include_str!("../ir-core/ods/tests/import/prelude.td").replace("toy", "omp");
    std::fs::write(&path, prelude + NEW_CLAUSE).unwrap();
    let td = ["--td", path.to_str().unwrap()];
    let listed = run(&[&["dialects", "--clauses"], &td[..]].concat(), "").out;
    assert!(listed.contains("GridClauseOps\n  gridVars: ::llvm::SmallVector<::mlir::Value>\n"), "{listed}");

    let mut client = Client::spawn(&td);
    client.initialize(json!({}));
    assert!(client.open("func.func @f(%n: i32) {\n  omp.spread grid(%n : i32)\n  return\n}").is_empty());
    let keyword = client.text.find("grid").unwrap();
    let hover = client.ask("hover", keyword)["contents"]["value"].to_string();
    assert!(hover.contains(r"grid_vars: Value[]\n  steps: APInt[2, 3]"), "{hover}");
    assert_eq!(client.ask("completion", keyword + 2)["items"][0]["label"], "grid");
}

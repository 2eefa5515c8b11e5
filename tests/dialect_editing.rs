//! A project's own dialects in the editor: reloading them, and the way from IR to their records.

use serde_json::{Value, json};

use crate::client::Client;
use crate::dialect_files::{ADD, DIALECT, Project, WRONG, WRONG_TYPE};

pub fn uri(project: &Project, name: &str) -> String {
    crate::uri::uri_of(&project.path(name)).to_string()
}

/// Opens `test/a.mlir`, whose dialects are in the cache.
fn open(project: &Project, capabilities: Value, text: &str) -> (Client, Vec<Value>) {
    project.settle();
    let mut client = Client::of(project.command(&[]));
    client.initialize(capabilities);
    client.uri = uri(project, "test/a.mlir");
    let found = client.open(text);
    (client, found)
}

/// As an editor saves, so that no reload sees half of it.
pub fn save(project: &Project, name: &str, text: &str) {
    project.write(".saving", text);
    std::fs::rename(project.path(".saving"), project.path(name)).unwrap();
}

/// Returns the server's request for a progress bar, which it does not wait for.
fn save_with_progress(project: &Project) -> (Client, Value) {
    let (mut client, found) = open(project, json!({"window": {"workDoneProgress": true}}), WRONG);
    assert!(found[0]["message"].as_str().unwrap().contains(WRONG_TYPE));

    save(project, "include/Toy.td", &format!("{DIALECT}{}", ADD.replace("I32", "AnyType")));
    let changes = json!([{"uri": uri(project, "include/Toy.td"), "type": 2}]);
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    let create = client.receive();
    assert_eq!(create["method"], "window/workDoneProgress/create");
    assert!(client.published().is_empty());
    (client, create)
}

#[test]
fn saving_a_td_file_updates_open_files_and_shows_progress() {
    let project = Project::toy();
    let (mut client, create) = save_with_progress(&project);
    client.send_raw(&json!({"jsonrpc": "2.0", "id": create["id"], "result": null}).to_string());
    let begin = client.receive()["params"].take();
    assert_eq!((&begin["token"], &begin["value"]["kind"]), (&create["params"]["token"], &json!("begin")));
    while client.receive()["params"]["value"]["kind"] != "end" {}
}

#[test]
fn a_client_that_refuses_a_progress_bar_gets_no_reports() {
    let project = Project::toy();
    let (mut client, create) = save_with_progress(&project);
    client.send_raw(&json!({"jsonrpc": "2.0", "id": create["id"], "error": {"code": 1, "message": ""}}).to_string());
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
}

#[test]
fn a_file_is_opened_without_its_dialects_if_they_take_too_long() {
    let project = Project::toy();
    let mut command = project.command(&[]);
    command.env("MLIR_ANALYZER_IMPORT_WAIT_MS", "0");
    let mut client = Client::of(command);
    client.initialize(json!({}));
    client.uri = uri(&project, "test/a.mlir");
    // The import can still win the race.
    let found = Some(client.open(WRONG)).filter(|found| !found.is_empty()).unwrap_or_else(|| client.published());
    assert!(found[0]["message"].as_str().unwrap().contains(WRONG_TYPE), "{found:?}");
}

#[test]
fn changes_are_noticed_unreported_and_faults_show_in_the_td_file_until_mended() {
    let project = Project::toy();
    let (mut client, _) = open(&project, json!({}), WRONG);
    for (text, errors, faults) in [(ADD.replace("I32", "Newer"), 0, 1), (ADD.to_owned(), 1, 0)] {
        save(&project, "include/Toy.td", &format!("{DIALECT}{text}"));
        assert_eq!(client.published().len(), errors);
        let shown = client.receive()["params"].clone();
        assert_eq!(shown["uri"], uri(&project, "include/Toy.td"));
        let lines: Vec<_> =
            shown["diagnostics"].as_array().unwrap().iter().map(|it| &it["range"]["start"]["line"]).collect();
        assert_eq!(lines, vec![&json!(3); faults]);
    }
}

const DOCUMENTED: &str = r#"def Cell : TypeDef<Toy, "CellType"> { let mnemonic = "cell"; let summary = "One cell"; }
def Fast : EnumCase<"fast", 1>;
def Speed : EnumInfo<"Speed", "toy", [Fast]> { let summary = "How soon"; }
def Pace : AttrDef<Toy, "PaceAttr"> {
  let mnemonic = "pace";
  let parameters = (ins "Speed":$value);
  let assemblyFormat = "`<` $value `>`";
}
def RunOp : Op<Toy, "run"> {
  let assemblyFormat = "attr-dict";
  let description = [{
    Runs `a<b`, not <img src=x> or ![this](http://example.com).

    ```mlir
    toy.run {a = [1]}
    ```
  }];
}
"#;

#[test]
fn names_lead_to_their_records_and_show_their_documentation() {
    let project = Project::toy();
    project.write("include/Toy.td", format!("{DIALECT}{DOCUMENTED}"));
    let text = "toy.run {a = #toy.pace<fast>, b = !toy.cell}\n%0 = ub.poison : i1\n";
    let (mut client, found) = open(&project, json!({}), text);
    assert!(found.is_empty(), "{found:?}");
    let description =
        "Runs `a<b`, not \\<img src=x> or !\\[this](http://example.com).\n\n````mlir\ntoy.run {a = [1]}\n````";
    for (name, file, line, words) in [
        ("toy.run", "Toy.td", 11, description),
        ("toy.cell", "Toy.td", 3, "One cell"),
        ("toy.pace", "Toy.td", 6, "#toy.pace"),
        ("fast", "Toy.td", 4, "How soon"),
        ("ub.poison", "UBOps.td", 5, "Read from the installed file"),
    ] {
        let offset = text.find(name).unwrap() + 1;
        let place = client.ask("definition", offset)[0].clone();
        assert!(place["uri"].as_str().is_some_and(|uri| uri.ends_with(file)), "{name}: {place}");
        assert_eq!(place["range"]["start"], json!({"line": line - 1, "character": 4}), "{name}");
        let hover = client.ask("hover", offset);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(words), "{hover}");
    }
}

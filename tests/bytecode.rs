//! The bytecode requests of `mlir-lsp-server`, with a script for the user's `*-opt`.

use serde_json::{Value, json};

use crate::client::Client;
use crate::configuration::checkout;
use crate::previews::external::Mock;

const TO_TEXT: &str = "mlir/convertFromBytecode";
const TO_BYTECODE: &str = "mlir/convertToBytecode";

fn save(mut client: Client) -> Value {
    client.uri = "mlir.bytecode-mlir:/a.mlirbc".into();
    client.open("module {}");
    client.try_request(TO_BYTECODE, json!({"uri": client.uri}))
}

fn refusal(response: &Value) -> &str {
    assert_eq!(response["error"]["code"], -32803, "{response}");
    response["error"]["message"].as_str().unwrap()
}

#[test]
fn a_file_is_read_through_the_tool_with_its_locations() {
    let (mock, folder) = (Mock::new("tr a-z A-Z"), checkout(&[("a b.mlirbc", "bytes")]));
    let mut client = Client::spawn(&["--external-tool", &mock.path()]);
    client.initialize(json!({}));
    for scheme in ["mlir.bytecode-mlir:", "file://"] {
        let uri = format!("{scheme}{}/a%20b.mlirbc", folder.path().display());
        assert_eq!(client.request(TO_TEXT, json!({"uri": uri})), json!({"output": "BYTES"}));
    }
    assert!(mock.arguments().starts_with("--allow-unregistered-dialect --no-implicit-module --mlir-print-debuginfo\n"));
    let uri = format!("file://{}/absent.mlirbc", folder.path().display());
    assert!(refusal(&client.try_request(TO_TEXT, json!({"uri": uri}))).contains("absent.mlirbc is not a file"));
}

#[test]
fn the_open_text_is_saved_as_exactly_the_bytes_of_the_tool() {
    let mock = Mock::new("printf 'ML\\357R\\000\\377'; cat");
    assert_eq!(save(mock.editor())["result"]["output"], "TUzvUgD/bW9kdWxlIHt9");
}

#[test]
fn anything_but_bytecode_from_a_successful_run_is_refused() {
    for (script, why) in [
        ("cat", "did not print MLIR bytecode"),
        ("true", "did not print MLIR bytecode"),
        ("printf 'ML\\357R'; echo 'error: no good' >&2; exit 1", "error: no good"),
    ] {
        let mock = Mock::new(script);
        assert!(refusal(&save(mock.editor())).contains(why), "{script}");
    }
}

#[test]
fn without_a_tool_the_refusal_names_the_setting() {
    assert!(refusal(&save(Client::start())).contains("`externalTool`"));
}

#[test]
fn bytecode_that_an_editor_opens_as_text_is_named() {
    for start in ["ML\u{fffd}R", "ML\u{ef}R"] {
        let found = Client::start().open(&format!("{start}\rMLIR22\0\x01\n%("));
        assert!(
            matches!(&found[..], [only] if only["message"].to_string().contains("bytecode, not text")),
            "{found:?}"
        );
    }
}

//! Conversion previews, from the command line and through the protocol.

mod answers;
mod editor;
#[cfg(unix)]
pub mod external;
mod suggest;
pub mod targets;

use serde_json::Value;

const INDEX_SUM: &str =
    "func.func @f(%a: index) -> index {\n  %sum = arith.addi %a, %a : index\n  return %sum : index\n}\n";

fn with_run_line(flags: &str, text: &str) -> String {
    format!("// RUN: mlir-opt %s {flags}\n{text}")
}

/// The line, severity and message of a finding of `check`, and then its notes, a line each.
fn told(finding: &Value) -> String {
    let text = |value: &Value| value.as_str().or(value["message"].as_str()).unwrap().to_owned();
    let notes: String = finding["notes"].as_array().unwrap().iter().map(|note| format!("\n  {}", text(note))).collect();
    format!("{}: {}: {}{notes}", finding["line"], text(&finding["severity"]), text(finding))
}

//! The spec of a pass: its name, options and anchor.

use serde::{Deserialize, Serialize};

use super::{Origin, ParamKind, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PassSpec {
    /// The command-line name: "convert-arith-to-llvm".
    pub name: String,
    /// The op ("func.func") or the interface ("FunctionOpInterface") that it runs on, if not any.
    #[serde(skip_serializing_if = "is_default")]
    pub anchor: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<PassOption>,
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PassOption {
    pub name: String,
    /// An array for a list option.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: ParamKind,
    /// As it would be written on the command line, where it is a plain literal.
    #[serde(skip_serializing_if = "is_default")]
    pub default: Option<String>,
}

//! Bytecode to text and back. A dialect's encoding is C++, so only the user's own tool can do that.
//!
//! An editor overwrites the user's file with the result. So locations, resources and unknown ops are kept, no module
//! is added, and whatever is not plainly a success is an error.

use std::time::Instant;

use document::ExternalTool;
use ir::{Diagnostic, Rule, TextRange};
use ropey::Rope;

use super::process::{Halt, Process};

pub const MAGIC: &[u8] = b"ML\xefR";
pub const NOT_TEXT: &str = "this is MLIR bytecode, not text; `mlir-opt` turns it into text";

/// For bytecode that an editor has opened as text. It has replaced the third byte, or taken it for Latin-1.
pub fn notice(text: &Rope) -> Option<Diagnostic> {
    let mut chars = text.chars();
    let start: [Option<char>; 4] = std::array::from_fn(|_| chars.next());
    let is_bytecode = matches!(start, [Some('M'), Some('L'), Some('?' | '\u{ef}' | '\u{fffd}'), Some('R')]);
    is_bytecode.then(|| Diagnostic::new(Rule::Syntax, TextRange::at(0, 2), NOT_TEXT))
}

pub fn to_text(tool: &ExternalTool, bytecode: &[u8]) -> Result<String, String> {
    let text = convert(tool, "--mlir-print-debuginfo", bytecode)?;
    let text = String::from_utf8(text).ok().filter(|text| !text.trim().is_empty());
    text.ok_or_else(|| format!("{} did not print MLIR text", tool.program.display()))
}

pub fn from_text(tool: &ExternalTool, text: &str) -> Result<Vec<u8>, String> {
    let bytecode = Some(convert(tool, "--emit-bytecode", text.as_bytes())?).filter(|it| it.starts_with(MAGIC));
    bytecode.ok_or_else(|| format!("{} did not print MLIR bytecode", tool.program.display()))
}

fn convert(tool: &ExternalTool, flag: &str, input: &[u8]) -> Result<Vec<u8>, String> {
    let process = Process { tool, deadline: Instant::now() + tool.time_limit, is_cancelled: &|| false };
    match process.run(&["--allow-unregistered-dialect", "--no-implicit-module", flag].map(String::from), input) {
        Ok(output) if output.status.success() => Ok(output.out),
        Ok(output) => Err(process.failure(&output)),
        Err(Halt::Trouble(why)) => Err(why),
        Err(Halt::Cancelled) => Err("the server is ending".into()),
    }
}

//! `serve`, which takes the flags of `mlir-lsp-server` so that it can stand in for it.

use std::ffi::OsString;

use clap::{ArgAction, Args};

use super::{Failure, Status};
use crate::config::Workspace;
use crate::lsp::{self, LogLevel};

#[derive(Args)]
pub struct ServeArgs {
    /// What the server writes to stderr
    #[arg(long, value_enum, default_value_t = LogLevel::Error, value_name = "LEVEL")]
    log: LogLevel,
    /// Indent the JSON of the server's messages
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true, hide_possible_values = true)]
    #[arg(default_value_t = false, default_missing_value = "true", hide_default_value = true, value_name = "BOOL")]
    pretty: bool,
    #[command(flatten)]
    external: super::preview::ExternalArgs,
    /// Some clients pass this. There is no other transport.
    #[arg(long, hide = true)]
    stdio: bool,
    /// LSP lets clients pass this. `initialize` has the same id.
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<u32>,
}

/// LLVM's tools take their flags with one dash too.
pub fn with_two_dashes(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(flag) if matches!(flag.split('=').next(), Some("-log" | "-pretty")) => format!("-{flag}").into(),
        _ => argument,
    }
}

/// LSP asks for status 1 from a server that ends without a `shutdown`.
pub fn run(mut workspace: Workspace, args: ServeArgs) -> Result<Status, Failure> {
    workspace.flags.external_tool = args.external.tool()?;
    match lsp::serve(workspace, args.log, args.pretty) {
        Ok(was_shut_down) => Ok(if was_shut_down { Status::Clean } else { Status::FoundErrors }),
        Err(error) => Err(format!("cannot read from the client: {error}")),
    }
}

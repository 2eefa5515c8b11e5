//! What the server tells the client that it can do.

use lsp_types::{
    ChangeNotifications, CodeActionOptions, CompletionOptions, InitializeResult, PositionEncodingKind,
    ServerCapabilities, ServerInfo, TextDocumentSync, TextDocumentSyncKind, TextDocumentSyncOptions,
    WorkspaceFoldersServerCapabilities, WorkspaceOptions,
};

use super::client::Client;
use super::{actions, commands, semantic_tokens};
use crate::position::Encoding;

pub fn initialize(client: Client) -> InitializeResult {
    let capabilities = ServerCapabilities {
        position_encoding: Some(match client.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
            Encoding::Utf32 => PositionEncodingKind::UTF32,
        }),
        text_document_sync: Some(TextDocumentSync::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::Incremental),
            ..Default::default()
        })),
        workspace: Some(WorkspaceOptions {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(ChangeNotifications::Bool(true)),
            }),
            ..Default::default()
        }),
        code_action_provider: Some(if client.takes_action_literals {
            CodeActionOptions { code_action_kinds: Some(actions::kinds()), ..Default::default() }.into()
        } else {
            true.into()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        document_range_formatting_provider: Some(true.into()),
        code_lens_provider: Some(Default::default()),
        execute_command_provider: Some(lsp_types::ExecuteCommandOptions {
            commands: commands::ALL.map(String::from).into(),
            ..Default::default()
        }),
        inlay_hint_provider: Some(true.into()),
        document_highlight_provider: Some(true.into()),
        rename_provider: Some(if client.prepares_renames {
            lsp_types::RenameOptions { prepare_provider: Some(true), ..Default::default() }.into()
        } else {
            true.into()
        }),
        call_hierarchy_provider: Some(true.into()),
        document_link_provider: Some(Default::default()),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        signature_help_provider: Some(lsp_types::SignatureHelpOptions {
            trigger_characters: Some("(, ".chars().map(String::from).collect()),
            ..Default::default()
        }),
        semantic_tokens_provider: Some(semantic_tokens::options().into()),
        diagnostic_provider: client.pulls_diagnostics.then(|| lsp_types::DiagnosticOptions::default().into()),
        workspace_symbol_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some("%@^#!.".chars().map(String::from).collect()),
            ..Default::default()
        }),
        ..Default::default()
    };
    let server_info = ServerInfo { name: "mlir-analyzer".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    InitializeResult { capabilities, server_info: Some(server_info) }
}

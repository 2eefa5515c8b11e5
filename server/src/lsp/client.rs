//! The editor at the other end, and what it can do.

use lsp_types::{
    Diagnostic, MessageType, PublishDiagnosticsNotification, PublishDiagnosticsParams, ShowMessageNotification,
    ShowMessageParams, Uri,
};
use ropey::Rope;
use serde_json::Value;

use super::transport::Output;
use crate::position::{Encoding, Positions};

/// For a client that states no limit of its own.
const MOST_FOLDS: u64 = 20_000;

#[derive(Clone, Copy)]
pub struct Client {
    pub output: Output,
    pub encoding: Encoding,
    pub shows_related_information: bool,
    pub shows_markdown: bool,
    pub shows_documents: bool,
    pub refreshes_lenses: bool,
    pub refreshes_inlay_hints: bool,
    pub refreshes_semantic_tokens: bool,
    pub shows_nested_symbols: bool,
    pub shows_progress: bool,
    pub watches_files: bool,
    pub takes_snippets: bool,
    /// Whether it takes kinds of completion that the first version of LSP lacks.
    pub takes_any_completion_kind: bool,
    /// Whether an edit may name the version of the document that it was made for.
    pub takes_versioned_edits: bool,
    pub takes_action_literals: bool,
    pub applies_edits: bool,
    /// Whether a signature's parameters may be given by their offsets.
    pub marks_parameters: bool,
    pub prepares_renames: bool,
    /// Hints about unused code are only noise where they do not show as faded text.
    pub fades_unused_code: bool,
    pub pulls_diagnostics: bool,
    pub refreshes_diagnostics: bool,
    pub most_folds: usize,
}

impl Client {
    /// Reads only what we use, so that an oddity elsewhere in the capabilities cannot keep the server from starting.
    pub fn new(output: Output, capabilities: &Value) -> Self {
        let encodings = capabilities["general"]["positionEncodings"].as_array();
        let offers = |wanted: &str| encodings.is_some_and(|encodings| encodings.iter().any(|it| it == wanted));
        let features = &capabilities["textDocument"];
        Self {
            output,
            encoding: match (offers("utf-8"), offers("utf-32")) {
                (true, _) => Encoding::Utf8,
                (_, true) => Encoding::Utf32,
                _ => Encoding::Utf16,
            },
            shows_related_information: features["publishDiagnostics"]["relatedInformation"] == true,
            shows_documents: capabilities["window"]["showDocument"]["support"] == true,
            refreshes_lenses: capabilities["workspace"]["codeLens"]["refreshSupport"] == true,
            refreshes_inlay_hints: capabilities["workspace"]["inlayHint"]["refreshSupport"] == true,
            refreshes_semantic_tokens: capabilities["workspace"]["semanticTokens"]["refreshSupport"] == true,
            // They come in the order of preference.
            shows_markdown: features["hover"]["contentFormat"].as_array().is_none_or(|formats| {
                formats.iter().find(|&it| it == "markdown" || it == "plaintext").is_some_and(|it| it == "markdown")
            }),
            takes_any_completion_kind: features["completion"]["completionItemKind"]["valueSet"].is_array(),
            takes_versioned_edits: capabilities["workspace"]["workspaceEdit"]["documentChanges"] == true,
            takes_action_literals: features["codeAction"]["codeActionLiteralSupport"].is_object(),
            applies_edits: capabilities["workspace"]["applyEdit"] == true,
            shows_progress: capabilities["window"]["workDoneProgress"] == true,
            takes_snippets: features["completion"]["completionItem"]["snippetSupport"] == true,
            marks_parameters: features["signatureHelp"]["signatureInformation"]["parameterInformation"]["labelOffsetSupport"]
                == true,
            prepares_renames: features["rename"]["prepareSupport"] == true,
            fades_unused_code: ["publishDiagnostics", "diagnostic"].into_iter().any(|feature| {
                features[feature]["tagSupport"]["valueSet"].as_array().is_some_and(|tags| tags.contains(&1.into()))
            }),
            pulls_diagnostics: features["diagnostic"].is_object(),
            refreshes_diagnostics: capabilities["workspace"]["diagnostics"]["refreshSupport"] == true,
            most_folds: features["foldingRange"]["rangeLimit"].as_u64().unwrap_or(MOST_FOLDS) as usize,
            watches_files: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            shows_nested_symbols: features["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
        }
    }

    /// Has a client that pulls diagnostics do so again. Returns whether that is possible.
    pub fn refresh_diagnostics(self) -> bool {
        let is_possible = self.pulls_diagnostics && self.refreshes_diagnostics;
        if is_possible {
            self.output.refresh("workspace/diagnostic/refresh");
        }
        is_possible
    }

    /// Tells it that what it shows has changed without an edit.
    pub fn refresh_views(self) {
        self.refresh_diagnostics();
        let views = [
            (self.refreshes_lenses, "workspace/codeLens/refresh"),
            (self.refreshes_inlay_hints, "workspace/inlayHint/refresh"),
            (self.refreshes_semantic_tokens, "workspace/semanticTokens/refresh"),
        ];
        views.into_iter().filter(|(is_possible, _)| *is_possible).for_each(|(_, method)| self.output.refresh(method));
    }

    /// For a file that is not an open document, and so has no version.
    pub fn publish(self, uri: Uri, diagnostics: Vec<Diagnostic>) {
        self.output.notify::<PublishDiagnosticsNotification>(&PublishDiagnosticsParams {
            uri,
            version: None,
            diagnostics,
        });
    }

    pub fn show(self, kind: MessageType, message: &str) {
        self.output.notify::<ShowMessageNotification>(&ShowMessageParams {
            kind,
            message: format!("mlir-analyzer: {message}"),
        });
    }

    pub fn positions(self, text: &Rope) -> Positions<'_> {
        Positions::new(text, self.encoding)
    }
}

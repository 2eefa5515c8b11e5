//! The editor at the other end, and what it can do.

use ropey::Rope;
use serde_json::Value;

use super::transport::Output;
use crate::position::{Encoding, Positions};

#[derive(Clone, Copy)]
pub struct Client {
    pub output: Output,
    pub encoding: Encoding,
    pub shows_related_information: bool,
    pub shows_markdown: bool,
    pub shows_documents: bool,
    pub refreshes_lenses: bool,
    pub refreshes_inlay_hints: bool,
    pub shows_nested_symbols: bool,
    pub shows_progress: bool,
    pub watches_files: bool,
}

impl Client {
    /// Reads only what we use, so that an oddity elsewhere in the capabilities cannot keep the server from starting.
    pub fn new(output: Output, capabilities: &Value) -> Self {
        let list = |value: &Value, wanted: &str| value.as_array().map(|items| items.iter().any(|item| item == wanted));
        let offers = |encoding| list(&capabilities["general"]["positionEncodings"], encoding) == Some(true);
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
            shows_markdown: list(&features["hover"]["contentFormat"], "markdown") != Some(false),
            shows_progress: capabilities["window"]["workDoneProgress"] == true,
            watches_files: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            shows_nested_symbols: features["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
        }
    }

    pub fn positions(self, text: &Rope) -> Positions<'_> {
        Positions { text, encoding: self.encoding }
    }
}

//! Edits that the client is to make.

use lsp_types::{
    DocumentChange, Edit, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextDocumentIdentifier, TextEdit,
    Uri, WorkspaceEdit,
};
use serde::{Deserialize, Serialize};

use super::Server;
use super::client::Client;

/// One version of an open document. In another, the same edits would change the wrong text.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Version {
    pub uri: Uri,
    pub version: i32,
}

impl Server {
    pub(super) fn version_of(&self, uri: Uri) -> Option<Version> {
        Some(Version { version: self.documents.get(&uri)?.version(), uri })
    }
}

impl Version {
    pub fn workspace_edit(self, client: Client, edits: Vec<TextEdit>) -> WorkspaceEdit {
        if !client.takes_versioned_edits {
            return WorkspaceEdit { changes: Some([(self.uri, edits)].into()), ..Default::default() };
        }
        let text_document = OptionalVersionedTextDocumentIdentifier {
            version: Some(self.version),
            text_document_identifier: TextDocumentIdentifier { uri: self.uri },
        };
        let change = TextDocumentEdit { text_document, edits: edits.into_iter().map(Edit::TextEdit).collect() };
        WorkspaceEdit { document_changes: Some(vec![DocumentChange::TextDocumentEdit(change)]), ..Default::default() }
    }
}

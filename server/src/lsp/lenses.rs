//! `textDocument/codeLens`.

use lsp_types::{CodeLens, CodeLensParams, Command, Location};

use super::client::Client;
use super::{Server, commands};
use crate::ide::{self, Lens, LensAction};
use crate::position::Positions;

pub(super) fn code_lenses(server: &Server, params: CodeLensParams) -> Option<Vec<CodeLens>> {
    let uri = params.text_document.uri;
    let (document, positions) = server.document(&uri)?;
    Some(ide::lenses(document).into_iter().map(|lens| to_lsp(server.client, &uri, &positions, lens)).collect())
}

pub(super) fn to_lsp(client: Client, uri: &lsp_types::Uri, positions: &Positions<'_>, lens: Lens) -> CodeLens {
    let Lens { range, title, tooltip, action } = lens;
    let command = match action {
        Some(LensAction::Show(range)) if client.shows_documents => {
            commands::show(title, &Location { uri: uri.clone(), range: positions.range(range) })
        }
        // A lens with an empty command is plain text.
        _ => Command { title, ..Command::default() },
    };
    CodeLens { range: positions.range(range), command: Some(Command { tooltip, ..command }), data: None }
}

//! What a preview adds to the answers of LSP's own requests. The main thread makes the rest of the answer, and hands it
//! to the preview thread only if there is something to add.

use document::IsCancelled;
use lowering::Cancelled;
use lsp_types::{CodeLens, CodeLensParams, Contents, Hover, HoverParams, InlayHint, InlayHintParams, Uri};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::worker::Live;
use crate::ide;
use crate::lsp::transport::ResponseError;
use crate::lsp::{Server, inlay_hints, lenses, parse};

type Extend<T> = Box<dyn FnOnce(&mut T, &mut Live, IsCancelled<'_>) -> Result<(), Cancelled> + Send>;
type FindAddition<Params, T> = fn(&Server, &Params) -> Option<Addition<T>>;

pub struct Addition<T> {
    uri: Uri,
    extend: Extend<T>,
}

impl<T> Addition<T> {
    pub(super) fn new(
        uri: Uri,
        extend: impl FnOnce(&mut T, &mut Live, IsCancelled<'_>) -> Result<(), Cancelled> + Send + 'static,
    ) -> Self {
        Self { uri, extend: Box::new(extend) }
    }
}

impl Server {
    /// As [`Server::answer`], with what `addition` adds.
    pub(in crate::lsp) fn answer_with_preview<P: DeserializeOwned, R: Serialize + Send + 'static>(
        &self,
        id: &Value,
        params: &str,
        handler: fn(&Server, P) -> R,
        addition: FindAddition<P, R>,
    ) -> Result<(), ResponseError> {
        let params = parse(params)?;
        let (addition, mut result) = (addition(self, &params), handler(self, params));
        let Some((open, extend)) = addition.and_then(|it| Some((self.documents.get(&it.uri)?, it.extend))) else {
            self.client.output.reply(id, Ok(result));
            return Ok(());
        };
        open.previews().ask(id, open.text().clone(), move |live, is_cancelled| {
            extend(&mut result, live, is_cancelled)?;
            Ok(result)
        })
    }

    /// An addition for a document that has a pipeline. Its cache is refreshed before `extend` runs.
    fn of_pipeline<T>(
        &self,
        uri: &Uri,
        extend: impl FnOnce(&mut T, &mut Live, IsCancelled<'_>) -> Result<(), Cancelled> + Send + 'static,
    ) -> Option<Addition<T>> {
        self.documents.get(uri).filter(|open| open.has_pipeline())?;
        Some(Addition::new(uri.clone(), |result, live, is_cancelled| {
            live.ensure_refreshed(is_cancelled)?;
            extend(result, live, is_cancelled)
        }))
    }
}

pub fn add_lenses(server: &Server, params: &CodeLensParams) -> Option<Addition<Option<Vec<CodeLens>>>> {
    let uri = params.text_document.uri.clone();
    server.of_pipeline(&params.text_document.uri, move |lenses: &mut Option<Vec<_>>, live, _| {
        let (client, positions, lenses) = (live.context.client, live.positions(), lenses.get_or_insert_default());
        let ours = ide::previews::lenses(&live.cache);
        lenses.extend(ours.map(|lens| lenses::to_lsp(client, &uri, &positions, lens)));
        Ok(())
    })
}

pub fn add_casts(server: &Server, params: &InlayHintParams) -> Option<Addition<Option<Vec<InlayHint>>>> {
    let range = params.range;
    server.of_pipeline(&params.text_document.uri, move |hints: &mut Option<Vec<InlayHint>>, live, is_cancelled| {
        let range = live.positions().text_range(range);
        let casts = live.cache.casts_in(live.document.analysis(), range, is_cancelled)?;
        let (hints, positions) = (hints.get_or_insert_default(), live.positions());
        hints.extend(casts.into_iter().map(|it| inlay_hints::to_lsp(&positions, ide::previews::cast_hint(it))));
        hints.sort_by_key(|hint| (hint.position.line, hint.position.character));
        Ok(())
    })
}

pub fn add_fate(server: &Server, params: &HoverParams) -> Option<Addition<Option<Hover>>> {
    let at = &params.text_document_position_params;
    server.documents.get(&at.text_document.uri).filter(|open| open.has_pipeline())?;
    let (document, _, offset) = server.place(at)?;
    let name = ide::previews::op_name_at(document, offset)?;
    server.of_pipeline(&at.text_document.uri, move |hover: &mut Option<Hover>, live, is_cancelled| {
        let fate = live.cache.fate(live.document.analysis(), name.start, is_cancelled)?;
        if let (Some(Hover { contents: Contents::MarkupContent(content), .. }), Some(fate)) = (hover, fate) {
            content.value += &ide::previews::describe(fate, live.context.client.shows_markdown);
        }
        Ok(())
    })
}

//! The quick fix that gives a RUN line the passes of `preview --suggest`.

use ir::{Rule, TextRange};
use lsp_types::{CodeActionParams, CodeActionResponse};

use super::additions::Addition;
use crate::ide::{Action, ActionKind};
use crate::lsp::{Server, actions};

type Actions = Option<Vec<CodeActionResponse>>;

/// The search runs whole pipelines, so it starts only on the RUN line, or on something that the preview has found.
pub fn add_suggestion(server: &Server, params: &CodeActionParams) -> Option<Addition<Actions>> {
    let uri = params.text_document.uri.clone();
    let open = server.documents.get(&uri).filter(|_| actions::is_wanted(params, ActionKind::QuickFix))?;
    let ((project, run_lines), range) = (open.lit(), server.client.positions(open.text()).text_range(params.range));
    let written = run_lines.written_passes(|| project.passes())?;
    let touches = |found: TextRange| found.start <= range.end && range.start <= found.end;
    let found = if open.has_pipeline() { open.previews().found() } else { Vec::new() };
    let resolves = found.into_iter().find(|found| found.rule != Rule::NotPreviewed && touches(found.range));
    if resolves.is_none() && !touches(written.command) {
        return None;
    }
    let version = server.version_of(uri.clone())?;
    Some(Addition::new(uri, move |offered: &mut Actions, live, is_cancelled| {
        let current = live.context.setup.pipeline.as_ref().filter(|_| live.context.setup.is_from_run_line);
        let current = current.map(ToString::to_string);
        if let Some(pipeline) = live.suggestion(is_cancelled)?.filter(|it| Some(it.to_string()) != current) {
            let action = Action { fix: written.replace_by(&pipeline, live.document.text()), resolves };
            let action =
                actions::to_lsp(live.context.client, &version, live.document.text(), ActionKind::QuickFix, action);
            offered.get_or_insert_default().push(action);
        }
        Ok(())
    }))
}

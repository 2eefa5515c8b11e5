//! Definitions, references, highlights, rename, call hierarchy and links.

use std::path::{Path, PathBuf};

use lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyIncomingCallsParams, CallHierarchyItem, CallHierarchyOutgoingCall,
    CallHierarchyOutgoingCallsParams, CallHierarchyPrepareParams, Definition, DefinitionParams, DefinitionResponse,
    DocumentHighlight, DocumentHighlightKind, DocumentHighlightParams, DocumentLink, DocumentLinkParams, Location,
    Position, PrepareRenameParams, PrepareRenameResult, Range, ReferenceParams, RenameParams, Uri, WorkspaceEdit,
};
use rustc_hash::FxHashMap;

use super::Server;
use super::symbols::symbol_kind;
use super::uri::{path_of, uri_of};
use crate::ide;
use crate::position::Positions;

/// Editors ask for all links after every edit. Go to definition follows those past the limit.
const MOST_LINKS: usize = 2000;

pub(super) fn definition(server: &Server, params: DefinitionParams) -> Option<DefinitionResponse> {
    let at = params.text_document_position_params;
    let (document, positions, offset) = server.place(&at)?;
    let mut locations = sources(document, &at.text_document.uri, offset);
    if locations.is_empty() {
        locations.extend(server.record_location(&at.text_document.uri, document, offset));
    }
    let locate = |range| Location { uri: at.text_document.uri, range: positions.range(range) };
    locations.extend(ide::definition(document, offset).map(locate));
    (!locations.is_empty()).then_some(DefinitionResponse::Definition(Definition::LocationList(locations)))
}

pub(super) fn references(server: &Server, params: ReferenceParams) -> Option<Vec<Location>> {
    let at = params.text_document_position_params;
    let (document, positions, offset) = server.place(&at)?;
    let ranges = ide::references(document, offset, params.context.include_declaration)?;
    let locate = |range| Location { uri: at.text_document.uri.clone(), range: positions.range(range) };
    Some(ranges.into_iter().map(locate).collect())
}

pub(super) fn highlights(server: &Server, params: DocumentHighlightParams) -> Option<Vec<DocumentHighlight>> {
    let (document, positions, offset) = server.place(&params.text_document_position_params)?;
    let convert = |(range, is_definition)| DocumentHighlight {
        range: positions.range(range),
        kind: Some(if is_definition { DocumentHighlightKind::Write } else { DocumentHighlightKind::Read }),
    };
    Some(ide::highlights(document, offset)?.into_iter().map(convert).collect())
}

pub(super) fn prepare_rename(
    server: &Server,
    params: PrepareRenameParams,
) -> Result<Option<PrepareRenameResult>, String> {
    let Some((document, positions, offset)) = server.place(&params.text_document_position_params) else {
        return Ok(None);
    };
    Ok(Some(PrepareRenameResult::Range(positions.range(ide::prepare_rename(document, offset)?))))
}

pub(super) fn rename(server: &Server, params: RenameParams) -> Result<Option<WorkspaceEdit>, String> {
    let at = params.text_document_position_params;
    let Some((document, positions, offset)) = server.place(&at) else { return Ok(None) };
    let edits = positions.edits(ide::rename(document, offset, &params.new_name)?);
    Ok(server.version_of(at.text_document.uri).map(|version| version.workspace_edit(server.client, edits)))
}

pub(super) fn prepare_calls(server: &Server, params: CallHierarchyPrepareParams) -> Option<Vec<CallHierarchyItem>> {
    let at = params.text_document_position_params;
    let (document, positions, offset) = server.place(&at)?;
    Some(vec![call_item(ide::callable_at(document, offset)?, &at.text_document.uri, &positions)])
}

pub(super) fn incoming_calls(
    server: &Server,
    params: CallHierarchyIncomingCallsParams,
) -> Option<Vec<CallHierarchyIncomingCall>> {
    calls(server, &params.item, ide::incoming_calls, |from, from_ranges| CallHierarchyIncomingCall {
        from,
        from_ranges,
    })
}

pub(super) fn outgoing_calls(
    server: &Server,
    params: CallHierarchyOutgoingCallsParams,
) -> Option<Vec<CallHierarchyOutgoingCall>> {
    calls(server, &params.item, ide::outgoing_calls, |to, from_ranges| CallHierarchyOutgoingCall { to, from_ranges })
}

fn calls<T>(
    server: &Server,
    item: &CallHierarchyItem,
    find: fn(&document::Document, u32) -> Option<Vec<ide::Call>>,
    make: fn(CallHierarchyItem, Vec<Range>) -> T,
) -> Option<Vec<T>> {
    let (document, positions) = server.document(&item.uri)?;
    let convert = |call: ide::Call| {
        let places = call.places.into_iter().map(|range| positions.range(range));
        make(call_item(call.other, &item.uri, &positions), places.collect())
    };
    Some(find(document, positions.offset(item.selection_range.start))?.into_iter().map(convert).collect())
}

fn call_item(item: ide::OutlineItem, uri: &Uri, positions: &Positions<'_>) -> CallHierarchyItem {
    CallHierarchyItem {
        kind: symbol_kind(&item.kind),
        name: item.name,
        tags: None,
        detail: Some(item.op_name),
        uri: uri.clone(),
        range: positions.range(item.range),
        selection_range: positions.range(item.name_range),
        data: None,
    }
}

pub(super) fn links(server: &Server, params: DocumentLinkParams) -> Option<Vec<DocumentLink>> {
    let (uri, mut files) = (params.text_document.uri, FxHashMap::default());
    let (document, positions) = server.document(&uri)?;
    let convert = |(range, source): (_, ide::Source)| {
        let file = files.entry(source.file).or_insert_with_key(|name| source_file(&uri, name)).as_ref()?;
        let target = format!("{}#L{},{}", uri_of(file), source.line.max(1), source.column.max(1));
        Some(DocumentLink { range: positions.range(range), target: Some(target.into()), ..Default::default() })
    };
    Some(ide::links(document).take(MOST_LINKS).filter_map(convert).collect())
}

/// Where the location at `offset`, or that of the op there, points.
fn sources(document: &document::Document, uri: &Uri, offset: u32) -> Vec<Location> {
    let locate = |source: ide::Source| {
        let start = Position { line: source.line.saturating_sub(1), character: source.column.saturating_sub(1) };
        Some(Location { uri: uri_of(&source_file(uri, &source.file)?), range: Range { start, end: start } })
    };
    ide::sources_at(document, offset).into_iter().filter_map(locate).collect()
}

/// A relative path counts from where the compiler ran, which is taken to be the nearest folder that has such a file.
fn source_file(document: &Uri, name: &str) -> Option<PathBuf> {
    if crate::config::may_be_remote(name) {
        return None;
    } else if Path::new(name).is_absolute() {
        return Some(PathBuf::from(name)).filter(|file| file.is_file());
    }
    path_of(document)?.ancestors().skip(1).map(|folder| folder.join(name)).find(|file| file.is_file())
}

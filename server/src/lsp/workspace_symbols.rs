//! Searching the symbols of the open documents, and of the files in the workspace's folders.
//!
//! Files are read on the first search, never before, and again only when they have changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use document::{Document, Project};
use lsp_types::{SymbolInformation, Uri, WorkspaceSymbolParams, WorkspaceSymbolResponse};
use rayon::prelude::*;

use super::Server;
use super::client::Client;
use super::symbols::{flatten_symbols, nested_symbols};
use super::uri::{path_of, uri_of};
use crate::cli::input::{self, Input};
use crate::containment::contained;
use crate::ide;

const MOST_RESULTS: usize = 256;
/// What one search reads. The next search goes on from there.
const MOST_BYTES: u64 = 64 << 20;
/// Each typed letter is a search, and listing a large checkout takes a while.
const LISTING_LASTS: Duration = Duration::from_secs(10);

/// A file's time of change and size.
type Stamp = (Option<SystemTime>, u64);

#[derive(Default)]
pub struct SymbolIndex {
    listed: Option<Instant>,
    files: BTreeMap<PathBuf, (Option<Stamp>, Vec<SymbolInformation>)>,
}

pub(super) fn workspace_symbols(server: &Server, params: WorkspaceSymbolParams) -> Option<WorkspaceSymbolResponse> {
    let mut index = server.symbol_index.borrow_mut();
    index.update(server);
    let open = server.documents.iter().filter_map(|(uri, open)| Some(symbols_of(open.analyzed()?, uri, server.client)));
    let (open, open_paths): (Vec<_>, Vec<_>) =
        (open.flatten().collect(), server.documents.keys().filter_map(path_of).collect());
    let closed =
        index.files.iter().filter(|(path, _)| !open_paths.contains(path)).flat_map(|(_, (_, symbols))| symbols);
    let query = params.query.trim_start_matches('@').to_lowercase();
    let ranked = |symbol| Some((rank(symbol, &query)?, symbol));
    let mut found: Vec<_> = open.iter().chain(closed).filter_map(ranked).collect();
    found.sort_by_key(|(rank, _)| *rank);
    let best = found.into_iter().take(MOST_RESULTS).map(|(_, symbol)| symbol.clone());
    Some(WorkspaceSymbolResponse::SymbolInformationList(best.collect()))
}

/// Lower is better. Unset unless the name has the letters of `query` in order.
fn rank(symbol: &SymbolInformation, query: &str) -> Option<(bool, bool, usize)> {
    let name = symbol.base_symbol_information.name.to_lowercase();
    let mut letters = name.chars();
    let matches = !name.starts_with('<') && query.chars().all(|wanted| letters.any(|letter| letter == wanted));
    matches.then(|| (!name.starts_with(query), !name.contains(query), name.len()))
}

fn symbols_of(document: &Document, uri: &Uri, client: Client) -> Vec<SymbolInformation> {
    let mut flat = Vec::new();
    flatten_symbols(nested_symbols(ide::outline(document), &client.positions(document.text())), uri, None, &mut flat);
    flat
}

impl SymbolIndex {
    pub fn forget_listing(&mut self) {
        self.listed = None;
    }

    fn update(&mut self, server: &Server) {
        if self.listed.is_none_or(|listed| listed.elapsed() > LISTING_LASTS) {
            let paths = server.workspace.folders.iter().flat_map(|folder| input::files(&server.workspace, folder));
            let mut old = std::mem::take(&mut self.files);
            for path in paths.flatten() {
                self.files.entry(path).or_insert_with_key(|path| old.remove(path).unwrap_or_default());
            }
            self.listed = Some(Instant::now());
        }
        let (mut changed, mut bytes_left) = (Vec::new(), MOST_BYTES);
        for (path, (known, symbols)) in &mut self.files {
            let stamp = path.metadata().ok().map(|file| (file.modified().ok(), file.len()));
            if let Some(left) = bytes_left.checked_sub(stamp.map_or(0, |(_, size)| size)).filter(|_| stamp != *known) {
                (*known, bytes_left) = (stamp, left);
                changed.push((path, symbols));
            }
        }
        let (project, client) = (server.workspace.unconfigured_project(), server.client);
        changed.into_par_iter().for_each(|(path, symbols)| *symbols = read(path, &project, client).unwrap_or_default());
    }
}

/// The names of symbols are found in opaque ops too, so the bundled dialects are enough.
fn read(path: &Path, project: &Project, client: Client) -> Option<Vec<SymbolInformation>> {
    let input = Input::read(path).ok()?;
    let analyze = || Document::new(project.toolkit.clone(), project.setup.settings.clone(), &input.text().0);
    contained(|| symbols_of(&analyze(), &uri_of(path), client)).ok()
}

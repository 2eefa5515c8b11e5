//! Loading projects' dialects on a thread of their own, and again when their files change.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};
use std::time::Duration;

use lsp_types::{MessageType, Uri};
use ropey::Rope;

use super::client::Client;
use super::progress::Progress;
use super::uri::{path_of, uri_of};
use super::{Phase, Server, diagnostics};
use crate::config::LoadedLibrary;
use crate::containment::contained;
use crate::library::{Library, Request};

/// Many editors report no changes to files, and none reports those outside the workspace.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// To the thread and back.
type Channels = (Sender<Request>, Receiver<(Request, LoadedLibrary)>);

pub(super) struct Loader {
    server: Weak<Mutex<Server>>,
    /// Started when the first file is opened.
    thread: Option<Channels>,
    /// Those that have never been loaded, and are being loaded now.
    pending: Vec<Request>,
    /// Results that arrived while another was waited for.
    overtaken: Vec<(Request, LoadedLibrary)>,
    files_with_faults: Vec<(Uri, Vec<lsp_types::Diagnostic>)>,
}

impl Loader {
    pub fn new(server: Weak<Mutex<Server>>) -> Self {
        Self { server, thread: None, pending: Vec::new(), overtaken: Vec::new(), files_with_faults: Vec::new() }
    }

    fn thread(&mut self, client: Client) -> &Channels {
        self.thread.get_or_insert_with(|| {
            let ((requests, inbox), (outbox, results)) = (mpsc::channel(), mpsc::channel());
            let server = self.server.clone();
            super::spawn("dialects", move || work(&server, client, &inbox, &outbox));
            (requests, results)
        })
    }
}

impl Server {
    /// Whether the dialects of a request are there. If not, the open documents are analyzed again once they are.
    pub(super) fn has_dialects(&mut self, request: &Request) -> bool {
        if self.workspace.loaded_library(request).is_some() {
            return true;
        } else if self.loader.pending.contains(request) {
            return false;
        }
        let is_idle = self.loader.pending.is_empty();
        let (requests, results) = self.loader.thread(self.client);
        if let Some(library) = Library::at_hand(request) {
            self.workspace.set_library(request.clone(), Ok(Arc::new(library)));
            return true;
        }
        let _ = requests.send(request.clone());
        match results.recv_timeout(if is_idle { patience() } else { Duration::ZERO }) {
            Ok((loaded, library)) if loaded == *request => {
                self.workspace.set_library(loaded, library);
                return true;
            }
            Ok(other) => self.loader.overtaken.push(other),
            Err(_) => {}
        }
        self.loader.pending.push(request.clone());
        false
    }

    /// Those of the open documents.
    pub(super) fn requests(&self) -> Vec<Request> {
        let of = |uri| self.workspace.request_for(path_of(uri).as_deref()).ok();
        self.documents.keys().filter_map(of).collect::<rustc_hash::FxHashSet<_>>().into_iter().collect()
    }

    pub(super) fn reload_dialects(&mut self) {
        let requests = self.requests();
        self.workspace.keep_libraries(&requests);
        for request in requests {
            let _ = self.loader.thread(self.client).0.send(request);
        }
    }

    fn take_loaded_dialects(&mut self) {
        let mut results = std::mem::take(&mut self.loader.overtaken);
        results.extend(self.loader.thread(self.client).1.try_iter());
        let mut differs = false;
        for (request, library) in results {
            self.loader.pending.retain(|pending| *pending != request);
            differs |= self.workspace.set_library(request, library);
        }
        if differs && self.phase == Phase::Running {
            self.refresh_projects();
        }
    }

    /// Shows what is wrong in `.td` files and formats, and clears what no longer is.
    pub(super) fn publish_definition_faults(&mut self) {
        let mut shown = Vec::new();
        for file in self.workspace.definition_faults() {
            let (uri, text) = (uri_of(&file.path), Rope::from_str(&file.text));
            let found = diagnostics::all_to_lsp(self.client, &uri, &text, &file.diagnostics);
            shown.push((uri, found));
        }
        let before = std::mem::replace(&mut self.loader.files_with_faults, shown.clone());
        let is_cleared = |uri: &Uri| shown.iter().all(|(other, _)| other != uri);
        before
            .iter()
            .filter(|(uri, _)| is_cleared(uri))
            .for_each(|(uri, _)| self.client.publish(uri.clone(), Vec::new()));
        shown
            .into_iter()
            .filter(|file| !before.contains(file))
            .for_each(|(uri, found)| self.client.publish(uri, found));
    }
}

fn work(
    server: &Weak<Mutex<Server>>,
    client: Client,
    inbox: &Receiver<Request>,
    outbox: &Sender<(Request, LoadedLibrary)>,
) {
    let Some(server) = server.upgrade() else { return };
    let lock = || server.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        let requests: Vec<Request> = match inbox.recv_timeout(POLL_INTERVAL) {
            Ok(first) => [first].into_iter().chain(inbox.try_iter()).collect(),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                // Waiting for the lock here would keep a file that is being opened from getting its dialects in time.
                let Ok(server) = server.try_lock() else { continue };
                let loaded = |request: Request| Some((server.workspace.loaded_library(&request)?.ok()?, request));
                let libraries: Vec<_> = server.requests().into_iter().filter_map(loaded).collect();
                drop(server);
                libraries.into_iter().filter(|(library, _)| !library.is_current()).map(|(_, it)| it).collect()
            }
        };
        for request in requests.iter().collect::<rustc_hash::FxHashSet<_>>() {
            let library = load_with_progress(client, request);
            let _ = outbox.send((request.clone(), library));
        }
        if !requests.is_empty() {
            let mut server = lock();
            contained(|| server.take_loaded_dialects())
                .unwrap_or_else(|failure| client.show(MessageType::Error, &failure));
        }
    }
}

fn load_with_progress(client: Client, request: &Request) -> LoadedLibrary {
    // What the cache holds needs no bar.
    let bar = LazyLock::new(|| Progress::begin(client.output, "Importing dialects"));
    let progress = |done, all| {
        if client.shows_progress {
            bar.report(done, all, ".td files");
        }
    };
    Library::fresh(request, &progress).map(Arc::new)
}

/// How long opening a file waits for its dialects, so that a small project's first diagnostics are its real ones.
fn patience() -> Duration {
    let chosen = std::env::var("MLIR_ANALYZER_IMPORT_WAIT_MS").ok().and_then(|text| text.parse().ok());
    Duration::from_millis(chosen.unwrap_or(200))
}

//! Previews of one document's pipeline, on a thread of their own.
//!
//! The thread keeps a second live document and replays each edit on it. So handing it a version costs nothing, and
//! no edit ever waits for a preview to let go of the IR.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use document::{Document, Project, Settings};
use ir::TextRange;
use lowering::Pipeline;
use lsp_types::{PublishDiagnosticsNotification, PublishDiagnosticsParams};
use ropey::Rope;

use super::client::Client;
use super::diagnostics;
use crate::containment::contained;

/// As much as the main thread has, so that what `check` can preview, the editor can.
pub(super) const STACK_BYTES: usize = 8 << 20;

pub type Edit = (TextRange, String);

/// Dropping it cancels the running preview and ends the thread.
pub struct Previews {
    jobs: mpsc::Sender<Job>,
    /// A job is wanted as long as this has the value that it had when the job was made.
    generation: Arc<AtomicU64>,
    found: Found,
}

/// What the last finished job added, with that job's generation.
type Found = Arc<Mutex<(u64, Vec<ir::Diagnostic>)>>;

struct Job {
    generation: u64,
    text: Rope,
    /// What leads from the text of the job before to `text`.
    edits: Vec<Edit>,
    published: PublishDiagnosticsParams,
}

struct Worker {
    project: Project,
    settings: Settings,
    pipeline: Pipeline,
    client: Client,
    generation: Arc<AtomicU64>,
    found: Found,
    /// Unset before the first job and after a panic.
    document: Option<Document>,
}

impl Previews {
    pub fn start(project: Project, settings: Settings, pipeline: Pipeline, client: Client) -> Self {
        let (generation, (jobs, inbox)) = (Arc::new(AtomicU64::new(0)), mpsc::channel());
        let found = Found::default();
        let mut worker = Worker {
            project,
            settings,
            pipeline,
            client,
            generation: generation.clone(),
            found: found.clone(),
            document: None,
        };
        let thread = std::thread::Builder::new().name("preview".into()).stack_size(STACK_BYTES);
        if let Err(error) = thread.spawn(move || inbox.into_iter().for_each(|job| worker.run(job))) {
            crate::stderr::write_line(&format!("cannot start previews: {error}"));
        }
        Self { jobs, generation, found }
    }

    /// Empty until the preview of the current version has finished.
    pub fn found(&self) -> Vec<ir::Diagnostic> {
        let current = self.found.lock().ok().filter(|found| found.0 == self.generation.load(Ordering::SeqCst));
        current.map(|found| found.1.clone()).unwrap_or_default()
    }

    /// Nothing about an earlier version is published after this.
    pub fn cancel(&self) {
        self.generation.fetch_add(1, Ordering::SeqCst);
    }

    /// If the preview of `text` finds something, `published` is sent again with that added.
    pub fn request(&self, text: Rope, edits: Vec<Edit>, published: PublishDiagnosticsParams) {
        // This fails only if the thread could not start, which has been logged.
        let _ = self.jobs.send(Job { generation: self.generation.load(Ordering::SeqCst), text, edits, published });
    }
}

impl Drop for Previews {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Worker {
    fn run(&mut self, mut job: Job) {
        let generation = self.generation.clone();
        let is_cancelled = || generation.load(Ordering::SeqCst) != job.generation;
        let convert = |diagnostic, client| diagnostics::to_lsp(client, &job.published.uri, &job.text, diagnostic);
        let added: Vec<_> = match contained(|| self.preview(&job.text, &job.edits, &is_cancelled)) {
            Ok(found) => {
                let shown = self.project.shown(&job.text, found);
                if let Ok(mut found) = self.found.lock() {
                    *found = (job.generation, shown.clone());
                }
                shown.into_iter().map(|diagnostic| convert(diagnostic, self.client)).collect()
            }
            Err(failure) => vec![diagnostics::internal_error(&failure)],
        };
        if !added.is_empty() {
            job.published.diagnostics.extend(added);
            self.client.output.notify_if::<PublishDiagnosticsNotification>(&job.published, || !is_cancelled());
        }
    }

    fn preview(&mut self, text: &Rope, edits: &[Edit], is_cancelled: &dyn Fn() -> bool) -> Vec<ir::Diagnostic> {
        let document = match self.document.take() {
            Some(mut document) => {
                for (range, new) in edits {
                    document.edit(*range, new);
                }
                document
            }
            None if is_cancelled() => return Vec::new(),
            None => Document::new(self.project.toolkit.clone(), self.settings.clone(), &text.to_string()),
        };
        let analysis = self.document.insert(document).analysis();
        if is_cancelled() {
            return Vec::new();
        }
        document::preview_diagnostics(analysis, &self.pipeline, is_cancelled).unwrap_or_default()
    }
}

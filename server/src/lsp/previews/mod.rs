//! Previews of one document's pipeline, on a thread of their own.
//!
//! The thread keeps a second live document and replays each edit on it. So handing it a version costs nothing, and
//! no edit ever waits for a preview to let go of the IR. It also answers the requests that need a preview.

mod additions;
mod pending;
mod requests;
mod suggestion;
mod worker;

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, mpsc};

pub(super) use additions::{add_casts, add_fate, add_lenses};
use document::{IsCancelled, Project, Setup};
use ir::{Diagnostic, TextRange};
use lsp_types::PublishDiagnosticsParams;
use pending::Pending;
pub(super) use requests::{preview, set_pipeline};
use ropey::Rope;
use serde::Serialize;
use serde_json::Value;
pub(super) use suggestion::add_suggestion;
use worker::{Job, Live, Task, Worker};

use super::client::Client;
use super::transport::ResponseError;

pub type Edit = (TextRange, String);

/// Dropping it cancels the running preview and ends the thread.
pub struct Previews {
    jobs: mpsc::Sender<Job>,
    client: Client,
    shared: Arc<Shared>,
    pending: RefCell<Vec<Arc<Pending>>>,
}

#[derive(Default)]
struct Shared {
    /// A job is wanted as long as this has the value that it had when the job was made.
    generation: AtomicU64,
    /// What the last finished job added, with that job's generation.
    found: Mutex<(u64, Vec<Diagnostic>)>,
}

impl Shared {
    fn generation(&self) -> u64 {
        self.generation.load(Ordering::SeqCst)
    }
}

impl Previews {
    pub fn start(project: Project, setup: Setup, client: Client) -> Self {
        let (shared, (jobs, inbox)) = (Arc::<Shared>::default(), mpsc::channel());
        let mut worker = Worker::new(project, setup, client, shared.clone());
        super::spawn("preview", move || inbox.into_iter().for_each(|job| worker.run(job)));
        Self { jobs, client, shared, pending: RefCell::default() }
    }

    /// Empty until the preview of the current version has finished.
    pub fn found(&self) -> Vec<Diagnostic> {
        let current = self.shared.found.lock().ok().filter(|found| found.0 == self.shared.generation());
        current.map(|found| found.1.clone()).unwrap_or_default()
    }

    /// Nothing about an earlier version is published or answered after this.
    pub fn cancel(&self) {
        self.shared.generation.fetch_add(1, Ordering::SeqCst);
        self.pending.take().iter().for_each(|pending| pending.give_up(pending::CONTENT_MODIFIED));
    }

    pub fn cancel_request(&self, id: &Value) {
        let pending = self.pending.borrow();
        pending.iter().filter(|it| it.id == *id).for_each(|it| it.give_up(pending::REQUEST_CANCELLED));
    }

    /// If the preview of `text` finds something, `published` is sent again with that added.
    pub fn request(&self, text: Rope, edits: Vec<Edit>, published: PublishDiagnosticsParams) {
        // This fails only if the thread could not start, which has been logged.
        let _ = self.send(text, Task::Publish { edits, published });
    }

    /// Has the thread answer a request about `text`, which is the version of the last [`Previews::request`].
    fn ask<T: Serialize>(
        &self,
        id: &Value,
        text: Rope,
        answer: impl FnOnce(&mut Live, IsCancelled<'_>) -> Result<T, ResponseError> + Send + 'static,
    ) -> Result<(), ResponseError> {
        let pending = Arc::new(Pending::new(id.clone(), self.client.output));
        self.pending.borrow_mut().retain(|earlier| !earlier.is_answered());
        let answer = move |live: &mut Live, it: &Pending| it.answer(answer(live, &|| it.is_answered()));
        self.send(text, Task::Answer(pending.clone(), Box::new(answer)))?;
        self.pending.borrow_mut().push(pending);
        Ok(())
    }

    fn send(&self, text: Rope, task: Task) -> Result<(), ResponseError> {
        let sent = self.jobs.send(Job { generation: self.shared.generation(), text, task });
        sent.map_err(|_| ResponseError::internal("previews could not start"))
    }
}

impl Drop for Previews {
    fn drop(&mut self) {
        self.cancel();
    }
}

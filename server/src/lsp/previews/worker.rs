//! The preview thread's side.

use std::sync::Arc;

use document::{Document, IsCancelled, PreviewCache, PreviewFindings, Project, Settings, Setup};
use ir::Diagnostic;
use lowering::{Cancelled, Pipeline};
use lsp_types::{PublishDiagnosticsNotification, PublishDiagnosticsParams};
use ropey::Rope;

use super::pending::Pending;
use super::{Edit, Shared};
use crate::containment::{contained, panic_if_asked};
use crate::lsp::client::Client;
use crate::lsp::diagnostics;
use crate::lsp::transport::ResponseError;
use crate::position::Positions;
use crate::preview_findings::completed;

pub(super) struct Job {
    pub generation: u64,
    pub text: Rope,
    pub task: Task,
}

type Answer = Box<dyn FnOnce(&mut Live, &Pending) + Send>;

pub(super) enum Task {
    /// The edits lead from the text of the job before to that of this one.
    Publish {
        edits: Vec<Edit>,
        published: PublishDiagnosticsParams,
    },
    Answer(Arc<Pending>, Answer),
}

pub(super) struct Worker {
    context: Arc<Context>,
    /// Unset before the first job and after a panic.
    live: Option<Live>,
}

pub struct Context {
    pub project: Project,
    pub setup: Setup,
    pub client: Client,
    shared: Arc<Shared>,
}

/// The thread's copy of the document, with its previews.
pub struct Live {
    pub context: Arc<Context>,
    pub document: Document,
    pub cache: PreviewCache,
    is_refreshed: bool,
    /// Set once it has been searched for.
    suggestion: Option<Option<Pipeline>>,
}

impl Worker {
    pub fn new(project: Project, setup: Setup, client: Client, shared: Arc<Shared>) -> Self {
        Self { context: Arc::new(Context { project, setup, client, shared }), live: None }
    }

    pub fn run(&mut self, Job { generation, text, task }: Job) {
        match task {
            Task::Publish { edits, published } => {
                let publisher = Publisher { context: self.context.clone(), generation, text, published };
                self.publish(&edits, publisher);
            }
            Task::Answer(pending, _) if pending.is_answered() => {}
            Task::Answer(pending, answer) => {
                if let Err(failure) = self.with_live(&text, &[], |live| answer(live, &pending)) {
                    pending.answer(Err::<(), _>(ResponseError::internal(failure)));
                }
            }
        }
    }

    fn publish(&mut self, edits: &[Edit], publisher: Publisher) {
        let is_cancelled = || publisher.is_cancelled();
        if self.live.is_none() && is_cancelled() {
            return;
        }
        let preview = |live: &mut Live| {
            let is_wanted = live.context.setup.pipeline.is_some() && !is_cancelled();
            let found = is_wanted.then(|| live.refresh(&is_cancelled).ok()).flatten()?;
            Some(live.document.analysis().unexpected_in_preview(live.document.text(), found))
        };
        match self.with_live(&publisher.text, edits, preview) {
            Ok(None) => {}
            // The external tool may take seconds, for which no request should wait.
            Ok(Some(found)) if self.context.project.external_tool.is_some() && !found.unfinished.is_empty() => {
                crate::lsp::spawn("external tool", || publisher.complete(found));
            }
            Ok(Some(found)) => publisher.complete(found),
            Err(failure) => publisher.send(vec![diagnostics::internal_error(&failure)]),
        }
    }

    fn with_live<T>(&mut self, text: &Rope, edits: &[Edit], work: impl FnOnce(&mut Live) -> T) -> Result<T, String> {
        contained(|| {
            let mut live = match self.live.take() {
                Some(live) => edits.iter().fold(live, Live::edited),
                None => Live::new(self.context.clone(), text),
            };
            let result = work(&mut live);
            self.live = Some(live);
            result
        })
    }
}

impl Live {
    fn new(context: Arc<Context>, text: &Rope) -> Self {
        let settings = Settings { keep_payloads: true, ..context.setup.settings.clone() };
        let document = Document::new(context.project.toolkit.clone(), settings, &text.to_string());
        Self {
            cache: PreviewCache::new(&context.project, &context.setup),
            context,
            document,
            is_refreshed: false,
            suggestion: None,
        }
    }

    fn edited(mut self, (range, new): &Edit) -> Self {
        self.document.edit(*range, new);
        self.cache.edit(*range, new.len());
        Self { is_refreshed: false, suggestion: None, ..self }
    }

    fn refresh(&mut self, is_cancelled: IsCancelled<'_>) -> Result<PreviewFindings, Cancelled> {
        let found = self.cache.refresh(self.document.analysis(), is_cancelled)?;
        found.diagnostics.iter().for_each(|it| panic_if_asked(&it.message));
        self.is_refreshed = true;
        Ok(found)
    }

    /// To be called before `cache` is asked anything.
    pub fn ensure_refreshed(&mut self, is_cancelled: IsCancelled<'_>) -> Result<(), Cancelled> {
        if self.is_refreshed { Ok(()) } else { self.refresh(is_cancelled).map(drop) }
    }

    /// Passes that lower all of the file to the LLVM dialect, if there are some.
    pub fn suggestion(&mut self, is_cancelled: IsCancelled<'_>) -> Result<Option<Pipeline>, Cancelled> {
        if self.suggestion.is_none() {
            let (analysis, passes) = (self.document.analysis(), self.context.project.passes());
            let (pipeline, left) = document::suggest_passes(analysis, passes, is_cancelled)?;
            self.suggestion = Some(Some(pipeline).filter(|pipeline| left.is_empty() && !pipeline.steps.is_empty()));
        }
        Ok(self.suggestion.clone().flatten())
    }

    pub fn positions(&self) -> Positions<'_> {
        self.context.client.positions(self.document.text())
    }
}

/// Sends the diagnostics of one version again, with those of its preview.
struct Publisher {
    context: Arc<Context>,
    generation: u64,
    text: Rope,
    published: PublishDiagnosticsParams,
}

impl Publisher {
    fn is_cancelled(&self) -> bool {
        self.context.shared.generation() != self.generation
    }

    fn complete(self, found: PreviewFindings) {
        let added = contained(|| self.added(found));
        self.send(added.unwrap_or_else(|failure| vec![diagnostics::internal_error(&failure)]));
    }

    fn added(&self, found: PreviewFindings) -> Vec<lsp_types::Diagnostic> {
        let Context { project, setup, client, shared } = &*self.context;
        let found = completed(found, setup, project, &self.text, &|| self.is_cancelled());
        found.iter().for_each(|it| panic_if_asked(&it.message));
        let shown: Vec<Diagnostic> = project.shown(&self.text, found);
        if let Ok(mut latest) = shared.found.lock()
            && !self.is_cancelled()
        {
            *latest = (self.generation, shown.clone());
        }
        diagnostics::all_to_lsp(*client, &self.published.uri, &self.text, &shown)
    }

    fn send(mut self, added: Vec<lsp_types::Diagnostic>) {
        if !added.is_empty() && !self.context.client.refresh_diagnostics() {
            self.published.diagnostics.extend(added);
            let output = self.context.client.output;
            output.notify_if::<PublishDiagnosticsNotification>(&self.published, || !self.is_cancelled());
        }
    }
}

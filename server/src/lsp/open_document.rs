//! A document that the editor has open. Its text always follows the editor's, even if analyzing that text panics.

use std::cell::{OnceCell, RefCell};

use document::{Document, Project, RunLines, Setup};
use ir::{Diagnostic, TextRange};
use lsp_types::{PublishDiagnosticsNotification, PublishDiagnosticsParams, Uri};
use ropey::Rope;

use super::client::Client;
use super::diagnostics;
use super::previews::{Edit, Previews};
use super::semantic_tokens::SentTokens;
use super::text_messages::{Change, Opened};
use crate::containment::{contained, panic_if_asked};

pub struct OpenDocument {
    uri: Uri,
    version: i32,
    client: Client,
    project: Project,
    run_lines: RunLines,
    setup: Setup,
    state: State,
    /// Worked out once for each version.
    found: OnceCell<Result<Vec<Diagnostic>, String>>,
    /// The editor's choice, which goes before any other pipeline.
    chosen_pipeline: Option<String>,
    /// Running while there is a pipeline, or once a request has needed it.
    previews: OnceCell<Previews>,
    /// Where the latest edit was.
    focus: u32,
    /// Whether the diagnostics of this version are published, so that the client need not pull them.
    is_pushed: bool,
    pub sent_tokens: RefCell<SentTokens>,
}

#[allow(clippy::large_enum_variant, reason = "nearly every document has the large one")]
enum State {
    Analyzed(Document),
    /// As a panic leaves it. The next change analyzes the text from the start.
    Unanalyzed {
        text: Rope,
        failure: String,
    },
}

impl State {
    fn empty() -> Self {
        Self::Unanalyzed { text: Rope::new(), failure: String::new() }
    }

    fn text(&self) -> &Rope {
        match self {
            Self::Analyzed(document) => document.text(),
            Self::Unanalyzed { text, .. } => text,
        }
    }

    fn edit(&mut self, range: TextRange, new: &str) {
        // A clone shares all but the few nodes that the edit changes.
        let mut text = self.text().clone();
        let outcome = match self {
            Self::Analyzed(document) => contained(|| {
                panic_if_asked(new);
                document.edit(range, new);
            }),
            Self::Unanalyzed { failure, .. } => Err(std::mem::take(failure)),
        };
        if let Err(failure) = outcome {
            let [start, end] = [range.start, range.end].map(|offset| text.byte_to_char(offset as usize));
            text.remove(start..end);
            text.insert(start, new);
            *self = Self::Unanalyzed { text, failure };
        }
    }
}

impl OpenDocument {
    pub fn open(project: Project, client: Client, opened: Opened<'_>) -> Self {
        let run_lines = RunLines::new("");
        let setup = project.setup_for(&run_lines);
        let mut document = Self {
            uri: opened.uri,
            version: opened.version,
            project,
            client,
            run_lines,
            setup,
            state: State::empty(),
            found: OnceCell::new(),
            chosen_pipeline: None,
            previews: OnceCell::new(),
            focus: 0,
            is_pushed: false,
            sent_tokens: RefCell::default(),
        };
        document.analyze(&opened.text);
        document.publish(Vec::new());
        document
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn version(&self) -> i32 {
        self.version
    }

    pub fn text(&self) -> &Rope {
        self.state.text()
    }

    /// Unset if its analysis panicked.
    pub fn analyzed(&self) -> Option<&Document> {
        match &self.state {
            State::Analyzed(document) => Some(document),
            State::Unanalyzed { .. } => None,
        }
    }

    /// What the user sees in a range of this version, including what its preview has found so far.
    pub fn shown_at(&self, range: TextRange) -> Vec<Diagnostic> {
        let previewed = self.previewed();
        let all = self.found().iter().flatten().chain(&previewed);
        all.filter(|found| found.range.start <= range.end && range.start <= found.range.end).cloned().collect()
    }

    /// What the user sees before any preview. The error says why the analysis failed.
    fn found(&self) -> &Result<Vec<Diagnostic>, String> {
        self.found.get_or_init(|| {
            let document = match &self.state {
                State::Analyzed(document) => document,
                State::Unanalyzed { failure, .. } => return Err(failure.clone()),
            };
            if let Some(notice) = crate::external::bytecode::notice(document.text()) {
                return Ok(vec![notice]);
            }
            let hints = || self.client.fades_unused_code.then(|| crate::ide::unused_code(document, self.focus));
            contained(|| {
                let found = self.found_in(document).into_iter().chain(hints().unwrap_or_default());
                self.project.shown(document.text(), found.collect())
            })
        })
    }

    fn previewed(&self) -> Vec<Diagnostic> {
        self.previews.get().map(Previews::found).unwrap_or_default()
    }

    fn converted(&self) -> Vec<lsp_types::Diagnostic> {
        match self.found() {
            Ok(found) => diagnostics::all_to_lsp(self.client, &self.uri, self.text(), found),
            Err(failure) => vec![diagnostics::internal_error(failure)],
        }
    }

    pub fn pulled(&self) -> Vec<lsp_types::Diagnostic> {
        if self.is_pushed && self.client.pulls_diagnostics {
            return Vec::new();
        }
        let mut all = self.converted();
        all.extend(diagnostics::all_to_lsp(self.client, &self.uri, self.text(), &self.previewed()));
        all
    }

    fn found_in(&self, document: &Document) -> Vec<Diagnostic> {
        let analysis = document.analysis();
        let mut found = analysis.unexpected(document.text(), analysis.diagnostics());
        found.extend(self.run_lines.placed(&self.setup.warnings));
        found
    }

    pub fn lit(&self) -> (&Project, &RunLines) {
        (&self.project, &self.run_lines)
    }

    pub fn change(&mut self, version: i32, changes: Vec<Change>) {
        self.previews.get().into_iter().for_each(Previews::cancel);
        let (mut edits, mut run_lines_changed, mut has_panicked) = (Vec::new(), false, false);
        for Change { range, text } in changes {
            let Some(range) = range else {
                self.replace_text(&text);
                continue;
            };
            let range = self.client.positions(self.state.text()).text_range(range);
            self.state.edit(range, &text);
            self.focus = range.start;
            let followed = contained(|| {
                self.sent_tokens.get_mut().follow_edit(self.state.text(), TextRange::at(range.start, text.len()));
                run_lines_changed |= self.run_lines.edit(self.state.text(), range, text.len());
            });
            has_panicked |= followed.is_err();
            edits.push((range, text));
        }
        let settings = self.setup.settings.clone();
        if run_lines_changed {
            has_panicked |= contained(|| self.set_up()).is_err();
        }
        if has_panicked || self.setup.settings != settings || self.analyzed().is_none() {
            self.replace_text(&self.state.text().to_string());
        }
        self.version = version;
        self.publish(edits);
    }

    pub fn set_project(&mut self, project: Project) {
        self.project = project;
        self.replace_text(&self.state.text().to_string());
        self.publish(Vec::new());
    }

    fn replace_text(&mut self, text: &str) {
        self.sent_tokens.get_mut().follow_new_text();
        self.analyze(text);
    }

    fn analyze(&mut self, text: &str) {
        // The old analysis goes first, so that the new one takes its memory.
        self.state = State::empty();
        let analyzed = contained(|| {
            panic_if_asked(text);
            self.run_lines = RunLines::new(text);
            self.set_up();
            Document::new(self.project.toolkit.clone(), self.setup.settings.clone(), text)
        });
        self.state =
            analyzed.map_or_else(|failure| State::Unanalyzed { text: Rope::from_str(text), failure }, State::Analyzed);
    }

    fn set_up(&mut self) {
        self.stop_previews();
        self.setup = self.project.setup_for(&self.run_lines);
        if let Some(text) = &self.chosen_pipeline {
            let pipeline = self.project.passes().parse_foreign(text).ok().filter(|it| !it.steps.is_empty());
            (self.setup.pipeline, self.setup.is_from_run_line, self.setup.translates_result) = (pipeline, false, false);
        }
    }

    pub fn choose_pipeline(&mut self, text: Option<String>) {
        self.chosen_pipeline = text;
        self.set_up();
        self.publish(Vec::new());
    }

    /// Publishes at once what the analysis found, and only then starts the preview of this version.
    fn publish(&mut self, edits: Vec<Edit>) {
        self.found.take();
        // A client that pulls would never ask for what a preview finds later, unless it can be told to.
        let pushes = !self.client.pulls_diagnostics || (self.has_pipeline() && !self.client.refreshes_diagnostics);
        let was_pushed = std::mem::replace(&mut self.is_pushed, pushes);
        let diagnostics = if pushes { self.converted() } else { Vec::new() };
        let published = PublishDiagnosticsParams { uri: self.uri.clone(), version: Some(self.version), diagnostics };
        if pushes || was_pushed {
            self.client.output.notify::<PublishDiagnosticsNotification>(&published);
        }

        if self.has_pipeline() || self.previews.get().is_some() {
            self.previews().request(self.state.text().clone(), edits, published);
        }
    }

    pub fn has_pipeline(&self) -> bool {
        self.setup.pipeline.is_some()
    }

    pub fn previews(&self) -> &Previews {
        self.previews.get_or_init(|| Previews::start(self.project.clone(), self.setup.clone(), self.client))
    }

    pub fn cancel_request(&self, id: &serde_json::Value) {
        self.previews.get().into_iter().for_each(|previews| previews.cancel_request(id));
    }

    pub fn stop_previews(&mut self) {
        self.previews.take();
    }

    pub fn close(mut self) {
        self.stop_previews();
        self.client.publish(self.uri, Vec::new());
    }
}

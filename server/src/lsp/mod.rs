//! The language server.
//!
//! One thread reads a message, handles it and answers, so messages take effect in order, a request always sees the
//! text that it was made for, and a keystroke waits for no other thread. Only previews, the external tool and imports
//! of dialects run elsewhere. The thread that imports locks the server to put new dialects into effect.

mod actions;
mod bytecode;
mod capabilities;
mod client;
mod commands;
mod completion;
mod configuration;
mod control_flow;
mod diagnostics;
mod dialects;
mod dumps;
mod edits;
mod formatting;
mod hover;
mod inlay_hints;
mod lenses;
mod lowering;
mod navigation;
mod open_document;
#[cfg(unix)]
mod parent;
mod previews;
mod progress;
mod ranges;
mod records;
mod requests;
mod semantic_tokens;
mod settings;
mod signature_help;
mod symbols;
mod text_messages;
mod transport;
mod uri;
mod workspace_symbols;

use std::io;
use std::mem::ManuallyDrop;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use client::Client;
use lsp_types::{DidCloseTextDocumentParams, ErrorCodes, MessageType, Uri};
use open_document::OpenDocument;
use rustc_hash::FxHashMap;
#[cfg(target_os = "linux")]
use rustix::pipe::fcntl_setpipe_size;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use text_messages::{Changed, Opened};
use transport::{Output, ResponseError};

use crate::config::{ConfigError, Workspace};
use crate::containment::{contained, panic_if_asked};

/// What is written to stderr. Each level has what those before it have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum LogLevel {
    /// Messages that could not be handled
    Error,
    /// The method of every message
    Info,
    /// The start of every message
    Verbose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    workspace: Workspace,
    /// Those that the client has been shown.
    configuration_errors: Vec<ConfigError>,
    loader: dialects::Loader,
    manual: Mutex<crate::library::Manual>,
    client: Client,
    phase: Phase,
    log: LogLevel,
    /// By the client's own spelling of each URI, which is also the one that we answer with.
    documents: FxHashMap<Uri, OpenDocument>,
    symbol_index: std::cell::RefCell<workspace_symbols::SymbolIndex>,
}

/// A request has both an id and a method, a notification has only a method, and a response only an id.
#[derive(Deserialize)]
struct Message<'a> {
    id: Option<Value>,
    method: Option<String>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    error: Option<IgnoredAny>,
}

impl<'a> Message<'a> {
    fn read(text: &'a str) -> Result<Self, ResponseError> {
        let invalid = |cause: &str| ResponseError::new(ErrorCodes::InvalidRequest, cause);
        match serde_json::from_str::<Self>(text) {
            Err(error) if !error.is_data() => Err(ResponseError::new(ErrorCodes::ParseError, error)),
            Err(error) => Err(invalid(&error.to_string())),
            // Serde would read the fields from an array too.
            Ok(_) if text.trim_start().starts_with('[') => Err(invalid("LSP has no batches of messages")),
            Ok(Self { id: None, method: None, error: None, .. }) => Err(invalid("the message has no method")),
            Ok(message) => Ok(message),
        }
    }
}

/// Serves until the client leaves. Returns whether it asked for a shutdown first.
pub fn serve(workspace: Workspace, log: LogLevel, pretty: bool) -> io::Result<bool> {
    let client = Client::new(Output { pretty }, &Value::Null);
    let server = |shared: &std::sync::Weak<_>| Server {
        workspace,
        manual: Mutex::default(),
        loader: dialects::Loader::new(shared.clone()),
        configuration_errors: Vec::new(),
        client,
        phase: Phase::Starting,
        log,
        documents: FxHashMap::default(),
        symbol_index: Default::default(),
    };
    // The system takes the memory back faster than we could.
    let server = ManuallyDrop::new(Arc::new_cyclic(|shared| Mutex::new(server(shared))));
    let server = || server.lock().unwrap_or_else(PoisonError::into_inner);
    // A large text gets through a wider pipe with far fewer waits. Other kinds of file refuse, which does no harm.
    #[cfg(target_os = "linux")]
    let _ = (fcntl_setpipe_size(io::stdin(), 1 << 20), fcntl_setpipe_size(io::stdout(), 1 << 20));
    let mut input = io::stdin().lock();
    while let Some(frame) = transport::read_frame(&mut input)? {
        let mut server = server();
        match frame.map(|mut body| contained(|| server.handle(&mut body))) {
            Ok(Ok(ControlFlow::Break(()))) => break,
            Ok(Ok(ControlFlow::Continue(()))) => {}
            // It was a notification, as a request contains its own panic, so there is nobody to answer.
            Ok(Err(failure)) => server.client.show(MessageType::Error, &failure),
            Err(fault) => server.refuse(Some(&Value::Null), ResponseError::new(ErrorCodes::ParseError, fault)),
        }
    }
    server().documents.values_mut().for_each(OpenDocument::stop_previews);
    crate::external::end_all();
    Ok(server().phase == Phase::ShutDown)
}

impl Server {
    fn handle(&mut self, frame: &mut [u8]) -> ControlFlow<()> {
        self.log(LogLevel::Verbose, || String::from_utf8_lossy(&frame[..frame.len().min(2000)]).into_owned());
        if self.phase == Phase::Running
            && let Some(opened) = Opened::read(frame)
        {
            self.log(LogLevel::Info, || "textDocument/didOpen".into());
            let project = self.project_for(&opened.uri);
            self.documents.insert(opened.uri.clone(), OpenDocument::open(project, self.client, opened));
            self.publish_definition_faults();
            return ControlFlow::Continue(());
        }
        match Message::read(&text_messages::as_text(frame)) {
            Ok(Message { method: Some(method), .. }) if method == "exit" => return ControlFlow::Break(()),
            Ok(Message { id, method: Some(method), params, .. }) => {
                self.log(LogLevel::Info, || method.clone());
                let params = params.map_or("null", RawValue::get);
                let outcome = match &id {
                    Some(id) => contained(|| self.request(id, &method, params))
                        .unwrap_or_else(|failure| Err(ResponseError::internal(failure))),
                    None => self.notification(&method, params),
                };
                outcome.unwrap_or_else(|error| self.refuse(id.as_ref(), error));
            }
            Ok(Message { id, error, .. }) => transport::take_response(&id.unwrap_or_default(), error.is_none()),
            Err(error) => self.refuse(Some(&Value::Null), error),
        }
        ControlFlow::Continue(())
    }

    fn request(&mut self, id: &Value, method: &str, params: &str) -> Result<(), ResponseError> {
        panic_if_asked(method);
        let refusal = |code, message| Err(ResponseError::new(code, message));
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                let params: Value = parse(params)?;
                self.client = Client::new(self.client.output, &params["capabilities"]);
                self.take_workspace_folders(&params);
                self.phase = Phase::Running;
                self.client.output.reply(id, Ok(capabilities::initialize(self.client)));
                // The pool's threads start while the client reads the answer.
                rayon::spawn(|| ());
                #[cfg(unix)]
                parent::follow(&params["processId"]);
                self.apply_settings(&params["initializationOptions"]);
                Ok(())
            }
            (Phase::Starting, _) => refusal(ErrorCodes::ServerNotInitialized, "the server is not initialized"),
            (Phase::ShutDown, _) => refusal(ErrorCodes::InvalidRequest, "the server has shut down"),
            (_, "initialize") => refusal(ErrorCodes::InvalidRequest, "the server is already initialized"),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.documents.values_mut().for_each(OpenDocument::stop_previews);
                self.client.output.reply(id, Ok(()));
                Ok(())
            }
            (_, "mlir/setPipeline") => previews::set_pipeline(self, id, params),
            _ => requests::dispatch(self, id, method, params),
        }
    }

    fn answer<P: DeserializeOwned, R: Serialize>(
        &self,
        id: &Value,
        params: &str,
        handler: fn(&Server, P) -> R,
    ) -> Result<(), ResponseError> {
        self.client.output.reply(id, Ok(handler(self, parse(params)?)));
        Ok(())
    }

    /// For a request that may be refused, with a reason that the user is shown.
    fn answer_or_refuse<P: DeserializeOwned, R: Serialize>(
        &self,
        id: &Value,
        params: &str,
        handler: fn(&Server, P) -> Result<R, String>,
    ) -> Result<(), ResponseError> {
        self.client.output.reply(id, handler(self, parse(params)?).map_err(ResponseError::failed));
        Ok(())
    }

    fn notification(&mut self, method: &str, params: &str) -> Result<(), ResponseError> {
        panic_if_asked(method);
        match method {
            _ if self.phase != Phase::Running => {}
            "initialized" => self.watch_configuration(),
            "workspace/didChangeWatchedFiles" => self.follow_changed_files(&parse(params)?),
            "workspace/didChangeWorkspaceFolders" => self.follow_workspace_folders(&parse(params)?),
            "workspace/didChangeConfiguration" => self.apply_settings(&parse::<Value>(params)?["settings"]),
            // Only a request that waits for a preview can still be without its answer.
            "$/cancelRequest" => {
                let params = parse::<Value>(params)?;
                self.documents.values().for_each(|document| document.cancel_request(&params["id"]));
            }
            "textDocument/didOpen" => return Err(ResponseError::invalid_params("malformed didOpen")),
            "textDocument/didChange" => {
                let Changed { text_document, content_changes } = parse(params)?;
                let not_open = || ResponseError::invalid_params("a change to a document that is not open");
                let document = self.documents.get_mut(&text_document.uri).ok_or_else(not_open)?;
                document.change(text_document.version, content_changes);
            }
            "textDocument/didClose" => {
                let uri = parse::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.documents.remove(&uri).into_iter().for_each(OpenDocument::close);
            }
            _ => {}
        }
        Ok(())
    }

    fn refuse(&self, id: Option<&Value>, error: ResponseError) {
        self.log(LogLevel::Error, || error.message.clone());
        if let Some(id) = id {
            self.client.output.reply(id, Err::<(), _>(error));
        }
    }

    fn log(&self, level: LogLevel, line: impl FnOnce() -> String) {
        if level <= self.log {
            crate::stderr::write_line(&line());
        }
    }
}

fn parse<T: DeserializeOwned>(params: &str) -> Result<T, ResponseError> {
    serde_json::from_str(params).map_err(ResponseError::invalid_params)
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) {
    // As much as the main thread has, so that what `check` can do, the editor can.
    if let Err(error) = std::thread::Builder::new().name(name.into()).stack_size(8 << 20).spawn(work) {
        crate::stderr::write_line(&format!("cannot start the {name} thread: {error}"));
    }
}

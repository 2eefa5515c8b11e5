//! A small LSP client. It reads the server's messages in order and waits for each, never for the clock. So a message
//! that a test does not expect fails it, at the latest when the client is dropped.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Value, json};

use crate::frames;

pub const URI: &str = "file:///no/such/folder/main.mlir";

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A function with a syntax error, an undefined value and a missing brace.
const BROKEN: &str = "func.func @broken(%p: i32) {\n  %q = arith.addi %p %p : i32\n  scf.if %nothing {\n  return\n}\n";

/// A server process, and the one document that it has open.
pub struct Client {
    pub process: Child,
    inbox: Receiver<Value>,
    last_id: u32,
    pub uri: String,
    pub text: String,
    version: u32,
}

/// Runs a check on a clean file, and again with a broken function behind it. `$0` is the cursor.
pub fn with_and_without_errors(fixture: &str, check: impl Fn(&mut Client, usize)) {
    let (text, cursor) = split_cursor(fixture);
    let mut client = Client::start();
    let clean = client.open(&text);
    assert!(clean.iter().all(|found| found["severity"] != 1), "the fixture has errors: {clean:?}");
    check(&mut client, cursor);
    assert!(client.edit(text.len()..text.len(), &format!("\n{BROKEN}")).len() > clean.len());
    check(&mut client, cursor);
}

/// Nearly every diagnostic has an action that adds an expectation for it.
pub fn without_expecting(actions: &Value) -> Vec<Value> {
    let is_other = |action: &&Value| !action["title"].as_str().unwrap().starts_with("Add expected-");
    actions.as_array().unwrap().iter().filter(is_other).cloned().collect()
}

pub fn split_cursor(fixture: &str) -> (String, usize) {
    (fixture.replacen("$0", "", 1), fixture.find("$0").unwrap_or(0))
}

impl Client {
    pub fn spawn(arguments: &[&str]) -> Self {
        let mut command = crate::command();
        // A document without a file would otherwise get the dialects of this repository.
        command.args(arguments).current_dir("/");
        Self::of(command)
    }

    pub fn of(mut command: Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, inbox)) = (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        let read = move || frames::read(&mut output).map(|body| serde_json::from_slice(&body).unwrap());
        std::thread::spawn(move || std::iter::from_fn(read).try_for_each(|message| sender.send(message)));
        Self { process, inbox, last_id: 0, uri: URI.into(), text: String::new(), version: 0 }
    }

    pub fn start() -> Self {
        Self::with(json!({"textDocument": {
            "publishDiagnostics": {"relatedInformation": true},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        }}))
    }

    pub fn with(capabilities: Value) -> Self {
        let mut client = Self::spawn(&[]);
        client.initialize(capabilities);
        client
    }

    /// Returns the server's capabilities.
    pub fn initialize(&mut self, capabilities: Value) -> Value {
        let result = self.request("initialize", json!({"processId": null, "capabilities": capabilities}));
        self.notify("initialized", json!({}));
        result["capabilities"].clone()
    }

    pub fn send_raw(&mut self, body: &str) {
        self.send_bytes(frames::frame(body).as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        self.inbox.recv_timeout(PATIENCE).expect("a message from the server")
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_raw(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Returns the whole response.
    pub fn try_request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send_raw(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).to_string());
        let response = self.receive();
        assert_eq!(response["id"], self.last_id, "an unread message: {response}");
        response
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let response = self.try_request(method, params);
        response.get("result").unwrap_or_else(|| panic!("{method} failed: {response}")).clone()
    }

    pub fn ask(&mut self, feature: &str, offset: usize) -> Value {
        let (document, context) =
            (json!({"uri": self.uri}), json!({"includeDeclaration": true, "triggerKind": 1, "isRetrigger": false}));
        let params = json!({"textDocument": document, "position": self.position(offset), "context": context});
        self.request(&format!("textDocument/{feature}"), params)
    }

    pub fn open(&mut self, text: &str) -> Vec<Value> {
        self.send_open(text);
        self.published()
    }

    pub fn send_open(&mut self, text: &str) {
        (self.text, self.version) = (text.into(), self.version + 1);
        let document = json!({"uri": self.uri, "languageId": "mlir", "version": self.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// Sends changes as they are, and leaves `text` to the caller.
    pub fn change(&mut self, changes: Value) -> Vec<Value> {
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        self.published()
    }

    pub fn edit(&mut self, bytes: std::ops::Range<usize>, new: &str) -> Vec<Value> {
        let range = json!({"start": self.position(bytes.start), "end": self.position(bytes.end)});
        self.text.replace_range(bytes, new);
        self.change(json!([{"range": range, "text": new}]))
    }

    /// Edits the first place where `old` stands.
    pub fn replace(&mut self, old: &str, new: &str) -> Vec<Value> {
        let start = self.text.find(old).unwrap();
        self.edit(start..start + old.len(), new)
    }

    /// The next message, which must be the diagnostics of the current version.
    pub fn published(&mut self) -> Vec<Value> {
        let message = self.receive();
        assert_eq!(message["method"], "textDocument/publishDiagnostics", "{message}");
        assert_eq!(message["params"]["uri"], self.uri);
        assert_eq!(message["params"]["version"], self.version);
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn offset(&self, position: &Value) -> usize {
        let part = |name: &str| position[name].as_u64().unwrap() as usize;
        let start: usize = self.text.split_inclusive('\n').take(part("line")).map(str::len).sum();
        let before: Vec<u16> = self.text[start..].encode_utf16().take(part("character")).collect();
        start + String::from_utf16(&before).unwrap().len()
    }

    /// In UTF-16.
    pub fn position(&self, offset: usize) -> Value {
        let before = &self.text[..offset];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({"line": before.matches('\n').count(), "character": column})
    }

    /// `LINE: TEXT` of a range that lies in one line, with lines counted from 1.
    pub fn quote(&self, range: &Value) -> String {
        let at = |end: &str, part: &str| range[end][part].as_u64().unwrap() as usize;
        assert_eq!(at("start", "line"), at("end", "line"));
        let line: Vec<u16> = self.text.split('\n').nth(at("start", "line")).unwrap().encode_utf16().collect();
        let text = String::from_utf16(&line[at("start", "character")..at("end", "character")]).unwrap();
        format!("{}: {text}", at("start", "line") + 1)
    }

    /// The exit status of a server that ends by itself, while its input is still open.
    pub fn status(&mut self) -> Option<i32> {
        assert_eq!(self.inbox.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected), "it has not ended");
        self.wait()
    }

    /// Closes the server's input, and returns its exit status.
    pub fn wait(&mut self) -> Option<i32> {
        drop(self.process.stdin.take());
        assert_eq!(self.inbox.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected), "an unread message");
        self.process.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _ = self.process.kill();
        } else {
            self.wait();
        }
    }
}

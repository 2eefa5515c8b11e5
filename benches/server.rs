//! A language server under a stopwatch. Encoding and decoding on our side are not timed.

use std::io::{BufReader, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use ropey::Rope;
use serde_json::{Value, json};

use crate::frames;

pub struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
    capabilities: Value,
    uri: String,
    /// It is ASCII, so a byte is a column.
    text: Rope,
    version: u32,
    last_id: u32,
}

impl Server {
    pub fn start(command: &mut Command) -> (Self, Duration) {
        let began = Instant::now();
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let output = BufReader::with_capacity(1 << 20, process.stdout.take().unwrap());
        let (uri, text) = (String::new(), Rope::new());
        let mut server = Self { process, output, capabilities: Value::Null, uri, text, version: 0, last_id: 0 };
        let capabilities = json!({"textDocument": {
            "publishDiagnostics": {"relatedInformation": true},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            "completion": {"completionItem": {"snippetSupport": true}},
        }, "window": {"showDocument": {"support": true}}});
        let params = json!({"processId": null, "rootUri": null, "capabilities": capabilities});
        server.capabilities = server.request("initialize", params).expect("a server").0["capabilities"].take();
        let elapsed = began.elapsed();
        server.notify("initialized", json!({}));
        (server, elapsed)
    }

    pub fn document(&self) -> Value {
        json!({"uri": self.uri})
    }

    pub fn position(&self, offset: usize) -> Value {
        let line = self.text.byte_to_line(offset);
        json!({"line": line, "character": offset - self.text.line_to_byte(line)})
    }

    pub fn range(&self, bytes: &Range<usize>) -> Value {
        json!({"start": self.position(bytes.start), "end": self.position(bytes.end)})
    }

    /// Returns when sending began.
    pub fn notify(&mut self, method: &str, params: Value) -> Instant {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}))
    }

    /// `None` if the server refuses it.
    pub fn request(&mut self, method: &str, params: Value) -> Option<(Value, Duration)> {
        self.last_id += 1;
        let id = self.last_id;
        let began = self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        let (mut reply, ended) = self.receive(|message| message["id"] == id && message["method"].is_null());
        Some((reply.get_mut("result")?.take(), ended - began))
    }

    /// Returns how many errors there are.
    pub fn open(&mut self, path: &Path, text: &str) -> (usize, Duration) {
        (self.uri, self.text) = (format!("file://{}", path.display()), Rope::from_str(text));
        let document = json!({"uri": self.uri, "languageId": "mlir", "version": self.version, "text": text});
        let began = self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.errors(began)
    }

    pub fn edit(&mut self, bytes: Range<usize>, new: &str) -> (usize, Duration) {
        let range = self.range(&bytes);
        self.text.remove(bytes.clone());
        self.text.insert(bytes.start, new);
        self.version += 1;
        let sync = &self.capabilities["textDocumentSync"];
        let change = match sync.get("change").unwrap_or(sync).as_u64() {
            Some(2) => json!({"range": range, "text": new}),
            _ => json!({"text": self.text.to_string()}),
        };
        let document = json!({"uri": self.uri, "version": self.version});
        let began =
            self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
        self.errors(began)
    }

    /// Only Linux tells.
    pub fn peak_megabytes(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
    }

    fn errors(&mut self, began: Instant) -> (usize, Duration) {
        let version = self.version;
        let (message, ended) = self.receive(|message| {
            message["method"] == "textDocument/publishDiagnostics" && message["params"]["version"] == version
        });
        let diagnostics = message["params"]["diagnostics"].as_array().unwrap();
        (diagnostics.iter().filter(|found| found["severity"] == 1).count(), ended - began)
    }

    fn send(&mut self, message: Value) -> Instant {
        let (frame, began) = (frames::frame(&message.to_string()), Instant::now());
        self.process.stdin.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
        began
    }

    fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> (Value, Instant) {
        loop {
            let (body, arrived) = (frames::read(&mut self.output).expect("a message"), Instant::now());
            let message = serde_json::from_slice(&body).unwrap();
            if is_wanted(&message) {
                return (message, arrived);
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

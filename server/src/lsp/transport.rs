//! LSP's base protocol: JSON-RPC messages in frames, on stdin and stdout.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde_json::Value;

const MOST_BYTES: u64 = document::MAX_FILE_SIZE as u64;
const LONGEST_HEADER: u64 = 1 << 12;

/// The body of the next frame, or `None` when the client has left. One past the limit is skipped and given as empty.
pub fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut header, mut length) = (String::new(), None);
    let length = loop {
        header.clear();
        if input.take(LONGEST_HEADER).read_line(&mut header)? == 0 {
            return Ok(None);
        }
        match (header.trim().split_once(':'), length) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case("content-length") => {
                length = Some(value.trim().parse::<u64>().map_err(io::Error::other)?);
            }
            (Some(_), _) => {}
            (None, _) if !header.trim().is_empty() => return Err(io::Error::other("the input is not an LSP header")),
            (None, Some(length)) => break length,
            (None, None) => {}
        }
    };
    if length > MOST_BYTES {
        return io::copy(&mut input.take(length), &mut io::sink()).map(|_| Some(Vec::new()));
    }
    let mut body = Vec::with_capacity(length as usize);
    Ok((input.take(length).read_to_end(&mut body)? as u64 == length).then_some(body))
}

#[derive(Serialize)]
pub struct ResponseError {
    pub code: i32,
    pub message: String,
}

impl ResponseError {
    pub fn new(code: lsp_types::ErrorCodes, message: impl ToString) -> Self {
        Self { code: code.into(), message: message.to_string() }
    }
}

/// Any thread may send through it.
#[derive(Clone, Copy)]
pub struct Output {
    pub pretty: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outgoing<'a, T> {
    Result {
        jsonrpc: &'static str,
        id: &'a Value,
        result: T,
    },
    Error {
        jsonrpc: &'static str,
        id: &'a Value,
        error: ResponseError,
    },
    Request {
        jsonrpc: &'static str,
        id: &'a str,
        method: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        params: Option<T>,
    },
    Notification {
        jsonrpc: &'static str,
        method: &'a str,
        params: T,
    },
}

impl Output {
    pub fn reply(self, id: &Value, outcome: Result<impl Serialize, ResponseError>) {
        let message = match outcome {
            Ok(result) => Outgoing::Result { jsonrpc: "2.0", id, result },
            Err(error) => Outgoing::Error { jsonrpc: "2.0", id, error },
        };
        self.send(&message, || true);
    }

    /// The client's answer is not waited for.
    pub fn request(self, id: &str, method: &str, params: &impl Serialize) {
        self.send(&Outgoing::Request { jsonrpc: "2.0", id, method, params: Some(params) }, || true);
    }

    /// Asks the client to request something again, such as its code lenses.
    pub fn refresh(self, method: &str) {
        self.send(&Outgoing::Request { jsonrpc: "2.0", id: method, method, params: None::<()> }, || true);
    }

    pub fn notify<N: lsp_types::Notification>(self, params: &N::Params) {
        self.notify_if::<N>(params, || true);
    }

    pub fn notify_untyped(self, method: &str, params: &Value) {
        self.send(&Outgoing::Notification { jsonrpc: "2.0", method, params }, || true);
    }

    /// No other message comes between asking `is_wanted` and sending.
    pub fn notify_if<N: lsp_types::Notification>(self, params: &N::Params, is_wanted: impl FnOnce() -> bool) {
        self.send(&Outgoing::Notification { jsonrpc: "2.0", method: N::METHOD.as_str(), params }, is_wanted);
    }

    fn send(self, message: &impl Serialize, is_wanted: impl FnOnce() -> bool) {
        let body = if self.pretty { serde_json::to_string_pretty(message) } else { serde_json::to_string(message) };
        let body = body.expect("LSP's types always serialize");
        // Stdout is buffered by line, so a final line break makes the frame leave in one write.
        let frame = format!("Content-Length: {}\r\n\r\n{body}\n", body.len() + 1);
        let mut out = io::stdout().lock();
        if is_wanted() {
            // A client that has left closes our input too, which ends the server.
            let _ = out.write_all(frame.as_bytes()).and_then(|()| out.flush());
        }
    }
}

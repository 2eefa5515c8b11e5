//! LSP's base protocol: JSON-RPC messages in frames, on stdin and stdout.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use serde_json::Value;

const MOST_BYTES: u64 = document::MAX_FILE_SIZE as u64;
const PIECE: usize = 256 << 10;
const LONGEST_HEADER: u64 = 1 << 12;
/// Enough for the header that we send, whatever the length.
const HEADER_ROOM: usize = 40;

/// The id of our next request. JSON-RPC tells answers apart by it, so none is used twice.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);
/// What follows if the client grants a request, by the request's id.
static AWAITED: Mutex<BTreeMap<u64, Box<dyn FnOnce() + Send>>> = Mutex::new(BTreeMap::new());

/// A frame's body, or why it was skipped.
pub type Frame = Result<Vec<u8>, String>;

/// The next frame, or `None` when the client has left. After an error, there is no telling where the next one starts.
pub fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Frame>> {
    let (mut header, mut length, mut fault) = (String::new(), None, None);
    loop {
        header.clear();
        if input.take(LONGEST_HEADER).read_line(&mut header)? == 0 {
            return Ok(None);
        }
        header.make_ascii_lowercase();
        match header.trim().split_once(':') {
            Some(("content-length", value)) => length = Some(value.trim().parse::<u64>().map_err(io::Error::other)?),
            Some(("content-type", value)) => fault = fault_in_content_type(value),
            Some((name, _)) if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') => {}
            None if header.trim().is_empty() && length.is_some() => break,
            None if header.trim().is_empty() => {}
            _ => return Err(io::Error::other("the input is not an LSP header with a Content-Length")),
        }
    }
    let length = length.unwrap_or_default();
    let too_long = || format!("the message is larger than the limit of {} GiB", MOST_BYTES >> 30);
    if let Some(fault) = fault.or_else(|| (length > MOST_BYTES).then(too_long)) {
        return io::copy(&mut input.take(length), &mut io::sink()).map(|_| Some(Err(fault)));
    }
    let mut body = Vec::with_capacity(length as usize);
    while body.len() < length as usize {
        // Fresh memory is slow to come by, and the client cannot write while a read waits for it.
        let filled = body.len();
        body.resize((filled + PIECE).min(length as usize), 0);
        match input.read_exact(&mut body[filled..]) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
            outcome => outcome?,
        }
    }
    Ok(Some(Ok(body)))
}

fn fault_in_content_type(value: &str) -> Option<String> {
    let charset = value.split(';').find_map(|part| part.trim().strip_prefix("charset="))?.trim_matches('"');
    (!matches!(charset, "utf-8" | "utf8")).then(|| format!("the message is in {charset}, but LSP has only utf-8"))
}

/// Takes the client's answer to a request of ours.
pub fn take_response(id: &Value, is_granted: bool) {
    let awaited = id.as_u64().and_then(|id| AWAITED.lock().unwrap_or_else(PoisonError::into_inner).remove(&id));
    if let Some(follow) = awaited.filter(|_| is_granted) {
        follow();
    }
}

#[derive(Serialize)]
pub struct ResponseError {
    pub code: i32,
    pub message: String,
}

impl ResponseError {
    pub fn new(code: impl Into<i32>, message: impl ToString) -> Self {
        Self { code: code.into(), message: message.to_string() }
    }

    pub fn invalid_params(message: impl ToString) -> Self {
        Self::new(lsp_types::ErrorCodes::InvalidParams, message)
    }

    /// The request was well formed. The user is shown why it cannot be done.
    pub fn failed(reason: impl ToString) -> Self {
        Self::new(lsp_types::LspErrorCodes::RequestFailed, reason)
    }

    pub fn internal(failure: impl ToString) -> Self {
        Self::new(lsp_types::ErrorCodes::InternalError, failure)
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
        id: u64,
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

    /// The client's answer is of no interest.
    pub fn request(self, method: &str, params: &impl Serialize) {
        self.send_request(method, Some(params), None);
    }

    /// The main thread calls `follow` when the client answers, unless that is with an error.
    pub fn request_then(self, method: &str, params: &impl Serialize, follow: impl FnOnce() + Send + 'static) {
        self.send_request(method, Some(params), Some(Box::new(follow)));
    }

    /// Asks the client to request something again, such as its code lenses.
    pub fn refresh(self, method: &str) {
        self.send_request(method, None::<()>, None);
    }

    fn send_request(self, method: &str, params: Option<impl Serialize>, follow: Option<Box<dyn FnOnce() + Send>>) {
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        AWAITED.lock().unwrap_or_else(PoisonError::into_inner).extend(follow.map(|follow| (id, follow)));
        self.send(&Outgoing::Request { jsonrpc: "2.0", id, method, params }, || true);
    }

    pub fn notify<N: lsp_types::Notification>(self, params: &N::Params) {
        self.notify_if::<N>(params, || true);
    }

    /// No other message comes between asking `is_wanted` and sending.
    pub fn notify_if<N: lsp_types::Notification>(self, params: &N::Params, is_wanted: impl FnOnce() -> bool) {
        self.send(&Outgoing::Notification { jsonrpc: "2.0", method: N::METHOD.as_str(), params }, is_wanted);
    }

    fn send(self, message: &impl Serialize, is_wanted: impl FnOnce() -> bool) {
        // The header goes in front of the body afterwards, as a body can be too large to copy.
        let mut frame = vec![0; HEADER_ROOM];
        let write = if self.pretty { serde_json::to_writer_pretty } else { serde_json::to_writer };
        write(&mut frame, message).expect("LSP's types always serialize");
        // Stdout is buffered by line, so a final line break makes the frame leave in one write.
        frame.push(b'\n');
        let header = format!("Content-Length: {}\r\n\r\n", frame.len() - HEADER_ROOM);
        let frame = &mut frame[HEADER_ROOM - header.len()..];
        frame[..header.len()].copy_from_slice(header.as_bytes());
        let mut out = io::stdout().lock();
        if is_wanted() {
            // A client that has left closes our input too, which ends the server.
            let _ = out.write_all(frame).and_then(|()| out.flush());
        }
    }
}

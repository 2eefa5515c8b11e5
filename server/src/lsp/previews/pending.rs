//! A request that waits for a preview. It gets one answer, from the thread that is first to have one.

use std::sync::atomic::{AtomicBool, Ordering};

use lsp_types::LspErrorCodes;
use serde::Serialize;
use serde_json::Value;

use crate::lsp::transport::{Output, ResponseError};

type Reason = (LspErrorCodes, &'static str);

pub(super) const CONTENT_MODIFIED: Reason = (LspErrorCodes::ContentModified, "the document has changed");
pub(super) const REQUEST_CANCELLED: Reason = (LspErrorCodes::RequestCancelled, "the request was cancelled");

pub(super) struct Pending {
    pub id: Value,
    output: Output,
    is_answered: AtomicBool,
}

impl Pending {
    pub fn new(id: Value, output: Output) -> Self {
        Self { id, output, is_answered: AtomicBool::new(false) }
    }

    pub fn is_answered(&self) -> bool {
        self.is_answered.load(Ordering::SeqCst)
    }

    pub fn answer(&self, outcome: Result<impl Serialize, ResponseError>) {
        if !self.is_answered.swap(true, Ordering::SeqCst) {
            self.output.reply(&self.id, outcome);
        }
    }

    pub fn give_up(&self, reason: Reason) {
        self.answer(Err::<(), _>(error(reason)));
    }
}

fn error((code, message): Reason) -> ResponseError {
    ResponseError::new(code, message)
}

impl From<lowering::Cancelled> for ResponseError {
    fn from(_: lowering::Cancelled) -> Self {
        error(REQUEST_CANCELLED)
    }
}

//! A progress bar in the editor. LSP forbids reports unless the client has granted their token, so they wait for that.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lsp_types::{ProgressNotification, ProgressParams, ProgressToken};
use serde_json::{Value, json};

use super::transport::Output;

static NEXT_TOKEN: AtomicU64 = AtomicU64::new(1);

/// Dropping it ends the bar.
pub struct Progress(Arc<Mutex<Reports>>);

struct Reports {
    output: Output,
    token: String,
    is_granted: bool,
    unsent: Vec<Value>,
    done: usize,
}

impl Progress {
    pub fn begin(output: Output, title: &str) -> Self {
        let token = format!("mlir-analyzer/{}", NEXT_TOKEN.fetch_add(1, Ordering::Relaxed));
        let params = json!({ "token": token });
        let unsent = vec![json!({ "kind": "begin", "title": title, "percentage": 0 })];
        let reports = Arc::new(Mutex::new(Reports { output, token, is_granted: false, unsent, done: 0 }));
        let waiting = reports.clone();
        output.request_then("window/workDoneProgress/create", &params, move || {
            let mut reports = lock(&waiting);
            reports.is_granted = true;
            reports.send(None);
        });
        Self(reports)
    }

    pub fn report(&self, done: usize, all: usize, unit: &str) {
        let mut reports = lock(&self.0);
        // Threads may come out of order, and a percentage must not fall.
        if done >= reports.done {
            reports.done = done;
            let message = format!("{done} of {all} {unit}");
            reports.send(Some(json!({ "kind": "report", "message": message, "percentage": 100 * done / all.max(1) })));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        lock(&self.0).send(Some(json!({ "kind": "end" })));
    }
}

impl Reports {
    fn send(&mut self, next: Option<Value>) {
        self.unsent.extend(next);
        if self.is_granted {
            for value in self.unsent.drain(..) {
                let token = ProgressToken::String(self.token.clone());
                self.output.notify::<ProgressNotification>(&ProgressParams { token, value });
            }
        }
    }
}

fn lock(reports: &Mutex<Reports>) -> MutexGuard<'_, Reports> {
    reports.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Ending with the editor. Its end closes our input, unless another of its children has inherited that pipe.

use std::os::unix::process::parent_id;
use std::time::Duration;

use serde_json::Value;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// The id counts only if it is our parent's. Across a container or `ssh`, it would name some other process, or none.
pub fn follow(process_id: &Value) {
    let editor = parent_id();
    let watch = move || {
        while parent_id() == editor {
            std::thread::sleep(POLL_INTERVAL);
        }
        crate::external::end_all();
        std::process::exit(1)
    };
    if *process_id == editor {
        super::spawn("parent", watch);
    }
}

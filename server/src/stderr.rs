//! Messages to the user, or to an editor's log.

use std::io::{self, Write};

/// Control characters from users' text are escaped, so that they do not reach the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

pub fn write_line(line: &str) {
    let shown = printable(line) + "\n";
    // There is nowhere left to report a failure of stderr.
    let _ = io::stderr().write_all(shown.as_bytes());
}

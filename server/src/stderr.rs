//! Messages to the user, or to an editor's log.

use std::io::{self, Write};

/// Writes one line. Control characters from users' text are escaped, so that they do not reach the terminal.
pub fn write_line(line: &str) {
    let mut shown = String::with_capacity(line.len() + 1);
    for c in line.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.push('\n');
    // There is nowhere left to report a failure of stderr.
    let _ = io::stderr().write_all(shown.as_bytes());
}

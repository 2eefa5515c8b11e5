//! Writing to stdout and stderr, either of which may be a pipe whose reader has left.

use std::io::{self, BufWriter, ErrorKind, Write};

use super::{Failure, Status};

pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}

/// Writes one line. Control characters from users' text are escaped, so that they do not reach the terminal.
pub fn to_stderr(line: &str) {
    let mut shown = String::with_capacity(line.len() + 1);
    for c in line.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.push('\n');
    // There is nowhere left to report a failure of stderr.
    let _ = io::stderr().write_all(shown.as_bytes());
}

pub fn fail(failure: &str) -> Status {
    to_stderr(&format!("mlir-analyzer: error: {failure}"));
    Status::Failed
}

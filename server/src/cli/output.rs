//! A command's output and failures. Stdout may be a pipe whose reader has left, which is no failure.

use std::io::{self, BufWriter, ErrorKind, Write};

use super::{Failure, Status};

pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(format!("cannot write the output: {error}")),
        _ => Ok(()),
    }
}

pub fn json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

pub fn fail(failure: &str) -> Status {
    crate::stderr::write_line(&format!("mlir-analyzer: error: {failure}"));
    Status::Failed
}

//! A reader for the TableGen language: text in, fully resolved records out.
//!
//! It knows nothing of MLIR and does no file access. A fault costs only the record or statement that holds it.
#![allow(dead_code)]

mod error;
mod record;
mod source;
mod symbol;
mod value;

pub use error::{Error, ErrorKind};
pub use record::{Record, RecordId, Records};
pub use source::{Include, Location, Source};
pub use value::{Dag, DagArg, Value};

/// What reading produced: every record that could be evaluated, and what went wrong with the rest.
#[derive(Debug)]
pub struct Output {
    pub records: Records,
    pub errors: Vec<Error>,
}

/// Reads `root` with the preprocessor macros `defines` set.
///
/// `include` supplies the file that an `include` names, or `None` if there is none.
pub fn read(root: Source, defines: &[&str], include: &mut dyn FnMut(Include<'_>) -> Option<Source>) -> Output {
    let _ = (defines, include);
    let location = Location { file: root.path, line: 1, column: 1 };
    let message = "the reader is not implemented".to_owned();
    let error = Error { kind: ErrorKind::Syntax, message, location, record: None };
    Output { records: Records::default(), errors: vec![error] }
}

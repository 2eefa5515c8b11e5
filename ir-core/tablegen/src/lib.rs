//! A reader for the TableGen language: text in, fully resolved records out.
//!
//! It knows nothing of MLIR and does no file access. A fault costs only the record or statement that holds it.

mod ast;
mod error;
mod eval;
mod lexer;
pub mod limits;
mod parser;
mod print;
mod record;
mod source;
mod symbol;
#[cfg(test)]
mod tests;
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
    /// The messages of `dump` statements.
    pub dumps: Vec<(Location, String)>,
}

/// Reads `root` with the preprocessor macros `defines` set.
///
/// `include` supplies the file that an `include` names, or `None` if there is none.
pub fn read(root: Source, defines: &[&str], include: &mut dyn FnMut(Include<'_>) -> Option<Source>) -> Output {
    let mut records = Records::default();
    let mut faults = error::Faults::default();
    let tokens = lexer::tokenize(root, defines, include, &mut records, &mut faults);
    let program = parser::parse(tokens, &records.symbols, &mut faults);
    let dumps = eval::run(&program, &mut records, &mut faults);
    let dumps = dumps.into_iter().map(|(at, text)| (records.files.locate(at), text)).collect();
    Output { errors: faults.into_errors(&records.files), dumps, records }
}

/// The paths that a file's own `include`s name, in order. Nothing is parsed.
pub fn includes(file: Source) -> Vec<String> {
    let mut paths = Vec::new();
    let mut note = |include: Include<'_>| {
        paths.push(include.path.to_owned());
        None
    };
    lexer::tokenize(file, &[], &mut note, &mut Records::default(), &mut error::Faults::default());
    paths
}

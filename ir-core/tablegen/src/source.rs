//! Source files and positions in them.

use std::fmt;
use std::sync::{Arc, OnceLock};

/// A file's text, and the path by which locations name it.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: Arc<str>,
    pub text: Arc<str>,
}

impl Source {
    pub fn new(path: impl Into<Arc<str>>, text: impl Into<Arc<str>>) -> Self {
        Self { path: path.into(), text: text.into() }
    }
}

/// A request for an included file.
#[derive(Clone, Copy, Debug)]
pub struct Include<'a> {
    /// The path as the `include` spells it.
    pub path: &'a str,
    /// The [`Source::path`] of the including file.
    pub from: &'a str,
}

/// A place in a file. Lines and columns start at 1, and columns count bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: Arc<str>,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The compact form of a [`Location`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub file: u32,
    pub offset: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Files {
    sources: Vec<Source>,
    line_starts: Vec<OnceLock<Vec<u32>>>,
}

impl Files {
    /// Adds a file, without its byte order mark and with plain line ends, and returns its number.
    pub fn add(&mut self, mut source: Source) -> u32 {
        if source.text.starts_with('\u{feff}') || source.text.contains('\r') {
            source.text = source.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").into();
        }
        self.sources.push(source);
        self.line_starts.push(OnceLock::new());
        self.sources.len() as u32 - 1
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    pub fn locate(&self, position: Position) -> Location {
        let source = &self.sources[position.file as usize];
        let starts = self.line_starts[position.file as usize].get_or_init(|| {
            let later = source.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(later).collect()
        });
        let line = starts.partition_point(|&start| start <= position.offset);
        let column = position.offset - starts[line - 1] + 1;
        Location { file: source.path.clone(), line: line as u32, column }
    }
}

//! The text of a configuration, and faults at places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use document::Project;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use lowering::Pipeline;
use ropey::Rope;
use toml::Spanned;

use super::{ConfigFile, FILE_NAME};
use crate::library::read_text;
use crate::position::{Encoding, Positions};

#[derive(Clone, PartialEq, Eq)]
pub struct ConfigError {
    /// The configuration, its text and the place in it. Unset for a fault in the flags.
    pub place: Option<(PathBuf, Arc<str>, Range<usize>)>,
    pub message: String,
}

pub(super) struct Source {
    path: PathBuf,
    pub text: Arc<str>,
}

impl Source {
    pub fn read(folder: &Path) -> Result<Self, ConfigError> {
        let empty = Self { path: folder.join(FILE_NAME), text: "".into() };
        if folder.as_os_str().is_empty() {
            return Ok(empty);
        }
        let text = read_text(&empty.path).map_err(|error| empty.error(0..0, format!("cannot read it: {error}")))?;
        Ok(Self { text: text.into(), ..empty })
    }

    pub fn parse(&self) -> Result<ConfigFile, ConfigError> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span().unwrap_or_default(), with_nearest_key(error.message())))
    }

    pub fn error(&self, range: Range<usize>, message: impl Into<String>) -> ConfigError {
        ConfigError { place: Some((self.path.clone(), self.text.clone(), range)), message: message.into() }
    }

    pub fn patterns(&self, patterns: &[Spanned<String>]) -> Result<Gitignore, ConfigError> {
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            builder.add_line(None, pattern.get_ref()).map_err(|error| self.error(pattern.span(), error.to_string()))?;
        }
        builder.build().map_err(|error| self.error(0..0, error.to_string()))
    }

    pub fn pipeline(&self, project: &Project, text: Option<&Spanned<String>>) -> Result<Option<Pipeline>, ConfigError> {
        let read = |text: &Spanned<String>| {
            project.read_pipeline(text.get_ref()).map_err(|error| {
                // With escapes in the string, only the string as a whole has a place.
                let start = self.text[text.span()].find(text.get_ref()).map(|offset| text.span().start + offset);
                self.error(
                    start.map_or(text.span(), |start| error.range.moved(start as u32).bytes()),
                    with_notes(&error),
                )
            })
        };
        text.map(read).transpose()
    }
}

/// The message and its notes in one line.
pub fn with_notes(error: &ir::Diagnostic) -> String {
    error.notes.iter().fold(error.message.clone(), |text, note| text + "; " + &note.message)
}

/// Serde's message about an unknown key or value quotes that, and then each valid one.
fn with_nearest_key(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let written =
        quoted.next().filter(|_| message.starts_with("unknown field") || message.starts_with("unknown variant"));
    match written.and_then(|written| quoted.min_by_key(|valid| strsim::damerau_levenshtein(valid, written))) {
        Some(nearest) => format!("{message}; did you mean `{nearest}`?"),
        None => message.into(),
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((path, text, range)) = &self.place {
            let at = Positions::new(&Rope::from_str(text), Encoding::Utf32).position(range.start as u32);
            write!(out, "{}:{}:{}: ", path.display(), at.line + 1, at.character + 1)?;
        }
        out.write_str(&self.message)
    }
}

impl From<ConfigError> for String {
    fn from(error: ConfigError) -> String {
        error.to_string()
    }
}

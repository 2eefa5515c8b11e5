//! The `// RUN:` lines of a lit test. They are read, never run.

mod command;
mod lit_settings;
mod mentions;
mod pass_edit;

pub(crate) use command::Command;
use ir::{Diagnostic, TextRange};
pub use mentions::{PassMention, PassPart};
use ropey::Rope;

use crate::marked_lines::{LONGEST_LINE, MarkedLines, range_in};

const MARK: &str = "RUN:";
/// Later lines are not read, so that no file makes a keystroke in one of them slow.
const MOST_LINES: usize = 256;

/// A place in a command is the number of its RUN line times this, plus its column. So edits elsewhere do not move it.
const STRIDE: u32 = 2 * LONGEST_LINE as u32;

/// It follows edits by looking only at the lines that they touch.
#[derive(Debug, PartialEq, Eq)]
pub struct RunLines {
    lines: MarkedLines<Line>,
}

#[derive(Debug, PartialEq, Eq)]
struct Line {
    column: u32,
    text: String,
}

impl Line {
    fn read(line: &str) -> Option<Self> {
        let (before, behind) = line.split_once(MARK)?;
        let text = behind.trim();
        before.trim_end().ends_with("//").then(|| Self { column: range_in(line, text).start, text: text.to_owned() })
    }
}

impl RunLines {
    pub fn new(text: &str) -> Self {
        Self { lines: MarkedLines::new(MARK, text, Line::read) }
    }

    /// Follows an edit that put `inserted` bytes in place of `range`, and left `text`. Returns whether a line changed.
    pub fn edit(&mut self, text: &Rope, range: TextRange, inserted: usize) -> bool {
        self.lines.edit(text, range, inserted, Line::read)
    }

    /// A line that ends in a backslash goes on in the next.
    pub(crate) fn commands(&self) -> Vec<Command> {
        let lines: Vec<(u32, &Line)> = (0..).zip(self.lines.items()).take(MOST_LINES).collect();
        let characters = |&(number, line): &(u32, &Line)| {
            let text = line.text.strip_suffix('\\').unwrap_or(&line.text);
            let characters = text.char_indices().chain((text.len() < line.text.len()).then_some((text.len(), ' ')));
            characters.map(|(at, c)| (number * STRIDE + line.column + at as u32, c)).collect::<Vec<_>>()
        };
        let joined = lines.chunk_by(|(_, line), _| line.text.ends_with('\\'));
        joined.flat_map(|lines| Command::split(lines.iter().flat_map(characters))).collect()
    }

    /// The pass or option that a cursor is in or at.
    pub fn mention_at(&self, offset: u32) -> Option<PassMention> {
        let (number, column) = self.lines.at(offset)?;
        let line = &self.lines.items()[number];
        if number >= MOST_LINES || column > line.column + line.text.len() as u32 {
            return None;
        }
        let place = number as u32 * STRIDE + column;
        let commands = self.commands();
        let mention = commands.iter().flat_map(Command::mentions).find(|mention| mention.range.touches(place))?;
        Some(PassMention { range: self.in_file(mention.range), ..mention })
    }

    /// Turns the places of commands into those of the file.
    pub fn placed(&self, warnings: &[Diagnostic]) -> impl Iterator<Item = Diagnostic> {
        warnings.iter().cloned().map(|mut warning| {
            warning.ranges_mut().for_each(|range| *range = self.in_file(*range));
            warning
        })
    }

    fn in_file(&self, range: TextRange) -> TextRange {
        let offset = |place: u32| self.lines.starts()[(place / STRIDE) as usize] + place % STRIDE;
        TextRange::new(offset(range.start), offset(range.end))
    }
}

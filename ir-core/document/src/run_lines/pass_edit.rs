//! Where a RUN line names its passes, and the edit that gives it others.

use ir::{Fix, TextRange};
use lowering::{Passes, Pipeline, Step};
use ropey::Rope;

use super::RunLines;
use super::command::{Command, Word};

/// The passes of one command. Offsets count from the start of the file.
pub struct WrittenPasses {
    /// From the program to its last argument.
    pub command: TextRange,
    /// Each word that gives passes, without any quote at its ends.
    words: Vec<TextRange>,
}

impl RunLines {
    /// Of the commands that run only previewed passes on the file, the first that has any, or else the first.
    pub fn written_passes<'a>(&self, passes: impl Fn() -> &'a Passes) -> Option<WrittenPasses> {
        let place = |word: &Word| self.in_file(word.places(TextRange::at(0, word.text.len())));
        let read = |command: &Command| {
            let stage = command.stages.first().filter(|stage| stage.is_opt() && stage.names_the_file())?;
            (command.is_all_previewed(&passes) || command.passes(&passes).is_none()).then_some(())?;
            let (first, last) = (place(stage.words.first()?), place(stage.words.last()?));
            let words = stage.pass_words().flat_map(|(_, words)| words).map(place).collect();
            Some(WrittenPasses { command: TextRange::new(first.start, last.end), words })
        };
        self.commands().iter().filter_map(read).min_by_key(|written| written.words.is_empty())
    }
}

impl WrittenPasses {
    pub fn replace_by(&self, pipeline: &Pipeline, text: &Rope) -> Fix {
        let flags = pipeline.steps.iter().map(Step::flag).collect::<Vec<_>>().join(" ");
        let is_one_of =
            |offset: u32, bytes: &[u8]| text.get_byte(offset as usize).is_some_and(|it| bytes.contains(&it));
        let with_quotes = |mut range: TextRange| {
            range.start -= u32::from(is_one_of(range.start - 1, b"\"'"));
            range.end += u32::from(is_one_of(range.end, b"\"'"));
            range
        };
        let removal = |&word: &TextRange| {
            let word = with_quotes(word);
            (TextRange::new(word.start - u32::from(is_one_of(word.start - 1, b" \t")), word.end), String::new())
        };
        let edits = match self.words.split_first() {
            Some((&first, rest)) => [(with_quotes(first), flags)].into_iter().chain(rest.iter().map(removal)).collect(),
            None => vec![(TextRange::empty(with_quotes(TextRange::empty(self.command.end)).end), format!(" {flags}"))],
        };
        Fix { title: format!("Lower to LLVM on the RUN line: {pipeline}"), edits }
    }
}

//! What a shell command on a RUN line says about the file that it is in.

use ir::TextRange;
use lowering::{Passes, Pipeline};

/// Options of `mlir-opt` that leave the IR alone. Any other flag may be a pass of the user's own.
const HARMLESS_FLAGS: [&str; 12] = [
    "allow-unregistered-dialect",
    "debug",
    "dump-pass-pipeline",
    "emit-bytecode",
    "irdl-file",
    "no-implicit-module",
    "o",
    "output-split-marker",
    "split-input-file",
    "verify-diagnostics",
    "verify-each",
    "verify-roundtrip",
];

/// Programs joined by `|`.
pub(crate) struct Command {
    pub(super) stages: Vec<Stage>,
}

/// A program and its arguments.
#[derive(Default)]
pub(super) struct Stage {
    pub words: Vec<Word>,
}

#[derive(Default)]
pub(super) struct Word {
    /// Without its quotes.
    pub text: String,
    /// The place of each byte.
    places: Vec<u32>,
}

impl Word {
    fn push(&mut self, (place, c): (u32, char)) {
        self.text.push(c);
        self.places.extend(place..place + c.len_utf8() as u32);
    }

    /// Where a part of the text is written.
    pub fn places(&self, part: TextRange) -> TextRange {
        let behind = |end: u32| end.checked_sub(1).map_or(self.places[0], |last| self.places[last as usize] + 1);
        match self.places.get(part.start as usize) {
            Some(&start) => TextRange::new(start, behind(part.end).max(start)),
            None => TextRange::empty(behind(part.end)),
        }
    }
}

impl Command {
    /// The commands of a line, which `;`, `&&` and `||` separate. Each character comes with its place.
    pub fn split(line: impl Iterator<Item = (u32, char)>) -> Vec<Command> {
        const END: char = '\n';
        let (mut commands, mut stages, mut stage) = (Vec::new(), Vec::new(), Stage::default());
        let (mut word, mut quote) = (Word::default(), None);
        let mut chars = line.chain([(0, END)]).peekable();
        while let Some((place, c)) = chars.next() {
            match c {
                _ if quote == Some(c) => quote = None,
                '\\' if quote != Some('\'') => chars.next_if(|it| it.1 != END).into_iter().for_each(|it| word.push(it)),
                _ if quote.is_some() && c != END => word.push((place, c)),
                '"' | '\'' => quote = Some(c),
                ' ' | '\t' | '|' | ';' | '&' | END if c != '&' || chars.peek().is_some_and(|next| next.1 == '&') => {
                    stage.words.extend((!word.text.is_empty()).then(|| std::mem::take(&mut word)));
                    if !matches!(c, ' ' | '\t') {
                        stages.push(std::mem::take(&mut stage));
                        if matches!(c, ';' | END) || chars.next_if(|next| next.1 == c).is_some() {
                            commands.push(Command { stages: std::mem::take(&mut stages) });
                        }
                    }
                }
                _ => word.push((place, c)),
            }
        }
        commands
    }

    pub fn allows_unregistered_dialects(&self) -> bool {
        self.stages.iter().any(|stage| stage.has_flag("allow-unregistered-dialect"))
    }

    /// As they are written, with lit's substitutions.
    pub fn irdl_files(&self) -> impl Iterator<Item = &str> {
        self.stages.iter().flat_map(|stage| stage.values("irdl-file"))
    }

    /// Whether the file goes to translation as it is. After a pass, what is translated is no longer the file.
    pub fn translates_the_file(&self) -> bool {
        let mut stages = self.stages_on_the_file().iter();
        let first_at_work = stages.find(|stage| !stage.is_opt() || stage.pass_flags().next().is_some());
        first_at_work.is_some_and(Stage::translates)
    }

    /// Whether what the passes leave goes to translation.
    pub fn translates_the_result(&self) -> bool {
        self.stages_on_the_file().iter().find(|stage| !stage.is_opt()).is_some_and(Stage::translates)
    }

    /// The passes that run on the file. Any flag that we do not know counts as a pass that is not previewed.
    pub fn passes<'a>(&self, passes: impl Fn() -> &'a Passes) -> Option<Pipeline> {
        let flags = self.stages_on_the_file().iter().take_while(|stage| stage.is_opt()).flat_map(Stage::pass_flags);
        let read = |flag: String| {
            let text = flag.split_once('=').filter(|(name, _)| takes_pipeline(name));
            let pipeline = text.and_then(|(_, text)| passes().parse_foreign(text).ok());
            pipeline.map_or_else(|| vec![passes().parse_foreign_flag(&flag)], |pipeline| pipeline.steps)
        };
        let steps: Vec<_> = flags.flat_map(read).collect();
        (!steps.is_empty()).then_some(Pipeline { steps })
    }

    /// Whether [`Self::passes`] are those of the first program alone, and all previewed.
    pub(super) fn is_all_previewed<'a>(&self, passes: impl Fn() -> &'a Passes) -> bool {
        !self.stages.iter().skip(1).any(Stage::is_opt) && self.passes(passes).is_some_and(|it| it.is_previewed())
    }

    /// None, if the command reads something else.
    fn stages_on_the_file(&self) -> &[Stage] {
        if self.stages.first().is_some_and(Stage::names_the_file) { &self.stages } else { &[] }
    }
}

impl Stage {
    fn texts(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| word.text.as_str())
    }

    fn program(&self) -> &str {
        self.texts().next().unwrap_or_default()
    }

    /// The program, even if `not` expects it to fail.
    pub fn tool(&self) -> &str {
        self.texts().find(|word| !matches!(*word, "not" | "--crash" | "env") && !word.contains('=')).unwrap_or_default()
    }

    pub fn is_opt(&self) -> bool {
        self.program().ends_with("-opt")
    }

    fn translates(&self) -> bool {
        self.program().ends_with("-translate") && self.has_flag("mlir-to-llvmir")
    }

    pub fn is_upstream_opt(&self) -> bool {
        matches!(self.program(), "mlir-opt" | "fir-opt")
    }

    pub fn names_the_file(&self) -> bool {
        self.texts().any(|word| matches!(word, "%s" | "<%s"))
    }

    /// Whether a word is one of the project's own substitutions, which may stand for any flags.
    pub fn has_substitution(&self) -> bool {
        let name = |word: &str| word.split(|c: char| !c.is_alphanumeric() && c != '_').next().map(str::len);
        self.texts()
            .any(|word| word.contains("%{") || word.strip_prefix('%').and_then(name).is_some_and(|len| len != 1))
    }

    /// Without their dashes.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.texts().filter_map(without_dashes)
    }

    /// What is behind its `=`, or nothing.
    pub fn flag(&self, name: &str) -> Option<&str> {
        let mut rests = self.flags().filter_map(|flag| flag.strip_prefix(name));
        rests.find_map(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('=') })
    }

    pub fn has_flag(&self, name: &str) -> bool {
        matches!(self.flag(name), Some("" | "true" | "1"))
    }

    /// Those of a flag that takes its value behind `=` or as the next word.
    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.texts().enumerate().filter_map(move |(index, word)| match without_dashes(word)?.strip_prefix(name)? {
            "" => self.texts().nth(index + 1),
            rest => rest.strip_prefix('='),
        })
    }

    /// Each argument that may be a pass, as `name` or `name=value`. A lit substitution may stand for any.
    pub fn pass_flags(&self) -> impl Iterator<Item = String> {
        self.pass_words().map(|(flag, _)| flag)
    }

    /// As [`Stage::pass_flags`], each with the words that spell it.
    pub fn pass_words(&self) -> impl Iterator<Item = (String, &[Word])> {
        self.texts().enumerate().skip(1).filter_map(|(index, word)| {
            let flag = if word.starts_with("%{") { word } else { without_dashes(word)? };
            let name = flag.split_once('=').map_or(flag, |(name, _)| name);
            match self.words.get(index + 1) {
                _ if HARMLESS_FLAGS.contains(&name) || name.starts_with("mlir-") => None,
                Some(value) if takes_pipeline(flag) => {
                    Some((format!("{flag}={}", value.text), &self.words[index..index + 2]))
                }
                _ => Some((flag.to_owned(), &self.words[index..=index])),
            }
        })
    }
}

pub(super) fn takes_pipeline(flag: &str) -> bool {
    matches!(flag, "pass-pipeline" | "p")
}

/// LLVM's tools take every flag with one dash or two.
pub(super) fn without_dashes(word: &str) -> Option<&str> {
    word.strip_prefix("--").or_else(|| word.strip_prefix('-')).filter(|flag| !flag.is_empty())
}

//! The passes and options that a command names. The text may be half typed, so nothing here can fail.

use ir::{Diagnostic, Rule, Severity, TextRange};
use lowering::Passes;

use super::command::{Command, Stage, Word, takes_pipeline, without_dashes};
use crate::marked_lines::range_in;

/// What `mlir-opt` and `fir-opt` take beside the passes of the bundled specs. `docs/lit-tests.md` says how it is made.
const OTHER_FLAGS: &str = include_str!("other_flags.txt");

#[derive(Clone)]
pub struct PassMention {
    pub part: PassPart,
    /// Empty where one could be typed.
    pub name: String,
    pub range: TextRange,
}

#[derive(Clone, PartialEq, Eq)]
pub enum PassPart {
    /// A pass, or any other flag of the tool.
    Flag,
    /// A pass in a pipeline.
    Pass,
    Option {
        pass: String,
    },
    Value {
        pass: String,
        option: String,
    },
}

impl Command {
    pub(super) fn mentions(&self) -> impl Iterator<Item = PassMention> {
        self.stages.iter().filter(|stage| stage.tool().ends_with("-opt")).flat_map(Stage::mentions)
    }

    /// Another tool, or a plugin, has passes that we do not know.
    pub(crate) fn unknown_passes<'a>(&self, passes: impl Fn() -> &'a Passes) -> Vec<Diagnostic> {
        let is_known = |stage: &&Stage| stage.is_upstream_opt() && !stage.flags().any(|it| it.starts_with("load-"));
        let mentions = self.stages.iter().filter(is_known).flat_map(Stage::mentions);
        let warnings = mentions.filter_map(|mention| fault(&mention, &passes));
        warnings.map(|warning| warning.with_severity(Severity::Warning)).collect()
    }
}

fn is_other_flag(name: &str) -> bool {
    let is_line =
        |at: usize| (at == 0 || OTHER_FLAGS[..at].ends_with('\n')) && OTHER_FLAGS[at..].lines().next() == Some(name);
    memchr::memmem::find_iter(OTHER_FLAGS.as_bytes(), name).any(is_line)
}

fn fault<'a>(mention: &PassMention, passes: impl Fn() -> &'a Passes) -> Option<Diagnostic> {
    let PassMention { part, name, range } = mention;
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || name.contains('%') {
        return None;
    }
    let (fault, valid): (_, Vec<&str>) = match part {
        // Which test passes and debugging flags there are depends on the build.
        PassPart::Flag | PassPart::Pass if name.contains("test") || name.starts_with("debug") => return None,
        PassPart::Flag | PassPart::Pass => {
            if is_other_flag(name) || passes().spec(name).is_some() {
                return None;
            }
            let (kind, flags) = if *part == PassPart::Flag { ("flag", OTHER_FLAGS) } else { ("pass pipeline", "") };
            let message = format!("'{name}' does not refer to a registered pass or {kind}");
            let names = passes().specs().map(|spec| spec.name.as_str()).chain(flags.lines());
            (Diagnostic::new(Rule::UnknownPass, *range, message), names.collect())
        }
        PassPart::Option { pass } => {
            let names: Vec<&str> = passes().spec(pass)?.options.iter().map(|option| option.name.as_str()).collect();
            if names.contains(&name.as_str()) {
                return None;
            }
            (Diagnostic::new(Rule::InvalidPipeline, *range, format!("no such option {name} of {pass}")), names)
        }
        PassPart::Value { .. } => return None,
    };
    let reach = name.len() / 4 + 1;
    let near = valid.into_iter().filter(|valid| valid.len().abs_diff(name.len()) <= reach);
    Some(match near.map(|valid| (strsim::damerau_levenshtein(valid, name), valid)).min() {
        Some((distance, meant)) if distance <= reach => fault
            .with_note(None, format!("did you mean '{meant}'?"))
            .with_fix(format!("Write '{meant}'"), *range, meant),
        _ => fault,
    })
}

impl Stage {
    fn mentions(&self) -> Vec<PassMention> {
        let (mut mentions, mut pipeline_follows) = (Vec::new(), false);
        for word in &self.words {
            let mut reader = Reader { word, mentions: &mut mentions };
            let flag = without_dashes(&word.text).or(word.text.strip_prefix("--"));
            match flag.map(|flag| flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)))) {
                _ if std::mem::take(&mut pipeline_follows) => reader.pipeline(&word.text),
                Some((name, Some(text))) if takes_pipeline(name) => reader.pipeline(text),
                Some((name, options)) => {
                    pipeline_follows = takes_pipeline(name);
                    reader.add(PassPart::Flag, name);
                    options.filter(|_| !is_tool_flag(name)).into_iter().for_each(|text| reader.options(name, text));
                }
                None => {}
            }
        }
        mentions
    }
}

/// Spares decoding the passes for the flags that most tests have.
fn is_tool_flag(name: &str) -> bool {
    name.starts_with("mlir-") || name.starts_with("verify-") || name == "split-input-file"
}

struct Reader<'a> {
    word: &'a Word,
    mentions: &'a mut Vec<PassMention>,
}

impl Reader<'_> {
    /// `name` is a slice of the word.
    fn add(&mut self, part: PassPart, name: &str) {
        let range = self.word.places(range_in(&self.word.text, name));
        self.mentions.push(PassMention { part, name: name.to_owned(), range });
    }

    fn pipeline(&mut self, mut text: &str) {
        loop {
            text = text.trim_start();
            let (name, rest) = text.split_at(text.find(|c: char| "(){}, ".contains(c)).unwrap_or(text.len()));
            let rest = rest.trim_start();
            if !rest.starts_with('(') && !name.contains('.') {
                self.add(PassPart::Pass, name);
            }
            text = rest;
            if rest.starts_with('{') {
                let end = end_of_value(rest, |_| true);
                self.options(name, rest[1..end].strip_suffix('}').unwrap_or(&rest[1..end]));
                text = &rest[end..];
            }
            let Some(next) = text.find(['(', ',']) else { return };
            text = &text[next + 1..];
        }
    }

    fn options(&mut self, pass: &str, mut text: &str) {
        loop {
            text = text.trim_start();
            let (name, rest) = text.split_at(text.find(['=', ' ']).unwrap_or(text.len()));
            self.add(PassPart::Option { pass: pass.to_owned() }, name);
            text = rest;
            if let Some(rest) = rest.strip_prefix('=') {
                let (value, rest) = rest.split_at(end_of_value(rest, |c| c == ' '));
                self.add(PassPart::Value { pass: pass.to_owned(), option: name.to_owned() }, value);
                text = rest;
            }
            if text.is_empty() {
                return;
            }
        }
    }
}

/// Where the first character is that `ends` a value, outside brackets and quotes.
fn end_of_value(text: &str, ends: impl Fn(char) -> bool) -> usize {
    let (mut depth, mut quote) = (0u32, None);
    for (at, c) in text.char_indices() {
        match c {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != c),
            '"' | '\'' => quote = Some(c),
            '{' | '(' | '[' => depth += 1,
            '}' | ')' | ']' if depth > 0 => depth -= 1,
            _ if depth == 0 && ends(c) => return at,
            _ => {}
        }
    }
    text.len()
}

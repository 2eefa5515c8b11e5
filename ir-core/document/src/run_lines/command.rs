//! What a shell command on a RUN line says about the file that it is in.

use lowering::{Passes, Pipeline};

/// Options of `mlir-opt` that leave the IR alone. Any other flag may be a pass of the user's own.
const HARMLESS_FLAGS: [&str; 11] = [
    "allow-unregistered-dialect",
    "debug",
    "dump-pass-pipeline",
    "emit-bytecode",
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
    stages: Vec<Stage>,
}

/// A program and its arguments, without their quotes.
#[derive(Default)]
struct Stage {
    words: Vec<String>,
}

impl Command {
    /// The commands of a line, which `;`, `&&` and `||` separate.
    pub fn split(line: &str) -> Vec<Command> {
        let (mut commands, mut stages, mut stage) = (Vec::new(), Vec::new(), Stage::default());
        let (mut word, mut quote) = (String::new(), None);
        let mut chars = line.chars().chain([';']).peekable();
        while let Some(c) = chars.next() {
            match c {
                _ if quote == Some(c) => quote = None,
                '\\' if quote != Some('\'') => word.extend(chars.next()),
                _ if quote.is_some() => word.push(c),
                '"' | '\'' => quote = Some(c),
                ' ' | '\t' | '|' | ';' | '&' if c != '&' || chars.peek() == Some(&'&') => {
                    stage.words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                    if !c.is_whitespace() {
                        stages.push(std::mem::take(&mut stage));
                        if c == ';' || chars.next_if_eq(&c).is_some() {
                            commands.push(Command { stages: std::mem::take(&mut stages) });
                        }
                    }
                }
                _ => word.push(c),
            }
        }
        commands
    }

    pub fn allows_unregistered_dialects(&self) -> bool {
        self.stages.iter().any(|stage| stage.has_flag("allow-unregistered-dialect"))
    }

    /// Whether the file goes to translation as it is. After a pass, what is translated is no longer the file.
    pub fn translates_the_file(&self) -> bool {
        let mut stages = self.stages_on_the_file().iter();
        let first_at_work = stages.find(|stage| !stage.is_opt() || stage.pass_flags().next().is_some());
        first_at_work.is_some_and(|stage| stage.program().ends_with("-translate") && stage.has_flag("mlir-to-llvmir"))
    }

    /// Whether what the passes leave goes to translation.
    pub fn translates_the_result(&self) -> bool {
        let next = self.stages_on_the_file().iter().find(|stage| !stage.is_opt());
        next.is_some_and(|stage| stage.program().ends_with("-translate") && stage.has_flag("mlir-to-llvmir"))
    }

    /// The passes that run on the file. Any flag that we do not know counts as a pass that is not previewed.
    pub fn passes<'a>(&self, passes: impl Fn() -> &'a Passes) -> Option<Pipeline> {
        let flags = self.stages_on_the_file().iter().take_while(|stage| stage.is_opt()).flat_map(Stage::pass_flags);
        let read = |flag: String| {
            let text = flag.split_once('=').filter(|(name, _)| matches!(*name, "pass-pipeline" | "p"));
            let pipeline = text.and_then(|(_, text)| passes().parse_foreign(text).ok());
            pipeline.map_or_else(|| vec![passes().parse_foreign_flag(&flag)], |pipeline| pipeline.steps)
        };
        let steps: Vec<_> = flags.flat_map(read).collect();
        (!steps.is_empty()).then_some(Pipeline { steps })
    }

    /// None, if the command reads something else.
    fn stages_on_the_file(&self) -> &[Stage] {
        let is_the_file = |word: &String| matches!(word.as_str(), "%s" | "<%s");
        if self.stages.first().is_some_and(|stage| stage.words.iter().any(is_the_file)) { &self.stages } else { &[] }
    }
}

impl Stage {
    fn program(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    fn is_opt(&self) -> bool {
        self.program().ends_with("-opt")
    }

    fn has_flag(&self, name: &str) -> bool {
        let mut flags = self.words.iter().filter_map(|word| without_dashes(word));
        flags.any(|flag| matches!(flag.strip_prefix(name), Some("" | "=true" | "=1")))
    }

    /// Each argument that may be a pass, as `name` or `name=value`. A lit substitution may stand for any.
    fn pass_flags(&self) -> impl Iterator<Item = String> {
        self.words.iter().enumerate().skip(1).filter_map(|(index, word)| {
            let flag = if word.starts_with("%{") { word } else { without_dashes(word)? };
            let name = flag.split_once('=').map_or(flag, |(name, _)| name);
            match (flag, self.words.get(index + 1)) {
                _ if HARMLESS_FLAGS.contains(&name) || name.starts_with("mlir-") => None,
                ("pass-pipeline" | "p", Some(value)) => Some(format!("{flag}={value}")),
                _ => Some(flag.to_owned()),
            }
        })
    }
}

/// LLVM's tools take every flag with one dash or two.
fn without_dashes(word: &str) -> Option<&str> {
    word.strip_prefix("--").or_else(|| word.strip_prefix('-')).filter(|flag| !flag.is_empty())
}

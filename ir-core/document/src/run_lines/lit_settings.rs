//! What the commands say about sections, expectations and FileCheck.

use lowering::Passes;

use super::command::{Command, Stage};
use crate::markers::LONGEST_MARKER;
use crate::{CheckRun, CheckRuns, LitSettings, Split, Verification};

/// With these, the tool reports other things than its parser and verifier usually do.
const UNUSUAL_FLAGS: [&str; 4] = [
    "no-implicit-module",
    "verify-roundtrip",
    "mlir-very-unsafe-disable-verifier-on-parsing",
    "mlir-diagnostic-verbosity-level",
];

impl LitSettings {
    /// `previewed` is the command that the pipeline in effect comes from.
    pub(crate) fn of<'a>(commands: &[Command], previewed: Option<&Command>, passes: impl Fn() -> &'a Passes) -> Self {
        let stages = || commands.iter().flat_map(|command| &command.stages);
        let readers = || stages().filter(|stage| stage.names_the_file() && !stage.is_file_check());
        // Otherwise something that we cannot see may split or verify.
        let are_readers_plain = readers().next().is_some()
            && readers().all(|stage| stage.is_mlir_tool() && !stage.has_substitution())
            && !stages().any(|stage| stage.tool().starts_with('%'));
        let split = match stages().find_map(Stage::split) {
            None if are_readers_plain => Split::Never,
            split => split.unwrap_or_default(),
        };
        let verification = |command: &Command| match command.stages.first() {
            Some(first) if first.verifies_plainly() && first.split().unwrap_or(Split::Never) == split => {
                if first.pass_flags().next().is_none() {
                    Verification::ByVerifier
                } else if previewed.is_some_and(|it| std::ptr::eq(it, command)) && command.is_all_previewed(&passes) {
                    Verification::ByPipeline
                } else {
                    Verification::Open
                }
            }
            _ if are_readers_plain && !command.stages.iter().any(Stage::verifies) => Verification::Off,
            _ => Verification::Open,
        };
        Self {
            // Every command that verifies must meet all expectations, so the one that we know best decides.
            verification: commands.iter().map(verification).max().unwrap_or_default(),
            is_lenient: stages().any(|stage| stage.flag("verify-diagnostics") == Some("only-expected")),
            split,
            check_runs: check_runs(commands),
        }
    }
}

fn check_runs(commands: &[Command]) -> CheckRuns {
    let stages = || commands.iter().flat_map(|command| &command.stages);
    let mut runs: Vec<CheckRun> = Vec::new();
    for run in stages().filter(|stage| stage.is_file_check() && stage.names_the_file()).map(Stage::check_run) {
        if !runs.contains(&run) {
            runs.push(run);
        }
    }
    let may_hide_a_run = |stage: &Stage| {
        let is_unclear =
            !stage.names_the_file() || stage.has_substitution() || stage.flag("comment-prefixes").is_some();
        if stage.is_file_check() { is_unclear } else { stage.tool().starts_with('%') || stage.mentions_file_check() }
    };
    let is_stated = !commands.is_empty();
    CheckRuns { runs, is_stated, is_whole: is_stated && !stages().any(may_hide_a_run) }
}

impl Stage {
    fn is_mlir_tool(&self) -> bool {
        self.tool().ends_with("-opt") || self.tool().ends_with("-translate")
    }

    fn is_file_check(&self) -> bool {
        self.tool().to_ascii_lowercase().ends_with("filecheck")
    }

    fn mentions_file_check(&self) -> bool {
        self.words.iter().any(|word| word.text.contains("FileCheck"))
    }

    fn verifies(&self) -> bool {
        self.flag("verify-diagnostics").is_some()
    }

    /// Whether MLIR's own tool verifies the file, with its usual parser and verifier.
    fn verifies_plainly(&self) -> bool {
        self.is_upstream_opt()
            && self.verifies()
            && self.names_the_file()
            && !self.has_substitution()
            && UNUSUAL_FLAGS.iter().all(|flag| self.flag(flag).is_none())
    }

    fn split(&self) -> Option<Split> {
        Some(match self.flag("split-input-file")? {
            "// -----" => Split::Usual,
            marker if marker.starts_with("//") && (3..=LONGEST_MARKER).contains(&marker.len()) => {
                Split::At(marker.to_owned())
            }
            _ => Split::Usual,
        })
    }

    fn check_run(&self) -> CheckRun {
        let lists = self.values("check-prefix").chain(self.values("check-prefixes"));
        let prefixes: Vec<String> =
            lists.flat_map(|list| list.split(',')).filter(|prefix| !prefix.is_empty()).map(String::from).collect();
        let attached = self.flags().filter_map(|flag| flag.strip_prefix('D'));
        // `NAME=text`, `#NAME=1` or `#%x,NAME=1`.
        let names = attached.chain(self.values("D")).filter_map(|it| it.split_once('=')?.0.rsplit([',', '#']).next());
        CheckRun {
            prefixes: if prefixes.is_empty() { CheckRun::default().prefixes } else { prefixes },
            variables: names.map(|name| name.trim().to_owned()).collect(),
            has_scopes: self.has_flag("enable-var-scope"),
        }
    }
}

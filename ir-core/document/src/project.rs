//! What is in effect for a file: the dialects, the user's flags, and what its RUN lines add to those.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use dialects::{Toolkit, renames};
use ir::spec::PassSpec;
use ir::{Diagnostic, Rule, Severity, TextRange};
use lowering::{Pass, Passes, Pipeline};
use ropey::Rope;

use crate::run_lines::Command;
use crate::suppressions::is_suppressed;
use crate::{Lines, LitSettings, RunLines, Settings};

/// What holds for all files, before their RUN lines are read.
#[derive(Clone)]
pub struct Project {
    pub toolkit: Arc<Toolkit>,
    pub setup: Setup,
    /// For files in which neither `setup` nor a RUN line names one.
    pub default_pipeline: Option<Pipeline>,
    /// The user's own. `None` turns a rule off.
    pub severities: BTreeMap<Rule, Option<Severity>>,
    /// The passes of the user's own `.td` files.
    pub own_passes: Option<Arc<dyn Fn() -> Vec<PassSpec> + Send + Sync>>,
    /// The user's own conversions, by name. They must be complete before [`Project::passes`] is first called.
    pub targets: Vec<(String, Arc<dyn Pass>)>,
    pub external_tool: Option<ExternalTool>,
    /// Gives the text of a file that a RUN line names. These crates have no file access of their own.
    pub read_named_file: Option<ReadNamedFile>,
    passes: Arc<OnceLock<Passes>>,
}

pub type ReadNamedFile = Arc<dyn Fn(&str) -> Option<String> + Send + Sync>;

/// An `mlir-opt` of the user's own. It never comes from a checkout's files.
#[derive(Clone, PartialEq, Eq)]
pub struct ExternalTool {
    pub program: PathBuf,
    pub time_limit: Duration,
}

/// How one file is analyzed.
#[derive(Clone, Default)]
pub struct Setup {
    pub settings: Settings,
    /// The conversion to preview.
    pub pipeline: Option<Pipeline>,
    pub is_from_run_line: bool,
    /// Whether a RUN line hands the result of the pipeline to translation.
    pub translates_result: bool,
    /// About the RUN lines. [`RunLines::placed`] gives them their places in the file.
    pub warnings: Vec<Diagnostic>,
}

impl Project {
    pub fn new(toolkit: Arc<Toolkit>) -> Self {
        Self {
            toolkit,
            setup: Setup::default(),
            default_pipeline: None,
            severities: BTreeMap::new(),
            own_passes: None,
            targets: Vec::new(),
            external_tool: None,
            read_named_file: None,
            passes: Arc::default(),
        }
    }

    /// Decoded on first use, which most files never come to.
    pub fn passes(&self) -> &Passes {
        let own = self.own_passes.iter().flat_map(|decode| decode());
        self.passes.get_or_init(|| {
            let mut passes = Passes::new(ods::bundled_passes().chain(own));
            for (name, target) in &self.targets {
                passes.add(PassSpec { name: name.clone(), ..PassSpec::default() }, target.clone());
            }
            passes
        })
    }

    /// A pipeline that the user has given. Only an external tool may have passes that we do not know.
    pub fn read_pipeline(&self, text: &str) -> Result<Pipeline, Box<Diagnostic>> {
        if self.external_tool.is_some() { self.passes().parse_foreign(text) } else { self.passes().parse(text) }
    }

    /// The user's own pipeline goes before that of a RUN line.
    pub fn setup_for(&self, run_lines: &RunLines) -> Setup {
        let mut setup = self.setup.clone();
        let (commands, mut previewed) = (run_lines.commands(), None);
        let irdl_files: BTreeSet<&str> = commands.iter().flat_map(Command::irdl_files).collect();
        let read = |name| Some(self.read_named_file.as_ref()?(name)?.into());
        setup.settings.irdl = irdl_files.into_iter().filter_map(read).collect();
        for command in &commands {
            setup.settings.allow_unregistered_dialects |= command.allows_unregistered_dialects();
            setup.settings.translate |= command.translates_the_file();
            // The user's own build has passes that we do not know.
            if self.external_tool.is_none() {
                setup.warnings.extend(command.unknown_passes(|| self.passes()));
            }
        }
        if setup.pipeline.is_none()
            && let Some((pipeline, command)) = self.pipeline_of(&commands)
        {
            let translates_result = command.translates_the_result();
            setup = Setup { pipeline: Some(pipeline), is_from_run_line: true, translates_result, ..setup };
            previewed = Some(command);
        }
        setup.settings.lit = LitSettings::of(&commands, previewed, || self.passes());
        setup.pipeline = setup.pipeline.or_else(|| self.default_pipeline.clone());
        let mut steps = setup.pipeline.iter().flat_map(|pipeline| &pipeline.steps);
        setup.settings.marks_callees = steps.any(|step| step.name == "omp-mark-declare-target");
        setup
    }

    /// That of the first command which starts with a previewed pass, or else which has one, or else which an external
    /// tool could run. It comes with its command.
    fn pipeline_of<'a>(&self, commands: &'a [Command]) -> Option<(Pipeline, &'a Command)> {
        let rank = |pipeline: &Pipeline| match pipeline.steps.iter().position(|step| step.pass.is_some()) {
            Some(first) => Some(first.min(1)),
            None => self.external_tool.as_ref().map(|_| 2),
        };
        let pipelines = commands.iter().filter_map(|it| Some((it.passes(|| self.passes())?, it)));
        let ranked = pipelines.filter_map(|found| Some((rank(&found.0)?, found)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, found)| found)
    }

    /// The last step before findings about `text` are shown: the user's severities and comments are applied, and
    /// text from an earlier release gets today's form.
    pub fn shown(&self, text: &Rope, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut lines = Lines::new(text);
        let show = |mut diagnostic: Diagnostic| {
            diagnostic.severity =
                self.severities.get(&diagnostic.rule).copied().unwrap_or(Some(diagnostic.severity))?;
            (!is_suppressed(&mut lines, &diagnostic)).then(|| self.with_todays_form(&mut lines, diagnostic))
        };
        diagnostics.into_iter().filter_map(show).collect()
    }

    fn with_todays_form(&self, lines: &mut Lines<'_>, diagnostic: Diagnostic) -> Diagnostic {
        /// How far a long line is read on each side, in bytes.
        const REACH: u32 = 300;
        let (offset, line) = (diagnostic.range.start, lines.around(diagnostic.range.start));
        if !renames::may_be_about_old_text(&diagnostic) || offset > line.end {
            return diagnostic;
        }
        let before = lines.text(TextRange::new(line.start.max(offset.saturating_sub(REACH)), offset));
        let start = offset - before.len() as u32;
        let around = lines.text(TextRange::new(start, line.end.min(offset + REACH)));
        renames::add_todays_form(&self.toolkit.registry, diagnostic, &around, start)
    }
}

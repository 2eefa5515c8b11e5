//! What is in effect for a file: the dialects, the user's flags, and what its RUN lines add to those.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use dialects::Toolkit;
use ir::spec::PassSpec;
use ir::{Diagnostic, Rule, Severity};
use lowering::{Passes, Pipeline};
use ropey::Rope;

use crate::suppressions::is_suppressed;
use crate::{RunLines, Settings};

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
    passes: Arc<OnceLock<Passes>>,
}

/// How one file is analyzed.
#[derive(Clone, Default)]
pub struct Setup {
    pub settings: Settings,
    /// The conversion to preview.
    pub pipeline: Option<Pipeline>,
}

impl Project {
    pub fn new(toolkit: Arc<Toolkit>) -> Self {
        Self {
            toolkit,
            setup: Setup::default(),
            default_pipeline: None,
            severities: BTreeMap::new(),
            own_passes: None,
            passes: Arc::default(),
        }
    }

    /// Decoded on first use, which most files never come to.
    pub fn passes(&self) -> &Passes {
        let own = self.own_passes.iter().flat_map(|decode| decode());
        self.passes.get_or_init(|| Passes::new(ods::bundled_passes().chain(own)))
    }

    /// The user's own pipeline goes before that of a RUN line.
    pub fn setup_for(&self, run_lines: &RunLines) -> Setup {
        let mut setup = self.setup.clone();
        for command in run_lines.commands() {
            setup.settings.allow_unregistered_dialects |= command.allows_unregistered_dialects();
            setup.settings.translate |= command.translates_the_file();
            if setup.pipeline.is_none() {
                setup.pipeline = command.previewed_passes(|| self.passes());
            }
        }
        setup.pipeline = setup.pipeline.or_else(|| self.default_pipeline.clone());
        let mut steps = setup.pipeline.iter().flat_map(|pipeline| &pipeline.steps);
        setup.settings.marks_callees = steps.any(|step| step.name == "omp-mark-declare-target");
        setup
    }

    /// The last step before findings about `text` are shown: the user's severities and comments are applied.
    pub fn shown(&self, text: &Rope, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        diagnostics.retain_mut(|diagnostic| {
            let severity = self.severities.get(&diagnostic.rule).copied().unwrap_or(Some(diagnostic.severity));
            diagnostic.severity = severity.unwrap_or(diagnostic.severity);
            severity.is_some() && !is_suppressed(text, diagnostic)
        });
        diagnostics
    }
}

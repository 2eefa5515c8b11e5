//! What is in effect for a file: the dialects, the user's flags, and what its RUN lines add to those.

use std::sync::{Arc, OnceLock};

use dialects::Toolkit;
use lowering::{Passes, Pipeline};

use crate::{RunLines, Settings};

/// What holds for all files, before their RUN lines are read.
pub struct Project {
    pub toolkit: Arc<Toolkit>,
    pub setup: Setup,
    passes: OnceLock<Passes>,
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
        Self { toolkit, setup: Setup::default(), passes: OnceLock::new() }
    }

    /// Decoded on first use, which most files never come to.
    pub fn passes(&self) -> &Passes {
        self.passes.get_or_init(|| Passes::new(ods::bundled_passes()))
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
        setup
    }
}

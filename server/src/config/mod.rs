//! From flags and the nearest `mlir-analyzer.toml` to the [`Project`] of each file.

mod dialects;
mod file;
mod formats;
mod irdl;
mod source;
mod targets;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ::dialects::Toolkit;
pub use dialects::LoadedLibrary;
use document::Project;
use file::Level;
pub use file::{ConfigFile, RuleCode};
use ignore::gitignore::Gitignore;
use lowering::Pipeline;
use rustc_hash::FxHashMap;
use source::Source;
pub use source::{ConfigError, with_notes};

use crate::containment::{contained, panic_if_asked};
use crate::library::{Care, Library};

pub const FILE_NAME: &str = "mlir-analyzer.toml";
pub const EXTENSIONS: [&str; 4] = ["mlir", "fir", "ttir", "ttgir"];

/// What the command line says. It goes before any configuration.
#[derive(Clone, Default)]
pub struct Flags {
    pub allow_unregistered_dialect: bool,
    pub translate: bool,
    pub side: Option<lowering::openmp::Side>,
    pub passes: Option<String>,
    pub external_tool: Option<document::ExternalTool>,
    pub td: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    pub irdl: Vec<PathBuf>,
}

/// Reads each configuration once, when a file first needs it.
pub struct Workspace {
    pub flags: Flags,
    /// Those that the user works in. One may stand in for a checkout.
    pub folders: Vec<PathBuf>,
    /// How closely cached dialects are compared with their files.
    pub care: Care,
    bundled: Arc<Toolkit>,
    libraries: Mutex<dialects::Libraries>,
    /// Without the project's own dialects.
    by_folder: Mutex<FxHashMap<PathBuf, Loaded>>,
}

type Loaded = Result<Arc<Config>, ConfigError>;

struct Config {
    folder: PathBuf,
    file: ConfigFile,
    text: Arc<str>,
    library: Option<Arc<Library>>,
    excluded: Gitignore,
    base: Project,
    /// The paths and the pipeline of each entry of `file.overrides`.
    overrides: Vec<(Gitignore, Option<Pipeline>)>,
}

impl Workspace {
    pub fn new(flags: Flags) -> Self {
        let (folders, care) = (std::env::current_dir().into_iter().collect(), Care::default());
        Self {
            flags,
            folders,
            care,
            bundled: Toolkit::bundled(),
            libraries: Mutex::default(),
            by_folder: Mutex::default(),
        }
    }

    /// Forgets every configuration, so that each is read again.
    pub fn reload(&mut self) {
        self.by_folder = Mutex::default();
        self.libraries.get_mut().unwrap_or_else(PoisonError::into_inner).forget_configurations();
    }

    /// Text that has no file, such as standard input, counts as being in the first folder, or else the current one.
    fn absolute(&self, path: Option<&Path>) -> PathBuf {
        let folder = self.folders.first().map_or(Path::new(""), PathBuf::as_path);
        path.map_or_else(|| resolved(&folder.join("-")), resolved)
    }

    pub fn project_for(&self, path: Option<&Path>) -> Result<Project, ConfigError> {
        let path = self.absolute(path);
        self.project_in(&*self.config_with_dialects(&path)?, path)
    }

    /// What holds until the project's own dialects have been loaded.
    pub fn interim_project_for(&self, path: Option<&Path>) -> Result<Project, ConfigError> {
        let path = self.absolute(path);
        let mut project = self.project_in(&*self.config_in(path.parent())?, path)?;
        project
            .severities
            .extend([ir::Rule::UnknownDialect, ir::Rule::UnknownOperation, ir::Rule::UnknownPass].map(|it| (it, None)));
        Ok(project)
    }

    fn project_in(&self, config: &Config, path: PathBuf) -> Result<Project, ConfigError> {
        let mut project = config.base.clone();
        for (entry, (paths, pipeline)) in config.file.overrides.iter().zip(&config.overrides) {
            if config.matches(paths, &path) {
                let settings = &mut project.setup.settings;
                settings.allow_unregistered_dialects =
                    entry.allow_unregistered_dialect.unwrap_or(settings.allow_unregistered_dialects);
                settings.translate = entry.translate.unwrap_or(settings.translate);
                project.default_pipeline = pipeline.clone().or(project.default_pipeline);
                set_severities(&mut project, &entry.rules);
            }
        }
        project.read_named_file = Some(Arc::new(move |name| irdl::read_beside(&path, name)));
        Ok(self.with_flags(project))
    }

    /// What holds where the configuration cannot be read.
    pub fn unconfigured_project(&self) -> Project {
        self.with_flags(Project::new(self.bundled.clone()))
    }

    fn with_flags(&self, mut project: Project) -> Project {
        project.setup.settings.allow_unregistered_dialects |= self.flags.allow_unregistered_dialect;
        project.setup.settings.translate |= self.flags.translate;
        project.setup.settings.side = self.flags.side;
        project.setup.settings.is_missing_file = Some(is_missing_file);
        project.external_tool = self.flags.external_tool.clone();
        project
    }

    /// Whether a file that was found in a folder holds IR, going by its ending.
    pub fn holds_ir(&self, path: &Path) -> Result<bool, ConfigError> {
        let Some(ending) = path.extension().and_then(|ending| ending.to_str()) else { return Ok(false) };
        Ok(match &self.config_in(resolved(path).parent())?.file.extensions {
            Some(endings) => endings.iter().any(|known| known.trim_start_matches('.') == ending),
            None => EXTENSIONS.contains(&ending),
        })
    }

    pub fn is_excluded(&self, path: &Path) -> Result<bool, ConfigError> {
        let path = resolved(path);
        self.config_in(path.parent()).map(|config| config.matches(&config.excluded, &path))
    }

    fn config_in(&self, folder: Option<&Path>) -> Loaded {
        let mut by_folder = self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        let mut passed = Vec::new();
        // The empty path stands for having no configuration.
        let mut folders = folder.into_iter().flat_map(Path::ancestors);
        let loaded = loop {
            let folder = folders.next().unwrap_or(Path::new(""));
            if let Some(known) = by_folder.get(folder) {
                break known.clone();
            }
            passed.push(folder);
            if folder.as_os_str().is_empty() || folder.join(FILE_NAME).exists() {
                break self.load(folder, None).map(Arc::new);
            }
        };
        by_folder.extend(passed.into_iter().map(|folder| (folder.to_owned(), loaded.clone())));
        loaded
    }

    fn load(&self, folder: &Path, library: Option<Arc<Library>>) -> Result<Config, ConfigError> {
        let source = Source::read(folder)?;
        contained(|| self.interpret(folder, &source, library))
            .unwrap_or_else(|failure| Err(source.error(0..0, failure)))
    }

    fn interpret(&self, folder: &Path, source: &Source, library: Option<Arc<Library>>) -> Result<Config, ConfigError> {
        panic_if_asked(&source.text);
        let file = source.parse()?;
        let mut base = match &library {
            Some(library) => dialects::project_with(library, &file),
            None => Project::new(self.bundled.clone()),
        };
        for path in &file.dialects.irdl {
            irdl::load(&mut base, &folder.join(path.get_ref())).map_err(|cause| source.error(path.span(), cause))?;
        }
        for path in &self.flags.irdl {
            irdl::load(&mut base, path).map_err(|message| ConfigError { place: None, message })?;
        }
        base.setup.settings.allow_unregistered_dialects = file.allow_unregistered_dialect;
        base.setup.settings.translate = file.translate;
        set_severities(&mut base, &file.rules);
        // Until the project's own dialects are loaded, any dialect may be one of them.
        let allows_any = library.is_none() || file.allow_unregistered_dialect || self.flags.allow_unregistered_dialect;
        targets::add_targets(&mut base, &file.targets, source, library.as_deref(), allows_any)?;
        base.external_tool = self.flags.external_tool.clone();
        base.default_pipeline = source.pipeline(&base, file.passes.as_ref())?;
        let in_flags = |error: Box<ir::Diagnostic>| ConfigError {
            place: None,
            message: format!("--passes: {}", with_notes(&error)),
        };
        base.setup.pipeline =
            self.flags.passes.as_ref().map(|text| base.read_pipeline(text)).transpose().map_err(in_flags)?;
        let overrides = file.overrides.iter();
        let overrides =
            overrides.map(|entry| Ok((source.patterns(&entry.paths)?, source.pipeline(&base, entry.passes.as_ref())?)));
        let overrides = overrides.collect::<Result<_, ConfigError>>()?;
        Ok(Config {
            folder: folder.to_owned(),
            excluded: source.patterns(&file.exclude)?,
            text: source.text.clone(),
            library,
            file,
            base,
            overrides,
        })
    }
}

impl Config {
    fn matches(&self, patterns: &Gitignore, path: &Path) -> bool {
        let inside = path.strip_prefix(&self.folder).ok().filter(|inside| inside.is_relative());
        inside.is_some_and(|inside| patterns.matched_path_or_any_parents(inside, false).is_ignore())
    }
}

fn set_severities(project: &mut Project, rules: &BTreeMap<RuleCode, Level>) {
    project.severities.extend(rules.iter().map(|(rule, level)| (rule.0, level.severity())));
}

/// Merely asking about a network path would contact its host, so one that comes from the IR is not looked at.
pub fn may_be_remote(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..])
}

fn is_missing_file(path: &str) -> bool {
    !may_be_remote(path) && Path::new(path).try_exists().is_ok_and(|exists| !exists)
}

/// An absolute path whose folders have no `..`, so that its ancestors are the folders around it.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut resolved = PathBuf::new();
    for part in absolute.components() {
        if part == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}

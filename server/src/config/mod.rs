//! From flags and the nearest `mlir-analyzer.toml` to the [`Project`] of each file.

mod dialects;
mod file;
mod formats;
mod irdl;
mod targets;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ::dialects::Toolkit;
pub use dialects::{LoadedLibrary, word_at};
use document::Project;
use file::Level;
pub use file::{ConfigFile, RuleCode};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use lowering::Pipeline;
use rustc_hash::FxHashMap;
use toml::Spanned;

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

#[derive(Clone, PartialEq, Eq)]
pub struct ConfigError {
    /// The configuration, its text and the place in it. Unset for a fault in the flags.
    pub place: Option<(PathBuf, Arc<str>, Range<usize>)>,
    pub message: String,
}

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

    /// Text that has no file, such as standard input, counts as being in the current folder.
    fn absolute(path: Option<&Path>) -> PathBuf {
        resolved(path.unwrap_or(Path::new("-")))
    }

    pub fn project_for(&self, path: Option<&Path>) -> Result<Project, ConfigError> {
        let path = Self::absolute(path);
        self.project_in(&*self.config_with_dialects(&path)?, path)
    }

    /// What holds until the project's own dialects have been loaded.
    pub fn interim_project_for(&self, path: Option<&Path>) -> Result<Project, ConfigError> {
        let path = Self::absolute(path);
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
        let file: ConfigFile = toml::from_str(&source.text)
            .map_err(|error| source.error(error.span().unwrap_or_default(), with_nearest_key(error.message())))?;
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
        targets::add_targets(&mut base, &file.targets, &source, library.as_deref(), allows_any)?;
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
            text: source.text,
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

/// The text of a configuration.
struct Source {
    path: PathBuf,
    text: Arc<str>,
}

impl Source {
    fn read(folder: &Path) -> Result<Self, ConfigError> {
        let empty = Self { path: folder.join(FILE_NAME), text: "".into() };
        if folder.as_os_str().is_empty() {
            return Ok(empty);
        }
        let bytes =
            std::fs::read(&empty.path).map_err(|error| empty.error(0..0, format!("cannot read it: {error}")))?;
        Ok(Self { text: encoding_rs::UTF_8.decode(&bytes).0.into(), ..empty })
    }

    fn error(&self, range: Range<usize>, message: impl Into<String>) -> ConfigError {
        ConfigError { place: Some((self.path.clone(), self.text.clone(), range)), message: message.into() }
    }

    fn patterns(&self, patterns: &[Spanned<String>]) -> Result<Gitignore, ConfigError> {
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            builder.add_line(None, pattern.get_ref()).map_err(|error| self.error(pattern.span(), error.to_string()))?;
        }
        builder.build().map_err(|error| self.error(0..0, error.to_string()))
    }

    fn pipeline(&self, project: &Project, text: Option<&Spanned<String>>) -> Result<Option<Pipeline>, ConfigError> {
        let read = |text: &Spanned<String>| {
            project.read_pipeline(text.get_ref()).map_err(|error| {
                // With escapes in the string, only the string as a whole has a place.
                let start = self.text[text.span()].find(text.get_ref()).map(|offset| text.span().start + offset);
                self.error(
                    start.map_or(text.span(), |start| error.range.moved(start as u32).bytes()),
                    with_notes(&error),
                )
            })
        };
        text.map(read).transpose()
    }
}

/// The message and its notes in one line.
pub fn with_notes(error: &ir::Diagnostic) -> String {
    error.notes.iter().fold(error.message.clone(), |text, note| text + "; " + &note.message)
}

/// Serde's message about an unknown key or value quotes that, and then each valid one.
fn with_nearest_key(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let written =
        quoted.next().filter(|_| message.starts_with("unknown field") || message.starts_with("unknown variant"));
    match written.and_then(|written| quoted.min_by_key(|valid| strsim::damerau_levenshtein(valid, written))) {
        Some(nearest) => format!("{message}; did you mean `{nearest}`?"),
        None => message.into(),
    }
}

fn set_severities(project: &mut Project, rules: &BTreeMap<RuleCode, Level>) {
    project.severities.extend(rules.iter().map(|(rule, level)| (rule.0, level.severity())));
}

/// The path comes from the IR, so one that may name another machine is not looked at.
fn is_missing_file(path: &str) -> bool {
    let is_remote = path.len() - path.trim_start_matches(['/', '\\']).len() > 1;
    !is_remote && Path::new(path).try_exists().is_ok_and(|exists| !exists)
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

impl fmt::Display for ConfigError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((path, text, range)) = &self.place {
            let before = text.get(..range.start).unwrap_or_default();
            let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
            write!(out, "{}:{}:{column}: ", path.display(), before.matches('\n').count() + 1)?;
        }
        out.write_str(&self.message)
    }
}

impl From<ConfigError> for String {
    fn from(error: ConfigError) -> String {
        error.to_string()
    }
}

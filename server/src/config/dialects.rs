//! Giving each folder its own dialects: which library it asks for, and the formats that the configuration adds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, MutexGuard, PoisonError};

use dialects::Toolkit;
use document::Project;
use ir::{Diagnostic, DialectSource, Rule};
use ods::FormatRule;
use ropey::Rope;
use rustc_hash::FxHashMap;

use super::{ConfigError, FILE_NAME, Loaded, Workspace, formats, resolved};
use crate::library::{Care, Library, Problem, Request, Scope, read_text, word_at};

pub type LoadedLibrary = Result<Arc<Library>, String>;

#[derive(Default)]
pub(super) struct Libraries {
    by_folder: FxHashMap<PathBuf, Request>,
    loaded: FxHashMap<Request, LoadedLibrary>,
    /// Each configuration, by its folder, with the dialects of a request in effect.
    configs: FxHashMap<(PathBuf, Request), Loaded>,
}

/// What is wrong in one file that defines dialects.
pub struct DefinitionFaults {
    pub path: PathBuf,
    pub text: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Libraries {
    pub(super) fn forget_configurations(&mut self) {
        self.by_folder.clear();
        self.configs.clear();
    }
}

impl Workspace {
    fn libraries(&self) -> MutexGuard<'_, Libraries> {
        self.libraries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Where the dialects of this file come from.
    pub fn request_for(&self, path: Option<&Path>) -> Result<Request, ConfigError> {
        let path = self.absolute(path);
        let folder = path.parent().unwrap_or(&path);
        let config = self.config_in(Some(folder))?;
        let request = || {
            let (section, flags) = (&config.file.dialects, &self.flags);
            let in_flags = |paths: &[PathBuf]| paths.iter().map(|path| resolved(path)).collect::<Vec<_>>();
            let in_config = |path: &PathBuf| resolved(&config.folder.join(path));
            let known: Vec<&Path> = self.folders.iter().chain([&config.folder]).map(PathBuf::as_path).collect();
            let configured = section.td.as_ref().map(|paths| paths.iter().map(in_config).collect());
            Request {
                scope: Scope::around(folder, &known),
                td: if flags.td.is_empty() { configured } else { Some(in_flags(&flags.td)) },
                include: in_flags(&flags.include).into_iter().chain(section.include.iter().map(in_config)).collect(),
                export: section.exported.as_ref().map(in_config),
            }
        };
        Ok(self.libraries().by_folder.entry(folder.to_owned()).or_insert_with(request).clone())
    }

    /// Loads it if need be, which may take seconds.
    pub fn library(&self, request: &Request) -> LoadedLibrary {
        let load = || {
            // It is drawn only on a terminal.
            let bar = std::sync::LazyLock::new(indicatif::ProgressBar::new_spinner);
            let progress = |done, all| match done == all {
                true => bar.finish_and_clear(),
                false => bar.set_message(format!("Importing dialects: {done} of {all} .td files")),
            };
            Library::load(request, self.care, &progress).map(Arc::new)
        };
        self.libraries().loaded.entry(request.clone()).or_insert_with(load).clone()
    }

    pub fn loaded_library(&self, request: &Request) -> Option<LoadedLibrary> {
        self.libraries().loaded.get(request).cloned()
    }

    /// Returns whether the dialects differ from those that the request had.
    pub fn set_library(&self, request: Request, library: LoadedLibrary) -> bool {
        let key = |library: &LoadedLibrary| library.as_ref().map(|library| library.key).map_err(String::clone);
        let mut libraries = self.libraries();
        let differs = libraries.loaded.get(&request).map(key) != Some(key(&library));
        libraries.configs.retain(|(_, of), _| !differs || *of != request);
        libraries.loaded.insert(request, library);
        differs
    }

    pub fn keep_libraries(&self, requests: &[Request]) {
        let mut libraries = self.libraries();
        libraries.loaded.retain(|request, _| requests.contains(request));
        libraries.configs.retain(|(_, request), _| requests.contains(request));
    }

    /// After a quick look, takes a thorough one. Returns whether that found other dialects.
    pub fn look_again(&self, path: &Path) -> bool {
        let Some(request) = self.request_for(Some(path)).ok().filter(|_| self.care == Care::Quick) else {
            return false;
        };
        let is_whole = self.loaded_library(&request).is_some_and(|it| it.is_ok_and(|it| it.far_stamps_hold(&request)));
        !is_whole && self.set_library(request.clone(), Library::fresh(&request, &|_, _| {}).map(Arc::new))
    }

    /// The configuration of this file, with its dialects in effect.
    pub(super) fn config_with_dialects(&self, path: &Path) -> Loaded {
        let (plain, request) = (self.config_in(path.parent())?, self.request_for(Some(path))?);
        let library = self.library(&request).map_err(|message| ConfigError { place: None, message })?;
        if library.is_empty() && plain.file.formats.is_empty() && plain.file.targets.is_empty() {
            return Ok(plain);
        }
        let load = || self.load(&plain.folder, Some(library)).map(Arc::new);
        self.libraries().configs.entry((plain.folder.clone(), request)).or_insert_with(load).clone()
    }

    /// For all the dialects that have been in effect, sorted by file.
    pub fn definition_faults(&self) -> Vec<DefinitionFaults> {
        let mut by_path: BTreeMap<PathBuf, DefinitionFaults> = BTreeMap::new();
        for config in self.libraries().configs.values().flatten() {
            let Some(library) = &config.library else { continue };
            let mut add = |path: PathBuf, found: &dyn Fn(&str) -> Diagnostic| {
                let file = by_path.entry(path.clone()).or_insert_with(|| {
                    let is_config = path == config.folder.join(FILE_NAME);
                    let text = if is_config { config.text.to_string() } else { read_text(&path).unwrap_or_default() };
                    DefinitionFaults { path, text, diagnostics: Vec::new() }
                });
                file.diagnostics.extend(config.base.shown(&Rope::new(), vec![found(&file.text)]));
            };
            for problem in &library.problems {
                add(library.places.locate(&problem.file), &|text| diagnostic(problem, text));
            }
            for fault in formats::faults(config) {
                add(config.folder.join(FILE_NAME), &|_| fault.clone());
            }
        }
        for file in by_path.values_mut() {
            file.diagnostics.sort();
            file.diagnostics.dedup();
        }
        by_path.into_values().collect()
    }
}

/// It covers the word at the problem's place.
fn diagnostic(problem: &Problem, text: &str) -> Diagnostic {
    let found = Diagnostic::new(Rule::DialectDefinition, word_at(text, problem.line, problem.column), &problem.message);
    problem.notes.iter().fold(found, |found, note| found.with_note(None, note))
}

pub(super) fn project_with(library: &Arc<Library>, config: &super::ConfigFile) -> Project {
    let rules: Arc<[FormatRule]> = config.formats.iter().map(formats::rule).collect();
    // Those that are bundled come again only to be given the formats.
    let bundled = ods::bundled().filter(|_| !rules.is_empty());
    let bundled = bundled.map(|(name, specs)| (name.to_owned(), Arc::new(specs) as Arc<dyn DialectSource>));
    let all = bundled.chain(library.dialects()).map(|(name, source)| (name, ods::with_formats(source, &rules)));
    let (mut project, library) = (Project::new(Toolkit::with_dialects(all)), library.clone());
    project.setup.settings.is_for_other_mlir = library.pins_llvm();
    project.own_passes = Some(Arc::new(move || library.passes()));
    project
}

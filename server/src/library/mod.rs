//! A project's own dialects and passes: finding its `.td` files, importing them, and remembering the result.
//!
//! A [`Request`] becomes a plan, which holds the text of every file that would be read. The hash of the plan names the
//! import in the cache. Stamps of the files and folders that the plan rests on let a later run skip planning too.

mod cache;
mod checkout;
mod export;
mod import;
mod installed;
mod manual;
mod plan;
mod rivals;
mod stamps;
mod text;
mod unread;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use checkout::{COMPILE_COMMANDS, Scope};
pub use export::FILE_NAME as EXPORT_NAME;
use ir::DialectSource;
use ir::spec::{DialectSpec, OpSpec, PassSpec};
pub use manual::Manual;
use ods::SpecFile;
use plan::Plan;
use serde::{Deserialize, Serialize};
pub use stamps::Care;
use stamps::Stamps;
pub use text::{read_text, word_at};

use crate::containment::contained;

/// Where to look for dialects. All paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub scope: Scope,
    /// Files and folders. Unset to discover them in the scope.
    pub td: Option<Vec<PathBuf>>,
    pub include: Vec<PathBuf>,
    /// Unset to take the one at the top of the scope, if there is one.
    pub export: Option<PathBuf>,
}

pub struct Library {
    /// Equal for equal contents.
    pub key: u128,
    pub places: Places,
    pub problems: Vec<Problem>,
    parts: Vec<Arc<Part>>,
    stamps: Stamps,
}

/// Specs name a file relative to one of these folders, so that they hold on any machine.
#[derive(Clone, Default)]
pub struct Places {
    pub root: PathBuf,
    /// MLIR's own includes.
    pub mlir: Option<PathBuf>,
}

/// Something wrong in a file that defines dialects. Lines and columns count from 1, and columns count bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Problem {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
    pub notes: Vec<String>,
}

/// The encoded specs of each dialect by its name, with the passes under [`PASSES`] and the rules under [`RULES`].
type Texts = std::collections::BTreeMap<String, String>;

/// No dialect can have these names.
const PASSES: &str = ".passes";
const RULES: &str = ".rules";
const MLIR_PREFIX: &str = "<mlir>/";

/// Told how many root files have been read, and of how many.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

impl Library {
    /// Imports only if the cache cannot answer.
    pub fn load(request: &Request, care: Care, progress: Progress<'_>) -> Result<Self, String> {
        Self::remembered(request, care).map_or_else(|| Self::fresh(request, progress), Ok)
    }

    /// What an earlier run found, if nothing has changed since.
    fn remembered(request: &Request, care: Care) -> Option<Self> {
        let (key, mlir, stamps) = cache::read_index(request, care)?;
        let (parts, problems) = if key == 0 { Default::default() } else { cache::read_import(request, key)? };
        Some(Self { key, places: Places { root: request.scope.root.clone(), mlir }, problems, parts, stamps })
    }

    /// What can be had at once, with no walk through a checkout and no import.
    pub fn at_hand(request: &Request) -> Option<Self> {
        let empty = || {
            let plan = (!request.scope.is_deep && request.td.is_none()).then(|| Plan::new(request).ok())??;
            let Plan { places, stamps, .. } = Some(plan).filter(|plan| plan.key() == 0)?;
            Some(Self { key: 0, places, problems: Vec::new(), parts: Vec::new(), stamps })
        };
        Self::remembered(request, Care::Thorough).or_else(|| contained(empty).ok()?)
    }

    /// Looks at the files themselves. An import of the same contents is still reused.
    pub fn fresh(request: &Request, progress: Progress<'_>) -> Result<Self, String> {
        contained(|| Self::of_plan(request, Plan::new(request)?, progress)).flatten()
    }

    fn of_plan(request: &Request, plan: Plan, progress: Progress<'_>) -> Result<Self, String> {
        let key = plan.key();
        let cached = if key == 0 { Some(Default::default()) } else { cache::read_import(request, key) };
        let (parts, problems) = match cached {
            Some(cached) => cached,
            None => {
                let (texts, problems) = import::run(&plan, progress)?;
                cache::write_import(key, &texts, &problems);
                (texts.into_iter().map(|(name, text)| Part::new(name, move || text.clone())).collect(), problems)
            }
        };
        // No stamp would show that MLIR has been installed since.
        if !plan.lacks_mlir() && (request.scope.is_deep || key != 0) {
            cache::write_index(request, key, plan.places.mlir.as_deref(), &plan.stamps);
        }
        Ok(Self { key, places: plan.places, problems, parts, stamps: plan.stamps })
    }

    pub fn is_empty(&self) -> bool {
        self.key == 0
    }

    /// Whether the files that it was made from, and the folders around them, are as they were.
    pub fn is_current(&self) -> bool {
        self.stamps.near_ones_hold()
    }

    /// Whether a thorough look finds what a quick one did.
    pub fn far_stamps_hold(&self, request: &Request) -> bool {
        !self.stamps.lacks_far || cache::far_stamps_hold(request)
    }

    pub fn dialects(&self) -> impl Iterator<Item = (String, Arc<dyn DialectSource>)> {
        let dialects = self.parts.iter().filter(|part| !part.name.starts_with('.'));
        dialects.map(|part| (part.name.clone(), part.clone() as Arc<dyn DialectSource>))
    }

    /// Whether the checkout has LLVM as a submodule, be that checked out or not.
    pub fn pins_llvm(&self) -> bool {
        let is_llvm = |line: &str| line.trim_end().trim_end_matches(".git").ends_with("/llvm-project");
        read_text(&self.places.root.join(".gitmodules")).is_ok_and(|text| text.lines().any(is_llvm))
    }

    pub fn passes(&self) -> Vec<PassSpec> {
        self.lines_of(PASSES)
    }

    pub fn rewrite_rules(&self) -> Vec<ods::rewrite::RewriteRule> {
        self.lines_of(RULES)
    }

    fn lines_of<T: serde::de::DeserializeOwned>(&self, name: &str) -> Vec<T> {
        let text = self.parts.iter().find(|part| part.name == name).map(|part| (part.read)()).unwrap_or_default();
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }
}

/// The text of a file that holds all that the `.td` files define. An earlier such file has no part in it.
pub fn export(request: &Request) -> Result<String, String> {
    let plan = Plan::of_td_files(request, Default::default())?;
    if plan.roots.is_empty() {
        return Err(format!("no .td files of MLIR dialects were found in {}", request.scope.root.display()));
    }
    let (texts, problems) = import::run(&plan, &|_, _| {})?;
    for Problem { file, line, column, message, .. } in &problems {
        crate::stderr::write_line(&format!("{file}:{line}:{column}: warning: {message}"));
    }
    if plan.lacks_mlir() {
        return Err(format!("nothing was exported; {}", unread::HOW_TO_SUPPLY_MLIR));
    }
    Ok(export::write(&texts))
}

impl Request {
    fn export_path(&self) -> PathBuf {
        self.export.clone().unwrap_or_else(|| self.scope.root.join(EXPORT_NAME))
    }

    /// Where to export if the user does not say. A checkout chooses it, so it must be a new or exported file in there.
    pub fn export_target(&self) -> Result<PathBuf, String> {
        let path = self.export_path();
        let folders = path.parent().and_then(|it| it.canonicalize().ok()).zip(self.scope.root.canonicalize().ok());
        let is_inside =
            folders.is_some_and(|(folder, root)| folder.starts_with(&root) && !folder.starts_with(root.join(".git")));
        let is_free = !path.exists()
            || path.ends_with(EXPORT_NAME)
            || read_text(&path).is_ok_and(|text| text.starts_with(export::FIRST_LINE));
        if is_inside && is_free {
            return Ok(path);
        }
        Err(format!(
            "{}: it holds something else, or is in no folder of the checkout; name it to write it",
            path.display()
        ))
    }
}

impl Places {
    /// The file that a spec's origin or a problem names.
    pub fn locate(&self, name: &str) -> PathBuf {
        match name.strip_prefix(MLIR_PREFIX).zip(self.mlir.as_ref()) {
            Some((name, mlir)) => mlir.join(name),
            None => self.root.join(name),
        }
    }
}

/// One entry of [`Texts`], which is read when it is first needed.
struct Part {
    name: String,
    read: Box<dyn Fn() -> String + Send + Sync>,
    specs: OnceLock<SpecFile>,
}

impl Part {
    fn new(name: String, read: impl Fn() -> String + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { name, read: Box::new(read), specs: OnceLock::new() })
    }

    fn specs(&self) -> &SpecFile {
        self.specs.get_or_init(|| SpecFile::new((self.read)()))
    }
}

impl DialectSource for Part {
    fn spec(&self) -> DialectSpec {
        self.specs().spec()
    }

    fn op_names(&self) -> Vec<&str> {
        self.specs().op_names()
    }

    fn op(&self, name: &str) -> Option<OpSpec> {
        self.specs().op(name)
    }
}

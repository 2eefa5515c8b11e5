//! The places and documentation of bundled specs, which are read from an installed MLIR when the user asks for one.

use std::path::{Path, PathBuf};

use ir::spec::Origin;
use ods::Origins;
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Plan, Root};
use super::{Request, Scope, import, installed, read_text};
use crate::ide::{self, Record, RecordName};

#[derive(Default)]
pub struct Manual {
    /// `None` where it was looked for in vain. Files are absolute.
    origins: FxHashMap<RecordName, Option<Origin>>,
    roots_read: FxHashSet<PathBuf>,
}

impl Manual {
    /// `mlir` is the include folder that the project uses, if it has needed one.
    pub fn origin(&mut self, record: &Record, root: &Path, mlir: Option<&Path>) -> Option<Origin> {
        if !self.origins.contains_key(&record.name) {
            mlir.map(Path::to_owned)
                .or_else(|| installed::mlir_includes(root))
                .and_then(|mlir| self.read(record, &crate::config::resolved(&mlir)));
        }
        self.origins.entry(record.name.clone()).or_default().clone()
    }

    /// Reads the dialect's root files that mention the name, until one defines it.
    fn read(&mut self, record: &Record, mlir: &Path) -> Option<()> {
        let td = files_of(&record.dialect, mlir)?;
        let scope = Scope { root: mlir.to_owned(), is_deep: false };
        let request = Request { scope, td: Some(td.clone()), include: vec![mlir.to_owned()], export: None };
        let Plan { places, mut roots, .. } = Plan::of_td_files(&request, Default::default()).ok()?;
        let spelling = record.name.spelling();
        let word = spelling.rsplit('.').next()?;
        let has = |root: &Root, wanted: &str| {
            let is_of_dialect = |path: PathBuf| td.iter().any(|it| path.starts_with(it));
            root.files().any(|file| is_of_dialect(places.locate(&file.path)) && file.text.contains(wanted))
        };
        roots.retain(|root| has(root, word));
        roots.sort_by_cached_key(|root| (!has(root, &format!("{word}\"")), root.source.path.contains("Transform")));
        for root in roots.iter().filter(|root| self.roots_read.insert(places.locate(&root.source.path))) {
            for dialect in ods::import(&[&import::read(root).records], Origins::Keep).dialects {
                for (name, origin) in ide::origins(&dialect) {
                    let file = places.locate(&origin.file).display().to_string();
                    self.origins.insert(name, Some(Origin { file, ..origin }));
                }
            }
            if self.origins.contains_key(&record.name) {
                break;
            }
        }
        Some(())
    }
}

/// The folder in which the dialect is declared, and the files elsewhere that add to it.
fn files_of(dialect: &str, mlir: &Path) -> Option<Vec<PathBuf>> {
    let patterns = ["mlir/Dialect/**/*.td", "mlir/IR/*.td", "flang/**/*.td"];
    let paths = patterns.into_iter().flat_map(|pattern| installed::below(mlir, pattern));
    let paths: Vec<PathBuf> = paths.collect();
    let declaration = format!("let name = \"{dialect}\"");
    let (folder, record) = paths.iter().find_map(|path| {
        let text = read_text(path).ok()?;
        let before = text.split_once(&declaration)?.0.rsplit_once("def ")?.1;
        Some((path.parent()?, before.split([' ', ':']).next()?.to_owned()))
    })?;
    let adds = |path: &&PathBuf| !path.starts_with(folder) && read_text(path).is_ok_and(|it| it.contains(&record));
    Some([folder.to_owned()].into_iter().chain(paths.iter().filter(adds).cloned()).collect())
}

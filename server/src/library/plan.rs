//! From a request to the root files to read, with every include resolved and every text in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tablegen::Source;

use super::checkout::{self, Command, Scan};
use super::installed::{self, LANDMARK, is_mlir};
use super::stamps::{self, Stamper, Stamps};
use super::{MLIR_PREFIX, Places, Request, read_text};
use crate::config::resolved;

pub struct Plan {
    pub places: Places,
    pub roots: Vec<Root>,
    /// Whether the roots include MLIR's own dialects, from a copy within the checkout.
    pub has_own_mlir: bool,
    /// The path and text of an exported file.
    pub export: Option<(PathBuf, String)>,
    pub stamps: Stamps,
}

pub struct Root {
    pub source: Source,
    /// By the including file and the path as it spells it. Unset where there is no such file.
    pub includes: BTreeMap<(Arc<str>, String), Option<Source>>,
}

impl Plan {
    pub fn new(request: &Request) -> Result<Self, String> {
        let path = request.export_path();
        let mut stamper = Stamper::default();
        stamper.near(&path);
        let export = match read_text(&path) {
            Ok(text) => Some((path, text)),
            Err(_) if request.export.is_none() && !path.exists() => None,
            Err(error) => return Err(format!("{}: cannot read it: {error}", path.display())),
        };
        Ok(Self { export, ..Self::of_td_files(request, stamper)? })
    }

    pub fn of_td_files(request: &Request, mut stamper: Stamper) -> Result<Self, String> {
        let (root, mut scan) = (&request.scope.root, Scan::default());
        let mut named = Vec::new();
        for path in request.td.iter().flatten() {
            if path.is_dir() { scan.add(path, true, &mut stamper) } else { named.push(path.clone()) }
        }
        let mut commands = Vec::new();
        if request.td.is_none() {
            scan.add(root, request.scope.is_deep, &mut stamper);
        }
        if request.td.is_none() && request.scope.is_deep && !scan.files.is_empty() {
            commands = checkout::compile_commands(root, &mut stamper);
            commands.retain(|(file, _)| scan.files.binary_search(file).is_ok());
        }
        if commands.is_empty() {
            commands = scan.files.iter().map(|file| (file.clone(), Vec::new())).collect();
        }
        let has_files = !named.is_empty() || !commands.is_empty();
        let mlir = has_files.then(|| find_mlir(request, &commands, &scan)).flatten();
        let mut reader = Reader::new(request, Places { root: root.clone(), mlir }, &scan.files, &named, stamper);
        let mut roots = Vec::new();
        for path in &named {
            roots.push(reader.root(path, &[]).map_err(|error| format!("{}: cannot read it: {error}", path.display()))?);
        }
        roots.extend(reader.covering_roots(&commands));
        // The project is built with the dialects of its submodule, which may be newer than the bundled ones.
        let submodule = reader.places.mlir.clone().filter(|mlir| !roots.is_empty() && scan.mlir.contains(mlir));
        if let Some(mlir) = &submodule {
            let files: BTreeSet<_> = installed::below(mlir, "mlir/Dialect/**/*.td").collect();
            roots.extend(reader.covering_roots(&files.into_iter().map(|file| (file, Vec::new())).collect::<Vec<_>>()));
        }

        Ok(Self {
            places: reader.places,
            roots,
            has_own_mlir: submodule.is_some(),
            export: None,
            stamps: reader.stamper.finish(),
        })
    }

    pub fn lacks_mlir(&self) -> bool {
        self.places.mlir.is_none() && self.roots.iter().any(|root| root.missing().any(is_of_mlir))
    }

    /// A hash of all that an import depends on, or 0 if there is nothing to import.
    pub fn key(&self) -> u128 {
        if self.roots.is_empty() && self.export.is_none() {
            return 0;
        }
        let texts: BTreeMap<_, _> = self.roots.iter().flat_map(Root::files).map(|it| (&it.path, &it.text)).collect();
        let edges = self.roots.iter().map(|root| {
            let targets = root.includes.values().map(|found| found.as_ref().map(|source| &source.path));
            (&root.source.path, targets.collect::<Vec<_>>())
        });
        let export = self.export.as_ref().map(|(_, text)| text);
        stamps::hash_for_this_build((
            texts,
            edges.collect::<Vec<_>>(),
            export,
            self.places.mlir.is_some(),
            self.has_own_mlir,
        ))
    }
}

pub fn is_of_mlir(include: &str) -> bool {
    include.starts_with("mlir/") && include.ends_with(".td")
}

impl Root {
    /// A file may come more than once.
    pub fn files(&self) -> impl Iterator<Item = &Source> {
        [&self.source].into_iter().chain(self.includes.values().flatten())
    }

    pub fn missing(&self) -> impl Iterator<Item = &str> {
        self.includes.iter().filter(|(_, found)| found.is_none()).map(|((_, path), _)| path.as_str())
    }

    /// TableGen also describes LLVM's targets, command-line options and much else.
    fn is_about_mlir(&self) -> bool {
        self.includes.keys().any(|(_, path)| is_of_mlir(path))
    }
}

fn find_mlir(request: &Request, commands: &[Command], scan: &Scan) -> Option<PathBuf> {
    let own = request.scope.root.join("mlir/include");
    let from_build = commands.iter().flat_map(|(_, includes)| includes);
    let mut folders = request.include.iter().chain(from_build).chain([&own]).chain(&scan.mlir);
    folders
        .find(|folder| is_mlir(folder))
        .cloned()
        .or_else(|| installed::mlir_includes(&request.scope.root))
        .map(|folder| resolved(&folder))
}

struct File {
    source: Source,
    includes: Vec<String>,
}

struct Reader<'a> {
    request: &'a Request,
    places: Places,
    /// The scanned files, by their last component.
    by_name: FxHashMap<&'a OsStr, Vec<&'a Path>>,
    named: &'a [PathBuf],
    files: FxHashMap<PathBuf, Arc<File>>,
    /// By the including file's folder and the path as it is spelled, where the build gives no folder that has it.
    searched: FxHashMap<(PathBuf, String), Option<PathBuf>>,
    stamper: Stamper,
}

impl<'a> Reader<'a> {
    fn new(
        request: &'a Request,
        places: Places,
        scanned: &'a [PathBuf],
        named: &'a [PathBuf],
        stamper: Stamper,
    ) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for path in scanned {
            by_name.entry(path.file_name().unwrap_or_default()).or_default().push(path.as_path());
        }
        let mut reader =
            Self { request, places, by_name, named, files: Default::default(), searched: Default::default(), stamper };
        request.include.iter().for_each(|folder| reader.stamper.near(&folder.join(LANDMARK)));
        reader
    }

    /// Few roots that between them read each of these files.
    fn covering_roots(&mut self, commands: &[Command]) -> Vec<Root> {
        let roots = commands.iter().filter_map(|(path, includes)| self.root(path, includes).ok());
        // The tests of a TableGen backend declare dialects that no tool registers.
        let mut roots: Vec<Root> =
            roots.filter(|it| it.is_about_mlir() && !it.source.text.contains("// RUN:")).collect();
        roots.sort_by_key(|root| std::cmp::Reverse(root.includes.len()));
        let mut covered = BTreeSet::new();
        roots.retain(|root| {
            let is_new = !covered.contains(&root.source.path);
            covered.extend(root.files().filter(|_| is_new).map(|file| file.path.clone()));
            is_new
        });
        roots.sort_by(|a, b| a.source.path.cmp(&b.source.path));
        roots
    }

    fn root(&mut self, path: &Path, from_build: &[PathBuf]) -> std::io::Result<Root> {
        let file = self.file(path)?;
        let mut root = Root { source: file.source.clone(), includes: BTreeMap::new() };
        let (mut seen, mut pending) = (BTreeSet::from([file.source.path.clone()]), vec![(path.to_owned(), file)]);
        while let Some((path, file)) = pending.pop() {
            for name in &file.includes {
                let found = self.resolve(name, path.parent().unwrap_or(&path), from_build);
                let found = found.and_then(|path| Some((path.clone(), self.file(&path).ok()?)));
                let source = found.as_ref().map(|(_, file)| file.source.clone());
                root.includes.insert((file.source.path.clone(), name.clone()), source);
                pending.extend(found.filter(|(_, file)| seen.insert(file.source.path.clone())));
            }
        }
        Ok(root)
    }

    fn file(&mut self, path: &Path) -> std::io::Result<Arc<File>> {
        if let Some(known) = self.files.get(path) {
            return Ok(known.clone());
        }
        self.stamper.near(path);
        let name = self.name_of(path);
        if !name.starts_with(MLIR_PREFIX) && self.request.td.is_none() {
            path.ancestors().take_while(|it| it.starts_with(&self.places.root)).for_each(|it| self.stamper.near(it));
        }
        let source = Source::new(name, read_text(path)?);
        let file = Arc::new(File { includes: tablegen::includes(source.clone()), source });
        self.files.insert(path.to_owned(), file.clone());
        Ok(file)
    }

    /// The reverse of [`Places::locate`]. A file that was found or named counts as the project's, wherever it is.
    fn name_of(&self, path: &Path) -> String {
        let scanned = path.file_name().and_then(|name| self.by_name.get(name));
        let is_own = self.named.iter().any(|named| named == path) || scanned.is_some_and(|it| it.contains(&path));
        let name = match self.places.mlir.as_ref().and_then(|mlir| path.strip_prefix(mlir).ok()) {
            Some(inside) if !is_own && ["mlir", "flang", "llvm"].iter().any(|top| inside.starts_with(top)) => {
                format!("{MLIR_PREFIX}{}", inside.display())
            }
            _ => path.strip_prefix(&self.places.root).unwrap_or(path).display().to_string(),
        };
        name.replace(std::path::MAIN_SEPARATOR, "/")
    }

    fn resolve(&mut self, name: &str, folder: &Path, from_build: &[PathBuf]) -> Option<PathBuf> {
        let given = || self.request.include.iter().chain(from_build).map(|folder| folder.join(name));
        if let Some(path) = given().find(|path| self.files.contains_key(path) || path.is_file()) {
            return Some(resolved(&path));
        }
        let key = (folder.to_owned(), name.to_owned());
        let found = self.searched.get(&key).cloned().unwrap_or_else(|| self.search(name, folder));
        self.searched.insert(key, found.clone());
        if found.is_none() {
            // The build may yet generate it, or the user write it.
            let in_mlir = self.places.mlir.iter().map(|mlir| mlir.join(name));
            given().chain(in_mlir).chain([folder.join(name)]).for_each(|path| self.stamper.near(&path));
        }
        found
    }

    /// Works out the include folder that the build would give: the project's nearest file of that path, or else MLIR's.
    fn search(&self, name: &str, folder: &Path) -> Option<PathBuf> {
        let shared = |path: &Path| path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
        let namesakes = Path::new(name).file_name().and_then(|last| self.by_name.get(last)).into_iter().flatten();
        let scanned = namesakes.filter(|path| path.ends_with(name)).max_by_key(|path| shared(path));
        let above = || folder.ancestors().flat_map(|folder| [folder.join(name), folder.join("include").join(name)]);
        // In LLVM's sources, MLIR's files include some of LLVM's.
        let in_mlir =
            self.places.mlir.iter().flat_map(|mlir| [mlir.join(name), mlir.join("../../llvm/include").join(name)]);
        let is_scanned = !self.by_name.is_empty();
        let candidates = [folder.join(name)].into_iter().chain(scanned.map(|path| path.to_path_buf()));
        let near = above().take_while(|path| !is_scanned && path.starts_with(&self.places.root));
        candidates.chain(near).chain(in_mlir).chain(above()).find(|path| path.is_file()).map(|path| resolved(&path))
    }
}

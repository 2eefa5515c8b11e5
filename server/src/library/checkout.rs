//! Which folder a file's dialects are looked for in, and the `.td` files that it holds.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::WalkBuilder;

use super::installed::{below, is_mlir};
use super::stamps::Stamper;

pub const COMPILE_COMMANDS: &str = "tablegen_compile_commands.yml";

const VERSION_CONTROL: [&str; 3] = [".git", ".jj", ".hg"];
const BUILD_FILES: [&str; 4] = ["CMakeLists.txt", "MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    pub root: PathBuf,
    /// Whether the folders below `root` belong to it. They do not for a file that lies in no project.
    pub is_deep: bool,
}

impl Scope {
    /// The checkout around `folder`. Without version control, it is the outermost folder that has a build file or is
    /// among `known`, which are those that the user works in or has configured.
    pub fn around(folder: &Path, known: &[&Path]) -> Self {
        let shared = [std::env::home_dir(), Some(std::env::temp_dir())];
        let is_shared = |folder: &Path| folder.parent().is_none() || shared.iter().flatten().any(|it| it == folder);
        let folders = || folder.ancestors().take_while(|folder| !is_shared(folder));
        let holds = |folder: &Path, names: &[&str]| names.iter().any(|name| folder.join(name).exists());
        let root = (folders().find(|folder| holds(folder, &VERSION_CONTROL)))
            .or_else(|| folders().filter(|folder| known.contains(folder) || holds(folder, &BUILD_FILES)).last());
        Self { root: root.unwrap_or(folder).to_owned(), is_deep: root.is_some() }
    }
}

#[derive(Default)]
pub struct Scan {
    pub files: Vec<PathBuf>,
    /// MLIR's include folders within the checkout, such as that of a submodule. Their files are not listed.
    pub mlir: Vec<PathBuf>,
}

impl Scan {
    /// Adds the `.td` files in a folder that are neither hidden nor ignored.
    pub fn add(&mut self, root: &Path, is_deep: bool, stamper: &mut Stamper) {
        stamper.near(root);
        stamper.near(&root.join(".gitignore"));
        let (sender, vendored) = mpsc::channel();
        // In a checkout of LLVM itself, MLIR's dialects are the project's own.
        let own = root.join("mlir/include");
        let is_wanted = move |entry: &ignore::DirEntry| {
            if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
                return entry.path().extension().is_some_and(|ending| ending == "td");
            }
            let installed = entry.path().parent().filter(|_| entry.file_name() == "mlir").map(Path::to_owned);
            let mut includes = [entry.path().join("mlir/include")].into_iter().chain(installed);
            is_deep && includes.find(|it| *it != own && is_mlir(it)).map(|found| sender.send(found)).is_none()
        };
        let mut walk = WalkBuilder::new(root);
        walk.standard_filters(is_deep).require_git(false).parents(false).git_global(false);
        for entry in walk.filter_entry(is_wanted).build().flatten() {
            if entry.file_type().is_some_and(|kind| kind.is_dir()) {
                stamper.far(entry.path());
            } else if entry.depth() > 0 {
                self.files.push(entry.into_path());
            }
        }
        self.files.sort_unstable();
        self.mlir.extend(vendored.try_iter());
        self.mlir.sort_by(|a, b| (a.components().count(), a).cmp(&(b.components().count(), b)));
    }
}

/// A root file, and the include folders that the build gives it.
pub type Command = (PathBuf, Vec<PathBuf>);

/// What LLVM's CMake files list in the first build folder that has such a list.
pub fn compile_commands(root: &Path, stamper: &mut Stamper) -> Vec<Command> {
    let mut folders = [root.to_owned()]
        .into_iter()
        .chain(["*build*", "*build*/*", "out/*"].into_iter().flat_map(|it| below(root, it)));
    let text = folders.find_map(|folder| {
        let path = folder.join(COMPILE_COMMANDS);
        if path.is_file() {
            stamper.near(&path)
        } else {
            stamper.far(&path)
        }
        Some((super::read_text(&path).ok()?, folder))
    });
    let Some((text, folder)) = text else { return Vec::new() };
    let mut commands: Vec<Command> = Vec::new();
    // CMake writes each field on one line, and escapes nothing.
    for (key, value) in text.lines().filter_map(|line| line.trim().split_once(':')) {
        let paths = value.trim().trim_matches('"').split(';').filter(|path| !path.is_empty());
        let mut paths = paths.map(|path| crate::config::resolved(&folder.join(path)));
        match (key, commands.last_mut()) {
            ("filepath", _) => commands.extend(paths.next().map(|file| (file, Vec::new()))),
            ("includes", Some((_, includes))) => includes.extend(paths),
            _ => {}
        }
    }
    commands.sort_by(|a, b| a.0.cmp(&b.0));
    commands.dedup_by(|a, b| a.0 == b.0);
    commands
}

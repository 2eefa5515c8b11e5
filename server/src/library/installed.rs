//! Finding the `.td` files of an installed MLIR.

use std::env;
use std::path::{Path, PathBuf};

/// An include folder is MLIR's if it holds this file.
pub const LANDMARK: &str = "mlir/IR/OpBase.td";

/// Those that decide what is found.
pub const VARIABLES: [&str; 4] = ["MLIR_DIR", "CONDA_PREFIX", "VIRTUAL_ENV", "PATH"];

/// Debian, Fedora, Homebrew, and builds from source.
const SYSTEM_FOLDERS: [&str; 8] = [
    "/usr/lib/llvm-*/include",
    "/usr/lib64/llvm*/include",
    "/opt/homebrew/opt/llvm/include",
    "/opt/homebrew/opt/llvm@*/include",
    "/usr/local/opt/llvm*/include",
    "/home/linuxbrew/.linuxbrew/opt/llvm*/include",
    "/usr/local/include",
    "/usr/include",
];

const IN_ENVIRONMENTS: [&str; 4] =
    ["include", "Library/include", "lib/python*/site-packages/*/include", "Lib/site-packages/*/include"];

pub fn is_mlir(folder: &Path) -> bool {
    folder.join(LANDMARK).is_file()
}

/// The include folder for a checkout at `root` that has none as a submodule.
pub fn mlir_includes(root: &Path) -> Option<PathBuf> {
    let [mlir_dir, conda, venv, path] = VARIABLES.map(|name| env::var_os(name).filter(|value| !value.is_empty()));
    // CMake's `MLIR_DIR` is `PREFIX/lib/cmake/mlir`. A user who sets it wants no other MLIR.
    if let Some(folder) = mlir_dir {
        let folder = std::path::absolute(folder).ok()?;
        return folder.ancestors().take(4).map(|prefix| prefix.join("include")).find(|folder| is_mlir(folder));
    }
    let environments = [conda, venv].into_iter().flatten().map(PathBuf::from).chain([root.join(".venv")]);
    let in_environments =
        environments.flat_map(|prefix| IN_ENVIRONMENTS.into_iter().flat_map(move |pattern| below(&prefix, pattern)));
    let beside_tools = path.iter().flat_map(env::split_paths).filter_map(|folder| {
        let tool = folder.join("mlir-tblgen").with_extension(env::consts::EXE_EXTENSION).canonicalize().ok()?;
        Some(tool.parent()?.with_file_name("include"))
    });
    let in_system = SYSTEM_FOLDERS.into_iter().flat_map(matching);
    let mut folders = below(root, "*/mlir/include").chain(in_environments).chain(beside_tools).chain(in_system);
    folders.find(|folder| is_mlir(folder))
}

pub fn below(folder: &Path, pattern: &str) -> impl Iterator<Item = PathBuf> + use<> {
    matching(&format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy())))
}

/// The highest version comes first.
fn matching(pattern: &str) -> impl Iterator<Item = PathBuf> + use<> {
    glob::glob(pattern).into_iter().flatten().flatten().collect::<Vec<_>>().into_iter().rev()
}

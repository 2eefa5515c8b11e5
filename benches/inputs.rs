//! The files that are timed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;

use crate::{Tools, generated};

pub struct Input {
    pub name: &'static str,
    /// A file, or a folder of them.
    pub path: PathBuf,
    pub uses: Uses,
}

#[derive(Clone, Copy, Default)]
pub struct Uses {
    /// It is too large for an editor, or a folder.
    pub is_only_checked: bool,
    pub has_errors: bool,
    /// `mlir-opt` cannot read its banners.
    pub is_dump: bool,
    /// Only `fir-opt` has its dialects.
    pub is_flang: bool,
    /// It is also previewed on its way from `scf` to LLVM.
    pub is_lowered: bool,
    /// It is ready for translation to LLVM IR.
    pub is_translated: bool,
}

impl Input {
    /// The tool that has its dialects.
    pub fn opt(&self) -> &'static str {
        if self.uses.is_flang { "fir-opt" } else { "mlir-opt" }
    }
}

#[derive(Clone, Copy)]
enum Origin {
    Generated(fn(&mut Rng, f64) -> String),
    /// This many small files.
    Folder(usize),
    Flang,
    /// Flang's LLVM IR with debug information, as `mlir-translate` imports it.
    Imported,
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().into_iter().map(|(name, ..)| name)
}

fn all() -> [(&'static str, Origin, Uses); 13] {
    let plain = Uses::default();
    [
        ("small-file", Origin::Generated(generated::small_file), Uses { is_lowered: true, ..plain }),
        ("lit-test", Origin::Generated(generated::lit_test), plain),
        ("many-functions", Origin::Generated(generated::many_functions), Uses { is_lowered: true, ..plain }),
        ("one-function", Origin::Generated(generated::one_function), plain),
        ("many-loops", Origin::Generated(generated::many_loops), Uses { is_lowered: true, ..plain }),
        ("offload", Origin::Generated(generated::offload), Uses { is_translated: true, ..plain }),
        ("weights", Origin::Generated(generated::weights), plain),
        ("one-line", Origin::Generated(generated::one_line), plain),
        ("many-errors", Origin::Generated(generated::many_errors), Uses { has_errors: true, ..plain }),
        ("imported-llvm", Origin::Imported, plain),
        ("flang-output", Origin::Flang, Uses { is_flang: true, ..plain }),
        ("pass-dump", Origin::Generated(generated::pass_dump), Uses { is_only_checked: true, is_dump: true, ..plain }),
        ("many-files", Origin::Folder(10_000), Uses { is_only_checked: true, ..plain }),
    ]
}

/// Writes the input into `folder`. It is `None` if the tools that make it are not installed.
pub fn make(name: &str, folder: &Path, tools: &Tools, seed: u64, scale: f64) -> Option<Input> {
    let (name, origin, uses) = all().into_iter().find(|(other, ..)| *other == name)?;
    let (mut path, mut rng) = (folder.join(name).with_extension("mlir"), Rng::with_seed(seed));
    let mut compile = |flags: &[&str], output: &Path| {
        fs::write(folder.join("fields.f90"), generated::fortran(&mut rng, scale)).unwrap();
        let mut flang = Command::new(tools.installed("flang")?);
        run(flang.current_dir(folder).args(flags).args(["fields.f90", "-o"]).arg(output));
        Some(())
    };
    match origin {
        Origin::Generated(generate) => fs::write(&path, generate(&mut rng, scale)).unwrap(),
        Origin::Folder(count) => {
            path.set_extension("");
            for number in 0..(count as f64 * scale).ceil() as usize {
                let file = path.join(format!("{}/{number}.mlir", number / 100));
                fs::create_dir_all(file.parent()?).unwrap();
                fs::write(file, generated::small_file(&mut rng, 1.0)).unwrap();
            }
        }
        Origin::Flang => compile(&["-fc1", "-emit-hlfir"], &path)?,
        Origin::Imported => {
            let llvm = path.with_extension("ll");
            compile(&["-g", "-S", "-emit-llvm"], &llvm)?;
            let mut translate = Command::new(tools.installed("mlir-translate")?);
            run(translate.args(["--import-llvm", "--mlir-print-debuginfo"]).arg(llvm).arg("-o").arg(&path));
        }
    }
    Some(Input { name, path, uses })
}

fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

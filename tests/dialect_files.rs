//! A project's own dialects on the command line: finding them, what cannot be read, the cache and exports.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::cli::Ran;
use crate::configuration::checkout;

/// An installation with stand-ins for MLIR's files.
pub const MLIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/mlir");

pub const DIALECT: &str = r#"include "mlir/IR/OpBase.td"
def Toy : Dialect { let name = "toy"; let useDefaultTypePrinterParser = 1; }
"#;
pub const ADD: &str = r#"def AddOp : Op<Toy, "add"> {
  let arguments = (ins I32:$input);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}
"#;
pub const WRONG: &str = "func.func @f(%x: i64) {\n  toy.add %x : i64\n  return\n}\n";
pub const WRONG_TYPE: &str = "must be 32-bit signless integer";
const EXPORT: &str = "mlir-analyzer.dialects";

pub struct Project {
    pub folder: TempDir,
    pub cache: TempDir,
    pub mlir: PathBuf,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = checkout(&[files, &[(".git/HEAD", "")]].concat());
        Self { folder, cache: TempDir::new().unwrap(), mlir: MLIR.into() }
    }

    pub fn toy() -> Self {
        Self::new(&[("include/Toy.td", &format!("{DIALECT}{ADD}")), ("test/a.mlir", WRONG)])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = crate::cli::command(self.folder.path(), arguments);
        command.env("MLIR_DIR", &self.mlir).env("MLIR_ANALYZER_CACHE_DIR", self.cache.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap().replace('\\', "/");
        Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Each finding must hold its words, in order.
    #[track_caller]
    pub fn expect(&self, arguments: &[&str], wanted: &[&str]) {
        let ran = self.run(&[&["check", "--format", "concise"], arguments].concat());
        let found: Vec<_> = ran.out.lines().filter(|line| !line.contains(": note: ")).collect();
        let matches = found.len() == wanted.len() && found.iter().zip(wanted).all(|(line, words)| line.contains(words));
        assert!(matches && ran.status < 2, "wanted {wanted:?}, found {found:#?}\n{}", ran.err);
    }

    #[track_caller]
    pub fn expect_of(&self, text: &str, wanted: &[&str]) {
        self.write("test/a.mlir", text);
        self.expect(&["test/a.mlir"], wanted);
    }

    fn cached(&self, kind: &str) -> Vec<PathBuf> {
        self.cache.path().join(kind).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    /// Runs `check` until the files are old enough for the cache to vouch for them, and it is no longer rewritten.
    pub fn settle(&self) {
        let index = || std::fs::read_to_string(&self.cached("indexes")[0]).unwrap();
        while self.run(&["check", "test/a.mlir"]).status < 2 && index().contains("\n1 ") {}
    }
}

#[test]
fn the_guide_leads_to_a_checked_file() {
    let guide = include_str!("../docs/your-dialect.md").replace("\r\n", "\n");
    let block = |kind: &str| guide.split(&format!("```{kind}\n")).nth(1).unwrap().split("```").next().unwrap();
    let project =
        Project { folder: checkout(&[("Toy.td", block("tablegen")), ("sum.mlir", block("mlir"))]), ..Project::toy() };
    let (command, wanted) = block("console").split_once('\n').unwrap();
    let arguments: Vec<_> = command.split(' ').skip(2).collect();
    let ran = project.run(&arguments);
    assert_eq!((ran.status, &*ran.out), (1, wanted));
    project.write("sum.mlir", block("mlir").replace("i64", "i32"));
    assert_eq!(project.run(&arguments).status, 0);
}

#[test]
fn include_folders_are_worked_out_and_tests_and_ignored_files_are_left_out() {
    let other = DIALECT.replace("\"toy\"", "\"other\"") + ADD;
    let project = Project::new(&[
        ("src/include/toy/Base.td", DIALECT),
        ("lib/Ops.td", &format!("include \"toy/Base.td\"\n{ADD}def Lower : Pass<\"lower-toy\">;")),
        ("test/backend.td", &format!("// RUN: toy-tblgen %s\n{other}")),
        ("old/Other.td", &other),
        ("tools/Options.td", "include \"llvm/Option/OptParser.td\""),
        (".gitignore", "old/"),
    ]);
    project.expect_of(&format!("{WRONG}other.add\n"), &[WRONG_TYPE, "Dialect `other' not found"]);
    assert!(project.run(&["dialects"]).out.contains("1 ops  src/include/toy/Base.td"));
    assert!(project.run(&["passes"]).out.contains("lower-toy"));
}

#[test]
fn check_uses_the_checkout_of_each_file() {
    let (here, there) = (Project::new(&[("a.mlir", WRONG)]), Project::toy());
    here.expect(&["a.mlir", there.path("test/a.mlir").to_str().unwrap()], &["Dialect `toy' not found", WRONG_TYPE]);
}

#[test]
fn flags_go_before_the_configuration_and_that_before_compile_commands() {
    let with = |words: &str| format!("{DIALECT}include \"Words.td\"\n{}", ADD.replace("I32", words));
    let words =
        "def A : TypeConstraint<CPred<\"false\">, \"first\">;\ndef B : TypeConstraint<CPred<\"false\">, \"second\">;";
    let project = Project::new(&[
        ("A.td", &with("A")),
        ("B.td", &with("B")),
        ("build/gen/Words.td", words),
        (".gitignore", "build"),
    ]);
    let listed = format!(
        "--- !FileInfo:\n  filepath: \"{}\"\n  includes: \"/none;{}\"\n",
        project.path("B.td").display(),
        project.path("build/gen").display()
    );
    project.write("build/tablegen_compile_commands.yml", listed);
    project.expect_of(WRONG, &["must be second"]);
    project.write("mlir-analyzer.toml", "[dialects]\ntd = ['A.td']\ninclude = ['build/gen']");
    project.expect(&["test"], &["must be first"]);
    project.expect(&["test", "--td", "B.td"], &["must be second"]);
    project.write("else/Words.td", words.replace("first", "third"));
    project.expect(&["test", "-I", "else"], &["must be third"]);
    project.write("mlir-analyzer.toml", "dialects.td = []");
    project.expect(&["test"], &["Dialect `toy' not found"]);
    let ran = project.run(&["check", "test", "--td", "None.td"]);
    assert!(ran.status == 2 && ran.err.contains("None.td: cannot read it"), "{}", ran.err);
}

#[test]
fn td_files_are_read_as_people_save_them() {
    let (project, text) =
        (Project::toy(), format!("\u{feff}// é\n{DIALECT}{ADD}def Bad : None;").replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        project.write("include/Toy.td", bytes);
        project.expect(&["test"], &["include/Toy.td:8:11: warning", WRONG_TYPE]);
    }
}

#[test]
fn a_record_that_fails_costs_only_itself() {
    let project = Project::toy();
    project.write("include/Toy.td", format!("{DIALECT}def NewOp : Op<Toy, \"new\", [NewerTrait]>;\n{ADD}"));
    let text = format!("toy.new any text\n\"toy.new\"() : () -> ()\ntoy.typo\n// -----\n{WRONG}");
    project.expect_of(&text, &["Toy.td:3:29: warning: cannot read 'NewOp'", "'toy.typo' is unknown", WRONG_TYPE]);
}

#[test]
fn a_file_that_is_not_generated_yet_leaves_unknown_names_unchecked() {
    let project = Project::toy();
    project.write("include/Toy.td", format!("{DIALECT}{ADD}include \"Generated.td\"\ndef X : FromThere;"));
    project.expect_of(&format!("toy.made\n{WRONG}"), &["could not find include file 'Generated.td'", WRONG_TYPE]);
    project.write("include/Generated.td", "class FromThere;");
    project.expect_of("toy.made\n", &["'toy.made' is unknown"]);
}

#[test]
fn without_mlir_there_is_one_warning_and_the_dialect_is_opaque() {
    let mut project = Project::toy();
    project.write("include/Second.td", DIALECT.replace("\"toy\"", "\"second\""));
    project.mlir = project.path("no/mlir/is/here");
    project.expect_of(&format!("second.op !second.type\n{WRONG}"), &["warning: MLIR's own .td files were not found"]);
    assert_eq!(project.run(&["dialects", "export"]).status, 2);
    project.expect(&["test", "-I", &format!("{MLIR}/include")], &[WRONG_TYPE]);
}

#[test]
fn a_submodule_gives_its_includes_and_its_newer_dialects() {
    let mut project = Project::toy();
    project.expect_of("ub.newer\n", &["'ub.newer' is unknown"]);
    for name in ["mlir/IR/OpBase.td", "mlir/Dialect/UB/UBOps.td"] {
        let text = std::fs::read(Path::new(MLIR).join("include").join(name)).unwrap();
        project.write(&format!("third_party/llvm/mlir/include/{name}"), text);
    }
    project.mlir = project.path("no/mlir/is/here");
    project.expect_of(&format!("ub.newer\n{WRONG}"), &[WRONG_TYPE]);
}

#[test]
fn an_own_copy_replaces_a_bundled_dialect_and_an_extension_joins_it() {
    let copy = Project::new(&[("Cf.td", &(DIALECT.replace("\"toy\"", "\"cf\"") + ADD))]);
    copy.expect_of(&(WRONG.replace("toy", "cf") + "// -----\ncf.br\n"), &[WRONG_TYPE, "'cf.br' is unknown"]);
    let more = format!("include \"mlir/Dialect/UB/UBOps.td\"\n{}", ADD.replace("Toy", "UB_Dialect"));
    let extension = Project::new(&[("More.td", &more)]);
    extension.expect_of(&(WRONG.replace("toy", "ub") + "module attributes {ub.a = #ub.poison} {}"), &[WRONG_TYPE]);
}

#[test]
fn an_op_that_two_copies_of_a_dialect_define_goes_unchecked() {
    let project = Project::toy();
    project.write("chapter2/Toy.td", DIALECT.to_owned() + &ADD.replace("I32", "AnyType") + &ADD.replace("dd", "nd"));
    project.expect_of(&format!("{WRONG}// -----\n{}", WRONG.replace("add", "and")), &["is also declared", "'toy.and'"]);
    project.write("test/mlir-analyzer.toml", "dialects.td = ['../include']");
    project.expect_of(WRONG, &[WRONG_TYPE]);
}

#[test]
fn a_configuration_cannot_aim_an_export_at_another_file() {
    let (project, outside) = (Project::toy(), TempDir::new().unwrap());
    for path in [outside.path().join("new"), project.path("test/a.mlir")] {
        let before = std::fs::read(&path).ok();
        project.write("mlir-analyzer.toml", format!("dialects.exported = '{}'", path.display()));
        assert_eq!((project.run(&["dialects", "export"]).status, std::fs::read(&path).ok()), (2, before));
    }
}

#[test]
fn the_cache_is_by_content_and_follows_every_change() {
    let project = Project::toy();
    project.write("far/away/readme", "");
    project.settle();
    let imports = project.cached("imports");
    let twin = Project { cache: project.cache, ..Project::toy() };
    twin.expect(&["test"], &[WRONG_TYPE]);
    assert_eq!(twin.cached("imports"), imports);

    let project = Project { folder: project.folder, cache: TempDir::new().unwrap(), ..twin };
    project.write("test/a.mlir", WRONG.replace("toy", "new"));
    project.settle();
    project.write("far/away/New.td", DIALECT.replace("\"toy\"", "\"new\"") + ADD);
    project.expect(&["test/a.mlir", "--allow-unregistered-dialect"], &[WRONG_TYPE]);
    project.settle();
    project.write("far/away/New.td", DIALECT.replace("\"toy\"", "\"new\"") + &ADD.replace("I32", "AnyType"));
    project.expect(&["test/a.mlir"], &[]);
}

#[test]
fn a_damaged_or_unwritable_cache_goes_unnoticed() {
    let project = Project::toy();
    let damages: [fn(String) -> String; 3] =
        [|text| text[..text.len() / 2].into(), |text| text.replace("32", "64"), |_| "\0".into()];
    for (kind, damage) in ["imports", "indexes"].into_iter().flat_map(|kind| damages.map(|damage| (kind, damage))) {
        project.settle();
        let path = &project.cached(kind)[0];
        std::fs::write(path, damage(std::fs::read_to_string(path).unwrap())).unwrap();
        project.expect(&["test/a.mlir"], &[WRONG_TYPE]);
    }
    std::fs::remove_dir_all(project.cache.path()).unwrap();
    std::fs::write(project.cache.path(), "no folder").unwrap();
    project.expect(&["test/a.mlir"], &[WRONG_TYPE]);
    std::fs::remove_file(project.cache.path()).unwrap();
}

#[test]
fn an_export_needs_no_td_files_and_no_mlir() {
    let mut project = Project::toy();
    assert_eq!(project.run(&["dialects", "export", "--check"]).status, 1);
    assert_eq!(project.run(&["dialects", "export"]).status, 0);
    assert_eq!(project.run(&["dialects", "export", "--check"]).status, 0);
    let exported = std::fs::read_to_string(project.path(EXPORT)).unwrap();
    assert_eq!(Project::toy().run(&["dialects", "export", "-"]).out, exported.replace('\\', "/"));

    project.mlir = project.path("no/mlir/is/here");
    project.expect(&["test"], &[WRONG_TYPE]);
    std::fs::remove_dir_all(project.path("include")).unwrap();
    project.write(EXPORT, exported.replace('\n', "\r\n"));
    project.expect(&["test"], &[WRONG_TYPE]);

    let newer = (exported.replace("format 1", "format 2"), "upgrade mlir-analyzer");
    for (text, words) in [newer, (exported.replace("32", "64"), "damaged"), (exported[..90].into(), "damaged")] {
        project.write(EXPORT, text);
        let ran = project.run(&["check", "test"]);
        assert!(ran.status == 2 && ran.err.contains(EXPORT) && ran.err.contains(words), "{}", ran.err);
    }
}

/// Teams have committed files like this one. Never write it again.
#[test]
fn an_export_of_version_1_is_still_read() {
    let project = Project::new(&[(EXPORT, include_str!("data/version-1.dialects"))]);
    let text = "func.func @f(%x: i64, %m: !toy.matrix<2, 3>) {\n  %0 = toy.add fast %x, %x : i64\n  return\n}\n";
    project.expect_of(text, &[WRONG_TYPE]);
    project.expect_of(&text.replace("i64", "i32"), &[]);
    project.expect_of(&text.replace("i64", "i32").replace("fast", "slow"), &["one of the following enum values"]);
    project.expect_of("func.func private @f(!toy.matrix<2>)", &["expected ','"]);
    assert!(project.run(&["passes"]).out.contains("lower-toy"));
}

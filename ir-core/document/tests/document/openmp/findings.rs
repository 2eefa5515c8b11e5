//! Each file under `tests/translation` must give exactly the findings that its comments name, when it is meant for
//! translation. A comment `// SEVERITY[CODE]: WORDS` is about the next line that is not one.

use document::{Analysis, Settings};
use ir::{Diagnostic, Rule};

use crate::{line_of, toolkit};

pub const FILES: [&str; 4] = [
    include_str!("../../translation/device.mlir"),
    include_str!("../../translation/maps.mlir"),
    include_str!("../../translation/operands.mlir"),
    include_str!("../../translation/unsupported.mlir"),
];

fn findings(text: &str, settings: Settings) -> Vec<Diagnostic> {
    Analysis::new(toolkit(), settings, text).diagnostics()
}

fn translating() -> Settings {
    Settings { translate: true, ..Settings::default() }
}

fn rules(text: &str, settings: Settings) -> Vec<Rule> {
    findings(text, settings).iter().map(|found| found.rule).collect()
}

#[test]
fn files_give_the_findings_that_they_name() {
    let mut faults = Vec::new();
    for text in FILES {
        let mut found = findings(text, translating());
        assert!(found.iter().all(|it| !it.notes.is_empty()), "a finding has no way out: {found:?}");
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        for (index, line) in lines.iter().enumerate() {
            let Some((kind, words)) = line.strip_prefix("// ").and_then(|rest| rest.split_once("]: ")) else {
                continue;
            };
            let at = (index..).find(|&index| !lines[index].starts_with("//")).unwrap() + 1;
            let is_it = |it: &Diagnostic| {
                format!("{:?}[{}", it.severity, it.rule.code()).to_lowercase() == kind
                    && line_of(text, it.range.start) == at
                    && it.message.contains(words)
            };
            match found.iter().position(is_it) {
                Some(position) => drop(found.remove(position)),
                None => faults.push(format!("{}: missing: {line}", index + 1)),
            }
        }
        faults.extend(found.iter().map(|it| format!("{}: unexpected: {it:?}", line_of(text, it.range.start))));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn before_translation_nothing_is_an_error() {
    for found in FILES.map(|text| findings(text, Settings::default())) {
        assert!(!found.is_empty() && !found.iter().any(Diagnostic::is_error), "{found:?}");
    }
}

#[test]
fn before_translation_what_a_pass_removes_is_not_reported() {
    let text = "func.func @f(%n: index) {
      omp.loop { omp.loop_nest (%i) : index = (%n) to (%n) step (%n) { omp.yield } }
      omp.wsloop { omp.loop_nest (%i) : index = (%n) to (%n) step (%n) { omp.yield } }
      omp.workshare { omp.terminator }
      return
    }";
    assert_eq!(rules(text, Settings::default()), []);
    assert_eq!(rules(text, translating()).len(), 4);
}

#[test]
fn a_call_that_filtering_deletes_is_reported_unless_marking_comes_first() {
    let text = "func.func private @work()
      func.func @f() { func.call @work() : () -> ()  omp.target { func.call @work() : () -> ()  omp.terminator } return }";
    let device = || Settings { side: Some(lowering::openmp::Side::Device), ..Settings::default() };
    assert_eq!(rules(text, device()), [Rule::OmpFilteredCall]);
    assert_eq!(rules(text, Settings::default()), []);
    assert_eq!(rules(text, Settings { marks_callees: true, ..device() }), []);
}

#[test]
fn the_host_file_must_exist_at_translation() {
    let module = |path| format!("module attributes {{omp.host_ir_filepath = \"{path}\"}} {{}}");
    let looking = |settings| Settings { is_missing_file: Some(|path| path != "host.bc"), ..settings };
    assert_eq!(rules(&module("gone.bc"), looking(translating())), [Rule::OmpAttribute]);
    assert_eq!(rules(&module("gone.bc"), looking(Settings::default())), []);
    assert_eq!(
        [rules(&module("host.bc"), looking(translating())), rules(&module(""), looking(translating()))],
        [[], []]
    );
}

#[test]
fn an_unknown_map_word_does_not_hide_a_missing_brace() {
    let text = "llvm.func @f(%p: !llvm.ptr) {
  %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(alloc) capture(ByRef) -> !llvm.ptr
  omp.parallel {
    omp.terminator
  llvm.return
}";
    assert!(rules(text, Settings::default()).contains(&Rule::Syntax));
}

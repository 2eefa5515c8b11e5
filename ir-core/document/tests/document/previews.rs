//! Previews that follow edits. They must equal a fresh one, and a run on the whole module.

use document::{Document, PreviewCache, PreviewFindings, Project, Setup};
use fastrand::Rng;
use ir::{Diagnostic, TextRange};
use lowering::Ending;

use crate::{settings, toolkit};

const TO_LLVM: &str = "convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,reconcile-unrealized-casts";

struct Live {
    setup: Setup,
    document: Document,
    cache: PreviewCache,
}

fn new_cache(setup: &Setup) -> PreviewCache {
    PreviewCache::new(&Project::new(toolkit()), setup)
}

impl Live {
    fn new(passes: &str, text: &str) -> Self {
        let pipeline = Project::new(toolkit()).passes().parse(passes).unwrap();
        let setup = Setup { settings: settings(), pipeline: Some(pipeline), ..Setup::default() };
        Self { document: Document::new(toolkit(), settings(), text), cache: new_cache(&setup), setup }
    }

    fn edit(&mut self, range: std::ops::Range<usize>, new: &str) {
        let range = TextRange::at(range.start as u32, range.len());
        self.document.edit(range, new);
        self.cache.edit(range, new.len());
    }

    /// Returns how many pieces ran.
    fn replace(&mut self, old: &str, new: &str) -> usize {
        let start = self.document.text().to_string().find(old).unwrap();
        self.edit(start..start + old.len(), new);
        assert_eq!(self.document.analysis().diagnostics(), []);
        self.check().pieces_run
    }

    fn check(&mut self) -> PreviewFindings {
        let text = self.document.text().to_string();
        let found = self.cache.refresh(self.document.analysis(), &|| false).unwrap();
        let (analysis, mut fresh) = (crate::analyse(&text), new_cache(&self.setup));
        let afresh = fresh.refresh(&analysis, &|| false).unwrap();
        assert_eq!(found, PreviewFindings { pieces_run: found.pieces_run, ..afresh }, "{text}");
        assert!(self.cache.functions().eq(fresh.functions()), "{text}");
        assert_eq!(found.diagnostics, self.of_whole_modules(&analysis), "{text}");
        found
    }

    fn of_whole_modules(&self, analysis: &document::Analysis) -> Vec<Diagnostic> {
        let (pipeline, mut all) = (self.cache.pipeline(), Vec::new());
        for section in analysis.sound_sections() {
            let preview = document::preview(analysis, section, pipeline, &|| false).unwrap();
            for leftover in preview.leftovers(false).into_iter().filter(|_| preview.ending == Ending::Finished) {
                let mut hint = preview.explain(section.cx(), pipeline, leftover);
                hint.ranges_mut().for_each(|range| *range = range.moved(section.start));
                all.push(hint);
            }
            for generic in [false, true] {
                if let Some(printed) = document::print_in_pieces(analysis, section, pipeline, generic, &|| false) {
                    assert_eq!(printed, document::print_preview(analysis, section, &preview, None, generic).unwrap());
                }
            }
            all.extend(preview.diagnostics);
        }
        all.sort();
        all.dedup();
        all
    }
}

fn functions(count: usize) -> String {
    let function = |n| {
        format!(
            "func.func @f{n}(%a: index) -> index {{\n  %k{n} = arith.constant {n} : index\n  \
             %b = arith.addi %a, %k{n} : index\n  %c = func.call @shared(%b) : (index) -> index\n  return %c : index\n}}\n"
        )
    };
    let shared = "func.func @shared(%s: index) -> index {\n  return %s : index\n}\n";
    format!("!unused = i8\nmodule attributes {{a.b}} {{\n{shared}{}}}\n", (0..count).map(function).collect::<String>())
}

#[test]
fn an_edit_runs_only_the_functions_that_can_tell() {
    let mut live = Live::new(TO_LLVM, &functions(30));
    assert_eq!(live.check().pieces_run, 31);
    assert_eq!(live.replace("constant 17 :", "constant 170 :"), 1);
    assert_eq!(live.replace("  return %s", "  %t = arith.muli %s, %s : index\n  return %t"), 1);
    assert_eq!(live.replace("!unused", "// A comment.\n!unused"), 0);
    assert_eq!(live.replace("(%s: index) -> index", "(%s: index) -> index attributes {llvm.bareptr}"), 31);
    assert_eq!(live.replace("a.b", "dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>"), 31);
}

#[test]
fn pieces_declare_runtime_functions_once_and_in_mlirs_order() {
    let text = "func.func @a(%m: memref<2xi8>) { memref.dealloc %m : memref<2xi8>\n return }
        func.func @b(%m: memref<*xi8>) -> memref<*xi8> { return %m : memref<*xi8> }
        func.func @c(%m: memref<*xi8>) attributes {llvm.emit_c_interface} {
          %0 = memref.alloc() : memref<2xi8>
          memref.copy %m, %m : memref<*xi8> to memref<*xi8>
          memref.dealloc %0 : memref<2xi8>
          return
        }";
    for passes in ["convert-func-to-llvm,finalize-memref-to-llvm", "finalize-memref-to-llvm", "convert-to-llvm"] {
        let mut live = Live::new(passes, text);
        live.check();
        let analysis = live.document.analysis();
        let printed =
            document::print_in_pieces(analysis, &analysis.sections()[0], live.cache.pipeline(), false, &|| false)
                .unwrap();
        assert_eq!(printed.text.matches("llvm.func @").count(), if passes.starts_with("finalize") { 3 } else { 7 });
    }
}

#[test]
fn generic_form_is_printed_in_pieces_and_numbered_across_them() {
    let mut live = Live::new(TO_LLVM, &functions(300));
    live.check();
    let analysis = live.document.analysis();
    assert!(
        document::print_in_pieces(analysis, &analysis.sections()[0], live.cache.pipeline(), true, &|| false).is_some()
    );
}

#[test]
fn a_passing_error_costs_only_the_edited_function() {
    let mut live = Live::new(TO_LLVM, &functions(30));
    live.check();
    let at = live.document.text().to_string().find("%k9 :").unwrap();
    live.edit(at..at + 3, "%k");
    assert_eq!(live.check(), PreviewFindings::default());
    assert_eq!(live.replace("%k :", "%k9 :"), 1);
}

#[test]
fn a_cancelled_refresh_loses_no_edit() {
    let mut live = Live::new("convert-arith-to-llvm", &functions(3));
    live.check();
    let at = live.document.text().to_string().find("  %k1").unwrap();
    live.edit(at..at, "  %new = arith.muli %a, %a : index\n");
    assert!(live.cache.refresh(live.document.analysis(), &|| true).is_err());
    assert_eq!(live.check().pieces_run, 1);
}

/// Fixed texts, each followed by one of its choices, which random edits exchange.
const MODULE: &[(&str, &[&str])] = &[
    ("!t = ", &["index", "i32", "tensor<2xf32>"]),
    ("\nmodule ", &["", "attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}"]),
    (" {\n", &["", "func.func private @puts(i32)", "llvm.func @malloc(i8)", "func.func private @assert_msg()"]),
    ("\nfunc.func private @callee(memref<4xf32>", &["", ", tensor<f32>"]),
    (") ", &["", "attributes {llvm.bareptr}", "attributes {llvm.emit_c_interface}"]),
    (
        "\nfunc.func @caller(%m: memref<4xf32>, %t: tensor<f32>) {\n",
        &["", "call @callee(%m) : (memref<4xf32>) -> ()", "call @callee(%m, %t) : (memref<4xf32>, tensor<f32>) -> ()"],
    ),
    (
        "\nreturn\n}\n",
        &["", "// between", "func.func private @_mlir_ciface_callee()", "%top = arith.constant 1 : index"],
    ),
    (
        "\nfunc.func @branch(%x: !t, %c: i1) -> !t {\n",
        &["", "cf.assert %c, \"no\"", "%y = arith.select %c, %x, %x : !t", "%"],
    ),
    (
        "\ncf.br ^next(%x : !t)\n^next(%z: !t):\nreturn %z : !t\n}\nfunc.func @other(%i: i32, %c: i1) {\n",
        &[
            "",
            "cf.assert %c, \"other\"",
            "%f = arith.sitofp %i : i32 to f8E5M2",
            "%j = arith.index_cast %i : i32 to index\n\"my.use\"(%j) : (index) -> ()",
        ],
    ),
    ("\nreturn\n}\n", &["", "func.func @u(%u: memref<*xf32>) -> memref<*xf32> { return %u : memref<*xf32> }"]),
    ("\n}\n", &["", "// -----\nfunc.func @g(%i: index) { return }\nfunc.func private @h(index)"]),
];

#[test]
fn random_edits_equal_a_fresh_preview_and_one_of_the_whole_module() {
    let pipelines = [TO_LLVM, "convert-func-to-llvm", "convert-cf-to-llvm,func.func(convert-arith-to-llvm)"];
    let (mut errors, mut hints) = (0, 0);
    for seed in 0..12 {
        let (mut random, mut chosen) = (Rng::with_seed(seed), vec![0; MODULE.len()]);
        let text: String = MODULE.iter().flat_map(|(text, choices)| [*text, choices[0]]).collect();
        let mut live = Live::new(pipelines[seed as usize % 3], &text);
        for _ in 0..60 {
            let slot = random.usize(..MODULE.len());
            let before =
                MODULE.iter().zip(&chosen).take(slot).map(|((text, choices), &n)| text.len() + choices[n].len());
            let (start, choices) = (before.sum::<usize>() + MODULE[slot].0.len(), MODULE[slot].1);
            let old = std::mem::replace(&mut chosen[slot], random.usize(..choices.len()) * random.usize(..2));
            live.edit(start..start + choices[old].len(), choices[chosen[slot]]);
            if random.bool() {
                let found = live.check().diagnostics;
                errors += usize::from(found.iter().any(Diagnostic::is_error));
                hints += usize::from(found.iter().any(|found| !found.is_error()));
            }
        }
    }
    assert!(errors > 20 && hints > 20, "{errors} previews had errors, and {hints} had hints");
}

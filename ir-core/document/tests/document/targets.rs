//! What is fuzzed: blindly by `fuzz.rs`, and under libFuzzer by the crate `fuzz`.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use dialects::Toolkit;
use document::{Analysis, Document, PreviewCache, Project, RunLines, Settings, Setup};
use fastrand::Rng;
use ir::{DialectSource, TextRange};
use lowering::Pipeline;
use ods::FormatRule;
use ropey::Rope;
use syntax::PrintOptions;
use tablegen::Source;

use crate::common::{settings, toolkit};
use crate::mutation::{mutated, random_edit};
use crate::state::assert_equals_fresh;

pub struct Target {
    /// The first inputs, given the sections of the fixtures.
    pub samples: fn(Vec<String>) -> Vec<String>,
    pub mutate: fn(&mut Rng, &str) -> String,
    /// Panics on a fault.
    pub run: fn(&str),
}

pub const TOY: &str = include_str!("toy.td");
pub const TOY_USE: &str = include_str!("toy.mlir");

static PROJECT: LazyLock<Project> = LazyLock::new(|| Project::new(toolkit()));

pub fn sections(files: Vec<PathBuf>) -> Vec<String> {
    let files = files.into_iter().map(|path| std::fs::read_to_string(path).unwrap());
    files.flat_map(|text| text.split("// -----").map(str::to_owned).collect::<Vec<_>>()).collect()
}

pub fn analyse_whole(toolkit: Arc<Toolkit>, text: &str) -> Analysis {
    Analysis::new(toolkit, Settings { keep_payloads: true, ..settings() }, text)
}

fn printed(analysis: &Analysis, generic: bool) -> Vec<String> {
    let options = PrintOptions { generic, ..PrintOptions::default() };
    let print = |it: &document::Section| {
        syntax::print(it.cx(), &analysis.toolkit().syntax, it.ir(), it.ir().top_module(), options).ok()
    };
    analysis.sound_sections().filter_map(print).collect()
}

fn check_and_print(toolkit: Arc<Toolkit>, text: &str) {
    let analysis = analyse_whole(toolkit, text);
    let _ = [false, true].map(|generic| printed(&analysis, generic));
}

/// The generic form lets through to the verifiers what no custom parser would.
fn in_both_forms(sections: Vec<String>) -> Vec<String> {
    let generic = |text: &String| printed(&analyse_whole(toolkit(), text), true);
    sections.iter().flat_map(generic).chain(sections.iter().cloned()).collect()
}

pub const MLIR: Target = Target {
    samples: in_both_forms,
    mutate: mutated,
    run: |text| {
        check_and_print(toolkit(), text);
        if text.contains("omp.") {
            Analysis::new(toolkit(), Settings { translate: true, ..settings() }, text).diagnostics();
        }
    },
};

pub const PREVIEWS: Target = Target {
    samples: |sections| {
        let is_changed = |text: &String| {
            let analysis = analyse_whole(toolkit(), text);
            let (source, previews) = (printed(&analysis, true), previews(&analysis));
            previews.iter().any(|preview| !source.contains(preview))
        };
        sections.into_iter().filter(is_changed).collect()
    },
    mutate: mutated,
    run: |text| drop(previews(&analyse_whole(toolkit(), text))),
};

/// Runs passes as `preview` does and as the editor does.
fn previews(analysis: &Analysis) -> Vec<String> {
    static PIPELINES: LazyLock<[Pipeline; 3]> = LazyLock::new(|| {
        [
            "lower-affine,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts",
            "omp-generic-loop-conversion,omp-mark-declare-target,omp-function-filtering,convert-scf-to-openmp,\
             convert-openmp-to-llvm",
            "finalize-memref-to-llvm{use-aligned-alloc index-bitwidth=32},convert-math-to-llvm,convert-complex-to-llvm,\
             convert-func-to-llvm{use-bare-ptr-memref-call-conv},convert-arith-to-llvm,convert-cf-to-llvm",
        ]
        .map(|passes| PROJECT.passes().parse(passes).unwrap())
    });
    let mut texts = Vec::new();
    for section in analysis.sound_sections() {
        for pipeline in &*PIPELINES {
            let preview = document::preview(analysis, section, pipeline, &|| false).unwrap();
            texts.extend(document::print_preview(analysis, section, &preview, None, true).map(|it| it.text));
        }
    }
    let setup = Setup { pipeline: Some(PIPELINES[0].clone()), translates_result: true, ..Setup::default() };
    PreviewCache::new(&PROJECT, &setup).refresh(analysis, &|| false).unwrap();
    texts
}

pub const RUN_LINES: Target = Target {
    samples: |_| include_str!("lit_tests.txt").split("\n\n").map(str::to_owned).collect(),
    mutate: mutated,
    run: |text| {
        let (lines, rope) = (RunLines::new(text), Rope::from_str(text));
        let setup = PROJECT.setup_for(&lines);
        let analysis = Analysis::new(toolkit(), setup.settings, text);
        let mut found = analysis.unexpected(&rope, analysis.diagnostics());
        found.extend(lines.placed(&setup.warnings));
        let mut ranges: Vec<_> = PROJECT.shown(&rope, found).iter().map(|found| found.range).collect();
        for (offset, _) in text.match_indices(['=', '[']) {
            ranges.extend(lines.mention_at(offset as u32).map(|mention| mention.range));
            analysis.file_check().variable_at(offset as u32 + 1);
        }
        assert!(ranges.iter().all(|range| text.get(range.bytes()).is_some()), "{ranges:?}");
    },
};

/// The dialect that a `.td` text defines, beside the bundled ones.
pub fn toolkit_with(text: &str) -> Arc<Toolkit> {
    let prelude = || Source::new("prelude.td", include_str!("../../../ods/tests/import/prelude.td"));
    let output = tablegen::read(Source::new("toy.td", text), &[], &mut |_| Some(prelude()));
    let dialects = ods::import(&[&output.records], ods::Origins::Keep).dialects.into_iter();
    Toolkit::with_dialects(dialects.map(|it| (it.spec.name.clone(), Arc::new(it) as Arc<dyn DialectSource>)))
}

pub const TABLEGEN: Target = Target {
    samples: |_| vec![TOY.to_owned()],
    mutate: mutated,
    run: |text| check_and_print(toolkit_with(text), TOY_USE),
};

/// An input is one C++ snippet, which is put in each place where ODS has any.
pub const SNIPPETS: Target = Target {
    samples: |_| {
        let literals = TOY.split("[{").skip(1).map(|rest| rest.split("}]").next().unwrap().to_owned());
        literals.filter(|literal| !literal.contains('`') && !literal.contains("attr-dict")).collect()
    },
    mutate: mutated,
    run: |snippet| {
        let toolkit = toolkit_with(&include_str!("snippet.td").replace("SNIPPET", snippet));
        check_and_print(toolkit, include_str!("snippet.mlir"));
    },
};

/// An input is the name of a bundled op, type or attribute, a line with a format for it, and then IR.
pub const FORMATS: Target = Target {
    samples: |sections| {
        let (toolkit, mut samples) = (toolkit(), std::collections::BTreeMap::new());
        let mut texts = in_both_forms(sections);
        texts.retain(|text| analyse_whole(toolkit.clone(), text).sound_sections().count() > 0);
        texts.sort_by_key(String::len);
        for text in &texts {
            for name in text.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).filter(|it| it.contains('.')) {
                let (registry, def) = (&toolkit.registry, ir::DefName::new(name));
                let of_def = || registry.type_def(def).or(registry.attr_def(def))?.format.clone();
                let format = registry.op_named(name).and_then(|op| op.spec.format.clone()).or_else(of_def);
                let sample = format.map(|format| format!("{name}\n{}\n{text}", format.replace('\n', " ")));
                samples.entry((name, text.contains("\"builtin.module\""))).or_insert(sample);
            }
        }
        samples.into_values().flatten().collect()
    },
    mutate: |rng, input| match input.splitn(3, '\n').collect::<Vec<_>>()[..] {
        [name, format, text] => format!("{name}\n{}\n{text}", mutated(rng, format).replace('\n', " ")),
        _ => input.to_owned(),
    },
    run: |input| {
        let [name, format, text] = input.splitn(3, '\n').collect::<Vec<_>>()[..] else { return };
        let (names, format) = (vec![name.to_owned()], format.to_owned());
        let (ops, types, attributes) = (names.clone(), names.clone(), names);
        let rules = Arc::from([FormatRule { ops, types, attributes, format, ..FormatRule::default() }]);
        let (bundled, dialect) = (toolkit(), name.split('.').next().unwrap());
        let source = bundled.registry.dialect(dialect).map(|it| ods::with_formats(it.source.clone(), &rules));
        check_and_print(Toolkit::with_dialects(source.map(|source| (dialect.to_owned(), source))), text);
    },
};

/// In an input, `␀old␀new␀` is an edit. All are made from left to right, and then undone in the same order.
pub const EDITS: Target = Target {
    samples: |sections| sections,
    mutate: |rng, input| {
        let mut parts: Vec<String> = input.split('\0').map(str::to_owned).collect();
        let kept = rng.choice(parts.iter_mut().step_by(3)).unwrap();
        let (range, new) = random_edit(rng, kept);
        kept.replace_range(range.bytes(), &format!("\0{}\0{new}\0", &kept[range.bytes()]));
        parts.join("\0")
    },
    run: |input| {
        let parts: Vec<&str> = input.split('\0').collect();
        let text: String = parts.chunks(3).flat_map(|parts| parts.iter().take(2).copied()).collect();
        let mut document = Document::new(toolkit(), Settings::default(), &text);
        for (from, to) in [(1, 2), (2, 1)] {
            let mut at = 0;
            for parts in parts.chunks_exact(3).take(8) {
                at += parts[0].len();
                document.edit(TextRange::at(at as u32, parts[from].len()), parts[to]);
                assert_equals_fresh(&document, &|| format!("{:?} to {:?} at {at}", parts[from], parts[to]));
                at += parts[to].len();
            }
        }
    },
};

//! Running a pipeline on a snippet.

use std::sync::{Arc, LazyLock};

use dialects::Toolkit;
use document::{Analysis, Settings};
use ir::{Context, Diagnostic, Ir, OpId, TextRange, ValueId, View};
use lowering::{Ending, Passes, Pipeline, Preview};

static TOOLKIT: LazyLock<Arc<Toolkit>> = LazyLock::new(Toolkit::bundled);
pub static PASSES: LazyLock<Passes> = LazyLock::new(|| Passes::new(ods::bundled_passes()));

pub struct Run {
    text: String,
    analysis: Analysis,
    pub pipeline: Pipeline,
    pub preview: Preview,
}

pub fn analyse(text: &str) -> Analysis {
    Analysis::new(TOOLKIT.clone(), Settings { allow_unregistered_dialects: true, ..Settings::default() }, text)
}

pub fn run(pipeline: &str, text: &str) -> Run {
    run_with(&PASSES, pipeline, text)
}

pub fn run_with(passes: &Passes, pipeline: &str, text: &str) -> Run {
    let (analysis, pipeline) = (analyse(text), passes.parse(pipeline).unwrap());
    assert_eq!(analysis.diagnostics(), []);
    let preview = document::preview(&analysis, &analysis.sections()[0], &pipeline, &|| false).unwrap();
    Run { text: text.into(), analysis, pipeline, preview }
}

/// Asserts that the pipeline succeeds, and gives the ops that `expected` lists in the form of [`Run::ops`].
#[track_caller]
pub fn check(pipeline: &str, text: &str, expected: &str) {
    run(pipeline, text).assert_ops(expected);
}

impl Run {
    pub fn cx(&self) -> &Context {
        self.analysis.sections()[0].cx()
    }

    pub fn source(&self) -> &Ir {
        self.analysis.sections()[0].ir()
    }

    pub fn text_at(&self, range: TextRange) -> &str {
        &self.text[range.bytes()]
    }

    /// The text that a diagnostic points at, its message and its notes, a line each.
    pub fn show(&self, diagnostic: &Diagnostic) -> String {
        let notes = diagnostic.notes.iter().map(|note| format!("\n  {}", note.message));
        format!("{}: {}{}", self.text_at(diagnostic.range), diagnostic.message, notes.collect::<String>())
    }

    pub fn errors(&self) -> Vec<String> {
        self.preview.diagnostics.iter().map(|error| self.show(error)).collect()
    }

    #[track_caller]
    pub fn assert_ops(&self, expected: &str) {
        assert_eq!((self.preview.ending, self.errors()), (Ending::Finished, vec![]));
        let expected: Vec<&str> = expected.trim().lines().map(str::trim).collect();
        assert_eq!(self.ops(&self.preview.ir).join("\n"), expected.join("\n"));
    }

    /// A line per op and per block with arguments. Values are numbered in layout order; a constant shows its value.
    pub fn ops(&self, ir: &Ir) -> Vec<String> {
        let (cx, view) = (self.cx(), View::new(self.cx(), ir));
        let ops: Vec<OpId> = ir.walk(ir.top_module()).skip(1).collect();
        let arguments =
            |op: OpId| ir[op].parent().filter(|_| ir[op].previous().is_none()).map_or(&[][..], |b| ir[b].arguments());
        let values: Vec<ValueId> =
            ops.iter().flat_map(|&op| arguments(op).iter().chain(ir[op].results())).copied().collect();
        let number = |value: ValueId| values.iter().position(|&other| other == value).unwrap();
        let typed = |list: &[ValueId]| {
            list.iter()
                .map(|&value| format!("%{}: {}", number(value), ir[value].ty.show(cx)))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let mut lines = Vec::new();
        for &id in &ops {
            lines.extend(Some(arguments(id)).filter(|list| !list.is_empty()).map(|list| format!("^({})", typed(list))));
            let op = view.op(id);
            let mut line = op.name_text().replace("builtin.unrealized_conversion_", "");
            line.extend(op.symbol_name().map(|name| format!(" @{name}")));
            line.extend(op.operands().map(|operand| format!(" %{}", number(operand.id))));
            line.extend(
                op.result_at(0).and_then(|result| result.constant()).map(|value| format!(" ({})", value.show(cx))),
            );
            line.extend(op.result_at(0).map(|_| format!(" -> {}", typed(ir[id].results()))));
            lines.push(line);
        }
        lines
    }
}

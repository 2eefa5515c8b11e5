//! How an op will be lowered, as a lens on each kernel and as a part of an op's hover.

use dialects::omp::Obstacle;
use document::Document;
use ir::{OpId, View};
use lowering::openmp::{self, KernelMode};

use crate::ide::code::Code;
use crate::ide::{Lens, LensAction};

pub fn kernel_lenses(document: &Document) -> Vec<Lens> {
    let (analysis, mut lenses) = (document.analysis(), Vec::new());
    for section in analysis.sections() {
        let code = Code::new(document, section);
        let view = View::new(code.cx, code.ir);
        lenses.extend(section.kernels().filter_map(|target| {
            view.clear_doubt();
            let kernel = openmp::describe(view.op(target), analysis.settings().openmp())?.kernel?;
            // The shape of a kernel whose constructs did not parse is a guess.
            (!view.is_unsure()).then(|| Lens {
                range: code.in_file(code.ir.name_range(target)),
                title: headline(code, kernel),
                tooltip: Some(kernel.mode.summary().into()),
                action: kernel.obstacle.map(|obstacle| LensAction::Show(code.in_file(obstacle.op.range()))),
            })
        }));
    }
    lenses
}

/// Paragraphs about an op. There are none for an op of another dialect.
pub fn about_lowering(document: &Document, code: Code<'_>, op: OpId) -> Vec<String> {
    let view = View::new(code.cx, code.ir);
    let described = openmp::describe(view.op(op), document.analysis().settings().openmp());
    let Some(lowering) = described.filter(|_| !view.is_unsure()) else { return Vec::new() };
    let (side, treatment, handler) = (lowering.side.name(), lowering.treatment.name(), lowering.handler);
    let fate = format!("On the {side}: {treatment}, by the handler {}. It becomes {}.", handler.name, handler.summary);
    let mode =
        lowering.kernel.map(|kernel| format!("{}. In this mode, {}.", headline(code, kernel), kernel.mode.summary()));
    [fate].into_iter().chain(mode).collect()
}

fn headline(code: Code<'_>, kernel: KernelMode<'_>) -> String {
    let cause = kernel.obstacle.map(|Obstacle { op, reason }| {
        format!(", as {} on line {} {reason}", op.name(), code.line_number(op.range().start))
    });
    format!("Kernel mode: {}{}", kernel.mode.name(), cause.unwrap_or_default())
}

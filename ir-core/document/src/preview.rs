//! Running a pipeline on the sections of a file.

use ir::{Diagnostic, Severity};
use lowering::{Cancelled, Ending, Pipeline, Preview};

use crate::{Analysis, Section};

/// Previews a section that has no error. The preview's diagnostics count from the start of the file.
pub fn preview(
    analysis: &Analysis,
    section: &Section,
    pipeline: &Pipeline,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Preview, Cancelled> {
    let verify = |ir: &ir::Ir| analysis.toolkit().verifier.verify_all(section.cx(), ir);
    let mut preview = pipeline.run(section.cx(), section.ir(), &verify, is_cancelled)?;
    let ranges = preview.diagnostics.iter_mut().flat_map(Diagnostic::ranges_mut);
    ranges.for_each(|range| *range = range.moved(section.start));
    Ok(preview)
}

/// What the pipeline reports, beyond the analysis. As in MLIR, no pass runs on a section that has an error. Ops that
/// we cannot read are no fault of the file, so the first of them only says why there is no preview.
pub fn preview_diagnostics(
    analysis: &Analysis,
    pipeline: &Pipeline,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Vec<Diagnostic>, Cancelled> {
    let errors = analysis.diagnostics().into_iter().filter(Diagnostic::is_error);
    let spoilt: Vec<u32> = errors.map(|error| analysis.section_at(error.range.start).start).collect();
    let mut found = Vec::new();
    for section in analysis.sections().iter().filter(|section| spoilt.binary_search(&section.start).is_err()) {
        let preview = preview(analysis, section, pipeline, is_cancelled)?;
        match preview.ending {
            Ending::Refused => {
                found.extend(preview.diagnostics.into_iter().take(1).map(|it| it.with_severity(Severity::Info)));
            }
            _ => found.extend(preview.diagnostics),
        }
    }
    found.sort();
    Ok(found)
}

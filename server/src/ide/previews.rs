//! What the editor shows of a conversion preview. Unlike other features, these run on the preview thread.

use document::{Analysis, CastMark, Document, Fate, IsCancelled, PreviewCache, PrintedPreview, Section, print_preview};
use ir::TextRange;
use lowering::{Cancelled, Ending, Pipeline, Preview};

use super::code::{Code, shortened};
use super::hover::{escaped, fenced};
use super::{InlayHint, InlayKind, Lens};

const LONGEST_LABEL: usize = 32;
const LONGEST_LINE: usize = 200;
const LONGEST_TOOLTIP: usize = 1000;

pub fn lenses(cache: &PreviewCache) -> impl Iterator<Item = Lens> {
    let name = |step: usize| &cache.pipeline().steps[step].name;
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    cache.functions().filter_map(move |function| {
        let (converted, casts) = (counted(function.converted, "op"), counted(function.casts, "cast"));
        let counts = format!("{converted} converted, {} left, {casts}", function.left);
        let title = match function.ending {
            Ending::Refused | Ending::NotPreviewed(0) => return None,
            Ending::Finished => counts,
            Ending::NotPreviewed(step) => format!("{counts} before {}", name(step)),
            Ending::Failed(step) => format!("{} fails here", name(step)),
        };
        Some(Lens { range: function.name_range, title, tooltip: None, action: None })
    })
}

pub fn cast_hint(cast: CastMark) -> InlayHint {
    InlayHint {
        offset: cast.range.end,
        label: format!("cast to {}", shortened(cast.to, LONGEST_LABEL)),
        kind: InlayKind::Cast,
        tooltip: Some(shortened(cast.explanation, LONGEST_TOOLTIP)),
    }
}

/// The name of the op that a cursor is on.
pub fn op_name_at(document: &Document, offset: u32) -> Option<TextRange> {
    let (code, offset) = Code::at(document, offset);
    Some(code.ir.name_range(code.ir.op_at(offset)?)).filter(|name| name.touches(offset)).map(|name| code.in_file(name))
}

/// The paragraphs that follow the rest of an op's hover.
pub fn describe(fate: Fate, markdown: bool) -> String {
    let prose = |text: &str| format!("\n\n{}", if markdown { escaped(text) } else { text.into() });
    let lines = fate.products.iter().map(|line| shortened(line, LONGEST_LINE));
    let more = (fate.more_products > 0).then(|| format!("// and {} more", fate.more_products));
    let code = lines.chain(more).collect::<Vec<_>>().join("\n");
    let outcome = match code.is_empty() {
        _ if fate.stays => prose("The pipeline does not convert it."),
        true => prose("The pipeline folds or erases it, and no op takes its place."),
        false => {
            let code = if markdown { fenced(&code) } else { code };
            format!("{}\n\n{code}", prose(&format!("After {} it is:", fate.passes.join(", "))))
        }
    };
    fate.causes.iter().fold(outcome, |text, cause| text + &prose(&format!("Note: {cause}.")))
}

/// The IR after as many steps of a pipeline as can be shown.
#[derive(Default)]
pub struct Staged {
    pub step: usize,
    pub printed: PrintedPreview,
    /// Why the text is not that of all the steps, or lacks a section.
    pub stopped: Option<String>,
    /// Whether only an external tool could go further.
    pub is_beyond_us: bool,
}

/// Of the function in this range, or else of the file.
pub fn staged(
    analysis: &Analysis,
    pipeline: &Pipeline,
    function: Option<TextRange>,
    generic: bool,
    is_cancelled: IsCancelled<'_>,
) -> Result<Staged, Cancelled> {
    let sound: Vec<u32> = analysis.sound_sections().map(|section| section.start).collect();
    let is_asked = |section: &&Section| function.is_none_or(|it| analysis.section_at(it.start).start == section.start);
    let mut staged = Staged { step: pipeline.steps.len(), ..Staged::default() };
    'again: loop {
        let prefix = pipeline.prefix(staged.step);
        staged.printed = PrintedPreview::default();
        for (number, section) in analysis.sections().iter().filter(is_asked).enumerate() {
            staged.printed.text += if number > 0 { "// -----\n" } else { "" };
            if sound.binary_search(&section.start).is_err() {
                staged.stopped.get_or_insert_with(|| "no pass runs on a section that has an error".into());
                continue;
            } else if staged.printed.text.len() > syntax::most_printed(section.start) {
                staged.stopped = Some(syntax::TooLarge.to_string());
                break;
            } else if function.is_none()
                && let Some(printed) = document::print_in_pieces(analysis, section, &prefix, generic, is_cancelled)
            {
                staged.printed.append(printed);
                continue;
            }
            let preview = match function {
                Some(range) => analysis.preview_function(range, &prefix, is_cancelled)?,
                None => document::preview(analysis, section, &prefix, is_cancelled)?,
            };
            if let Some((step, why)) = obstacle(&preview, pipeline) {
                (staged.step, staged.stopped) = (step, Some(why));
                staged.is_beyond_us = !matches!(preview.ending, Ending::Failed(_));
                continue 'again;
            }
            match print_preview(analysis, section, &preview, function, generic) {
                Ok(printed) => staged.printed.append(printed),
                Err(why) => (staged.stopped, staged.is_beyond_us) = (Some(why), true),
            }
        }
        return Ok(staged);
    }
}

/// The first step whose IR cannot be shown, and why.
fn obstacle(preview: &Preview, pipeline: &Pipeline) -> Option<(usize, String)> {
    let name = |step: usize| &pipeline.steps[step].name;
    match (preview.ending, preview.opaque_step()) {
        (_, Some((step, _))) => {
            Some((step, format!("an opaque rule of {} does not tell what IR it makes", name(step))))
        }
        (Ending::Failed(step), _) => {
            let error = preview.diagnostics.get(step.checked_sub(1).map_or(0, |it| preview.steps[it].diagnostics_end));
            Some((step, format!("{} fails: {}", name(step), error.map_or("", |error| &error.message))))
        }
        (Ending::NotPreviewed(step), _) => Some((step, format!("'{}' cannot be previewed", name(step)))),
        (Ending::Finished | Ending::Refused, _) => None,
    }
}

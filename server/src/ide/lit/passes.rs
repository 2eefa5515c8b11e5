//! Completion and hover for the passes and options on a RUN line.

use document::{PassMention, PassPart, Project, RunLines};
use ir::spec::{ParamKind, PassOption, PassSpec};

use crate::ide::hover::Hover;
use crate::ide::{Completion, CompletionKind, Completions};

/// The flags of `mlir-opt` that tests have beside passes.
const TEST_FLAGS: [&str; 7] = [
    "allow-unregistered-dialect",
    "mlir-print-debuginfo",
    "mlir-print-local-scope",
    "mlir-print-op-generic",
    "pass-pipeline",
    "split-input-file",
    "verify-diagnostics",
];

/// All that fit are offered, and the editor narrows them down.
pub fn completions(project: &Project, run_lines: &RunLines, offset: u32) -> Option<Completions> {
    let PassMention { part, range, .. } = run_lines.mention_at(offset)?;
    let (passes, item) = (project.passes(), Completion::new);
    let mut items: Vec<Completion> = match &part {
        PassPart::Flag | PassPart::Pass => {
            let flags = TEST_FLAGS.iter().filter(|_| part == PassPart::Flag);
            let specs = passes.specs().map(|spec| item(&spec.name, CompletionKind::Op, runs_on(spec)));
            specs.chain(flags.map(|flag| item(flag, CompletionKind::Attribute, None))).collect()
        }
        PassPart::Option { pass } => {
            let options = passes.spec(pass)?.options.iter();
            options.map(|option| item(&option.name, CompletionKind::Attribute, Some(value_of(option)))).collect()
        }
        PassPart::Value { pass, option } => {
            let values = choices(&option_of(passes.spec(pass)?, option)?.kind);
            values.into_iter().map(|value| item(value, CompletionKind::Attribute, None)).collect()
        }
    };
    items.sort_by(|left, right| left.text.cmp(&right.text));
    Some(Completions { range, items })
}

pub fn hover(project: &Project, run_lines: &RunLines, offset: u32) -> Option<Hover> {
    let PassMention { part, name, range } = run_lines.mention_at(offset)?;
    let (passes, line) = (project.passes(), |option: &PassOption| format!("{}={}", option.name, value_of(option)));
    let (code, prose) = match &part {
        PassPart::Flag | PassPart::Pass => {
            let spec = passes.spec(&name)?;
            let code = spec.options.iter().fold(name.clone(), |code, option| code + "\n  " + &line(option));
            let documentation = spec.origin.iter().flat_map(|origin| [&origin.summary, &origin.description]);
            let is_previewed = passes.previewed().any(|(previewed, _)| previewed == name);
            let prose = documentation.filter(|text| !text.is_empty()).cloned();
            let prose = prose.chain([format!("A pass {}.", runs_on(spec).as_deref().unwrap_or("on any op"))]);
            (
                code,
                prose.chain(is_previewed.then(|| "It is previewed, so its errors show in this file.".into())).collect(),
            )
        }
        PassPart::Option { pass } | PassPart::Value { pass, .. } => {
            let name = if let PassPart::Value { option, .. } = &part { option } else { &name };
            (line(option_of(passes.spec(pass)?, name)?), vec![format!("An option of {pass}.")])
        }
    };
    Some(Hover::new(range, code, prose))
}

fn runs_on(spec: &PassSpec) -> Option<String> {
    spec.anchor.as_ref().map(|anchor| format!("on {anchor}"))
}

fn option_of<'a>(spec: &'a PassSpec, name: &str) -> Option<&'a PassOption> {
    spec.options.iter().find(|option| option.name == name)
}

fn choices(kind: &ParamKind) -> Vec<&str> {
    match kind {
        ParamKind::Bool => vec!["true", "false"],
        ParamKind::Enum(spec) => spec.cases.iter().map(|case| case.keyword.as_str()).collect(),
        _ => Vec::new(),
    }
}

/// `<true|false> (default: false)`.
fn value_of(option: &PassOption) -> String {
    let kind = match &option.kind {
        ParamKind::Bool | ParamKind::Enum(_) => choices(&option.kind).join("|"),
        ParamKind::Int { .. } => "integer".into(),
        ParamKind::Array(_) => "list".into(),
        _ => "value".into(),
    };
    let default = option.default.iter().filter(|default| !default.is_empty());
    default.fold(format!("<{kind}>"), |text, default| format!("{text} (default: {default})"))
}

//! The arguments that the tool gets. A pipeline comes from a checkout, so it may name passes and nothing else.

use lowering::{Pipeline, Step};

use super::Halt;

/// Passes that load code, write files, start programs, or run passes that the pipeline does not show.
const UNSAFE_PASSES: [&str; 12] = [
    "plugin",
    "snapshot",
    "to-binary",
    "transform-interpreter",
    "transform-preload",
    "lower-to-nvvm",
    "lower-to-xevm",
    "sparsifier",
    "reduction-pass",
    "reduction-tree",
    "reproducer",
    "log-actions",
];

/// Words in the names of options that take a file, a program or a pipeline.
const UNSAFE_OPTIONS: [&str; 22] = [
    "command",
    "dir",
    "directory",
    "dump",
    "file",
    "filename",
    "files",
    "folder",
    "lib",
    "libraries",
    "library",
    "libs",
    "opts",
    "out",
    "output",
    "path",
    "paths",
    "pipeline",
    "pipelines",
    "plugin",
    "tool",
    "toolkit",
];

/// The error says what is not passed on. To leave that out and run the rest would be a guess.
pub(super) fn check(pipeline: &Pipeline) -> Result<(), String> {
    match pipeline.steps.iter().find(|step| !is_safe(step)) {
        Some(step) => Err(format!("'{step}' could load code or use files, so it is not given to the external tool")),
        None => Ok(()),
    }
}

fn is_safe(step: &Step) -> bool {
    let has_only = |text: &str, more: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || more.contains(c));
    let is_safe_option = |option: &str| {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        has_only(name, "-_")
            && !name.split(['-', '_']).any(|word| UNSAFE_OPTIONS.contains(&&*word.to_ascii_lowercase()))
            && has_only(value, "-_+,.")
            && !value.contains("..")
    };
    has_only(&step.name, "-_")
        && !UNSAFE_PASSES.iter().any(|part| step.name.contains(part))
        && step.anchors.iter().all(|anchor| has_only(anchor, "._"))
        && step.written_options.split_whitespace().all(is_safe_option)
}

/// Only flags nest a pass on functions by themselves, but a flag may be any option of the tool. So flags are used if
/// the tool lists all of them as passes. Otherwise everything goes into one `--pass-pipeline`, where only passes exist.
pub(super) fn passes(
    pipeline: &Pipeline,
    list_passes: impl FnOnce() -> Result<String, Halt>,
) -> Result<Vec<String>, Halt> {
    if pipeline.steps.iter().all(|step| step.anchors.is_empty()) {
        let listing = list_passes()?;
        // The options of a pass are indented further.
        let listed: Vec<&str> =
            listing.lines().filter_map(|line| line.strip_prefix("  --")?.split(' ').next()).collect();
        if pipeline.steps.iter().all(|step| listed.contains(&&*step.name)) {
            return Ok(pipeline.steps.iter().map(Step::flag).collect());
        }
    }
    Ok(vec![format!("--pass-pipeline=builtin.module({pipeline})")])
}

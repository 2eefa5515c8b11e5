//! `passes`: the registry of passes, and which of them can be previewed.

use clap::Args;
use serde_json::json;

use super::{Failure, Format, Status, output};
use crate::config::Workspace;

#[derive(Args)]
pub struct PassesArgs {
    /// How the result is written
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(workspace: Workspace, args: PassesArgs) -> Result<Status, Failure> {
    let project = workspace.project_for(None)?;
    let passes = project.passes();
    let mut specs: Vec<_> = passes.specs().collect();
    specs.sort_unstable_by_key(|spec| &spec.name);
    let rows = specs.into_iter().map(|spec| {
        let options: Vec<&str> = spec.options.iter().map(|option| option.name.as_str()).collect();
        (spec, options, passes.previewed().any(|(name, _)| name == spec.name))
    });
    output::to_stdout(|out| {
        if args.format == Format::Json {
            let row = |(spec, options, previewed): (&ir::spec::PassSpec, _, _)| {
                let (name, anchor) = (&spec.name, &spec.anchor);
                json!({"name": name, "anchor": anchor, "options": options, "previewed": previewed})
            };
            return output::json(out, &rows.map(row).collect::<Vec<_>>());
        }
        for (spec, options, is_previewed) in rows {
            let options = if options.is_empty() { String::new() } else { format!("{{{}}}", options.join(" ")) };
            let anchor = spec.anchor.as_ref().map_or(String::new(), |anchor| format!(" on {anchor}"));
            writeln!(out, "{}{options}{anchor}{}", spec.name, if is_previewed { " [previewed]" } else { "" })?;
        }
        Ok(())
    })?;
    Ok(Status::Clean)
}

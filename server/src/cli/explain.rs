//! `explain`: what a rule means, an example and the way out, as Markdown.
//!
//! Each rule has a section in one of the files of `rules/`. Tests run its example.

use std::io::{self, Write};

use clap::Args;
use ir::Rule;

use super::{Failure, Status, output};
use crate::config::RuleCode;

const SOURCES: [&str; 3] = [
    include_str!("../../rules/ir.md"),
    include_str!("../../rules/passes.md"),
    include_str!("../../rules/translation.md"),
];

#[derive(Args)]
pub struct ExplainArgs {
    /// A rule's code, such as undefined-value. Without one, the rules are listed
    code: Option<String>,
}

pub fn run(args: ExplainArgs) -> Result<Status, Failure> {
    let rule = args.code.map(RuleCode::try_from).transpose()?;
    output::to_stdout(|out| match rule {
        Some(RuleCode(rule)) => write_rule(out, rule),
        None => Rule::ALL.iter().try_for_each(|&rule| write_row(out, rule)),
    })?;
    Ok(Status::Clean)
}

fn severity(rule: Rule) -> String {
    format!("{:?}", rule.default_severity()).to_lowercase()
}

fn write_row(out: &mut dyn Write, rule: Rule) -> io::Result<()> {
    writeln!(out, "{:<28}{:<9}{}", rule.code(), severity(rule), rule.summary())
}

fn write_rule(out: &mut dyn Write, rule: Rule) -> io::Result<()> {
    let heading = format!("## {}", rule.code());
    writeln!(out, "{heading}\n\n{} Default severity: {}.", rule.summary(), severity(rule))?;
    let lines = SOURCES.iter().flat_map(|source| source.lines()).skip_while(|line| *line != heading).skip(1);
    let body: Vec<&str> = lines.take_while(|line| !line.starts_with("## ")).collect();
    writeln!(out, "{}", body.join("\n").trim_end())
}

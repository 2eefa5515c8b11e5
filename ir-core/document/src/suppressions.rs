//! `// mlir-analyzer: allow(rule, rule)`, which holds for its own line, or for the next if it has a line to itself.

use ir::Diagnostic;
use ropey::Rope;

use crate::text_between;

/// Only this much of the end of a line is read, as a line may hold megabytes.
const LONGEST_COMMENT: usize = 512;

pub(crate) fn is_suppressed(text: &Rope, diagnostic: &Diagnostic) -> bool {
    let line = text.byte_to_line(text.len_bytes().min(diagnostic.range.start as usize));
    let allows = |line: usize, stands_alone: bool| {
        let (start, end) = (text.line_to_byte(line), text.line_to_byte(line + 1));
        let tail = text_between(text, start.max(end.saturating_sub(LONGEST_COMMENT)) as u32, end as u32);
        let (before, comment) = tail.split_once("mlir-analyzer:")?;
        let code = before.trim_end().strip_suffix("//")?;
        let (rules, _) = comment.trim_start().strip_prefix("allow(")?.split_once(')')?;
        Some(
            (!stands_alone || code.trim().is_empty())
                && rules.split(',').any(|rule| rule.trim() == diagnostic.rule.code()),
        )
    };
    allows(line, false) == Some(true) || (line > 0 && allows(line - 1, true) == Some(true))
}

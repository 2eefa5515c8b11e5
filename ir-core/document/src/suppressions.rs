//! `// mlir-analyzer: allow(rule, rule)`, which holds for its own line, or for the next if it has a line to itself.

use ir::{Diagnostic, TextRange};

use crate::Lines;

/// Only this much of the end of a line is read, as a line may hold megabytes.
const LONGEST_COMMENT: u32 = 512;

pub(crate) fn is_suppressed(lines: &mut Lines<'_>, diagnostic: &Diagnostic) -> bool {
    let own = lines.around(diagnostic.range.start);
    let above = own.start.checked_sub(1).map(|line_break| lines.around(line_break));
    let allows = |line: TextRange, stands_alone: bool| {
        let tail = lines.text(TextRange::new(line.start.max(line.end.saturating_sub(LONGEST_COMMENT)), line.end));
        let (before, comment) = tail.contains('/').then(|| tail.split_once("mlir-analyzer:"))??;
        let code = before.trim_end().strip_suffix("//")?;
        let (rules, _) = comment.trim_start().strip_prefix("allow(")?.split_once(')')?;
        Some(
            (!stands_alone || code.trim().is_empty())
                && rules.split(',').any(|rule| rule.trim() == diagnostic.rule.code()),
        )
    };
    allows(own, false) == Some(true) || above.and_then(|above| allows(above, true)) == Some(true)
}

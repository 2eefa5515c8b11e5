//! Diagnostics for people: each with the line that it is about.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use ir::{Diagnostic, Severity, TextRange};

use super::{Source, severity_name};

/// How many characters of a line are kept on either side of a place. A line may hold megabytes of weights.
const REACH: usize = 200;

pub fn render(source: &Source<'_>, diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info | Severity::Hint => Level::INFO.with_name(severity_name(diagnostic.severity)),
    };
    let title = level.clone().primary_title(&diagnostic.message).id(diagnostic.rule.code());
    let mut groups = with_excerpt(Group::with_title(title), level, source, diagnostic.range);
    for note in &diagnostic.notes {
        // Unlike a secondary title, a primary one has its control characters replaced.
        let group = Group::with_title(Level::NOTE.primary_title(&note.message));
        match note.range {
            Some(range) => groups.extend(with_excerpt(group, Level::NOTE, source, range)),
            None => groups.push(group),
        }
    }
    renderer.render(&groups)
}

fn with_excerpt<'a>(group: Group<'a>, level: Level<'a>, source: &'a Source<'_>, range: TextRange) -> Vec<Group<'a>> {
    let (number, column) = source.line_and_column(range.start);
    let (number, before) = (number as usize, column as usize - 1);
    let first = before.saturating_sub(REACH);
    let characters = source.text.line(number - 1).chars_at(first).take(before - first + REACH);
    let excerpt: String = characters.take_while(|c| !matches!(c, '\n' | '\r')).collect();
    let start = excerpt.char_indices().nth(before - first).map_or(excerpt.len(), |(offset, _)| offset);
    let end = excerpt.floor_char_boundary(start + range.len() as usize);
    let snippet = Snippet::source(excerpt).line_start(number).annotation(AnnotationKind::Primary.span(start..end));
    let path = crate::stderr::printable(source.name);
    if first == 0 {
        return vec![group.element(snippet.path(path))];
    }
    // The renderer would count the column from where the line was cut.
    let origin = Origin::path(path).line(number).char_column(before + 1);
    vec![group.element(origin), Group::with_level(level).element(snippet)]
}

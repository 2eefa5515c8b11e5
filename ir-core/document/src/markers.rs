//! The `// -----` lines and dump banners that split a file into sections.

use ir::TextRange;

const MARKER: &str = "// -----";
pub(crate) const BANNER: &str = "// -----// IR Dump ";
const MOST_INDENT: usize = 64;
pub(crate) const LONGEST_MARKER: usize = 32;

/// How far behind the start of a line the text can decide whether it is a marker, and of which kind.
pub(crate) const REACH: u32 = (MOST_INDENT + LONGEST_MARKER + 1) as u32;

/// Where a file is split.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Split {
    /// At `// -----` lines and dump banners.
    #[default]
    Usual,
    /// At lines that start with this comment.
    At(String),
    Never,
}

impl Split {
    /// The starts of the marker lines, other than a first line. A longer row of dashes is only a comment.
    pub(crate) fn section_starts(&self, text: &str) -> impl Iterator<Item = u32> {
        let (marker, text) = match self {
            Split::Usual => (MARKER, text.as_bytes()),
            Split::At(marker) => (marker.as_str(), text.as_bytes()),
            Split::Never => (MARKER, &[][..]),
        };
        crate::search::find_all(text, marker).into_iter().filter_map(move |at| {
            let blanks = text[..at].iter().rev().take(MOST_INDENT).take_while(|byte| matches!(byte, b' ' | b'\t'));
            let start = at - blanks.count();
            let starts_line = matches!(text[..start].last(), Some(b'\n' | b'\r'));
            (starts_line && text.get(at + marker.len()) != Some(&b'-')).then_some(start as u32)
        })
    }

    /// From marker to marker, without gaps. There is at least one.
    pub(crate) fn parts(&self, text: &str) -> Vec<TextRange> {
        let bounds: Vec<u32> = [0].into_iter().chain(self.section_starts(text)).chain([text.len() as u32]).collect();
        bounds.windows(2).map(|bounds| TextRange::new(bounds[0], bounds[1])).collect()
    }

    /// Whether the section that starts with `text` is a dump.
    pub(crate) fn is_banner(&self, text: &str) -> bool {
        *self == Split::Usual && text.trim_start_matches('\u{feff}').starts_with(BANNER)
    }
}

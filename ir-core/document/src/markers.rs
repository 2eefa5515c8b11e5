//! The `// -----` lines and dump banners that split a file into sections.

const MARKER: &[u8] = b"// -----";
const MOST_INDENT: usize = 64;

/// How far behind the start of a line the text can decide whether it is a marker.
pub(crate) const REACH: u32 = (MOST_INDENT + MARKER.len() + 1) as u32;

/// The starts of the marker lines, other than a first line. A longer row of dashes is only a comment.
pub(crate) fn section_starts(text: &str) -> impl Iterator<Item = u32> {
    let text = text.as_bytes();
    memchr::memmem::find_iter(text, MARKER).filter_map(|at| {
        let indent = text[..at].iter().rev().take(MOST_INDENT).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let starts_line = matches!(text[..at - indent].last(), Some(b'\n' | b'\r'));
        (starts_line && text.get(at + MARKER.len()) != Some(&b'-')).then_some((at - indent) as u32)
    })
}

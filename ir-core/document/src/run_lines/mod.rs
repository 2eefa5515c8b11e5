//! The `// RUN:` lines of a lit test. They are read, never run.

mod command;

use std::ops::Range;

pub(crate) use command::Command;
use ir::TextRange;
use ropey::Rope;

const MARKER: &[u8] = b"RUN:";
/// How far before a marker its `//` may be, and how much of the line behind it is read.
const BEFORE: usize = 32;
const BEHIND: usize = 4096;
/// Later markers are not read, so that no file makes every keystroke slow.
const MOST_LINES: usize = 256;

/// It follows edits by looking only at the text around them.
#[derive(Debug, PartialEq, Eq)]
pub struct RunLines {
    /// Where each marker is, in order, whether or not it starts a comment.
    markers: Vec<usize>,
    /// What is behind those that do.
    lines: Vec<String>,
}

impl RunLines {
    pub fn new(text: &str) -> Self {
        let markers: Vec<usize> = memchr::memmem::find_iter(text.as_bytes(), MARKER).collect();
        let lines = read_lines(&markers, |range| text.as_bytes()[range.start..range.end.min(text.len())].to_vec());
        Self { markers, lines }
    }

    /// Follows an edit that put `inserted` bytes in place of `range`, and left `text`. Returns whether a line changed.
    pub fn edit(&mut self, text: &Rope, range: TextRange, inserted: usize) -> bool {
        let (start, end) = (range.start as usize, range.end as usize);
        let is_near = |&marker: &usize| start <= marker + BEHIND && marker <= end + BEFORE;
        let was_near = self.markers.iter().take(MOST_LINES).any(is_near);

        // Only a marker that overlaps the edit can come or go.
        let from = start.saturating_sub(MARKER.len() - 1);
        let around = bytes(text, from..start + inserted + MARKER.len() - 1);
        let found: Vec<usize> = memchr::memmem::find_iter(&around, MARKER).map(|offset| from + offset).collect();
        let [first, last] = [from, end].map(|bound| self.markers.partition_point(|&marker| marker < bound));
        self.markers[last..].iter_mut().for_each(|marker| *marker = *marker - end + start + inserted);
        let is_new = !found.is_empty();
        self.markers.splice(first..last, found);

        if !was_near && !is_new {
            return false;
        }
        let lines = read_lines(&self.markers, |range| bytes(text, range));
        std::mem::replace(&mut self.lines, lines) != self.lines
    }

    /// A line that ends in a backslash goes on in the next.
    pub(crate) fn commands(&self) -> impl Iterator<Item = Command> {
        self.lines.chunk_by(|line, _| line.ends_with('\\')).flat_map(|lines| {
            let parts: Vec<&str> = lines.iter().map(|line| line.strip_suffix('\\').unwrap_or(line)).collect();
            Command::split(&parts.join(" "))
        })
    }
}

fn read_lines(markers: &[usize], bytes: impl Fn(Range<usize>) -> Vec<u8>) -> Vec<String> {
    let read = |&marker: &usize| {
        let before = bytes(marker.saturating_sub(BEFORE)..marker);
        let last = before.iter().rposition(|byte| !matches!(byte, b' ' | b'\t'))?;
        before[..=last].ends_with(b"//").then(|| {
            let behind = bytes(marker + MARKER.len()..marker + BEHIND);
            String::from_utf8_lossy(&behind[..syntax::lexer::end_of_line(&behind, 0)]).trim().to_owned()
        })
    };
    markers.iter().take(MOST_LINES).filter_map(read).collect()
}

/// The range may split characters and reach past the end.
fn bytes(text: &Rope, range: Range<usize>) -> Vec<u8> {
    let (chunks, first, ..) = text.chunks_at_byte(range.start);
    let mut bytes = Vec::new();
    for chunk in chunks {
        bytes.extend_from_slice(chunk.as_bytes());
        if first + bytes.len() >= range.end {
            break;
        }
    }
    bytes.truncate(range.end - first);
    bytes.drain(..bytes.len().min(range.start - first));
    bytes
}

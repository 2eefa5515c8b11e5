//! The text of a file that defines dialects or configures us, and places in it.

use std::path::Path;

use ir::TextRange;
use ropey::str_utils::line_to_byte_idx;

/// It is in UTF-8 or what its byte order mark says. Every line break becomes `\n`.
pub fn read_text(path: &Path) -> std::io::Result<String> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    } else if metadata.len() > tablegen::limits::SOURCE_BYTES as u64 {
        let limit = tablegen::limits::SOURCE_BYTES >> 20;
        return Err(std::io::Error::other(format!("it is larger than the limit of {limit} MiB")));
    }
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Both count from 1, and the column counts bytes. The text may have changed since they were taken.
pub fn word_at(text: &str, line: u32, column: u32) -> TextRange {
    let before = line_to_byte_idx(text, line.saturating_sub(1) as usize);
    let start = text.floor_char_boundary(before + column.saturating_sub(1) as usize);
    let rest = &text[start..];
    TextRange::at(start as u32, rest.find(|c: char| c.is_whitespace() || ":;,<>()[]".contains(c)).unwrap_or(rest.len()))
}

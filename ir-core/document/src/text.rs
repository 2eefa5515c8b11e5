//! Reading a rope by byte offsets. Most answers lie in one chunk, and then cost one walk down the tree.

use ir::TextRange;
use ropey::Rope;

/// The start of the character at `offset`, or the end of the text.
pub fn character_start(text: &Rope, offset: u32) -> u32 {
    let (chunk, start, ..) = text.chunk_at_byte(text.len_bytes().min(offset as usize));
    (start + chunk.floor_char_boundary(offset as usize - start)) as u32
}

/// A copy of a part of the text. Its ends are moved back to the starts of their characters.
pub fn text_between(text: &Rope, start: u32, end: u32) -> String {
    let (mut at, end) = (start as usize, text.len_bytes().min(end as usize));
    let mut copy = String::with_capacity(end.saturating_sub(at));
    while at < end {
        let (chunk, first, ..) = text.chunk_at_byte(at);
        copy += &chunk[chunk.floor_char_boundary(at - first)..chunk.floor_char_boundary(end - first)];
        at = first + chunk.len();
    }
    copy
}

/// With its line break.
pub fn line_around(text: &Rope, offset: u32) -> TextRange {
    let (chunk, first, ..) = text.chunk_at_byte(offset as usize);
    let (before, after) = chunk.as_bytes().split_at(offset as usize - first);
    let start = memchr::memrchr2(b'\n', b'\r', before).filter(|&at| before[at] == b'\n').map(|at| first + at + 1);
    let end = memchr::memchr2(b'\n', b'\r', after).map(|at| (at, &after[at..])).and_then(|(at, rest)| match rest {
        [b'\n', ..] => Some(offset as usize + at + 1),
        [_, b'\n', ..] => Some(offset as usize + at + 2),
        _ => None,
    });
    let of_line = |further: usize| text.line_to_byte(text.byte_to_line(offset as usize) + further);
    TextRange::new(start.unwrap_or_else(|| of_line(0)) as u32, end.unwrap_or_else(|| of_line(1)) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_ways_agree_with_the_rope() {
        let text = Rope::from_str(&format!("a\nb\r\n\n\ré😀\r\r\n{}\n", "é".repeat(700)).repeat(3));
        let floor = |offset: usize| text.char_to_byte(text.byte_to_char(offset.min(text.len_bytes())));
        for offset in 0..=text.len_bytes() {
            let (line, at) = (text.byte_to_line(offset), offset as u32);
            assert_eq!(line_around(&text, at).bytes(), text.line_to_byte(line)..text.line_to_byte(line + 1));
            assert_eq!(character_start(&text, at + 1) as usize, floor(offset + 1));
            assert_eq!(text_between(&text, at, at + 1501), text.byte_slice(floor(offset)..floor(offset + 1501)));
        }
    }
}

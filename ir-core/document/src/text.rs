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
    let mut copy = String::new();
    push_text(&mut copy, text, start, end);
    copy
}

pub(crate) fn push_text(copy: &mut String, text: &Rope, start: u32, end: u32) {
    let (mut at, end) = (start as usize, text.len_bytes().min(end as usize));
    copy.reserve(end.saturating_sub(at));
    while at < end {
        let (chunk, first, ..) = text.chunk_at_byte(at);
        *copy += &chunk[chunk.floor_char_boundary(at - first)..chunk.floor_char_boundary(end - first)];
        at = first + chunk.len();
    }
}

/// With its line break.
pub fn line_around(text: &Rope, offset: u32) -> TextRange {
    crate::Lines::new(text).around(offset)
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

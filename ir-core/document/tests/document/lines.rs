//! [`Lines`] against the rope's own answers.

use document::Lines;
use fastrand::Rng;
use ir::TextRange;
use ropey::Rope;

#[test]
fn lines_are_those_of_the_rope_in_any_order() {
    let mut rng = Rng::with_seed(0);
    let long = "x".repeat(1500);
    let parts = ["\n", "\r", "\r\n", "é😀", "some text", "some text", &long];
    for count in [0, 1, 200] {
        let text = Rope::from_str(&(0..count).map(|_| rng.choice(parts).unwrap()).collect::<String>());
        let (mut lines, end) = (Lines::new(&text), text.len_bytes());
        for offset in (0..=end).chain((0..1000).map(|_| rng.usize(..=end))) {
            let number = text.byte_to_line(offset);
            let line = TextRange::new(text.line_to_byte(number) as u32, text.line_to_byte(number + 1) as u32);
            assert_eq!((lines.around(offset as u32), lines.number(offset as u32)), (line, number), "at {offset}");
            assert!(lines.at_hand(line).is_none_or(|found| found == text.line(number)));
        }
    }
}

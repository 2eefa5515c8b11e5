//! Seeded random changes to a text. `SEEDS=100..2000` tries more. The tests of the binary use this too.

use fastrand::Rng;
use ir::TextRange;

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "{", "}", "(", ")", "<", ">", "[", "]", "\"", "%", "@", "^", "#", "!", ":", ",", "=", " ", "\n", "\r", "", "", "",
    "//", "\n// -----\n", "-", "%a", "%0", "i32", "}\n", "module {\n", "é😀", "^bb1:\n", " loc(#l)",
    "\n#l = loc(\"a\")\n", "\n%a = \"demo.value\"() : () -> i32\n", "\nfunc.func @f() {\n", "\nother.op %a {\n",
    "\n!t = i32\n", "{-#",
];

/// What a word is replaced with to reach the corners of verifiers.
#[rustfmt::skip]
const NUMBERS: &[&str] = &["0", "1", "2", "-1", "-2", "255", "2147483647", "4294967296", "9223372036854775807", "-9223372036854775808", "?"];
#[rustfmt::skip]
const TYPES: &[&str] = &[
    "i0", "i1", "i128", "si8", "index", "f16", "none", "complex<f32>", "tuple<>", "() -> ()", "!llvm.ptr", "tensor<f32>",
    "tensor<*xf32>", "tensor<0x?xi8>", "memref<*xf32>", "memref<f32>", "vector<f32>", "vector<[4]x2xi1>", "!demo.t",
];

pub fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("SEEDS").unwrap_or_else(|_| "0..40".to_owned());
    let (from, to) = range.split_once("..").unwrap();
    from.parse().unwrap()..to.parse().unwrap()
}

pub fn random_edit(rng: &mut Rng, text: &str) -> (TextRange, String) {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let words: Vec<&str> = text.split_inclusive(|c: char| !c.is_alphanumeric() && !"%@^#!_.".contains(c)).collect();
    let range_of = |part: &str| TextRange::at((part.as_ptr() as usize - text.as_ptr() as usize) as u32, part.len());
    let mut pick = |parts: &[&str]| rng.choice(parts).map_or(TextRange::default(), |part| range_of(part));
    let (line, other_line, word, other_word) = (pick(&lines), pick(&lines), pick(&words), pick(&words));
    match rng.u32(..8) {
        0 => (line, String::new()),
        1 => (TextRange::empty(line.start), text[other_line.bytes()].to_owned()),
        2 => (word, text[other_word.bytes()].to_owned()),
        3 => {
            // Another name of the same kind keeps the syntax whole, which is what tests names and checks.
            let sigil = rng.choice(['%', '%', '%', '@', '^', '#']).unwrap();
            let names = words.iter().filter(|word| word.starts_with(sigil));
            let names: Vec<&str> = names.map(|word| word.trim_end_matches(|c: char| !c.is_alphanumeric())).collect();
            let mut name = || rng.choice(&names).map_or(TextRange::default(), |name| range_of(name));
            (name(), text[name().bytes()].to_owned())
        }
        _ => {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + rng.choice([0, 0, 1, 5, 80]).unwrap());
            (TextRange::new(start as u32, end as u32), rng.choice(FRAGMENTS).unwrap().to_string())
        }
    }
}

/// The text with a few mistakes. Most keep its syntax whole, as parsers stop the others early.
pub fn mutated(rng: &mut Rng, text: &str) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..=3) {
        let starts = |is_start: fn(&str) -> bool| {
            let behind_gap = text.match_indices([' ', '<', '[', '(', 'x']).map(|(at, _)| at + 1);
            behind_gap.filter(|&at| is_start(&text[at..])).collect::<Vec<_>>()
        };
        let (starts, choices) = match rng.u8(..3) {
            0 => (starts(|rest| rest.starts_with(|c: char| c.is_ascii_digit())), NUMBERS),
            1 => (starts(|rest| ["i1", "i3", "i6", "f3", "f6", "index"].iter().any(|it| rest.starts_with(it))), TYPES),
            _ => (Vec::new(), FRAGMENTS),
        };
        let Some(start) = rng.choice(starts) else {
            let (range, new) = random_edit(rng, &text);
            text.replace_range(range.bytes(), &new);
            continue;
        };
        let is_part = |c: char| c.is_ascii_digit() || (choices == TYPES && c.is_ascii_alphabetic());
        let end = text[start..].find(|c| !is_part(c)).map_or(text.len(), |length| start + length);
        let (old, new) = (text[start..end].to_owned(), rng.choice(choices).unwrap());
        if choices == TYPES && rng.bool() {
            text = text.replace(&old, new);
        } else {
            text.replace_range(start..end, new);
        }
    }
    text
}

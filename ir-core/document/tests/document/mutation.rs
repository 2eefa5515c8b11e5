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
    for _ in 0..rng.choice([1, 1, 2, 3]).unwrap() {
        if let Some(changed) = rng.bool().then(|| with_changed_list(rng, &text)).flatten() {
            text = changed;
            continue;
        }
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

/// The bounds of the items in the brackets that open at `start`: that bracket, the commas and the closing one.
fn list_at(text: &str, start: usize) -> Option<Vec<usize>> {
    let (mut bounds, mut depth) = (vec![start], 0);
    for (at, byte) in text.bytes().enumerate().skip(start) {
        match byte {
            b'>' if text[..at].ends_with('-') => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            b',' if depth == 1 => bounds.push(at),
            _ => {}
        }
        if depth == 0 {
            bounds.push(at);
            return Some(bounds);
        }
    }
    None
}

fn with_changed_list(rng: &mut Rng, text: &str) -> Option<String> {
    let opens: Vec<usize> = text.match_indices(['(', '[', '{', '<']).map(|(at, _)| at).collect();
    let with_name = |open: usize| {
        let start = text[..open].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "!#._".contains(c)).len();
        Some(&text[start..=*list_at(text, open)?.last()?])
    };
    let (open, kind, index) = (*rng.choice(&opens)?, rng.u8(..6), rng.usize(..60));
    let changed = |text: &str, open: usize| {
        let bounds = list_at(text, open)?;
        let mut items: Vec<&str> = bounds.windows(2).map(|pair| &text[pair[0] + 1..pair[1]]).collect();
        let index = index % items.len();
        match kind {
            0 => items.clear(),
            1 => items.insert(index, items[index]),
            2 => items.swap(0, index),
            _ => drop(items.remove(index)),
        }
        Some(format!("{}{}{}", &text[..=open], items.join(","), &text[*bounds.last()?..]))
    };
    match kind {
        // A type is changed everywhere, or its values would no longer fit their uses.
        4 => Some(text.replace(with_name(open)?, rng.choice(TYPES)?)),
        5 => Some(text.replace(with_name(open)?, with_name(*rng.choice(&opens)?)?)),
        // In generic form, the types of the operands change with them.
        _ if text[..open].ends_with('"') => changed(&changed(text, open + text[open..].find(" : (")? + 3)?, open),
        _ => changed(text, open),
    }
}

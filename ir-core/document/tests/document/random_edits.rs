//! Seeded random edits, each compared with a fresh analysis.

use document::{Document, Settings};
use fastrand::Rng;
use ir::TextRange;

use crate::mutation::{random_edit, seeds};
use crate::state::assert_equals_fresh;
use crate::{fixtures, toolkit};

#[test]
fn an_edited_document_equals_a_fresh_one() {
    let files: Vec<String> = fixtures::files().iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let live = include_str!("../fixtures/core/live.mlir");
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let sections: Vec<&str> = rng.choice(&files).unwrap().split("// -----").collect();
        let text = if seed % 2 == 0 { live } else { rng.choice(sections).unwrap() };
        edit_at_random(&mut rng, seed, text, Settings::default());
    }
}

#[test]
fn an_op_in_a_region_without_braces_follows_edits() {
    let text = r#"spirv.module Logical GLSL450 {
  spirv.SpecConstant @k = 2 : i32
  spirv.func @f() -> i32 "None" {
    %a = spirv.Constant 1 : i32
    %b = spirv.mlir.referenceof @k : i32
    %c = spirv.SpecConstantOperation wraps "spirv.IAdd"(%a, %b) : (i32, i32) -> i32
    %d = spirv.SpecConstantOperation wraps "spirv.Not"(%c) : (i32) -> i32
    spirv.ReturnValue %d : i32
  }
  spirv.EntryPoint "Vertex" @f
}
"#;
    seeds().for_each(|seed| edit_at_random(&mut Rng::with_seed(seed), seed, text, Settings::default()));
}

#[test]
fn names_that_many_regions_share_follow_edits() {
    fn region(rng: &mut Rng, depth: usize) -> String {
        let op = |_| {
            let [result, operand, argument] = [(); 3].map(|()| ["%a", "%b", "%c", "%d"][rng.usize(..4)]);
            let (indent, inner) = ("  ".repeat(depth), if depth < 4 { rng.u8(..5) } else { 4 });
            let text = match inner {
                0 => format!("\"x.op\"({operand}) ({{\n{}{indent}}}) : (i8) -> i8", region(rng, depth + 1)),
                1 => format!("x.op {argument} = {operand} {{\n{}{indent}}}", region(rng, depth + 1)),
                2 => {
                    let body = region(rng, depth + 1);
                    format!("\"x.op\"() ({{\n{indent}^bb0({argument}: i8):\n{body}{indent}}}) : () -> i8")
                }
                _ => format!("arith.addi {operand}, {argument} : i8"),
            };
            format!("{indent}{result} = {text}\n")
        };
        (0..3).map(op).collect()
    }
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let text = format!("func.func @f() {{\n{}  return\n}}\n", region(&mut rng, 1));
        edit_at_random(&mut rng, seed, &text, Settings::default());
    }
}

/// An edit within a line that has a brace, which is mostly a header or the end of a region.
fn edit_beside_a_region(rng: &mut Rng, text: &str) -> (TextRange, String) {
    let braces: Vec<usize> = text.match_indices(['{', '}']).map(|(at, _)| at).collect();
    let Some(brace) = rng.choice(braces) else { return random_edit(rng, text) };
    if rng.u8(..4) == 0 {
        return (TextRange::at(brace as u32, 1), String::new());
    }
    let start = text[..brace].rfind('\n').map_or(0, |before| before + 1);
    let end = text[brace..].find('\n').map_or(text.len(), |length| brace + length);
    let (range, new) = random_edit(rng, &text[start..end]);
    (range.moved(start as u32), new)
}

pub fn edit_at_random(rng: &mut Rng, seed: u64, text: &str, settings: Settings) {
    let choose = |rng: &mut Rng, text: &str| match rng.u8(..3) {
        0 => edit_beside_a_region(rng, text),
        _ => random_edit(rng, text),
    };
    edit_and_compare(rng, seed, &text[..text.floor_char_boundary(3000)], settings, choose, |_| {});
}

/// Makes edits that `choose` gives. After each, the document must equal a fresh one and pass `check`.
pub fn edit_and_compare(
    rng: &mut Rng,
    seed: u64,
    text: &str,
    settings: Settings,
    choose: impl Fn(&mut Rng, &str) -> (TextRange, String),
    check: impl Fn(&Document),
) {
    let (mut document, mut text) = (Document::new(toolkit(), settings, text), text.to_owned());
    let mut undo: Vec<(TextRange, String)> = Vec::new();
    for step in 0..60 {
        // Over half the edits undo an earlier one, so that errors both come and go.
        let (range, new) = undo.pop_if(|_| rng.f32() < 0.55).unwrap_or_else(|| {
            let (range, new) = choose(rng, &text);
            undo.push((TextRange::at(range.start, new.len()), text[range.bytes()].to_owned()));
            (range, new)
        });
        let before =
            text[text.floor_char_boundary((range.start as usize).saturating_sub(30))..range.start as usize].to_owned();
        let old = text[range.bytes()].to_owned();
        text.replace_range(range.bytes(), &new);
        document.edit(range, &new);
        assert_equals_fresh(&document, &|| format!("seed {seed}, step {step}: {old:?} to {new:?} behind {before:?}"));
        check(&document);
    }
}

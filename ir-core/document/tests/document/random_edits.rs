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

pub fn edit_at_random(rng: &mut Rng, seed: u64, text: &str, settings: Settings) {
    let mut text = text[..text.floor_char_boundary(3000)].to_owned();
    let mut document = Document::new(toolkit(), settings, &text);
    let mut undo: Vec<(TextRange, String)> = Vec::new();
    for step in 0..60 {
        // Over half the edits undo an earlier one, so that errors both come and go.
        let (range, new) = undo.pop_if(|_| rng.f32() < 0.55).unwrap_or_else(|| {
            let (range, new) = random_edit(rng, &text);
            undo.push((TextRange::at(range.start, new.len()), text[range.bytes()].to_owned()));
            (range, new)
        });
        let before =
            text[text.floor_char_boundary((range.start as usize).saturating_sub(30))..range.start as usize].to_owned();
        let old = text[range.bytes()].to_owned();
        text.replace_range(range.bytes(), &new);
        document.edit(range, &new);
        assert_equals_fresh(&document, &|| format!("seed {seed}, step {step}: {old:?} to {new:?} behind {before:?}"));
    }
}

//! Text from earlier releases gets a note with today's form.

use dialects::renames::{MOVED, REMOVED, RENAMED, RESPELT, exists};
use document::{Analysis, Project, Settings};
use ir::{Diagnostic, NoteKind};
use ropey::Rope;

use crate::toolkit;

fn shown(text: &str) -> Vec<Diagnostic> {
    let found = Analysis::new(toolkit(), Settings::default(), text).diagnostics();
    Project::new(toolkit()).shown(&Rope::from_str(text), found)
}

fn advice(text: &str) -> String {
    let notes = shown(text).into_iter().flat_map(|found| found.notes).filter(|note| note.kind == NoteKind::Ours);
    notes.map(|note| note.message + "\n").collect()
}

fn used(name: &str) -> String {
    match name.as_bytes()[0] {
        b'!' => format!("func.func private @f({name}<4>)"),
        b'#' => format!("module attributes {{a.b = {name}<4>}} {{}}"),
        _ => format!("func.func @\"é\"() {{ {name}\n  return\n}}"),
    }
}

fn fixed(text: &str) -> String {
    let (range, new) = shown(text).into_iter().flat_map(|found| found.fixes).next().expect(text).edits.remove(0);
    [&text[..range.start as usize], &new, &text[range.end as usize..]].concat()
}

#[test]
fn old_names_are_gone_and_new_ones_exist() {
    let registry = &toolkit().registry;
    let old = RENAMED.iter().map(|row| row.0).chain(REMOVED.iter().flat_map(|row| row.0).copied());
    assert_eq!(old.filter(|name| exists(registry, name)).collect::<Vec<_>>(), [""; 0]);

    let texts = REMOVED.iter().map(|row| row.1).chain(RESPELT.iter().map(|row| row.1));
    let words = texts.flat_map(|text| text.split([' ', '`', '<', '>', '('])).filter(|word| !word.starts_with("4x"));
    let new = words.filter(|word| word.contains('.')).chain(RENAMED.iter().map(|row| row.1));
    assert_eq!(new.filter(|name| !exists(registry, name)).collect::<Vec<_>>(), [""; 0]);

    for (old, homes) in MOVED {
        assert!(registry.dialect(old).is_none() && homes.iter().all(|home| registry.dialect(home).is_some()), "{old}");
    }
}

#[test]
fn a_renamed_name_has_a_fix_and_a_removed_one_has_advice() {
    let moved = [("mesh.all_gather", "shard.all_gather"), ("!mesh.sharding", "!shard.sharding")];
    let of_std = [("std.constant", "arith.constant"), ("std.call", "func.call"), ("cond_br", "cf.cond_br")];
    for (old, new) in RENAMED.iter().chain(&moved).chain(&of_std).filter(|(old, _)| *old != "func") {
        assert_eq!(fixed(&used(old)), used(new));
    }
    assert_eq!(fixed("func @f() {}"), "func.func @f() {}");
    assert_eq!(fixed(r#""tensor.pack"() : () -> ()"#), r#""linalg.pack"() : () -> ()"#);
    let removed = REMOVED.iter().flat_map(|(names, text)| names.iter().map(move |name| (name, text)));
    let unadvised: Vec<_> = removed.filter(|(name, text)| !advice(&used(name)).contains(**text)).collect();
    assert!(unadvised.is_empty(), "{unadvised:?}");
}

#[test]
fn each_old_spelling_has_its_note() {
    let ops = [
        "%0 = llvm.mlir.zero : !llvm.ptr<i32>",
        "acc.parallel private(@r -> %m : memref<4xf32>) { acc.yield }",
        "%0 = bufferization.to_tensor %m : memref<4xf32>",
        "%0 = memref.expand_shape %m [[0, 1]] : memref<4xf32> into memref<2x2xf32>",
        "omp.wsloop for (%j) : index = (%i) to (%i) step (%i) { omp.yield }",
        "scf.reduce(%i) : index {}",
        "%0 = shard.all_slice %t on @g mesh_axes = [0] slice_axis = 0 : tensor<4xf32> -> tensor<2xf32>",
        "%0 = tosa.reshape %t {new_shape = array<i64: 4>} : (tensor<4xf32>) -> tensor<4xf32>",
        "%0 = tosa.cond_if %t -> tensor<4xf32> {}",
        r#"%0 = "tosa.const"() {value = dense<1> : tensor<i8>} : () -> tensor<i8>"#,
        "%0 = emitc.expression : i32 {}",
        "tensor.empty() : tensor<4xf32, #sparse_tensor.encoding<{ lvlTypes = [] }>>",
        "%0 = vector.extract %v[0] : vector<4xf32>",
        "%0 = vector.reduction <maxf>, %v : vector<4xf32> into f32",
        "amdgpu.wmma %v * %v + %v : vector<4xf32>, vector<4xf32>, vector<4xf32>",
        "%0 = amx.tile_zero : vector<16x16xf32>",
        "%0:2 = gpu.rotate %v, %i, %i : vector<4xf32>",
        "llvm.intr.lifetime.end 4, %p : !llvm.ptr",
        "llvm.call @f() {memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none>}",
        "%0 = nvvm.convert.f32x2.to.f6x2 <e2m3> %i, %i : i16",
        "%0 = nvvm.ldmatrix %p {num = 1 : i32, layout = #nvvm.mma_layout<row>} : (!llvm.ptr) -> i32",
        r#"%0 = tosa.apply_scale %i, %i, %i {rounding_mode = "SINGLE_ROUND"} : (index, index, index) -> i32"#,
        "%0:2 = transform.structured.fuse %i [4] : (index) -> (index, index)",
    ];
    assert_eq!(ops.len(), RESPELT.len());
    let header = "func.func @f(%i: index, %p: !llvm.ptr, %m: memref<4xf32>, %t: tensor<4xf32>, %v: vector<4xf32>)";
    let lacks_note =
        |(op, (_, note, _)): &(&&str, &(_, &str, _))| !advice(&format!("{header} {{\n{op}\nreturn\n}}")).contains(note);
    let unnoted: Vec<_> = ops.iter().zip(RESPELT).filter(lacks_note).map(|(op, _)| op).collect();
    assert!(unnoted.is_empty(), "{unnoted:#?}");
}

#[test]
fn other_mistakes_get_no_such_note() {
    for text in ["return", "%0 = llvm.mlir.zero ; !llvm.ptr<3>", "%0 = arith.add", "%0 = arith.addi func"] {
        assert!(!shown(text).is_empty() && !advice(text).contains("now"), "{text}");
    }
}

//! What earlier releases of MLIR wrote differently. An error about such text gets a note with today's form.
//!
//! Types and attributes have their sigil. Tests check that no old name exists, and that each new one does, those in
//! backticks included.

use ir::{Diagnostic, Registry, Rule, TextRange};

/// Only the name changed, so there is a quick fix.
pub const RENAMED: &[(&str, &str)] = &[
    ("arith.addui_carry", "arith.addui_extended"),
    ("arith.maxf", "arith.maximumf"),
    ("arith.minf", "arith.minimumf"),
    ("bufferization.to_memref", "bufferization.to_buffer"),
    ("func", "func.func"),
    ("llvm.intr.experimental.stepvector", "llvm.intr.stepvector"),
    ("llvm.mlir.null", "llvm.mlir.zero"),
    ("math.abs", "math.absf"),
    ("mesh.mesh", "shard.grid"),
    ("mesh.mesh_shape", "shard.grid_shape"),
    ("nvvm.cp.async.mbarrier.arrive.shared", "nvvm.cp.async.mbarrier.arrive"),
    ("nvvm.mbarrier.arrive.expect_tx.shared", "nvvm.mbarrier.arrive.expect_tx"),
    ("nvvm.mbarrier.arrive.nocomplete.shared", "nvvm.mbarrier.arrive.nocomplete"),
    ("nvvm.mbarrier.arrive.shared", "nvvm.mbarrier.arrive"),
    ("nvvm.mbarrier.init.shared", "nvvm.mbarrier.init"),
    ("nvvm.mbarrier.inval.shared", "nvvm.mbarrier.inval"),
    ("nvvm.mbarrier.test.wait.shared", "nvvm.mbarrier.test.wait"),
    ("nvvm.mbarrier.try_wait.parity.shared", "nvvm.mbarrier.try_wait.parity"),
    ("#nvvm.tcgen05_group", "#nvvm.cta_group"),
    ("omp.bounds", "omp.map.bounds"),
    ("omp.cancellationpoint", "omp.cancellation_point"),
    ("omp.map_info", "omp.map.info"),
    ("omp.ordered_region", "omp.ordered.region"),
    ("omp.reduction.declare", "omp.declare_reduction"),
    ("omp.target_update_data", "omp.target_update"),
    ("scf.foreach_thread", "scf.forall"),
    ("scf.foreach_thread.perform_concurrently", "scf.forall.in_parallel"),
    ("sparse_tensor.indices_buffer", "sparse_tensor.coordinates_buffer"),
    ("sparse_tensor.insert", "tensor.insert"),
    ("tensor.pack", "linalg.pack"),
    ("tensor.unpack", "linalg.unpack"),
    ("tosa.div", "tosa.intdiv"),
    ("tosa.int_div", "tosa.intdiv"),
    ("tosa.reduce_prod", "tosa.reduce_product"),
    ("tosa.variable.read", "tosa.variable_read"),
    ("tosa.variable.write", "tosa.variable_write"),
    ("transform.gpu.map_foreach_to_blocks", "transform.gpu.map_forall_to_blocks"),
    ("transform.gpu.map_nested_foreach_to_threads", "transform.gpu.map_nested_forall_to_threads"),
    ("vector.warp_execute_on_lane_0", "gpu.warp_execute_on_lane_0"),
];

/// Dialects whose ops, types and attributes kept their mnemonics in the first of some others that has them.
pub const MOVED: &[(&str, &[&str])] =
    &[("mesh", &["shard"]), ("spv", &["spirv"]), ("std", &["arith", "cf", "func", "math", "memref"])];

/// Names that are gone, and what to do instead.
pub const REMOVED: &[(&[&str], &str)] = &[
    (
        &["arm_sme.intr.cntsb", "arm_sme.intr.cntsh", "arm_sme.intr.cntsw"],
        "multiply the result of `arm_sme.intr.cntsd`, or use `arm_sme.streaming_vl`",
    ),
    (&["arm_sme.move_tile_slice_to_vector"], "use `arm_sme.extract_tile_slice`"),
    (&["arm_sme.move_vector_to_tile_slice"], "use `arm_sme.insert_tile_slice`"),
    (&["cuf.set_allocator_idx"], "no op takes its place, but `fir.embox` has an attribute `allocator_idx`"),
    (&["!fir.complex"], "use the builtin type, such as `complex<f32>`"),
    (&["!fir.real"], "use the builtin type, such as `f32`"),
    (&["gpu.module_end"], "leave it out, as `gpu.module` needs no terminator"),
    (
        &["linalg.batch_matmul_transpose_a", "linalg.batch_matmul_transpose_b"],
        "use `linalg.batch_matmul` with `indexing_maps`",
    ),
    (&["linalg.elemwise_binary", "linalg.elemwise_unary"], "use `linalg.elementwise`, or an op such as `linalg.add`"),
    (&["linalg.init_tensor"], "use `tensor.empty`"),
    (&["linalg.matmul_transpose_a", "linalg.matmul_transpose_b"], "use `linalg.matmul` with `indexing_maps`"),
    (&["linalg.matmul_unsigned"], "use `linalg.matmul` with `cast = #linalg.type_fn<cast_unsigned>`"),
    (&["llvm.metadata"], "use attributes such as `#llvm.alias_scope`, `#llvm.access_group` and `#llvm.tbaa_tag`"),
    (&["!llvm.vec"], "use the builtin type, such as `vector<4x!llvm.ptr>` or `vector<[4]xf32>`"),
    (&["memref.tensor_store"], "use `bufferization.materialize_in_destination`"),
    (&["nvvm.griddepcontrol.launch.dependents"], "write `nvvm.griddepcontrol launch_dependents`"),
    (&["nvvm.griddepcontrol.wait"], "write `nvvm.griddepcontrol wait`"),
    (&["nvvm.prefetch.tensormap"], "write `nvvm.prefetch tensormap, %address : !llvm.ptr`"),
    (&["omp.reduction"], "load, combine and store through the argument that the `reduction` clause binds"),
    (&["omp.simdloop"], "use `omp.simd` around an `omp.loop_nest`"),
    (&["sparse_tensor.indices"], "use `sparse_tensor.coordinates`, with `level` in place of `dimension`"),
    (&["sparse_tensor.pack"], "use `sparse_tensor.assemble`"),
    (&["sparse_tensor.pointers"], "use `sparse_tensor.positions`, with `level` in place of `dimension`"),
    (&["sparse_tensor.sort_coo"], "use `sparse_tensor.sort`"),
    (&["sparse_tensor.unpack"], "use `sparse_tensor.disassemble`"),
    (&["tosa.fully_connected"], "use `tosa.conv2d` or `tosa.matmul`"),
    (&["transform.get_closest_isolated_parent", "transform.loop.get_parent_for"], "use `transform.get_parent_op`"),
    (&["transform.split_handles"], "use `transform.split_handle`"),
    (&["transform.structured.masked_vectorize"], "use `transform.structured.vectorize`"),
    (
        &["transform.structured.tile", "transform.structured.tile_to_scf_for"],
        "use `transform.structured.tile_using_for`",
    ),
    (&["transform.structured.tile_reduction_using_scf"], "use `transform.structured.tile_reduction_using_for`"),
    (
        &["transform.structured.tile_to_forall_op", "transform.structured.tile_to_foreach_thread_op"],
        "use `transform.structured.tile_using_forall`",
    ),
    (&["vector.extractelement"], "write `vector.extract %v[%i] : f32 from vector<4xf32>`, with an `index`"),
    (&["vector.flat_transpose"], "use `vector.transpose` or `llvm.intr.matrix.transpose`"),
    (&["vector.insertelement"], "write `vector.insert %x, %v[%i] : f32 into vector<4xf32>`, with an `index`"),
    (&["vector.matrix_multiply"], "use `vector.contract` or `llvm.intr.matrix.multiply`"),
    (&["vector.reshape"], "use `vector.shape_cast`"),
    (&["vector.splat"], "write `vector.broadcast %x : f32 to vector<4xf32>`"),
    (&["spirv.INTEL.JointMatrixLoad", "spirv.NV.CooperativeMatrixLoad"], "use `spirv.KHR.CooperativeMatrixLoad`"),
    (&["spirv.INTEL.JointMatrixMad", "spirv.NV.CooperativeMatrixMulAdd"], "use `spirv.KHR.CooperativeMatrixMulAdd`"),
    (&["spirv.INTEL.JointMatrixStore", "spirv.NV.CooperativeMatrixStore"], "use `spirv.KHR.CooperativeMatrixStore`"),
    (
        &["spirv.INTEL.JointMatrixWorkItemLength", "spirv.NV.CooperativeMatrixLength"],
        "use `spirv.KHR.CooperativeMatrixLength`",
    ),
];

/// Whether an error's line and message show an old spelling.
type IsOld = fn(&str, &str) -> bool;

/// Spellings that changed under the same name. A row is tried only if its last word, where it has one, comes before a
/// dot in the line or the message, as a file may have thousands of errors.
pub const RESPELT: &[(IsOld, &str, &str)] = &[
    (
        |line, _| line.split("llvm.ptr<").skip(1).any(|rest| rest.starts_with(|c: char| c.is_alphabetic() || c == '!')),
        "pointers no longer have an element type: write `!llvm.ptr`, and give the type to the op that uses it",
        "llvm",
    ),
    (
        |line, _| line.contains("acc.") && (line.contains("private(@") || line.contains("reduction(@")),
        "the recipe now goes on an op of its own: write `%p = acc.private varPtr(%x : t) recipe(@r) -> t` and \
         `private(%p : t)`, and likewise `acc.firstprivate` and `acc.reduction`",
        "acc",
    ),
    (
        |_, message| message.contains("'bufferization.to_") && message.contains("expected 'to'"),
        "both types are now written, as in `bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>`",
        "bufferization",
    ),
    (
        |_, message| message.contains("expected 'output_shape'"),
        "the sizes of the result now follow the groups, as in `%t [[0, 1]] output_shape [2, %n]`",
        "",
    ),
    (
        |line, _| line.contains("omp.wsloop") && line.contains(" for ") && line.contains(") step ("),
        "the loop's bounds now go on an `omp.loop_nest` inside the `omp.wsloop`",
        "omp",
    ),
    (
        |line, _| line.split_once("scf.reduce(").is_some_and(|(_, rest)| rest.find(')') < rest.find(':')),
        "the type now goes inside the parentheses, as in `scf.reduce(%x : f32)`, and the op ends its block",
        "scf",
    ),
    (|line, _| line.contains("shard.") && line.contains("mesh_axes"), "`mesh_axes` is now `grid_axes`", "shard"),
    (
        |line, _| {
            line.contains("tosa.") && ["new_shape =", "multiples =", "start ="].iter().any(|it| line.contains(it))
        },
        "shapes are now operands, which `tosa.const_shape` makes",
        "tosa",
    ),
    (
        |line, message| line.contains("tosa.cond_if") && message.contains("expected ':'"),
        "the condition's type is now written, as in `tosa.cond_if %c : tensor<i1> -> tensor<f32>`",
        "tosa",
    ),
    (
        |line, message| line.contains("tosa.const") && line.contains("value =") && message.contains("'values'"),
        "the attribute `value` is now `values`",
        "tosa",
    ),
    (
        |_, message| message.contains("'emitc.expression' expected function type"),
        "the values that it uses are now operands, as in `emitc.expression %a, %b : (i32, i32) -> i32`",
        "emitc",
    ),
    (
        |_, message| message.contains("unexpected key: lvlTypes") || message.contains("unexpected key: dimLevelType"),
        "levels are now given by a map, as in `map = (i, j) -> (i : dense, j : compressed)`",
        "",
    ),
    (
        |_, message| message.contains("'vector.extract' expected 'from'"),
        "the result's type is now written too, as in `vector.extract %v[0] : f32 from vector<4xf32>`",
        "vector",
    ),
    (
        |line, _| line.contains("vector.") && (line.contains("<maxf>") || line.contains("<minf>")),
        "`maxf` and `minf` are now `maxnumf` and `minnumf`, or `maximumf` and `minimumf`, which pass on a NaN",
        "vector",
    ),
    (
        |line, message| {
            message.contains("dimensions in MNK dimension list") && (line.contains("ma %") || line.contains("ma("))
        },
        "the sizes `m`, `n` and `k` now follow the op's name, as in `amdgpu.mfma 32x32x8 %a * %b + %c`",
        "amdgpu",
    ),
    (
        |line, message| message.contains("'amx.tile_") && message.contains("must be tile") && line.contains("vector<"),
        "a tile is no longer a vector, but has a type such as `!amx.tile<16x32xbf16>`",
        "amx",
    ),
    (
        |line, message| line.contains("gpu.rotate %") && message.contains("expected attribute value"),
        "the offset and the width are now numbers, as in `gpu.rotate %x, 1, 32 : f32`",
        "gpu",
    ),
    (
        |line, message| line.contains("llvm.intr.lifetime.") && message.contains("expected SSA operand"),
        "there is no longer a size: write `llvm.intr.lifetime.start %p : !llvm.ptr`",
        "llvm",
    ),
    (
        |line, _| {
            line.contains("#llvm.memory_effects<") && line.contains("inaccessibleMem") && !line.contains("errnoMem")
        },
        "`#llvm.memory_effects` now also needs `errnoMem`, `targetMem0` and `targetMem1`",
        "llvm",
    ),
    (
        |line, message| line.contains("nvvm.convert.") && line.contains("x2 <") && message.contains("SSA operand"),
        "the format is now a float type at the end, as in `%a, %b : i16 (f6E2M3FN)`",
        "nvvm",
    ),
    (
        |_, message| message.contains("matrix' op requires attribute 'eltType'"),
        "it now needs `shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>` and `eltType = #nvvm.ld_st_matrix_elt_type<b16>`",
        "nvvm",
    ),
    (
        |line, message| message.contains("'tosa.") && line.contains("mode = \"") && message.contains("mode'"),
        "a mode is no longer a string: write it without quotes, as in `mode = BILINEAR`",
        "tosa",
    ),
    (
        |line, _| {
            line.split_once("structured.fuse %")
                .is_some_and(|(_, rest)| rest.contains('[') && !rest.contains("tile_sizes ["))
        },
        "the sizes now follow a keyword, as in `transform.structured.fuse %op tile_sizes [4, 8] interchange [1, 0]`",
        "structured",
    ),
];

pub(crate) fn is_former_name(name: &str) -> bool {
    RENAMED.iter().any(|(old, _)| *old == name) || REMOVED.iter().any(|(names, _)| names.contains(&name))
}

pub fn may_be_about_old_text(diagnostic: &Diagnostic) -> bool {
    use Rule::*;
    matches!(diagnostic.rule, Syntax | UnknownDialect | UnknownOperation | Constraint | InvalidOperation)
}

/// `line` is the text around the error's start, and begins at the offset `start`.
pub fn add_todays_form(registry: &Registry, diagnostic: Diagnostic, line: &str, start: u32) -> Diagnostic {
    let (offset, old) = name_at(line, (diagnostic.range.start - start) as usize);
    let is_about_name = !exists(registry, old) && (diagnostic.rule != Rule::Syntax || old.starts_with(['!', '#']));
    if is_about_name && let Some(new) = new_name(registry, old, diagnostic.rule) {
        let noted = diagnostic.with_note(None, format!("'{old}' is now '{new}'"));
        noted.with_fix(format!("Write '{new}'"), TextRange::at(start + offset as u32, old.len()), new)
    } else if is_about_name && let Some((_, advice)) = REMOVED.iter().find(|(names, _)| names.contains(&old)) {
        diagnostic.with_note(None, format!("'{old}' was removed: {advice}"))
    } else if let Some(advice) = advice_on_spelling(line, &diagnostic.message) {
        diagnostic.with_note(None, advice)
    } else {
        diagnostic
    }
}

fn advice_on_spelling(line: &str, message: &str) -> Option<&'static str> {
    let before_dots =
        [line, message].into_iter().flat_map(|text| text.match_indices('.').map(move |(at, _)| &text[..at]));
    let words: Vec<&str> =
        before_dots.filter_map(|text| text.rsplit(|c: char| !c.is_ascii_alphabetic()).next()).collect();
    let mut rows = RESPELT.iter().filter(|(.., word)| word.is_empty() || words.contains(word));
    rows.find(|(is_old, ..)| is_old(line, message)).map(|(_, advice, _)| *advice)
}

/// Whether an op, or with its sigil a type or an attribute, has this name.
pub fn exists(registry: &Registry, name: &str) -> bool {
    let bare = name.trim_start_matches(['!', '#']);
    let Some(dialect) = bare.split_once('.').and_then(|(dialect, _)| registry.dialect(dialect)) else { return false };
    match name.as_bytes()[0] {
        b'!' => dialect.spec().types.iter().any(|def| def.name == bare),
        b'#' => dialect.spec().attributes.iter().any(|def| def.name == bare),
        _ => registry.op_named(name).is_some(),
    }
}

fn new_name(registry: &Registry, old: &str, rule: Rule) -> Option<String> {
    if let Some((_, new)) = RENAMED.iter().find(|(name, _)| *name == old) {
        return Some(new.to_string());
    }
    let bare = old.trim_start_matches(['!', '#']);
    let sigil = &old[..old.len() - bare.len()];
    let (dialect, mnemonic) = match rule {
        Rule::UnknownDialect => bare.split_once('.')?,
        // The ops of `std` needed no prefix.
        Rule::UnknownOperation => ("std", bare),
        _ => return None,
    };
    let (_, homes) = MOVED.iter().find(|(name, _)| *name == dialect)?;
    // A `return` or `call` without a prefix is today's spelling, in the wrong place.
    let homes = homes.iter().filter(|&&home| home != "func" || mnemonic != bare);
    homes.map(|home| format!("{sigil}{home}.{mnemonic}")).find(|new| exists(registry, new))
}

/// The name around an offset, with its sigil but without quotes, and where it starts.
fn name_at(line: &str, offset: usize) -> (usize, &str) {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "_.!#".contains(c);
    let Some((before, after)) = line.split_at_checked(offset) else { return (0, "") };
    let start = if after.starts_with('"') { offset + 1 } else { before.trim_end_matches(is_part).len() };
    (start, line[start..].split(|c| !is_part(c)).next().unwrap_or_default())
}

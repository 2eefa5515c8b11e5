//! Ops that reach the buffers behind a sparse tensor.

use ir::{AttrKind, Checked, Context, DYNAMIC, Inputs, Op, Type, Values, ensure, ensure_plain};
use smallvec::smallvec;
use verify::Types;

use super::encoding::Encoding;
use crate::Hooks;
use crate::enum_attrs::keyword;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.infer_results("sparse_tensor.positions", |inputs| buffer(inputs, |cx, of| Some(of.position_type(cx))));
    hooks.infer_results(["sparse_tensor.coordinates", "sparse_tensor.coordinates_buffer"], |inputs| {
        buffer(inputs, |cx, of| Some(of.coordinate_type(cx)))
    });
    hooks.infer_results("sparse_tensor.values", |inputs| buffer(inputs, |cx, _| inputs.operand("tensor")?.element(cx)));
    hooks.verify.whole_ops(&[
        ("sparse_tensor.positions", |op| level_buffer(op, "positions", |of| of.position_width)),
        ("sparse_tensor.coordinates", |op| level_buffer(op, "coordinates", |of| of.coordinate_width)),
        ("sparse_tensor.coordinates_buffer", interleaved_buffer),
        ("sparse_tensor.values", values),
        ("sparse_tensor.assemble", assemble),
        ("sparse_tensor.disassemble", disassemble),
        ("sparse_tensor.storage_specifier.get", specifier),
        ("sparse_tensor.storage_specifier.set", specifier),
        ("sparse_tensor.push_back", push_back),
        ("sparse_tensor.sort", sort),
    ]);
}

fn buffer(inputs: &Inputs<'_>, element: impl FnOnce(&Context, &Encoding<'_>) -> Option<Type>) -> Option<Types> {
    let (cx, tensor) = (inputs.cx, inputs.operand("tensor")?);
    let encoding = Encoding::of(cx, tensor)?;
    let is_strided = inputs.info.name == ir::op_name!("sparse_tensor.coordinates")
        && encoding.interleaved_start().unwrap_or(encoding.levels.len()) as i64 <= inputs.attr("level")?.as_int(cx)?;
    let layout = is_strided.then(|| cx.attr(AttrKind::Strided { strides: [DYNAMIC].into(), offset: DYNAMIC }));
    Some(smallvec![cx.memref_type(
        Some(&encoding.buffer_shape(tensor.shape(cx)?)),
        element(cx, &encoding)?,
        layout,
        None
    )])
}

fn has_level(encoding: &Encoding<'_>, level: i64) -> bool {
    usize::try_from(level).is_ok_and(|level| level < encoding.levels.len())
}

fn level_buffer(op: Op<'_>, name: &str, width: fn(&Encoding<'_>) -> u32) -> Checked {
    let cx = op.cx();
    let (encoding, element) = (Encoding::of(cx, op.operand("tensor")?.ty())?, op.result_at(0)?.ty().element(cx)?);
    ensure_plain!(op, has_level(&encoding, op.int_attr("level")?), "requested level is out of bounds");
    let found = if element == Type::INDEX { Some(0) } else { element.integer_width(cx) };
    ensure_plain!(op, found == Some(width(&encoding)), "unexpected type for {name}");
    Some(())
}

fn interleaved_buffer(op: Op<'_>) -> Checked {
    let encoding = Encoding::of(op.cx(), op.operand("tensor")?.ty())?;
    ensure_plain!(op, encoding.interleaved_start().is_some(), "expected sparse tensor with a COO region");
    Some(())
}

fn values(op: Op<'_>) -> Checked {
    let (tensor, buffer) = crate::shaped::source_and_result(op)?;
    ensure_plain!(op, tensor.element(op.cx())? == buffer.element(op.cx())?, "unexpected mismatch in element types");
    Some(())
}

fn assemble(op: Op<'_>) -> Checked {
    let tensor = op.result("result")?.ty();
    ensure_plain!(op, tensor.has_static_shape(op.cx()), "the sparse-tensor must have static shape");
    fields(op, tensor, op.operand_group("levels"), op.operand("values")?.ty())
}

fn disassemble(op: Op<'_>) -> Checked {
    let (levels, values) = (op.result_group("ret_levels"), op.result("ret_values")?.ty());
    ensure_plain!(op, op.operand("out_values")?.ty() == values, "output values and return value type mismatch");
    let fits = op.operand_group("out_levels").types().zip(levels.types()).all(|(given, returned)| given == returned);
    ensure_plain!(op, fits, "output levels and return levels type mismatch");
    fields(op, op.operand("tensor")?.ty(), levels, values)
}

/// That `levels` and `values` are the buffers that the tensor's encoding calls for.
fn fields(op: Op<'_>, tensor: Type, levels: Values<'_>, values: Type) -> Checked {
    let (cx, encoding) = (op.cx(), Encoding::of(op.cx(), tensor)?);
    if let Some((start, last)) = encoding.interleaved_start().zip(levels.types().last()) {
        let fits = matches!(last.shape(cx)?, &[_, width] if width == (encoding.levels.len() - start) as i64);
        ensure_plain!(op, fits, "input/output trailing COO level-ranks don't match");
    }
    let mut wanted = Types::new();
    for level in encoding.levels.iter().filter(|level| !level.is_singleton() || level.is_soa()) {
        wanted.extend(level.has_positions().then(|| encoding.position_type(cx)));
        wanted.extend(level.has_coordinates().then(|| encoding.coordinate_type(cx)));
    }
    ensure_plain!(op, wanted.len() == levels.len(), "inconsistent number of fields between input/output");
    wanted.push(tensor.element(cx)?);
    let found = levels.types().chain([values]).map(|ty| ty.element_or_self(cx));
    ensure_plain!(op, found.eq(wanted), "input/output element-types don't match");
    Some(())
}

fn specifier(op: Op<'_>) -> Checked {
    let (kind, level) = (keyword(op, "specifierKind")?, op.int_attr("level"));
    if kind == "val_mem_sz" {
        ensure_plain!(op, level.is_none(), "redundant level argument for querying value memory size");
        return Some(());
    }
    let encoding = Encoding::of(op.cx(), op.operand("specifier")?.ty())?;
    let needs_slice = matches!(kind, "dim_offset" | "dim_stride");
    ensure_plain!(op, !needs_slice || !encoding.slices.is_empty(), "requested slice data on non-slice tensor");
    ensure_plain!(op, level.is_some(), "missing level argument");
    ensure_plain!(op, has_level(&encoding, level?), "requested level is out of bounds");
    let is_singleton = encoding.levels.get(level? as usize)?.is_singleton();
    ensure_plain!(op, kind != "pos_mem_sz" || !is_singleton, "requested position memory size on a singleton level");
    Some(())
}

fn push_back(op: Op<'_>) -> Checked {
    ensure!(op, op.operand("n")?.constant_int()? >= 1, "n must be not less than 1");
    Some(())
}

fn sort(op: Op<'_>) -> Checked {
    let (cx, order) = (op.cx(), op.attr("perm_map")?.as_affine_map(op.cx())?);
    ensure_plain!(op, order.dims > 0, "Expected rank(perm_map) > 1, got 0");
    ensure_plain!(op, order.is_permutation(), "Expected a permutation map, got {}", syntax::show_affine_map(order));
    let count = op.operand("n")?.constant_int()?;
    let holds = |buffer: Type, least: i64, rule: &str| {
        let size = *buffer.shape(cx)?.first()?;
        ensure_plain!(op, size == DYNAMIC || size >= least, "Expected {rule} got {size} < {least}");
        Some(())
    };
    let least = count.wrapping_mul(op.int_attr("ny").unwrap_or(0).wrapping_add(order.dims.into()));
    holds(op.operand("xy")?.ty(), least, "dimension(xy) >= n * (rank(perm_map) + ny)")?;
    op.operand_group("ys").types().try_for_each(|buffer| holds(buffer, count, "dimension(y) >= n"))
}

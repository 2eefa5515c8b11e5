//! Tensor and memory descriptors.

use ir::{Attr, Checked, Context, DefName, Op, Type, def_name, ensure, listed};
use syntax::{Hooks, Parsed, Parser, Tok};

use super::layouts::Layout;
use crate::def_syntax::{parse_shaped, print_shaped};
use crate::form_parts::attr_as;
use crate::requirements::{first_fault, require};

const SHARED_LOCAL_MEMORY: i64 = 3;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_type("xegpu.tensor_desc", parse_tensor);
    hooks.parse_type("xegpu.mem_desc", parse_memory);
    hooks.print_type("xegpu.tensor_desc", print_shaped);
    hooks.print_type("xegpu.mem_desc", print_shaped);
    hooks.verify_type("xegpu.tensor_desc", verify_tensor);
    hooks.verify_attr("xegpu.scatter_tdesc_attr", |cx, params| {
        let chunk = params.last().and_then(|chunk| (*chunk)?.as_int(cx));
        require(chunk.is_none_or(|chunk| chunk > 0), "invalid chunk size")
    });
}

/// A `!xegpu.tensor_desc`.
pub(super) struct Descriptor {
    pub shape: Vec<i64>,
    pub element: Type,
    pub space: i64,
    /// How many blocks are side by side.
    pub array_length: i64,
    /// How many elements are at each address, if it is scattered.
    pub chunk: Option<i64>,
    pub layout: Option<Attr>,
}

impl Descriptor {
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        Self::from_params(cx, ty.params_of(cx, def_name!("xegpu.tensor_desc"))?)
    }

    fn from_params(cx: &Context, params: &[Option<Attr>]) -> Option<Self> {
        let &[Some(shape), Some(element), encoding, layout] = params else { return None };
        let setting = |name| encoding?.param(cx, name)?.as_enum(cx);
        let is_scattered = encoding.is_some_and(|encoding| encoding.is(cx, def_name!("xegpu.scatter_tdesc_attr")));
        Some(Self {
            shape: shape.as_int_array(cx)?,
            element: element.as_type(cx)?,
            space: setting("memory_space").unwrap_or(0),
            array_length: setting("array_length").unwrap_or(1),
            chunk: is_scattered.then(|| setting("chunk_size").unwrap_or(1)),
            layout,
        })
    }

    /// That the memory which `op` makes it from is where it says.
    pub fn check_space(&self, op: Op<'_>) -> Checked {
        let (cx, wanted) = (op.cx(), self.space);
        let space = op.operand("source")?.ty().memory_space(cx);
        let known = space.filter(|space| space.as_int(cx).is_some() || space.is(cx, def_name!("xegpu.memory_space")));
        let found = known.and_then(|space| space.as_enum(cx)).unwrap_or(0);
        ensure!(op, found == wanted, "Memory space mismatch. Source: {found}, TensorDesc: {wanted}");
        Some(())
    }

    /// That a value may be the share of a single lane, which a layout would not describe.
    pub fn check_has_no_layout(&self, op: Op<'_>) -> Checked {
        ensure!(op, self.layout.is_none(), "TensorDesc doesn't need LayoutAttr for SIMT code");
        Some(())
    }
}

/// An attribute of one of these kinds, and the index of its kind.
fn parse_one_of(p: &mut Parser<'_>, kinds: &[DefName]) -> Parsed<(Attr, usize)> {
    let cx = p.cx;
    attr_as(p, None, |attr| kinds.iter().position(|kind| attr.is(cx, *kind)))
}

fn parse_tensor(p: &mut Parser<'_>) -> Parsed<Type> {
    p.expect(Tok::Less)?;
    let (cx, [shape, element]) = (p.cx, parse_shaped(p, true)?);
    let (mut encoding, mut layout) = (None, None);
    let kinds = [def_name!("xegpu.layout"), def_name!("xegpu.block_tdesc_attr"), def_name!("xegpu.scatter_tdesc_attr")];
    while p.eat(Tok::Comma) {
        match parse_one_of(p, &kinds)? {
            (attr, 0) => layout = Some(attr),
            // A block with every default is the same as no encoding.
            (attr, 1) if has_only_defaults(cx, attr) => encoding = None,
            (attr, _) => encoding = Some(attr),
        }
    }
    p.expect(Tok::Greater)?;
    Ok(cx.dialect_type(def_name!("xegpu.tensor_desc"), &[shape, element, encoding, layout]))
}

fn has_only_defaults(cx: &Context, block: Attr) -> bool {
    let defaults = [("memory_space", 0), ("array_length", 1), ("boundary_check", 1)];
    defaults.into_iter().all(|(name, default)| block.param(cx, name).is_none_or(|it| it.as_enum(cx) == Some(default)))
}

fn parse_memory(p: &mut Parser<'_>) -> Parsed<Type> {
    p.expect(Tok::Less)?;
    let [shape, element] = parse_shaped(p, false)?;
    let layout = if p.eat(Tok::Comma) { Some(parse_one_of(p, &[def_name!("xegpu.mem_layout")])?.0) } else { None };
    p.expect(Tok::Greater)?;
    Ok(p.cx.dialect_type(def_name!("xegpu.mem_desc"), &[shape, element, layout]))
}

fn verify_tensor(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let Some(Descriptor { shape, element, space, chunk, layout, .. }) = Descriptor::from_params(cx, params) else {
        return Ok(());
    };
    let (rank, is_chunked) = (shape.len(), chunk.is_some_and(|chunk| chunk > 1));
    first_fault([
        (rank > 0, "expected non-zero rank tensor"),
        (rank == 1 || chunk.is_some() || space != SHARED_LOCAL_MEMORY, "SLM is only supported for 1D block tensor"),
        (rank > 1 || !is_chunked, "expected non-contiguous elements for 1D tensor"),
        (!is_chunked || shape.last().copied() == chunk, "expected last dim of tensor to match chunk size"),
    ])?;
    // Narrow elements of a chunk are packed into words.
    let packed = element.bit_width(cx).and_then(|width| 32_i64.checked_div(width.into())).unwrap_or(1).max(1);
    let fills_words = |sizes: &[i64]| !is_chunked || sizes.last().is_none_or(|last| last % packed == 0);
    require(fills_words(&shape), format_args!("expected last dim of tensor to be a multiple of {packed}"))?;
    let Some((attr, layout)) = layout.and_then(|attr| Some((attr, Layout::of(cx, attr)?))) else { return Ok(()) };
    require(layout.rank() == rank, "expected layout rank to match tensor rank")?;
    let fits = fills_words(&layout.lane_data);
    require(fits, format_args!("expected last dim of lane_data to be a multiple of: {packed}"))?;
    match layout.distributes(&shape) {
        true => Ok(()),
        false => Err(format!("cannot distribute [{}] using {}", listed(&shape), attr.show(cx))),
    }
}

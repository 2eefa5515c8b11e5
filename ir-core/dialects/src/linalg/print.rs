//! Prints structured ops. As in MLIR, an implicit body is taken to be the one that the op's name implies.

use ir::{Attr, Checked, HookedOps, Op};
use syntax::{Hooks, Printer, RegionStyle};

use super::parse::matmuls;
use super::{MEMOIZED_MAPS, inits, inputs, named};
use crate::enum_attrs::keywords_as_strings;
use crate::form_parts::print_operand_group;

const SEGMENTS: &str = "operandSegmentSizes";

pub(super) fn register(hooks: &mut Hooks, named: &HookedOps) {
    hooks.print_op(named, |out, op| named_op(out, op, &[SEGMENTS, MEMOIZED_MAPS]));
    hooks.print_op(matmuls(), with_maps);
    hooks.print_op("linalg.contract", with_maps);
    hooks.print_op("linalg.elementwise", |out, op| {
        out.text(" kind=");
        out.attr(op.attr("kind")?);
        with_maps(out, op)
    });
    hooks.print_op("linalg.generic", generic);
    hooks.print_op("linalg.map", |out, op| with_region(out, op, None));
    hooks.print_op("linalg.reduce", |out, op| with_region(out, op, Some("dimensions")));
    hooks.print_op("linalg.transpose", |out, op| with_implied_results(out, op, Some("permutation")));
    hooks.print_op("linalg.broadcast", |out, op| with_implied_results(out, op, Some("dimensions")));
    hooks.print_op("linalg.yield", yield_op);
    hooks.name_result_groups(&[
        ("linalg.broadcast", "broadcasted"),
        ("linalg.map", "mapped"),
        ("linalg.pack", "pack"),
        ("linalg.reduce", "reduced"),
        ("linalg.transpose", "transposed"),
        ("linalg.unpack", "unpack"),
    ]);
    hooks.name_arguments("linalg.generic", |op, at| Some(if at < inputs(op)?.len() { "in" } else { "out" }));
    hooks.name_arguments(["linalg.map", "linalg.reduce"], |op, at| {
        Some(if at < inputs(op)?.len() { "in" } else { "init" })
    });
}

fn operands<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    print_operand_group(out, " ins", inputs(op)?);
    print_operand_group(out, " outs", inits(op)?);
    Some(())
}

fn named_op<'a>(out: &mut Printer<'a>, op: Op<'a>, elided: &[&str]) -> Checked {
    out.attr_dict(op, elided);
    operands(out, op)?;
    out.optional_arrow_types(op.results().types());
    Some(())
}

fn with_maps<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let cx = op.cx();
    let is_usual = |maps: &Attr| {
        let mut maps = maps.as_array(cx).unwrap_or_default().iter().map(|map| map.as_affine_map(cx));
        match named::of(op.name()) {
            Some(named) => maps.eq(named.maps.iter().map(Some)),
            None => op.has_attr("kind") && maps.all(|map| map.is_some_and(ir::AffineMap::is_identity)),
        }
    };
    if let Some(maps) = op.attr("indexing_maps").filter(|maps| !is_usual(maps)) {
        out.text(" indexing_maps = ");
        out.attr(maps);
    }
    let elided = ["kind", SEGMENTS, MEMOIZED_MAPS, "indexing_maps"];
    named_op(out, op, &elided[usize::from(op.spec()?.attribute_index("kind").is_none())..])
}

fn generic<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (cx, spec) = (op.cx(), op.spec()?);
    let iterators = keywords_as_strings(cx, op.array_attr("iterator_types")?)?;
    let (mut traits, mut others) = (Vec::new(), Vec::new());
    for (name, attr) in op.attrs() {
        match name.text(cx) {
            SEGMENTS => {}
            "iterator_types" => traits.push((name, iterators)),
            text if spec.attribute_index(text).is_some() => traits.push((name, attr)),
            _ => others.push((name, attr)),
        }
    }
    out.entries(" ", traits, "");
    operands(out, op)?;
    out.entries(" attrs =  ", others, "");
    out.text(" ");
    out.region(op.region_at(0)?, RegionStyle::FULL);
    out.optional_arrow_types(op.results().types());
    Some(())
}

fn with_implied_results<'a>(out: &mut Printer<'a>, op: Op<'a>, list: Option<&str>) -> Checked {
    operands(out, op)?;
    if let Some(name) = list {
        out.write(format_args!(" {name} = "));
        out.bracketed_dense_array(op.attr(name)?)?;
        out.text(" ");
    }
    out.attr_dict(op, list.as_slice());
    Some(())
}

/// The op that a `map` or `reduce` applies, if its short form would give the same body.
fn payload(op: Op<'_>, is_reduction: bool) -> Option<Op<'_>> {
    let (block, inputs) = (op.body()?, inputs(op)?.len());
    let (payload, last) = (block.ops().next()?, block.last()?);
    let arguments = is_reduction.then_some(inputs).into_iter().chain(0..inputs).map(|index| block.argument(index));
    let is_whole_body = payload.data().next() == Some(last.id)
        && payload.is_registered()
        && payload.regions().len() == 0
        && payload.operands().map(Some).eq(arguments)
        && payload.results().eq(last.operands())
        && last.attrs().next().is_none();
    (is_whole_body && inputs > 0 && inits(op)?.len() == 1 && payload.results().len() == 1).then_some(payload)
}

fn with_region<'a>(out: &mut Printer<'a>, op: Op<'a>, list: Option<&str>) -> Checked {
    let (region, block) = (op.region_at(0)?, op.body()?);
    if let Some(payload) = payload(op, list.is_some()) {
        out.write(format_args!(" {{ {}", payload.name_text()));
        out.attr_dict(payload, &[]);
        out.text(" }");
        return with_implied_results(out, op, list);
    }
    with_implied_results(out, op, list)?;
    out.indented(|out| {
        out.newline();
        out.text("(");
        out.list(block.arguments(), Printer::argument);
        out.text(") ");
        out.region(region, RegionStyle::BLOCK_IMPLIED.without_entry_arguments());
    });
    Some(())
}

fn yield_op<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let has_operands = !op.operands().is_empty();
    out.text(if has_operands { " " } else { "" });
    out.values(op.operands());
    out.attr_dict(op, &[]);
    out.text(if has_operands { " : " } else { "" });
    out.types(op.operands().types());
    Some(())
}

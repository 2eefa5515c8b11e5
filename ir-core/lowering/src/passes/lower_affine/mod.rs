//! `lower-affine`.

mod expressions;

use std::sync::LazyLock;

use dialects::affine::{DMA_MAPS, FOR_BOUNDS, PARALLEL_BOUNDS, REDUCTIONS};
use expressions::Inputs;
use ir::{AffineMap, AttrKind, NewOp, OpId, OpName, Type, ValueId, op_name};

use super::Builtin;
use super::plain::{Plain, PlainRules};
use super::reductions::Neutral;
use crate::Cause;
use crate::driver::{Legality, Match, Operands, Patterns, Rewritten, SameTypes, Slot, Target, Values};
use crate::llvm::Predicate;

pub(super) const PASS: Builtin = Builtin {
    name: "lower-affine",
    run: |module, root, options| RULES.convert(module, root, &SameTypes, options),
    handles: |op| RULES.patterns.handles(op),
};

/// An access, what it becomes, how many operands precede its memref, and the attributes that it keeps.
const ACCESSES: [(&str, &str, usize, &[&str]); 5] = [
    ("affine.load", "memref.load", 0, &[]),
    ("affine.prefetch", "memref.prefetch", 0, &["isWrite", "localityHint", "isDataCache"]),
    ("affine.store", "memref.store", 1, &[]),
    ("affine.vector_load", "vector.load", 0, &[]),
    ("affine.vector_store", "vector.store", 1, &[]),
];

type Pattern = fn(&mut Plain<'_, '_>, &Match) -> Rewritten;

static RULES: LazyLock<PlainRules> = LazyLock::new(|| {
    let table: [(&str, Pattern); 11] = [
        ("affine.apply", |b, m| extremum(b, m, 0)),
        ("affine.delinearize_index", expressions::delinearize),
        ("affine.dma_start", dma_start),
        ("affine.dma_wait", |b, m| access(b, m, op_name!("memref.dma_wait"), 0, "tag_map", &[])),
        ("affine.for", for_loop),
        ("affine.if", if_else),
        ("affine.linearize_index", expressions::linearize),
        ("affine.max", |b, m| extremum(b, m, 0)),
        ("affine.min", |b, m| extremum(b, m, 1)),
        ("affine.parallel", parallel),
        ("affine.yield", |b, m| b.replace_with(m.op, b.draft(op_name!("scf.yield"), &m.operands, &[], &[]))),
    ];
    let mut patterns = Patterns::default();
    table.into_iter().for_each(|(name, pattern)| patterns.add_with(Operands::Original, name, pattern));
    for (from, to, leading, kept) in ACCESSES {
        let to = OpName::new(to);
        patterns.add_with(Operands::Original, from, move |b, m| access(b, m, to, leading, "map", kept));
    }
    let legal = ["arith", "memref", "scf", "vector"].into_iter();
    PlainRules { target: legal.fold(Target::default(), |target, name| target.dialect(name, Legality::Legal)), patterns }
});

fn map_of<'a>(b: &Plain<'_, 'a>, op: OpId, name: &'static str) -> Rewritten<&'a AffineMap> {
    b.required_attr(op, name)?.as_affine_map(b.cx).ok_or(Cause::MALFORMED)
}

/// Takes the inputs of a map off the front of `values`.
fn inputs<'v>(map: &AffineMap, values: &mut &'v [ValueId]) -> Rewritten<Inputs<'v>> {
    Ok(Inputs { dims: map.dims, values: values.split_off(..map.inputs()).ok_or(Cause::MALFORMED)? })
}

/// What joins the results of a lower bound (side 0) or of an upper bound.
fn join(side: usize) -> OpName {
    if side == 0 { op_name!("arith.maxsi") } else { op_name!("arith.minsi") }
}

fn extremum(b: &mut Plain<'_, '_>, m: &Match, side: usize) -> Rewritten {
    let map = map_of(b, m.op, "map")?;
    let value = inputs(map, &mut &m.operands[..])?.extremum(b, &map.results, join(side))?;
    b.replace(m.op, &[value])
}

/// Takes a memref and the inputs of a map off the front of `values`, and gives the memref and its indices.
fn subscripted(b: &mut Plain<'_, '_>, op: OpId, map: &'static str, values: &mut &[ValueId]) -> Rewritten<Values> {
    let (memref, map) = (*values.split_off_first().ok_or(Cause::MALFORMED)?, map_of(b, op, map)?);
    Ok([memref].into_iter().chain(inputs(map, values)?.expand_all(b, &map.results)?).collect())
}

fn access(
    b: &mut Plain<'_, '_>,
    m: &Match,
    to: OpName,
    leading: usize,
    map: &'static str,
    kept: &[&'static str],
) -> Rewritten {
    let (leading, mut rest) = m.operands.split_at_checked(leading).ok_or(Cause::MALFORMED)?;
    let place = subscripted(b, m.op, map, &mut rest)?;
    let mut attrs: Vec<_> = kept.iter().filter_map(|&name| Some((name, b.attr(m.op, name)?))).collect();
    // MLIR's builders write this default out.
    let has_hint = b.cx.registry.op(to).is_some_and(|info| info.spec.attribute_index("nontemporal").is_some());
    attrs.extend(has_hint.then_some(("nontemporal", ir::Attr::FALSE)));
    b.replace_with(m.op, b.draft(to, &[leading, &place, rest].concat(), &b.result_types(m.op), &attrs))
}

fn dma_start(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let mut rest = &m.operands[..];
    let [source, destination, tag] = DMA_MAPS.map(|map| subscripted(b, m.op, map, &mut rest));
    let (count, strides) = rest.split_at_checked(1).ok_or(Cause::MALFORMED)?;
    let operands = [&source?[..], &destination?, count, &tag?, strides].concat();
    b.replace_with(m.op, b.draft(op_name!("memref.dma_start"), &operands, &[], &[]))
}

fn for_loop(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let mut operands = Values::new();
    for (side, (map, group)) in FOR_BOUNDS.into_iter().enumerate() {
        let map = map_of(b, m.op, map)?;
        operands.push(inputs(map, &mut b.group(m, group)?)?.extremum(b, &map.results, join(side))?);
    }
    operands.push(b.constant(b.required_attr(m.op, "step")?, Type::INDEX));
    operands.extend_from_slice(b.group(m, "inits")?);
    b.replace_with_regions(m.op, b.draft(op_name!("scf.for"), &operands, &b.result_types(m.op), &[]))
}

fn if_else(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let AttrKind::IntegerSet(set) = b.required_attr(m.op, "condition")?.kind(b.cx) else {
        return Err(Cause::MALFORMED);
    };
    let (zero, mut condition) = (b.index(0), None);
    for constraint in &set.constraints {
        let value = Inputs { dims: set.dims, values: &m.operands }.expand(b, &constraint.expr)?;
        let holds = b.cmpi(if constraint.is_equality { Predicate::Eq } else { Predicate::Sge }, value, zero);
        condition = Some(condition.map_or(holds, |earlier| b.binary(op_name!("arith.andi"), earlier, holds)));
    }
    b.replace_with_regions(m.op, b.draft(op_name!("scf.if"), condition.as_slice(), &b.result_types(m.op), &[]))
}

/// The op and the neutral element of a kind of reduction.
fn reduction(kind: i64) -> Rewritten<(OpName, Neutral)> {
    let (name, neutral) = match *REDUCTIONS.get(kind as usize).ok_or(Cause::MALFORMED)? {
        "addf" => ("arith.addf", Neutral::Number(0)),
        "addi" => ("arith.addi", Neutral::Number(0)),
        "andi" => ("arith.andi", Neutral::Number(-1)),
        "maximumf" => ("arith.maximumf", Neutral::Infinity { is_negative: true }),
        "maxs" => ("arith.maxsi", Neutral::Signed { is_least: true }),
        "maxu" => ("arith.maxui", Neutral::Number(0)),
        "minimumf" => ("arith.minimumf", Neutral::Infinity { is_negative: false }),
        "mins" => ("arith.minsi", Neutral::Signed { is_least: false }),
        "minu" => ("arith.minui", Neutral::Number(-1)),
        "mulf" => ("arith.mulf", Neutral::Number(1)),
        "muli" => ("arith.muli", Neutral::Number(1)),
        "ori" => ("arith.ori", Neutral::Number(0)),
        _ => return Err(Cause::Declined("its reduction has no neutral element")),
    };
    Ok((OpName::new(name), neutral))
}

fn parallel_bounds(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten<[Vec<ValueId>; 3]> {
    let (mut bounds, mut rest, mut sides) = (<[Vec<ValueId>; 3]>::default(), &m.operands[..], Vec::new());
    for (map, groups) in PARALLEL_BOUNDS {
        let (map, groups) = (map_of(b, m.op, map)?, b.required_attr(m.op, groups)?.as_dense_ints(b.cx));
        sides.push((inputs(map, &mut rest)?, &map.results[..], groups.ok_or(Cause::MALFORMED)?));
    }
    let steps = b.required_attr(m.op, "steps")?.as_int_array(b.cx).ok_or(Cause::MALFORMED)?;
    for _ in &steps {
        for (side, (inputs, results, groups)) in sides.iter_mut().enumerate() {
            let group = groups.next().and_then(|size| results.split_off(..size as usize)).ok_or(Cause::MALFORMED)?;
            bounds[side].push(inputs.extremum(b, group, join(side))?);
        }
    }
    bounds[2].extend(steps.into_iter().map(|step| b.index(step)));
    Ok(bounds)
}

fn parallel(b: &mut Plain<'_, '_>, m: &Match) -> Rewritten {
    let (bounds, types) = (parallel_bounds(b, m)?, b.result_types(m.op));
    let kinds = b.required_attr(m.op, "reductions")?.as_int_array(b.cx).ok_or(Cause::MALFORMED)?;
    let reductions = kinds.into_iter().map(reduction).collect::<Rewritten<Vec<_>>>()?;
    let inits: Values =
        reductions.iter().zip(&types).map(|((_, neutral), &ty)| b.constant(neutral.of(b.cx, ty), ty)).collect();
    let last = b.terminator(b.entry(b.region(m.op, 0)?)?)?;
    b.replace_with_regions(m.op, b.draft_parallel(&bounds, &inits))?;

    (b.at, b.subject) = (b.before(last), last);
    let (_, regions) =
        b.create_with_regions(NewOp::new(op_name!("scf.reduce")).with_operands(b.operands(last)), types.len());
    for ((region, (name, _)), ty) in regions.into_iter().zip(reductions).zip(types) {
        let block = b.create_block(Slot::End(region), &[ty, ty])?;
        b.at = b.end_of(block);
        let reduced = b.build(name, &b.arguments(block), ty, &[]);
        b.emit(op_name!("scf.reduce.return"), &[reduced], &[]);
    }
    b.erase(last)
}

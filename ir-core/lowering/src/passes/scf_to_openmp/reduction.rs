//! The reductions that OpenMP can declare.

use ir::{Attr, Block, Op, OpId, Type, op_name};

use crate::Cause;
use crate::driver::{Rewritten, Slot};
use crate::llvm::{AtomicOrdering, Builder, Predicate};
use crate::passes::reductions::Neutral;

/// The regions of `omp.declare_reduction`.
const REGIONS: [&str; 3] = ["initializerRegion", "reductionRegion", "atomicReductionRegion"];

#[derive(Clone, Copy)]
pub(super) struct Reduction {
    neutral: Neutral,
    /// The kind of `memref.atomic_rmw` that does the same.
    atomic: Option<&'static str>,
}

impl Reduction {
    /// What a region of `scf.reduce` computes.
    pub fn of(block: Block<'_>) -> Option<Self> {
        let ops: Vec<Op<'_>> = block.ops().take(4).collect();
        let (last, body) = ops.split_last()?;
        if !body.first()?.operands().eq(block.arguments()) || !last.operands().eq(body.last()?.results()) {
            return None;
        }
        let (neutral, atomic) = match *body {
            [only] => match only.name().text() {
                "arith.addf" | "llvm.fadd" => (Neutral::Number(0), Some("addf")),
                "arith.addi" | "llvm.add" => (Neutral::Number(0), Some("addi")),
                "arith.ori" | "llvm.or" => (Neutral::Number(0), Some("ori")),
                "arith.xori" | "llvm.xor" => (Neutral::Number(0), Some("xori")),
                "arith.andi" | "llvm.and" => (Neutral::Number(-1), Some("andi")),
                "arith.mulf" | "arith.muli" | "llvm.fmul" | "llvm.mul" => (Neutral::Number(1), None),
                _ => return None,
            },
            [compare, select] => extremum(compare, select)?,
            _ => return None,
        };
        Some(Self { neutral, atomic })
    }

    /// Declares it before the op at the top of the symbol table, with region `index` of `reduce` as its combiner.
    pub fn declare(self, b: &mut Builder<'_, '_>, reduce: OpId, index: usize, ty: Type) -> Rewritten<Attr> {
        let top = b.read(reduce, |op| {
            op.ancestors().find(|op| op.parent().is_some_and(|op| op.has(ir::Traits::SYMBOL_TABLE))).map(|op| op.id)
        });
        b.at = b.before(top.ok_or(Cause::MALFORMED)?);
        let (name, cx) = (op_name!("omp.declare_reduction"), b.cx);
        let spec = &cx.registry.op(name).ok_or(Cause::MALFORMED)?.spec;
        let attrs = [("sym_name", b.unused_symbol("__scf_reduction")?), ("type", cx.type_attr(ty))];
        let (declaration, regions) = b.create_with_regions(b.draft(name, &[], &[], &attrs), spec.regions.len());
        let [initializer, combiner, atomic] =
            REGIONS.map(|name| spec.region_index(name).map(|index| Slot::End(regions[index])).ok_or(Cause::MALFORMED));

        let block = b.create_block(initializer?, &[ty])?;
        b.at = b.end_of(block);
        let neutral = b.constant(self.neutral.of(cx, ty), ty);
        b.emit(op_name!("omp.yield"), &[neutral], &[]);

        let region = b.region(reduce, index)?;
        let last = b.terminator(b.entry(region)?)?;
        b.inline_region(region, combiner?)?;
        b.at = b.before(last);
        b.replace_with(last, b.draft(op_name!("omp.yield"), &b.operands(last), &[], &[]))?;

        if let Some(kind) = self.atomic.filter(|_| !ty.is_vector(cx)) {
            let block = b.create_block(atomic?, &[b.pointer_type(); 2])?;
            let pointers = b.arguments(block);
            b.at = b.end_of(block);
            let value = b.load(ty, pointers[1]);
            b.atomic_update(kind, pointers[0], value, AtomicOrdering::Monotonic)?;
            b.emit(op_name!("omp.yield"), &[], &[]);
        }
        b.symbol_of(declaration)
    }
}

/// A minimum or maximum that is written as a comparison and a selection.
fn extremum(compare: Op<'_>, select: Op<'_>) -> Option<(Neutral, Option<&'static str>)> {
    let (lhs, rhs, condition) = (compare.operand_at(0)?, compare.operand_at(1)?, compare.result_at(0)?);
    let is_select = select.is(op_name!("arith.select"));
    let takes_first = select.operands().eq([condition, lhs, rhs]);
    if !is_select || !takes_first && !select.operands().eq([condition, rhs, lhs]) {
        return None;
    }
    let predicate = compare.int_attr("predicate")?;
    if compare.is(op_name!("arith.cmpf")) {
        // From 2 on: ogt, oge, olt, ole.
        let is_least = (predicate >= 4) == takes_first;
        return (2..=5).contains(&predicate).then_some((Neutral::Largest { is_negative: !is_least }, None));
    }
    let is_any = |predicates: [Predicate; 2]| predicates.iter().any(|&it| it as i64 == predicate);
    let is_less = is_any([Predicate::Slt, Predicate::Sle]) || is_any([Predicate::Ult, Predicate::Ule]);
    let is_ordering = compare.is(op_name!("arith.cmpi")) && !is_any([Predicate::Eq, Predicate::Ne]);
    is_ordering.then_some(match (predicate < Predicate::Ult as i64, is_less == takes_first) {
        (true, true) => (Neutral::Signed { is_least: false }, Some("mins")),
        (true, false) => (Neutral::Signed { is_least: true }, Some("maxs")),
        (false, true) => (Neutral::Number(-1), Some("minu")),
        (false, false) => (Neutral::Number(0), Some("maxu")),
    })
}

//! Which values may be the dimensions and symbols of a map.

use std::cell::Cell;

use ir::{DYNAMIC, Op, Region, Traits, Type, Value, op_name, op_set};

/// How many definitions are followed for one value. Past that the answer is unknown, so that checking a long chain of
/// ops stays linear.
const MOST_STEPS: u32 = 256;

/// The region of the nearest op with the trait `AffineScope`. Its answers are `None` where they cannot be decided.
pub(super) struct Scope<'a> {
    region: Option<Region<'a>>,
    steps: Cell<u32>,
}

impl<'a> Scope<'a> {
    pub fn around(op: Op<'a>) -> Self {
        Self::holding(region_of(op))
    }

    pub fn of_value(value: Value<'a>) -> Self {
        Self::holding(value.block().and_then(|block| block.region()))
    }

    fn holding(region: Option<Region<'a>>) -> Self {
        let mut regions = std::iter::successors(region, |region| region_of(region.parent_op()?));
        Self { region: regions.find(|&region| is_scope(region)), steps: Cell::new(0) }
    }

    pub fn is_symbol(&self, value: Value<'a>) -> Option<bool> {
        self.steps.set(0);
        self.symbol_in(value, self.region)
    }

    pub fn is_dimension(&self, value: Value<'a>) -> Option<bool> {
        self.steps.set(0);
        self.dimension(value)
    }

    fn dimension(&self, value: Value<'a>) -> Option<bool> {
        if value.ty() != Type::INDEX {
            return Some(false);
        } else if loop_of(value).is_some() || self.symbol_in(value, self.region)? {
            return Some(true);
        }
        match value.defining_op() {
            Some(op)
                if op_set!["affine.apply", "affine.delinearize_index", "affine.linearize_index"]
                    .contains(op.name()) =>
            {
                all(op, |operand| self.dimension(operand))
            }
            _ => Some(false),
        }
    }

    fn symbol_in(&self, value: Value<'a>, region: Option<Region<'a>>) -> Option<bool> {
        self.steps.set(Some(self.steps.get() + 1).filter(|steps| *steps <= MOST_STEPS)?);
        // A conversion may have replaced an argument, which then belongs to no block.
        let is_replaced = value.argument_of().is_some_and(|block| block.argument(value.index()) != Some(value));
        if value.ty() != Type::INDEX || is_replaced {
            return Some(false);
        } else if value.block()?.region() == region {
            return Some(true);
        }
        if let Some(op) = value.defining_op() {
            if op.has(Traits::CONSTANT) {
                return Some(true);
            } else if op.has_trait("ShapedDimOpInterface") {
                return self.is_symbolic_size(op, region);
            } else if is_pure(op) != Some(false) && all(op, |operand| self.symbol_in(operand, region))? {
                return is_pure(op);
            }
        }
        match region.and_then(Region::parent_op).filter(|op| !op.has(Traits::ISOLATED)).and_then(region_of) {
            Some(outer) => self.symbol_in(value, Some(outer)),
            None => Some(false),
        }
    }

    /// Whether a `dim` op asks a value at the top of a scope, or asks for a size that is static or a symbol.
    fn is_symbolic_size(&self, dim: Op<'a>, region: Option<Region<'a>>) -> Option<bool> {
        let (cx, shaped) = (dim.cx(), dim.operand_at(0)?);
        if is_scope(shaped.block()?.region()?) {
            return Some(true);
        }
        let behind_cast = |op: &Op<'a>| {
            let source = op.operand_at(0).filter(|_| op.is(op_name!("memref.cast")))?;
            source.defining_op().filter(|_| source.ty().rank(cx).is_some())
        };
        let maker = std::iter::successors(shaped.defining_op(), behind_cast).take(MOST_STEPS as usize).last();
        let maker = maker.filter(|op| op_set!["memref.alloc", "memref.subview", "memref.view"].contains(op.name()));
        let Some((maker, index)) = maker.zip(dim.operand_at(1)?.constant_int()) else { return Some(false) };
        let shape = maker.result_at(0)?.ty().shape(cx)?;
        match shape.get(index as usize) {
            Some(&DYNAMIC) => {
                let sizes = if maker.is(op_name!("memref.alloc")) { "dynamicSizes" } else { "sizes" };
                let position = crate::shaped::dynamic_count(&shape[..index as usize]);
                self.symbol_in(maker.operand_group(sizes).get(position)?, region)
            }
            size => Some(size.is_some()),
        }
    }
}

/// The `affine.for` or `affine.parallel` whose induction variable the value is.
pub(super) fn loop_of(value: Value<'_>) -> Option<Op<'_>> {
    let is_loop =
        |op: &Op<'_>| op.is(op_name!("affine.parallel")) || op.is(op_name!("affine.for")) && value.index() == 0;
    value.argument_of()?.parent_op().filter(is_loop)
}

fn region_of(op: Op<'_>) -> Option<Region<'_>> {
    op.block()?.region()
}

fn is_scope(region: Region<'_>) -> bool {
    region.parent_op().is_some_and(|op| op.has_trait("AffineScope"))
}

fn all<'a>(op: Op<'a>, test: impl Fn(Value<'a>) -> Option<bool>) -> Option<bool> {
    op.operands().map(test).find(|verdict| *verdict != Some(true)).unwrap_or(Some(true))
}

/// Whether the op has no effects and can be speculated. Some ops decide that in code that we do not have.
fn is_pure(op: Op<'_>) -> Option<bool> {
    let divisor = || op.operand_at(1).and_then(Value::constant_int);
    if op_set!["arith.divui", "arith.ceildivui"].contains(op.name()) {
        Some(divisor().is_some_and(|divisor| divisor != 0))
    } else if op_set!["arith.divsi", "arith.ceildivsi"].contains(op.name()) {
        Some(divisor().is_some_and(|divisor| divisor != 0 && divisor != -1))
    } else if op.has_trait("AlwaysSpeculatableImplTrait") {
        Some(op.has_trait("MemoryEffectOpInterface"))
    } else {
        (!op.has_trait("ConditionallySpeculatable")).then_some(false)
    }
}

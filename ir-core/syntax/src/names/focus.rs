//! Which namesakes an edit inside one region of a unit can concern.
//!
//! MLIR's printer gives the same names to the values of sibling regions, so a function can define a name thousands of
//! times. Only a few of those matter: the ones in the region, the ones that it sees, and the first behind it, to which
//! a use that sees none is bound.

use ir::{Ir, Owner, RegionId, TextRange, ValueId};
use smallvec::SmallVec;

use super::index::{defining_block, definition_place};

pub(super) struct Focus {
    /// From the region's `{` to its `}`.
    range: TextRange,
    /// The regions around it.
    outer: SmallVec<[RegionId; 8]>,
}

impl Focus {
    pub fn on(ir: &Ir, region: RegionId) -> Option<Self> {
        let owner = ir[region].parent()?;
        let range = ir[region].braces?.moved(ir.span(owner)?.range.start);
        let around = std::iter::once(owner).chain(ir.ancestors(owner));
        Some(Self { range, outer: around.filter_map(|op| ir[ir[op].parent()?].parent()).collect() })
    }

    pub fn holds(&self, position: u32) -> bool {
        self.range.touches(position)
    }

    /// Those of the definitions of one name that matter.
    pub fn definitions(&self, ir: &Ir, namesakes: &[ValueId]) -> Vec<ValueId> {
        let (mut kept, mut first_behind) = (Vec::new(), None);
        for &value in namesakes {
            let Some(place @ (position, ..)) = definition_place(ir, value) else { continue };
            if self.holds(position) {
                kept.push(value);
            } else if let Owner::Tentative(guess) = ir[value].owner {
                // It holds only inside its op, and no use waits for it.
                kept.extend(ir.range(guess).touches(self.range.start).then_some(value));
            } else if position > self.range.end {
                first_behind = Some(first_behind.unwrap_or((place, value)).min((place, value)));
            } else if self.sees(ir, value) {
                kept.push(value);
            }
        }
        kept.extend(first_behind.map(|(_, value)| value));
        kept
    }

    /// For a value that is defined before the region. A region without braces is no scope of its own.
    fn sees(&self, ir: &Ir, value: ValueId) -> bool {
        let region = defining_block(ir, value).and_then(|block| ir[block].parent());
        region.is_none_or(|region| self.outer.contains(&region) || ir[region].braces.is_none())
    }

    /// Whether a use at `position` may lose its definition at `defined`: it is in the region, or looks ahead past it.
    pub fn may_rebind(&self, position: u32, defined: u32) -> bool {
        position <= self.range.end && position.max(defined) >= self.range.start
    }
}

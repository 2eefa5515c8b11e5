//! Matching ops that sit directly inside one another.

use super::OpName;
use crate::Op;

/// A nest such as `teams > parallel > distribute > wsloop`, outermost first. A match binds an op per level.
#[derive(Clone, Copy, Debug)]
pub struct Nest<const DEPTH: usize>(pub [OpName; DEPTH]);

impl<const DEPTH: usize> Nest<DEPTH> {
    /// The match whose innermost level is `op`.
    pub fn ending_at(self, op: Op<'_>) -> Option<[Op<'_>; DEPTH]> {
        let (mut levels, mut next) = ([op; DEPTH], Some(op));
        for (level, name) in levels.iter_mut().zip(self.0).rev() {
            *level = next.filter(|op| op.is(name))?;
            next = level.parent();
        }
        Some(levels)
    }

    /// The match whose outermost level is `op`. It follows the first child of each level's name.
    pub fn starting_at(self, op: Op<'_>) -> Option<[Op<'_>; DEPTH]> {
        let (mut levels, mut outer) = ([op; DEPTH], None::<Op<'_>>);
        for (level, name) in levels.iter_mut().zip(self.0) {
            *level = match outer {
                Some(outer) => outer.regions().flat_map(|region| region.ops()).find(|child| child.is(name))?,
                None => op.is(name).then_some(op)?,
            };
            outer = Some(*level);
        }
        Some(levels)
    }
}

/// The [`Nest`] of literals, written `"scf.for" > "scf.if"`.
#[macro_export]
macro_rules! nest {
    ($($text:literal)>+) => {
        $crate::Nest([$($crate::op_name!($text)),+])
    };
}

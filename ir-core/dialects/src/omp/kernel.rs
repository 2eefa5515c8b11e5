//! The shape of an `omp.target`, which decides its execution mode and where `host_eval` values may be used.

use ir::{Block, Op, Traits, nest, op_name};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::is_omp;

#[derive(Clone, Copy)]
pub struct Kernel<'a> {
    pub target: Op<'a>,
    /// The innermost construct that the kernel consists of. It is the target itself if there is none.
    pub captured: Op<'a>,
    pub shape: Shape<'a>,
    /// Why the search for the captured op ended before a loop.
    stopped_by: Option<Obstacle<'a>>,
}

/// The constructs from the target down to its captured loop, without an innermost `omp.simd`.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    TeamsDistributeParallelLoop { teams: Op<'a>, wsloop: Op<'a> },
    TeamsDistribute { distribute: Op<'a> },
    TeamsLoop,
    ParallelLoop,
    Other,
}

/// What keeps a kernel from being SPMD.
#[derive(Clone, Copy)]
pub struct Obstacle<'a> {
    pub op: Op<'a>,
    /// What is said of `op`: "runs only on some paths".
    pub reason: &'static str,
}

impl<'a> Kernel<'a> {
    /// It costs a pass over the ops directly in each construct down to the loop, and none over the loop's body.
    pub fn of(target: Op<'a>) -> Self {
        let mut captured = target;
        while !captured.is(op_name!("omp.loop_nest")) {
            match only_construct(captured).and_then(runs_once) {
                Ok(inner) => captured = inner,
                Err(obstacle) => return Self { target, captured, shape: Shape::Other, stopped_by: Some(obstacle) },
            }
        }
        Self { target, captured, shape: shape_around(captured).unwrap_or(Shape::Other), stopped_by: None }
    }

    /// Whether the host works out the number of iterations before it launches the kernel.
    pub fn has_trip_count(&self) -> bool {
        !matches!(self.shape, Shape::ParallelLoop | Shape::Other)
    }

    /// Whether all threads start together, for the whole kernel or for the body of its distributed loop.
    pub fn has_spmd_part(&self) -> bool {
        match self.shape {
            Shape::TeamsDistribute { .. } => {
                only_construct(self.captured).is_ok_and(|op| op.is(op_name!("omp.parallel")))
            }
            Shape::Other => false,
            _ => true,
        }
    }

    /// `None` for an SPMD kernel.
    pub fn obstacle(&self) -> Option<Obstacle<'a>> {
        match self.shape {
            Shape::TeamsDistribute { distribute } => {
                Some(Obstacle { op: distribute, reason: "is not in a composite `parallel > distribute > wsloop`" })
            }
            Shape::Other => self.stopped_by.or_else(|| self.first_stray()),
            _ => None,
        }
    }

    /// The construct at which the way down to the loop leaves the SPMD nests.
    fn first_stray(&self) -> Option<Obstacle<'a>> {
        let mut path: Vec<_> = self.captured.ancestors().take_while(|op| *op != self.target).collect();
        path.reverse();
        let names = nest!("omp.teams" > "omp.parallel" > "omp.distribute" > "omp.wsloop").0;
        let in_one_team = nest!("omp.parallel" > "omp.wsloop").0;
        let matched = |names: &[ir::OpName]| path.iter().zip(names).take_while(|(op, name)| op.is(**name)).count();
        let op = *path.get(matched(&names).max(matched(&in_one_team))).or(path.last())?;
        Some(Obstacle { op, reason: "fits neither `teams > parallel > distribute > wsloop` nor `parallel > wsloop`" })
    }
}

fn shape_around(loop_nest: Op<'_>) -> Option<Shape<'_>> {
    let mut wrapper = loop_nest.parent()?;
    if wrapper.is(op_name!("omp.simd")) {
        wrapper = wrapper.parent()?;
    }
    let composite = nest!("omp.target" > "omp.teams" > "omp.parallel" > "omp.distribute" > "omp.wsloop");
    if let Some([_, teams, _, _, wsloop]) = composite.ending_at(wrapper) {
        Some(Shape::TeamsDistributeParallelLoop { teams, wsloop })
    } else if let Some([_, _, distribute]) = nest!("omp.target" > "omp.teams" > "omp.distribute").ending_at(wrapper) {
        Some(Shape::TeamsDistribute { distribute })
    } else if nest!("omp.target" > "omp.teams" > "omp.loop").ending_at(wrapper).is_some() {
        Some(Shape::TeamsLoop)
    } else {
        nest!("omp.target" > "omp.parallel" > "omp.wsloop").ending_at(wrapper).map(|_| Shape::ParallelLoop)
    }
}

/// The one OpenMP op directly in `outer`, terminators aside, if it has a region.
fn only_construct(outer: Op<'_>) -> Result<Op<'_>, Obstacle<'_>> {
    let children = outer.regions().flat_map(|region| region.ops());
    let (mut construct, mut other) = (None, None);
    for op in children.filter(|&op| is_omp(op) && !op.has(Traits::TERMINATOR)) {
        if construct.is_none() && op.regions().len() > 0 {
            construct = Some(op);
        } else {
            other = other.or(Some(op));
        }
    }
    match (construct, other) {
        (Some(construct), None) => Ok(construct),
        (Some(_), Some(op)) => Err(Obstacle { op, reason: "is a second OpenMP op beside the construct" }),
        (None, _) => Err(Obstacle { op: outer, reason: "holds no worksharing loop" }),
    }
}

fn runs_once(op: Op<'_>) -> Result<Op<'_>, Obstacle<'_>> {
    let branches = |block: &Block<'_>| !block.is_entry() || block.successors().next().is_some();
    let Some(block) = op.block().filter(branches) else { return Ok(op) };
    if reaches(block.successors(), block, |reached| reached == block) {
        return Err(Obstacle { op, reason: "is in a control-flow cycle" });
    }
    let entry = block.region().and_then(|region| region.entry()).filter(|entry| *entry != block);
    if reaches(entry.into_iter(), block, |reached| reached != block && reached.successors().next().is_none()) {
        return Err(Obstacle { op, reason: "runs only on some paths" });
    }
    Ok(op)
}

/// Whether control gets from `starts` to a goal without going through `barrier`.
fn reaches<'a>(
    starts: impl Iterator<Item = Block<'a>>,
    barrier: Block<'a>,
    is_goal: impl Fn(Block<'a>) -> bool,
) -> bool {
    let (mut pending, mut seen) = (starts.collect::<SmallVec<[_; 4]>>(), FxHashSet::default());
    while let Some(block) = pending.pop() {
        if is_goal(block) {
            return true;
        }
        if block != barrier && seen.insert(block.id) {
            pending.extend(block.successors());
        }
    }
    false
}

//! Dominator trees of regions, built on first use by Lengauer and Tarjan's method, without recursion.
//!
//! An edge that broken text hides can only make more blocks dominate, or fewer reachable, so it causes no error.

use std::ops::Range;

use ir::{BlockId, Ir, RegionId};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(crate) struct Dominators {
    built: FxHashSet<RegionId>,
    /// Numbers each reachable block so that its range holds those of the blocks that it dominates.
    subtrees: FxHashMap<BlockId, Range<usize>>,
}

impl Dominators {
    pub fn is_reachable(&mut self, ir: &Ir, region: RegionId, block: BlockId) -> bool {
        ir[region].blocks().first() == Some(&block) || self.subtree(ir, region, block).is_some()
    }

    /// Any block dominates one that is unreachable.
    pub fn dominates(&mut self, ir: &Ir, region: RegionId, first: BlockId, second: BlockId) -> bool {
        ir[region].blocks().first() == Some(&first)
            || self
                .subtree(ir, region, second)
                .is_none_or(|second| self.subtrees.get(&first).is_some_and(|first| first.contains(&second.start)))
    }

    fn subtree(&mut self, ir: &Ir, region: RegionId, block: BlockId) -> Option<Range<usize>> {
        if self.built.insert(region) {
            let graph = Graph::search(ir, region);
            self.subtrees.extend(graph.blocks.iter().copied().zip(subtrees(&graph.immediate_dominators())));
        }
        self.subtrees.get(&block).cloned()
    }
}

/// The reachable blocks, numbered in depth-first order.
#[derive(Default)]
struct Graph {
    blocks: Vec<BlockId>,
    /// Where the search came from.
    parents: Vec<usize>,
    predecessors: Vec<smallvec::SmallVec<[usize; 2]>>,
}

impl Graph {
    fn search(ir: &Ir, region: RegionId) -> Self {
        let (mut graph, mut numbers) = (Self::default(), FxHashMap::default());
        let mut edges: Vec<(usize, BlockId)> = ir[region].blocks().iter().take(1).map(|&entry| (0, entry)).collect();
        while let Some((from, block)) = edges.pop() {
            let number = *numbers.entry(block).or_insert(graph.blocks.len());
            if number == graph.blocks.len() {
                graph.blocks.push(block);
                graph.parents.push(from);
                graph.predecessors.push(Default::default());
                let successors = ir[block].last().into_iter().flat_map(|last| ir[last].successors());
                let targets = successors.filter_map(|successor| successor.block);
                edges.extend(targets.filter(|&to| ir[to].parent() == Some(region)).map(|to| (number, to)));
            }
            graph.predecessors[number].push(from);
        }
        graph
    }

    fn immediate_dominators(&self) -> Vec<usize> {
        let count = self.parents.len();
        let mut forest = Forest::new(count);
        let mut dominators = vec![0; count];
        let mut waiting: Vec<Vec<usize>> = vec![Vec::new(); count];
        for node in (1..count).rev() {
            for &predecessor in &self.predecessors[node] {
                let lowest = forest.lowest_above(predecessor);
                forest.semi[node] = forest.semi[node].min(forest.semi[lowest]);
            }
            waiting[forest.semi[node]].push(node);
            let parent = self.parents[node];
            forest.ancestors[node] = Some(parent);
            for waiter in std::mem::take(&mut waiting[parent]) {
                let lowest = forest.lowest_above(waiter);
                dominators[waiter] = if forest.semi[lowest] < forest.semi[waiter] { lowest } else { parent };
            }
        }
        for node in 1..count {
            if dominators[node] != forest.semi[node] {
                dominators[node] = dominators[dominators[node]];
            }
        }
        dominators
    }
}

struct Forest {
    semi: Vec<usize>,
    ancestors: Vec<Option<usize>>,
    /// The node with the least semidominator on the way to `ancestors`.
    lowest: Vec<usize>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    fn new(count: usize) -> Self {
        Self {
            semi: (0..count).collect(),
            ancestors: vec![None; count],
            lowest: (0..count).collect(),
            path: Vec::new(),
        }
    }

    /// The node with the least semidominator between `start` and its root, to which the way is then shortened.
    fn lowest_above(&mut self, start: usize) -> usize {
        let mut node = start;
        while let Some(above) = self.ancestors[node].filter(|&above| self.ancestors[above].is_some()) {
            self.path.push((node, above));
            node = above;
        }
        while let Some((node, above)) = self.path.pop() {
            if self.semi[self.lowest[above]] < self.semi[self.lowest[node]] {
                self.lowest[node] = self.lowest[above];
            }
            self.ancestors[node] = self.ancestors[above];
        }
        self.lowest[start]
    }
}

/// A node's dominator always has a lower number, so two passes lay the tree out.
fn subtrees(dominators: &[usize]) -> Vec<Range<usize>> {
    let mut sizes = vec![1; dominators.len()];
    for node in (1..dominators.len()).rev() {
        sizes[dominators[node]] += sizes[node];
    }
    let mut ranges = vec![0..1; dominators.len()];
    for node in 1..dominators.len() {
        let start = ranges[dominators[node]].end;
        ranges[dominators[node]].end += sizes[node];
        ranges[node] = start..start + 1;
    }
    ranges
}

#[cfg(test)]
mod tests {
    use ir::{NewOp, OpName};

    use super::*;

    fn reaches(edges: &[Vec<usize>], target: usize, avoided: Option<usize>) -> bool {
        let (mut seen, mut pending) = (vec![false; edges.len()], vec![0]);
        while let Some(node) = pending.pop() {
            if Some(node) != avoided && !std::mem::replace(&mut seen[node], true) {
                pending.extend(&edges[node]);
            }
        }
        seen[target]
    }

    #[test]
    fn a_block_dominates_those_that_cannot_be_reached_without_it() {
        let mut state = 1u64;
        let mut below = |bound: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % bound
        };
        for _ in 0..500 {
            let count = 1 + below(14);
            let edges: Vec<Vec<usize>> = (0..count).map(|_| (0..below(4)).map(|_| below(count)).collect()).collect();
            let mut ir = Ir::default();
            let region = ir.create_region();
            let blocks: Vec<BlockId> = (0..count).map(|_| ir.create_block()).collect();
            for (&block, targets) in blocks.iter().zip(&edges) {
                ir.push_block(region, block);
                let successors = targets.iter().map(|&target| blocks[target].into()).collect();
                let branch = ir.create_op(NewOp { successors, ..NewOp::new(OpName::UNREGISTERED) });
                ir.push_op(block, branch);
            }
            let mut dominators = Dominators::default();
            for second in 0..count {
                assert_eq!(dominators.is_reachable(&ir, region, blocks[second]), reaches(&edges, second, None));
                for first in 0..count {
                    let found = dominators.dominates(&ir, region, blocks[first], blocks[second]);
                    assert_eq!(found, !reaches(&edges, second, Some(first)), "{first} over {second} in {edges:?}");
                }
            }
        }
    }
}

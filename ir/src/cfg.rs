//! Predecessors, reachability and dominance.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::{Block, Function};

/// The control-flow graph of a function, as it was when this was made.
#[derive(Debug)]
pub struct Cfg {
    predecessors: SecondaryMap<Block, SmallVec<[Block; 4]>>,
    reverse_postorder: Vec<Block>,
    /// A reachable block's place in `reverse_postorder`.
    rank: SecondaryMap<Block, Option<usize>>,
    /// By rank: the interval that a block's subtree takes in a preorder of the dominator tree.
    subtree: Vec<std::ops::Range<usize>>,
}

impl Cfg {
    /// Analyses a function.
    pub fn new(function: &Function) -> Self {
        let mut predecessors = SecondaryMap::<Block, SmallVec<[Block; 4]>>::new();
        for &block in function.blocks() {
            for successor in function.terminator(block).successors() {
                if predecessors[successor].last() != Some(&block) {
                    predecessors[successor].push(block);
                }
            }
        }
        let reverse_postorder = reverse_postorder(function);
        let mut rank = SecondaryMap::new();
        for (index, &block) in reverse_postorder.iter().enumerate() {
            rank[block] = Some(index);
        }
        let mut cfg = Self { predecessors, reverse_postorder, rank, subtree: Vec::new() };
        cfg.subtree = subtrees(&cfg.immediate_dominators());
        cfg
    }

    /// The blocks with an edge to `block`, reachable or not, each once.
    pub(crate) fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }

    /// The reachable blocks, each after all that dominate it.
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.reverse_postorder
    }

    /// Whether a path leads from the entry to `block`.
    pub(crate) fn is_reachable(&self, block: Block) -> bool {
        self.rank[block].is_some()
    }

    /// Whether every path from the entry to `block` passes `dominator`. A block dominates itself.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        match (self.rank[dominator], self.rank[block]) {
            (_, None) => true,
            (None, _) => false,
            (Some(outer), Some(inner)) => self.subtree[outer].contains(&self.subtree[inner].start),
        }
    }

    /// The iteration of Cooper, Harvey and Kennedy, on ranks.
    fn immediate_dominators(&self) -> Vec<usize> {
        const UNKNOWN: usize = usize::MAX;
        let mut parent = vec![UNKNOWN; self.reverse_postorder.len()];
        let Some(entry) = parent.first_mut() else { return parent };
        *entry = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, &block) in self.reverse_postorder.iter().enumerate().skip(1) {
                let common_ancestor = |mut a: usize, mut b: usize| {
                    while a != b {
                        let later = if a > b { &mut a } else { &mut b };
                        *later = parent[*later];
                    }
                    a
                };
                let ranks = self.predecessors[block].iter().filter_map(|&from| self.rank[from]);
                let found = ranks.filter(|&from| parent[from] != UNKNOWN).reduce(common_ancestor);
                let found = found.unwrap_or(UNKNOWN);
                changed |= std::mem::replace(&mut parent[index], found) != found;
            }
        }
        parent
    }
}

fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut order = Vec::with_capacity(function.blocks().len());
    let mut seen = SecondaryMap::<Block, bool>::new();
    let mut stack = Vec::new();
    let mut next = function.blocks().first().copied();
    loop {
        if let Some(block) = next.filter(|&block| !std::mem::replace(&mut seen[block], true)) {
            stack.push((block, function.terminator(block).successors()));
        }
        let Some((block, successors)) = stack.last_mut() else { break };
        next = successors.pop();
        if next.is_none() {
            order.push(*block);
            stack.pop();
        }
    }
    order.reverse();
    order
}

/// Preorder intervals of a tree in which every node comes after its parent.
fn subtrees(parent: &[usize]) -> Vec<std::ops::Range<usize>> {
    let mut size = vec![1; parent.len()];
    for node in (1..parent.len()).rev() {
        size[parent[node]] += size[node];
    }
    let mut next_free = vec![1; parent.len()];
    let mut intervals = vec![0..parent.len(); parent.len()];
    for node in 1..parent.len() {
        let start = next_free[parent[node]];
        next_free[parent[node]] += size[node];
        next_free[node] = start + 1;
        intervals[node] = start..start + size[node];
    }
    intervals
}

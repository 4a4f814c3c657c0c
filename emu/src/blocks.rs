//! What the instructions of a block are, worked out when it is first entered.

use std::ops::Range;

use foldcheck_arch::{
    Architecture, Availability, Barriers, Instruction, InstructionSet, Requirement, StackEffect,
    Target,
};
use rustc_hash::FxHashMap;

use crate::link::Image;

/// Instructions that Unicorn has translated together. Only the last may branch.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) set: InstructionSet,
    end: u32,
    /// The address of its last instruction.
    pub(crate) last: u32,
    /// Whether sp may be higher after it than at some point within.
    pub(crate) raises_sp: bool,
    /// Whether sp may rise and fall again, which nothing outside the block would see.
    pub(crate) hides_sp: bool,
    /// Whether it uses sp for more than pushes, pops and slots at fixed offsets.
    pub(crate) computes_from_sp: bool,
    pub(crate) barriers: Barriers,
    /// Its first instruction that the target lacks.
    pub(crate) missing: Option<(u32, Requirement)>,
}

impl Block {
    /// One whose instructions are not checked.
    pub(crate) fn trusted(set: InstructionSet, last: u32) -> Self {
        Self {
            set,
            end: last,
            last,
            raises_sp: false,
            hides_sp: false,
            computes_from_sp: false,
            barriers: Barriers::empty(),
            missing: None,
        }
    }
}

/// The blocks of the loaded object, by their first address.
pub(crate) struct Blocks {
    availability: Availability,
    /// Whether `ldrd` needs a multiple of 8, which a slot need not be.
    has_strict_doubles: bool,
    /// Each with the last run that entered it.
    known: FxHashMap<u32, (Block, u64)>,
    run: u64,
}

impl Blocks {
    pub(crate) fn new(target: Target) -> Self {
        let has_strict_doubles = Architecture::V5te.includes(target.architecture);
        Self {
            availability: Availability::new(target),
            has_strict_doubles,
            known: FxHashMap::default(),
            run: 0,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.known.clear();
    }

    pub(crate) fn begin_run(&mut self) {
        self.run += 1;
    }

    /// The block, and whether it is new to this run.
    #[inline]
    pub(crate) fn enter(
        &mut self,
        image: &Image,
        range: Range<u32>,
        set: impl FnOnce() -> InstructionSet,
    ) -> (Block, bool) {
        match self.known.get_mut(&range.start) {
            Some((block, run)) if block.end == range.end => {
                (*block, std::mem::replace(run, self.run) != self.run)
            }
            _ => (self.decode(image, range, set()), true),
        }
    }

    #[inline(never)]
    fn decode(&mut self, image: &Image, range: Range<u32>, set: InstructionSet) -> Block {
        let mut block = Block { end: range.end, ..Block::trusted(set, range.start) };
        let is_tested = !image.runtime_code.contains(&range.start);
        let mut address = range.start;
        while address < range.end
            && let Some(instruction) = Instruction::fetch(image.code.rest_from(address), set)
        {
            if is_tested && block.missing.is_none() {
                block.missing = self.availability.missing(instruction).map(|it| (address, it));
            }
            let (may_raise, may_lower) = match instruction.stack_effect() {
                StackEffect::None => (false, false),
                StackEffect::Lowers => (false, true),
                StackEffect::Raises => (true, false),
                StackEffect::Sets => (true, true),
            };
            block.hides_sp |= block.raises_sp && may_lower;
            block.raises_sp |= may_raise;
            block.computes_from_sp |= !instruction.uses_sp_plainly() || self.has_strict_doubles;
            // A runtime may order accesses by other means, such as a lock.
            block.barriers |= if is_tested { instruction.barriers() } else { Barriers::ORDER };
            block.last = address;
            address += instruction.size();
        }
        self.known.insert(range.start, (block, self.run));
        block
    }
}

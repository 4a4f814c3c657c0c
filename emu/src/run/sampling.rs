//! Chooses which accesses are watched, for a function that is [sampled](Watching::Sampled).
//!
//! Watching them all would make a campaign three times slower. But most inputs touch memory just as
//! an earlier one did. So data is watched from a block that is new to the end of that input, and on
//! each input whose footprint has something new. Of the other inputs only the stores that change a
//! byte are found, afterwards.
//!
//! The stack has most accesses of all. Pushes, pops and slots at fixed offsets are right by their
//! form, so it is watched only around the new blocks of a function that does more with sp.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Run;
use super::bounds::BLOCK;
use super::volatile::Script;
use crate::blocks::Block;
use crate::engine::Guest;
use crate::layout::STACK;
use crate::registers::SP;
use crate::{Footprint, Input, Volatile, VolatilePlace, Watching};

/// How many further inputs are watched in a function that computes addresses from sp.
const FURTHER_INPUTS: usize = 2;
/// One function in this many has everything watched on its first input, whatever it does with sp.
/// That finds a compiler whose fixed slots lie beyond the frame.
const SPOT_CHECK_RARITY: u64 = 8;

/// QEMU takes 20 µs for each watched access. After so many in a run, it watches only volatile ones.
const MOST_SLOW_TRANSFERS: u32 = 10_000;
const MOST_SAMPLED_SLOW_TRANSFERS: u32 = 24;

/// Whose accesses are watched.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Watch {
    #[default]
    Nothing,
    /// All but those to the stack.
    Data,
    Everything,
}

/// Something about an input that may make code touch memory differently.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trait {
    /// The extent with this index starts so far into a doubleword.
    Remainder(usize, u32),
    /// Whether memory may start just before it, and whether it may end just after it.
    StartsBlock(usize, bool),
    EndsBlock(usize, bool),
    BytesWritten(usize),
    VolatileAccesses(usize),
}

#[derive(Default)]
pub(super) struct Sampling {
    pub(super) watch: Watch,
    /// Whether some of the running input's accesses have gone unwatched.
    pub(super) has_gaps: bool,
    /// Everything is watched on inputs with a lower number.
    until: usize,
    computes_from_sp: bool,
    seen: FxHashSet<Trait>,
    transfers: u32,
}

impl Sampling {
    fn is_new(&mut self, input: &Input) -> bool {
        let Some(Footprint { readable, writable }) = &input.footprint else { return true };
        let before = self.seen.len();
        self.seen.insert(Trait::VolatileAccesses(input.volatile.len()));
        for (index, extent) in readable.iter().enumerate() {
            let Range { start, end } = extent.bytes;
            self.seen.extend([
                Trait::Remainder(index, start % 8),
                Trait::StartsBlock(index, start % BLOCK == 0),
                Trait::EndsBlock(index, end % BLOCK == 0),
            ]);
        }
        self.seen.insert(Trait::BytesWritten(writable.iter().map(|it| it.bytes.len()).sum()));
        self.seen.len() > before
    }
}

impl<'a> Run<'a> {
    pub(super) fn sample_input(&mut self, guest: &mut Guest, input: &'a Input) {
        let is_new = self.sampling.is_new(input);
        let is_private = |access: &Volatile| access.place == VolatilePlace::Private;
        let watch = if self.has_watched_enough() {
            if input.volatile.iter().all(is_private) { Watch::Nothing } else { Watch::Data }
        } else if self.plan.function.watching == Watching::Always
            || self.sees_each_instruction
            || self.outcomes.len() < self.sampling.until
            || (self.outcomes.is_empty() && input.seed.is_multiple_of(SPOT_CHECK_RARITY))
            || (is_new && input.volatile.iter().any(is_private))
        {
            Watch::Everything
        } else if is_new || !input.volatile.iter().all(is_private) {
            Watch::Data
        } else {
            Watch::Nothing
        };
        self.sampling.has_gaps = watch < Watch::Everything;
        self.script = Script::new(&input.volatile, self.sampling.has_gaps);
        self.set_watch(guest, watch);
        self.note_stack_is_junk_below(self.progress.at_entry.0[SP]);
    }

    /// Before a block that no earlier input has entered.
    pub(super) fn sample_block(&mut self, guest: &mut Guest, block: Block) {
        if self.has_watched_enough() {
            return;
        }
        self.sampling.computes_from_sp |= block.computes_from_sp;
        if self.sampling.computes_from_sp {
            self.sampling.until = self.outcomes.len() + 1 + FURTHER_INPUTS;
        }
        let watch = if self.sampling.computes_from_sp { Watch::Everything } else { Watch::Data };
        self.set_watch(guest, watch.max(self.sampling.watch));
    }

    fn has_watched_enough(&self) -> bool {
        let most = match self.plan.function.watching {
            _ if self.sees_each_instruction => return false,
            Watching::Never => return true,
            _ if self.sees_blocks => return false,
            Watching::Sampled => MOST_SAMPLED_SLOW_TRANSFERS,
            Watching::Always => MOST_SLOW_TRANSFERS,
        };
        self.sampling.transfers >= most
    }

    /// After a watched access. A long input stops being watched on its way.
    #[inline]
    pub(super) fn count_transfer(&mut self, guest: &mut Guest) {
        self.sampling.transfers = self.sampling.transfers.saturating_add(1);
        if self.sampling.transfers > MOST_SLOW_TRANSFERS
            && self.has_watched_enough()
            && !self.script.is_waiting()
        {
            self.sampling.has_gaps = true;
            self.set_watch(guest, Watch::Nothing);
            self.note_stack_is_junk_below(STACK.start);
        }
    }

    /// Unless the stack is watched, a store may come anywhere unseen.
    pub(super) fn note_stack_is_junk_below(&mut self, address: u32) {
        let is_seen = self.sampling.watch == Watch::Everything;
        self.progress.lowest_store = if is_seen { address } else { STACK.start };
    }

    fn set_watch(&mut self, guest: &mut Guest, watch: Watch) {
        if std::mem::replace(&mut self.sampling.watch, watch) != watch {
            guest.cpu.close_pages();
        }
    }
}

//! Chooses which accesses are watched, for a function that is [sampled](crate::Function::is_sampled).
//!
//! Watching them all would make a campaign three times slower. But most inputs touch memory just as
//! an earlier one did. So data is watched from a block that is new to the end of that input, and on
//! each input whose footprint has something new. Of the other inputs only the stores that change a
//! byte are found, afterwards.
//!
//! The stack has most accesses of all. Pushes, pops and slots at fixed offsets are right by their
//! form, so it is watched only around the new blocks of a function that does more with sp.

use rustc_hash::FxHashSet;

use super::Run;
use super::volatile::Script;
use crate::blocks::Block;
use crate::engine::Guest;
use crate::layout::STACK;
use crate::{Footprint, Input, Volatile, VolatilePlace};

/// How many further inputs are watched in a function that computes addresses from sp.
const FURTHER_INPUTS: usize = 2;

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
    /// The extent with this index starts or ends so far into a block of 16 bytes.
    Start(usize, u32),
    End(usize, u32),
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
}

impl Sampling {
    fn is_new(&mut self, input: &Input) -> bool {
        let Some(Footprint { readable, writable }) = &input.footprint else { return true };
        let before = self.seen.len();
        self.seen.insert(Trait::VolatileAccesses(input.volatile.len()));
        for (index, extent) in readable.iter().enumerate() {
            let (start, end) = (extent.bytes.start % 16, extent.bytes.end % 16);
            self.seen.extend([Trait::Start(index, start), Trait::End(index, end)]);
        }
        self.seen.insert(Trait::BytesWritten(writable.iter().map(|it| it.bytes.len()).sum()));
        self.seen.len() > before
    }
}

impl<'a> Run<'a> {
    pub(super) fn sample_input(&mut self, guest: &mut Guest, input: &'a Input) {
        let is_new = self.sampling.is_new(input);
        let is_private = |access: &Volatile| access.place == VolatilePlace::Private;
        let watch = if !self.plan.function.is_sampled
            || self.sees_each_instruction
            || self.outcomes.len() < self.sampling.until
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
        self.note_stack_is_junk_below(STACK.end);
    }

    /// Before a block that no earlier input has entered.
    pub(super) fn sample_block(&mut self, guest: &mut Guest, block: Block) {
        self.sampling.computes_from_sp |= block.computes_from_sp;
        if self.sampling.computes_from_sp {
            self.sampling.until = self.outcomes.len() + 1 + FURTHER_INPUTS;
        }
        let watch = if self.sampling.computes_from_sp { Watch::Everything } else { Watch::Data };
        self.set_watch(guest, watch.max(self.sampling.watch));
    }

    /// Unless the stack is watched, a store may come anywhere unseen.
    pub(super) fn note_stack_is_junk_below(&mut self, address: u32) {
        let is_seen = self.sampling.watch == Watch::Everything;
        self.progress.lowest_store = if is_seen { address } else { STACK.start };
    }

    fn set_watch(&mut self, guest: &mut Guest, watch: Watch) {
        if std::mem::replace(&mut self.sampling.watch, watch) != watch {
            guest.close_pages();
        }
    }
}

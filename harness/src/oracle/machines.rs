//! One worker's emulators, which are slow to make and so are kept.

use std::collections::hash_map::{Entry, HashMap};

use foldcheck_arch::Target;
use foldcheck_emu::Machine;

use crate::error::Error;

/// Batches run on a fast emulator; a test alone, which confirms a hit, on a
/// [careful](Machine::careful) one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pace {
    Fast,
    Careful,
}

#[derive(Default)]
pub(super) struct MachinePool(HashMap<(Target, Pace), Machine>);

impl MachinePool {
    pub(super) fn get(&mut self, target: Target, pace: Pace) -> Result<&mut Machine, Error> {
        Ok(match self.0.entry((target, pace)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(match pace {
                Pace::Fast => Machine::new(target)?,
                Pace::Careful => Machine::careful(target)?,
            }),
        })
    }
}

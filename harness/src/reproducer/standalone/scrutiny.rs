//! How closely the driver looks at the code.
//!
//! It looks no closer than its input and its finding need, so that it stays quick, and so that a
//! bisection does not stop at a commit that breaks some other rule.

use foldcheck_arch::Target;
use foldcheck_emu::{self as emu, AbiViolation, Failure, VolatilePlace};

use super::processor::Processor;
use super::sighting::Sighting;
use crate::finding::Rule;

/// The memory of which each access is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Watch {
    Nothing,
    /// Buffers, writable globals and devices.
    Objects,
    /// The stack and the constants too. Only then are there interrupts.
    Everything,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Scrutiny {
    pub(super) watch: Watch,
    pub(super) processor: Processor,
}

impl Scrutiny {
    pub(super) fn new(input: &emu::Input<'_>, sighting: Option<&Sighting>, target: Target) -> Self {
        let for_access = |access: &emu::Volatile| match access.place {
            VolatilePlace::Object(..) | VolatilePlace::Device(_) => Watch::Objects,
            VolatilePlace::Private => Watch::Everything,
        };
        let watch = match sighting.is_some_and(is_about_accesses) {
            true => Watch::Everything,
            false => input.volatile.iter().map(for_access).max().unwrap_or(Watch::Nothing),
        };
        let processor = sighting.and_then(|sighting| match sighting.failure {
            Some(Failure::Abi(AbiViolation::NoInterworking { .. })) => {
                Processor::interworking_as(target)
            }
            _ => Processor::without(sighting.undefined?, target),
        });
        Self { watch, processor: processor.unwrap_or(Processor::usual(target)) }
    }
}

fn is_about_accesses(sighting: &Sighting) -> bool {
    sighting.symptom.rule == Some(Rule::Interrupts)
        || matches!(
            sighting.failure,
            Some(
                Failure::Misaligned { .. }
                    | Failure::StrayStore { .. }
                    | Failure::InventedStore { .. }
                    | Failure::StrayLoad { .. }
                    | Failure::UnmappedLoad { .. }
            )
        )
}

//! What follows from a promise on a value: the value, poison, or undefined behaviour.

use super::lane::{Kind, Lane};
use super::memory::Memory;
use super::{Dropped, Run, State};
use crate::{Align, Input, Param, Passing, Promises, Scalar, Type};

impl State {
    /// Holds the lanes of one value to their promises.
    pub(super) fn check_promises(&mut self, promises: &Promises, lanes: &mut [Lane]) -> Run<()> {
        if promises.is_empty() {
            return Ok(());
        }
        for lane in lanes {
            self.trace_reach(*lane, promises.bytes().into());
            *lane = checked(&self.memory, promises, *lane)?;
            self.approximate |= lane.kind == Kind::MaybePoison;
            self.footprint.record_alignment(promises.align);
            if promises.bytes() > 0
                && let Ok(cells) =
                    self.memory.access(*lane, promises.bytes().into(), Align::BYTE, false)
            {
                self.track(&cells, Align::BYTE, false);
            }
            if promises.noalias {
                *lane = self.scopes.open(&mut self.memory, *lane)?;
            }
        }
        Ok(())
    }

    /// The same for the parameters of a function. An `sret` one has room for the result.
    pub(super) fn check_parameters(&mut self, params: &[Param], lanes: &mut [Lane]) -> Run<()> {
        let promised = |param: &Param| match param.passing {
            Passing::StructReturn { bytes } => Promises {
                dereferenceable: bytes.max(param.promises.dereferenceable),
                ..param.promises
            },
            Passing::Plain | Passing::ByValue { .. } | Passing::Returned => param.promises,
        };
        self.check_arguments(params.iter().map(|param| (param.ty, promised(param))), lanes)
    }

    /// The same for all arguments of a call.
    pub(super) fn check_arguments(
        &mut self,
        params: impl Iterator<Item = (Type, Promises)>,
        mut lanes: &mut [Lane],
    ) -> Run<()> {
        for (ty, promises) in params {
            let (own, rest) = lanes.split_at_mut(ty.lane_count());
            self.check_promises(&promises, own)?;
            lanes = rest;
        }
        Ok(())
    }
}

/// The lane as its users see it.
fn checked(memory: &Memory, promises: &Promises, lane: Lane) -> Run<Lane> {
    let answers = [
        promises.nonnull.then(|| is_nonnull(memory, lane)),
        (promises.align != Align::BYTE).then(|| is_aligned(lane, promises.align)),
        promises.range.map(|range| {
            let least = lane.known_bits();
            let most = least | lane.unknown & range.width().mask();
            Some(range.covers(least, most)).filter(|&covers| covers || least == most)
        }),
    ];
    let seen = if lane.is_poison() {
        lane
    } else if answers.contains(&Some(Some(false))) {
        Lane::POISON
    } else if answers.contains(&Some(None)) {
        Lane::MAYBE_POISON
    } else {
        lane
    };
    if !promises.noundef && promises.bytes() == 0 {
        return Ok(seen);
    }
    if seen.kind == Kind::Poison || lane.kind == Kind::Undef {
        return Err(Dropped::Undefined("a `noundef` value is poison or undef"));
    }
    if seen.kind == Kind::MaybePoison {
        return Err(Dropped::Unspecified);
    }
    let bytes =
        if lane.as_exact() == Some(0) { promises.dereferenceable } else { promises.bytes() };
    match (bytes > 0).then(|| memory.access(lane, bytes.into(), Align::BYTE, false)) {
        Some(Err(Dropped::Undefined(_))) => {
            Err(Dropped::Undefined("a pointer is not `dereferenceable`"))
        }
        Some(Err(other)) => Err(other),
        Some(Ok(_)) | None => Ok(seen),
    }
}

/// `None` if that depends on unspecified bits.
fn is_nonnull(memory: &Memory, pointer: Lane) -> Option<bool> {
    if pointer.known_bits() != 0
        || memory.is_in_bounds(pointer)
        || matches!(pointer.kind, Kind::Function(_))
    {
        return Some(true);
    }
    pointer.as_exact().map(|_| false)
}

/// `None` if that depends on unspecified bits.
fn is_aligned(pointer: Lane, align: Align) -> Option<bool> {
    let low = u128::from(align.bytes() - 1);
    let is_misaligned = pointer.known_bits() & low != 0;
    (is_misaligned || pointer.unknown & low == 0).then_some(!is_misaligned)
}

/// The bits if they keep the promises, or else others that do if any input can.
pub(super) fn fitted(memory: &Memory, promises: &Promises, scalar: Scalar, bits: u128) -> u128 {
    match promises.range {
        _ if checked(memory, promises, Lane::exact(bits)) == Ok(Lane::exact(bits)) => bits,
        Some(range) => range.fit(bits),
        None if scalar == Scalar::Ptr => Input::buffer_address(0).into(),
        None => bits,
    }
}

//! The rules of C. In the IR an overflow is harmless until its result is used; in C it is undefined
//! at once.

use super::plan::Step;
use super::{Dropped, Lane, Run, State};
use crate::{Module, Op, Scalar, Type};

#[derive(Clone, Copy)]
pub(super) struct Strictness {
    /// clang itself reads what was never written: a struct's padding, or a bit-field's neighbours.
    allows_undef: bool,
}

impl Strictness {
    pub(super) fn of(module: &Module) -> Option<Self> {
        module.is_strict.then_some(Self { allows_undef: module.source.is_some() })
    }

    /// Fails if an instruction that has run did something undefined.
    pub(super) fn check(self, state: &State, step: &Step<'_>) -> Run<()> {
        let lanes = &state.slots[step.result.lanes(step.ty)];
        let is_bad = |lane: &Lane| {
            if self.allows_undef { lane.is_poison() } else { lane.is_indeterminate() }
        };
        // A vector or a struct is built from `poison`, piece by piece.
        let is_partial = matches!(
            step.op,
            Op::InsertElement { .. } | Op::InsertValue { .. } | Op::Shuffle { .. }
        );
        if if is_partial { lanes.iter().all(is_bad) } else { lanes.iter().any(is_bad) } {
            return Err(Dropped::Undefined(
                "an overflow, a long shift or another operation that C leaves undefined",
            ));
        }
        Ok(())
    }
}

/// A pointer is indeterminate once its object is gone. GCC returns null in its place.
pub(super) fn check_result(state: &State, ty: Type, lanes: &[Lane]) -> Run<()> {
    let dangles = |(scalar, &lane)| scalar == Scalar::Ptr && state.memory.is_in_frame(lane);
    if ty.lanes().zip(lanes).any(dangles) {
        return Err(Dropped::Undefined("it returns the address of a local variable"));
    }
    Ok(())
}

//! What a function's floating-point attributes leave open.
//!
//! They apply to every float in the function, not only to its arithmetic: a compiler turns
//! branches, loads and tests of a float's bits into floating-point instructions too.

use super::float;
use super::lane::Lane;
use crate::{FloatMode, Scalar};

/// The bits of the least normal number.
fn least_normal(scalar: Scalar) -> u128 {
    1 << scalar.fraction_bits()
}

/// A parameter, a constant or a result, as the function's instructions may see it.
pub(super) fn value(mode: FloatMode, scalar: Scalar, lane: Lane) -> Lane {
    if !scalar.is_float() || lane.is_poison() {
        return lane;
    }
    // The LangRef does not define these attributes, so it is not sure that they give poison.
    if float::check_flags(mode.flags, scalar, &[lane], lane).is_poison() {
        return Lane::MAYBE_POISON;
    }
    let may_be_subnormal = lane.known_bits() & scalar.infinity() == 0
        && (lane.bits | lane.unknown) & (least_normal(scalar) - 1) != 0;
    if may_be_subnormal && mode.flushing(scalar).inputs {
        // A compiler may count on the flush, which the emulated processor does not do. So the
        // value can act as zero in one instruction and as no zero in the next.
        return Lane::opaque(false, &[lane]);
    }
    float::free_zero(mode.flags, scalar, lane)
}

/// The result of arithmetic, which may have been flushed to zero.
pub(super) fn rounded(mode: FloatMode, scalar: Scalar, lane: Lane) -> Lane {
    let (flushing, sign) = (mode.flushing(scalar), scalar.width().sign_bit());
    // ARM flushes before it rounds, so the least normal number may be flushed too.
    match lane.as_exact() {
        Some(bits) if flushing.outputs && (1..=least_normal(scalar)).contains(&(bits & !sign)) => {
            let lost = if flushing.loses_sign { bits } else { bits & !sign };
            Lane::partial(scalar.width(), bits, lost, &[])
        }
        _ => lane,
    }
}

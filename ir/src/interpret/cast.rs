//! Conversions.

use super::lane::{Kind, Lane};
use super::{Lanes, float};
use crate::{ByteOrder, CastOp, Flags, Float, Scalar, Type, Width};

/// Any conversion of one lane, or a `bitcast` between lanes of one width.
#[inline]
pub(super) fn convert(op: CastOp, flags: Flags, from: Scalar, to: Scalar, lane: Lane) -> Lane {
    let (source, target) = (from.width(), to.width());
    if !flags.is_empty() {
        let breaks_promise = |bits: u128| {
            (flags.contains(Flags::NNEG) && source.signed(bits) < 0)
                || (flags.contains(Flags::NUW) && bits > target.mask())
                || (flags.contains(Flags::NSW) && source.signed(bits) != target.signed(bits))
        };
        match lane.as_exact() {
            Some(bits) if breaks_promise(bits) => return Lane::POISON,
            None if lane.extremes(source).into_iter().any(breaks_promise) => {
                return Lane::opaque(true, &[lane]);
            }
            Some(_) | None => {}
        }
    }
    match op {
        CastOp::Bitcast => lane,
        CastOp::PtrToInt | CastOp::IntToPtr if source == target => lane,
        CastOp::Trunc | CastOp::ZExt | CastOp::PtrToInt | CastOp::IntToPtr => match lane.as_exact()
        {
            Some(bits) => Lane::exact(bits & target.mask()),
            None => resize_inexact(source, target, lane),
        },
        CastOp::SExt => {
            let extend = |bits| source.signed(bits) as u128;
            Lane::partial(target, extend(lane.bits), extend(lane.unknown), &[lane])
        }
        CastOp::FpTrunc | CastOp::FpExt => match float::number(from, lane) {
            Some(value) => float::computed(to, value.convert(to)),
            None => Lane::opaque(false, &[lane]),
        },
        CastOp::FpToUi | CastOp::FpToSi => match float::number(from, lane) {
            Some(value) => {
                let (bits, fits) = value.to_integer(op == CastOp::FpToSi, target);
                Lane::exact_or_poison(bits, !fits)
            }
            None => Lane::opaque(true, &[lane]),
        },
        CastOp::UiToFp | CastOp::SiToFp => match lane.as_exact() {
            Some(bits) => {
                let is_negative = op == CastOp::SiToFp && source.signed(bits) < 0;
                let magnitude = if is_negative { source.signed(bits).unsigned_abs() } else { bits };
                Lane::exact(Float::from_integer(to, is_negative, magnitude).bits())
            }
            None => Lane::opaque(false, &[lane]),
        },
    }
}

/// An address still points into its object if all of its 32 bits are kept.
fn resize_inexact(source: Width, target: Width, lane: Lane) -> Lane {
    let resized = Lane::partial(target, lane.bits, lane.unknown & source.mask(), &[lane]);
    // Zero-extending an address below its object's base would change its distance from that base.
    let keeps_distance = target < source || source.signed(lane.bits) >= 0;
    if matches!(lane.kind, Kind::Pointer(_)) && target.bits() >= 32 && keeps_distance {
        Lane { bits: lane.bits & target.mask(), kind: lane.kind, ..resized }
    } else {
        resized
    }
}

/// A `bitcast` that cuts the bits into other lanes. A lane is poison if any of its bits is.
pub(super) fn regroup(from: Type, to: Type, lanes: &[Lane], order: ByteOrder) -> Lanes {
    let mut lanes = Lanes::from_slice(lanes);
    order.arrange(&mut lanes);
    let (source, target) = (from.width().bits() as usize, to.width().bits() as usize);
    let gather = |index: usize| {
        let (start, end) = (index * target, (index + 1) * target);
        let parts = &lanes[start / source..end.div_ceil(source)];
        let (mut bits, mut unknown) = (0_u128, 0_u128);
        for (lane, part) in parts.iter().zip(start / source..) {
            let place = |bits: u128| {
                let bits = bits & from.width().mask();
                let position = part * source;
                if position >= start {
                    bits << (position - start)
                } else {
                    bits >> (start - position)
                }
            };
            bits |= place(lane.bits);
            unknown |= place(lane.unknown);
        }
        Lane::partial(to.width(), bits, unknown, parts)
    };
    let mut regrouped = Lanes::from_iter((0..to.lane_count()).map(gather));
    order.arrange(&mut regrouped);
    regrouped
}

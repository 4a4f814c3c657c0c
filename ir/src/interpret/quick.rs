//! The short way through the commonest instructions: on numbers that are wholly known.
//!
//! It works on bare bits, and gives up at anything else: a pointer, a NaN that is computed, a broken
//! promise. The instruction then starts again the long way.

use super::lane::{Kind, Lane};
use super::plan::Step;
use super::{State, float, integer, intrinsic};
use crate::{
    BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, Scalar, Type, Width,
};

#[derive(Clone, Copy)]
enum Action {
    Binary(BinaryOp),
    /// One that may be poison.
    Partial(BinaryOp, Flags),
    Compare(IntPredicate),
    FloatBinary(BinaryOp, Scalar),
    FloatCompare(FloatPredicate, Scalar),
    Resize,
    SignExtend,
    Select,
    Intrinsic(Intrinsic),
}

/// An instruction that works lane by lane, and cannot be undefined.
#[derive(Clone, Copy)]
pub(super) struct Quick {
    action: Action,
    from: Width,
    to: Width,
    lanes: u8,
}

impl Quick {
    pub(super) fn new(op: &Op, operand_type: Type, ty: Type) -> Option<Self> {
        let scalar = operand_type.element();
        let action = match *op {
            _ if ty.is_aggregate() || ty.lane_count() != operand_type.lane_count() => return None,
            Op::Binary { op, .. } if op.is_division() => return None,
            Op::Binary { op, flags, .. }
                if scalar.is_int() && (op.is_shift() || !flags.is_empty()) =>
            {
                Action::Partial(op, flags)
            }
            _ if !op.flags().is_empty() => return None,
            Op::Binary { op, .. } if op.is_float() => Action::FloatBinary(op, scalar),
            Op::FCmp { predicate, .. } => Action::FloatCompare(predicate, scalar),
            Op::Cast { op: CastOp::Bitcast, .. } | Op::Freeze { .. } => Action::Resize,
            _ if !scalar.is_int() => return None,
            Op::Binary { op, .. } => Action::Binary(op),
            Op::ICmp { predicate, .. } => Action::Compare(predicate),
            Op::Cast { op: CastOp::Trunc | CastOp::ZExt, .. } => Action::Resize,
            Op::Cast { op: CastOp::SExt, .. } => Action::SignExtend,
            Op::Select { .. } => Action::Select,
            Op::Intrinsic { intrinsic, .. } if !intrinsic.is_reduction() => {
                Action::Intrinsic(intrinsic)
            }
            _ => return None,
        };
        let lanes = ty.lane_count() as u8;
        Some(Self { action, from: operand_type.width(), to: ty.width(), lanes })
    }

    /// Executes the step, or gives up.
    #[inline(always)]
    pub(super) fn run(&self, state: &mut State, step: &Step<'_>) -> Option<()> {
        let bits = self.lane(&state.slots, step, 0)?;
        state.set(step, 0, Lane::exact(bits));
        if self.lanes == 1 { Some(()) } else { self.other_lanes(state, step) }
    }

    #[inline(never)]
    fn other_lanes(&self, state: &mut State, step: &Step<'_>) -> Option<()> {
        for index in 1..self.lanes.into() {
            let bits = self.lane(&state.slots, step, index)?;
            state.set(step, index, Lane::exact(bits));
        }
        Some(())
    }

    #[inline(always)]
    fn lane(&self, slots: &[Lane], step: &Step<'_>, index: usize) -> Option<u64> {
        let bits_of = |operand: usize, index: usize| {
            let lane = &slots[step.operands[operand].index() + index];
            (lane.unknown == 0 && matches!(lane.kind, Kind::Plain)).then_some(lane.bits)
        };
        let operand = |operand: usize| bits_of(operand, index);
        let first = operand(0)?;
        Some(match self.action {
            Action::Binary(op) => integer::wrapping(op, self.to, first, operand(1)?),
            Action::Partial(op, flags) => integer::exact(op, flags, self.to, first, operand(1)?)?,
            Action::Compare(predicate) => predicate.holds(self.from, first, operand(1)?).into(),
            Action::FloatBinary(op, scalar) => {
                let (a, b) = (scalar.float_value(first)?, scalar.float_value(operand(1)?)?);
                let value = float::arithmetic(op, a, b);
                (!value.is_nan()).then(|| scalar.float_bits(value))?
            }
            Action::FloatCompare(predicate, scalar) => {
                predicate.holds(scalar.float_value(first)?, scalar.float_value(operand(1)?)?).into()
            }
            Action::Resize => first & self.to.mask(),
            Action::SignExtend => self.from.signed(first) as u64 & self.to.mask(),
            Action::Select => operand(if first == 0 { 2 } else { 1 })?,
            Action::Intrinsic(intrinsic) => {
                let (second, third) = match intrinsic.arity() {
                    1 if intrinsic.has_poison_flag() => (bits_of(1, 0)?, 0),
                    1 => (0, 0),
                    2 => (operand(1)?, 0),
                    _ => (operand(1)?, operand(2)?),
                };
                intrinsic::exact(intrinsic, self.from, first, second, third)? & self.to.mask()
            }
        })
    }
}

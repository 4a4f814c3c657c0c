//! The short way through the commonest instructions: on integers that are wholly known.

use super::lane::{Kind, Lane};
use super::plan::Step;
use super::{State, integer};
use crate::{BinaryOp, CastOp, IntPredicate, Op, Type, Width};

#[derive(Clone, Copy)]
enum Action {
    Binary(BinaryOp),
    Shift(BinaryOp),
    Compare(IntPredicate),
    Resize,
    SignExtend,
    Select,
}

/// A scalar instruction that has no flag, and cannot be undefined.
#[derive(Clone, Copy)]
pub(super) struct Quick {
    action: Action,
    from: Width,
    to: Width,
}

impl Quick {
    pub(super) fn new(op: &Op, operand_type: Type, ty: Type) -> Option<Self> {
        let action = match *op {
            _ if !op.flags().is_empty() || !ty.is_scalar() || !operand_type.is_int() => {
                return None;
            }
            Op::Binary { op, .. } if op.is_shift() => Action::Shift(op),
            Op::Binary { op, .. } if !op.is_division() => Action::Binary(op),
            Op::ICmp { predicate, .. } => Action::Compare(predicate),
            Op::Cast { op: CastOp::Trunc | CastOp::ZExt, .. } => Action::Resize,
            Op::Cast { op: CastOp::SExt, .. } => Action::SignExtend,
            Op::Select { .. } => Action::Select,
            _ => return None,
        };
        Some(Self { action, from: operand_type.width(), to: ty.width() })
    }

    /// Executes the step, unless an operand is a pointer or not wholly known.
    #[inline(always)]
    pub(super) fn run(self, state: &mut State, step: &Step<'_>) -> Option<()> {
        let operand = |index: usize| {
            let lane = &state.slots[step.operands[index].index()];
            (lane.unknown == 0 && matches!(lane.kind, Kind::Plain)).then_some(lane.bits)
        };
        let first = operand(0)?;
        let bits = match self.action {
            Action::Binary(op) => integer::wrapping(op, self.to, first, operand(1)?),
            Action::Shift(op) => {
                let amount = operand(1).filter(|&amount| amount < self.to.bits().into())?;
                integer::wrapping(op, self.to, first, amount)
            }
            Action::Compare(predicate) => predicate.holds(self.from, first, operand(1)?).into(),
            Action::Resize => first & self.to.mask(),
            Action::SignExtend => self.from.signed(first) as u64 & self.to.mask(),
            Action::Select => operand(if first == 0 { 2 } else { 1 })?,
        };
        state.set(step, 0, Lane::exact(bits));
        Some(())
    }
}

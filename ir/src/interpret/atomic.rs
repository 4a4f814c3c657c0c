//! The atomic instructions, as one thread sees them.

use super::plan::Step;
use super::{Dropped, Lane, Place, Run, State, float, integer};
use crate::{Atomic, AtomicOp, AtomicOrdering, BinaryOp, Flags, IntPredicate, RmwOp, Scalar, Type};

impl State {
    /// Each counts as a load and a store, since a compiler may make any from a compare-and-swap.
    #[inline(never)]
    pub(super) fn atomic(&mut self, step: &Step<'_>, atomic: Atomic, accessed: Type) -> Run<()> {
        let mut is_ordered = !atomic.is_single_thread
            && !matches!(atomic.ordering, AtomicOrdering::Unordered | AtomicOrdering::Monotonic);
        if atomic.op == AtomicOp::Fence {
            self.synchronizes |= is_ordered;
            return Ok(());
        }
        let [address, value, replacement] = [0, 1, 2].map(|index| self.operand(step, index));
        let (scalar, old) = (accessed.element(), self.read(address, accessed, atomic.align)?[0]);
        // A loop that compares such a value with itself need not end.
        if old.is_indeterminate() && atomic.op != AtomicOp::Store {
            return Err(Dropped::Unspecified);
        }
        let new = match atomic.op {
            AtomicOp::Load | AtomicOp::Fence => old,
            AtomicOp::Store => value,
            AtomicOp::Rmw(op) => modified(op, scalar, old, value)?,
            AtomicOp::CmpXchg { is_weak, .. } => {
                let is_equal = self
                    .compare(IntPredicate::Eq, Flags::NONE, scalar.width(), old, value)
                    .decide()?;
                self.relies_on_exclusive_store |= is_weak;
                is_ordered &= is_equal == 1;
                self.set(step, 1, Lane::exact(is_equal));
                if is_equal == 1 { replacement } else { old }
            }
        };
        // A compiler may know that no other thread reaches an alloca or a global.
        self.synchronizes |=
            is_ordered && matches!(self.memory.place(address), Some(Place::Buffer(..)));
        if atomic.op != AtomicOp::Store {
            self.set(step, 0, old);
        }
        self.write(address, accessed, atomic.align, &[new])
    }
}

fn modified(op: RmwOp, scalar: Scalar, old: Lane, value: Lane) -> Run<Lane> {
    let width = scalar.width();
    let binary = |op, a, b| integer::binary(op, Flags::NONE, width, a, b);
    let first_if = |predicate| {
        Ok(integer::select(
            width,
            integer::compare(predicate, Flags::NONE, width, old, value),
            old,
            value,
        ))
    };
    match op {
        RmwOp::Xchg => Ok(value),
        RmwOp::Add => binary(BinaryOp::Add, old, value),
        RmwOp::Sub => binary(BinaryOp::Sub, old, value),
        RmwOp::And => binary(BinaryOp::And, old, value),
        RmwOp::Nand => {
            binary(BinaryOp::Xor, binary(BinaryOp::And, old, value)?, Lane::exact(width.mask()))
        }
        RmwOp::Or => binary(BinaryOp::Or, old, value),
        RmwOp::Xor => binary(BinaryOp::Xor, old, value),
        RmwOp::Max => first_if(IntPredicate::Sgt),
        RmwOp::Min => first_if(IntPredicate::Slt),
        RmwOp::UMax => first_if(IntPredicate::Ugt),
        RmwOp::UMin => first_if(IntPredicate::Ult),
        RmwOp::FAdd => Ok(float::binary(BinaryOp::FAdd, Flags::NONE, scalar, old, value)),
        RmwOp::FSub => Ok(float::binary(BinaryOp::FSub, Flags::NONE, scalar, old, value)),
    }
}

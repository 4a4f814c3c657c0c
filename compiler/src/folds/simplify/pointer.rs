//! Pointers as a base and a constant offset.

use foldcheck_ir::{CastOp, Constant, Flags, Global, IntPredicate, Op, Scalar, Type, Value};

use super::compare::decided;
use super::{Binary, Found, Rule, Simplifier};

/// How many casts and `getelementptr`s are looked through.
const DEPTH: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Global(Global),
    Value(Value),
}

#[derive(Clone, Copy)]
struct Offset {
    base: Base,
    bytes: i32,
    /// Whether every step was `inbounds`, so that the address has not wrapped.
    is_in_bounds: bool,
}

impl Simplifier<'_> {
    /// The pointer whose whole address an integer is.
    pub(super) fn address_in(&self, integer: Value) -> Option<Value> {
        self.cast_from(CastOp::PtrToInt, integer).filter(|_| self.ty(integer) == Type::I32)
    }

    /// What a `getelementptr` adds, if that is a constant.
    pub(super) fn constant_distance(&self, gep: &Op) -> Option<i32> {
        let Op::Gep { layout, indices, .. } = gep else { return None };
        self.function.gep_steps(layout, indices)?.into_iter().try_fold(0_i32, |sum, step| {
            let units = match step.index.filter(|_| step.bytes != 0) {
                Some(index) => self.ty(index).width().signed(self.function.as_bits(index)?) as i32,
                None => 1,
            };
            Some(sum.wrapping_add(units.wrapping_mul(step.bytes as i32)))
        })
    }

    fn offset(&self, mut pointer: Value) -> Offset {
        let (mut bytes, mut is_in_bounds) = (0_i32, true);
        for _ in 0..DEPTH {
            let op = self.function.op(pointer);
            if let Some(&Op::Cast { op: CastOp::Bitcast, value, .. }) = op {
                pointer = value;
            } else if let Some(gep @ &Op::Gep { flags, base, .. }) = op
                && let Some(distance) = self.constant_distance(gep)
            {
                (pointer, bytes) = (base, bytes.wrapping_add(distance));
                is_in_bounds &= flags.contains(Flags::INBOUNDS);
            } else {
                break;
            }
        }
        match self.function.as_constant(pointer) {
            Some(&Constant::Address { global, offset }) => Offset {
                base: Base::Global(global),
                bytes: bytes.wrapping_add(offset),
                is_in_bounds: is_in_bounds && offset == 0,
            },
            Some(Constant::Splat(_) | Constant::Lanes(_) | Constant::Function(_)) | None => {
                Offset { base: Base::Value(pointer), bytes, is_in_bounds }
            }
        }
    }

    /// Whether the pointer is at a byte of a global or an alloca, where no other object can be.
    fn is_inside_object(&self, offset: Offset) -> bool {
        let size = match offset.base {
            Base::Global(global) => self.globals[global].layout.size(),
            Base::Value(value) if let Some(Op::Alloca { layout, .. }) = self.function.op(value) => {
                layout.size()
            }
            Base::Value(_) => 0,
        };
        u32::try_from(offset.bytes).is_ok_and(|bytes| bytes < size)
    }

    /// An `inbounds` step stays in its object, and null is in no object.
    fn is_not_null(&self, pointer: Value) -> bool {
        let offset = self.offset(pointer);
        let base = if let Some(&Op::Gep { flags: Flags::INBOUNDS, base, .. }) =
            self.function.op(pointer)
        {
            Some(self.offset(base))
        } else {
            None
        };
        self.is_inside_object(offset)
            || (offset.is_in_bounds && offset.bytes != 0)
            || base.is_some_and(|base| self.is_inside_object(base))
    }

    /// `rhs` is a pointer too, or else an integer.
    pub(super) fn compare_pointers(
        &self,
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
    ) -> Option<(Rule, bool)> {
        let differ = || {
            predicate.is_equality().then_some((Rule::CompareObjects, predicate == IntPredicate::Ne))
        };
        if self.is(rhs, 0) || self.ty(rhs).element() != Scalar::Ptr {
            return differ().filter(|_| self.is(rhs, 0) && self.is_not_null(lhs));
        }
        let (a, b) = (self.offset(lhs), self.offset(rhs));
        if a.base != b.base {
            return differ().filter(|_| self.is_inside_object(a) && self.is_inside_object(b));
        }
        let is_ordered = a.is_in_bounds && b.is_in_bounds && !predicate.is_signed();
        let answer = decided(predicate, [a.bytes < b.bytes, a.bytes == b.bytes, a.bytes > b.bytes]);
        Some((
            Rule::ComparePointerOffsets,
            answer.filter(|_| is_ordered || predicate.is_equality())?,
        ))
    }

    pub(super) fn pointer_difference(&mut self, sub: Binary) -> Found {
        let [a, b] = [sub.lhs, sub.rhs]
            .map(|integer| Some(self.offset(self.cast_from(CastOp::PtrToInt, integer)?)));
        let (a, b, ty) = (a?, b?, self.ty(sub.lhs));
        let is_exact = ty.width().bits() <= 32 || (a.is_in_bounds && b.is_in_bounds);
        (a.base == b.base && is_exact).then(|| {
            self.number(Rule::PointerDifference, ty, a.bytes.wrapping_sub(b.bytes) as u128)
        })?
    }
}

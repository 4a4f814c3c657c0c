//! Shifts and masks: what becomes ARM's shifted operands, bit fields, `rev`, `ror` and `pkh`.

use foldcheck_ir::BinaryOp::{self, AShr, Add, And, LShr, Or, Shl, Sub, Xor};
use foldcheck_ir::{IntPredicate, Intrinsic, Op, Type, Value};

use super::boolean;
use crate::Feature;
use crate::builder::Builder;

fn low_bits(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

impl Builder<'_> {
    /// `amount` masked so that shifting by it is defined.
    pub(super) fn below_width(&mut self, amount: Value) -> Value {
        let ty = self.ty(amount);
        let mask = low_bits(ty.width().bits().ilog2());
        match self.frame.function.as_bits(amount) {
            Some(bits) => self.bits(ty, bits % u128::from(ty.width().bits())),
            None => {
                let mask = self.bits(ty, mask);
                self.emit(ty, Op::binary(And, amount, mask))
            }
        }
    }

    /// A shift by any value.
    pub(super) fn shift_by(&mut self, op: BinaryOp, value: Value, amount: Value) -> Value {
        let (ty, flags) = (self.ty(value), self.some_flags(op.allowed_flags()));
        let rhs = if self.takes_risk(Feature::PoisonFlags, 8) {
            amount
        } else {
            self.below_width(amount)
        };
        let op = Op::Binary { op, flags, lhs: value, rhs };
        if flags.is_empty() && rhs != amount {
            self.emit_guarded(ty, op)
        } else {
            self.emit(ty, op)
        }
    }

    /// The first bit and the length of a field.
    fn field(&mut self, ty: Type) -> (u32, u32) {
        let start = self.amount(ty);
        let room = ty.width().bits() - start;
        let any = self.choices.between(1, room);
        (start, self.choices.pick([1, 8, 16, room, any, any, any]).min(room))
    }
}

pub(super) fn variable_shift(b: &mut Builder<'_>, ty: Type) -> Value {
    let (op, value, amount) = (b.shift_op(), b.operand_or_constant(ty), b.operand(ty));
    b.shift_by(op, value, amount)
}

pub(super) fn shifted_operand(b: &mut Builder<'_>, ty: Type) -> Value {
    let (shift, amount, x) = (b.shift_op(), b.amount(ty), b.operand(ty));
    let op = b.total_op(ty);
    let y = if b.choices.one_in(4) { x } else { b.partner(x) };
    if b.choices.one_in(3) {
        let combined = b.binary(op, x, y);
        return b.shift(shift, combined, amount);
    }
    let mut shifted = b.shift(shift, x, amount);
    if b.choices.one_in(5) {
        shifted = b.not(shifted);
    }
    b.binary(op, y, shifted)
}

pub(super) fn extract_field(b: &mut Builder<'_>, ty: Type) -> Value {
    let (x, (start, length)) = (b.operand(ty), b.field(ty));
    let (bits, right) = (ty.width().bits(), b.choices.pick([LShr, AShr]));
    match b.choices.below(5) {
        0 => {
            let at_top = b.shift(Shl, x, bits - start - length);
            b.shift(right, at_top, bits - length)
        }
        1 => {
            let masked = b.binary_k(And, x, low_bits(length) << start);
            b.shift(right, masked, start)
        }
        2 => {
            let (shifted, narrow) = (b.shift(right, x, start), b.narrower(ty));
            let field = b.resize(shifted, narrow, false);
            b.resize(field, ty, right == AShr)
        }
        3 => {
            let (op, amount) = (b.shift_op(), b.amount(ty));
            let shifted = b.shift(op, x, amount);
            b.binary_k(And, shifted, low_bits(length) << start)
        }
        _ => {
            let shifted = b.shift(right, x, start);
            b.binary_k(And, shifted, low_bits(length))
        }
    }
}

/// One field or several, next to each other or not, from one source.
pub(super) fn insert_field(b: &mut Builder<'_>, ty: Type) -> Value {
    let mut target = b.operand(ty);
    let source = b.partner(target);
    let (mut start, length) = b.field(ty);
    let mut distance = b.choices.pick([start, start, 0]);
    for _ in 0..b.choices.pick([1, 1, 2, 3]) {
        let mask = low_bits(length) << start;
        let kept = b.binary_k(And, target, !mask);
        let field = if b.choices.one_in(2) {
            let masked = b.binary_k(And, source, mask >> distance);
            b.shift(Shl, masked, distance)
        } else {
            let moved = if distance == 0 { source } else { b.shift(Shl, source, distance) };
            b.binary_k(And, moved, mask)
        };
        target = b.binary(Or, kept, field);
        start = b.choices.pick([start + length, start.saturating_sub(length), start + 1])
            % ty.width().bits();
        distance = if b.choices.one_in(4) { start } else { distance.min(start) };
    }
    target
}

/// Sets or clears a bit of a value, depending on that same bit.
pub(super) fn own_bit(b: &mut Builder<'_>, ty: Type) -> Value {
    let (x, bit) = (b.operand(ty), 1 << b.amount(ty));
    let condition = if bit == ty.width().sign_bit() && b.choices.one_in(2) {
        b.icmp_k(IntPredicate::Slt, x, 0)
    } else {
        let masked = b.binary_k(And, x, bit);
        b.icmp_k(IntPredicate::Eq, masked, 0)
    };
    let (op, mask) = b.choices.pick([(Or, bit), (And, !bit), (Xor, bit)]);
    let changed = b.binary_k(op, x, mask);
    let [if_true, if_false] = b.choices.pick([[x, changed], [changed, x]]);
    b.select(condition, if_true, if_false)
}

/// Sets bits that are known to be clear, if another bit is set.
pub(super) fn conditional_bits(b: &mut Builder<'_>, ty: Type) -> Value {
    let (x, mask) = (b.operand(ty), 1 << b.amount(ty) | 1 << b.amount(ty));
    let cleared = b.binary_k(And, x, !mask);
    let condition = boolean::bit_test(b, ty);
    let set = b.binary_k(Or, cleared, mask);
    b.select(condition, cleared, set)
}

pub(super) fn swap_bytes(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    let swapped = if b.has(Feature::Intrinsics) && b.choices.one_in(2) {
        let is_whole = Intrinsic::Bswap.result_type(ty).is_some() && !b.choices.one_in(4);
        b.intrinsic(if is_whole { Intrinsic::Bswap } else { Intrinsic::Bitreverse }, &[x])
    } else {
        let even = b.choices.pick([0xff, 0x00ff_00ff_00ff_00ff, 0xff_0000]);
        let [up, down] =
            [(Shl, even, even << 8), (LShr, even << 8, even)].map(|(op, before, after)| {
                let masks_first = b.choices.one_in(2);
                let masked = if masks_first { b.binary_k(And, x, before) } else { x };
                let shifted = b.shift(op, masked, 8);
                if masks_first { shifted } else { b.binary_k(And, shifted, after) }
            });
        b.binary(Or, up, down)
    };
    match b.choices.below(4) {
        0 => swapped,
        1 => {
            let narrow = b.narrower(ty);
            let half = b.resize(swapped, narrow, false);
            b.resize(half, ty, true)
        }
        _ => {
            let (op, amount) = (b.shift_op(), b.choices.pick([8, 16, 16, 24, 32]));
            b.shift(op, swapped, amount)
        }
    }
}

pub(super) fn rotate(b: &mut Builder<'_>, ty: Type) -> Value {
    let mut value = b.operand(ty);
    for _ in 0..b.choices.pick([1, 1, 2]) {
        let other = if b.choices.one_in(4) { b.partner(value) } else { value };
        value = match b.choices.below(4) {
            0 | 1 if b.has(Feature::Intrinsics) => {
                let intrinsic = b.choices.pick([Intrinsic::Fshl, Intrinsic::Fshr]);
                let amount = if b.choices.one_in(3) { b.operand(ty) } else { b.constant(ty) };
                b.intrinsic(intrinsic, &[value, other, amount])
            }
            2 => {
                let amount = b.operand(ty);
                let rest = b.negate(amount);
                let (left, right) = (b.shift_by(Shl, value, amount), b.shift_by(LShr, other, rest));
                b.binary(Or, left, right)
            }
            _ => {
                let amount = b.amount(ty).max(1);
                let (left, right) =
                    (b.shift(Shl, value, amount), b.shift(LShr, other, ty.width().bits() - amount));
                let join = b.choices.pick([Or, Or, Or, Add, Xor]);
                b.binary(join, left, right)
            }
        };
    }
    value
}

/// The halves of two values, packed into one or multiplied.
pub(super) fn halves(b: &mut Builder<'_>, ty: Type) -> Value {
    let half = ty.width().bits() / 2;
    let packs = b.choices.one_in(2);
    let [low, high] = [(); 2].map(|()| {
        let value = b.operand(ty);
        match (b.choices.one_in(2), packs) {
            (true, true) => b.binary_k(And, value, low_bits(half)),
            (false, true) => b.shift(LShr, value, half),
            (true, false) => b.shift(AShr, value, half),
            (false, false) => {
                let at_top = b.shift(Shl, value, half);
                b.shift(AShr, at_top, half)
            }
        }
    });
    if !packs {
        return b.binary(BinaryOp::Mul, low, high);
    }
    let raised = b.shift(Shl, high, half);
    b.binary(Or, low, raised)
}

/// Well-known branch-free bit tricks, such as `x & (x - 1)`.
pub(super) fn trick(b: &mut Builder<'_>, ty: Type) -> Value {
    let x = b.operand(ty);
    let (op, bits) = (b.choices.pick([And, And, Or, Xor]), ty.width().bits());
    let other = match b.choices.below(6) {
        0 => b.binary_k(Sub, x, 1),
        1 => b.negate(x),
        2 => b.shift(AShr, x, bits - 1),
        3 if b.has(Feature::Intrinsics) => {
            let (intrinsic, is_poison) =
                (b.choices.pick([Intrinsic::Ctlz, Intrinsic::Cttz]), b.bits(Type::I1, 1));
            let count =
                b.emit(ty, Op::Intrinsic { intrinsic, args: [x, is_poison].into_iter().collect() });
            let (is_zero, width) = (b.icmp_k(IntPredicate::Eq, x, 0), b.k(ty, bits.into()));
            return b.select(is_zero, width, count);
        }
        // A merge of two values under a mask.
        _ => {
            let (y, mask) = (b.operand_besides(x), b.partner(x));
            let difference = b.binary(Xor, x, y);
            let chosen = b.binary(And, difference, mask);
            return b.binary(Xor, chosen, y);
        }
    };
    b.binary(op, x, other)
}

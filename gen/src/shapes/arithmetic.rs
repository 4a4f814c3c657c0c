//! Integer arithmetic: across widths, with carries, by division and by intrinsics.

use foldcheck_ir::{BinaryOp, Family, Flags, IntPredicate, Intrinsic, Op, Scalar, Type, Value};

use crate::Feature;
use crate::builder::Builder;

impl Builder<'_> {
    /// An operator that is defined for all operands of this type.
    pub(crate) fn total_op(&mut self, ty: Type) -> BinaryOp {
        use BinaryOp::*;
        match ty.is_float() {
            // No ARM library has a remainder of `fp128`.
            true if self.choices.one_in(24) && ty.element() != Scalar::Fp128 => FRem,
            true => self.choices.pick([FAdd, FAdd, FSub, FSub, FMul, FMul, FDiv]),
            false => self.choices.pick([Add, Add, Sub, Sub, And, Or, Xor, Xor, Mul]),
        }
    }

    /// Twice the width, as far as that is allowed.
    pub(super) fn wider(&self, ty: Type) -> Type {
        ty.with_element(self.style.int_near(2 * ty.width().bits()))
    }

    /// A narrower type of more than one bit, if there is one.
    pub(super) fn narrower(&mut self, ty: Type) -> Type {
        let bits = ty.width().bits();
        let any = self.choices.between(2, bits);
        let wanted = self.choices.pick([bits / 2, bits / 2, 8, 16, any]);
        ty.with_element(self.style.int_near(wanted.clamp(2, bits)))
    }

    /// Divides `x`, by a constant or by `y` made safe.
    pub(super) fn divide(&mut self, op: BinaryOp, x: Value, y: Value) -> Value {
        // Any constant but the least may be divided by -1.
        let may_overflow =
            self.frame.function.as_bits(x).is_none_or(|bits| bits == self.ty(x).width().sign_bit());
        let divisor = self.safe_divisor(if may_overflow { op } else { BinaryOp::UDiv }, y);
        let flags = self.some_flags(op.allowed_flags());
        self.emit(self.ty(x), Op::Binary { op, flags, lhs: x, rhs: divisor })
    }

    /// Neither 0 nor, if signed, -1: whatever the dividend, the division is defined.
    fn safe_divisor(&mut self, op: BinaryOp, y: Value) -> Value {
        let ty = self.ty(y);
        let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let is_safe = |bits: u128| bits != 0 && !(signed && bits == ty.width().mask());
        match self.frame.function.as_bits(y) {
            Some(bits) if is_safe(bits) => return y,
            None if !self.frame.info[y].risky && self.frame.function.as_constant(y).is_none() => {}
            _ => return self.bits(ty, if ty.width().bits() > 2 { 3 } else { 1 }),
        }
        let one = self.bits(ty, 1);
        if !signed && self.choices.one_in(2) {
            return self.emit(ty, Op::binary(BinaryOp::Or, y, one));
        }
        let (moved, two) = (self.emit(ty, Op::binary(BinaryOp::Add, y, one)), self.bits(ty, 2));
        let is_unsafe = self.emit(
            ty.with_element(foldcheck_ir::Scalar::I1),
            Op::icmp(IntPredicate::Ult, moved, two),
        );
        self.emit(ty, Op::select(is_unsafe, one, y))
    }

    pub(super) fn division_op(&mut self) -> BinaryOp {
        self.choices.pick([BinaryOp::UDiv, BinaryOp::SDiv, BinaryOp::URem, BinaryOp::SRem])
    }

    /// An intrinsic from `ty` to `ty`, or the result of one that may overflow.
    pub(super) fn int_intrinsic(&mut self, ty: Type) -> Intrinsic {
        let applies = |intrinsic: &Intrinsic| {
            intrinsic.result_type(ty).is_some() && !intrinsic.is_reduction()
        };
        let candidates = || {
            Intrinsic::ALL.iter().copied().filter(|it| it.family() == Family::Basic).filter(applies)
        };
        candidates().nth(self.choices.below(candidates().count())).unwrap_or(Intrinsic::Ctpop)
    }

    /// Calls an intrinsic of [`Builder::int_intrinsic`] on as many of `operands` as it takes.
    pub(super) fn apply(&mut self, intrinsic: Intrinsic, mut operands: [Value; 3]) -> Value {
        if intrinsic.is_overflow() {
            return self.with_overflow(intrinsic, operands[0], operands[1])[0];
        }
        if intrinsic.is_shift() {
            operands[1] = self.below_width(operands[1]);
        }
        self.intrinsic(intrinsic, &operands[..intrinsic.arity()])
    }
}

pub(super) fn any_intrinsic(b: &mut Builder<'_>, ty: Type) -> Value {
    let intrinsic = b.int_intrinsic(ty);
    let x = if b.choices.one_in(10) { b.constant(ty) } else { b.operand(ty) };
    let operands = [0, 1, 2]
        .map(|index| if (1..intrinsic.arity()).contains(&index) { b.partner(x) } else { x });
    b.apply(intrinsic, operands)
}

/// One kind of operation with a constant, on the result of the same: a compiler merges them.
pub(super) fn twice(b: &mut Builder<'_>, ty: Type) -> Value {
    let mut value = b.operand(ty);
    let kind = b.choices.below(5);
    let (op, shift, intrinsic) = (b.total_op(ty), b.shift_op(), b.int_intrinsic(ty));
    for _ in 0..2 {
        let constant = if b.choices.one_in(6) { value } else { b.constant(ty) };
        let amount = b.amount(ty);
        value = match kind {
            0 | 1 if b.has(Feature::Intrinsics) => b.apply(
                intrinsic,
                [value, if intrinsic.arity() == 3 { value } else { constant }, constant],
            ),
            2 => b.shift(shift, value, amount),
            _ => b.binary(op, value, constant),
        };
    }
    value
}

/// What `opt` would have folded, so that `llc` seldom sees it.
pub(super) fn constants_only(b: &mut Builder<'_>, ty: Type) -> Value {
    let operands = [(); 3].map(|()| b.constant(ty));
    let folded = if b.has(Feature::Intrinsics) && b.choices.one_in(3) {
        let intrinsic = b.int_intrinsic(ty);
        b.apply(intrinsic, operands)
    } else {
        let op = b.total_op(ty);
        b.binary(op, operands[0], operands[1])
    };
    if b.choices.one_in(2) {
        return folded;
    }
    let other = if b.choices.one_in(2) { operands[2] } else { b.operand(ty) };
    let holds = b.compare(other, folded);
    b.resize(holds, ty, false)
}

pub(super) fn division(b: &mut Builder<'_>, ty: Type) -> Value {
    let (op, x) = (b.division_op(), b.operand(ty));
    let y = b.partner(x);
    let divisor = b.safe_divisor(op, y);
    let divide = |b: &mut Builder<'_>, op: BinaryOp, lhs| {
        let flags = b.some_flags(op.allowed_flags());
        b.emit(ty, Op::Binary { op, flags, lhs, rhs: divisor })
    };
    let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
    let (quotient, remainder) =
        if signed { (BinaryOp::SDiv, BinaryOp::SRem) } else { (BinaryOp::UDiv, BinaryOp::URem) };
    match b.choices.below(8) {
        0 => {
            let (quotient, remainder) = (divide(b, quotient, x), divide(b, remainder, x));
            b.binary(BinaryOp::Xor, quotient, remainder)
        }
        1 => {
            let (remainder, wanted) = (divide(b, remainder, x), b.choices.pick([0, 0, 1, 2]));
            let divides = b.icmp_k(IntPredicate::Eq, remainder, wanted);
            b.resize(divides, ty, false)
        }
        2 => {
            // A multiple of the divisor makes `exact` true.
            let (multiple, is_exact) =
                (divide(b, remainder, x), b.takes_risk(Feature::PoisonFlags, 2));
            let lhs = if is_exact { b.emit(ty, Op::binary(BinaryOp::Sub, x, multiple)) } else { x };
            b.frame.info[multiple].consumed = true;
            let flags = if is_exact { Flags::EXACT } else { Flags::NONE };
            let quotient = b.emit(ty, Op::Binary { op: quotient, flags, lhs, rhs: divisor });
            let product = b.binary(BinaryOp::Mul, quotient, divisor);
            b.binary(BinaryOp::Sub, x, product)
        }
        4 => {
            let first = b.choices.pick([remainder, remainder, quotient]);
            let partial = divide(b, first, x);
            divide(b, op, partial)
        }
        3 => {
            let product = b.binary(BinaryOp::Mul, x, divisor);
            divide(b, op, product)
        }
        _ => divide(b, op, x),
    }
}

/// Computes in twice the width: long and high multiplies, averages, saturation, accumulation.
pub(super) fn widening(b: &mut Builder<'_>, ty: Type) -> Value {
    let (narrow, wide) = if b.choices.one_in(2) { (ty, b.wider(ty)) } else { (b.narrower(ty), ty) };
    let signed = b.choices.one_in(2);
    let extended = |b: &mut Builder<'_>| {
        let value = b.operand_or_constant(narrow);
        b.resize(value, wide, signed)
    };
    let x = b.operand(narrow);
    let (x, y) = (b.resize(x, wide, signed), extended(b));
    let op =
        b.choices.pick([BinaryOp::Mul, BinaryOp::Mul, BinaryOp::Mul, BinaryOp::Add, BinaryOp::Sub]);
    let mut value = b.binary(op, x, y);
    let bits = narrow.width().bits();
    for _ in 0..b.choices.pick([0, 0, 1, 1, 2]) {
        let rounding = b.choices.pick([1, 1 << (bits - 1)]);
        let addend = match b.choices.below(3) {
            0 => b.k(wide, rounding),
            1 => b.operand(wide),
            _ => extended(b),
        };
        let op = b.choices.pick([BinaryOp::Add, BinaryOp::Add, BinaryOp::Sub]);
        value = b.binary(op, addend, value);
    }
    if b.choices.one_in(2) {
        let amount = b.choices.pick([bits, bits, bits - 1, bits / 2, 1]);
        value = b.shift(if signed { BinaryOp::AShr } else { BinaryOp::LShr }, value, amount);
    }
    if b.choices.one_in(4) {
        value = b.saturate(value, bits);
    }
    b.resize(value, ty, signed)
}

/// Arithmetic that wraps in a narrow type, which ARM must do in 32 bits, and a look at the result.
pub(super) fn narrow(b: &mut Builder<'_>, ty: Type) -> Value {
    let narrow = if b.choices.one_in(3) { ty } else { b.narrower(ty) };
    let start = if b.choices.one_in(8) { b.constant(narrow) } else { b.operand(narrow) };
    let mut value = start;
    for _ in 0..b.choices.between(1, 2) {
        value = if b.choices.one_in(5) {
            let (op, amount) = (b.shift_op(), b.amount(narrow));
            b.shift(op, value, amount)
        } else {
            let (op, other) = (b.total_op(narrow), b.partner(value));
            b.binary(op, value, other)
        };
    }
    let signed = b.choices.one_in(4);
    if b.choices.one_in(3) {
        return b.resize(value, ty, signed);
    }
    let (predicate, bound) = (b.choices.among(&IntPredicate::ALL[..6]), b.partner(value));
    let condition = b.icmp(predicate, value, bound);
    let (shown, other) = (b.choices.pick([start, value, condition]), b.constant(ty));
    let extended = b.resize(shown, ty, signed);
    b.select(condition, extended, other)
}

/// One limb's carry or borrow, added into the next.
pub(super) fn carry_chain(b: &mut Builder<'_>, ty: Type) -> Value {
    let adds = b.choices.one_in(2);
    let op = if adds { BinaryOp::Add } else { BinaryOp::Sub };
    let by_intrinsic = ty.is_scalar() && b.has(Feature::Intrinsics) && b.choices.one_in(2);
    let step = |b: &mut Builder<'_>, x, y| {
        if by_intrinsic {
            return b.with_overflow(
                if adds { Intrinsic::UAddOverflow } else { Intrinsic::USubOverflow },
                x,
                y,
            );
        }
        let result = b.binary(op, x, y);
        [
            result,
            if adds {
                b.icmp(IntPredicate::Ult, result, x)
            } else {
                b.icmp(IntPredicate::Ult, x, y)
            },
        ]
    };
    let limb = |b: &mut Builder<'_>| {
        let x = b.operand(ty);
        (x, b.partner(x))
    };
    let (x, y) = limb(b);
    let [low, carry] = step(b, x, y);
    b.frame.info[low].consumed |= b.choices.one_in(2);
    let carry = b.resize(carry, ty, false);
    let (x, y) = limb(b);
    if !b.choices.one_in(3) {
        let partial = b.binary(op, x, y);
        return b.binary(op, partial, carry);
    }
    let [partial, first] = step(b, x, y);
    let [high, second] = step(b, partial, carry);
    b.binary(BinaryOp::Or, first, second);
    high
}

//! The intrinsics, as ordinary arithmetic at any width, without branches.

use foldcheck_ir::{BinaryOp, FloatPredicate, IntPredicate, Intrinsic, Scalar, Type};

use super::builder::{Builder, Lane, Lanes, Operation};
use crate::lir::Sign::{self, Signed, Unsigned};
use crate::lir::{BitOp, IntOp, Op};

/// Gives the wrapped result of an operation, and whether it overflowed.
type Checked = fn(&mut Builder, Sign, Lane, Lane) -> [Lane; 2];

/// One lane of each row, if there are `N` rows and all have that lane.
fn operands<const N: usize>(rows: &[Lanes], index: usize) -> Option<[Lane; N]> {
    let lanes: Lanes = rows.iter().map(|row| row.get(index).copied()).collect::<Option<_>>()?;
    lanes[..].try_into().ok()
}

impl Builder {
    /// `rows` are the operands without any poison flag, which only allows more results.
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        rows: &[Lanes],
        ty: Type,
    ) -> Option<Lanes> {
        use IntPredicate::{Sgt, Slt, Ugt, Ult};
        use Intrinsic::*;
        let to = ty.element();
        match intrinsic {
            SAddOverflow => self.with_overflow(rows, Self::checked_add, Signed),
            UAddOverflow => self.with_overflow(rows, Self::checked_add, Unsigned),
            SSubOverflow => self.with_overflow(rows, Self::checked_sub, Signed),
            USubOverflow => self.with_overflow(rows, Self::checked_sub, Unsigned),
            SMulOverflow => self.with_overflow(rows, Self::checked_mul, Signed),
            UMulOverflow => self.with_overflow(rows, Self::checked_mul, Unsigned),
            SAddSat => {
                self.lanewise(rows, |b, [x, y]| b.saturating(Self::checked_add, Signed, x, y))
            }
            UAddSat => {
                self.lanewise(rows, |b, [x, y]| b.saturating(Self::checked_add, Unsigned, x, y))
            }
            SSubSat => {
                self.lanewise(rows, |b, [x, y]| b.saturating(Self::checked_sub, Signed, x, y))
            }
            USubSat => self.lanewise(rows, |b, [x, y]| {
                let [difference, borrow] = b.checked_sub(Unsigned, x, y);
                b.select_imm(borrow, 0, difference)
            }),
            SShlSat => {
                self.lanewise(rows, |b, [x, y]| b.saturating(Self::checked_shift, Signed, x, y))
            }
            UShlSat => {
                self.lanewise(rows, |b, [x, y]| b.saturating(Self::checked_shift, Unsigned, x, y))
            }
            FpToSiSat => self.lanewise(rows, |b, [x]| b.saturating_convert(Signed, x, to)),
            FpToUiSat => self.lanewise(rows, |b, [x]| b.saturating_convert(Unsigned, x, to)),
            SMin => self.lanewise(rows, |b, [x, y]| b.first_if(Slt, x, y)),
            SMax => self.lanewise(rows, |b, [x, y]| b.first_if(Sgt, x, y)),
            UMin => self.lanewise(rows, |b, [x, y]| b.first_if(Ult, x, y)),
            UMax => self.lanewise(rows, |b, [x, y]| b.first_if(Ugt, x, y)),
            Abs => self.lanewise(rows, |b, [x]| b.absolute(x)),
            Fshl => self.lanewise(rows, |b, [x, y, by]| b.funnel_shift(true, x, y, by)),
            Fshr => self.lanewise(rows, |b, [x, y, by]| b.funnel_shift(false, x, y, by)),
            Bswap => self.lanewise(rows, |b, [x]| b.reverse(BitOp::ReverseBytes, x)),
            Bitreverse => self.lanewise(rows, |b, [x]| b.reverse(BitOp::ReverseBits, x)),
            Ctlz => self.lanewise(rows, |b, [x]| b.leading_zeros(x)),
            Cttz => self.lanewise(rows, |b, [x]| {
                let reversed = b.reverse(BitOp::ReverseBits, x);
                b.leading_zeros(reversed)
            }),
            Ctpop => self.lanewise(rows, |b, [x]| b.count_ones(x)),
            Fabs => self.lanewise(rows, |b, [x]| b.push(x.ty, Op::FloatAbs(x.value))),
            Copysign => self.lanewise(rows, |b, [x, y]| b.copy_sign(x, y)),
            ReduceAdd => self.reduce(rows, |b, x, y| b.int(IntOp::Add, x, y)),
            ReduceMul => self.reduce(rows, |b, x, y| b.int(IntOp::Mul, x, y)),
            ReduceAnd => self.reduce(rows, |b, x, y| b.int(IntOp::And, x, y)),
            ReduceOr => self.reduce(rows, |b, x, y| b.int(IntOp::Or, x, y)),
            ReduceXor => self.reduce(rows, |b, x, y| b.int(IntOp::Xor, x, y)),
            ReduceSMin => self.reduce(rows, |b, x, y| b.first_if(Slt, x, y)),
            ReduceSMax => self.reduce(rows, |b, x, y| b.first_if(Sgt, x, y)),
            ReduceUMin => self.reduce(rows, |b, x, y| b.first_if(Ult, x, y)),
            ReduceUMax => self.reduce(rows, |b, x, y| b.first_if(Ugt, x, y)),
            FMulAdd => self.lanewise(rows, |b, [x, y, addend]| {
                let product = b.binary(Operation::of(BinaryOp::FMul), x, y);
                b.binary(Operation::of(BinaryOp::FAdd), product, addend)
            }),
            Fma | Sqrt | Floor | Ceil | Trunc | Round | RoundEven | Rint | NearbyInt | MinNum
            | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | LRound | LlRound | LRint
            | LlRint | IsFpClass | ReduceFAdd | ReduceFMul | ReduceFMin | ReduceFMax
            | ReduceFMinimum | ReduceFMaximum | SMulFixSat | UMulFixSat | SMulFix | UMulFix
            | ActiveLaneMask | PtrMask => None,
        }
    }

    fn lanewise<const N: usize>(
        &mut self,
        rows: &[Lanes],
        build: impl Fn(&mut Self, [Lane; N]) -> Lane,
    ) -> Option<Lanes> {
        (0..rows.first()?.len()).map(|index| Some(build(self, operands(rows, index)?))).collect()
    }

    fn reduce(
        &mut self,
        rows: &[Lanes],
        combine: fn(&mut Self, Lane, Lane) -> Lane,
    ) -> Option<Lanes> {
        let total = rows.first()?.iter().copied().reduce(|a, b| combine(self, a, b))?;
        Some(Lanes::from_elem(total, 1))
    }

    fn with_overflow(&mut self, rows: &[Lanes], checked: Checked, sign: Sign) -> Option<Lanes> {
        let [a, b] = operands(rows, 0)?;
        Some(checked(self, sign, a, b).into())
    }

    fn absolute(&mut self, a: Lane) -> Lane {
        let zero = self.constant(a.ty, 0);
        let (negated, negative) = (self.int(IntOp::Sub, zero, a), self.is_negative(a));
        self.select(negative, negated, a)
    }

    fn copy_sign(&mut self, a: Lane, b: Lane) -> Lane {
        let sign_bit = a.ty.width().sign_bit();
        let [magnitude, sign] = [(a, !sign_bit), (b, sign_bit)].map(|(float, mask)| {
            let int = self.bitcast_to_int(float);
            self.int_imm(IntOp::And, int, mask)
        });
        let both = self.int(IntOp::Or, magnitude, sign);
        self.bitcast(both, a.ty)
    }

    fn is_negative(&mut self, a: Lane) -> Lane {
        self.icmp_imm(IntPredicate::Slt, a, 0)
    }

    fn first_if(&mut self, predicate: IntPredicate, a: Lane, b: Lane) -> Lane {
        let holds = self.icmp(predicate, a, b);
        self.select(holds, a, b)
    }

    /// Whether `a` differs in sign from both `b` and `c`.
    fn sign_differs_from_both(&mut self, a: Lane, b: Lane, c: Lane) -> Lane {
        let (from_b, from_c) = (self.int(IntOp::Xor, a, b), self.int(IntOp::Xor, a, c));
        let both = self.int(IntOp::And, from_b, from_c);
        self.is_negative(both)
    }

    fn checked_add(&mut self, sign: Sign, a: Lane, b: Lane) -> [Lane; 2] {
        let sum = self.int(IntOp::Add, a, b);
        match sign {
            Signed => [sum, self.sign_differs_from_both(sum, a, b)],
            Unsigned => [sum, self.icmp(IntPredicate::Ult, sum, a)],
        }
    }

    fn checked_sub(&mut self, sign: Sign, a: Lane, b: Lane) -> [Lane; 2] {
        let difference = self.int(IntOp::Sub, a, b);
        match sign {
            Signed => [difference, self.sign_differs_from_both(a, b, difference)],
            Unsigned => [difference, self.icmp(IntPredicate::Ult, a, b)],
        }
    }

    fn checked_shift(&mut self, sign: Sign, a: Lane, amount: Lane) -> [Lane; 2] {
        let shifted = self.int(IntOp::ShiftLeft, a, amount);
        let back = self.int(IntOp::ShiftRight(sign), shifted, amount);
        [shifted, self.icmp(IntPredicate::Ne, back, a)]
    }

    fn checked_mul(&mut self, sign: Sign, a: Lane, b: Lane) -> [Lane; 2] {
        let wide = if a.bits() <= 16 { Scalar::I32 } else { Scalar::I64 };
        let [x, y] = [a, b].map(|lane| self.resize(sign, lane, wide));
        let low = self.int(IntOp::Mul, x, y);
        let product = self.trunc(low, a.ty);
        let extended = self.resize(sign, product, wide);
        let overflow = self.icmp(IntPredicate::Ne, extended, low);
        if a.bits() <= 32 {
            return [product, overflow];
        }
        let high = self.high_product(sign, x, y);
        let expected = match sign {
            Signed => self.shift_right(Signed, low, 63),
            Unsigned => self.constant(wide, 0),
        };
        let beyond = self.icmp(IntPredicate::Ne, high, expected);
        [product, self.int(IntOp::Or, overflow, beyond)]
    }

    /// The upper half of the 128-bit product of two `i64`s, by long multiplication.
    fn high_product(&mut self, sign: Sign, x: Lane, y: Lane) -> Lane {
        let digits = |b: &mut Self, lane| b.split(lane).map(|d| b.resize(Unsigned, d, Scalar::I64));
        let multiply_add = |b: &mut Self, x, y, addend| {
            let product = b.int(IntOp::Mul, x, y);
            b.int(IntOp::Add, product, addend)
        };
        let ([x0, x1], [y0, y1]) = (digits(self, x), digits(self, y));
        let lowest = self.int(IntOp::Mul, x0, y0);
        let [_, carry] = digits(self, lowest);
        let middle = multiply_add(self, x1, y0, carry);
        let [middle, first_carry] = digits(self, middle);
        let middle = multiply_add(self, x0, y1, middle);
        let [_, second_carry] = digits(self, middle);
        let carries = self.int(IntOp::Add, first_carry, second_carry);
        let mut high = multiply_add(self, x1, y1, carries);
        if sign == Signed {
            // Read as unsigned, a negative factor is 2^64 too large.
            for (factor, other) in [(x, y), (y, x)] {
                let negative = self.shift_right(Signed, factor, 63);
                let excess = self.int(IntOp::And, negative, other);
                high = self.int(IntOp::Sub, high, excess);
            }
        }
        high
    }

    /// An operation that can only overflow away from zero, on the side of `a`.
    fn saturating(&mut self, checked: Checked, sign: Sign, a: Lane, b: Lane) -> Lane {
        let [result, overflow] = checked(self, sign, a, b);
        let limit = match sign {
            Unsigned => self.constant(a.ty, u128::MAX),
            Signed => {
                let negative = self.shift_right(Signed, a, a.bits() - 1);
                self.int_imm(IntOp::Xor, negative, a.ty.width().sign_bit() - 1)
            }
        };
        self.select(overflow, limit, result)
    }

    /// The bounds are powers of two, which both float types hold exactly.
    fn saturating_convert(&mut self, sign: Sign, a: Lane, to: Scalar) -> Lane {
        let width = to.width();
        let (min, max, floor, ceiling) = match sign {
            Signed => {
                let half = width.sign_bit();
                (half, half - 1, -(half as f64), half as f64)
            }
            Unsigned => (0, width.mask(), 0.0, 2.0 * width.sign_bit() as f64),
        };
        let [floor, ceiling] = [floor, ceiling].map(|n| self.constant(a.ty, a.ty.float_bits(n)));
        let mut result = self.float_to_int(sign, a, to);
        for (predicate, bound, answer) in [
            (FloatPredicate::Olt, floor, min),
            (FloatPredicate::Oge, ceiling, max),
            (FloatPredicate::Uno, a, 0),
        ] {
            let outside = self.fcmp(predicate, a, bound);
            result = self.select_imm(outside, answer, result);
        }
        result
    }

    fn funnel_shift(&mut self, left: bool, high: Lane, low: Lane, amount: Lane) -> Lane {
        let bits = u128::from(amount.bits());
        let width = self.constant(amount.ty, bits);
        let amount = match self.bits_of(amount) {
            Some(known) => self.constant(amount.ty, known % bits),
            None if bits.is_power_of_two() => self.int_imm(IntOp::And, amount, bits - 1),
            None => self.binary(Operation::Remainder(Unsigned), amount, width),
        };
        let rest = self.int(IntOp::Sub, width, amount);
        let (up, down, unmoved) = if left { (amount, rest, high) } else { (rest, amount, low) };
        let upper = self.int(IntOp::ShiftLeft, high, up);
        let lower = self.int(IntOp::ShiftRight(Unsigned), low, down);
        let both = self.int(IntOp::Or, upper, lower);
        let is_zero = self.icmp_imm(IntPredicate::Eq, amount, 0);
        self.select(is_zero, unmoved, both)
    }

    fn reverse(&mut self, op: BitOp, a: Lane) -> Lane {
        let words = self.pack(&[a]).into_iter();
        let words: Lanes = words.map(|w| self.push(Scalar::I32, Op::Bits(op, w.value))).collect();
        let reversed = if let [low, high] = words[..] { self.join(high, low) } else { words[0] };
        let lowered = self.shift_right(Unsigned, reversed, reversed.bits() - a.bits());
        self.trunc(lowered, a.ty)
    }

    fn leading_zeros(&mut self, a: Lane) -> Lane {
        let words = self.pack(&[a]);
        let zeros = |b: &mut Self, w: Lane| b.push(w.ty, Op::Bits(BitOp::LeadingZeros, w.value));
        let mut count = zeros(self, words[0]);
        if let [_, high] = words[..] {
            let (in_high, in_both) = (zeros(self, high), self.int_imm(IntOp::Add, count, 32));
            let high_is_zero = self.icmp_imm(IntPredicate::Eq, high, 0);
            count = self.select(high_is_zero, in_both, in_high);
        }
        let padding = a.register_type().width().bits() - a.bits();
        let count = self.int_imm(IntOp::Sub, count, padding.into());
        self.resize(Unsigned, count, a.ty)
    }

    fn count_ones(&mut self, a: Lane) -> Lane {
        let mut total = self.constant(Scalar::I32, 0);
        for mut sums in self.pack(&[a]) {
            // Add neighbouring fields of 1, 2 and 4 bits; a multiplication then adds the bytes.
            for (bits, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f)] {
                let shifted = self.shift_right(Unsigned, sums, bits);
                let [even, odd] = [sums, shifted].map(|w| self.int_imm(IntOp::And, w, mask));
                sums = self.int(IntOp::Add, even, odd);
            }
            total = self.int(IntOp::Add, total, sums);
        }
        let in_top_byte = self.int_imm(IntOp::Mul, total, 0x0101_0101);
        let count = self.shift_right(Unsigned, in_top_byte, 24);
        self.resize(Unsigned, count, a.ty)
    }
}

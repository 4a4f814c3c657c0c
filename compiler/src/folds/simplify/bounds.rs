//! What is known of an integer wherever it is not poison: some of its bits, and its range as an
//! unsigned and as a signed number. For a vector it holds of every lane.

use foldcheck_ir::{BinaryOp, CastOp, Flags, Function, Intrinsic, Op, Value, Width};

/// How many instructions back the analysis looks.
const DEPTH: u8 = 4;

/// The numbers from `least` to `most`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub(super) least: i128,
    pub(super) most: i128,
}

impl Range {
    fn spanning(numbers: impl IntoIterator<Item = i128>) -> Self {
        let empty = Self { least: i128::MAX, most: i128::MIN };
        numbers
            .into_iter()
            .fold(empty, |range, number| range.union(Self { least: number, most: number }))
    }

    fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// An empty intersection means poison, for which `self` is as good an answer as any.
    fn narrowed(self, other: Self) -> Self {
        let both = Self { least: self.least.max(other.least), most: self.most.min(other.most) };
        if both.least <= both.most { both } else { self }
    }

    /// The results of a function that is monotonic in each argument.
    fn corners(self, other: Self, apply: fn(i128, i128) -> i128) -> Self {
        Self::spanning(
            [self.least, self.most]
                .into_iter()
                .flat_map(|a| [apply(a, other.least), apply(a, other.most)]),
        )
    }

    /// The range of a result that is in `exact` unless it wraps. `self` is the range of its type.
    fn holding(self, exact: Self, cannot_wrap: bool) -> Self {
        if cannot_wrap || (self.least <= exact.least && exact.most <= self.most) {
            self.narrowed(exact)
        } else {
            self
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub(super) width: Width,
    pub(super) zeros: u128,
    pub(super) ones: u128,
    pub(super) unsigned: Range,
    pub(super) signed: Range,
}

impl Bounds {
    pub(super) fn of(function: &Function, value: Value) -> Self {
        Self::looking_back(function, value, DEPTH)
    }

    fn of_bits(width: Width, zeros: u128, ones: u128) -> Self {
        let (zeros, ones) = (zeros & width.mask(), ones & width.mask());
        let (most, open_sign) = (!zeros & width.mask(), width.sign_bit() & !zeros & !ones);
        let signed =
            Range::spanning([ones | open_sign, most & !open_sign].map(|bits| width.signed(bits)));
        Self { width, zeros, ones, unsigned: Range::spanning([ones as i128, most as i128]), signed }
    }

    fn unknown(width: Width) -> Self {
        Self::of_bits(width, 0, 0)
    }

    fn exactly(width: Width, bits: u128) -> Self {
        Self::of_bits(width, !bits, bits)
    }

    fn union(self, other: Self) -> Self {
        let (unsigned, signed) =
            (self.unsigned.union(other.unsigned), self.signed.union(other.signed));
        Self {
            width: self.width,
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            unsigned,
            signed,
        }
    }

    fn with_unsigned(self, range: Range) -> Self {
        Self { unsigned: self.unsigned.narrowed(range), ..self }
    }

    fn with_signed(self, range: Range) -> Self {
        Self { signed: self.signed.narrowed(range), ..self }
    }

    /// Tightens the known bits and the two ranges from each other.
    fn reconciled(mut self) -> Self {
        let width = self.width;
        if (self.signed.least < 0) == (self.signed.most < 0) {
            self = self.with_unsigned(Range::spanning(
                [self.signed.least, self.signed.most]
                    .map(|number| (number as u128 & width.mask()) as i128),
            ));
        }
        let (least, most) = (self.unsigned.least as u128, self.unsigned.most as u128);
        if (least ^ most) & width.sign_bit() == 0 {
            self = self.with_signed(Range::spanning([least, most].map(|bits| width.signed(bits))));
        }
        let shared =
            width.mask() & !u128::MAX.checked_shr((least ^ most).leading_zeros()).unwrap_or(0);
        Self {
            zeros: self.zeros | shared & !least & !self.ones,
            ones: self.ones | shared & least & !self.zeros,
            ..self
        }
    }

    pub(super) fn as_constant(self) -> Option<u128> {
        (self.zeros | self.ones == self.width.mask()).then_some(self.ones)
    }

    pub(super) fn range(self, signed: bool) -> Range {
        if signed { self.signed } else { self.unsigned }
    }

    pub(super) fn greatest_magnitude(self) -> i128 {
        self.signed.least.abs().max(self.signed.most.abs())
    }

    pub(super) fn least_magnitude(self) -> i128 {
        self.signed.least.max(-self.signed.most).max(0)
    }

    fn looking_back(function: &Function, value: Value, depth: u8) -> Self {
        let ty = function.ty(value);
        let unknown = Self::unknown(ty.width());
        if let Some(constant) = function.as_constant(value) {
            let lanes = (0..ty.lane_count()).map(|index| {
                constant.lane_bits(index).map_or(unknown, |bits| Self::exactly(ty.width(), bits))
            });
            return lanes.reduce(Self::union).unwrap_or(unknown);
        }
        let Some(op) = function.op(value).filter(|_| depth > 0 && ty.is_int()) else {
            return unknown;
        };
        let of = |operand| Self::looking_back(function, operand, depth - 1);
        let bounds = match *op {
            Op::Binary { op: BinaryOp::Mul, flags, lhs, rhs }
                if lhs == rhs && flags.contains(Flags::NSW) =>
            {
                let factor = of(lhs);
                unknown.with_signed(Range { least: factor.unsigned.least.min(1), most: i128::MAX })
            }
            Op::Binary { op, flags, lhs, rhs } => of(lhs).binary(op, flags, of(rhs)),
            Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc), value, .. } => {
                of(value).resized(op, ty.width())
            }
            Op::Select { if_true, if_false, .. } => of(if_true).union(of(if_false)),
            // Few values and one step, since a phi of phis fans out.
            Op::Phi { ref incoming } if incoming.len() <= 4 => {
                let values = incoming
                    .iter()
                    .map(|&(_, value)| Self::looking_back(function, value, (depth - 1).min(1)));
                values.reduce(Self::union).unwrap_or(unknown)
            }
            Op::Intrinsic { intrinsic: Intrinsic::UMin, ref args } => {
                unknown.with_unsigned(of(args[0]).unsigned.corners(of(args[1]).unsigned, i128::min))
            }
            Op::Intrinsic { intrinsic: Intrinsic::UMax, ref args } => {
                unknown.with_unsigned(of(args[0]).unsigned.corners(of(args[1]).unsigned, i128::max))
            }
            Op::Intrinsic { intrinsic: Intrinsic::SMin, ref args } => {
                unknown.with_signed(of(args[0]).signed.corners(of(args[1]).signed, i128::min))
            }
            Op::Intrinsic { intrinsic: Intrinsic::SMax, ref args } => {
                unknown.with_signed(of(args[0]).signed.corners(of(args[1]).signed, i128::max))
            }
            Op::Intrinsic {
                intrinsic: Intrinsic::Ctlz | Intrinsic::Cttz | Intrinsic::Ctpop,
                ..
            } => unknown.with_unsigned(Range { least: 0, most: ty.width().bits().into() }),
            Op::FNeg { .. }
            | Op::ICmp { .. }
            | Op::FCmp { .. }
            | Op::Cast { .. }
            | Op::Freeze { .. }
            | Op::Phi { .. }
            | Op::Alloca { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::Gep { .. }
            | Op::ExtractValue { .. }
            | Op::InsertValue { .. }
            | Op::ExtractElement { .. }
            | Op::InsertElement { .. }
            | Op::Shuffle { .. }
            | Op::Call { .. }
            | Op::Intrinsic { .. }
            | Op::DynamicAlloca { .. }
            | Op::Atomic { .. }
            | Op::Stateful { .. }
            | Op::Opaque { .. }
            | Op::Assume { .. }
            | Op::MemCopy { .. }
            | Op::MemSet { .. }
            | Op::LifetimeStart { .. }
            | Op::LifetimeEnd { .. } => unknown,
        };
        bounds.reconciled()
    }

    fn resized(self, op: CastOp, to: Width) -> Self {
        let extend = |bits| self.width.signed(bits) as u128;
        if op == CastOp::ZExt {
            Self::of_bits(to, self.zeros | !self.width.mask(), self.ones)
                .with_unsigned(self.unsigned)
        } else if op == CastOp::SExt {
            Self::of_bits(to, extend(self.zeros), extend(self.ones)).with_signed(self.signed)
        } else {
            Self::of_bits(to, self.zeros, self.ones)
                .with_unsigned(Self::unknown(to).unsigned.holding(self.unsigned, false))
        }
    }

    fn binary(self, op: BinaryOp, flags: Flags, other: Self) -> Self {
        use BinaryOp::*;
        let (width, unknown) = (self.width, Self::unknown(self.width));
        let arithmetic = |bits: Self, apply| {
            let unsigned = unknown
                .unsigned
                .holding(self.unsigned.corners(other.unsigned, apply), flags.contains(Flags::NUW));
            bits.with_unsigned(unsigned).with_signed(
                unknown
                    .signed
                    .holding(self.signed.corners(other.signed, apply), flags.contains(Flags::NSW)),
            )
        };
        let up_to = |most| Range { least: 0, most };
        match op {
            And => Self::of_bits(width, self.zeros | other.zeros, self.ones & other.ones)
                .with_unsigned(up_to(self.unsigned.most.min(other.unsigned.most))),
            Or => Self::of_bits(width, self.zeros & other.zeros, self.ones | other.ones)
                .with_unsigned(Range {
                    least: self.unsigned.least.max(other.unsigned.least),
                    most: i128::MAX,
                }),
            Xor => Self::of_bits(
                width,
                self.zeros & other.zeros | self.ones & other.ones,
                self.zeros & other.ones | self.ones & other.zeros,
            ),
            Add => arithmetic(self.sum_bits(other.zeros, other.ones, 0), i128::saturating_add),
            Sub => arithmetic(self.sum_bits(other.ones, other.zeros, 1), i128::saturating_sub),
            Mul => {
                let low_zeros = self.zeros.trailing_ones() + other.zeros.trailing_ones();
                arithmetic(
                    Self::of_bits(
                        width,
                        !u128::MAX.checked_shl(low_zeros).unwrap_or(0),
                        self.ones & other.ones & 1,
                    ),
                    i128::saturating_mul,
                )
            }
            UDiv => {
                unknown.with_unsigned(self.unsigned.corners(other.unsigned, |a, b| a / b.max(1)))
            }
            SDiv if other.least_magnitude() > 0 => {
                unknown.with_signed(self.signed.corners(other.signed, |a, b| a / b))
            }
            SDiv => unknown.with_signed(Range::spanning([
                -self.greatest_magnitude(),
                self.greatest_magnitude(),
            ])),
            URem => unknown.with_unsigned(up_to(self.unsigned.most.min(other.unsigned.most - 1))),
            SRem => {
                let limit = other.greatest_magnitude() - 1;
                unknown.with_signed(Range {
                    least: self.signed.least.min(0).max(-limit),
                    most: self.signed.most.max(0).min(limit),
                })
            }
            Shl | LShr | AShr => {
                self.shifts(op, flags, other).reduce(Self::union).unwrap_or(unknown)
            }
            FAdd | FSub | FMul | FDiv | FRem => unknown,
        }
    }

    /// A bit of a sum is known where both addends' are, and the least and greatest carries agree.
    fn sum_bits(self, zeros: u128, ones: u128, carry: u128) -> Self {
        let least = self.ones.wrapping_add(ones).wrapping_add(carry);
        let most = (!self.zeros).wrapping_add(!zeros).wrapping_add(carry);
        let carries_agree = !((least ^ self.ones ^ ones) ^ (most ^ self.zeros ^ zeros));
        let known = (self.zeros | self.ones) & (zeros | ones) & carries_agree;
        Self::of_bits(self.width, !least & known, least & known)
    }

    /// The result for each amount that `amount` allows, and that is not sure to break a flag.
    pub(super) fn shifts(
        self,
        op: BinaryOp,
        flags: Flags,
        amount: Self,
    ) -> impl Iterator<Item = Self> {
        let (width, all) = (self.width, Self::unknown(self.width));
        let amounts = amount.unsigned.least.min(64) as u32
            ..(amount.unsigned.most + 1).min(width.bits().into()) as u32;
        amounts.filter_map(move |by| {
            let (low, extend) = (!(u128::MAX << by), |bits| (width.signed(bits) >> by) as u128);
            let moved = |range: Range, apply| range.corners(Range::spanning([by.into()]), apply);
            if op != BinaryOp::Shl {
                let shifted = if op == BinaryOp::LShr {
                    Self::of_bits(width, self.zeros >> by | !(width.mask() >> by), self.ones >> by)
                        .with_unsigned(moved(self.unsigned, |a, by| a >> by))
                } else {
                    Self::of_bits(width, extend(self.zeros), extend(self.ones))
                        .with_signed(moved(self.signed, |a, by| a >> by))
                };
                return (!flags.contains(Flags::EXACT) || self.ones & low == 0).then_some(shifted);
            }
            let (unsigned, signed) =
                (moved(self.unsigned, |a, by| a << by), moved(self.signed, |a, by| a << by));
            let (nuw, nsw) = (flags.contains(Flags::NUW), flags.contains(Flags::NSW));
            let is_poison = (nuw && unsigned.least > all.unsigned.most)
                || (nsw && (signed.least > all.signed.most || signed.most < all.signed.least));
            let shifted = Self::of_bits(width, self.zeros << by | low, self.ones << by);
            (!is_poison).then(|| {
                shifted
                    .with_unsigned(all.unsigned.holding(unsigned, nuw))
                    .with_signed(all.signed.holding(signed, nsw))
            })
        })
    }
}

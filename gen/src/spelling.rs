//! The steps that idioms are written in.
//!
//! Each step takes one of its equivalent forms, may carry a poison flag, and now and then is
//! *perturbed*: another operator, a constant off by one, an unrelated operand. So every idiom comes
//! with its near misses, which a compiler must not match, and no idiom has to list them.

use foldcheck_ir::{
    BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, Scalar, Type, Value,
    Values,
};

use crate::Feature;
use crate::builder::Builder;
use crate::inputs::is_excluded;

impl Builder<'_> {
    fn perturbs(&mut self) -> bool {
        self.choices.percent(self.style.perturb_percent)
    }

    fn perturbed(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let perturbs = self.choices.percent(self.style.perturb_percent / 2);
        perturbs.then(|| self.existing(|found| found == ty)).flatten().unwrap_or(value)
    }

    /// Some of the `allowed` flags, now and then.
    pub(crate) fn some_flags(&mut self, allowed: Flags) -> Flags {
        // That one comes with the attributes.
        let allowed = allowed.without(Flags::NSZ);
        let rarely_kept = allowed.contains(Flags::EXACT) || allowed.contains(Flags::DISJOINT);
        if !self.takes_risk(
            Feature::PoisonFlags,
            self.style.flag_rarity.pow(if rarely_kept { 2 } else { 1 }),
        ) {
            return Flags::NONE;
        }
        let left_out = allowed.iter().nth(self.choices.below(3)).unwrap_or(Flags::NONE);
        Some(allowed.without(left_out)).filter(|flags| !flags.is_empty()).unwrap_or(allowed)
    }

    /// The constant that an idiom needs.
    pub(crate) fn k(&mut self, ty: Type, bits: u128) -> Value {
        let error = if self.perturbs() { self.choices.pick([1, u128::MAX]) } else { 0 };
        let wrong = bits.wrapping_add(error) & ty.width().mask();
        let is_allowed = !is_excluded(self.style.features, ty.element(), wrong);
        self.bits(ty, if is_allowed { wrong } else { bits })
    }

    /// Any operator but a shift or a division, whose operands need care.
    pub(crate) fn binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Value {
        use BinaryOp::*;
        let op = match op {
            FAdd | FSub | FMul | FDiv if self.perturbs() => self.choices.pick([FAdd, FSub, FMul]),
            Add | Sub | And | Or | Xor if self.perturbs() => {
                self.choices.pick([Add, Sub, And, Or, Xor])
            }
            Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor
            | FAdd | FSub | FMul | FDiv | FRem => op,
        };
        let lhs = self.perturbed(lhs);
        let swaps = if op.is_commutative() { self.choices.one_in(5) } else { self.perturbs() };
        let (lhs, rhs) = if swaps { (rhs, lhs) } else { (lhs, rhs) };
        let flags = self.some_flags(op.allowed_flags());
        self.emit(self.ty(lhs), Op::Binary { op, flags, lhs, rhs })
    }

    pub(crate) fn binary_k(&mut self, op: BinaryOp, lhs: Value, bits: u128) -> Value {
        let rhs = self.k(self.ty(lhs), bits);
        self.binary(op, lhs, rhs)
    }

    pub(crate) fn not(&mut self, value: Value) -> Value {
        let ones = self.bits(self.ty(value), u128::MAX);
        self.emit(self.ty(value), Op::binary(BinaryOp::Xor, value, ones))
    }

    pub(crate) fn negate(&mut self, value: Value) -> Value {
        let zero = self.k(self.ty(value), 0);
        self.binary(BinaryOp::Sub, zero, value)
    }

    /// A shift by a constant, which is kept below the width.
    pub(crate) fn shift(&mut self, op: BinaryOp, value: Value, amount: u32) -> Value {
        let ty = self.ty(value);
        let op = if self.perturbs() { self.shift_op() } else { op };
        let amount = (amount + u32::from(self.perturbs())).min(ty.width().bits() - 1);
        let (rhs, flags) = (self.bits(ty, amount.into()), self.some_flags(op.allowed_flags()));
        self.emit(ty, Op::Binary { op, flags, lhs: value, rhs })
    }

    pub(crate) fn shift_op(&mut self) -> BinaryOp {
        self.choices.pick([BinaryOp::Shl, BinaryOp::LShr, BinaryOp::AShr])
    }

    /// A shift amount, often one at which the lowering changes.
    pub(crate) fn amount(&mut self, ty: Type) -> u32 {
        let bits = ty.width().bits();
        let special =
            self.choices.pick([0, 1, 1, 2, 3, 8, 16, 24, 31, 32, 33, bits / 2, bits - 1, bits - 1]);
        if self.choices.one_in(3) { self.choices.between(0, bits - 1) } else { special % bits }
    }

    pub(crate) fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> Value {
        let predicate =
            if self.perturbs() { self.choices.among(IntPredicate::ALL) } else { predicate };
        let lhs = self.perturbed(lhs);
        let (predicate, lhs, rhs) = if self.choices.one_in(6) {
            (predicate.swapped(), rhs, lhs)
        } else {
            (predicate, lhs, rhs)
        };
        let flags =
            if self.takes_risk(Feature::PoisonFlags, 16) { Flags::SAMESIGN } else { Flags::NONE };
        self.emit_adjustable(
            self.ty(lhs).with_element(Scalar::I1),
            Op::ICmp { predicate, flags, lhs, rhs },
        )
    }

    /// Spells `x < 5` as `x <= 4` as well.
    pub(crate) fn icmp_k(&mut self, predicate: IntPredicate, lhs: Value, bits: u128) -> Value {
        use IntPredicate::*;
        let width = self.ty(lhs).width();
        let (other, other_bits) = match predicate {
            Slt => (Sle, bits.wrapping_sub(1)),
            Ult => (Ule, bits.wrapping_sub(1)),
            Sgt => (Sge, bits.wrapping_add(1)),
            Ugt => (Uge, bits.wrapping_add(1)),
            Eq | Ne | Uge | Ule | Sge | Sle => (predicate, bits),
        };
        let wraps = !predicate.holds(width, other_bits & width.mask(), bits & width.mask());
        let (predicate, bits) =
            if self.choices.one_in(4) && !wraps { (other, other_bits) } else { (predicate, bits) };
        let rhs = self.k(self.ty(lhs), bits);
        self.icmp(predicate, lhs, rhs)
    }

    pub(crate) fn fcmp(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> Value {
        let predicate =
            if self.perturbs() { self.choices.among(FloatPredicate::ALL) } else { predicate };
        let (predicate, lhs, rhs) = if self.choices.one_in(6) {
            (predicate.swapped(), rhs, lhs)
        } else {
            (predicate, lhs, rhs)
        };
        let flags = self.some_flags(Flags::FLOAT);
        self.emit_adjustable(
            self.ty(lhs).with_element(Scalar::I1),
            Op::FCmp { predicate, flags, lhs, rhs },
        )
    }

    /// Spells `c ? a : b` as `!c ? b : a` as well, with a `not` or with the inverse predicate.
    pub(crate) fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let (if_true, if_false) = (self.perturbed(if_true), self.perturbed(if_false));
        let inverse = match self.choices.below(12) {
            11 => Some(self.not(condition)),
            8..11 => self.inverted_compare(condition),
            _ => None,
        };
        let swaps = inverse.is_some() != self.perturbs();
        let (if_true, if_false) = if swaps { (if_false, if_true) } else { (if_true, if_false) };
        let ty = self.ty(if_true);
        let flags = if ty.is_float() { self.some_flags(Flags::FLOAT) } else { Flags::NONE };
        self.emit(
            ty,
            Op::Select { flags, condition: inverse.unwrap_or(condition), if_true, if_false },
        )
    }

    fn inverted_compare(&mut self, condition: Value) -> Option<Value> {
        let mut op = self.frame.function.op(condition)?.clone();
        if let Op::ICmp { predicate, .. } = &mut op {
            *predicate = predicate.inverse();
        } else if let Op::FCmp { predicate, .. } = &mut op {
            *predicate = predicate.inverse();
        } else {
            return None;
        }
        // The original need not be observed: it is removed if nothing else uses it.
        self.frame.info[condition].consumed = true;
        Some(self.emit_adjustable(self.ty(condition), op))
    }

    pub(crate) fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        let flags =
            if self.choices.one_in(3) { self.some_flags(op.allowed_flags()) } else { Flags::NONE };
        self.emit_adjustable(to, Op::Cast { op, flags, value })
    }

    /// Truncates or extends an integer, if `to` is another width.
    pub(crate) fn resize(&mut self, value: Value, to: Type, signed: bool) -> Value {
        match to.width().cmp(&self.ty(value).width()) {
            std::cmp::Ordering::Less => self.cast(CastOp::Trunc, value, to),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => {
                let op = if signed != self.perturbs() { CastOp::SExt } else { CastOp::ZExt };
                self.cast(op, value, to)
            }
        }
    }

    /// Calls an intrinsic that takes these operands, adding its poison flag.
    pub(crate) fn intrinsic(&mut self, intrinsic: Intrinsic, operands: &[Value]) -> Value {
        let operand = self.ty(operands[0]);
        let mut args = Values::from_slice(operands);
        if intrinsic.has_poison_flag() {
            let is_poison = self.takes_risk(Feature::PoisonFlags, 2);
            args.push(self.bits(Type::I1, is_poison.into()));
        }
        self.emit(
            intrinsic.result_type(operand).unwrap_or(operand),
            Op::Intrinsic { intrinsic, args },
        )
    }

    /// The result and the overflow bit of a `*.with.overflow`.
    pub(crate) fn with_overflow(
        &mut self,
        intrinsic: Intrinsic,
        lhs: Value,
        rhs: Value,
    ) -> [Value; 2] {
        let aggregate = self.intrinsic(intrinsic, &[lhs, rhs]);
        [0, 1].map(|index| {
            self.emit_adjustable(
                self.ty(aggregate).lane(index.into()).into(),
                Op::ExtractValue { aggregate, index },
            )
        })
    }
}

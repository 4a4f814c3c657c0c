//! Turning a value into one of another type.

use foldcheck_ir::{BinaryOp, CastOp, FloatPredicate, Intrinsic, Op, Scalar, Type, Value};

use crate::Feature;
use crate::builder::Builder;

impl Builder<'_> {
    /// `value` as any other type of numbers, by some route that is seldom poison.
    pub(crate) fn convert(&mut self, value: Value, to: Type) -> Value {
        let from = self.ty(value);
        let keeps_bits =
            from.total_bits() == to.total_bits() && !(self.must_be_defined && from.is_float());
        if from == to {
            value
        } else if keeps_bits && !self.choices.one_in(3) {
            self.emit(to, Op::cast(CastOp::Bitcast, value))
        } else if from.with_element(to.element()) != to {
            let reshaped = self.reshape(value, to);
            self.convert(reshaped, to)
        } else if from.is_float() && to.is_float() && from.width() == to.width() {
            let single = self.convert(value, from.with_element(Scalar::Float));
            self.convert(single, to)
        } else if from.is_float() && to.is_float() {
            let op = if to.width() > from.width() { CastOp::FpExt } else { CastOp::FpTrunc };
            self.emit(to, Op::cast(op, value))
        } else if from.is_float() {
            self.float_to_int(value, to)
        } else if to.is_float() {
            let op = self.choices.pick([CastOp::SiToFp, CastOp::UiToFp]);
            self.cast(op, value, to)
        } else {
            let signed = self.choices.one_in(2);
            self.resize(value, to, signed)
        }
    }

    /// `value` with as many lanes as `like`.
    fn reshape(&mut self, value: Value, like: Type) -> Value {
        let Type::Vector(from, lane) = self.ty(value) else {
            let element = self.convert(value, like.element().into());
            return self.broadcast(element, like);
        };
        let Type::Vector(to, _) = like else { return self.extract_lane(value) };
        let start = self.choices.below(2) as u8 * (from / 2);
        let mask = (0..to).map(|index| Some((start + index) % from)).collect();
        self.emit(Type::Vector(to, lane), Op::Shuffle { lhs: value, rhs: value, mask })
    }

    fn float_to_int(&mut self, value: Value, to: Type) -> Value {
        let signed = self.choices.one_in(2);
        if self.choices.one_in(3) && self.has(Feature::Intrinsics) {
            let intrinsic = if signed { Intrinsic::FpToSiSat } else { Intrinsic::FpToUiSat };
            return self.emit(to, Op::Intrinsic { intrinsic, args: [value].into_iter().collect() });
        }
        let op = Op::cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, value);
        // Converts first and chooses afterwards, as rustc's saturating casts did.
        let converted = self.emit(to, op);
        let from = self.ty(value);
        let limit = to.width().sign_bit() as f64;
        let (least, bound) = if signed { (-limit, limit) } else { (0.0, 2.0 * limit) };
        let [above, below] = [(FloatPredicate::Oge, least), (FloatPredicate::Olt, bound)].map(
            |(predicate, limit)| {
                let limit = self.bits(from, from.element().float_bits(limit));
                self.emit_float_guard(predicate, value, limit)
            },
        );
        let fits = self.emit(self.ty(above), Op::binary(BinaryOp::And, above, below));
        let fallback = self.integer(to);
        let fallback = self.bits(to, fallback);
        let result = self.emit(to, Op::select(fits, converted, fallback));
        self.frame.info[result].risky = self.frame.info[value].risky;
        self.frame.pool.retain(|&pooled| pooled != converted);
        result
    }
}

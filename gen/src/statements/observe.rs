//! Makes every value observable, since otherwise its miscompile could not be seen. A value that
//! nothing consumes is stored, passed to a declared function, or mixed into the result.

use foldcheck_ir::{
    BinaryOp, CastOp, Constant, FloatPredicate, Layout, Op, Scalar, Type, Value, Variable,
};

use crate::Feature;
use crate::builder::{Builder, Scope};

impl Builder<'_> {
    /// One value, of type `wanted` if given, that depends on all that `scope` has left unobserved.
    pub(super) fn summarize(&mut self, scope: Scope, wanted: Option<Type>) -> Value {
        let params = self.frame.function.params().iter().filter(|_| wanted.is_none());
        let candidates = params.chain(&self.frame.pool[scope.values..]).copied();
        let mut left: Vec<Value> = candidates
            .filter(|&value| {
                !self.frame.info[value].consumed
                    && (self.ty(value).is_int() || self.ty(value).is_float())
            })
            .collect();
        let stores_all = self.choices.one_in(2);
        let kept = left.pop();
        left.retain(|&value| !((stores_all || self.is_hard_to_mix(value)) && self.observe(value)));
        let Some(last) = kept else {
            let ty = wanted.unwrap_or_else(|| self.any_type());
            return self.operand_or_constant(ty);
        };
        if left.is_empty() {
            return self.condense(last, wanted.unwrap_or(self.ty(last)));
        }
        left.push(last);
        let is_wide = left.iter().any(|&value| self.ty(value).total_bits() > 32);
        let mixed_type = if is_wide { self.style.widest_int().into() } else { Type::I32 };
        let mut mixed = self.condense(left[0], mixed_type);
        for &value in &left[1..] {
            let (op, number) = (
                self.choices.pick([BinaryOp::Xor, BinaryOp::Add, BinaryOp::Sub]),
                self.condense(value, mixed_type),
            );
            mixed = self.emit(mixed_type, Op::binary(op, mixed, number));
        }
        self.condense(mixed, wanted.unwrap_or(mixed_type))
    }

    /// Poison or a NaN would make the whole mix unspecified, and a vector does not fit in it.
    fn is_hard_to_mix(&self, value: Value) -> bool {
        self.frame.info[value].risky || !(self.ty(value).is_scalar() && self.ty(value).is_int())
    }

    /// Stores a value or hands it to a declared function, if the program may.
    pub(super) fn observe(&mut self, value: Value) -> bool {
        if self.has(Feature::Memory) {
            let ty = self.ty(value);
            let ty = if self.config.features.is_for_c { self.passable(ty) } else { ty };
            let value = if ty == self.ty(value) { value } else { self.convert(value, ty) };
            let (global, taken) = *self.output.get_or_insert_with(|| {
                (self.module.globals.push(Variable::new("out", Scalar::I8.into())), 0)
            });
            let offset = taken.next_multiple_of(ty.align().bytes());
            let size = offset + ty.store_size();
            let variable = &mut self.module.globals[global];
            (variable.layout, variable.align) =
                (Layout::array(size, Scalar::I8), variable.align.max(ty.align()));
            self.output = Some((global, size));
            let address = self
                .frame
                .function
                .constant(Type::PTR, Constant::Address { global, offset: offset as i32 });
            self.emit(Type::Void, Op::Store { value, address, align: ty.align(), volatile: false });
            return true;
        }
        let can_pass = self.has(Feature::Calls) && self.can_pass(self.ty(value));
        if can_pass {
            self.call_declared(&[value], Type::Void);
        }
        can_pass
    }

    /// A computed NaN has unspecified bits, which would spread to all that it is mixed with.
    fn without_nan(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let may_be_nan =
            |op: &Op| !matches!(op, Op::Cast { op: CastOp::SiToFp | CastOp::UiToFp, .. });
        if !ty.is_float() || !self.frame.function.op(value).is_some_and(may_be_nan) {
            return value;
        }
        let is_nan = self.emit_float_guard(FloatPredicate::Uno, value, value);
        let marker = self.bits(ty, ty.element().float_bits(-77.0));
        self.emit(ty, Op::select(is_nan, marker, value))
    }

    /// `value` as type `to`, keeping as much of it as a few instructions can.
    pub(super) fn condense(&mut self, value: Value, to: Type) -> Value {
        let from = self.ty(value);
        let packed = Type::int(from.total_bits());
        if from == to || !to.is_int() || to.is_vector() {
            self.convert(value, to)
        } else if from.is_scalar() && from.is_int() {
            let signed = self.choices.one_in(3);
            self.without_poison(|b| b.resize(value, to, signed))
        } else if packed.total_bits() == from.total_bits() && self.style.allows(packed) {
            let number = self.without_nan(value);
            let bits = self.emit(packed, Op::cast(CastOp::Bitcast, number));
            self.condense(bits, to)
        } else if let Type::Vector(count @ 2.., lane) = from {
            let half = Type::Vector(count.div_ceil(2), lane);
            let [low, high] = [0, count / 2].map(|start| {
                let mask = (0..count.div_ceil(2)).map(|index| Some(start + index)).collect();
                self.emit(half, Op::Shuffle { lhs: value, rhs: value, mask })
            });
            let folded = self.emit(
                half,
                Op::binary(if from.is_float() { BinaryOp::FSub } else { BinaryOp::Add }, low, high),
            );
            self.condense(folded, to)
        } else {
            self.convert(value, to)
        }
    }
}

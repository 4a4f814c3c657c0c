//! Operations that move the lanes of vectors.

use foldcheck_ir::{BinaryOp, CastOp, Constant, Family, Intrinsic, Op, Scalar, Type, Value};

use crate::Feature;
use crate::builder::Builder;

impl Builder<'_> {
    /// A constant or, now and then, a variable index of a lane.
    fn lane_index(&mut self, ty: Type) -> Value {
        let count = ty.lane_count() as u32;
        if self.choices.one_in(6) {
            let any = self.without_poison(|b| b.existing(|found| found == Type::I32));
            if let Some(any) = any {
                let mask = self.bits(Type::I32, (1 << count.ilog2()) - 1);
                return self.emit(Type::I32, Op::binary(BinaryOp::And, any, mask));
            }
        }
        let index = self.choices.between(0, count - 1);
        self.bits(Type::I32, index.into())
    }

    pub(crate) fn extract_lane(&mut self, vector: Value) -> Value {
        let ty = self.ty(vector);
        let index = self.lane_index(ty);
        self.emit(ty.element().into(), Op::ExtractElement { vector, index })
    }

    /// What a front end puts where no lane is read.
    pub(crate) fn unused_vector(&mut self, ty: Type) -> Value {
        let constant = if self.has(Feature::Undef) { Constant::POISON } else { Constant::ZERO };
        self.frame.function.constant(ty, constant)
    }

    fn splat_lane(&mut self, vector: Value, lane: u8) -> Value {
        let ty = self.ty(vector);
        let (rhs, mask) = (self.unused_vector(ty), vec![Some(lane); ty.lane_count()].into());
        self.emit_guarded(ty, Op::Shuffle { lhs: vector, rhs, mask })
    }

    pub(crate) fn broadcast(&mut self, element: Value, ty: Type) -> Value {
        let (vector, index) = (self.unused_vector(ty), self.bits(Type::I32, 0));
        let first = self.emit_guarded(ty, Op::InsertElement { vector, element, index });
        self.frame.pool.pop();
        self.splat_lane(first, 0)
    }
}

/// The masks of `vrev`, `vzip`, `vuzp`, `vtrn`, `vext` and `vdup`, blends, and any other.
pub(super) fn shuffle(b: &mut Builder<'_>, ty: Type) -> Value {
    let wanted = ty.lane_count();
    let count =
        b.choices.pick([wanted, wanted, wanted, wanted, wanted.div_ceil(2), (2 * wanted).min(16)]);
    let lhs = b.operand(Type::Vector(count as u8, ty.element()));
    let is_unary = b.choices.one_in(3);
    let rhs = if is_unary { b.unused_vector(b.ty(lhs)) } else { b.partner(lhs) };
    let (pattern, half, start, mut rng) =
        (b.choices.below(10), b.choices.below(2), b.choices.below(count + 1), b.choices.rng());
    let (perturbed, has_holes) = (b.choices.below(6 * wanted), b.takes_risk(Feature::Undef, 2));
    let lane = |index: usize| {
        let source = match pattern {
            _ if index == perturbed => rng.below(2 * count),
            0 => index ^ [1, 3, 7][start % 3],
            1 => count - 1 - index % count,
            2 => index / 2 + half * count / 2 + index % 2 * count,
            3 => 2 * index + half,
            4 => index / 2 * 2 + half + index % 2 * count,
            5 => start + index,
            6 => start,
            7 => index + rng.below(2) * count,
            8 => index + half * count / 2,
            _ => rng.below(2 * count),
        };
        let is_hole = has_holes && rng.one_in(4);
        (!is_hole).then_some((source % if is_unary { count } else { 2 * count }) as u8)
    };
    let mask = (0..wanted).map(lane).collect();
    let op = Op::Shuffle { lhs, rhs, mask };
    if is_unary && !has_holes { b.emit_guarded(ty, op) } else { b.emit(ty, op) }
}

pub(super) fn insert(b: &mut Builder<'_>, ty: Type) -> Value {
    let mut vector = b.operand_or_constant(ty);
    for _ in 0..b.choices.pick([1, 1, 2, 4]) {
        let element = if b.choices.one_in(3) {
            let source = b.operand(ty);
            b.extract_lane(source)
        } else {
            b.operand_or_constant(ty.element().into())
        };
        let index = b.lane_index(ty);
        vector = b.emit(ty, Op::InsertElement { vector, element, index });
    }
    vector
}

/// An operation with one lane of a vector, and perhaps one lane of its result.
pub(super) fn splat_arithmetic(b: &mut Builder<'_>, ty: Type) -> Value {
    let some_lane = |b: &mut Builder<'_>| {
        if b.choices.one_in(3) { b.choices.below(ty.lane_count()) as u8 } else { 0 }
    };
    let (x, lane) = (b.operand(ty), some_lane(b));
    let (splat, y) = (b.splat_lane(x, lane), b.partner(x));
    let result =
        if ty.is_int() && b.has(Feature::Division) && b.choices.one_in(3) && !b.frame.info[x].risky
        {
            // Only the lane that is spread is made a safe divisor.
            let (element, index) = (b.bits(ty.element().into(), 1), b.bits(Type::I32, lane.into()));
            let guarded = b.emit(ty, Op::InsertElement { vector: x, element, index });
            let (op, divisor) =
                (b.choices.pick([BinaryOp::UDiv, BinaryOp::URem]), b.splat_lane(guarded, lane));
            b.emit(ty, Op::binary(op, y, divisor))
        } else {
            let (op, (lhs, rhs)) = (b.total_op(ty), b.choices.pick([(splat, y), (y, splat)]));
            b.binary(op, lhs, rhs)
        };
    if b.choices.one_in(3) {
        return result;
    }
    let lane = some_lane(b);
    let spread = b.splat_lane(result, lane);
    b.frame.info[result].consumed = !b.choices.one_in(4);
    spread
}

/// The same bits, computed in other lanes.
pub(super) fn reinterpret(b: &mut Builder<'_>, ty: Type) -> Value {
    let lane = b.style.int_near(b.choices.pick([8, 16, 32, 64]));
    let (total, bits) = (ty.total_bits(), lane.width().bits());
    let other = if total == bits { lane.into() } else { Type::Vector((total / bits) as u8, lane) };
    if !total.is_multiple_of(bits) || total / bits > 16 || other == ty {
        return shuffle(b, ty);
    }
    let value = b.operand(other);
    b.emit(ty, Op::cast(CastOp::Bitcast, value))
}

/// Even lanes with odd lanes, as `vpadd` and `vpaddl` do.
pub(super) fn pairwise(b: &mut Builder<'_>, ty: Type) -> Value {
    let narrow =
        if b.choices.one_in(2) && ty.element() != Scalar::I1 { b.narrower(ty) } else { ty };
    let lhs = b.operand(narrow);
    let (rhs, signed) = (b.operand_besides(lhs), b.choices.one_in(2));
    let [even, odd] = [0, 1].map(|start| {
        let mask = (0..ty.lane_count() as u8).map(|index| Some(2 * index + start)).collect();
        let lanes = b.emit(narrow, Op::Shuffle { lhs, rhs, mask });
        b.resize(lanes, ty, signed)
    });
    b.binary(BinaryOp::Add, even, odd)
}

/// A lane, a reduction, or a mask as an integer.
pub(super) fn to_scalar(b: &mut Builder<'_>, ty: Type) -> Value {
    let mut source = b.type_where(Type::is_vector);
    if b.choices.one_in(3) {
        source = source.with_element(Scalar::I1);
    }
    let vector =
        if source.element() == Scalar::I1 { b.condition(source) } else { b.operand(source) };
    let packed = Type::int(source.total_bits());
    let scalar = match b.choices.below(3) {
        0 if source.is_int() && b.has(Feature::Intrinsics) => {
            let reductions = || {
                Intrinsic::ALL
                    .iter()
                    .copied()
                    .filter(|it| it.is_reduction() && it.family() == Family::Basic)
            };
            let intrinsic = reductions()
                .nth(b.choices.below(reductions().count()))
                .unwrap_or(Intrinsic::ReduceAdd);
            b.intrinsic(intrinsic, &[vector])
        }
        1 if source.is_int()
            && packed.total_bits() == source.total_bits()
            && b.style.allows(packed) =>
        {
            b.emit(packed, Op::cast(CastOp::Bitcast, vector))
        }
        _ => b.extract_lane(vector),
    };
    b.convert(scalar, ty)
}

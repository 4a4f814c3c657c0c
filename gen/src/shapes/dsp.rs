//! The arithmetic of filters and codecs, as back ends match it: values are widened, combined,
//! rounded, saturated and narrowed again. The same idiom serves a scalar and a vector.

use foldcheck_ir::BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use foldcheck_ir::{IntPredicate, Intrinsic, Op, Type, Value};

use super::cryptography;
use crate::Feature;
use crate::builder::Builder;

/// What an idiom computes in.
#[derive(Clone, Copy)]
pub(super) struct Widths {
    pub(super) narrow: Type,
    /// Twice as wide, if that is allowed.
    pub(super) wide: Type,
    pub(super) signed: bool,
}

type Idiom = fn(&mut Builder<'_>, Widths) -> Value;

/// The weight for scalars, that for vectors, and the idiom.
const IDIOMS: &[(u16, u16, Idiom)] = &[
    (2, 3, doubling_multiply),
    (1, 3, halving),
    (2, 4, narrowing),
    (2, 3, absolute_difference),
    (4, 4, multiply_accumulate),
    (1, 3, shift_and_combine),
    (2, 1, saturating_accumulate),
    (6, 0, halfword_multiply),
    (3, 0, extend_and_add),
    (0, 5, reduction),
    (0, 4, alternate_lanes),
    (3, 1, cryptography::add_rotate_xor),
    (2, 1, cryptography::hash_round),
    (1, 1, cryptography::shift_register),
    (3, 0, cryptography::limb_product),
];

/// One idiom on integers of this type. Its result may have another.
pub(crate) fn dsp(b: &mut Builder<'_>, ty: Type) -> Value {
    let doubled = ty.with_element(Type::int(2 * ty.width().bits().min(32)).element());
    let is_wider = doubled.width() > ty.width() && b.config.features.allows_type(doubled);
    let widths = Widths {
        narrow: ty,
        wide: if is_wider { doubled } else { ty },
        signed: !b.choices.one_in(3),
    };
    let weights =
        IDIOMS.iter().map(|&(scalar, vector, _)| if ty.is_vector() { vector } else { scalar });
    let (.., idiom) = IDIOMS[b.choices.weighted(&Vec::from_iter(weights))];
    // An operand that is an expression of its own would seldom leave the pattern whole.
    b.expression_depth += b.config.max_expression_depth;
    let value = idiom(b, widths);
    b.expression_depth -= b.config.max_expression_depth;
    value
}

impl Widths {
    pub(super) fn bits(self) -> u32 {
        self.narrow.width().bits()
    }

    /// Two narrow operands. The second may be one number in every lane.
    fn pair(self, b: &mut Builder<'_>) -> [Value; 2] {
        let x = b.operand(self.narrow);
        if self.narrow.is_vector() && b.choices.one_in(4) {
            let element = b.operand(self.narrow.element().into());
            return [x, b.broadcast(element, self.narrow)];
        }
        [x, b.operand_besides(x)]
    }

    pub(super) fn widened(self, b: &mut Builder<'_>, value: Value) -> Value {
        b.resize(value, self.wide, self.signed)
    }

    fn wide_pair(self, b: &mut Builder<'_>) -> [Value; 2] {
        self.pair(b).map(|value| self.widened(b, value))
    }

    /// Shifts to the right, and may round first.
    fn scaled(self, b: &mut Builder<'_>, mut value: Value, amount: u32) -> Value {
        if amount > 0 && b.choices.one_in(3) {
            value = b.binary_k(Add, value, 1 << (amount - 1));
        }
        b.shift(if self.signed { AShr } else { LShr }, value, amount)
    }

    /// Narrows a wide value, after keeping it within what the narrow type holds.
    fn saturated(self, b: &mut Builder<'_>, value: Value) -> Value {
        let value = if self.signed {
            b.saturate(value, self.bits())
        } else {
            let most = b.k(self.wide, self.narrow.width().mask());
            b.extreme(IntPredicate::Ult, value, most)
        };
        b.resize(value, self.narrow, self.signed)
    }
}

/// Adds a value to an accumulator or takes it away, most of the time.
fn accumulated(b: &mut Builder<'_>, value: Value) -> Value {
    let Some(op) = b.choices.pick([None, Some(Add), Some(Add), Some(Sub)]) else { return value };
    let sum = b.operand_besides(value);
    b.binary(op, sum, value)
}

/// The product of two fractions: `vqdmulh`, or the high half alone.
fn doubling_multiply(b: &mut Builder<'_>, widths: Widths) -> Value {
    let [x, y] = widths.wide_pair(b);
    let product = b.binary(Mul, x, y);
    if b.choices.one_in(3) {
        let high = widths.scaled(b, product, widths.bits());
        let high = b.resize(high, widths.narrow, widths.signed);
        return accumulated(b, high);
    }
    let fraction = widths.scaled(b, product, widths.bits() - 1);
    // Only the square of -1 can overflow.
    let most = b.k(widths.wide, widths.narrow.width().mask() >> 1);
    let limited = b.extreme(IntPredicate::Slt, fraction, most);
    if b.choices.one_in(2) {
        widths.saturated(b, fraction)
    } else {
        b.resize(limited, widths.narrow, true)
    }
}

/// Averages and half differences: `vhadd`, `vrhadd`, `vhsub`.
fn halving(b: &mut Builder<'_>, widths: Widths) -> Value {
    let shift = if widths.signed { AShr } else { LShr };
    if b.choices.one_in(3) {
        let ([x, y], (both, join)) = (widths.pair(b), b.choices.pick([(And, Add), (Or, Sub)]));
        let (common, different) = (b.binary(both, x, y), b.binary(Xor, x, y));
        let half = b.shift(shift, different, 1);
        return b.binary(join, common, half);
    }
    let ([x, y], op) = (widths.wide_pair(b), b.choices.pick([Add, Add, Sub]));
    let sum = b.binary(op, x, y);
    let half = widths.scaled(b, sum, 1);
    b.resize(half, widths.narrow, widths.signed)
}

/// `vaddhn`, `vqshrn`, `vqmovn`, and `ssat` with a shift.
fn narrowing(b: &mut Builder<'_>, widths: Widths) -> Value {
    let mut value = b.operand(widths.wide);
    if b.choices.one_in(3) {
        let (op, other) = (b.choices.pick([Add, Sub]), b.operand_besides(value));
        value = b.binary(op, value, other);
        let high = b.shift(LShr, value, widths.bits());
        return b.resize(high, widths.narrow, false);
    }
    if !b.choices.one_in(3) {
        let amount = b.choices.between(1, widths.bits());
        value = widths.scaled(b, value, amount);
    }
    if b.choices.one_in(4) {
        b.resize(value, widths.narrow, false)
    } else {
        widths.saturated(b, value)
    }
}

/// `vabd`, `vaba`, `vabal`, and the sums of them that motion estimation takes.
fn absolute_difference(b: &mut Builder<'_>, widths: Widths) -> Value {
    let [x, y] = widths.wide_pair(b);
    let difference = b.binary(Sub, x, y);
    let mut value = if b.has(Feature::Intrinsics) && !b.choices.one_in(3) {
        b.intrinsic(Intrinsic::Abs, &[difference])
    } else {
        let (is_negative, negated) =
            (b.icmp_k(IntPredicate::Slt, difference, 0), b.negate(difference));
        b.select(is_negative, negated, difference)
    };
    if b.choices.one_in(2) {
        value = b.resize(value, widths.narrow, false);
    }
    accumulated(b, value)
}

/// `vmlal`, `vaddw`, `smlal` and `smmla`.
fn multiply_accumulate(b: &mut Builder<'_>, widths: Widths) -> Value {
    let ([x, y], op) = (widths.wide_pair(b), b.choices.pick([Mul, Mul, Mul, Add, Sub]));
    let product = b.binary(op, x, y);
    if b.choices.one_in(2) {
        return accumulated(b, product);
    }
    let (sum, op) = (b.operand(widths.narrow), b.choices.pick([Add, Sub]));
    let sum = widths.widened(b, sum);
    let raised = b.shift(Shl, sum, widths.bits());
    let total = b.binary(op, raised, product);
    let high = widths.scaled(b, total, widths.bits());
    b.resize(high, widths.narrow, widths.signed)
}

/// `vsra`, `vshll`, `vsli` and `vsri`.
fn shift_and_combine(b: &mut Builder<'_>, widths: Widths) -> Value {
    let ([x, y], amount) = (widths.pair(b), b.choices.between(1, widths.bits()));
    match b.choices.below(3) {
        0 => {
            let scaled = widths.scaled(b, x, amount);
            b.binary(Add, y, scaled)
        }
        1 => {
            let (wide, amount) = (widths.widened(b, x), b.choices.pick([amount, widths.bits()]));
            b.shift(Shl, wide, amount)
        }
        _ => {
            let ones = widths.narrow.width().mask();
            let (op, kept) = b.choices.pick([(Shl, !(ones << amount)), (LShr, !(ones >> amount))]);
            let (inserted, rest) = (b.shift(op, x, amount), b.binary_k(And, y, kept));
            b.binary(Or, rest, inserted)
        }
    }
}

/// `qdadd` and `vqdmlal`: a product or a value, doubled and added, each with saturation.
fn saturating_accumulate(b: &mut Builder<'_>, widths: Widths) -> Value {
    if !b.has(Feature::Intrinsics) {
        return multiply_accumulate(b, widths);
    }
    let value = if b.choices.one_in(2) {
        b.operand(widths.narrow)
    } else {
        let [x, y] = widths.wide_pair(b);
        b.binary(Mul, x, y)
    };
    let (doubled, sum) =
        (b.intrinsic(Intrinsic::SAddSat, &[value, value]), b.operand_besides(value));
    let intrinsic = b.choices.pick([Intrinsic::SAddSat, Intrinsic::SSubSat]);
    b.intrinsic(intrinsic, &[sum, doubled])
}

/// The signed top or bottom half of a word.
fn half_of(b: &mut Builder<'_>, word: Value) -> Value {
    let half = b.ty(word).width().bits() / 2;
    let at_top = if b.choices.one_in(2) { word } else { b.shift(Shl, word, half) };
    b.shift(AShr, at_top, half)
}

/// `smlatb`, `smlawt`, `smlalbb` and their kin.
fn halfword_multiply(b: &mut Builder<'_>, widths: Widths) -> Value {
    let (widths, [x, y]) = (Widths { signed: true, ..widths }, widths.pair(b));
    let y = half_of(b, y);
    let value = if b.choices.one_in(3) {
        let [x, y] = [x, y].map(|value| widths.widened(b, value));
        let (product, shift) = (b.binary(Mul, x, y), b.choices.pick([AShr, LShr]));
        let high = b.shift(shift, product, widths.bits() / 2);
        b.resize(high, widths.narrow, true)
    } else {
        let x = half_of(b, x);
        let product = b.binary(Mul, x, y);
        if b.choices.one_in(2) { widths.widened(b, product) } else { product }
    };
    accumulated(b, value)
}

/// `sxtab`, `uxtah` and `uxtb16`: fields of a packed pixel or sample, added to something.
fn extend_and_add(b: &mut Builder<'_>, widths: Widths) -> Value {
    let (x, bits) = (b.operand(widths.narrow), widths.bits());
    let (size, start) = (b.choices.pick([bits / 4, bits / 2]), bits / 4 * b.choices.between(0, 2));
    let low = if start == 0 { x } else { b.shift(LShr, x, start) };
    let field = if widths.signed {
        let at_top = b.shift(Shl, low, bits - size);
        b.shift(AShr, at_top, bits - size)
    } else {
        let mask = b.choices.pick([(1 << size) - 1, (1 << size) - 1, 0x00ff_00ff]);
        b.binary_k(And, low, mask)
    };
    accumulated(b, field)
}

/// `vaddv`, `vmladav`, `vmlaldav` and `vmaxv`, with an accumulator and a predicate or without.
fn reduction(b: &mut Builder<'_>, widths: Widths) -> Value {
    if !b.has(Feature::Intrinsics) {
        return multiply_accumulate(b, widths);
    }
    let [x, y] = widths.pair(b);
    if b.choices.one_in(4) {
        use Intrinsic::*;
        let (intrinsic, order) = b.choices.pick([
            (ReduceSMin, IntPredicate::Slt),
            (ReduceSMax, IntPredicate::Sgt),
            (ReduceUMin, IntPredicate::Ult),
            (ReduceUMax, IntPredicate::Ugt),
        ]);
        let extreme = b.intrinsic(intrinsic, &[x]);
        let other = b.operand_besides(extreme);
        return b.extreme(order, extreme, other);
    }
    let lane = b.choices.pick([Type::I32, Type::I32, Type::I64]).element();
    let wide =
        Some(widths.narrow.with_element(lane)).filter(|&ty| b.config.features.allows_type(ty));
    let widths = Widths { wide: wide.unwrap_or(widths.wide), ..widths };
    let mut terms = widths.widened(b, x);
    if !b.choices.one_in(3) {
        let y = widths.widened(b, y);
        terms = b.binary(Mul, terms, y);
    }
    if b.choices.one_in(3) {
        let (condition, zeros) = (b.compare(x, y), b.bits(widths.wide, 0));
        terms = b.select(condition, terms, zeros);
    }
    let total = b.intrinsic(Intrinsic::ReduceAdd, &[terms]);
    accumulated(b, total)
}

/// The even or odd lanes, widened and combined, and perhaps put back between the others:
/// `vmullb`, `vmovlt`, `vqmovnt`, `vpaddl`.
fn alternate_lanes(b: &mut Builder<'_>, widths: Widths) -> Value {
    let Type::Vector(count @ (2 | 4 | 8 | 16), lane) = widths.narrow else {
        return halving(b, widths);
    };
    let [narrow, wide] = [lane, widths.wide.element()].map(|lane| Type::Vector(count / 2, lane));
    let (halves, [x, y]) = (Widths { narrow, wide, ..widths }, widths.pair(b));
    let (start, is_pairwise) = (b.choices.below(2) as u8, b.choices.one_in(4));
    let [first, second] = [(x, start), if is_pairwise { (x, 1 - start) } else { (y, start) }].map(
        |(vector, start)| {
            let mask = (0..count / 2).map(|index| Some(2 * index + start)).collect();
            let lanes = b.emit(narrow, Op::Shuffle { lhs: vector, rhs: vector, mask });
            halves.widened(b, lanes)
        },
    );
    let value = match b.choices.below(4) {
        _ if is_pairwise => b.binary(Add, first, second),
        0 => {
            let amount = b.choices.between(0, widths.bits());
            b.shift(Shl, first, amount)
        }
        _ => b.binary(Mul, first, second),
    };
    if b.choices.one_in(2) {
        return value;
    }
    let amount = b.choices.pick([0, 1, widths.bits() - 1]);
    let value = if amount == 0 { value } else { halves.scaled(b, value, amount) };
    let value = if b.choices.one_in(3) {
        b.resize(value, narrow, false)
    } else {
        halves.saturated(b, value)
    };
    let spread = (0..count).map(|index| Some(index / 2)).collect();
    let rhs = b.emit(widths.narrow, Op::Shuffle { lhs: value, rhs: value, mask: spread });
    let mask = (0..count).map(|index| Some(index + count * u8::from(index % 2 == start))).collect();
    b.emit(widths.narrow, Op::Shuffle { lhs: y, rhs, mask })
}

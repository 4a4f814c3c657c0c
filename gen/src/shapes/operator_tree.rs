//! Small trees of related operators over very few leaves.
//!
//! Peepholes and algebraic identities need the same value, or a related constant, in two places.
//! With two variables and two constants to choose from that happens all the time, so this finds
//! the patterns that no idiom lists.

use foldcheck_ir::BinaryOp::{
    self, AShr, Add, And, FAdd, FDiv, FMul, FSub, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem,
    Xor,
};
use foldcheck_ir::{Flags, Op, Scalar, Type, Value};

use crate::Feature;
use crate::builder::Builder;

const INTEGER_FAMILIES: [&[BinaryOp]; 8] = [
    &[And, Or, Xor],
    &[Add, Sub],
    &[Add, Sub, Mul, Shl],
    &[Shl, LShr, AShr, And],
    &[Shl, LShr, AShr, And, Or, Xor, Add],
    &[Add, Sub, And, Or, Xor],
    &[Mul, UDiv, SDiv, URem, SRem, Shl],
    &[Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr, UDiv, SDiv, URem, SRem],
];

struct OperatorTree {
    ty: Type,
    family: &'static [BinaryOp],
    variables: [Value; 2],
    constants: [Value; 3],
    /// The inner nodes so far, which may be used again.
    nodes: Vec<Value>,
    /// The chance, in percent, that a node is a select, an intrinsic or a cast.
    other_percent: u8,
}

pub(super) fn integers(b: &mut Builder<'_>, ty: Type) -> Value {
    let (family, width) = (b.choices.pick(INTEGER_FAMILIES), ty.width());
    let special = [(); 2].map(|()| {
        b.choices.pick([
            0,
            0,
            1,
            1,
            u128::MAX,
            u128::MAX,
            2,
            width.sign_bit(),
            width.sign_bit() - 1,
        ])
    });
    OperatorTree::build(b, ty, family, special)
}

pub(super) fn floats(b: &mut Builder<'_>, ty: Type) -> Value {
    let family = b.choices.pick([&[FAdd, FSub][..], &[FMul, FDiv], &[FAdd, FSub, FMul, FDiv]]);
    let special = [(); 2].map(|()| {
        ty.element().float_bits(b.choices.pick([
            0.0,
            -0.0,
            0.0,
            -0.0,
            1.0,
            -1.0,
            2.0,
            0.5,
            f64::INFINITY,
        ]))
    });
    OperatorTree::build(b, ty, family, special)
}

impl OperatorTree {
    fn build(
        b: &mut Builder<'_>,
        ty: Type,
        family: &'static [BinaryOp],
        special: [u128; 2],
    ) -> Value {
        let x = b.operand(ty);
        let variables = [x, if b.choices.one_in(3) { x } else { b.operand_besides(x) }];
        let constants = [b.bits(ty, special[0]), b.bits(ty, special[1]), b.constant(ty)];
        let mut tree = Self {
            ty,
            family,
            variables,
            constants,
            nodes: Vec::new(),
            other_percent: b.choices.pick([0, 10, 40]),
        };
        let size = b.choices.up_to(b.config.max_tree_operators, [1, 2, 2, 2, 3, 3, 4, 5]);
        let root = tree.node(b, size);
        if ty.is_float() || !b.choices.one_in(3) {
            return root;
        }
        let other_size = b.choices.pick([0, 0, 1]);
        let other = tree.node(b, other_size);
        let holds = b.compare(root, other);
        b.resize(holds, ty, false)
    }

    fn leaf(&mut self, b: &mut Builder<'_>) -> Value {
        match b.choices.below(10) {
            0..6 => b.choices.pick(self.variables),
            6 if !self.nodes.is_empty() => b.choices.among(&self.nodes),
            _ => b.choices.pick(self.constants),
        }
    }

    /// A tree of `size` operations.
    fn node(&mut self, b: &mut Builder<'_>, size: u32) -> Value {
        if size == 0 {
            return self.leaf(b);
        }
        let left = b.choices.between(0, size - 1);
        let (mut lhs, rhs) = (self.node(b, left), self.node(b, size - 1 - left));
        if b.frame.function.as_constant(lhs).and(b.frame.function.as_constant(rhs)).is_some() {
            lhs = self.variables[0];
        }
        let value = if b.choices.percent(self.other_percent) {
            self.other_operation(b, lhs, rhs)
        } else {
            self.operation(b, lhs, rhs)
        };
        self.nodes.push(value);
        value
    }

    fn operation(&mut self, b: &mut Builder<'_>, lhs: Value, rhs: Value) -> Value {
        let op = b.choices.among(self.family);
        if op.is_shift() {
            b.shift_by(op, lhs, rhs)
        } else if !op.is_division() {
            b.binary(op, lhs, rhs)
        } else if b.has(Feature::Division) && self.ty.element() != Scalar::I1 {
            b.divide(op, lhs, rhs)
        } else {
            b.binary(Mul, lhs, rhs)
        }
    }

    fn other_operation(&mut self, b: &mut Builder<'_>, lhs: Value, rhs: Value) -> Value {
        let (ty, third) = (self.ty, self.leaf(b));
        match b.choices.below(6) {
            0 | 1 if ty.is_float() => b.emit(ty, Op::FNeg { flags: Flags::NONE, value: lhs }),
            0 if b.has(Feature::Intrinsics) => {
                let intrinsic = b.int_intrinsic(ty);
                b.apply(intrinsic, [lhs, rhs, third])
            }
            1 if ty.element() != Scalar::I1 => {
                let (narrow, signed) = (b.narrower(ty), b.choices.one_in(2));
                let low = b.resize(lhs, narrow, false);
                let extended = b.resize(low, ty, signed);
                self.operation(b, extended, rhs)
            }
            2 if ty.is_int() => {
                let inverted = b.not(lhs);
                self.operation(b, inverted, rhs)
            }
            _ => {
                let compared =
                    if b.choices.one_in(3) { lhs } else { b.choices.pick(self.variables) };
                let condition = b.compare(compared, third);
                b.select(condition, lhs, rhs)
            }
        }
    }
}

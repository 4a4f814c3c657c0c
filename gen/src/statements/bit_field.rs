//! Reads and writes of neighbouring bit-fields, in the forms that the C printer writes by name.

use foldcheck_ir::{Align, BinaryOp, Constant, Layout, Op, Scalar, Type, Value, Variable};

use crate::builder::Builder;

#[derive(Clone, Copy)]
struct Field {
    /// The address of its word.
    address: Value,
    start: u32,
    width: u32,
    is_signed: bool,
}

impl Builder<'_> {
    /// An instruction of an access, which nothing else may use.
    fn part(&mut self, op: Op) -> Value {
        let value = self.emit(Type::I32, op);
        self.frame.pool.pop();
        value
    }

    fn with_constant(&mut self, op: BinaryOp, lhs: Value, rhs: u32) -> Op {
        Op::binary(op, lhs, self.bits(Type::I32, rhs.into()))
    }

    fn part_with(&mut self, op: BinaryOp, lhs: Value, rhs: u32) -> Value {
        let op = self.with_constant(op, lhs, rhs);
        self.part(op)
    }
}

impl Field {
    fn ones(self) -> u32 {
        (1 << self.width) - 1
    }

    fn read(self, b: &mut Builder<'_>) -> Value {
        let word = b.part(Op::load(self.address, Align::WORD));
        let last = if self.is_signed {
            let high = b.part_with(BinaryOp::Shl, word, 32 - self.start - self.width);
            b.with_constant(BinaryOp::AShr, high, 32 - self.width)
        } else {
            let low = b.part_with(BinaryOp::LShr, word, self.start);
            b.with_constant(BinaryOp::And, low, self.ones())
        };
        b.emit(Type::I32, last)
    }

    fn write(self, b: &mut Builder<'_>, value: Value) {
        let word = b.part(Op::load(self.address, Align::WORD));
        let others = b.part_with(BinaryOp::And, word, !(self.ones() << self.start));
        let own = b.part_with(BinaryOp::And, value, self.ones());
        let own = b.part_with(BinaryOp::Shl, own, self.start);
        let value = b.part(Op::binary(BinaryOp::Or, others, own));
        b.emit(
            Type::Void,
            Op::Store { value, address: self.address, align: Align::WORD, volatile: false },
        );
    }
}

/// Two structs of one layout, which is what store merging and the folding of compares look for.
pub(super) fn accesses(b: &mut Builder<'_>) {
    let variable =
        Variable::new(format!("g{}", b.module.globals.len()), Layout::array(2, Scalar::I32));
    let global = b.module.globals.push(variable);
    let words = [0, 4]
        .map(|offset| b.frame.function.constant(Type::PTR, Constant::Address { global, offset }));
    let mut start = b.choices.pick([0, 0, 0, 3, 8]);
    for _ in 0..b.choices.between(2, 5) {
        let width = b.choices.pick([1, 1, 2, 3, 4, 5, 7, 8, 8, 12, 16]).min(32 - start);
        if width == 0 {
            break;
        }
        let is_signed = b.choices.one_in(3);
        let [field, twin] = words.map(|address| Field { address, start, width, is_signed });
        start += width;
        b.without_poison(|b| match b.choices.below(6) {
            0 => drop(field.read(b)),
            1 => {
                let own = field.read(b);
                let other = if b.choices.one_in(2) { twin.read(b) } else { b.partner(own) };
                b.compare(own, other);
            }
            2 | 3 => {
                let old = b.choices.pick([field, twin]).read(b);
                let (op, change) = (b.total_op(Type::I32), b.partner(old));
                let value = if b.choices.one_in(3) { old } else { b.binary(op, old, change) };
                field.write(b, value);
            }
            _ => {
                let value = b.operand_or_constant(Type::I32);
                field.write(b, value);
            }
        });
    }
}

//! Frames whose size is not known, and the addresses that a frame holds.

use foldcheck_ir::{Align, BinaryOp, Op, Scalar, Stateful, Type};

use super::Address;
use crate::Feature;
use crate::builder::Builder;

/// An array of variable length, as C has it: perhaps freed after some statements.
pub(super) fn dynamic_alloca(b: &mut Builder<'_>) {
    let mark = b.choices.one_in(2).then(|| b.stateful(Type::PTR, Stateful::StackSave, &[]));
    let size = b.config.region_bytes;
    let any = b.without_poison(|b| b.operand_or_constant(Type::I32));
    let most = b.choices.pick([1, 7, 7, 255]);
    let (most, least) = (b.bits(Type::I32, most), b.bits(Type::I32, (size / 4 + 1).into()));
    let more = b.emit(Type::I32, Op::binary(BinaryOp::And, any, most));
    let count = b.emit(Type::I32, Op::binary(BinaryOp::Add, more, least));
    let align = Align::new(b.choices.pick([4, 4, 8, 16, 64])).unwrap_or_default();
    let pointer = b.emit(Type::PTR, Op::DynamicAlloca { layout: Scalar::I32.into(), count, align });
    let (byte, length) =
        (b.without_poison(|b| b.operand_or_constant(Type::I8)), b.bits(Type::I32, size.into()));
    b.emit(Type::Void, Op::MemSet { dest: pointer, byte, length, align, volatile: false });
    // A frame that is too short shows at the far end.
    let past_region = b.offset(pointer, size);
    let last = Address {
        pointer: b.gep(Scalar::I32.into(), past_region, &[more]),
        size: 4,
        align: Align::WORD,
        writable: true,
    };
    let value = b.without_poison(|b| b.operand(Type::I32));
    b.store_at(value, last);
    let earlier = b.frame.addresses.len();
    b.frame.addresses.push(Address { pointer, size, align, writable: true });
    if b.config.features.has(Feature::Calls) && !b.choices.one_in(4) {
        let args = [vec![pointer], b.arguments(5)].concat();
        b.call_declared(&args, Type::Void);
    }
    if b.statement_depth < b.config.max_statement_depth {
        let count = b.choices.between(0, 2);
        b.statements(count);
    }
    b.load_at(Type::I32, last);
    if let Some(mark) = mark {
        b.stateful(Type::Void, Stateful::StackRestore, &[mark]);
        b.frame.addresses.truncate(earlier);
    }
}

/// Only the top bits are the same in every build. They tell code and stack from anything else.
pub(super) fn address(b: &mut Builder<'_>) {
    if b.config.features.has(Feature::Calls) && b.choices.one_in(2) {
        b.call_declared(&[], Type::Void);
    }
    let intrinsic = b.choices.pick([Stateful::ReturnAddress, Stateful::FrameAddress]);
    let pointer = b.stateful(Type::PTR, intrinsic, &[]);
    let (bits, amount) = (b.integer_of(pointer), b.bits(Type::I32, 25));
    b.emit(Type::I32, Op::binary(BinaryOp::LShr, bits, amount));
}

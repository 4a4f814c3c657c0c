//! What drivers do: runs of volatile accesses to device registers or to memory, and polling.

use foldcheck_ir::{Align, BinaryOp, IntPredicate, Op, Promises, Terminator, Type, Value};

use super::address::Address;
use crate::Feature;
use crate::builder::Builder;

/// Some need a literal or two instructions, and some fit one. Each has the alignment of a block.
const DEVICES: [u32; 5] = [0x4000_4400, 0x4002_0000, 0x400f_f0c0, 0x5000_0000, 0xe000_e100];
const BLOCK_BYTES: u32 = 16;

impl Builder<'_> {
    /// A few registers. No plain access may be given their address.
    fn device(&mut self) -> Address {
        let base = self.choices.pick(DEVICES) + self.choices.pick([0, 0, 0, 0x10, 0x400, 0x1000]);
        Address {
            pointer: self.bits(Type::PTR, base.into()),
            size: BLOCK_BYTES,
            align: Align::new(8).unwrap_or_default(),
            writable: true,
        }
    }

    fn register(&mut self, block: Address, ty: Type) -> Address {
        let (size, slots) = (ty.store_size(), block.size / ty.store_size());
        let start = size * self.choices.between(0, slots.min(3) - 1);
        match self.frame.function.as_bits(block.pointer) {
            _ if slots > 1 && self.choices.one_in(8) => self.indexed(block, size, slots, size),
            Some(base) if !self.choices.one_in(4) => {
                let pointer = self.bits(Type::PTR, base + u128::from(start));
                Address { pointer, size, align: block.align.at_offset(start), ..block }
            }
            _ => self.part_of(block, start, size),
        }
    }

    fn register_type(&mut self) -> Type {
        let ty =
            self.type_where(|ty| ty.is_scalar() && matches!(ty.total_bits(), 8 | 16 | 32 | 64));
        let is_fit = ty.is_scalar() && matches!(ty.total_bits(), 8 | 16 | 32 | 64);
        if is_fit && self.choices.one_in(2) { ty } else { Type::I32 }
    }

    fn load_volatile(
        &mut self,
        ty: Type,
        Address { pointer: address, align, .. }: Address,
    ) -> Value {
        self.emit(ty, Op::Load { address, align, volatile: true, promises: Promises::default() })
    }

    fn store_volatile(&mut self, value: Value, Address { pointer: address, align, .. }: Address) {
        self.emit(Type::Void, Op::Store { value, address, align, volatile: true });
    }
}

/// Accesses to neighbouring registers, which a compiler would like to merge, narrow or drop.
pub(super) fn sequence(b: &mut Builder<'_>) {
    let is_device = b.has(Feature::Devices) && !b.choices.one_in(4);
    let block = if is_device { b.device() } else { b.address(BLOCK_BYTES, true) };
    let ty = b.register_type();
    for _ in 0..b.choices.between(1, 4) {
        let at = b.register(block, ty);
        match b.choices.below(6) {
            0 => {
                // Some registers are read only to clear them.
                let unused = b.load_volatile(ty, at);
                b.frame.pool.retain(|&pooled| pooled != unused);
            }
            1 | 2 => {
                let value = b.load_volatile(ty, at);
                if ty.is_int() && b.choices.one_in(2) {
                    let field =
                        b.choices.pick([0xf, 0xff, 0xff00, 0xffff_0000]) & ty.width().mask();
                    let field = b.bits(ty, field);
                    b.emit(ty, Op::binary(BinaryOp::And, value, field));
                }
            }
            3 => {
                let old = b.load_volatile(ty, at);
                let (op, change) = (b.total_op(ty), b.constant(ty));
                let new = b.without_poison(|b| b.binary(op, old, change));
                b.store_volatile(new, at);
            }
            _ => {
                let value = b.without_poison(|b| b.operand_or_constant(ty));
                b.store_volatile(value, at);
            }
        }
    }
}

/// Waits for a bit of a status register. A device gives new bits each time, so it soon comes.
pub(super) fn poll(b: &mut Builder<'_>) {
    let ty = b.choices.pick([Type::I32, Type::I32, Type::I16, Type::I8]);
    let device = b.device();
    let at = b.register(device, ty);
    let (header, exit) = (b.frame.function.add_block(), b.frame.function.add_block());
    b.terminate(Terminator::Jump(header));
    b.start_block(header);
    let status = b.load_volatile(ty, at);
    let bit = 1 << b.choices.between(0, ty.width().bits() - 1);
    let (bit, zero) = (b.bits(ty, bit), b.bits(ty, 0));
    let flag = b.emit(ty, Op::binary(BinaryOp::And, status, bit));
    let predicate = b.choices.pick([IntPredicate::Eq, IntPredicate::Ne]);
    let condition = b.emit(Type::I1, Op::icmp(predicate, flag, zero));
    b.terminate(Terminator::Branch { condition, if_true: header, if_false: exit });
    b.start_block(exit);
    b.frame.pool.retain(|&pooled| pooled != flag && pooled != condition);
}

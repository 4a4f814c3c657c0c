//! Loads and stores. An `i64` moves as two words, since `ldrd` would need alignment and a pair of
//! neighbouring registers.

use regalloc2::{RegClass, VReg};

use super::{Selector, Word};
use crate::arm::inst::{Direction, Size};
use crate::arm::mir::{Address, Area, Base, Inst};
use crate::lir::{Op, Ty, Value};

fn size_of(ty: Ty) -> Size {
    match ty {
        Ty::I1 | Ty::I8 => Size::Byte,
        Ty::I16 => Size::Half,
        Ty::I32 | Ty::I64 => Size::Word,
        Ty::F32 => Size::Single,
        Ty::F64 => Size::Double,
    }
}

impl Selector<'_> {
    /// A pointer operand as an addressing mode.
    pub(super) fn address(&mut self, address: Value) -> Address<VReg> {
        let (base, offset) = self.function.base_and_offset(address);
        if let Op::Local(start) = *self.function.op(base) {
            return Address::in_frame(Area::Locals, start).plus(offset);
        }
        let base = self.word(base);
        Address { base: Base::Reg(self.reg(base)), offset }
    }

    pub(super) fn load_at(&mut self, inst: Value, address: Address<VReg>, volatile: bool) {
        let ty = self.function.ty(inst);
        let load = |offset| {
            let (direction, size, address) = (Direction::Load, size_of(ty), address.plus(offset));
            move |reg| Inst::Transfer { direction, size, reg, address, volatile }
        };
        if ty.is_float() {
            let reg = self.make(RegClass::Float, load(0));
            return self.define_float(inst, reg);
        }
        let mut words = Word::Reg(self.make(RegClass::Int, load(0))).alone();
        if ty == Ty::I64 {
            words[1] = Word::Reg(self.make(RegClass::Int, load(4)));
        }
        self.define(inst, words);
    }

    pub(super) fn store_at(&mut self, address: Address<VReg>, value: Value) {
        let ty = self.function.ty(value);
        for (reg, offset) in self.registers_of(value).into_iter().zip([0, 4]) {
            self.push(Inst::transfer(Direction::Store, size_of(ty), reg, address.plus(offset)));
        }
    }
}

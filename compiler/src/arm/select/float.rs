//! Floating-point arithmetic, constants and conversions, on the VFP.

use regalloc2::{RegClass, VReg};

use super::{Inst, Selector, Word, Words, constant_words};
use crate::Fault;
use crate::arm::inst::{FloatImm, FloatMoveOp, Precision};
use crate::lir::{FloatOp, Sign, Ty, Value};

/// How many float constants are kept for reuse. One takes up to five instructions to make, but
/// holds a register for as long as it is used.
pub(super) const REMEMBERED_CONSTANTS: usize = 4;

fn precision_of(ty: Ty) -> Precision {
    match ty {
        Ty::F32 => Precision::Single,
        Ty::F64 => Precision::Double,
        Ty::I1 | Ty::I8 | Ty::I16 | Ty::I32 | Ty::I64 => unreachable!("{ty:?} is not a float"),
    }
}

impl Selector<'_> {
    pub(super) fn precision(&self, value: Value) -> Precision {
        precision_of(self.function.ty(value))
    }

    /// A float operand.
    pub(super) fn float(&mut self, value: Value) -> VReg {
        match self.function.as_constant(value) {
            Some(bits) => self.float_constant(self.function.ty(value), bits),
            None => self.reg(self.homes[value][0]),
        }
    }

    fn float_constant(&mut self, ty: Ty, mut bits: u128) -> VReg {
        if self.options.has(Fault::BackendSharedZero) {
            bits = self.first_equal_constant(ty, bits);
        }
        // By bits and not by value, which would confuse the two zeros.
        let known = self.float_constants.iter().find(|known| (known.0, known.1) == (ty, bits));
        if let Some(&(.., reg)) = known {
            return reg;
        }
        let precision = precision_of(ty);
        let reg = match FloatImm::new(precision, bits) {
            Some(imm) => self.make_float(|dst| Inst::FloatConstant { precision, dst, imm }),
            None => self.move_to_vfp(precision, constant_words(bits)),
        };
        self.float_constants.truncate(REMEMBERED_CONSTANTS - 1);
        self.float_constants.insert(0, (ty, bits, reg));
        reg
    }

    fn move_to_vfp(&mut self, precision: Precision, words: Words) -> VReg {
        let low = self.reg(words[0]);
        if precision == Precision::Single {
            return self.make_float(|dst| Inst::CoreToSingle { dst, src: low });
        }
        let high = if words[1] == words[0] { low } else { self.reg(words[1]) };
        self.make_float(|dst| Inst::CoreToDouble { dst, low, high })
    }

    fn move_to_core(&mut self, precision: Precision, src: VReg) -> Words {
        if precision == Precision::Single {
            return self.make_word(|dst| Inst::SingleToCore { dst, src }).alone();
        }
        let (low, high) = (self.vreg(RegClass::Int), self.vreg(RegClass::Int));
        self.arm(Inst::DoubleToCore { low, high, src });
        [low, high].map(Word::Reg)
    }

    /// The bits of an operand of any type.
    pub(super) fn bits_of(&mut self, value: Value) -> Words {
        if !self.function.ty(value).is_float() || self.function.as_constant(value).is_some() {
            return self.words(value);
        }
        let src = self.float(value);
        self.move_to_core(self.precision(value), src)
    }

    /// Gives a value of any type its home.
    pub(super) fn define_from_bits(&mut self, value: Value, words: Words) {
        if !self.function.ty(value).is_float() {
            return self.define(value, words);
        }
        let reg = self.move_to_vfp(self.precision(value), words);
        self.define_float(value, reg);
    }

    pub(super) fn float_binary(&mut self, inst: Value, op: FloatOp, lhs: Value, rhs: Value) {
        let (precision, lhs, rhs) = (self.precision(inst), self.float(lhs), self.float(rhs));
        let result = self.make_float(|dst| Inst::Float { op, precision, dst, lhs, rhs });
        self.define_float(inst, result);
    }

    pub(super) fn float_unary(&mut self, inst: Value, op: FloatMoveOp, value: Value) {
        let (precision, src) = (self.precision(inst), self.float(value));
        let result = self.make_float(|dst| Inst::FloatMove { op, precision, dst, src });
        self.define_float(inst, result);
    }

    pub(super) fn float_resize(&mut self, inst: Value, value: Value) {
        let (to, src) = (self.precision(inst), self.float(value));
        let result = self.make_float(|dst| Inst::FloatResize { to, dst, src });
        self.define_float(inst, result);
    }

    pub(super) fn int_to_float(&mut self, inst: Value, sign: Sign, value: Value) {
        let words = self.words(value);
        let (to, src) = (self.precision(inst), self.move_to_vfp(Precision::Single, words));
        let result = self.make_float(|dst| Inst::IntToFloat { sign, to, dst, src });
        self.define_float(inst, result);
    }

    pub(super) fn float_to_int(&mut self, inst: Value, sign: Sign, value: Value) {
        let (from, src) = (self.precision(value), self.float(value));
        let converted = self.make_float(|dst| Inst::FloatToInt { sign, from, dst, src });
        let words = self.move_to_core(Precision::Single, converted);
        self.define(inst, words);
    }
}

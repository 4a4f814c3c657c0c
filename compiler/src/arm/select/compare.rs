//! Compares: each sets the flags and answers when it is true.

use foldcheck_ir::{FloatPredicate, IntPredicate};

use super::{Inst, Operand, Selector, Word, Words};
use crate::arm::inst::{AluOp, Cond, Imm, Shift, TestOp};
use crate::arm::mir::{self, When};
use crate::lir::{Ty, Value};

/// The condition for a predicate after `cmp`.
fn int_condition(predicate: IntPredicate) -> Cond {
    use IntPredicate::*;
    match predicate {
        Ne => Cond::Ne,
        Ugt => Cond::Hi,
        Uge => Cond::Hs,
        Ult => Cond::Lo,
        Ule => Cond::Ls,
        Sgt => Cond::Gt,
        Sge => Cond::Ge,
        Slt => Cond::Lt,
        Sle => Cond::Le,
        Eq => Cond::Eq,
    }
}

/// When a predicate holds after `vcmp`, which sets N for less, Z and C for equal, C for greater,
/// and C and V for unordered.
fn float_condition(predicate: FloatPredicate) -> When {
    use FloatPredicate::*;
    match predicate {
        Oeq => When::If(Cond::Eq),
        Ogt => When::If(Cond::Gt),
        Oge => When::If(Cond::Ge),
        Olt => When::If(Cond::Mi),
        Ole => When::If(Cond::Ls),
        One => When::Either(Cond::Mi, Cond::Gt),
        Ord => When::If(Cond::Vc),
        Uno => When::If(Cond::Vs),
        Ueq => When::Either(Cond::Eq, Cond::Vs),
        Ugt => When::If(Cond::Hi),
        Uge => When::If(Cond::Pl),
        Ult => When::If(Cond::Lt),
        Ule => When::If(Cond::Le),
        Une => When::If(Cond::Ne),
        True => When::Always,
        False => When::Never,
    }
}

impl Selector<'_> {
    /// Answers when bit 0 is `outcome`.
    pub(super) fn test_bit(&mut self, word: Word, outcome: bool) -> When {
        match word {
            Word::Imm(bits) if bits & 1 == u32::from(outcome) => When::Always,
            Word::Imm(_) => When::Never,
            Word::Reg(lhs) => {
                self.arm(Inst::Test { op: TestOp::Tst, lhs, rhs: Operand::Imm(Imm::ONE) });
                When::If(if outcome { Cond::Ne } else { Cond::Eq })
            }
        }
    }

    pub(super) fn fcmp(&mut self, predicate: FloatPredicate, lhs: Value, rhs: Value) -> When {
        let when = float_condition(predicate);
        if when.reads_flags() {
            let (precision, lhs) = (self.precision(lhs), self.float(lhs));
            let rhs = (self.function.as_constant(rhs) != Some(0)).then(|| self.float(rhs));
            self.arm(Inst::FloatCompare { precision, lhs, rhs });
            self.arm(Inst::FloatFlags);
        }
        when
    }

    pub(super) fn icmp(&mut self, predicate: IntPredicate, lhs: Value, rhs: Value) -> When {
        let (ty, lhs, rhs) = (self.function.ty(lhs), self.words(lhs), self.words(rhs));
        match lhs[0] {
            Word::Imm(_) => self.compare(predicate.swapped(), ty, rhs, lhs),
            Word::Reg(_) => self.compare(predicate, ty, lhs, rhs),
        }
    }

    pub(super) fn compare(
        &mut self,
        predicate: IntPredicate,
        ty: Ty,
        lhs: Words,
        rhs: Words,
    ) -> When {
        match ty {
            Ty::I64 if predicate.is_signed() => {
                return self.compare_signed_long(predicate, lhs, rhs);
            }
            Ty::I64 => {
                let (high, low) = (self.cmp(lhs[1], rhs[1]), self.cmp(lhs[0], rhs[0]));
                self.arm(high);
                self.push(mir::Inst::TestIf(Cond::Eq, low));
            }
            Ty::F32 | Ty::F64 => unreachable!("{ty:?} is not an integer"),
            Ty::I1 | Ty::I8 | Ty::I16 | Ty::I32 => {
                // Shifting a narrow value to the top drops its junk bits and puts its sign in bit
                // 31.
                let spare = 32 - ty.bits();
                let top = self.shift(Shift::Lsl, lhs[0], Word::Imm(spare));
                let inst = match rhs[0] {
                    Word::Imm(bits) => self.cmp(top, Word::Imm(bits << spare)),
                    Word::Reg(_) => {
                        let rhs = self.shifted(Shift::Lsl, rhs[0], Word::Imm(spare));
                        Inst::Test { op: TestOp::Cmp, lhs: self.reg(top), rhs }
                    }
                };
                self.arm(inst);
            }
        }
        When::If(int_condition(predicate))
    }

    /// After `cmp` and `sbcs`, Z depends only on the high words, so only LT and GE can be used.
    fn compare_signed_long(&mut self, predicate: IntPredicate, lhs: Words, rhs: Words) -> When {
        let (predicate, lhs, rhs) = if matches!(predicate, IntPredicate::Sgt | IntPredicate::Sle) {
            (predicate.swapped(), rhs, lhs)
        } else {
            (predicate, lhs, rhs)
        };
        let low = self.cmp(lhs[0], rhs[0]);
        self.arm(low);
        let high = self.operand(rhs[1]);
        self.alu_with(AluOp::Sbc, true, lhs[1], high);
        When::If(int_condition(predicate))
    }

    /// Prepares the operands of a compare of two words, and answers the instruction.
    fn cmp(&mut self, lhs: Word, rhs: Word) -> Inst {
        let (op, rhs) = match rhs {
            // `cmn` sets other flags than `cmp` only for 0 and the minimum, which both fit `cmp`.
            Word::Imm(bits)
                if Imm::new(bits).is_none() && Imm::new(bits.wrapping_neg()).is_some() =>
            {
                (TestOp::Cmn, Word::Imm(bits.wrapping_neg()))
            }
            Word::Reg(_) | Word::Imm(_) => (TestOp::Cmp, rhs),
        };
        Inst::Test { op, lhs: self.reg(lhs), rhs: self.operand(rhs) }
    }
}

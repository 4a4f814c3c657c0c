//! Integer arithmetic, shifts and extensions, on one word or two.

use regalloc2::RegClass;

use super::{Inst, Operand, Selector, Word, Words};
use crate::Fault;
use crate::arm::inst::{AluOp, Cond, Imm, MoveOp, Shift};
use crate::arm::mir::{self, When};
use crate::lir::{IntOp, Sign, Ty};

fn right_shift(sign: Sign) -> Shift {
    match sign {
        Sign::Unsigned => Shift::Lsr,
        Sign::Signed => Shift::Asr,
    }
}

impl Selector<'_> {
    pub(super) fn integer(&mut self, op: IntOp, ty: Ty, lhs: Words, rhs: Words) -> Words {
        if self.options.has(Fault::BackendShiftByZero)
            && let (IntOp::ShiftRight(sign), Word::ZERO) = (op, rhs[0])
        {
            return self.shift_by_encoded_zero(right_shift(sign), ty, lhs);
        }
        if ty == Ty::I64 {
            return self.double_word(op, lhs, rhs);
        }
        let (lhs, rhs) = (lhs[0], rhs[0]);
        let result = match op {
            IntOp::Add => self.alu(AluOp::Add, lhs, rhs),
            IntOp::Sub => self.alu(AluOp::Sub, lhs, rhs),
            IntOp::And => self.alu(AluOp::And, lhs, rhs),
            IntOp::Or => self.alu(AluOp::Orr, lhs, rhs),
            IntOp::Xor => self.alu(AluOp::Eor, lhs, rhs),
            IntOp::Mul => {
                let (lhs, rhs) = (self.reg(lhs), self.reg(rhs));
                self.make_word(|dst| Inst::Mul { dst, lhs, rhs })
            }
            // A shift reads only the low byte of its amount, so junk above that does no harm.
            IntOp::ShiftLeft => self.shift(Shift::Lsl, lhs, rhs),
            IntOp::ShiftRight(sign) if self.options.has(Fault::BackendShiftUnextended) => {
                self.shift(right_shift(sign), lhs, rhs)
            }
            IntOp::ShiftRight(sign) => {
                let extended = self.extend_word(sign, ty.bits(), lhs);
                self.shift(right_shift(sign), extended, rhs)
            }
        };
        result.alone()
    }

    fn double_word(&mut self, op: IntOp, lhs: Words, rhs: Words) -> Words {
        match op {
            IntOp::Add => self.with_carry([AluOp::Add, AluOp::Adc], lhs, rhs),
            IntOp::Sub => self.with_carry([AluOp::Sub, AluOp::Sbc], lhs, rhs),
            IntOp::And => [0, 1].map(|half| self.alu(AluOp::And, lhs[half], rhs[half])),
            IntOp::Or => [0, 1].map(|half| self.alu(AluOp::Orr, lhs[half], rhs[half])),
            IntOp::Xor => [0, 1].map(|half| self.alu(AluOp::Eor, lhs[half], rhs[half])),
            IntOp::Mul => self.multiply_long(lhs, rhs),
            IntOp::ShiftLeft
                if self.options.has(Fault::BackendShlTakesAmount)
                    && matches!((lhs[0], rhs[0]), (Word::Imm(_), Word::Reg(_))) =>
            {
                self.shift_long(Shift::Lsl, [rhs[0], lhs[1]], rhs[0])
            }
            IntOp::ShiftLeft => self.shift_long(Shift::Lsl, lhs, rhs[0]),
            IntOp::ShiftRight(sign) => self.shift_long(right_shift(sign), lhs, rhs[0]),
        }
    }

    /// A word as a second operand: an immediate if it can be.
    pub(super) fn operand(&mut self, word: Word) -> Operand {
        match word {
            Word::Imm(value) if let Some(imm) = Imm::new(value) => Operand::Imm(imm),
            Word::Reg(_) | Word::Imm(_) => Operand::Reg(self.reg(word)),
        }
    }

    /// An operation that leaves the flags alone, in its shortest form.
    pub(super) fn alu(&mut self, op: AluOp, lhs: Word, rhs: Word) -> Word {
        let (op, lhs, rhs) = match (op, lhs, rhs) {
            (AluOp::Sub, Word::Imm(_), Word::Reg(_)) => (AluOp::Rsb, rhs, lhs),
            (AluOp::Add | AluOp::And | AluOp::Orr | AluOp::Eor, Word::Imm(_), _) => (op, rhs, lhs),
            _ => (op, lhs, rhs),
        };
        let (op, rhs) = match (op, rhs) {
            (AluOp::Add | AluOp::Sub | AluOp::Orr | AluOp::Eor, Word::ZERO) => return lhs,
            (AluOp::And, Word::Imm(u32::MAX)) => return lhs,
            (AluOp::Eor, Word::Imm(u32::MAX)) => {
                let src = self.operand(lhs);
                return self.make_word(|dst| Inst::Move { op: MoveOp::Mvn, dst, src });
            }
            (_, Word::Imm(value)) if Imm::new(value).is_some() => (op, rhs),
            (AluOp::Add, Word::Imm(value)) => (AluOp::Sub, Word::Imm(value.wrapping_neg())),
            (AluOp::Sub, Word::Imm(value)) => (AluOp::Add, Word::Imm(value.wrapping_neg())),
            (AluOp::And, Word::Imm(value)) => (AluOp::Bic, Word::Imm(!value)),
            _ => (op, rhs),
        };
        let rhs = self.operand(rhs);
        self.alu_with(op, false, lhs, rhs)
    }

    /// Exactly that operation.
    pub(super) fn alu_with(&mut self, op: AluOp, set_flags: bool, lhs: Word, rhs: Operand) -> Word {
        let lhs = self.reg(lhs);
        self.make_word(|dst| Inst::Alu { op, set_flags, dst, lhs, rhs })
    }

    fn with_carry(&mut self, ops: [AluOp; 2], lhs: Words, rhs: Words) -> Words {
        [0, 1].map(|half| {
            let rhs = self.operand(rhs[half]);
            self.alu_with(ops[half], half == 0, lhs[half], rhs)
        })
    }

    fn multiply_long(&mut self, a: Words, b: Words) -> Words {
        let (lhs, rhs) = (self.reg(a[0]), self.reg(b[0]));
        let (low, mut high) = (self.vreg(RegClass::Int), self.vreg(RegClass::Int));
        self.arm(Inst::Umull { low, high, lhs, rhs });
        for (lhs, upper) in [(lhs, b[1]), (rhs, a[1])] {
            if upper != Word::ZERO {
                let (rhs, addend) = (self.reg(upper), high);
                high = self.vreg(RegClass::Int);
                self.arm(Inst::Mla { dst: high, lhs, rhs, addend });
            }
        }
        [low, high].map(Word::Reg)
    }

    /// A shifted word as a second operand. A constant amount of 32 or more gives poison, so any
    /// other will do for it.
    pub(super) fn shifted(&mut self, shift: Shift, word: Word, amount: Word) -> Operand {
        let reg = self.reg(word);
        match amount {
            Word::Imm(amount) if amount % 32 == 0 => Operand::Reg(reg),
            Word::Imm(amount) => Operand::Shifted(reg, shift, (amount % 32) as u8),
            Word::Reg(amount) => Operand::ShiftedBy(reg, shift, amount),
        }
    }

    pub(super) fn shift(&mut self, shift: Shift, word: Word, amount: Word) -> Word {
        let src = self.shifted(shift, word, amount);
        if let Operand::Reg(unmoved) = src {
            return Word::Reg(unmoved);
        }
        self.make_word(|dst| Inst::Move { op: MoveOp::Mov, dst, src })
    }

    /// Bits move from the `source` word into the `target` word: upwards for a left shift.
    fn shift_long(&mut self, shift: Shift, [low, high]: Words, amount: Word) -> Words {
        let (source, target, along, against) = match shift {
            Shift::Lsl => (low, high, Shift::Lsl, Shift::Lsr),
            Shift::Lsr | Shift::Asr => (high, low, Shift::Lsr, Shift::Lsl),
        };
        let (source, target) = match amount {
            Word::Imm(0) => (source, target),
            Word::Imm(amount @ 32..) => {
                let fill = if shift == Shift::Asr { self.sign_of(source) } else { Word::ZERO };
                (fill, self.shift(shift, source, Word::Imm(amount - 32)))
            }
            Word::Reg(_) | Word::Imm(_) => {
                let source = Word::Reg(self.reg(source));
                let rest = match amount {
                    Word::Imm(amount) => Word::Imm(32 - amount),
                    Word::Reg(_) => self.alu(AluOp::Sub, Word::Imm(32), amount),
                };
                let kept = self.shift(along, target, amount);
                let crossing = self.shifted(against, source, rest);
                let mut target = self.alu_with(AluOp::Orr, false, kept, crossing);
                if let Word::Reg(_) = amount {
                    // From 32 on, the target is the source alone.
                    let excess =
                        self.alu_with(AluOp::Sub, true, amount, Operand::Imm(Imm::byte(32)));
                    let src = self.shifted(shift, source, excess);
                    target = self.move_when(When::If(Cond::Pl), MoveOp::Mov, src, target);
                }
                (self.shift(shift, source, amount), target)
            }
        };
        if shift == Shift::Lsl { [source, target] } else { [target, source] }
    }

    /// `when ? op src : otherwise`.
    pub(super) fn move_when(
        &mut self,
        when: When,
        op: MoveOp,
        src: Operand,
        otherwise: Word,
    ) -> Word {
        let old = self.reg(otherwise);
        let update = |dst| mir::Inst::Update { when, old, inst: Inst::Move { op, dst, src } };
        Word::Reg(self.make(RegClass::Int, update))
    }

    fn sign_of(&mut self, word: Word) -> Word {
        self.shift(Shift::Asr, word, Word::Imm(31))
    }

    /// Extends the low `bits` of a word to all of it.
    pub(super) fn extend_word(&mut self, sign: Sign, bits: u32, word: Word) -> Word {
        if bits == 32 {
            return word;
        }
        let src = self.reg(word);
        self.make_word(|dst| Inst::Extend { sign, bits: bits as u8, dst, src })
    }

    /// Extends the low `bits` of an integer to the type `to`.
    pub(super) fn extend(&mut self, sign: Sign, bits: u32, to: Ty, [low, high]: Words) -> Words {
        if bits > 32 {
            return [low, self.extend_word(sign, bits - 32, high)];
        }
        let low = self.extend_word(sign, bits, low);
        if to == Ty::I64 && sign == Sign::Signed { [low, self.sign_of(low)] } else { low.alone() }
    }
}

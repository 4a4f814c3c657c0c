//! Booleans as flags and as values, and the selects and extensions that consume them.
//!
//! This is where folded producers are expanded. With the fold off no value is folded, and the same
//! code finds every `i1` in its home.

use foldcheck_ir::{FloatPredicate, IntPredicate};
use regalloc2::RegClass;
use smallvec::{SmallVec, smallvec};

use super::{Inst, Operand, Selector, Word, faults};
use crate::Fault;
use crate::arm::inst::{AluOp, FloatMoveOp, Imm, MoveOp};
use crate::arm::mir::{self, When};
use crate::lir::{IntOp, Op, Ty, Value};

/// A boolean in bit 0 of a word.
#[derive(Clone, Copy)]
struct Boolean {
    word: Word,
    /// Whether the other bits are zero. A folded `trunc` leaves them as they were.
    safe: bool,
}

/// The operator of an inner node of a tree of booleans.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Logic {
    And,
    Or,
}

impl Selector<'_> {
    fn as_logic(&self, value: Value) -> Option<(Logic, Value, Value)> {
        let Op::Int(op @ (IntOp::And | IntOp::Or), lhs, rhs) = *self.function.op(value) else {
            return None;
        };
        Some((if op == IntOp::And { Logic::And } else { Logic::Or }, lhs, rhs))
    }

    /// The operator and the operands, if `value` is a folded `and` or `or`.
    pub(super) fn as_folded_logic(&self, value: Value) -> Option<(Logic, Value, Value)> {
        self.as_logic(value).filter(|_| self.folded.contains(value))
    }

    /// Sets the flags for an `i1` operand, and answers when it is `outcome`.
    pub(super) fn condition(&mut self, value: Value, outcome: bool) -> When {
        if self.folded.contains(value)
            && let Some(when) = self.as_compare(value, outcome)
        {
            return when;
        }
        if self.options.has(Fault::BoolTruncWholeRegister)
            && self.folded.contains(value)
            && let Op::Trunc(source) = *self.function.op(value)
        {
            return self.test_whole_word(source, outcome);
        }
        let word = self.boolean(value).word;
        self.test_bit(word, outcome)
    }

    /// The same, if `value` is a compare. It inverts the predicate and not the answer, because the
    /// opposite of two conditions joined by OR is no [`When`].
    fn as_compare(&mut self, value: Value, outcome: bool) -> Option<When> {
        let op = self.function.op(value);
        if let Op::ICmp(predicate, lhs, rhs) = *op {
            if self.options.has(Fault::BoolSgtUnswapped)
                && predicate == IntPredicate::Sgt
                && self.folded.contains(value)
                && self.function.ty(lhs) == Ty::I64
            {
                return Some(self.sgt_by_gt(lhs, rhs, outcome));
            }
            return Some(self.icmp(
                if outcome { predicate } else { predicate.inverse() },
                lhs,
                rhs,
            ));
        }
        let Op::FCmp(predicate, lhs, rhs) = *op else { return None };
        if self.options.has(Fault::BoolOltUsesLt)
            && predicate == FloatPredicate::Olt
            && self.folded.contains(value)
        {
            return Some(self.olt_by_lt(lhs, rhs, outcome));
        }
        Some(self.fcmp(if outcome { predicate } else { predicate.inverse() }, lhs, rhs))
    }

    /// An `i1` operand as a value.
    fn boolean(&mut self, value: Value) -> Boolean {
        if self.folded.contains(value) {
            self.expand(value)
        } else {
            Boolean { word: self.word(value), safe: true }
        }
    }

    /// Computes a producer and the folded tree below it. A tree may be as deep as its block is
    /// long, so this keeps its own stack.
    fn expand(&mut self, root: Value) -> Boolean {
        enum Waiting {
            ForLeft(Logic, Value),
            ForRight(Logic, Boolean),
        }
        let mut waiting: SmallVec<[Waiting; 8]> = smallvec![];
        let mut value = root;
        loop {
            let inline = value == root || self.folded.contains(value);
            let mut result = match self.as_logic(value) {
                _ if !inline => self.boolean(value),
                None => self.leaf(value),
                Some((logic, lhs, rhs)) => {
                    waiting.push(Waiting::ForLeft(logic, rhs));
                    value = lhs;
                    continue;
                }
            };
            value = loop {
                match waiting.pop() {
                    None => return result,
                    Some(Waiting::ForRight(logic, lhs)) => {
                        result = self.combine(logic, lhs, result)
                    }
                    Some(Waiting::ForLeft(logic, rhs)) => {
                        waiting.push(Waiting::ForRight(logic, result));
                        break rhs;
                    }
                }
            };
        }
    }

    fn leaf(&mut self, producer: Value) -> Boolean {
        if let Op::Trunc(source) = *self.function.op(producer) {
            return Boolean { word: self.word(source), safe: false };
        }
        let when = self.as_compare(producer, true).unwrap_or(When::Never);
        Boolean { word: self.set(when, MoveOp::Mov, Imm::ONE), safe: true }
    }

    fn combine(&mut self, logic: Logic, lhs: Boolean, rhs: Boolean) -> Boolean {
        let (op, safe) = match logic {
            Logic::And => (AluOp::And, lhs.safe || rhs.safe),
            Logic::Or => (AluOp::Orr, lhs.safe && rhs.safe),
        };
        Boolean { word: self.alu(op, lhs.word, rhs.word), safe }
    }

    /// `when ? op imm : 0`.
    fn set(&mut self, when: When, op: MoveOp, imm: Imm) -> Word {
        Word::Reg(self.make(RegClass::Int, |dst| mir::Inst::Set { when, dst, op, imm }))
    }

    pub(super) fn mask_to_bit(&mut self, word: Word) -> Word {
        self.alu(AluOp::And, word, Word::Imm(1))
    }

    fn make_safe(&mut self, boolean: Boolean) -> Word {
        if boolean.safe { boolean.word } else { self.mask_to_bit(boolean.word) }
    }

    fn define_boolean(&mut self, value: Value, mut boolean: Boolean) {
        if self.options.has(Fault::SubzeroDirtyBool) {
            boolean.safe = true;
        }
        self.homes[value] = self.make_safe(boolean).alone();
    }

    /// Gives a home to a compare, an `and` or an `or` that did not fold.
    pub(super) fn materialize(&mut self, producer: Value) {
        let boolean = self.expand(producer);
        self.define_boolean(producer, boolean);
    }

    /// `zext` of an `i1`.
    pub(super) fn zero_or_one(&mut self, value: Value) -> Word {
        let boolean = self.boolean(value);
        self.make_safe(boolean)
    }

    /// `sext` of an `i1`.
    pub(super) fn zero_or_all_ones(&mut self, value: Value) -> Word {
        let when = self.condition(value, true);
        self.set(when, MoveOp::Mvn, Imm::ZERO)
    }

    /// The arms come first, because a folded one sets the flags itself.
    pub(super) fn select(
        &mut self,
        inst: Value,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) {
        let ty = self.function.ty(inst);
        if ty.is_float() {
            let (old, src) = (self.float(if_false), self.float(if_true));
            let (when, precision) = (self.condition(condition, true), self.precision(inst));
            let result = self.make(RegClass::Float, |dst| {
                let inst = Inst::FloatMove { op: FloatMoveOp::Mov, precision, dst, src };
                mir::Inst::Update { when, old, inst }
            });
            self.define_float(inst, result);
        } else if ty == Ty::I1 {
            let (if_false, if_true) = (self.boolean(if_false), self.boolean(if_true));
            let when = self.condition(condition, true);
            let word = self.choose(when, if_true.word, if_false.word);
            self.define_boolean(inst, Boolean { word, safe: if_true.safe && if_false.safe });
        } else {
            let (if_false, if_true) = (self.words(if_false), self.words(if_true));
            let mut when = self.condition(condition, true);
            let mut result = self.choose(when, if_true[0], if_false[0]).alone();
            if ty == Ty::I64 {
                if self.options.has(Fault::BoolSelectHighHalf) {
                    when = faults::without_unordered(when);
                }
                result[1] = self.choose(when, if_true[1], if_false[1]);
            }
            self.define(inst, result);
        }
    }

    fn choose(&mut self, when: When, if_true: Word, if_false: Word) -> Word {
        let (op, src) = match (when, if_true) {
            (When::Never, _) => return if_false,
            (When::Always, _) => return if_true,
            (_, Word::Imm(bits)) if let Some(imm) = Imm::new(!bits) => {
                (MoveOp::Mvn, Operand::Imm(imm))
            }
            _ => (MoveOp::Mov, self.operand(if_true)),
        };
        self.move_when(when, op, src, if_false)
    }
}

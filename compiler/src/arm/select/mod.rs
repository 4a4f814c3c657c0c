//! Instruction selection: from the legal IR to machine IR, in one pass over the blocks.
//!
//! Each value that is not folded gets a *home*: one [`Word`], two for an `i64`, or a D register
//! for a float. An `i8` or an `i16` has junk above it there, but an `i1` is exactly 0 or 1.
//! Constants and fixed addresses have no home and are made again at each use, which is cheaper
//! than spilling them.

mod boolean;
mod branch;
mod call;
mod compare;
mod faults;
mod float;
mod integer;
mod memory;

use cranelift_entity::SecondaryMap;
use foldcheck_ir::Block;
use regalloc2::{RegClass, VReg};
use smallvec::{SmallVec, smallvec};

use super::inst::{self, FloatMoveOp};
use super::mir::{self, Area, Exit, Label};
use crate::Options;
use crate::bool_fold::Folded;
use crate::lir::{Function, IntOp, Op, Sign, Ty, Value};

type Inst = inst::Inst<VReg>;
type Operand = inst::Operand<VReg>;

/// 32 bits of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Word {
    Reg(VReg),
    Imm(u32),
}

impl Word {
    const ZERO: Self = Self::Imm(0);

    /// An integer that has no high word.
    fn alone(self) -> Words {
        [self, Self::ZERO]
    }
}

/// The low and the high word of an integer.
type Words = [Word; 2];

fn constant_words(bits: u128) -> Words {
    [Word::Imm(bits as u32), Word::Imm((bits >> 32) as u32)]
}

pub(super) fn select(function: &Function, folded: &Folded, options: &Options) -> mir::Function {
    let mut homes = SecondaryMap::with_default([Word::ZERO; 2]);
    homes.resize(function.values.len());
    let mut selector = Selector {
        function,
        folded,
        options,
        code: mir::Function::default(),
        current: Label::default(),
        homes,
        labels: SecondaryMap::new(),
        edge_blocks: SecondaryMap::new(),
        float_constants: SmallVec::new(),
    };
    selector.code.sizes.locals = function.local_bytes;
    selector.code.blocks.reserve(4 * function.blocks.len());
    for data in &function.blocks {
        selector.declare_block(data.block, &data.params);
    }
    for (index, data) in function.blocks.iter().enumerate() {
        selector.start(selector.labels[data.block]);
        selector.block().insts.reserve(2 * data.insts.len());
        if index == 0 {
            selector.entry();
        }
        for &inst in data.insts.iter().filter(|&&inst| !folded.contains(inst)) {
            selector.inst(inst);
        }
        selector.terminator(data);
    }
    selector.code
}

struct Selector<'a> {
    function: &'a Function,
    folded: &'a Folded,
    options: &'a Options,
    code: mir::Function,
    current: Label,
    homes: SecondaryMap<Value, Words>,
    labels: SecondaryMap<Block, Label>,
    /// For the successors of the current block that have parameters: the block that fills them.
    edge_blocks: SecondaryMap<Block, Option<Label>>,
    /// The latest float constants since the block began or made a call.
    float_constants: SmallVec<[(Ty, u128, VReg); float::REMEMBERED_CONSTANTS]>,
}

impl Selector<'_> {
    fn declare_block(&mut self, block: Block, params: &[Value]) {
        let label = self.label();
        self.labels[block] = label;
        for &param in params {
            let ty = self.function.ty(param);
            let (class, count) =
                if ty.is_float() { (RegClass::Float, 1) } else { (RegClass::Int, ty.words()) };
            for half in 0..count {
                let vreg = self.vreg(class);
                self.homes[param][half] = Word::Reg(vreg);
                self.code.blocks[label].params.push(vreg);
            }
        }
    }

    fn label(&mut self) -> Label {
        self.code.blocks.push(mir::Block::default())
    }

    /// Makes `label` the next block in memory, and the one that instructions go to.
    fn start(&mut self, label: Label) {
        self.code.order.push(label);
        self.current = label;
        self.float_constants.clear();
    }

    fn block(&mut self) -> &mut mir::Block {
        &mut self.code.blocks[self.current]
    }

    fn finish(&mut self, exit: Exit) {
        self.block().exit = exit;
    }

    fn vreg(&mut self, class: RegClass) -> VReg {
        self.code.vreg_count += 1;
        VReg::new(self.code.vreg_count - 1, class)
    }

    fn push(&mut self, inst: mir::Inst<VReg>) {
        self.block().insts.push(inst);
    }

    fn arm(&mut self, inst: Inst) {
        self.push(mir::Inst::Arm(inst));
    }

    /// Adds an instruction with one result, and answers that.
    fn make(&mut self, class: RegClass, build: impl FnOnce(VReg) -> mir::Inst<VReg>) -> VReg {
        let dst = self.vreg(class);
        self.push(build(dst));
        dst
    }

    fn make_word(&mut self, build: impl FnOnce(VReg) -> Inst) -> Word {
        Word::Reg(self.make(RegClass::Int, |dst| mir::Inst::Arm(build(dst))))
    }

    fn make_float(&mut self, build: impl FnOnce(VReg) -> Inst) -> VReg {
        self.make(RegClass::Float, |dst| mir::Inst::Arm(build(dst)))
    }

    /// An integer operand, which must not be folded.
    fn words(&mut self, value: Value) -> Words {
        debug_assert!(!self.folded.contains(value));
        let op = self.function.op(value);
        let address = if let Op::Constant(bits) = *op {
            return constant_words(bits);
        } else if let Op::Global(global, offset) = *op {
            self.make(RegClass::Int, |dst| mir::Inst::GlobalAddress { dst, global, offset })
        } else if let Op::Local(offset) = *op {
            let area = Area::Locals;
            self.make(RegClass::Int, |dst| mir::Inst::FrameAddress { dst, area, offset })
        } else {
            return self.homes[value];
        };
        Word::Reg(address).alone()
    }

    /// The low word of an integer operand.
    fn word(&mut self, value: Value) -> Word {
        self.words(value)[0]
    }

    fn reg(&mut self, word: Word) -> VReg {
        match word {
            Word::Reg(reg) => reg,
            Word::Imm(value) => self.make(RegClass::Int, |dst| mir::Inst::Constant { dst, value }),
        }
    }

    /// An operand in the one or two registers that its type lives in.
    fn registers_of(&mut self, value: Value) -> SmallVec<[VReg; 2]> {
        let ty = self.function.ty(value);
        if ty.is_float() {
            return smallvec![self.float(value)];
        }
        self.words(value).into_iter().take(ty.words()).map(|word| self.reg(word)).collect()
    }

    /// Gives an integer its home. Only its low bits need be right, even for an `i1`.
    fn define(&mut self, value: Value, [low, high]: Words) {
        let low = if self.function.ty(value) == Ty::I1 { self.mask_to_bit(low) } else { low };
        self.homes[value] = [low, high];
    }

    fn define_float(&mut self, value: Value, reg: VReg) {
        self.homes[value] = Word::Reg(reg).alone();
    }

    fn inst(&mut self, inst: Value) {
        let function = self.function;
        let ty = function.ty(inst);
        match *function.op(inst) {
            Op::Constant(_) | Op::Global(..) | Op::Local(_) | Op::Given => {}
            Op::ICmp(..) | Op::FCmp(..) => self.materialize(inst),
            Op::Int(IntOp::And | IntOp::Or, ..) if ty == Ty::I1 => self.materialize(inst),
            Op::Int(op, lhs, rhs) => {
                let (lhs, rhs) = (self.words(lhs), self.words(rhs));
                let result = self.integer(op, ty, lhs, rhs);
                if op == IntOp::Xor {
                    // Two booleans that are 0 or 1 need no mask.
                    self.homes[inst] = result;
                } else {
                    self.define(inst, result);
                }
            }
            Op::Bits(op, value) => {
                let word = self.word(value);
                let src = self.reg(word);
                self.homes[inst] = self.make_word(|dst| Inst::Bits { op, dst, src }).alone();
            }
            Op::Select { condition, if_true, if_false } => {
                self.select(inst, condition, if_true, if_false);
            }
            Op::Copy(value) => self.homes[inst] = self.words(value),
            Op::Trunc(value) => {
                let low = self.word(value);
                self.define(inst, low.alone());
            }
            Op::Extend { sign, value, .. } if function.ty(value) == Ty::I1 => {
                self.homes[inst] = match sign {
                    Sign::Unsigned => self.zero_or_one(value).alone(),
                    Sign::Signed => [self.zero_or_all_ones(value); 2],
                };
            }
            Op::Extend { sign, from, value } => {
                let words = self.words(value);
                self.homes[inst] = self.extend(sign, from, ty, words);
            }
            Op::Join { low, high } => self.homes[inst] = [self.word(low), self.word(high)],
            Op::Float(op, lhs, rhs) => self.float_binary(inst, op, lhs, rhs),
            Op::FloatNeg(value) => self.float_unary(inst, FloatMoveOp::Neg, value),
            Op::FloatAbs(value) => self.float_unary(inst, FloatMoveOp::Abs, value),
            Op::IntToFloat(sign, value) => self.int_to_float(inst, sign, value),
            Op::FloatToInt(sign, value) => self.float_to_int(inst, sign, value),
            Op::FloatResize(value) => self.float_resize(inst, value),
            Op::Bitcast(value) => {
                let words = self.bits_of(value);
                self.define_from_bits(inst, words);
            }
            Op::Load { address, volatile } => {
                let address = self.address(address);
                self.load_at(inst, address, volatile);
            }
            Op::Store { address, value } => {
                let address = self.address(address);
                self.store_at(address, value);
            }
            Op::Call(ref call) => self.call(call),
        }
    }
}

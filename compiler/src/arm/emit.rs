//! Turns an allocated function into words: prologue, blocks, branches and epilogues.
//!
//! Nothing that is added here sets the flags, and `ip` is its only scratch register.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use foldcheck_ir::{Func, Global};

use super::encode::{branch_reaches, encode};
use super::frame::Frame;
use super::inst::{AluOp, Cond, Imm, Inst, MoveOp, Operand, Reg, Size};
use super::mir::{self, Address, Base, Exit, Label, When};
use super::regalloc::Allocated;
use crate::lir::Callee;
use crate::{Fault, Options, Problem};

/// The code of a module. Positions count words.
#[derive(Debug, Default)]
pub(crate) struct Text {
    pub(crate) words: Vec<u32>,
    pub(crate) functions: Vec<(Func, Range<usize>)>,
    pub(crate) references: Vec<(usize, Reference)>,
}

/// What the linker must put into an instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Reference {
    Call(Callee),
    LowHalf(Global),
    HighHalf(Global),
}

pub(super) fn emit(
    function: &Allocated,
    options: &Options,
    text: &mut Text,
) -> Result<(), Problem> {
    let frame = Frame::new(function, options);
    let mut emitter = Emitter { text, options, frame, branches: Vec::new() };
    let destinations = thread_jumps(function);
    let mut starts = SecondaryMap::with_capacity(function.blocks.len());
    let kept = function.blocks.iter().filter(|&(label, _)| destinations[label] == label);
    let mut kept = kept.peekable();
    emitter.prologue();
    while let Some((label, (insts, exit))) = kept.next() {
        starts[label] = emitter.text.words.len();
        function.insts[insts.clone()].iter().for_each(|inst| emitter.inst(inst));
        let mut exit = *exit;
        exit.targets_mut().for_each(|target| *target = destinations[*target]);
        emitter.exit(exit, kept.peek().map(|&(next, _)| next));
    }
    for (at, cond, target) in emitter.branches {
        let words = starts[target] as i64 - at as i64;
        if !branch_reaches(words) {
            return Err(Problem::CodeTooLarge);
        }
        text.words[at] = encode(cond, Inst::Branch { words: words as i32 });
    }
    Ok(())
}

/// Where a jump to each block really goes: past blocks that only jump on.
fn thread_jumps(function: &Allocated) -> SecondaryMap<Label, Label> {
    let only_jumps_to = |label: Label| {
        let (insts, Exit::Jump(target)) = &function.blocks[label] else { return None };
        (insts.is_empty() && label != Label::default()).then_some(*target)
    };
    let mut destinations = SecondaryMap::with_capacity(function.blocks.len());
    for label in function.blocks.keys().rev() {
        destinations[label] = match only_jumps_to(label) {
            Some(target) if target > label => destinations[target],
            // A loop of empty blocks must keep one of them.
            Some(target) if only_jumps_to(target).is_none() => target,
            _ => label,
        };
    }
    destinations
}

struct Emitter<'a> {
    text: &'a mut Text,
    options: &'a Options,
    frame: Frame,
    /// The branches to fill in once all blocks have their place.
    branches: Vec<(usize, Option<Cond>, Label)>,
}

impl Emitter<'_> {
    fn put(&mut self, inst: Inst<Reg>) {
        self.put_when(When::Always, inst);
    }

    fn put_when(&mut self, when: When, inst: Inst<Reg>) {
        self.text.words.extend(when.conditions().map(|cond| encode(cond, inst)));
    }

    fn put_referring(&mut self, reference: Reference, inst: Inst<Reg>) {
        self.text.references.push((self.text.words.len(), reference));
        self.put(inst);
    }

    fn prologue(&mut self) {
        if self.frame.saved_core != 0 {
            self.put(Inst::Push { list: self.frame.saved_core });
        }
        if let Some((first, count)) = self.frame.saved_floats {
            self.put(Inst::FloatPush { first, count });
        }
        self.add(Reg::SP, Reg::SP, -self.frame.bytes.cast_signed());
    }

    fn epilogue(&mut self) {
        self.add(Reg::SP, Reg::SP, self.frame.bytes.cast_signed());
        if let Some((first, count)) = self.frame.saved_floats {
            self.put(Inst::FloatPop { first, count });
        }
        let list = self.frame.saved_core;
        if list & Reg::LR.bit() != 0 {
            return self.put(Inst::Pop { list: list & !Reg::LR.bit() | Reg::PC.bit() });
        }
        if list != 0 {
            self.put(Inst::Pop { list });
        }
        self.put(Inst::Return);
    }

    fn inst(&mut self, inst: &mir::Inst<Reg>) {
        match *inst {
            mir::Inst::Arm(inst) => self.put(inst),
            mir::Inst::TestIf(cond, inst) => self.put_when(When::If(cond), inst),
            mir::Inst::Update { when, inst, .. } => self.put_when(when, inst),
            mir::Inst::Set { when, dst, op, imm } => {
                self.constant(dst, 0);
                self.put_when(when, Inst::Move { op, dst, src: Operand::Imm(imm) });
            }
            mir::Inst::Constant { dst, value } => self.constant(dst, value),
            mir::Inst::GlobalAddress { dst, global, offset } => {
                // Both relocations read their addend from the instruction, as 16 signed bits.
                let addend = i16::try_from(offset).unwrap_or(0);
                let imm = addend.cast_unsigned();
                self.put_referring(Reference::LowHalf(global), Inst::Movw { dst, imm });
                self.put_referring(Reference::HighHalf(global), Inst::Movt { dst, imm });
                self.add(dst, dst, offset - i32::from(addend));
            }
            mir::Inst::FrameAddress { dst, area, offset } => {
                self.add(dst, Reg::SP, self.frame.offset(area, offset));
            }
            mir::Inst::Transfer { direction, size, reg, address, .. } => {
                let (base, offset) = self.reach(address, size);
                self.put(Inst::Transfer { direction, size, reg, base, offset });
            }
            mir::Inst::Entry { .. } => {}
            mir::Inst::Call { callee, .. } => {
                self.put_referring(Reference::Call(callee), Inst::Call);
            }
        }
    }

    fn constant(&mut self, dst: Reg, value: u32) {
        for (op, bits) in [(MoveOp::Mov, value), (MoveOp::Mvn, !value)] {
            if let Some(imm) = Imm::new(bits) {
                return self.put(Inst::Move { op, dst, src: Operand::Imm(imm) });
            }
        }
        self.put(Inst::Movw { dst, imm: value as u16 });
        if value > 0xffff {
            self.put(Inst::Movt { dst, imm: (value >> 16) as u16 });
        }
    }

    /// `dst = src + amount`, for any `src` but `ip`.
    fn add(&mut self, dst: Reg, src: Reg, amount: i32) {
        if dst == src && amount == 0 {
            return;
        }
        let op = if amount < 0 { AluOp::Sub } else { AluOp::Add };
        let rhs = Imm::new(amount.unsigned_abs()).map(Operand::Imm).unwrap_or_else(|| {
            self.constant(Reg::IP, amount.unsigned_abs());
            Operand::Reg(Reg::IP)
        });
        self.put(Inst::Alu { op, set_flags: false, dst, lhs: src, rhs });
    }

    /// A base and an offset that a load or a store of that size can encode.
    fn reach(&mut self, address: Address<Reg>, size: Size) -> (Reg, i32) {
        let (base, offset) = match address.base {
            Base::Reg(base) => (base, address.offset),
            Base::Frame(area) if self.options.has(Fault::BackendFarSlotWraps) => {
                (Reg::SP, self.frame.offset(area, address.offset) % 0x1000)
            }
            Base::Frame(area) => (Reg::SP, self.frame.offset(area, address.offset)),
        };
        if offset.unsigned_abs() & !size.offset_mask() == 0 {
            return (base, offset);
        }
        let near = offset & size.offset_mask().cast_signed();
        self.add(Reg::IP, base, offset - near);
        (Reg::IP, near)
    }

    fn exit(&mut self, exit: Exit, next: Option<Label>) {
        match exit {
            Exit::Jump(target) => self.jump(target, next),
            // Only the last of two conditions can be inverted to fall through.
            Exit::Branch { when: When::If(last), if_true, if_false } if Some(if_true) == next => {
                self.branch(When::If(last.inverse()), if_false);
            }
            Exit::Branch { when: When::Either(first, last), if_true, if_false }
                if Some(if_true) == next =>
            {
                self.branch(When::If(first), if_true);
                self.branch(When::If(last.inverse()), if_false);
            }
            Exit::Branch { when, if_true, if_false } => {
                self.branch(when, if_true);
                self.jump(if_false, next);
            }
            Exit::Return => self.epilogue(),
            Exit::Trap => self.put(Inst::Trap),
        }
    }

    fn jump(&mut self, target: Label, next: Option<Label>) {
        if Some(target) != next {
            self.branch(When::Always, target);
        }
    }

    fn branch(&mut self, when: When, target: Label) {
        for cond in when.conditions() {
            self.branches.push((self.text.words.len(), cond, target));
            self.put(Inst::Trap);
        }
    }
}

//! Instructions as 32-bit words, by the A1 encodings of the ARMv7-A reference manual.
//!
//! A VFP register's number is split into a field of four bits and a fifth bit elsewhere: the
//! highest of a double's number, the lowest of a single's. Only `d0` to `d15` are used, so `dN` and
//! its low half `s2N` are both just `N` in the field, as a core register is.

#[cfg(test)]
mod tests;

use super::inst::{Cond, Direction, FloatMoveOp, Inst, Operand, Precision, Reg, Size};
use crate::lir::{BitOp, FloatOp, Sign};

/// The word of an instruction that runs under `cond`, or always.
pub(super) fn encode(cond: Option<Cond>, inst: Inst<Reg>) -> u32 {
    const ALWAYS: u32 = 0b1110;
    cond.map_or(ALWAYS, |cond| cond as u32) << 28 | body(inst)
}

/// Whether a branch can go that many instructions.
pub(super) fn branch_reaches(words: i64) -> bool {
    (-(1 << 23)..1 << 23).contains(&(words - 2))
}

fn body(inst: Inst<Reg>) -> u32 {
    use Precision::{Double, Single};
    match inst {
        Inst::Alu { op, set_flags, dst, lhs, rhs } => {
            (op as u32) << 21
                | u32::from(set_flags) << 20
                | at(16, lhs)
                | at(12, dst)
                | operand(rhs)
        }
        Inst::Test { op, lhs, rhs } => (op as u32) << 21 | 1 << 20 | at(16, lhs) | operand(rhs),
        Inst::Move { op, dst, src } => (op as u32) << 21 | at(12, dst) | operand(src),
        Inst::Movw { dst, imm } => 0x0300_0000 | at(12, dst) | halfword(imm),
        Inst::Movt { dst, imm } => 0x0340_0000 | at(12, dst) | halfword(imm),
        Inst::Mul { dst, lhs, rhs } => 0x0000_0090 | at(16, dst) | at(8, rhs) | at(0, lhs),
        Inst::Mla { dst, lhs, rhs, addend } => {
            0x0020_0090 | at(16, dst) | at(12, addend) | at(8, rhs) | at(0, lhs)
        }
        Inst::Umull { low, high, lhs, rhs } => {
            0x0080_0090 | at(16, high) | at(12, low) | at(8, rhs) | at(0, lhs)
        }
        Inst::Bits { op, dst, src } => {
            let opcode = match op {
                BitOp::LeadingZeros => 0x016f_0f10,
                BitOp::ReverseBits => 0x06ff_0f30,
                BitOp::ReverseBytes => 0x06bf_0f30,
            };
            opcode | at(12, dst) | at(0, src)
        }
        Inst::Extend { sign, bits, dst, src } => {
            let unsigned = u32::from(sign == Sign::Unsigned);
            0x07a0_0050 | unsigned << 22 | u32::from(bits - 1) << 16 | at(12, dst) | at(0, src)
        }
        Inst::Transfer { direction, size, reg, base, offset } => {
            let (load, up) = (u32::from(direction == Direction::Load), u32::from(offset >= 0));
            let bytes = offset.unsigned_abs() & size.offset_mask();
            let form = match size {
                Size::Byte => 0x0540_0000 | at(12, reg) | bytes,
                Size::Half => 0x0140_00b0 | at(12, reg) | bytes >> 4 << 8 | bytes & 0xf,
                Size::Word => 0x0500_0000 | at(12, reg) | bytes,
                Size::Single => 0x0d00_0a00 | at(12, reg) | bytes >> 2,
                Size::Double => 0x0d00_0b00 | at(12, reg) | bytes >> 2,
            };
            form | up << 23 | load << 20 | at(16, base)
        }
        Inst::Float { op, precision, dst, lhs, rhs } => {
            let opcode = match op {
                FloatOp::Add => 0x0e30_0a00,
                FloatOp::Sub => 0x0e30_0a40,
                FloatOp::Mul => 0x0e20_0a00,
                FloatOp::Div => 0x0e80_0a00,
            };
            opcode | sz(precision) | at(12, dst) | at(16, lhs) | at(0, rhs)
        }
        Inst::FloatMove { op, precision, dst, src } => {
            let opcode = match op {
                FloatMoveOp::Mov => 0x0eb0_0a40,
                FloatMoveOp::Neg => 0x0eb1_0a40,
                FloatMoveOp::Abs => 0x0eb0_0ac0,
            };
            opcode | sz(precision) | at(12, dst) | at(0, src)
        }
        Inst::FloatConstant { precision, dst, imm } => {
            let imm = imm.encoding();
            0x0eb0_0a00 | sz(precision) | at(12, dst) | imm >> 4 << 16 | imm & 0xf
        }
        Inst::FloatCompare { precision, lhs, rhs } => {
            let rhs = rhs.map_or(1 << 16, |rhs| at(0, rhs));
            0x0eb4_0a40 | sz(precision) | at(12, lhs) | rhs
        }
        Inst::FloatFlags => 0x0ef1_fa10,
        Inst::FloatResize { to, dst, src } => {
            let from = if to == Single { Double } else { Single };
            0x0eb7_0ac0 | sz(from) | at(12, dst) | at(0, src)
        }
        Inst::IntToFloat { sign, to, dst, src } => {
            let signed = u32::from(sign == Sign::Signed);
            0x0eb8_0a40 | signed << 7 | sz(to) | at(12, dst) | at(0, src)
        }
        Inst::FloatToInt { sign, from, dst, src } => {
            let signed = u32::from(sign == Sign::Signed);
            0x0ebc_0ac0 | signed << 16 | sz(from) | at(12, dst) | at(0, src)
        }
        Inst::FromHighSingle { dst, src } => 0x0eb0_0a40 | at(12, dst) | at(0, src) | 1 << 5,
        Inst::ToHighSingle { dst, src } => 0x0eb0_0a40 | at(12, dst) | 1 << 22 | at(0, src),
        Inst::CoreToSingle { dst, src } => 0x0e00_0a10 | at(16, dst) | at(12, src),
        Inst::SingleToCore { dst, src } => 0x0e10_0a10 | at(16, src) | at(12, dst),
        Inst::CoreToDouble { dst, low, high } => {
            0x0c40_0b10 | at(16, high) | at(12, low) | at(0, dst)
        }
        Inst::DoubleToCore { low, high, src } => {
            0x0c50_0b10 | at(16, high) | at(12, low) | at(0, src)
        }
        Inst::Push { list } => 0x092d_0000 | u32::from(list),
        Inst::Pop { list } => 0x08bd_0000 | u32::from(list),
        Inst::FloatPush { first, count } => 0x0d2d_0b00 | at(12, first) | u32::from(2 * count),
        Inst::FloatPop { first, count } => 0x0cbd_0b00 | at(12, first) | u32::from(2 * count),
        // The program counter reads two instructions ahead.
        Inst::Branch { words } => 0x0a00_0000 | (words - 2).cast_unsigned() & 0x00ff_ffff,
        Inst::Call => 0x0bff_fffe,
        Inst::Return => 0x012f_ff1e,
        Inst::Trap => 0x07f0_00f0,
    }
}

fn at(bit: u32, reg: Reg) -> u32 {
    u32::from(reg.0) << bit
}

fn halfword(imm: u16) -> u32 {
    u32::from(imm) >> 12 << 16 | u32::from(imm) & 0xfff
}

fn operand(operand: Operand<Reg>) -> u32 {
    match operand {
        Operand::Imm(imm) => 1 << 25 | imm.encoding(),
        Operand::Reg(reg) => at(0, reg),
        Operand::Shifted(reg, shift, by) => u32::from(by) << 7 | (shift as u32) << 5 | at(0, reg),
        Operand::ShiftedBy(reg, shift, by) => at(8, by) | (shift as u32) << 5 | 1 << 4 | at(0, reg),
    }
}

fn sz(precision: Precision) -> u32 {
    u32::from(precision == Precision::Double) << 8
}

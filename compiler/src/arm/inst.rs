//! The A32 and VFP instructions that the back end uses, one variant for each form.
//!
//! They are generic over the register, so selection and encoding share one definition, and only
//! an instruction whose registers are all real can be encoded.

use crate::lir::{BitOp, FloatOp, Sign};

/// A register: `rN`, or `dN` where the instruction wants a VFP register. A single-precision value
/// lives in the low half of `dN`, which is `s2N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reg(pub(crate) u8);

impl Reg {
    /// Never allocated: emission builds large offsets in it.
    pub(crate) const IP: Self = Self(12);
    pub(crate) const SP: Self = Self(13);
    pub(crate) const LR: Self = Self(14);
    pub(crate) const PC: Self = Self(15);

    /// Its bit in a register list.
    pub(crate) const fn bit(self) -> u16 {
        1 << self.0
    }
}

/// A condition code, in the order of its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Cond {
    Eq,
    Ne,
    Hs,
    Lo,
    Mi,
    Pl,
    Vs,
    Vc,
    Hi,
    Ls,
    Ge,
    Lt,
    Gt,
    Le,
}

impl Cond {
    pub(crate) fn inverse(self) -> Self {
        <Self as strum::VariantArray>::VARIANTS[self as usize ^ 1]
    }
}

/// A constant that fits in a data-processing instruction: a byte, rotated by an even amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Imm(u16);

impl Imm {
    pub(crate) const ZERO: Self = Self::byte(0);
    pub(crate) const ONE: Self = Self::byte(1);

    pub(crate) const fn byte(byte: u8) -> Self {
        Self(byte as u16)
    }

    pub(crate) fn new(value: u32) -> Option<Self> {
        (0..16).find_map(|rotation: u16| {
            let byte = u8::try_from(value.rotate_left(2 * u32::from(rotation))).ok()?;
            Some(Self(rotation << 8 | u16::from(byte)))
        })
    }

    pub(crate) fn encoding(self) -> u32 {
        self.0.into()
    }
}

/// A constant that fits in a `vmov`: a sign, three bits of exponent and four of fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FloatImm(u8);

impl FloatImm {
    pub(crate) fn new(precision: Precision, bits: u128) -> Option<Self> {
        let (width, fraction) = match precision {
            Precision::Single => (32, 23),
            Precision::Double => (64, 52),
        };
        let exponent_bits = width - 1 - fraction;
        let exponent = (bits >> fraction & ((1 << exponent_bits) - 1)) as i32;
        let unbiased = exponent - ((1 << (exponent_bits - 1)) - 1);
        let fits = bits.trailing_zeros() >= fraction - 4 && (-3..=4).contains(&unbiased);
        fits.then_some(Self((bits >> (width - 1) << 7 | bits >> (fraction - 4) & 0x7f) as u8))
    }

    pub(crate) fn encoding(self) -> u32 {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum Shift {
    Lsl,
    Lsr,
    Asr,
}

/// The second operand of a data-processing instruction.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(strum::EnumDiscriminants))]
#[cfg_attr(test, strum_discriminants(name(OperandForm), derive(strum::VariantArray)))]
pub(crate) enum Operand<R> {
    Imm(Imm),
    Reg(R),
    /// Shifted by 1 to 31. To the right, an amount of 0 would mean 32.
    Shifted(R, Shift, u8),
    /// Shifted by the low byte of the second register.
    ShiftedBy(R, Shift, R),
}

/// An operator with a result; the number is its opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum AluOp {
    And = 0,
    Eor = 1,
    Sub = 2,
    Rsb = 3,
    Add = 4,
    Adc = 5,
    Sbc = 6,
    Orr = 12,
    Bic = 14,
}

/// An operator that only sets the flags; the number is its opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum TestOp {
    Tst = 8,
    Cmp = 10,
    Cmn = 11,
}

/// An operator of one operand; the number is its opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum MoveOp {
    Mov = 13,
    Mvn = 15,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum FloatMoveOp {
    Mov,
    Neg,
    Abs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum Precision {
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum Direction {
    Load,
    Store,
}

/// What a load or a store moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::VariantArray))]
pub(crate) enum Size {
    Byte,
    Half,
    Word,
    Single,
    Double,
}

impl Size {
    /// The bits that the magnitude of an offset may have.
    pub(crate) fn offset_mask(self) -> u32 {
        match self {
            Self::Byte | Self::Word => 0xfff,
            Self::Half => 0xff,
            Self::Single | Self::Double => 0x3fc,
        }
    }
}

/// An instruction, without its condition.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(strum::EnumDiscriminants))]
#[cfg_attr(test, strum_discriminants(name(Form), derive(strum::VariantArray)))]
pub(crate) enum Inst<R> {
    Alu {
        op: AluOp,
        set_flags: bool,
        dst: R,
        lhs: R,
        rhs: Operand<R>,
    },
    Test {
        op: TestOp,
        lhs: R,
        rhs: Operand<R>,
    },
    Move {
        op: MoveOp,
        dst: R,
        src: Operand<R>,
    },
    Movw {
        dst: R,
        imm: u16,
    },
    /// Keeps the low half of `dst`.
    Movt {
        dst: R,
        imm: u16,
    },
    Mul {
        dst: R,
        lhs: R,
        rhs: R,
    },
    Mla {
        dst: R,
        lhs: R,
        rhs: R,
        addend: R,
    },
    Umull {
        low: R,
        high: R,
        lhs: R,
        rhs: R,
    },
    /// `clz`, `rbit` or `rev`.
    Bits {
        op: BitOp,
        dst: R,
        src: R,
    },
    /// `ubfx` or `sbfx` of the low `bits`.
    Extend {
        sign: Sign,
        bits: u8,
        dst: R,
        src: R,
    },
    Transfer {
        direction: Direction,
        size: Size,
        reg: R,
        base: R,
        offset: i32,
    },
    Float {
        op: FloatOp,
        precision: Precision,
        dst: R,
        lhs: R,
        rhs: R,
    },
    FloatMove {
        op: FloatMoveOp,
        precision: Precision,
        dst: R,
        src: R,
    },
    FloatConstant {
        precision: Precision,
        dst: R,
        imm: FloatImm,
    },
    /// `vcmp`, with zero if there is no `rhs`.
    FloatCompare {
        precision: Precision,
        lhs: R,
        rhs: Option<R>,
    },
    /// `vmrs APSR_nzcv, fpscr`.
    FloatFlags,
    /// `vcvt` from the other precision.
    FloatResize {
        to: Precision,
        dst: R,
        src: R,
    },
    /// `vcvt` from an integer in a VFP register.
    IntToFloat {
        sign: Sign,
        to: Precision,
        dst: R,
        src: R,
    },
    /// `vcvt` towards zero, to an integer in a VFP register.
    FloatToInt {
        sign: Sign,
        from: Precision,
        dst: R,
        src: R,
    },
    /// Copies the high half of `src` to the low half of `dst`.
    FromHighSingle {
        dst: R,
        src: R,
    },
    /// Copies the low half of `src` to the high half of `dst`, and keeps the low half.
    ToHighSingle {
        dst: R,
        src: R,
    },
    CoreToSingle {
        dst: R,
        src: R,
    },
    SingleToCore {
        dst: R,
        src: R,
    },
    CoreToDouble {
        dst: R,
        low: R,
        high: R,
    },
    DoubleToCore {
        low: R,
        high: R,
        src: R,
    },
    /// `stmdb sp!` of a list of [`Reg::bit`]s.
    Push {
        list: u16,
    },
    Pop {
        list: u16,
    },
    FloatPush {
        first: Reg,
        count: u8,
    },
    FloatPop {
        first: Reg,
        count: u8,
    },
    /// `b`, by a number of instructions from this one.
    Branch {
        words: i32,
    },
    /// `bl` to itself, which is how `R_ARM_CALL` spells "to the symbol".
    Call,
    /// `bx lr`.
    Return,
    /// `udf`.
    Trap,
}

/// What an instruction does with a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Use,
    Def,
}

impl<R: Copy> Operand<R> {
    fn map<S>(self, f: &mut impl FnMut(R, Role) -> S) -> Operand<S> {
        match self {
            Self::Imm(imm) => Operand::Imm(imm),
            Self::Reg(reg) => Operand::Reg(f(reg, Role::Use)),
            Self::Shifted(reg, shift, by) => Operand::Shifted(f(reg, Role::Use), shift, by),
            Self::ShiftedBy(reg, shift, by) => {
                Operand::ShiftedBy(f(reg, Role::Use), shift, f(by, Role::Use))
            }
        }
    }
}

impl Direction {
    pub(crate) fn role(self) -> Role {
        match self {
            Self::Load => Role::Def,
            Self::Store => Role::Use,
        }
    }
}

impl<R: Copy> Inst<R> {
    /// Replaces each register, always in the same order.
    pub(crate) fn map<S>(self, f: &mut impl FnMut(R, Role) -> S) -> Inst<S> {
        use Inst::*;
        use Role::{Def, Use};
        match self {
            Alu { op, set_flags, dst, lhs, rhs } => {
                Alu { op, set_flags, dst: f(dst, Def), lhs: f(lhs, Use), rhs: rhs.map(f) }
            }
            Test { op, lhs, rhs } => Test { op, lhs: f(lhs, Use), rhs: rhs.map(f) },
            Move { op, dst, src } => Move { op, dst: f(dst, Def), src: src.map(f) },
            Movw { dst, imm } => Movw { dst: f(dst, Def), imm },
            Movt { dst, imm } => Movt { dst: f(dst, Def), imm },
            Mul { dst, lhs, rhs } => Mul { dst: f(dst, Def), lhs: f(lhs, Use), rhs: f(rhs, Use) },
            Mla { dst, lhs, rhs, addend } => {
                Mla { dst: f(dst, Def), lhs: f(lhs, Use), rhs: f(rhs, Use), addend: f(addend, Use) }
            }
            Umull { low, high, lhs, rhs } => {
                Umull { low: f(low, Def), high: f(high, Def), lhs: f(lhs, Use), rhs: f(rhs, Use) }
            }
            Bits { op, dst, src } => Bits { op, dst: f(dst, Def), src: f(src, Use) },
            Extend { sign, bits, dst, src } => {
                Extend { sign, bits, dst: f(dst, Def), src: f(src, Use) }
            }
            Transfer { direction, size, reg, base, offset } => {
                let reg = f(reg, direction.role());
                Transfer { direction, size, reg, base: f(base, Use), offset }
            }
            Float { op, precision, dst, lhs, rhs } => {
                Float { op, precision, dst: f(dst, Def), lhs: f(lhs, Use), rhs: f(rhs, Use) }
            }
            FloatMove { op, precision, dst, src } => {
                FloatMove { op, precision, dst: f(dst, Def), src: f(src, Use) }
            }
            FloatConstant { precision, dst, imm } => {
                FloatConstant { precision, dst: f(dst, Def), imm }
            }
            FloatCompare { precision, lhs, rhs } => {
                FloatCompare { precision, lhs: f(lhs, Use), rhs: rhs.map(|rhs| f(rhs, Use)) }
            }
            FloatFlags => FloatFlags,
            FloatResize { to, dst, src } => FloatResize { to, dst: f(dst, Def), src: f(src, Use) },
            IntToFloat { sign, to, dst, src } => {
                IntToFloat { sign, to, dst: f(dst, Def), src: f(src, Use) }
            }
            FloatToInt { sign, from, dst, src } => {
                FloatToInt { sign, from, dst: f(dst, Def), src: f(src, Use) }
            }
            FromHighSingle { dst, src } => FromHighSingle { dst: f(dst, Def), src: f(src, Use) },
            ToHighSingle { dst, src } => ToHighSingle { dst: f(dst, Def), src: f(src, Use) },
            CoreToSingle { dst, src } => CoreToSingle { dst: f(dst, Def), src: f(src, Use) },
            SingleToCore { dst, src } => SingleToCore { dst: f(dst, Def), src: f(src, Use) },
            CoreToDouble { dst, low, high } => {
                CoreToDouble { dst: f(dst, Def), low: f(low, Use), high: f(high, Use) }
            }
            DoubleToCore { low, high, src } => {
                DoubleToCore { low: f(low, Def), high: f(high, Def), src: f(src, Use) }
            }
            Push { list } => Push { list },
            Pop { list } => Pop { list },
            FloatPush { first, count } => FloatPush { first, count },
            FloatPop { first, count } => FloatPop { first, count },
            Branch { words } => Branch { words },
            Call => Call,
            Return => Return,
            Trap => Trap,
        }
    }

    /// Whether it writes the flags. The VFP's flags count, since only `FloatFlags` reads them.
    pub(crate) fn sets_flags(&self) -> bool {
        use Inst::*;
        matches!(self, Alu { set_flags: true, .. } | Test { .. } | FloatCompare { .. } | FloatFlags)
    }

    pub(crate) fn reads_flags(&self) -> bool {
        matches!(self, Self::Alu { op: AluOp::Adc | AluOp::Sbc, .. } | Self::FloatFlags)
    }
}

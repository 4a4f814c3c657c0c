//! The operators, predicates and flags that instructions carry, with their spellings.

use std::ops::{BitAnd, BitOr};

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::Width;

/// An operator whose operands and result have one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "each variant is the LLVM opcode of its name")]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

/// The groups of operators that are defined for the same operands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Wrapping,
    Division,
    Shift,
    Float,
}

impl BinaryOp {
    fn class(self) -> Class {
        use BinaryOp::*;
        match self {
            Add | Sub | Mul | And | Or | Xor => Class::Wrapping,
            UDiv | SDiv | URem | SRem => Class::Division,
            Shl | LShr | AShr => Class::Shift,
            FAdd | FSub | FMul | FDiv | FRem => Class::Float,
        }
    }

    /// Whether the operands are floating-point numbers.
    pub fn is_float(self) -> bool {
        self.class() == Class::Float
    }

    /// Whether this is an integer division or remainder, which some operands make undefined.
    pub fn is_division(self) -> bool {
        self.class() == Class::Division
    }

    /// Whether this is `shl`, `lshr` or `ashr`.
    pub fn is_shift(self) -> bool {
        self.class() == Class::Shift
    }

    /// Whether the operands may be exchanged.
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        match self {
            Add | Mul | And | Or | Xor | FAdd | FMul => true,
            Sub | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | FSub | FDiv | FRem => false,
        }
    }

    /// The flags that the operator may carry.
    pub fn allowed_flags(self) -> Flags {
        use BinaryOp::*;
        match self {
            Add | Sub | Mul | Shl => Flags::NUW | Flags::NSW,
            UDiv | SDiv | LShr | AShr => Flags::EXACT,
            Or => Flags::DISJOINT,
            URem | SRem | And | Xor => Flags::NONE,
            FAdd | FSub | FMul | FDiv | FRem => Flags::FLOAT,
        }
    }
}

/// A conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "each variant is the LLVM opcode of its name")]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    PtrToInt,
    IntToPtr,
    Bitcast,
}

impl CastOp {
    /// The flags that the conversion may carry.
    pub fn allowed_flags(self) -> Flags {
        use CastOp::*;
        match self {
            Trunc => Flags::NUW | Flags::NSW,
            ZExt | UiToFp => Flags::NNEG,
            SExt | FpTrunc | FpExt | FpToUi | FpToSi | SiToFp | PtrToInt | IntToPtr | Bitcast => {
                Flags::NONE
            }
        }
    }
}

/// What an `icmp` asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "each variant is the LLVM predicate of its name")]
pub enum IntPredicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

impl IntPredicate {
    /// Every predicate.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        match self {
            Eq => Ne,
            Ne => Eq,
            Ugt => Ule,
            Uge => Ult,
            Ult => Uge,
            Ule => Ugt,
            Sgt => Sle,
            Sge => Slt,
            Slt => Sge,
            Sle => Sgt,
        }
    }

    /// The predicate that asks the same of the exchanged operands.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        match self {
            Eq | Ne => self,
            Ugt => Ult,
            Uge => Ule,
            Ult => Ugt,
            Ule => Uge,
            Sgt => Slt,
            Sge => Sle,
            Slt => Sgt,
            Sle => Sge,
        }
    }

    /// Whether the operands are read as signed.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }

    /// Whether this is `eq` or `ne`.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// The answer for two integers of that width.
    #[inline]
    pub fn holds(self, width: Width, lhs: u128, rhs: u128) -> bool {
        use IntPredicate::*;
        let bias = if self.is_signed() { width.sign_bit() } else { 0 };
        let (lhs, rhs) = (lhs ^ bias, rhs ^ bias);
        // A table, not a branch: the interpreter asks this more than anything else.
        let less_equal_greater: u8 = match self {
            Eq => 0b010,
            Ne => 0b101,
            Ugt | Sgt => 0b001,
            Uge | Sge => 0b011,
            Ult | Slt => 0b100,
            Ule | Sle => 0b110,
        };
        less_equal_greater >> (u8::from(lhs < rhs) + u8::from(lhs <= rhs)) & 1 == 1
    }
}

/// What an `fcmp` asks.
///
/// The variants are in LLVM's order, in which the bits of a predicate's number say whether it
/// holds for equal (1), greater (2), less (4) and unordered (8) operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "each variant is the LLVM predicate of its name")]
pub enum FloatPredicate {
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Uno,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    True,
}

impl FloatPredicate {
    /// Every predicate, indexed by its number.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 0b1111]
    }

    /// The predicate that asks the same of the exchanged operands.
    pub fn swapped(self) -> Self {
        let number = self as usize;
        Self::ALL[number & 0b1001 | (number & 0b0010) << 1 | (number & 0b0100) >> 1]
    }

    /// The answer for two numbers.
    pub fn holds(self, lhs: f64, rhs: f64) -> bool {
        self.holds_for(lhs.partial_cmp(&rhs))
    }

    /// The answer for operands that compare so.
    pub(crate) fn holds_for(self, ordering: Option<std::cmp::Ordering>) -> bool {
        let outcome = match ordering {
            Some(std::cmp::Ordering::Equal) => 1,
            Some(std::cmp::Ordering::Greater) => 2,
            Some(std::cmp::Ordering::Less) => 4,
            None => 8,
        };
        self as u8 & outcome != 0
    }
}

/// A set of promises that an instruction makes. Breaking one gives poison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u16);

impl Flags {
    /// No promise.
    pub const NONE: Self = Self(0);
    /// No unsigned wrap.
    pub const NUW: Self = Self(1);
    /// No signed wrap.
    pub const NSW: Self = Self(1 << 1);
    /// No remainder, and no one bit shifted out.
    pub const EXACT: Self = Self(1 << 2);
    /// No bit is set in both operands.
    pub const DISJOINT: Self = Self(1 << 3);
    /// The operand is not negative.
    pub(crate) const NNEG: Self = Self(1 << 4);
    /// The operands have the same sign.
    pub const SAMESIGN: Self = Self(1 << 5);
    /// Neither an operand nor the result is a NaN.
    pub const NNAN: Self = Self(1 << 6);
    /// Neither an operand nor the result is infinite.
    pub const NINF: Self = Self(1 << 7);
    /// The address stays inside its object.
    pub const INBOUNDS: Self = Self(1 << 8);
    /// The sign of a zero operand or result is free. Alone among the flags, it gives no poison.
    pub const NSZ: Self = Self(1 << 9);
    /// `nnan` and `ninf`.
    pub const FINITE: Self = Self(Self::NNAN.0 | Self::NINF.0);
    /// The flags of floating-point operations.
    pub const FLOAT: Self = Self(Self::FINITE.0 | Self::NSZ.0);

    pub(crate) const SPELLINGS: [(Self, &str); 10] = [
        (Self::INBOUNDS, "inbounds"),
        (Self::NUW, "nuw"),
        (Self::NSW, "nsw"),
        (Self::EXACT, "exact"),
        (Self::DISJOINT, "disjoint"),
        (Self::NNEG, "nneg"),
        (Self::SAMESIGN, "samesign"),
        (Self::NNAN, "nnan"),
        (Self::NINF, "ninf"),
        (Self::NSZ, "nsz"),
    ];

    /// Whether every flag of `other` is set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether no flag is set.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// These flags less those of `other`.
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Each flag that is set, alone.
    pub fn iter(self) -> impl Iterator<Item = Self> {
        let flags = Self::SPELLINGS.into_iter().map(|(flag, _)| flag);
        flags.filter(move |flag| self.contains(*flag))
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Flags {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverse_and_swapped_predicates_agree_with_their_answers() {
        let numbers = [-1.0, 0.0, 2.0, f64::NAN];
        for predicate in FloatPredicate::ALL {
            for (a, b) in numbers.iter().flat_map(|a| numbers.map(|b| (*a, b))) {
                assert_ne!(predicate.holds(a, b), predicate.inverse().holds(a, b));
                assert_eq!(predicate.holds(a, b), predicate.swapped().holds(b, a));
            }
        }
        let width = Width::clamped(2);
        for predicate in IntPredicate::ALL {
            for (a, b) in (0..16).map(|pair| (pair / 4, pair % 4)) {
                let answer = predicate.holds(width, a, b);
                assert_ne!(answer, predicate.inverse().holds(width, a, b));
                assert_eq!(answer, predicate.swapped().holds(width, b, a));
            }
        }
        assert!(IntPredicate::Slt.holds(width, 3, 0) && IntPredicate::Ult.holds(width, 0, 3));
        assert_eq!(FloatPredicate::Olt.inverse(), FloatPredicate::Uge);
    }
}

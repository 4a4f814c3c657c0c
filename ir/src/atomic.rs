//! The atomic instructions. With one thread their orderings change nothing but the code.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::{Align, Scalar, Type};

/// An ordering, by LLVM's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "each variant is the LLVM ordering of its name")]
pub enum AtomicOrdering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// What an `atomicrmw` stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "each variant is the LLVM operation of its name")]
pub enum RmwOp {
    Xchg,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
    FAdd,
    FSub,
}

impl RmwOp {
    /// Whether it works on this type.
    pub fn takes(self, scalar: Scalar) -> bool {
        use RmwOp::*;
        match self {
            Xchg => true,
            Add | Sub | And | Nand | Or | Xor | Max | Min | UMax | UMin => scalar.is_int(),
            FAdd | FSub => scalar.is_float(),
        }
    }
}

/// Which atomic instruction it is. Its operands are the address, and then the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    /// `load atomic`.
    Load,
    /// `store atomic`.
    Store,
    /// `atomicrmw`.
    Rmw(RmwOp),
    /// `cmpxchg`, of the expected value and the new one.
    CmpXchg {
        /// Whether it may fail although the values are equal.
        is_weak: bool,
        /// Its ordering if it fails.
        failure: AtomicOrdering,
    },
    /// `fence`, which has no operands.
    Fence,
}

/// An atomic instruction, apart from its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    /// What it does.
    pub op: AtomicOp,
    /// Its ordering.
    pub ordering: AtomicOrdering,
    /// The alignment of its address.
    pub align: Align,
    /// Whether it is `volatile`.
    pub volatile: bool,
    /// Whether it has `syncscope("singlethread")`.
    pub is_single_thread: bool,
}

impl AtomicOp {
    /// Whether it can have this ordering.
    pub fn takes(self, ordering: AtomicOrdering) -> bool {
        use AtomicOrdering::*;
        match self {
            Self::Load => !matches!(ordering, Release | AcqRel),
            Self::Store => !matches!(ordering, Acquire | AcqRel),
            Self::Rmw(_) => ordering != Unordered,
            Self::CmpXchg { failure, .. } => {
                ordering != Unordered && failure != Unordered && Self::Load.takes(failure)
            }
            Self::Fence => !matches!(ordering, Unordered | Monotonic),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Store => "store",
            Self::Rmw(_) => "atomicrmw",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::Fence => "fence",
        }
    }

    /// Whether it takes operands of these types, and gives that one.
    pub(crate) fn fits(self, operands: &[Type], result: Type) -> bool {
        let is_atomic =
            |ty: Type| ty.is_scalar() && matches!(ty.total_bits(), 8 | 16 | 32 | 64 | 128);
        match (self, operands) {
            (Self::Load, [Type::PTR]) => is_atomic(result),
            (Self::Store, &[Type::PTR, ty]) => is_atomic(ty) && result == Type::Void,
            (Self::Rmw(op), &[Type::PTR, ty]) => {
                is_atomic(ty) && op.takes(ty.element()) && result == ty
            }
            (Self::CmpXchg { .. }, &[Type::PTR, ty, new]) => {
                is_atomic(ty)
                    && !ty.is_float()
                    && new == ty
                    && result == Type::pair(ty.element(), Scalar::I1)
            }
            (Self::Fence, []) => result == Type::Void,
            (Self::Load | Self::Store | Self::Rmw(_) | Self::CmpXchg { .. } | Self::Fence, _) => {
                false
            }
        }
    }
}

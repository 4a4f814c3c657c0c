//! The `llvm.*` functions that compute a value from values.
//!
//! Those that touch memory or compute nothing are instructions of their own in [`Op`](crate::Op).

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::{Scalar, Type};

/// An intrinsic without side effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "each variant is the intrinsic of its name")]
pub enum Intrinsic {
    #[strum(serialize = "sadd.with.overflow")]
    SAddOverflow,
    #[strum(serialize = "uadd.with.overflow")]
    UAddOverflow,
    #[strum(serialize = "ssub.with.overflow")]
    SSubOverflow,
    #[strum(serialize = "usub.with.overflow")]
    USubOverflow,
    #[strum(serialize = "smul.with.overflow")]
    SMulOverflow,
    #[strum(serialize = "umul.with.overflow")]
    UMulOverflow,
    #[strum(serialize = "sadd.sat")]
    SAddSat,
    #[strum(serialize = "uadd.sat")]
    UAddSat,
    #[strum(serialize = "ssub.sat")]
    SSubSat,
    #[strum(serialize = "usub.sat")]
    USubSat,
    #[strum(serialize = "sshl.sat")]
    SShlSat,
    #[strum(serialize = "ushl.sat")]
    UShlSat,
    #[strum(serialize = "fptosi.sat")]
    FpToSiSat,
    #[strum(serialize = "fptoui.sat")]
    FpToUiSat,
    SMin,
    SMax,
    UMin,
    UMax,
    Abs,
    Fshl,
    Fshr,
    Bswap,
    Bitreverse,
    Ctlz,
    Cttz,
    Ctpop,
    Fabs,
    Copysign,
    #[strum(serialize = "vector.reduce.add")]
    ReduceAdd,
    #[strum(serialize = "vector.reduce.mul")]
    ReduceMul,
    #[strum(serialize = "vector.reduce.and")]
    ReduceAnd,
    #[strum(serialize = "vector.reduce.or")]
    ReduceOr,
    #[strum(serialize = "vector.reduce.xor")]
    ReduceXor,
    #[strum(serialize = "vector.reduce.smin")]
    ReduceSMin,
    #[strum(serialize = "vector.reduce.smax")]
    ReduceSMax,
    #[strum(serialize = "vector.reduce.umin")]
    ReduceUMin,
    #[strum(serialize = "vector.reduce.umax")]
    ReduceUMax,
}

impl Intrinsic {
    /// Every intrinsic.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// How many operands it takes, all of one type, before any poison flag.
    pub fn arity(self) -> usize {
        use Intrinsic::*;
        match self {
            Fshl | Fshr => 3,
            FpToSiSat | FpToUiSat | Abs | Bswap | Bitreverse | Ctlz | Cttz | Ctpop | Fabs => 1,
            _ if self.is_reduction() => 1,
            _ => 2,
        }
    }

    /// Whether a last operand, a constant `i1`, makes the result poison for one edge case:
    /// the minimum for `abs`, zero for `ctlz` and `cttz`.
    pub fn has_poison_flag(self) -> bool {
        matches!(self, Self::Abs | Self::Ctlz | Self::Cttz)
    }

    /// Whether it returns `{iN, i1}`.
    pub fn is_overflow(self) -> bool {
        use Intrinsic::*;
        matches!(
            self,
            SAddOverflow | UAddOverflow | SSubOverflow | USubOverflow | SMulOverflow | UMulOverflow
        )
    }

    /// Whether it combines the lanes of a vector into one.
    pub fn is_reduction(self) -> bool {
        use Intrinsic::*;
        matches!(self, ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor)
            || matches!(self, ReduceSMin | ReduceSMax | ReduceUMin | ReduceUMax)
    }

    /// Whether it converts floats to integers, of any width.
    pub(crate) fn is_conversion(self) -> bool {
        matches!(self, Self::FpToSiSat | Self::FpToUiSat)
    }

    /// The result's type for operands of type `operand`, if it takes those.
    /// A conversion answers `i32` lanes, but may return any width.
    pub fn result_type(self, operand: Type) -> Option<Type> {
        let (accepted, result) = match self {
            Self::Fabs | Self::Copysign => (operand.is_float(), operand),
            Self::Bswap => (operand.is_int() && operand.width().bits().is_multiple_of(16), operand),
            _ if self.is_conversion() => (operand.is_float(), operand.with_element(Scalar::I32)),
            _ if self.is_overflow() => {
                (operand.is_int() && operand.is_scalar(), Type::Pair(operand.element(), Scalar::I1))
            }
            _ if self.is_reduction() => {
                (operand.is_int() && operand.is_vector(), operand.element().into())
            }
            _ => (operand.is_int(), operand),
        };
        accepted.then_some(result)
    }
}

//! The `llvm.*` functions that compute a value from values.
//!
//! Each is one row of the table below, from which the parser, the printer, the verifier and the
//! generator work. What it computes is in `interpret::intrinsic`. Those that touch memory or
//! compute nothing are instructions of their own in [`Op`](crate::Op).

use crate::{Scalar, Type};

/// Which type an intrinsic's operands may have, and what its result's type is then.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TypeRule {
    /// An integer or a vector of them, to the same type.
    Int,
    /// The same, for integers of an even number of bytes.
    EvenBytes,
    /// A float or a vector of them, to the same type.
    Float,
    /// A float or a vector of them, to as many integers of any width.
    FloatToInt,
    /// `iN` to `{iN, i1}`.
    Overflow,
    /// A vector of integers to one of its lanes.
    Reduction,
}

/// When an intrinsic gives poison for operands that are not poison.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Poison {
    Never,
    /// For one edge case, if an extra last operand, a constant `i1`, is true.
    Flag,
    /// If the second operand, a shift amount, is not below the width.
    LargeShift,
}

struct Row {
    name: &'static str,
    operands: usize,
    types: TypeRule,
    poison: Poison,
}

/// Makes the enum and the table from one list, so that they cannot disagree.
macro_rules! intrinsics {
    ($($variant:ident $name:literal $operands:literal $types:ident $poison:ident;)*) => {
        /// An intrinsic without side effects.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic {
            $(#[doc = concat!("`llvm.", $name, "`.")] $variant,)*
        }

        impl Intrinsic {
            /// Every intrinsic.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        const ROWS: &[Row] = &[$(Row {
            name: $name,
            operands: $operands,
            types: TypeRule::$types,
            poison: Poison::$poison,
        }),*];
    };
}

intrinsics! {
    // variant    name                  operands  types       poison
    SAddOverflow  "sadd.with.overflow"  2         Overflow    Never;
    UAddOverflow  "uadd.with.overflow"  2         Overflow    Never;
    SSubOverflow  "ssub.with.overflow"  2         Overflow    Never;
    USubOverflow  "usub.with.overflow"  2         Overflow    Never;
    SMulOverflow  "smul.with.overflow"  2         Overflow    Never;
    UMulOverflow  "umul.with.overflow"  2         Overflow    Never;
    SAddSat       "sadd.sat"            2         Int         Never;
    UAddSat       "uadd.sat"            2         Int         Never;
    SSubSat       "ssub.sat"            2         Int         Never;
    USubSat       "usub.sat"            2         Int         Never;
    SShlSat       "sshl.sat"            2         Int         LargeShift;
    UShlSat       "ushl.sat"            2         Int         LargeShift;
    FpToSiSat     "fptosi.sat"          1         FloatToInt  Never;
    FpToUiSat     "fptoui.sat"          1         FloatToInt  Never;
    SMin          "smin"                2         Int         Never;
    SMax          "smax"                2         Int         Never;
    UMin          "umin"                2         Int         Never;
    UMax          "umax"                2         Int         Never;
    Abs           "abs"                 1         Int         Flag;
    Fshl          "fshl"                3         Int         Never;
    Fshr          "fshr"                3         Int         Never;
    Bswap         "bswap"               1         EvenBytes   Never;
    Bitreverse    "bitreverse"          1         Int         Never;
    Ctlz          "ctlz"                1         Int         Flag;
    Cttz          "cttz"                1         Int         Flag;
    Ctpop         "ctpop"               1         Int         Never;
    Fabs          "fabs"                1         Float       Never;
    Copysign      "copysign"            2         Float       Never;
    ReduceAdd     "vector.reduce.add"   1         Reduction   Never;
    ReduceMul     "vector.reduce.mul"   1         Reduction   Never;
    ReduceAnd     "vector.reduce.and"   1         Reduction   Never;
    ReduceOr      "vector.reduce.or"    1         Reduction   Never;
    ReduceXor     "vector.reduce.xor"   1         Reduction   Never;
    ReduceSMin    "vector.reduce.smin"  1         Reduction   Never;
    ReduceSMax    "vector.reduce.smax"  1         Reduction   Never;
    ReduceUMin    "vector.reduce.umin"  1         Reduction   Never;
    ReduceUMax    "vector.reduce.umax"  1         Reduction   Never;
}

impl Intrinsic {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// Its name, without `llvm.` and types.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// How many operands it takes, all of one type, before any poison flag.
    pub fn arity(self) -> usize {
        self.row().operands
    }

    /// Whether a last operand, a constant `i1`, makes the result poison for one edge case:
    /// the minimum for `abs`, zero for `ctlz` and `cttz`.
    pub fn has_poison_flag(self) -> bool {
        self.row().poison == Poison::Flag
    }

    /// Whether its second operand is a shift amount, which gives poison unless it is below the width.
    pub fn is_shift(self) -> bool {
        self.row().poison == Poison::LargeShift
    }

    /// Whether it returns `{iN, i1}`.
    pub fn is_overflow(self) -> bool {
        self.row().types == TypeRule::Overflow
    }

    /// Whether it combines the lanes of a vector into one.
    pub fn is_reduction(self) -> bool {
        self.row().types == TypeRule::Reduction
    }

    /// Whether it converts floats to integers, of any width.
    pub(crate) fn is_conversion(self) -> bool {
        self.row().types == TypeRule::FloatToInt
    }

    /// The result's type for operands of type `operand`, if it takes those.
    /// A conversion answers `i32` lanes, but may return any width.
    pub fn result_type(self, operand: Type) -> Option<Type> {
        let is_int = operand.is_int();
        let (accepted, result) = match self.row().types {
            TypeRule::Int => (is_int, operand),
            TypeRule::EvenBytes => (is_int && operand.width().bits().is_multiple_of(16), operand),
            TypeRule::Float => (operand.is_float(), operand),
            TypeRule::FloatToInt => (operand.is_float(), operand.with_element(Scalar::I32)),
            TypeRule::Overflow => {
                (is_int && operand.is_scalar(), Type::Pair(operand.element(), Scalar::I1))
            }
            TypeRule::Reduction => (is_int && operand.is_vector(), operand.element().into()),
        };
        accepted.then_some(result)
    }

    /// Whether some values of the operands give poison. `flag` reads the poison flag.
    pub(crate) fn may_give_poison(self, flag: impl FnOnce() -> bool) -> bool {
        match self.row().poison {
            Poison::Never => false,
            Poison::Flag => flag(),
            Poison::LargeShift => true,
        }
    }
}

//! The `llvm.*` functions that compute a value from values.
//!
//! Each is one row of the table below, from which the parser, the printer, the verifier and the
//! generator work. What it computes is in `interpret::intrinsic`. Those that touch memory or
//! compute nothing are [`Stateful`](crate::Stateful), or instructions of their own.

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
    /// A vector of floats to one of its lanes.
    FloatReduction,
    /// The same, after a scalar to start from.
    OrderedReduction,
    /// A float or a vector of them to as many `i1`, by a constant mask of classes.
    FloatTest,
    /// Integers of up to 64 bits to the same type, by a constant scale.
    FixedPoint,
    /// Two integers to a vector of `i1`.
    LaneMask,
    /// A pointer and an `i32` to a pointer.
    PointerMask,
}

/// The intrinsics that a compiler is likely to have all of, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Those on integers, on a float's sign, and the saturating conversions.
    Basic,
    /// The others on floats.
    Math,
    /// Fixed-point multiplication.
    FixedPoint,
    /// The masks of vectors and of pointers.
    Masks,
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
    family: Family,
}

/// Makes the enum and the table from one list, so that they cannot disagree.
macro_rules! intrinsics {
    ($($variant:ident $name:literal $operands:literal $types:ident $poison:ident $family:ident;)*) => {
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
            family: Family::$family,
        }),*];
    };
}

intrinsics! {
    // variant      name                      operands  types             poison      family
    SAddOverflow    "sadd.with.overflow"      2         Overflow          Never       Basic;
    UAddOverflow    "uadd.with.overflow"      2         Overflow          Never       Basic;
    SSubOverflow    "ssub.with.overflow"      2         Overflow          Never       Basic;
    USubOverflow    "usub.with.overflow"      2         Overflow          Never       Basic;
    SMulOverflow    "smul.with.overflow"      2         Overflow          Never       Basic;
    UMulOverflow    "umul.with.overflow"      2         Overflow          Never       Basic;
    SAddSat         "sadd.sat"                2         Int               Never       Basic;
    UAddSat         "uadd.sat"                2         Int               Never       Basic;
    SSubSat         "ssub.sat"                2         Int               Never       Basic;
    USubSat         "usub.sat"                2         Int               Never       Basic;
    SShlSat         "sshl.sat"                2         Int               LargeShift  Basic;
    UShlSat         "ushl.sat"                2         Int               LargeShift  Basic;
    FpToSiSat       "fptosi.sat"              1         FloatToInt        Never       Basic;
    FpToUiSat       "fptoui.sat"              1         FloatToInt        Never       Basic;
    SMin            "smin"                    2         Int               Never       Basic;
    SMax            "smax"                    2         Int               Never       Basic;
    UMin            "umin"                    2         Int               Never       Basic;
    UMax            "umax"                    2         Int               Never       Basic;
    Abs             "abs"                     1         Int               Flag        Basic;
    Fshl            "fshl"                    3         Int               Never       Basic;
    Fshr            "fshr"                    3         Int               Never       Basic;
    Bswap           "bswap"                   1         EvenBytes         Never       Basic;
    Bitreverse      "bitreverse"              1         Int               Never       Basic;
    Ctlz            "ctlz"                    1         Int               Flag        Basic;
    Cttz            "cttz"                    1         Int               Flag        Basic;
    Ctpop           "ctpop"                   1         Int               Never       Basic;
    Fabs            "fabs"                    1         Float             Never       Basic;
    Copysign        "copysign"                2         Float             Never       Basic;
    ReduceAdd       "vector.reduce.add"       1         Reduction         Never       Basic;
    ReduceMul       "vector.reduce.mul"       1         Reduction         Never       Basic;
    ReduceAnd       "vector.reduce.and"       1         Reduction         Never       Basic;
    ReduceOr        "vector.reduce.or"        1         Reduction         Never       Basic;
    ReduceXor       "vector.reduce.xor"       1         Reduction         Never       Basic;
    ReduceSMin      "vector.reduce.smin"      1         Reduction         Never       Basic;
    ReduceSMax      "vector.reduce.smax"      1         Reduction         Never       Basic;
    ReduceUMin      "vector.reduce.umin"      1         Reduction         Never       Basic;
    ReduceUMax      "vector.reduce.umax"      1         Reduction         Never       Basic;
    Fma             "fma"                     3         Float             Never       Math;
    FMulAdd         "fmuladd"                 3         Float             Never       Math;
    Sqrt            "sqrt"                    1         Float             Never       Math;
    Floor           "floor"                   1         Float             Never       Math;
    Ceil            "ceil"                    1         Float             Never       Math;
    Trunc           "trunc"                   1         Float             Never       Math;
    Round           "round"                   1         Float             Never       Math;
    RoundEven       "roundeven"               1         Float             Never       Math;
    Rint            "rint"                    1         Float             Never       Math;
    NearbyInt       "nearbyint"               1         Float             Never       Math;
    MinNum          "minnum"                  2         Float             Never       Math;
    MaxNum          "maxnum"                  2         Float             Never       Math;
    Minimum         "minimum"                 2         Float             Never       Math;
    Maximum         "maximum"                 2         Float             Never       Math;
    MinimumNum      "minimumnum"              2         Float             Never       Math;
    MaximumNum      "maximumnum"              2         Float             Never       Math;
    LRound          "lround"                  1         FloatToInt        Never       Math;
    LlRound         "llround"                 1         FloatToInt        Never       Math;
    LRint           "lrint"                   1         FloatToInt        Never       Math;
    LlRint          "llrint"                  1         FloatToInt        Never       Math;
    IsFpClass       "is.fpclass"              1         FloatTest         Never       Math;
    ReduceFAdd      "vector.reduce.fadd"      2         OrderedReduction  Never       Math;
    ReduceFMul      "vector.reduce.fmul"      2         OrderedReduction  Never       Math;
    ReduceFMin      "vector.reduce.fmin"      1         FloatReduction    Never       Math;
    ReduceFMax      "vector.reduce.fmax"      1         FloatReduction    Never       Math;
    ReduceFMinimum  "vector.reduce.fminimum"  1         FloatReduction    Never       Math;
    ReduceFMaximum  "vector.reduce.fmaximum"  1         FloatReduction    Never       Math;
    SMulFixSat      "smul.fix.sat"            2         FixedPoint        Never       FixedPoint;
    UMulFixSat      "umul.fix.sat"            2         FixedPoint        Never       FixedPoint;
    SMulFix         "smul.fix"                2         FixedPoint        Never       FixedPoint;
    UMulFix         "umul.fix"                2         FixedPoint        Never       FixedPoint;
    ActiveLaneMask  "get.active.lane.mask"    2         LaneMask          Never       Masks;
    PtrMask         "ptrmask"                 2         PointerMask       Never       Masks;
}

impl Intrinsic {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// Its name, without `llvm.` and types.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Those that it belongs with.
    pub fn family(self) -> Family {
        self.row().family
    }

    /// The first release of LLVM that has it.
    pub fn first_release(self) -> u32 {
        let late = [
            (Self::IsFpClass, 15),
            (Self::ReduceFMinimum, 17),
            (Self::ReduceFMaximum, 17),
            (Self::MinimumNum, 20),
            (Self::MaximumNum, 20),
        ];
        late.iter().find(|(it, _)| *it == self).map_or(0, |(_, release)| *release)
    }

    /// The type of a last operand that must be a constant, if it has one.
    pub fn immediate(self) -> Option<Type> {
        let has_number = matches!(self.row().types, TypeRule::FloatTest | TypeRule::FixedPoint);
        self.has_poison_flag().then_some(Type::I1).or(has_number.then_some(Type::I32))
    }

    /// How many operands it takes before any [immediate](Self::immediate).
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
        use TypeRule::*;
        matches!(self.row().types, Reduction | FloatReduction | OrderedReduction)
    }

    /// The result's type for operands that are all of type `operand`, if it takes those.
    /// A conversion answers `i32` lanes, but may return any width.
    pub fn result_type(self, operand: Type) -> Option<Type> {
        let is_int = operand.is_int();
        let (accepted, result) = match self.row().types {
            TypeRule::Int => (is_int, operand),
            TypeRule::EvenBytes => (is_int && operand.width().bits().is_multiple_of(16), operand),
            TypeRule::Float => (operand.is_float(), operand),
            TypeRule::FloatToInt => (operand.is_float(), operand.with_element(Scalar::I32)),
            TypeRule::Overflow if is_int && operand.is_scalar() => {
                (true, Type::pair(operand.element(), Scalar::I1))
            }
            TypeRule::FloatReduction => {
                (operand.is_float() && operand.is_vector(), operand.element().into())
            }
            TypeRule::FloatTest => (operand.is_float(), operand.with_element(Scalar::I1)),
            TypeRule::FixedPoint => (is_int && operand.width().bits() <= 64, operand),
            TypeRule::Overflow
            | TypeRule::OrderedReduction
            | TypeRule::LaneMask
            | TypeRule::PointerMask => return None,
            TypeRule::Reduction => (is_int && operand.is_vector(), operand.element().into()),
        };
        accepted.then_some(result)
    }

    /// Whether it takes operands of these types, and this immediate, and gives that type.
    pub(crate) fn fits(self, operands: &[Type], immediate: u128, result: Type) -> bool {
        use TypeRule::*;
        let Some(&first) = operands.first() else { return false };
        let is_uniform = operands.iter().all(|&ty| ty == first);
        let gives = |ty| is_uniform && self.result_type(first) == Some(ty);
        match self.row().types {
            Int | EvenBytes | Float | Overflow | Reduction | FloatReduction => gives(result),
            FloatToInt => result.is_int() && gives(result.with_element(Scalar::I32)),
            FloatTest => gives(result) && immediate < 1 << 10,
            FixedPoint => {
                let sign = u32::from(matches!(self, Self::SMulFix | Self::SMulFixSat));
                gives(result) && immediate <= (first.width().bits() - sign).into()
            }
            OrderedReduction => {
                matches!(*operands, [start, Type::Vector(_, lane)] if lane.is_float() && start == lane.into() && result == start)
            }
            LaneMask => {
                is_uniform
                    && first.is_scalar()
                    && first.is_int()
                    && matches!(result, Type::Vector(_, Scalar::I1))
            }
            PointerMask => (operands, result) == (&[Type::PTR, Type::I32], Type::PTR),
        }
    }

    /// The types that its name ends in.
    pub(crate) fn overloads(self, operands: &[Type], result: Type) -> Vec<Type> {
        use TypeRule::*;
        match self.row().types {
            Int | EvenBytes | Float | Overflow | Reduction | FloatReduction | FloatTest
            | FixedPoint => vec![operands[0]],
            FloatToInt | LaneMask => vec![result, operands[0]],
            OrderedReduction => vec![operands[1]],
            PointerMask => operands.to_vec(),
        }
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

//! Mistakes that can be switched on, to measure how soon a campaign finds them.
//!
//! A fault's site is one `if options.has(..)`. Wrong code that takes more than an expression
//! lives here, or in `arm::select::faults` if it needs the selector, so that the sound compiler
//! reads cleanly.

use std::str::FromStr;

use foldcheck_ir::FloatPredicate;
use strum::{Display, IntoStaticStr, VariantArray};

use crate::arm::When;
use crate::error::find_named;
use crate::{Pass, UnknownName};

/// A planted bug.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    /// Inverts `fcmp one` or `ueq` by negating both of its conditions, but still ORs them:
    /// `br (and (fcmp one x, y), p)` always goes false.
    SubzeroFcmpInvert,
    /// Lets an `or` that is a right operand jump to the true target that it inherited:
    /// `(a & (b | c)) & d` skips `d`.
    SubzeroNestedOr,
    /// Lets an `and` that is a right operand jump to the false target that it inherited:
    /// `(a | (b & c)) | d` skips `d`.
    SubzeroNestedAnd,
    /// Takes every unfolded `i1` for 0 or 1, even one made from a folded `trunc`: its `zext` can
    /// be 2.
    SubzeroDirtyBool,
    /// Takes `+0.0 - (-0.0 - x)` for `x`, which is wrong for -0.0.
    SimplifyPositiveZeroNegation,
    /// Lets an ordering compare look through `sdiv exact`, whose divisor may be negative.
    SimplifyExactSdivOrder,
    /// Takes `select (x == 0), 0, (x & y)` for `x & y`, though `y` may be poison.
    SimplifySelectAddsPoison,
    /// Threads an operation through a `select` to an instruction that has more flags.
    SimplifyThreadKeepsFlags,
    /// Threads an operation through a `phi` without checking dominance.
    SimplifyPhiNoDominance,
    /// Takes `(x * y) / y` for `x`, though the product may wrap.
    SimplifyDivOfWrappingMul,
    /// Inverts in place a compare that has other users.
    DemorganSharedCompare,
    /// Inverts an ordered `fcmp` to an ordered one, and an unordered one to an unordered one.
    DemorganOrderedInverse,
    /// Folds an operation that has another user, and so adds an instruction.
    SplatSharedOperation,
    /// Folds a division, whose divisor may be zero in a lane that was hidden.
    SplatDivision,
    /// Takes a splat of any lane for one of lane 0.
    SplatAnyLane,
    /// Reuses a cast from another block.
    ElideSharedCache,
    /// Reuses a cast of another source.
    ElideSourcelessCache,
    /// Leaves a phi's cast at the end of its block, though an earlier user shares it.
    ElideLatePhiCast,
    /// A compare that is folded into a branch loads its operand again there.
    BoolReloadAfterStore,
    /// An `i64` select on `fcmp ueq` skips the second condition for its high word.
    BoolSelectHighHalf,
    /// A folded `fcmp olt` uses LT, which also holds for unordered.
    BoolOltUsesLt,
    /// A folded `i64` `sgt` keeps its operands in order and uses GT.
    BoolSgtUnswapped,
    /// A folded `trunc` is tested as a whole register.
    BoolTruncWholeRegister,
    /// Only the last jump of a short circuit fills phis; the others leave zeros.
    BoolEarlyExitSkipsPhis,
    /// A narrow `switch` compares the whole register.
    BackendSwitchUpperBits,
    /// A narrow right shift does not extend its operand first.
    BackendShiftUnextended,
    /// A right shift by a literal 0 is encoded as it stands, which means 32.
    BackendShiftByZero,
    /// An `i64` `shl` takes the amount for the low word of its operand.
    BackendShlTakesAmount,
    /// An `adds` whose result is dead is removed, though its carry is not.
    BackendDeadCarry,
    /// The offset of a stack slot wraps at 12 bits.
    BackendFarSlotWraps,
    /// +0.0 and -0.0 share a constant, which is the first in the function.
    BackendSharedZero,
    /// `d8` to `d15` are not saved.
    AbiFloatsNotSaved,
    /// An `i64` in the stack is aligned to 4 bytes only.
    AbiUnalignedI64,
    /// The padding that aligns `sp` for calls ignores the saved registers.
    AbiUnalignedSp,
    /// A `float` does not fill the hole that a `double` left.
    AbiNoBackFill,
}

impl Fault {
    /// Every fault.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The pass that must run for the fault to show, or `None` if it is in the back end.
    pub fn pass(self) -> Option<Pass> {
        match self {
            Self::SubzeroFcmpInvert
            | Self::SubzeroNestedOr
            | Self::SubzeroNestedAnd
            | Self::SubzeroDirtyBool
            | Self::BoolReloadAfterStore
            | Self::BoolSelectHighHalf
            | Self::BoolOltUsesLt
            | Self::BoolSgtUnswapped
            | Self::BoolTruncWholeRegister
            | Self::BoolEarlyExitSkipsPhis => Some(Pass::BoolFold),
            Self::SimplifyPositiveZeroNegation
            | Self::SimplifyExactSdivOrder
            | Self::SimplifySelectAddsPoison
            | Self::SimplifyThreadKeepsFlags
            | Self::SimplifyPhiNoDominance
            | Self::SimplifyDivOfWrappingMul => Some(Pass::Simplify),
            Self::DemorganSharedCompare | Self::DemorganOrderedInverse => Some(Pass::Demorgan),
            Self::SplatSharedOperation | Self::SplatDivision | Self::SplatAnyLane => {
                Some(Pass::Splat)
            }
            Self::ElideSharedCache | Self::ElideSourcelessCache | Self::ElideLatePhiCast => {
                Some(Pass::ElideCasts)
            }
            Self::BackendSwitchUpperBits
            | Self::BackendShiftUnextended
            | Self::BackendShiftByZero
            | Self::BackendShlTakesAmount
            | Self::BackendDeadCarry
            | Self::BackendFarSlotWraps
            | Self::BackendSharedZero
            | Self::AbiFloatsNotSaved
            | Self::AbiUnalignedI64
            | Self::AbiUnalignedSp
            | Self::AbiNoBackFill => None,
        }
    }
}

impl FromStr for Fault {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        find_named("fault", Self::ALL, name)
    }
}

/// [`Fault::SubzeroFcmpInvert`]: forgets that the negation of an OR is an AND.
pub(crate) fn negate_each_condition(when: When) -> When {
    match when {
        When::Never => When::Always,
        When::Always => When::Never,
        When::If(cond) => When::If(cond.inverse()),
        When::Either(first, second) => When::Either(first.inverse(), second.inverse()),
    }
}

/// [`Fault::DemorganOrderedInverse`]: inverts the answers for numbers, but not the one for a NaN.
pub(crate) fn inverse_of_same_orderedness(predicate: FloatPredicate) -> FloatPredicate {
    FloatPredicate::ALL[predicate as usize ^ 0b0111]
}

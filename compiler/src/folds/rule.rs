//! Every rewrite that the IR passes know, and how often each has fired.

use strum::{Display, VariantArray};

use crate::Pass;

/// One rewrite. Each pass's rules stand together, in the order of the passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// An operation on constants.
    ConstantFold,
    /// An operation on poison is poison.
    PoisonOperand,
    /// `(a op b) op c`, where `b op c` or `a op c` simplifies.
    Reassociate,
    /// `(a + b) * c`, `(a | b) & c` and the like, where both halves simplify.
    Distribute,
    /// An operation or a compare that simplifies for each arm of a `select`.
    ThreadSelect,
    /// The same for each value of a `phi`.
    ThreadPhi,
    /// Every bit of the result is known.
    KnownBits,
    /// `x + 0`, `x * 1`, `x & -1`, `x << 0`, `x / 1` and the like are `x`.
    Identity,
    /// `x * 0`, `x & 0`, `x | -1`, `0 << x`, `0 / x`, `x % 1` and the like are constant.
    Absorb,
    /// `x - x`, `x & x`, `x / x`, `x >> x` and the like.
    SameOperands,
    /// `x + ~x`, `x & ~x`, `x | ~x` and `x ^ ~x`.
    Complement,
    /// On `i1`, `add` and `sub` are `xor`, and `mul` is `and`.
    BooleanArithmetic,
    /// `x + (y - x)` is `y`.
    AddOfSub,
    /// `(x + y) - y`, `x - (x - y)` and the like, also through `trunc`.
    SubCancels,
    /// `0 - x` with `nuw` is 0.
    NegateNuw,
    /// The distance between two offsets from one pointer.
    PointerDifference,
    /// `(x / y) * y` is `x` if the division is exact.
    MulOfExactDiv,
    /// `(x * y) / y` is `x`, and `(x * y) % y` is 0, if the product does not wrap.
    DivOfMul,
    /// `(x % y) / y` is 0, and `(x % y) % y` is `x % y`.
    DivOfRem,
    /// `x / y` is 0 and `x % y` is `x`, if `x` is the smaller.
    SmallDividend,
    /// `(x >> n) << n` and `(x << n) >> n` are `x` if a flag says that no bit is lost.
    ShiftUndone,
    /// A shift right of a value whose bits all equal its sign, or an exact one of an odd value.
    ShiftChangesNothing,
    /// `x & (x | y)` and `x | (x & y)` are `x`.
    Absorption,
    /// An `and` or an `or` that can change no bit of one operand.
    RedundantMask,
    /// `x & -x` is `x` for a power of two or zero.
    LowestBit,
    /// An `and` or an `or` of two compares, of which one decides the other.
    ComparePair,
    /// `select c, true, false`, `select c, c, false` and the like are `c`.
    BooleanSelect,
    /// `x + -0.0`, `x - 0.0`, `x * 1.0` and `x / 1.0` are `x`.
    FloatIdentity,
    /// Arithmetic with a NaN is a NaN.
    FloatNan,
    /// `x - x` is 0.0 and `x / x` is 1.0, with `nnan`.
    FloatSameOperands,
    /// `-(-x)` is `x`.
    DoubleNegation,
    /// A compare of a value with itself.
    CompareSame,
    /// A compare of an `i1` with a constant that gives the `i1` back.
    CompareBoolean,
    /// A compare that the operands' ranges decide.
    CompareRanges,
    /// An equality that a known bit rules out.
    CompareKnownBits,
    /// A compare of a constant with a shifted constant, which no amount changes.
    CompareShiftedConstant,
    /// A compare that simplifies without its operands' extensions.
    CompareExtended,
    /// A compare that simplifies without an addend, a shift or a divisor that both sides share.
    CompareShared,
    /// A compare of a min, a max, a mask, a quotient or a remainder with its own operand.
    CompareWithOperand,
    /// A compare of two offsets from one pointer.
    ComparePointerOffsets,
    /// An alloca or a global is neither null nor another one.
    CompareObjects,
    /// `fcmp false` and `fcmp true`.
    FcmpConstantPredicate,
    /// An `fcmp` that holds for all, or none, of the orders that its operands can have.
    FcmpDecided,
    /// A `select` on a constant.
    SelectConstant,
    /// A `select` of equal arms, or of one and poison.
    SelectSameArms,
    /// `select (x == y), a, b` is `b` if that gives `a` wherever `x` is `y`.
    SelectEquality,
    /// A `select` that sets or clears a bit only where that changes it.
    SelectBitTest,
    /// A `phi` of one value.
    PhiSame,
    /// A `getelementptr` that adds nothing.
    GepZero,
    /// A cast that undoes another, or does nothing.
    CastUndone,
    /// `freeze` of what cannot be poison.
    FreezeDefined,
    /// A lane or a member that has just been inserted.
    ExtractInserted,
    /// `abs`, `fabs`, a min or a max, applied again.
    Idempotent,
    /// `bswap` or `bitreverse`, applied again.
    Involution,
    /// A saturating operation with 0, a funnel shift by 0, a min or a max that the ranges decide.
    IntrinsicIdentity,

    /// `not` of a compare with one use inverts its predicate.
    InvertCompare,
    /// `not` of a compare with other uses becomes a second compare, in that form of the pass.
    DuplicateCompare,
    /// `and (not c1), c2` becomes `not (or c1, c2')`, in that form of the pass.
    SinkNot,
    /// A `br` on a `not` swaps its targets.
    SwapTargets,
    /// A `select` on a `not` swaps its arms.
    SwapArms,

    /// A lane-0 splat of `op (splat0 x), y` needs no inner splat.
    SplatOperand,

    /// A pointer `bitcast` that is only an address.
    ElideBitcast,
    /// An `inttoptr` that is only an address.
    ElideInttoptr,
    /// A `ptrtoint` of an alloca or a global that is only a scalar.
    ElidePtrtoint,
    /// A cast is put before its first user in a block.
    RestoreCast,
    /// A later user in that block, or a phi after it, shares the cast.
    ReuseCast,
    /// A phi's cast is put at the end of the incoming block.
    RestoreForPhi,
}

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The pass that has it.
    pub fn pass(self) -> Pass {
        if self < Self::InvertCompare {
            Pass::Simplify
        } else if self < Self::SplatOperand {
            Pass::Demorgan
        } else if self == Self::SplatOperand {
            Pass::Splat
        } else {
            Pass::ElideCasts
        }
    }
}

/// How often each rule has fired.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleCounts([u64; Rule::ALL.len()]);

impl Default for RuleCounts {
    fn default() -> Self {
        Self([0; Rule::ALL.len()])
    }
}

impl RuleCounts {
    /// How often one rule has.
    pub fn of(&self, rule: Rule) -> u64 {
        self.0[rule as usize]
    }

    pub(super) fn count(&mut self, rule: Rule) {
        self.0[rule as usize] += 1;
    }

    pub(super) fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

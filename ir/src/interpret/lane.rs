//! One lane of a value at run time.

use super::memory::{FunctionId, ObjectId};
use super::{Dropped, Run};
use crate::{Element, Float, Func, Scalar, Width};

/// What is known of a lane beyond its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// A whole word, because copying a lane by words just after writing one byte of it is slow.
#[repr(u32)]
pub(super) enum Kind {
    Plain,
    /// A NaN of this type, though its sign and payload may be unknown. A `bitcast` keeps it.
    Nan(Scalar),
    /// An address in this object. Its `bits` count from the object's base even where unknown.
    Pointer(ObjectId),
    /// The address of this function.
    Function(FunctionId),
    /// Some of the unknown bits are `undef`.
    Undef,
    Poison,
    /// Poison for some choice of the unspecified bits that it was computed from.
    MaybePoison,
}

/// A scalar, of which some or all bits may be unspecified.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub(super) bits: u128,
    /// All ones, even above the width, if no bit is known.
    pub(super) unknown: u128,
    pub(super) kind: Kind,
}

impl Lane {
    pub(super) const POISON: Self = Self { bits: 0, unknown: u128::MAX, kind: Kind::Poison };
    pub(super) const MAYBE_POISON: Self = Self { kind: Kind::MaybePoison, ..Self::POISON };
    pub(super) const UNDEF: Self = Self { kind: Kind::Undef, ..Self::POISON };

    pub(super) const fn exact(bits: u128) -> Self {
        Self { bits, unknown: 0, kind: Kind::Plain }
    }

    pub(super) fn exact_or_poison(bits: u128, is_poison: bool) -> Self {
        if is_poison { Self::POISON } else { Self::exact(bits) }
    }

    /// A lane with these bits unknown, computed from `operands`, whose poison and `undef` it takes.
    pub(super) fn partial(width: Width, bits: u128, unknown: u128, operands: &[Self]) -> Self {
        if let Some(poison) = Self::poison_among(operands) {
            return poison;
        }
        let unknown = unknown & width.mask();
        let is_undef = unknown != 0 && operands.iter().any(|operand| operand.kind == Kind::Undef);
        Self {
            bits: bits & width.mask() & !unknown,
            unknown: if unknown == width.mask() { u128::MAX } else { unknown },
            kind: if is_undef { Kind::Undef } else { Kind::Plain },
        }
    }

    /// A lane of which nothing is known, and which some values of `operands` may make poison.
    pub(super) fn opaque(may_be_poison: bool, operands: &[Self]) -> Self {
        match Self::poison_among(operands) {
            None if may_be_poison => Self::MAYBE_POISON,
            _ => Self::partial(Width::MAX, 0, u128::MAX, operands),
        }
    }

    /// The least and the greatest value, read as unsigned and then as signed. They are also the two
    /// ends of the negative values and of the others.
    pub(super) fn extremes(self, width: Width) -> [u128; 4] {
        let (least, sign) = (self.known_bits(), self.unknown & width.sign_bit());
        let greatest = least | self.unknown & width.mask();
        [least, greatest, least | sign, greatest & !sign]
    }

    /// Each extreme of one lane with each of the other.
    pub(super) fn corners(
        width: Width,
        [lhs, rhs]: [Self; 2],
    ) -> impl Iterator<Item = (u128, u128)> {
        lhs.extremes(width).into_iter().flat_map(move |a| rhs.extremes(width).map(|b| (a, b)))
    }

    /// The leading bits that all results of `compute` share. If it ever gives poison, which is
    /// `None`, it must do so at a [corner](Self::corners), and be least and greatest at corners too.
    pub(super) fn bounded(
        width: Width,
        operands: [Self; 2],
        compute: impl Fn(u128, u128) -> Option<u128>,
    ) -> Self {
        let (mut in_all, mut in_any) = (width.mask(), 0);
        for (a, b) in Self::corners(width, operands) {
            let Some(bits) = compute(a, b) else { return Self::opaque(true, &operands) };
            (in_all, in_any) = (in_all & bits, in_any | bits & width.mask());
        }
        // Back ends expand such operations into several uses of an operand, and do not freeze it.
        if operands.iter().any(|operand| operand.kind == Kind::Undef) {
            return Self::opaque(false, &operands);
        }
        let unknown = u128::MAX.checked_shr((in_all ^ in_any).leading_zeros()).unwrap_or(0);
        Self::partial(width, in_all, unknown, &operands)
    }

    pub(super) fn poison_among(lanes: &[Self]) -> Option<Self> {
        lanes.iter().copied().find(|lane| lane.is_poison())
    }

    /// The NaN that arithmetic produces: any sign, any payload.
    pub(super) fn any_nan(scalar: Scalar) -> Self {
        let exponent = scalar.infinity();
        Self { bits: exponent, unknown: scalar.width().mask() & !exponent, kind: Kind::Nan(scalar) }
    }

    /// The bits, for a branch, an address or a divisor.
    pub(super) fn decide(self) -> Run<u128> {
        match self.kind {
            _ if self.unknown == 0 => Ok(self.bits),
            Kind::Poison | Kind::Undef => {
                Err(Dropped::Undefined("a branch, an address or a divisor is poison or undef"))
            }
            Kind::Plain
            | Kind::Nan(_)
            | Kind::Pointer(_)
            | Kind::Function(_)
            | Kind::MaybePoison => Err(Dropped::Unspecified),
        }
    }

    /// The bits, if all of them are specified.
    pub fn as_exact(self) -> Option<u128> {
        (self.unknown == 0).then_some(self.bits)
    }

    /// The same, unless they are an address.
    #[inline(always)]
    pub(super) fn as_number(&self) -> Option<u128> {
        (self.unknown == 0 && matches!(self.kind, Kind::Plain)).then_some(self.bits)
    }

    /// The function whose address it is, if any.
    pub fn as_function(self) -> Option<Func> {
        let Kind::Function(id) = self.kind else { return None };
        Some(id.into())
    }

    /// The specified bits, with zeros for the others.
    pub fn known_bits(self) -> u128 {
        self.bits & !self.unknown
    }

    /// Which bits of a lane of this width are specified.
    pub fn known_mask(self, width: Width) -> u128 {
        width.mask() & !self.unknown
    }

    /// Whether any bit is specified.
    pub fn has_known_bits(self) -> bool {
        self.unknown != u128::MAX
    }

    /// Whether the lane is poison, or may be.
    pub fn is_poison(self) -> bool {
        matches!(self.kind, Kind::Poison | Kind::MaybePoison)
    }

    /// Whether the lane is poison or partly `undef`, so that it need not even be one value.
    pub fn is_indeterminate(self) -> bool {
        self.is_poison() || self.kind == Kind::Undef
    }

    /// Whether the lane must be a NaN, though not a particular one.
    pub fn is_any_nan(self) -> bool {
        matches!(self.kind, Kind::Nan(_))
    }

    /// Whether a correct build may have the low bits of `actual` here.
    pub fn admits(self, width: Width, actual: u128) -> bool {
        let has_known_bits = actual & self.known_mask(width) == self.known_bits();
        let Kind::Nan(scalar) = self.kind else { return has_known_bits };
        has_known_bits && Float::new(scalar, actual).is_some_and(Float::is_nan)
    }
}

impl From<Element> for Lane {
    fn from(element: Element) -> Self {
        match element {
            Element::Bits(bits) => Self::exact(bits),
            Element::Undef => Self::UNDEF,
            Element::Poison => Self::POISON,
        }
    }
}

//! The types of SSA values.
//!
//! Every value is a flat row of scalar *lanes*: one for a scalar, several for a vector, and for a
//! struct or an array those of its members in turn. That lets most code treat all of them alike.

use std::fmt;

use crate::{Aggregate, Float, Layout};

/// The number of bits in an integer, from 1 to 128.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Width(u8);

impl Width {
    /// 128 bits.
    pub const MAX: Self = Self(128);

    /// The width, if it is from 1 to 128.
    pub(crate) const fn new(bits: u32) -> Option<Self> {
        match bits {
            1..=128 => Some(Self(bits as u8)),
            _ => None,
        }
    }

    /// The nearest width that exists.
    pub fn clamped(bits: u32) -> Self {
        Self(bits.clamp(1, 128) as u8)
    }

    /// The number of bits.
    pub const fn bits(self) -> u32 {
        self.0 as u32
    }

    /// All ones: the largest unsigned value.
    pub const fn mask(self) -> u128 {
        u128::MAX >> (128 - self.0)
    }

    /// The top bit alone: the smallest signed value.
    pub const fn sign_bit(self) -> u128 {
        1 << (self.0 - 1)
    }

    /// Reads the low bits of `bits` as a two's complement number.
    pub const fn signed(self, bits: u128) -> i128 {
        let unused = 128 - self.0;
        ((bits << unused) as i128) >> unused
    }
}

/// The type of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    /// `iN`.
    Int(Width),
    /// IEEE binary32.
    Float,
    /// IEEE binary64.
    Double,
    /// A 32-bit pointer.
    Ptr,
    /// IEEE binary16.
    Half,
    /// The upper half of a `float`.
    BFloat,
    /// IEEE binary128.
    Fp128,
}

impl Scalar {
    /// `i1`.
    pub const I1: Self = Self::Int(Width(1));
    /// `i8`.
    pub const I8: Self = Self::Int(Width(8));
    /// `i16`.
    pub const I16: Self = Self::Int(Width(16));
    /// `i32`.
    pub const I32: Self = Self::Int(Width(32));
    /// `i64`.
    pub const I64: Self = Self::Int(Width(64));
    /// `i128`.
    pub const I128: Self = Self::Int(Width(128));

    /// How many bits a value has.
    pub const fn width(self) -> Width {
        match self {
            Self::Int(width) => width,
            Self::Float | Self::Ptr => Width(32),
            Self::Double => Width(64),
            Self::Half | Self::BFloat => Width(16),
            Self::Fp128 => Width(128),
        }
    }

    /// Whether this is `iN`.
    pub const fn is_int(self) -> bool {
        matches!(self, Self::Int(_))
    }

    /// Whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        self.fraction_bits() > 0
    }

    /// How many bits stand below the exponent; none unless this is a floating-point type.
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::BFloat => 7,
            Self::Half => 10,
            Self::Float => 23,
            Self::Double => 52,
            Self::Fp128 => 112,
            Self::Int(_) | Self::Ptr => 0,
        }
    }

    /// The bits of a floating-point type's infinity, which are also the mask of its exponent.
    pub const fn infinity(self) -> u128 {
        self.width().sign_bit() - (1 << self.fraction_bits())
    }

    /// The `double` that is nearest to `bits`, if this is a floating-point type.
    #[inline]
    pub fn float_value(self, bits: u128) -> Option<f64> {
        Float::new(self, bits).map(Float::to_f64)
    }

    /// The bits of the nearest number to `value`, for a floating-point type.
    #[inline]
    pub fn float_bits(self, value: f64) -> u128 {
        Float::from_f64(self, value).bits()
    }
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// One lane.
    Scalar(Scalar),
    /// `<N x T>`, with 1 to 64 lanes.
    Vector(u8, Scalar),
    /// A struct or an array.
    Aggregate(Aggregate),
}

impl Type {
    /// The most lanes that a vector may have.
    pub(crate) const MAX_LANES: u8 = 64;
    /// `i1`.
    pub const I1: Self = Self::Scalar(Scalar::I1);
    /// `i8`.
    pub const I8: Self = Self::Scalar(Scalar::I8);
    /// `i16`.
    pub const I16: Self = Self::Scalar(Scalar::I16);
    /// `i32`.
    pub const I32: Self = Self::Scalar(Scalar::I32);
    /// `i64`.
    pub const I64: Self = Self::Scalar(Scalar::I64);
    /// `i128`.
    pub const I128: Self = Self::Scalar(Scalar::I128);
    /// `float`.
    pub const FLOAT: Self = Self::Scalar(Scalar::Float);
    /// `double`.
    pub const DOUBLE: Self = Self::Scalar(Scalar::Double);
    /// `ptr`.
    pub const PTR: Self = Self::Scalar(Scalar::Ptr);

    /// The integer type of the nearest width that exists.
    pub fn int(bits: u32) -> Self {
        Self::Scalar(Scalar::Int(Width::clamped(bits)))
    }

    /// `{A, B}`, as the overflow intrinsics and `cmpxchg` return it.
    pub fn pair(first: Scalar, second: Scalar) -> Self {
        Layout::structure([first.into(), second.into()], false).value_type().unwrap_or(Self::Void)
    }

    /// How many lanes a value has.
    pub const fn lane_count(self) -> usize {
        match self {
            Self::Void => 0,
            Self::Scalar(_) => 1,
            Self::Vector(count, _) => count as usize,
            Self::Aggregate(aggregate) => aggregate.lanes().len(),
        }
    }

    /// The type of a lane. Only an aggregate's lanes differ. One that is not there answers `i1`.
    pub const fn lane(self, index: usize) -> Scalar {
        match self {
            Self::Scalar(lane) | Self::Vector(_, lane) => lane,
            Self::Aggregate(aggregate) if index < self.lane_count() => aggregate.lanes()[index],
            Self::Void | Self::Aggregate(_) => Scalar::I1,
        }
    }

    /// The type of each lane in turn.
    pub fn lanes(self) -> impl ExactSizeIterator<Item = Scalar> + Clone {
        (0..self.lane_count()).map(move |index| self.lane(index))
    }

    /// The type of the first lane.
    pub const fn element(self) -> Scalar {
        self.lane(0)
    }

    /// The width of the first lane.
    pub const fn width(self) -> Width {
        self.element().width()
    }

    /// The sum of the lanes' widths.
    pub fn total_bits(self) -> u32 {
        self.lanes().map(|lane| lane.width().bits()).sum()
    }

    /// A vector of as many lanes of `element`, or `element` itself if this is no vector.
    pub const fn with_element(self, element: Scalar) -> Self {
        match self {
            Self::Vector(count, _) => Self::Vector(count, element),
            Self::Void | Self::Scalar(_) | Self::Aggregate(_) => Self::Scalar(element),
        }
    }

    /// Whether this is a single lane that is not in a vector or an array.
    pub const fn is_scalar(self) -> bool {
        matches!(self, Self::Scalar(_))
    }

    /// Whether this is `<N x T>`.
    pub const fn is_vector(self) -> bool {
        matches!(self, Self::Vector(..))
    }

    /// Whether this is a struct or an array.
    pub const fn is_aggregate(self) -> bool {
        matches!(self, Self::Aggregate(_))
    }

    /// Whether this is a pointer or a vector of pointers.
    pub const fn is_pointer(self) -> bool {
        matches!(self, Self::Scalar(Scalar::Ptr) | Self::Vector(_, Scalar::Ptr))
    }

    /// Whether this is an integer or a vector of integers.
    pub const fn is_int(self) -> bool {
        (self.is_scalar() || self.is_vector()) && self.element().is_int()
    }

    /// Whether this is a floating-point number or a vector of them.
    pub const fn is_float(self) -> bool {
        (self.is_scalar() || self.is_vector()) && self.element().is_float()
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{}", width.0),
            Self::Float => f.write_str("float"),
            Self::Double => f.write_str("double"),
            Self::Ptr => f.write_str("ptr"),
            Self::Half => f.write_str("half"),
            Self::BFloat => f.write_str("bfloat"),
            Self::Fp128 => f.write_str("fp128"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::Vector(count, lane) => write!(f, "<{count} x {lane}>"),
            Self::Aggregate(aggregate) => aggregate.layout().fmt(f),
        }
    }
}

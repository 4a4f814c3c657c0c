//! The types of SSA values.
//!
//! Every value is a flat row of scalar *lanes*: one for a scalar, several for a vector, a pair or
//! an array. That keeps `Type` `Copy`, and lets most code treat all of them alike. Nested types
//! exist only in memory, as a [`Layout`](crate::Layout).

use std::fmt;

/// The number of bits in an integer, from 1 to 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Width(u8);

impl Width {
    /// The width, if it is from 1 to 64.
    pub(crate) const fn new(bits: u32) -> Option<Self> {
        match bits {
            1..=64 => Some(Self(bits as u8)),
            _ => None,
        }
    }

    /// The nearest width that exists.
    pub fn clamped(bits: u32) -> Self {
        Self(bits.clamp(1, 64) as u8)
    }

    /// The number of bits.
    pub const fn bits(self) -> u32 {
        self.0 as u32
    }

    /// All ones: the largest unsigned value.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.0)
    }

    /// The top bit alone: the smallest signed value.
    pub const fn sign_bit(self) -> u64 {
        1 << (self.0 - 1)
    }

    /// Reads the low bits of `bits` as a two's complement number.
    pub const fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.0;
        ((bits << unused) as i64) >> unused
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

    /// How many bits a value has.
    pub const fn width(self) -> Width {
        match self {
            Self::Int(width) => width,
            Self::Float | Self::Ptr => Width(32),
            Self::Double => Width(64),
        }
    }

    /// Whether this is `iN`.
    pub const fn is_int(self) -> bool {
        match self {
            Self::Int(_) => true,
            Self::Float | Self::Double | Self::Ptr => false,
        }
    }

    /// Whether this is `float` or `double`.
    pub const fn is_float(self) -> bool {
        match self {
            Self::Float | Self::Double => true,
            Self::Int(_) | Self::Ptr => false,
        }
    }

    /// The number that `bits` stands for, if this is a floating-point type.
    pub fn float_value(self, bits: u64) -> Option<f64> {
        match self {
            Self::Float => Some(f32::from_bits(bits as u32).into()),
            Self::Double => Some(f64::from_bits(bits)),
            Self::Int(_) | Self::Ptr => None,
        }
    }

    /// The bits of `value`, rounded if this is `float`.
    pub fn float_bits(self, value: f64) -> u64 {
        match self {
            Self::Float => (value as f32).to_bits().into(),
            Self::Int(_) | Self::Double | Self::Ptr => value.to_bits(),
        }
    }
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// No value.
    Void,
    /// One lane.
    Scalar(Scalar),
    /// `<N x T>`, with 1 to 64 numbers.
    Vector(u8, Scalar),
    /// `{A, B}`: what the overflow intrinsics and rustc's scalar pairs return.
    Pair(Scalar, Scalar),
    /// `[N x T]`: how clang passes a small struct.
    Array(u8, Scalar),
}

impl Type {
    /// The most lanes that a value may have.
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

    /// How many lanes a value has.
    pub const fn lane_count(self) -> usize {
        match self {
            Self::Void => 0,
            Self::Scalar(_) => 1,
            Self::Pair(..) => 2,
            Self::Vector(count, _) | Self::Array(count, _) => count as usize,
        }
    }

    /// The type of a lane. Only a pair's lanes differ; `void` answers `i1`.
    pub const fn lane(self, index: usize) -> Scalar {
        match self {
            Self::Void => Scalar::I1,
            Self::Pair(_, second) if index > 0 => second,
            Self::Scalar(lane)
            | Self::Vector(_, lane)
            | Self::Array(_, lane)
            | Self::Pair(lane, _) => lane,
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
            Self::Void | Self::Scalar(_) | Self::Pair(..) | Self::Array(..) => {
                Self::Scalar(element)
            }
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

    /// Whether this is a pair or an array.
    pub const fn is_aggregate(self) -> bool {
        match self {
            Self::Pair(..) | Self::Array(..) => true,
            Self::Void | Self::Scalar(_) | Self::Vector(..) => false,
        }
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
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::Vector(count, lane) => write!(f, "<{count} x {lane}>"),
            Self::Pair(first, second) => write!(f, "{{ {first}, {second} }}"),
            Self::Array(count, lane) => write!(f, "[{count} x {lane}]"),
        }
    }
}

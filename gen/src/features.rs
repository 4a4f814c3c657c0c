//! The parts of the IR, and the kinds of input, that can be switched off.

use strum::{Display, EnumString, VariantArray, VariantNames};

/// Something that programs or inputs may use.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantArray, VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Feature {
    /// `float` and `double`.
    Floats,
    /// Vectors.
    Vectors,
    /// Vectors of `float` or `double`.
    FloatVectors,
    /// Vectors as arguments and results of declared functions.
    VectorCalls,
    /// Integers other than `i1`, `i8`, `i16`, `i32` and `i64`.
    OddWidths,
    /// Integers of over 32 bits.
    WideIntegers,
    /// Pointers, globals, allocas, loads and stores.
    Memory,
    /// Calls to declared and to defined functions.
    Calls,
    /// The `llvm.*` functions.
    Intrinsics,
    /// Integer division and remainder.
    Division,
    /// More than one block.
    Branches,
    /// `switch`.
    Switches,
    /// Loops.
    Loops,
    /// `nsw`, `exact`, `inbounds`, `nnan` and the like.
    PoisonFlags,
    /// `undef`, `poison` and `freeze`.
    Undef,
    /// `noundef`, `range`, `nsz`, `sspstrong`, `fastcc` and the like.
    Attributes,
    /// Inputs on which a floating-point value is subnormal.
    Subnormals,
    /// Inputs on which a floating-point value is a signalling NaN.
    SignallingNans,
}

impl Feature {
    /// Every feature.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    /// The features without which this one means nothing.
    fn prerequisites(self) -> &'static [Self] {
        match self {
            Self::FloatVectors => &[Self::Floats, Self::Vectors],
            Self::VectorCalls => &[Self::Vectors, Self::Calls],
            Self::Switches | Self::Loops => &[Self::Branches],
            Self::Subnormals | Self::SignallingNans => &[Self::Floats],
            Self::Floats
            | Self::Vectors
            | Self::OddWidths
            | Self::WideIntegers
            | Self::Memory
            | Self::Calls
            | Self::Intrinsics
            | Self::Division
            | Self::Branches
            | Self::PoisonFlags
            | Self::Attributes
            | Self::Undef => &[],
        }
    }
}

/// A set of features. The default is all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Features(u32);

impl Features {
    /// Every feature.
    pub const ALL: Self = Self((1 << Feature::ALL.len()) - 1);
    /// One block of `i1`, `i8`, `i16` and `i32` arithmetic.
    pub const NONE: Self = Self(0);

    /// Whether a feature is on.
    pub fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }

    /// These features, that one, and those that it needs.
    pub fn with(self, feature: Feature) -> Self {
        let added = feature.prerequisites().iter().chain([&feature]);
        Self(added.fold(self.0, |set, &feature| set | 1 << feature as u32))
    }

    /// These features, less that one and those that need it.
    pub fn without(self, feature: Feature) -> Self {
        let removed = Feature::ALL
            .iter()
            .filter(|other| **other == feature || other.prerequisites().contains(&feature));
        Self(removed.fold(self.0, |set, &feature| set & !(1 << feature as u32)))
    }
}

impl Default for Features {
    fn default() -> Self {
        Self::ALL
    }
}

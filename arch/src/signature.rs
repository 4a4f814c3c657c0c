//! The types of arguments and results, as far as the AAPCS tells them apart.

/// Who defines the bits of a register above a narrow integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Extension {
    /// Nobody: they are junk.
    #[default]
    None,
    /// The sender clears them.
    Zero,
    /// The sender fills them with the sign bit.
    Sign,
}

/// The type of an argument or a result, as far as the AAPCS cares.
///
/// Values are bit patterns in a `u128`; lane 0 of a vector is in the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An integer or a pointer: one word up to 32 bits, two words up to 64.
    Int {
        /// The width, from 1 to 64.
        bits: u8,
        /// What fills the rest of its words.
        extension: Extension,
    },
    /// An IEEE 754 single.
    Float,
    /// An IEEE 754 double.
    Double,
    /// A 64-bit NEON vector.
    Vector64,
    /// A 128-bit NEON vector.
    Vector128,
}

impl Type {
    /// A 32-bit integer or a pointer.
    pub const I32: Self = Self::int(32, Extension::None);
    /// A 64-bit integer.
    pub const I64: Self = Self::int(64, Extension::None);

    /// An integer of `bits` bits.
    pub const fn int(bits: u8, extension: Extension) -> Self {
        Self::Int { bits, extension }
    }

    /// How many 32-bit words carry a value of this type.
    pub const fn words(self) -> usize {
        match self {
            Self::Int { bits: ..=32, .. } | Self::Float => 1,
            Self::Int { .. } | Self::Double | Self::Vector64 => 2,
            Self::Vector128 => 4,
        }
    }

    /// Whether an integer has a width that it may have.
    pub fn is_valid(self) -> bool {
        !matches!(self, Self::Int { bits: 0 | 65.., .. })
    }

    /// Fills the bits above `value` as a sender must, or else from `junk`.
    pub fn widen(self, value: u128, junk: u128) -> u128 {
        let Self::Int { bits, extension } = self else {
            return value;
        };
        let upper = u128::MAX << bits;
        let fill = match extension {
            Extension::None => junk,
            Extension::Sign if value >> (bits - 1) & 1 == 1 => u128::MAX,
            Extension::Sign | Extension::Zero => 0,
        };
        value & !upper | fill & upper
    }
}

/// The arguments and the result of a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Every argument that is passed, including those in the place of a `...`.
    pub parameters: Vec<Type>,
    /// The result, if there is one.
    pub result: Option<Type>,
    /// A variadic function uses core registers only, even under hard float.
    pub variadic: bool,
}

impl Signature {
    /// A signature that is not variadic.
    pub fn new(parameters: impl Into<Vec<Type>>, result: Option<Type>) -> Self {
        Self { parameters: parameters.into(), result, variadic: false }
    }
}

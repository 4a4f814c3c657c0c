//! The types of arguments and results, as far as the AAPCS tells them apart.

use std::ops::Range;

use crate::FloatAbi;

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
/// Values are bit patterns in a `u128`. A vector is the integer with the same bytes in memory, so
/// its lane 0 is lowest if the target is little-endian, and else highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An integer or a pointer: one word up to 32 bits, two up to 64, and else four.
    Int {
        /// The width, from 1 to 128.
        bits: u8,
        /// What fills the rest of its words.
        extension: Extension,
    },
    /// A float of 16 bits, in the low half of a word.
    Half,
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
            Self::Int { bits: ..=32, .. } | Self::Half | Self::Float => 1,
            Self::Int { bits: ..=64, .. } | Self::Double | Self::Vector64 => 2,
            Self::Int { .. } | Self::Vector128 => 4,
        }
    }

    /// Whether it is a candidate for the floating-point registers.
    pub fn uses_vfp(self, abi: FloatAbi) -> bool {
        abi == FloatAbi::Hard && !matches!(self, Self::Int { .. })
    }

    /// Whether an integer has a width that it may have.
    pub fn is_valid(self) -> bool {
        !matches!(self, Self::Int { bits: 0 | 129.., .. })
    }

    /// Fills the bits above `value` as a sender must, or else from `junk`.
    pub fn widen(self, value: u128, junk: u128) -> u128 {
        let (bits, extension) = match self {
            Self::Int { bits, extension } => (bits, extension),
            Self::Half => (16, Extension::None),
            Self::Float | Self::Double | Self::Vector64 | Self::Vector128 => return value,
        };
        let upper = u128::MAX.unbounded_shl(bits.into());
        let fill = match extension {
            Extension::None => junk,
            Extension::Sign if value >> (bits - 1) & 1 == 1 => u128::MAX,
            Extension::Sign | Extension::Zero => 0,
        };
        value & !upper | fill & upper
    }
}

/// A struct or an array among the arguments. Its members are parameters in a row, all of one type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Composite {
    /// Their indices.
    pub members: Range<usize>,
    /// Whether it starts at a multiple of 8, although its members may be single words.
    pub is_double_aligned: bool,
}

/// The arguments and the result of a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Every argument that is passed, including those in the place of a `...`.
    pub parameters: Vec<Type>,
    /// Which of them belong together, in order.
    pub composites: Vec<Composite>,
    /// The result, or its first member, if there is one.
    pub result: Option<Type>,
    /// How many more members of that type the result has, in the registers that follow.
    pub further_results: usize,
    /// Whether it uses core registers only, even under hard float, as a variadic function does.
    pub is_base_standard: bool,
}

impl Signature {
    /// A signature of scalars, in the target's variant of the standard.
    pub fn new(parameters: impl Into<Vec<Type>>, result: Option<Type>) -> Self {
        Self { parameters: parameters.into(), result, ..Self::default() }
    }

    /// Whether its types and composites are such as may be, and its result fits the registers.
    pub fn is_valid(&self, abi: FloatAbi) -> bool {
        let starts = self.composites.iter().map(|it| it.members.start).skip(1);
        let is_uniform = |it: &Composite| {
            self.parameters.get(it.members.clone()).is_some_and(|members| {
                !members.is_empty() && members.iter().all(|&ty| ty == members[0])
            })
        };
        let result_fits = |ty: Type| {
            let count = self.further_results.saturating_add(1);
            count <= 4 && (count * ty.words() <= 4 || ty.uses_vfp(self.variant(abi)))
        };
        self.parameters.iter().chain(&self.result).all(|ty| ty.is_valid())
            && self.composites.iter().all(is_uniform)
            && self.composites.iter().zip(starts).all(|(it, next)| it.members.end <= next)
            && self.result.is_none_or(result_fits)
    }

    /// The variant of the standard that it follows on a target with this one.
    pub fn variant(&self, abi: FloatAbi) -> FloatAbi {
        if self.is_base_standard { FloatAbi::Soft } else { abi }
    }
}

//! The parts of the IR, and the kinds of input, that can be switched off.

use std::str::FromStr;

use foldcheck_ir::{CDialect, Family, Type};
use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::constructs::{Construct, Exclusions, NameError};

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
    /// Those of 64 bits too.
    ShortVectorCalls,
    /// Integers other than `i1`, `i8`, `i16`, `i32` and `i64`.
    OddWidths,
    /// Integers of over 32 bits.
    WideIntegers,
    /// Pointers, globals, allocas, loads and stores.
    Memory,
    /// `volatile` accesses.
    Volatile,
    /// Volatile accesses to fixed addresses.
    Devices,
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
    /// Signed return addresses and branch target identification.
    BranchProtection,
    /// The AAPCS's chain of frame records.
    FrameChains,
    /// Functions that must not load from their own code.
    ExecuteOnly,
    /// Inputs on which a floating-point value is subnormal.
    Subnormals,
    /// Inputs on which a floating-point value is a signalling NaN.
    SignallingNans,
    /// In C: vectors, attributes and builtins. Without it, programs are plain C11.
    GnuExtensions,
    /// All that follows. The built-in compiler takes none of it.
    Extensions,
    /// Integers of over 64 bits.
    #[strum(serialize = "i128")]
    I128,
    /// `half`.
    Half,
    /// `bfloat`.
    Bfloat,
    /// `fp128`.
    #[strum(serialize = "fp128")]
    Fp128,
    /// Structs and arrays as values, arguments and results.
    Aggregates,
    /// Vectors of pointers.
    PointerVectors,
    /// Calls through pointers, and the addresses of functions.
    IndirectCalls,
    /// Variadic definitions.
    Variadics,
    /// `byval` parameters.
    Byval,
    /// `sret` parameters.
    Sret,
    /// `returned` parameters.
    Returned,
    /// `musttail` calls.
    Musttail,
    /// The calling convention `arm_aapcscc`.
    ArmAapcscc,
    /// Functions that call themselves.
    Recursion,
    /// Allocas of variable size or in any block, `stacksave` and `stackrestore`.
    DynamicAllocas,
    /// `returnaddress` and `frameaddress`.
    FrameAddresses,
    /// Atomic accesses and fences.
    Atomics,
    /// `fma`, `sqrt`, the roundings, `minnum`, `is.fpclass`, float reductions and their kin.
    Math,
    /// Fixed-point multiplication.
    FixedPoint,
    /// Masked accesses, `get.active.lane.mask` and `ptrmask`.
    Masks,
    /// The intrinsics of NEON, with its structured loads and stores.
    Neon,
    /// The intrinsics of MVE.
    Mve,
    /// Those on floats.
    MveFloats,
    /// The intrinsics of the DSP extension.
    Dsp,
    /// Those that ARMv6 added, on the bytes and halfwords of a word.
    Simd32,
    /// `llvm.arm.dmb`, `dsb`, `isb` and `hint`.
    Barriers,
    /// Inline assembly.
    InlineAsm,
    /// `thread_local` globals.
    ThreadLocals,
    /// Loops over arrays, as vectorizers want them and as they leave them.
    ArrayLoops,
    /// Long bodies, switches and branches, large frames, and deep loop nests.
    LargeFunctions,
    /// Among those, branches over a megabyte.
    MegabyteBranches,
    /// Functions that resemble and call each other.
    SimilarFunctions,
    /// The arithmetic of signal processing and cryptography, without intrinsics of the target.
    DspIdioms,
    /// The intrinsics of ARMv8 for CRC, AES and SHA.
    Crypto,
}

impl Feature {
    /// Every feature.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

    /// Those that [`Feature::Extensions`] stands for.
    pub fn extensions() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(|it| it.prerequisites().contains(&Self::Extensions))
    }

    pub(crate) fn of_family(family: Family) -> Self {
        match family {
            Family::Basic => Self::Intrinsics,
            Family::Math => Self::Math,
            Family::FixedPoint => Self::FixedPoint,
            Family::Masks => Self::Masks,
        }
    }

    /// The features without which this one means nothing.
    fn prerequisites(self) -> &'static [Self] {
        match self {
            Self::FloatVectors => &[Self::Floats, Self::Vectors],
            Self::VectorCalls => &[Self::Vectors, Self::Calls],
            Self::ShortVectorCalls => &[Self::Vectors, Self::Calls, Self::VectorCalls],
            Self::BranchProtection | Self::FrameChains | Self::ExecuteOnly => &[Self::Attributes],
            Self::Volatile => &[Self::Memory],
            Self::Devices => &[Self::Memory, Self::Volatile],
            Self::Switches | Self::Loops => &[Self::Branches],
            Self::Subnormals | Self::SignallingNans => &[Self::Floats],
            Self::I128 => &[Self::Extensions, Self::WideIntegers],
            Self::Half => &[Self::Extensions, Self::Floats],
            Self::Bfloat => &[Self::Extensions, Self::Floats],
            Self::Fp128 => &[Self::Extensions, Self::Floats],
            Self::Aggregates => &[Self::Extensions],
            Self::PointerVectors => &[Self::Extensions, Self::Memory, Self::Vectors],
            Self::IndirectCalls => &[Self::Extensions, Self::Calls, Self::Memory],
            Self::Variadics => &[Self::Extensions, Self::Calls, Self::Memory, Self::Intrinsics],
            Self::Byval => &[Self::Extensions, Self::Calls, Self::Memory],
            Self::Sret => &[Self::Extensions, Self::Calls, Self::Memory],
            Self::Returned => &[Self::Extensions, Self::Calls],
            Self::Musttail => &[Self::Extensions, Self::Calls],
            Self::ArmAapcscc => &[Self::Extensions, Self::Calls, Self::Floats],
            Self::Recursion => &[Self::Extensions, Self::Calls, Self::Branches],
            Self::DynamicAllocas => &[Self::Extensions, Self::Memory, Self::Intrinsics],
            Self::FrameAddresses => &[Self::Extensions, Self::Memory, Self::Intrinsics],
            Self::Atomics => &[Self::Extensions, Self::Memory],
            Self::Math => &[Self::Extensions, Self::Floats, Self::Intrinsics],
            Self::FixedPoint => &[Self::Extensions, Self::Intrinsics],
            Self::Masks => &[Self::Extensions, Self::Memory, Self::Vectors, Self::Intrinsics],
            Self::Neon => &[Self::Extensions, Self::Memory, Self::Vectors, Self::Intrinsics],
            Self::Mve => &[Self::Extensions, Self::Vectors, Self::Intrinsics],
            Self::MveFloats => &[
                Self::Extensions,
                Self::Vectors,
                Self::Intrinsics,
                Self::Mve,
                Self::Floats,
                Self::FloatVectors,
            ],
            Self::Dsp => &[Self::Extensions, Self::Intrinsics],
            Self::Simd32 => &[Self::Extensions, Self::Intrinsics, Self::Dsp],
            Self::ArrayLoops => &[Self::Extensions, Self::Memory, Self::Branches, Self::Loops],
            Self::Barriers => &[Self::Extensions, Self::Memory, Self::Intrinsics],
            Self::InlineAsm | Self::DspIdioms => &[Self::Extensions],
            Self::LargeFunctions => &[Self::Extensions, Self::Branches],
            Self::MegabyteBranches => &[Self::LargeFunctions, Self::InlineAsm],
            Self::SimilarFunctions => &[Self::Extensions, Self::Calls],
            Self::Crypto => {
                &[Self::Extensions, Self::Vectors, Self::Intrinsics, Self::WideIntegers]
            }
            Self::ThreadLocals => &[Self::Extensions, Self::Memory],
            Self::Extensions
            | Self::Floats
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
            | Self::GnuExtensions
            | Self::Undef => &[],
        }
    }
}

/// What a user may switch on or off by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A whole feature.
    Feature(Feature),
    /// One operation or type.
    Construct(Construct),
}

impl From<Feature> for Part {
    fn from(feature: Feature) -> Self {
        Self::Feature(feature)
    }
}

impl FromStr for Part {
    type Err = NameError;

    fn from_str(name: &str) -> Result<Self, NameError> {
        match name {
            "br" => Ok(Feature::Branches.into()),
            "switch" => Ok(Feature::Switches.into()),
            _ => name.parse().map(Self::Feature).or_else(|_| name.parse().map(Self::Construct)),
        }
    }
}

/// A set of features, less single operations and types. The default has everything.
///
/// ```
/// use foldcheck_gen::{Features, Part, seeded_program};
///
/// let features = Features::ALL.without("add.i1".parse::<Part>()?);
/// assert!(!seeded_program(1, 0, features).to_string().contains("add i1 "));
/// # Ok::<(), foldcheck_gen::NameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Features {
    set: u64,
    pub(crate) exclusions: Exclusions,
    /// Whether programs are to be written as C.
    pub(crate) is_for_c: bool,
}

impl Features {
    /// Every feature.
    pub const ALL: Self = Self { set: (1 << Feature::ALL.len()) - 1, ..Self::NONE };
    /// One block of `i1`, `i8`, `i16` and `i32` arithmetic.
    pub const NONE: Self = Self { set: 0, exclusions: Exclusions::NONE, is_for_c: false };

    /// [`Features::NONE`] and these. A construct brings its feature without that feature's other
    /// members, unless the feature is named too.
    pub fn only(parts: &[Part]) -> Result<Self, NameError> {
        let mut features = Self::NONE.with(Feature::GnuExtensions);
        for &part in parts {
            let feature = match part {
                Part::Feature(feature) => feature,
                Part::Construct(it) => it.feature().ok_or(NameError::NotAlone(it))?,
            };
            features = features.with(feature);
            if feature == Feature::Extensions {
                features = Feature::extensions().fold(features, Self::with);
            }
            if feature == Feature::VectorCalls {
                features = features.with(Feature::ShortVectorCalls);
            }
            if !parts.contains(&feature.into()) {
                let members = Construct::all().filter(|it| it.feature() == Some(feature));
                let unnamed = members.filter(|&it| !parts.contains(&Part::Construct(it)));
                unnamed.for_each(|it| features.exclusions.add(it));
            }
        }
        Ok(features)
    }

    /// Those that C has, for programs that are to be written as C.
    pub fn for_c(self) -> Self {
        use Feature::*;
        let kept = [
            Aggregates,
            Recursion,
            IndirectCalls,
            ArrayLoops,
            LargeFunctions,
            SimilarFunctions,
            DspIdioms,
        ];
        let extensions = Feature::extensions().filter(|it| !kept.contains(it));
        let gnu =
            [Vectors, Volatile, IndirectCalls].into_iter().filter(|_| !self.has(GnuExtensions));
        let left_out = [OddWidths, Undef].into_iter().chain(extensions).chain(gnu);
        Self { is_for_c: true, ..left_out.fold(self, Self::without) }
    }

    /// The C that programs are written in.
    pub fn c_dialect(&self) -> CDialect {
        if self.has(Feature::GnuExtensions) { CDialect::Gnu } else { CDialect::Standard }
    }

    /// Whether a feature is on.
    pub fn has(&self, feature: Feature) -> bool {
        self.set >> feature as u32 & 1 == 1
    }

    /// Whether a value may have a type of plain integers or `float`s.
    pub(crate) fn allows_type(&self, ty: Type) -> bool {
        let needs = [
            (Feature::Floats, ty.is_float()),
            (Feature::FloatVectors, ty.is_float() && ty.is_vector()),
            (Feature::WideIntegers, ty.is_int() && ty.width().bits() > 32),
        ];
        !self.exclusions.has_type(ty)
            && needs.iter().all(|&(it, is_needed)| !is_needed || self.has(it))
    }

    /// These features, that one, and those that it needs.
    pub fn with(self, feature: Feature) -> Self {
        let added = feature.prerequisites().iter().chain([&feature]);
        Self { set: added.fold(self.set, |set, &feature| set | 1 << feature as u32), ..self }
    }

    /// These features, less that part and the features that need it.
    pub fn without(mut self, part: impl Into<Part>) -> Self {
        match part.into() {
            Part::Feature(feature) => self.switch_off(feature),
            Part::Construct(construct) => {
                self.exclusions.add(construct);
                for (feature, types) in [
                    (Feature::Floats, &[Type::FLOAT, Type::DOUBLE][..]),
                    (Feature::WideIntegers, &[Type::I64]),
                    (Feature::Memory, &[Type::PTR]),
                ] {
                    if types.iter().all(|&ty| self.exclusions.has_type(ty)) {
                        self.switch_off(feature);
                    }
                }
            }
        }
        self
    }

    fn switch_off(&mut self, feature: Feature) {
        let removed = Feature::ALL
            .iter()
            .filter(|other| **other == feature || other.prerequisites().contains(&feature));
        self.set = removed.fold(self.set, |set, &feature| set & !(1 << feature as u32));
    }
}

impl Default for Features {
    fn default() -> Self {
        Self::ALL
    }
}

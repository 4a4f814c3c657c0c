//! The intrinsics that read or change memory, the frame or the processor's state.

use crate::{Align, Scalar, Type};

/// An operation whose operands are those of its intrinsic, less any that its variant holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stateful {
    /// `llvm.va_start`.
    VaStart,
    /// `llvm.va_end`.
    VaEnd,
    /// `llvm.va_copy`.
    VaCopy,
    /// The instruction `va_arg`.
    VaArg,
    /// `llvm.stacksave`.
    StackSave,
    /// `llvm.stackrestore`.
    StackRestore,
    /// `llvm.returnaddress`, at depth 0.
    ReturnAddress,
    /// `llvm.frameaddress`, at depth 0.
    FrameAddress,
    /// `llvm.masked.load` of a pointer, or `llvm.masked.gather` of a vector of them. The mask and
    /// the lanes that pass through follow.
    MaskedLoad(Align),
    /// `llvm.masked.store` or `llvm.masked.scatter`: the value, where it goes, and the mask.
    MaskedStore(Align),
    /// `llvm.arm.neon.vld*` or `vst*`: the pointer, and then any vectors.
    Structured(Structured),
    /// A barrier or a hint, with its option.
    Barrier(Barrier, u8),
}

/// An instruction that only orders or waits, which one thread cannot see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant is the `llvm.arm.*` of its name")]
pub enum Barrier {
    Dmb,
    Dsb,
    Isb,
    /// Only `nop`, `yield` and `sev`: the others wait for an event that never comes.
    Hint,
}

impl Barrier {
    /// Each, with its name after `llvm.`.
    pub const ALL: [(Self, &str); 4] = [
        (Self::Dmb, "arm.dmb"),
        (Self::Dsb, "arm.dsb"),
        (Self::Isb, "arm.isb"),
        (Self::Hint, "arm.hint"),
    ];
}

/// How the lanes of a NEON access lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arrangement {
    /// `vld2`: lane 0 of each vector, then lane 1 of each, and so on.
    Interleaved,
    /// `vld1x2`: one vector after the other.
    Consecutive,
    /// `vld2lane`: only this lane of each vector.
    Lane(u8),
    /// `vld2dup`: one element for each vector, which fills it.
    Duplicated,
}

/// A structured load or store of NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Structured {
    /// Whether it stores.
    pub is_store: bool,
    /// How many vectors, from 1 to 4.
    pub count: u8,
    /// How their lanes lie.
    pub arrangement: Arrangement,
    /// The alignment of the pointer.
    pub align: Align,
}

impl Structured {
    /// The access that a name such as `vld2lane` stands for, of lane 0 and without alignment.
    pub(crate) fn named(name: &str) -> Option<Self> {
        use Arrangement::*;
        let forms =
            [Interleaved, Consecutive, Lane(0), Duplicated].into_iter().flat_map(|arrangement| {
                (1..=4).flat_map(move |count| {
                    [false, true].map(|is_store| Self {
                        is_store,
                        count,
                        arrangement,
                        align: Align::BYTE,
                    })
                })
            });
        forms.filter(|form| form.exists()).find(|form| form.name() == name)
    }

    /// Whether LLVM has an intrinsic for it.
    pub fn exists(self) -> bool {
        let least = if self.arrangement == Arrangement::Interleaved { 1 } else { 2 };
        (least..=4).contains(&self.count)
            && !(self.is_store && self.arrangement == Arrangement::Duplicated)
    }

    pub(crate) fn name(self) -> String {
        let (verb, count) = (if self.is_store { "vst" } else { "vld" }, self.count);
        match self.arrangement {
            Arrangement::Interleaved => format!("{verb}{count}"),
            Arrangement::Consecutive => format!("{verb}1x{count}"),
            Arrangement::Lane(_) => format!("{verb}{count}lane"),
            Arrangement::Duplicated => format!("{verb}{count}dup"),
        }
    }

    /// Whether vectors follow the pointer.
    pub fn takes_vectors(self) -> bool {
        self.is_store || matches!(self.arrangement, Arrangement::Lane(_))
    }

    /// What it gives, for vectors of this type.
    pub fn result_type(self, vector: Type) -> Type {
        match self.count {
            _ if self.is_store => Type::Void,
            1 => vector,
            count => {
                let fields = std::iter::repeat_n(vector.into(), count.into());
                crate::Layout::structure(fields, false).value_type().unwrap_or(Type::Void)
            }
        }
    }

    /// The type of its vectors, given those of its operands and its result.
    pub fn vector_type(operands: impl IntoIterator<Item = Type>, result: Type) -> Type {
        operands.into_iter().nth(1).or(result.member(0).map(|it| it.ty)).unwrap_or(result)
    }

    /// How many bytes it touches.
    pub fn size(self, vector: Type) -> u32 {
        u32::from(self.count)
            * match self.arrangement {
                Arrangement::Interleaved | Arrangement::Consecutive => vector.store_size(),
                Arrangement::Lane(_) | Arrangement::Duplicated => vector.width().bits() / 8,
            }
    }

    fn fits(self, operands: &[Type], result: Type) -> bool {
        let vector = Self::vector_type(operands.iter().copied(), result);
        let vectors =
            std::iter::repeat_n(vector, if self.takes_vectors() { self.count.into() } else { 0 });
        self.exists()
            && vector.is_vector()
            && matches!((vector.total_bits(), vector.width().bits()), (64 | 128, 8 | 16 | 32 | 64))
            && !matches!(self.arrangement, Arrangement::Lane(lane) if usize::from(lane) >= vector.lane_count())
            && operands.iter().copied().eq([Type::PTR].into_iter().chain(vectors))
            && result == self.result_type(vector)
    }
}

impl Stateful {
    /// Every [name](crate::Op::name) that one can have.
    pub const NAMES: [&str; 16] = [
        "va_start",
        "va_end",
        "va_copy",
        "va_arg",
        "stacksave",
        "stackrestore",
        "returnaddress",
        "frameaddress",
        "masked.load",
        "masked.store",
        "arm.neon.vld",
        "arm.neon.vst",
        "arm.dmb",
        "arm.dsb",
        "arm.isb",
        "arm.hint",
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::VaStart => "va_start",
            Self::VaEnd => "va_end",
            Self::VaCopy => "va_copy",
            Self::VaArg => "va_arg",
            Self::StackSave => "stacksave",
            Self::StackRestore => "stackrestore",
            Self::ReturnAddress => "returnaddress",
            Self::FrameAddress => "frameaddress",
            Self::MaskedLoad(_) => "masked.load",
            Self::MaskedStore(_) => "masked.store",
            Self::Structured(Structured { is_store: false, .. }) => "arm.neon.vld",
            Self::Structured(Structured { is_store: true, .. }) => "arm.neon.vst",
            Self::Barrier(barrier, _) => Barrier::ALL[barrier as usize].1,
        }
    }

    /// Whether it takes operands of these types, and gives that one.
    pub(crate) fn fits(self, operands: &[Type], result: Type) -> bool {
        let is_masked = |value: Type, pointer: Type, mask: Type| {
            value.is_vector()
                && value.width().bits().is_multiple_of(8)
                && [Type::PTR, value.with_element(Scalar::Ptr)].contains(&pointer)
                && mask == value.with_element(Scalar::I1)
        };
        match self {
            Self::VaStart | Self::VaEnd | Self::StackRestore => {
                (operands, result) == (&[Type::PTR], Type::Void)
            }
            Self::VaCopy => (operands, result) == (&[Type::PTR; 2], Type::Void),
            Self::VaArg => {
                operands == [Type::PTR]
                    && matches!(result, Type::I32 | Type::I64 | Type::DOUBLE | Type::PTR)
            }
            Self::StackSave | Self::ReturnAddress | Self::FrameAddress => {
                operands.is_empty() && result == Type::PTR
            }
            Self::MaskedLoad(_) => {
                matches!(*operands, [pointer, mask, others] if others == result && is_masked(result, pointer, mask))
            }
            Self::MaskedStore(_) => {
                result == Type::Void
                    && matches!(*operands, [value, pointer, mask] if is_masked(value, pointer, mask))
            }
            Self::Structured(access) => access.fits(operands, result),
            Self::Barrier(..) => operands.is_empty() && result == Type::Void,
        }
    }
}

//! How an access must be aligned, by the Arm ARM's table "Alignment requirements of load/store
//! instructions".

use strum::Display;

use super::{Encoding, Instruction, bit, field, pattern::decode};
use crate::{Architecture, Target};

/// What an instruction's lowest address must be a multiple of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Alignment {
    /// The number of bytes: 1 if any address will do.
    pub bytes: u32,
    /// The rule that asks for it.
    pub reason: AlignmentReason,
}

/// A rule of alignment. Its text is a clause, to follow "because".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
pub enum AlignmentReason {
    /// No rule applies.
    #[strum(to_string = "any address will do")]
    Unrestricted,
    /// `ldm`, `stm`, `push` and `pop`.
    #[strum(to_string = "transfers of multiple registers must be aligned")]
    Multiple,
    /// `ldrd` and `strd`.
    #[strum(to_string = "doubleword transfers must be aligned")]
    Doubleword,
    /// `vldr`, `vstr`, `vldm` and `vstm`.
    #[strum(to_string = "floating-point loads and stores must be aligned")]
    FloatingPoint,
    /// MVE's loads and stores.
    #[strum(to_string = "MVE's loads and stores must be aligned to their elements")]
    Mve,
    /// `ldrex`, `strex`, `lda`, `stl` and `swp`, in all their sizes.
    #[strum(to_string = "exclusive, acquire, release and swap accesses must be aligned")]
    Synchronization,
    /// `ldr pc`.
    #[strum(to_string = "a load into pc must be aligned")]
    LoadToPc,
    /// The `:128` of `vld1.8 {d0, d1}, [r0:128]`.
    #[strum(to_string = "the instruction's alignment hint says so")]
    Hint,
    /// The architecture has no misaligned access.
    #[strum(to_string = "this CPU has no misaligned access")]
    Architecture,
    /// The code was compiled with [strict alignment](Target::strict_alignment).
    #[strum(to_string = "strict alignment was asked for")]
    Strict,
}

impl Instruction {
    /// The alignment of the first and lowest access of an instruction that accesses memory.
    ///
    /// `size` is that access's size in bytes. It counts only for single core registers and MVE.
    #[inline]
    pub fn alignment(self, target: Target, size: u32) -> Alignment {
        use AlignmentReason::*;
        let fixed = |bytes, reason| Alignment { bytes, reason };
        let ordinary = |bytes: u32| {
            if !target.architecture.has_misaligned_access() {
                fixed(bytes.max(1), Architecture)
            } else if target.strict_alignment {
                fixed(bytes.max(1), Strict)
            } else {
                fixed(1, Unrestricted)
            }
        };
        match self.encoding() {
            Encoding::Arm(bits) => decode!(bits, {
                "xxxx 01xx x0x1 xxxx 1111" => fixed(4, LoadToPc),
                "xxxx 01xx" => ordinary(size),
                "xxxx 100x" => fixed(4, Multiple),
                "xxxx 000x xxx0 xxxx xxxx xxxx 11x1" => {
                    fixed(doubleword(target.architecture), Doubleword)
                },
                "xxxx 0001 x00x xxxx xxxx xxxx 1001" => fixed(4, Synchronization),
                "xxxx 0001 101x xxxx xxxx xxxx 1001" => fixed(8, Synchronization),
                "xxxx 0001 111x xxxx xxxx xxxx 1001" => fixed(2, Synchronization),
                _ => ordinary(size),
            }),
            Encoding::Thumb16(bits) => decode!(bits, {
                "1100" | "1011 x10x" => fixed(4, Multiple),
                _ => ordinary(size),
            }),
            Encoding::Thumb32(bits) => decode!(bits, {
                "1111 1000 x101 xxxx 1111" => fixed(4, LoadToPc),
                // Single registers, and then tbb and tbh.
                "1111" | "1110 1000 1101 xxxx xxxx xxxx 000x" => ordinary(size),
                "1110 100x x0xx" => fixed(4, Multiple),
                "1110 1000 010x" => fixed(4, Synchronization),
                "1110 1000 110x" => fixed(1 << field(bits, 4, 2), Synchronization),
                "1110 100x x1xx" => fixed(4, Doubleword),
                _ => ordinary(size),
            }),
            Encoding::Coprocessor(bits) => decode!(bits, {
                "xxxx 110x xxxx xxxx xxxx 101x" => fixed(4, FloatingPoint),
                "xxxx 1101 xx0x xxxx xxxx 1001" => fixed(2, FloatingPoint),
                "111x 110x xxxx xxxx xxxx 111x" => fixed(size.min(4), Mve),
                "1111 0100" => match element_size_and_hint(bits) {
                    (_, Some(hint)) => fixed(hint, Hint),
                    (element, None) => ordinary(element),
                },
                _ => fixed(1, Unrestricted),
            }),
        }
    }
}

/// ARMv6 can be set to want 8 as ARMv5 does, but strict alignment does not say that it is.
#[inline]
fn doubleword(architecture: Architecture) -> u32 {
    if matches!(architecture, Architecture::V4t | Architecture::V5te) { 8 } else { 4 }
}

/// Both in bytes, for `vld1` to `vld4` and `vst1` to `vst4`.
fn element_size_and_hint(bits: u32) -> (u32, Option<u32>) {
    let (size, align) = (field(bits, 6, 2), field(bits, 4, 2));
    if !bit(bits, 23) {
        return (1 << size, (align != 0).then_some(4 << align));
    }
    let (lane_size, elements) = (field(bits, 10, 2), field(bits, 8, 2) + 1);
    let is_all_lanes = lane_size == 3;
    let element = 1 << if is_all_lanes { size.min(2) } else { lane_size };
    let hint = match (elements, element) {
        (3, _) => None,
        // Four words have a choice of two hints.
        (4, 4) if is_all_lanes => bit(bits, 4).then_some(2 << size),
        (4, 4) => (align != 0).then_some(4 << align),
        _ => bit(bits, 4).then_some(elements * element),
    };
    (element, hint)
}

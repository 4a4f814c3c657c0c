//! What an instruction does with sp.

use super::{Encoding, Instruction, bit, field, pattern::decode};

const SP: u32 = 13;

/// How an instruction changes sp, if its condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StackEffect {
    /// It leaves sp alone.
    None,
    /// It never raises sp: `push`, `sub sp, sp, #8`.
    Lowers,
    /// It never lowers sp: `pop`, `add sp, sp, #8`.
    Raises,
    /// It may write anything to sp: `mov sp, r7`, `add sp, r4`.
    Sets,
}

impl Instruction {
    /// How it changes sp. In doubt that is [`StackEffect::Sets`].
    pub fn stack_effect(self) -> StackEffect {
        self.sp_use().effect
    }

    /// Whether what it does is the same wherever in memory the stack lies, given a word-aligned sp.
    ///
    /// That is so if it does not name sp, pushes, pops, adds a multiple of 4 to sp, or accesses
    /// `[sp, #offset]` with an offset that is aligned and not negative. In doubt it is false.
    pub fn uses_sp_plainly(self) -> bool {
        self.sp_use().is_plain
    }

    fn sp_use(self) -> SpUse {
        match self.encoding() {
            Encoding::Arm(bits) => arm(bits),
            Encoding::Thumb16(bits) => thumb16(bits),
            Encoding::Thumb32(bits) => thumb32(bits),
            Encoding::Coprocessor(bits) => coprocessor(bits),
        }
    }
}

#[derive(Clone, Copy)]
struct SpUse {
    effect: StackEffect,
    is_plain: bool,
}

impl SpUse {
    const PLAIN: Self = Self { effect: StackEffect::None, is_plain: true };
    const READ: Self = Self { effect: StackEffect::None, is_plain: false };
    const WRITTEN: Self = Self { effect: StackEffect::Sets, is_plain: false };

    fn new(is_written: bool, is_read: bool) -> Self {
        match (is_written, is_read) {
            (true, _) => Self::WRITTEN,
            (false, true) => Self::READ,
            (false, false) => Self::PLAIN,
        }
    }

    fn moved(is_up: bool, is_plain: bool) -> Self {
        Self { effect: if is_up { StackEffect::Raises } else { StackEffect::Lowers }, is_plain }
    }
}

fn is_sp(bits: u32, lowest: u32) -> bool {
    field(bits, lowest, 4) == SP
}

/// An instruction whose registers are in the fields that start at these bits.
fn registers(bits: u32, written: &[u32], read: &[u32]) -> SpUse {
    let any = |fields: &[u32]| fields.iter().any(|&lowest| is_sp(bits, lowest));
    SpUse::new(any(written), any(read))
}

/// `add sp, sp, #amount` or its `sub`. Bit 20 copies something of sp to the flags.
fn adjustment(bits: u32, is_add: bool, amount: u32) -> SpUse {
    if amount.cast_signed() < 0 {
        return SpUse::WRITTEN;
    }
    SpUse::moved(is_add, amount.is_multiple_of(4) && !bit(bits, 20))
}

#[derive(Clone, Copy)]
enum Offset {
    /// A number of bytes, and the size of the access, of which it should be a multiple.
    Immediate { bytes: u32, size: u32 },
    /// The register in the lowest four bits.
    Register,
    /// The length of a list of registers.
    List,
}

/// A load or store whose base register is in bits 16 to 19.
#[derive(Clone, Copy)]
struct Transfer {
    is_load: bool,
    data_is_sp: bool,
    offset: Offset,
    /// The offset applies before the access.
    is_pre_indexed: bool,
    /// The offset is added.
    is_up: bool,
    writes_back: bool,
}

impl Transfer {
    /// Most encodings have their P, U, W and L bits in the same places.
    fn new(bits: u32, data_is_sp: bool, offset: Offset) -> Self {
        Self {
            is_load: bit(bits, 20),
            data_is_sp,
            offset,
            is_pre_indexed: bit(bits, 24),
            is_up: bit(bits, 23),
            writes_back: bit(bits, 21),
        }
    }

    /// ARM's post-indexed forms write back whatever their W bit says.
    fn arm(bits: u32, data_is_sp: bool, offset: Offset) -> Self {
        Self { writes_back: bit(bits, 21) || !bit(bits, 24), ..Self::new(bits, data_is_sp, offset) }
    }

    fn sp_use(self, bits: u32) -> SpUse {
        if self.is_load && self.data_is_sp {
            return SpUse::WRITTEN;
        }
        if !is_sp(bits, 16) {
            let index_is_sp = matches!(self.offset, Offset::Register) && is_sp(bits, 0);
            return SpUse::new(false, self.data_is_sp || index_is_sp);
        }
        let is_push = !self.is_load && self.is_pre_indexed && !self.is_up;
        let is_pop = self.is_load && !self.is_pre_indexed && self.is_up;
        let is_push_or_pop = (is_push || is_pop) && !self.data_is_sp;
        match (self.offset, self.writes_back) {
            (Offset::Register, true) => SpUse::WRITTEN,
            (Offset::Register | Offset::List, false) => SpUse::READ,
            (Offset::List, true) => SpUse::moved(self.is_up, is_push_or_pop),
            (Offset::Immediate { bytes, size }, true) => {
                SpUse::moved(self.is_up, is_push_or_pop && size == 4 && bytes.is_multiple_of(4))
            }
            (Offset::Immediate { bytes, size }, false) => {
                let is_slot = (self.is_up || bytes == 0) && bytes.is_multiple_of(size);
                SpUse::new(false, !is_slot || self.data_is_sp)
            }
        }
    }
}

/// `ldm` and `stm`, in either set.
fn multiple(bits: u32) -> SpUse {
    Transfer::new(bits, bit(bits, SP), Offset::List).sp_use(bits)
}

fn arm(bits: u32) -> SpUse {
    let immediate = field(bits, 0, 8).rotate_right(2 * field(bits, 8, 4));
    let single = |offset| Transfer::arm(bits, is_sp(bits, 12), offset).sp_use(bits);
    let split_offset = |size| match bit(bits, 22) {
        true => Offset::Immediate { bytes: field(bits, 8, 4) << 4 | field(bits, 0, 4), size },
        false => Offset::Register,
    };
    let pair_has_sp = |lowest| field(bits, lowest, 4) | 1 == SP;
    decode!(bits, {
        // srs, rfe, and a cps that changes mode
        "1111 100x" | "1111 0001 0000 xx1x" => SpUse::WRITTEN,
        // The preloads
        "1111 010x" => registers(bits, &[], &[16]),
        "1111 011x" => registers(bits, &[], &[16, 0]),
        // The other unconditional ones; b, bl; svc; udf
        "1111" | "xxxx 101x" | "xxxx 1111" | "xxxx 0111 1111 xxxx xxxx xxxx 1111" => SpUse::PLAIN,
        "xxxx 100x" => multiple(bits),
        "xxxx 010x" => {
            let size = if bit(bits, 22) { 1 } else { 4 };
            single(Offset::Immediate { bytes: field(bits, 0, 12), size })
        },
        "xxxx 011x xxxx xxxx xxxx xxxx xxx0" => single(Offset::Register),
        // The multiplies into 64 bits
        "xxxx 0000 1xxx xxxx xxxx xxxx 1001" | "xxxx 0000 0100 xxxx xxxx xxxx 1001"
        | "xxxx 0001 0100 xxxx xxxx xxxx 1xx0" | "xxxx 0111 0100" => {
            registers(bits, &[16, 12], &[8, 0])
        },
        // The other multiplies, the divisions and usad8
        "xxxx 0000 0xxx xxxx xxxx xxxx 1001" | "xxxx 0001 0xx0 xxxx xxxx xxxx 1xx0"
        | "xxxx 0111 0xxx" | "xxxx 0111 1000" => registers(bits, &[16], &[12, 8, 0]),
        // The bit fields and saturations
        "xxxx 0111 1xxx" | "xxxx 0110 1x1x xxxx xxxx xxxx xx01"
        | "xxxx 0110 1x10 xxxx xxxx xxxx 0011" => registers(bits, &[12], &[0]),
        // ldrexd, strexd
        "xxxx 0001 1011 xxxx xxxx xxxx 1001" => SpUse::new(pair_has_sp(12), is_sp(bits, 16)),
        "xxxx 0001 1010 xxxx xxxx xxxx 1001" => {
            SpUse::new(is_sp(bits, 12), is_sp(bits, 16) || pair_has_sp(0))
        },
        // The other media and synchronization instructions
        "xxxx 0110" | "xxxx 0001 xxxx xxxx xxxx xxxx 1001" => registers(bits, &[12], &[16, 0]),
        // ldrd, strd
        "xxxx 000x xxx0 xxxx xxxx xxxx 11x1" => {
            let transfer = Transfer::arm(bits, pair_has_sp(12), split_offset(4));
            Transfer { is_load: !bit(bits, 5), ..transfer }.sp_use(bits)
        },
        // ldrsb; ldrh, ldrsh, strh
        "xxxx 000x xxxx xxxx xxxx xxxx 1101" => single(split_offset(1)),
        "xxxx 000x xxxx xxxx xxxx xxxx 1x11" => single(split_offset(2)),
        // bkpt, hlt, hvc, smc; the hints and msr of a constant
        "xxxx 0001 0xx0 xxxx xxxx xxxx 0111" | "xxxx 0011 0x10" => SpUse::PLAIN,
        // msr
        "xxxx 0001 0x10 xxxx xxxx xxxx 0000" => registers(bits, &[], &[0]),
        // movw, movt
        "xxxx 0011 0x00" => registers(bits, &[12], &[]),
        "xxxx 0010 100x 1101 1101" => adjustment(bits, true, immediate),
        "xxxx 0010 010x 1101 1101" => adjustment(bits, false, immediate),
        // Data processing with a constant; bx, clz and the like; a shift by a register; the rest
        "xxxx 001x" => registers(bits, &[12], &[16]),
        "xxxx 0001 0xx0" => registers(bits, &[12], &[16, 0]),
        "xxxx 000x xxxx xxxx xxxx xxxx xxx1" => registers(bits, &[12], &[16, 8, 0]),
        _ => registers(bits, &[12], &[16, 0]),
    })
}

fn thumb16(bits: u32) -> SpUse {
    let (first_is_sp, second_is_sp) =
        (field(bits, 23, 1) << 3 | field(bits, 16, 3) == SP, is_sp(bits, 19));
    decode!(bits, {
        // add, mov; cmp; bx, blx
        "0100 01x0" => SpUse::new(first_is_sp, second_is_sp),
        "0100 0101" => SpUse::new(false, first_is_sp || second_is_sp),
        "0100 0111" => SpUse::new(false, second_is_sp),
        // add r0, sp, #8
        "1010 1xxx" => SpUse::READ,
        // add sp, pop; sub sp, push
        "1011 0000 0xxx" | "1011 110x" => SpUse::moved(true, true),
        "1011 0000 1xxx" | "1011 010x" => SpUse::moved(false, true),
        _ => SpUse::PLAIN,
    })
}

fn thumb32(bits: u32) -> SpUse {
    let immediate = field(bits, 26, 1) << 11 | field(bits, 12, 3) << 8 | field(bits, 0, 8);
    decode!(bits, {
        // srs, rfe
        "1110 1000 00xx" | "1110 1001 10xx" => SpUse::WRITTEN,
        "1110 100x x0xx" => multiple(bits),
        // strex; ldrex; tbb, tbh; the other exclusive, acquire and release instructions
        "1110 1000 0100" => registers(bits, &[8], &[16, 12]),
        "1110 1000 0101" => registers(bits, &[12], &[16]),
        "1110 1000 1101" => registers(bits, &[12, 8], &[16, 0]),
        "1110 1000 1100" => registers(bits, &[0], &[16, 12, 8]),
        // ldrd, strd
        "1110 100x" => {
            let offset = Offset::Immediate { bytes: 4 * field(bits, 0, 8), size: 4 };
            Transfer::new(bits, is_sp(bits, 12) || is_sp(bits, 8), offset).sp_use(bits)
        },
        "1111 100x" => thumb32_single(bits).sp_use(bits),
        // Data processing with registers; the multiplies into 32 bits; the others and the divisions
        "1110 101x" | "1111 1010" => registers(bits, &[8], &[16, 0]),
        "1111 1011 0xxx" => registers(bits, &[8], &[16, 12, 0]),
        "1111 1011 1xxx" => registers(bits, &[12, 8], &[16, 0]),
        // add, sub; addw, subw
        "1111 0x01 000x 1101 0xxx 1101" => adjustment(bits, true, expanded(immediate)),
        "1111 0x01 101x 1101 0xxx 1101" => adjustment(bits, false, expanded(immediate)),
        "1111 0x10 0000 1101 0xxx 1101" => adjustment(bits, true, immediate),
        "1111 0x10 1010 1101 0xxx 1101" => adjustment(bits, false, immediate),
        // movw, movt; other data processing with a constant
        "1111 0x10 x100 xxxx 0xxx" => registers(bits, &[8], &[]),
        "1111 0xxx xxxx xxxx 0xxx" => registers(bits, &[8], &[16]),
        // msr to msp, psp or control; a cps that changes mode
        "1111 0011 100x xxxx 10x0 xxxx 0000 100x" | "1111 0011 100x xxxx 10x0 xxxx 0001 0100"
        | "1111 0011 1010 xxxx 10x0 xxx1" => SpUse::WRITTEN,
        // Any other msr; bxj; mrs, which can read msp and psp
        "1111 0011 100x xxxx 10x0" | "1111 0011 1100 xxxx 10x0" => registers(bits, &[], &[16]),
        "1111 0011 111x xxxx 10x0" => SpUse::new(is_sp(bits, 8), field(bits, 1, 7) == 4),
        _ => SpUse::PLAIN,
    })
}

fn thumb32_single(bits: u32) -> Transfer {
    let immediate =
        |width| Offset::Immediate { bytes: field(bits, 0, width), size: 1 << field(bits, 21, 2) };
    let plain = Transfer {
        is_load: bit(bits, 20),
        data_is_sp: is_sp(bits, 12),
        offset: immediate(12),
        is_pre_indexed: true,
        is_up: true,
        writes_back: false,
    };
    decode!(bits, {
        "1111 100x 1xxx" | "1111 100x xxxx 1111" => plain,
        "1111 100x xxxx xxxx xxxx 1xxx" => Transfer {
            offset: immediate(8),
            is_pre_indexed: bit(bits, 10),
            is_up: bit(bits, 9),
            writes_back: bit(bits, 8),
            ..plain
        },
        _ => Transfer { offset: Offset::Register, ..plain },
    })
}

/// The value of one of Thumb's modified immediates.
fn expanded(immediate: u32) -> u32 {
    let byte = field(immediate, 0, 8);
    match immediate >> 8 {
        0 => byte,
        1 => byte * 0x0001_0001,
        2 => byte * 0x0100_0100,
        3 => byte * 0x0101_0101,
        _ => (byte | 0x80).rotate_right(immediate >> 7),
    }
}

fn coprocessor(bits: u32) -> SpUse {
    decode!(bits, {
        // In vld1 and the like, an index of 15 means none, and 13 means the size of the transfer.
        "1111 0100 xxxx 1101 xxxx xxxx xxxx 1111" => SpUse::READ,
        "1111 0100 xxxx 1101 xxxx xxxx xxxx 1101" => SpUse::moved(true, false),
        "1111 0100 xxxx 1101" => SpUse::WRITTEN,
        // The rest of NEON, which names no other core register
        "1111 0xxx" | "1111 11xx xxxx xxxx xxxx 1x0x" => SpUse::PLAIN,
        // Moves from and to two core registers, and one
        "xxxx 1100 0100" => registers(bits, &[], &[16, 12]),
        "xxxx 1100 0101" => registers(bits, &[16, 12], &[]),
        "xxxx 1110 xxx0 xxxx xxxx xxxx xxx1" => registers(bits, &[], &[12]),
        "xxxx 1110 xxx1 xxxx xxxx xxxx xxx1" => registers(bits, &[12], &[]),
        // vldr, vstr. Their offset is scaled, so it is aligned.
        "xxxx 1101 xx0x" => {
            let offset = Offset::Immediate { bytes: 4 * field(bits, 0, 8), size: 4 };
            Transfer::new(bits, false, offset).sp_use(bits)
        },
        "xxxx 110x" => Transfer::new(bits, false, Offset::List).sp_use(bits),
        _ => SpUse::PLAIN,
    })
}

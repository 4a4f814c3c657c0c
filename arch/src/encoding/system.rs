//! The instructions that deal with the system and not with data.

use super::pattern::decode;
use super::{Encoding, Instruction, bit, field};

/// What such an instruction does. Numbers are those of core registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemEffect {
    /// `svc`, `bkpt`, `hlt` or `wfi`.
    Request,
    /// `cpsid i` or `cpsie i`: whether interrupts are then masked.
    MaskInterrupts(bool),
    /// `mrs` from PRIMASK.
    ReadMask(usize),
    /// `msr` to PRIMASK.
    WriteMask(usize),
    /// `pac`, `pacbti` or `pacg`.
    Sign {
        /// It gets the code.
        code: usize,
        /// The pointer and the modifier.
        of: [usize; 2],
    },
    /// `aut`, `autg` or `bxaut`.
    Authenticate {
        /// It has the code.
        code: usize,
        /// The pointer and the modifier.
        of: [usize; 2],
        /// Whether it then jumps to the pointer.
        jumps: bool,
    },
}

impl Instruction {
    /// What it does with the system, if anything.
    pub fn system_effect(self) -> Option<SystemEffect> {
        use SystemEffect::*;
        let register = |lowest| field(self.bits, lowest, 4) as usize;
        let of = [register(16), register(0)];
        Some(match self.encoding() {
            Encoding::Arm(bits) => decode!(bits, {
                "cccc 1111" | "1110 0001 00x0 xxxx xxxx xxxx 0111"
                | "cccc 0011 0010 0000 1111 0000 0000 0011" => Request,
                _ => return None,
            }),
            Encoding::Thumb16(bits) => decode!(bits, {
                "1101 1111" | "1011 1110" | "1011 1010 10xx" | "1011 1111 0011 0000" => Request,
                "1011 0110 011x 0x1x" => MaskInterrupts(bit(bits, 20)),
                _ => return None,
            }),
            Encoding::Thumb32(bits) => decode!(bits, {
                "1111 0011 1010 1111 1000 0000 0000 0011" => Request,
                "1111 0011 1110 1111 1000 xxxx 0001 0000" => ReadMask(register(8)),
                "1111 0011 1000 xxxx 1000 xx00 0001 0000" => WriteMask(register(16)),
                "1111 0011 1010 1111 1000 0000 000x 1101" => Sign { code: 12, of: [14, 13] },
                "1111 0011 1010 1111 1000 0000 0010 1101" => {
                    Authenticate { code: 12, of: [14, 13], jumps: false }
                },
                "1111 1011 0110 xxxx 1111 xxxx 0000" => Sign { code: register(8), of },
                "1111 1011 0101 xxxx cccc 1111 000x" => {
                    Authenticate { code: register(12), of, jumps: bit(bits, 4) }
                },
                _ => return None,
            }),
            Encoding::Coprocessor(_) => return None,
        })
    }
}

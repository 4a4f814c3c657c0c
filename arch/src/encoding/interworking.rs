//! Which writes to pc choose between ARM and Thumb.

use super::{Encoding, Instruction, pattern::decode};
use crate::Architecture;

impl Instruction {
    /// For an instruction that has written a computed value to pc: whether bit 0 of that value
    /// selects the instruction set.
    pub fn interworks(self, architecture: Architecture) -> bool {
        let loads_do = architecture != Architecture::V4t;
        match self.encoding() {
            Encoding::Arm(bits) => decode!(bits, {
                // bx, blx, bxj
                "cccc 0001 0010 1111 1111 1111 00xx" | "1111 101x" => true,
                // ldr, ldm
                "cccc 01xx x0x1 xxxx 1111" | "cccc 100x x0x1 xxxx 1xxx" => loads_do,
                // Data processing. One that sets the flags is an exception return.
                "cccc 00xx xxx0 xxxx 1111" => architecture.includes(Architecture::V7r),
                _ => false,
            }),
            Encoding::Thumb16(bits) => decode!(bits, {
                // bx, blx
                "0100 0111" => true,
                // pop
                "1011 1101" => loads_do,
                _ => false,
            }),
            Encoding::Thumb32(bits) => decode!(bits, {
                // ldr, ldmia, ldmdb
                "1111 1000 x101 xxxx 1111" | "1110 1000 10x1 xxxx 1xxx"
                | "1110 1001 00x1 xxxx 1xxx" => true,
                // blx, bxj
                "1111 0xxx xxxx xxxx 11x0 xxxx xxxx xxx0" | "1111 0011 1100 xxxx 10x0" => true,
                _ => false,
            }),
            Encoding::Coprocessor(_) => false,
        }
    }
}

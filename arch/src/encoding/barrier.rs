//! Which instructions are barriers.

use super::pattern::decode;
use super::{Encoding, Instruction};

bitflags::bitflags! {
    /// What barriers do.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Barriers: u8 {
        /// Other processors see accesses in order: `dmb`, `dsb`, an acquire or a release.
        const ORDER = 1;
        /// Accesses complete: `dsb`.
        const COMPLETION = 2;
        /// Later instructions are fetched anew: `isb`.
        const REFETCH = 4;
    }
}

impl Barriers {
    const DSB: Self = Self::ORDER.union(Self::COMPLETION);

    /// The usual instruction for the strongest of them.
    pub fn mnemonic(self) -> &'static str {
        match (self.contains(Self::REFETCH), self.contains(Self::COMPLETION)) {
            (true, _) => "isb",
            (false, true) => "dsb",
            (false, false) => "dmb",
        }
    }
}

impl Instruction {
    /// What it does as a barrier. ARMv6 has them as operations of coprocessor 15.
    pub fn barriers(self) -> Barriers {
        match self.encoding() {
            Encoding::Arm(bits) => decode!(bits, {
                "1111 0101 0111 xxxx xxxx xxxx 0100" => Barriers::DSB,
                "1111 0101 0111 xxxx xxxx xxxx 0101" | "cccc 0001 1xxx xxxx xxxx 11x0 1001" => Barriers::ORDER,
                "1111 0101 0111 xxxx xxxx xxxx 0110" => Barriers::REFETCH,
                _ => Barriers::empty(),
            }),
            Encoding::Thumb32(bits) => decode!(bits, {
                "1111 0011 1011 xxxx 10x0 xxxx 0100" => Barriers::DSB,
                "1111 0011 1011 xxxx 10x0 xxxx 0101" | "1110 1000 110x xxxx xxxx xxxx 1xxx" => Barriers::ORDER,
                "1111 0011 1011 xxxx 10x0 xxxx 0110" => Barriers::REFETCH,
                _ => Barriers::empty(),
            }),
            Encoding::Coprocessor(bits) => decode!(bits, {
                "xxxx 1110 0000 0111 xxxx 1111 1001 1010" => Barriers::DSB,
                "xxxx 1110 0000 0111 xxxx 1111 1011 1010" => Barriers::ORDER,
                "xxxx 1110 0000 0111 xxxx 1111 1001 0101" => Barriers::REFETCH,
                _ => Barriers::empty(),
            }),
            Encoding::Thumb16(_) => Barriers::empty(),
        }
    }
}

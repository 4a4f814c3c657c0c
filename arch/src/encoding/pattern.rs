//! Bit patterns, written as in the Arm ARM and parsed at compile time.

/// A set of 32-bit words.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pattern {
    mask: u32,
    value: u32,
    not_all_ones: u32,
}

impl Pattern {
    /// Reads groups of four bits from bit 31 down. `x` is any bit, and so is each that is left off
    /// the end. The bits marked `c` are not all ones, as in ARM's condition field.
    ///
    /// It is called only in constants, so a malformed pattern fails to compile.
    pub(super) const fn new(text: &str) -> Self {
        let text = text.as_bytes();
        assert!(text.len() % 5 == 4 && text.len() < 40, "a pattern is up to eight groups of four");
        let mut pattern = Self { mask: 0, value: 0, not_all_ones: 0 };
        let mut index = 0;
        while index < text.len() {
            let bit = 1 << (31 - (index - index / 5));
            match (text[index], index % 5) {
                (b' ', 4) | (b'x', 0..4) => {}
                (b'0', 0..4) => pattern.mask |= bit,
                (b'1', 0..4) => {
                    pattern.mask |= bit;
                    pattern.value |= bit;
                }
                (b'c', 0..4) => pattern.not_all_ones |= bit,
                _ => panic!("a pattern has groups of 0, 1, x and c, with a space between"),
            }
            index += 1;
        }
        assert!(pattern.not_all_ones.count_ones() <= 4, "a pattern has at most one field of c");
        pattern
    }

    #[inline]
    pub(super) fn matches(self, bits: u32) -> bool {
        bits & self.mask == self.value && (self.not_all_ones == 0 || !bits & self.not_all_ones != 0)
    }
}

/// A `match` on bit patterns. Each costs a mask and a compare.
macro_rules! decode {
    ($bits:expr, { $($($pattern:literal)|+ => $result:expr,)+ _ => $otherwise:expr, }) => {
        match $bits {
            $(bits if $(const { $crate::encoding::pattern::Pattern::new($pattern) }.matches(bits))||+
                => $result,)+
            _ => $otherwise,
        }
    };
}
pub(super) use decode;

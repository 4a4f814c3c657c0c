//! The one part of the data layout in which ARM's targets differ.

/// The order of a value's bytes in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ByteOrder {
    /// The least significant first.
    #[default]
    Little,
    /// The most significant first. So lane 0 of a vector has the highest bits of its `bitcast`.
    Big,
}

impl ByteOrder {
    /// The `target datalayout` line.
    pub fn data_layout(self) -> String {
        let letter = if self == Self::Big { 'E' } else { 'e' };
        format!(
            "target datalayout = \"{letter}-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64\""
        )
    }

    /// The number in up to 16 bytes.
    pub fn read(self, bytes: &[u8]) -> u128 {
        let append = |value, byte: &u8| value << 8 | u128::from(*byte);
        match self {
            Self::Little => bytes.iter().rfold(0, append),
            Self::Big => bytes.iter().fold(0, append),
        }
    }

    /// Fills up to 16 bytes with as much of a number as they hold.
    pub fn write(self, value: u128, bytes: &mut [u8]) {
        bytes.copy_from_slice(&value.to_le_bytes()[..bytes.len()]);
        self.arrange(bytes);
    }

    /// Turns the parts of a value, the least significant first, into their order in memory; and back.
    pub fn arrange<T>(self, parts: &mut [T]) {
        if self == Self::Big {
            parts.reverse();
        }
    }
}

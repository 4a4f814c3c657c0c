//! The bits of a float, for people to read.

use std::num::FpCategory;

use foldcheck_ir::Scalar;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Float {
    Float,
    Double,
}

impl Float {
    pub(crate) fn of(scalar: Scalar) -> Option<Self> {
        match scalar {
            Scalar::Float => Some(Self::Float),
            Scalar::Double => Some(Self::Double),
            Scalar::Int(_) | Scalar::Ptr => None,
        }
    }

    pub(crate) fn category(self, bits: u64) -> FpCategory {
        match self {
            Self::Float => f32::from_bits(bits as u32).classify(),
            Self::Double => f64::from_bits(bits).classify(),
        }
    }

    pub(crate) fn is_signalling(self, bits: u64) -> bool {
        let quiet_bit = match self {
            Self::Float => f32::MANTISSA_DIGITS - 2,
            Self::Double => f64::MANTISSA_DIGITS - 2,
        };
        self.category(bits) == FpCategory::Nan && bits >> quiet_bit & 1 == 0
    }

    /// As in `0x1 (1e-45, subnormal)`.
    pub(crate) fn show(self, bits: u64) -> String {
        let number = match self {
            Self::Float => format!("{:?}", f32::from_bits(bits as u32)),
            Self::Double => format!("{:?}", f64::from_bits(bits)),
        };
        let meaning = match self.category(bits) {
            FpCategory::Nan if self.is_signalling(bits) => "signalling NaN".to_owned(),
            FpCategory::Nan => "quiet NaN".to_owned(),
            FpCategory::Subnormal => format!("{number}, subnormal"),
            FpCategory::Zero | FpCategory::Normal | FpCategory::Infinite => number,
        };
        format!("{bits:#x} ({meaning})")
    }
}

#[cfg(test)]
mod tests {
    use super::Float;

    #[test]
    fn a_float_is_shown_as_bits_and_as_a_number() {
        assert_eq!(Float::Float.show(0x8000_0000), "0x80000000 (-0.0)");
        assert_eq!(Float::Float.show(1), "0x1 (1e-45, subnormal)");
        assert_eq!(Float::Float.show(0x7f80_0001), "0x7f800001 (signalling NaN)");
        assert_eq!(Float::Double.show(0x7ff8 << 48), "0x7ff8000000000000 (quiet NaN)");
        assert_eq!(Float::Double.show(0x3ff8 << 48), "0x3ff8000000000000 (1.5)");
    }
}

//! The bits of a float, for people to read.

use std::num::FpCategory;

use foldcheck_ir::Scalar;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Float {
    #[serde(rename = "float")]
    Single,
    Double,
    Half,
    Bfloat,
    Fp128,
}

const SCALARS: [(Float, Scalar); 5] = [
    (Float::Single, Scalar::Float),
    (Float::Double, Scalar::Double),
    (Float::Half, Scalar::Half),
    (Float::Bfloat, Scalar::BFloat),
    (Float::Fp128, Scalar::Fp128),
];

impl Float {
    pub(crate) fn of(scalar: Scalar) -> Option<Self> {
        SCALARS.into_iter().find_map(|(float, it)| (it == scalar).then_some(float))
    }

    fn scalar(self) -> Scalar {
        SCALARS[self as usize].1
    }

    pub(crate) fn category(self, bits: u128) -> FpCategory {
        match foldcheck_ir::Float::new(self.scalar(), bits) {
            Some(it) if it.is_nan() => FpCategory::Nan,
            Some(it) if it.is_infinite() => FpCategory::Infinite,
            Some(it) if it.is_zero() => FpCategory::Zero,
            Some(it) if it.is_subnormal() => FpCategory::Subnormal,
            _ => FpCategory::Normal,
        }
    }

    pub(crate) fn is_signalling(self, bits: u128) -> bool {
        foldcheck_ir::Float::new(self.scalar(), bits).is_some_and(|it| it.is_signalling())
    }

    /// As in `0x1 (1e-45, subnormal)`.
    pub(crate) fn show(self, bits: u128) -> String {
        let value = self.scalar().float_value(bits).unwrap_or_default();
        let number = match self {
            Self::Single | Self::Half | Self::Bfloat => format!("{:?}", value as f32),
            Self::Double => format!("{value:?}"),
            Self::Fp128 => format!("about {value:?}"),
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
        assert_eq!(Float::Single.show(0x8000_0000), "0x80000000 (-0.0)");
        assert_eq!(Float::Single.show(1), "0x1 (1e-45, subnormal)");
        assert_eq!(Float::Single.show(0x7f80_0001), "0x7f800001 (signalling NaN)");
        assert_eq!(Float::Double.show(0x7ff8 << 48), "0x7ff8000000000000 (quiet NaN)");
        assert_eq!(Float::Double.show(0x3ff8 << 48), "0x3ff8000000000000 (1.5)");
    }
}

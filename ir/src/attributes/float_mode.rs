//! What a function's attributes allow its floating-point code.

use super::Attributes;
use crate::{Flags, Scalar};

/// What may become of subnormal numbers of one type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flushing {
    /// An operand may be taken for zero.
    pub inputs: bool,
    /// A result may become zero.
    pub outputs: bool,
    /// That zero may be positive though the result is negative.
    pub loses_sign: bool,
}

impl Flushing {
    /// Reads `OUTPUT,INPUT`, or one mode for both.
    pub(super) fn parse(modes: &str) -> Option<Self> {
        let (output, input) = modes.split_once(',').unwrap_or((modes, modes));
        let flushes = |mode| match mode {
            "ieee" | "" => Some(false),
            "preserve-sign" | "positive-zero" | "dynamic" => Some(true),
            _ => None,
        };
        let outputs = flushes(output)?;
        let loses_sign = outputs && output != "preserve-sign";
        Some(Self { inputs: flushes(input)?, outputs, loses_sign })
    }

    fn union(self, other: Self) -> Self {
        Self {
            inputs: self.inputs || other.inputs,
            outputs: self.outputs || other.outputs,
            loses_sign: self.loses_sign || other.loses_sign,
        }
    }
}

/// The floating-point attributes of a function. The default is IEEE 754.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatMode {
    /// `nnan`, `ninf` and `nsz`, if they hold for every value of the function.
    pub flags: Flags,
    float: Flushing,
    double: Flushing,
}

impl FloatMode {
    pub(super) fn of(attributes: &Attributes) -> Self {
        let flags = [
            ("no-nans-fp-math", Flags::NNAN),
            ("no-infs-fp-math", Flags::NINF),
            ("no-signed-zeros-fp-math", Flags::NSZ),
        ];
        let set = flags.into_iter().filter(|(key, _)| attributes.get(key) == Some("true"));
        let flushing = |key| attributes.get(key).and_then(Flushing::parse);
        let double = flushing("denormal-fp-math").unwrap_or_default();
        Self {
            flags: set.fold(Flags::NONE, |flags, (_, flag)| flags | flag),
            float: flushing("denormal-fp-math-f32").unwrap_or(double),
            double,
        }
    }

    /// What may become of subnormal numbers of this type.
    pub fn flushing(self, scalar: Scalar) -> Flushing {
        match scalar {
            Scalar::Float => self.float,
            Scalar::Double | Scalar::Half | Scalar::BFloat | Scalar::Fp128 => self.double,
            Scalar::Int(_) | Scalar::Ptr => Flushing::default(),
        }
    }

    /// This mode, with all the flushing that `other` allows too.
    pub(crate) fn with_flushing_of(self, other: Self) -> Self {
        Self {
            float: self.float.union(other.float),
            double: self.double.union(other.double),
            ..self
        }
    }
}

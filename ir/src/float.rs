//! Floating-point numbers of every type, and their IEEE 754 operations.
//!
//! `float` and `double` are computed by the host, so that the interpreter does not share LLVM's
//! constant folder. `half` and `bfloat` are computed in `double`, which has over twice their digits,
//! so that rounding again is harmless. The rest is `rustc_apfloat`'s.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float as Soft, FloatConvert, Round, Status};

use crate::{BinaryOp, Scalar, Width};

/// Evaluates `$body` with `$soft` as the software form of a floating-point type.
macro_rules! in_software {
    ($scalar:expr, $soft:ident => $body:expr) => {
        match $scalar {
            Scalar::Half => in_software!(@ Half, $soft => $body),
            Scalar::BFloat => in_software!(@ BFloat, $soft => $body),
            Scalar::Float => in_software!(@ Single, $soft => $body),
            Scalar::Fp128 => in_software!(@ Quad, $soft => $body),
            Scalar::Double | Scalar::Int(_) | Scalar::Ptr => in_software!(@ Double, $soft => $body),
        }
    };
    (@ $format:ty, $soft:ident => $body:expr) => {{
        type $soft = $format;
        $body
    }};
}

/// How a number becomes a whole one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    Down,
    Up,
    TowardZero,
    TiesAway,
    TiesToEven,
}

/// A value of a floating-point type. Of a NaN that is computed, only that it is one means anything.
#[derive(Clone, Copy, Debug)]
pub struct Float {
    scalar: Scalar,
    bits: u128,
}

impl Float {
    /// The number in the low bits of `bits`, if the type is a floating-point one.
    #[inline]
    pub fn new(scalar: Scalar, bits: u128) -> Option<Self> {
        scalar.is_float().then(|| Self { scalar, bits: bits & scalar.width().mask() })
    }

    /// The default quiet NaN of a floating-point type.
    pub(crate) fn nan(scalar: Scalar) -> Self {
        Self { scalar, bits: scalar.infinity() | scalar.infinity() >> 1 }
    }

    /// Its encoding.
    pub fn bits(self) -> u128 {
        self.bits
    }

    fn magnitude(self) -> u128 {
        self.bits & !self.scalar.width().sign_bit()
    }

    /// Whether its sign bit is set.
    pub fn is_negative(self) -> bool {
        self.bits != self.magnitude()
    }

    /// Whether it is a NaN.
    pub fn is_nan(self) -> bool {
        self.magnitude() > self.scalar.infinity()
    }

    /// Whether it is a signalling NaN.
    pub fn is_signalling(self) -> bool {
        self.is_nan() && self.bits >> (self.scalar.fraction_bits() - 1) & 1 == 0
    }

    /// Whether it is an infinity.
    pub fn is_infinite(self) -> bool {
        self.magnitude() == self.scalar.infinity()
    }

    /// Whether it is a zero.
    pub fn is_zero(self) -> bool {
        self.magnitude() == 0
    }

    /// Whether it is subnormal.
    pub fn is_subnormal(self) -> bool {
        !self.is_zero() && self.bits & self.scalar.infinity() == 0
    }

    /// Its class, as a bit of the mask of `llvm.is.fpclass`.
    pub(crate) fn class(self) -> u128 {
        if self.is_nan() {
            return if self.is_signalling() { 1 } else { 2 };
        }
        // The classes of the two signs mirror each other around the zeros.
        let size = [self.is_zero(), self.is_subnormal(), !self.is_infinite(), true];
        let from_zero = size.iter().position(|&is| is).unwrap_or(0);
        if self.is_negative() { 0x20 >> from_zero } else { 0x40 << from_zero }
    }

    /// How it compares with a number of the same type, unless one is a NaN.
    #[inline]
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        let signed = |it: Self| it.magnitude() as i128 * if it.is_negative() { -1 } else { 1 };
        (!self.is_nan() && !other.is_nan()).then(|| signed(self).cmp(&signed(other)))
    }

    /// The nearest `double`, which is exact unless this is an `fp128`.
    #[inline]
    pub(crate) fn to_f64(self) -> f64 {
        match self.scalar {
            Scalar::Float => f32::from_bits(self.bits as u32).into(),
            Scalar::Double | Scalar::Int(_) | Scalar::Ptr => f64::from_bits(self.bits as u64),
            Scalar::Half | Scalar::BFloat | Scalar::Fp128 => {
                f64::from_bits(self.convert_in_software(Scalar::Double).bits as u64)
            }
        }
    }

    #[inline]
    pub(crate) fn from_f64(scalar: Scalar, value: f64) -> Self {
        let double = Self { scalar: Scalar::Double, bits: value.to_bits().into() };
        match scalar {
            Scalar::Float => Self { scalar, bits: (value as f32).to_bits().into() },
            Scalar::Double | Scalar::Int(_) | Scalar::Ptr => double,
            Scalar::Half | Scalar::BFloat | Scalar::Fp128 => double.convert_in_software(scalar),
        }
    }

    /// The nearest number of another type.
    pub(crate) fn convert(self, to: Scalar) -> Self {
        match self.scalar == Scalar::Fp128 {
            true => self.convert_in_software(to),
            false => Self::from_f64(to, self.to_f64()),
        }
    }

    #[inline(never)]
    fn convert_in_software(self, scalar: Scalar) -> Self {
        let exact = self.quad();
        let bits = in_software!(scalar, S => FloatConvert::<S>::convert(exact, &mut false).value.to_bits());
        Self { scalar, bits }
    }

    /// Every type fits an `fp128` exactly.
    fn quad(self) -> Quad {
        in_software!(self.scalar, S => S::from_bits(self.bits).convert(&mut false).value)
    }

    /// The number nearest to an integer. It does not go through `double`, which would round twice.
    pub(crate) fn from_integer(scalar: Scalar, is_negative: bool, magnitude: u128) -> Self {
        let bits = match scalar {
            Scalar::Float => (magnitude as f32).to_bits().into(),
            Scalar::Double | Scalar::Int(_) | Scalar::Ptr => (magnitude as f64).to_bits().into(),
            Scalar::Half | Scalar::BFloat | Scalar::Fp128 => {
                in_software!(scalar, S => S::from_u128(magnitude).value.to_bits())
            }
        };
        Self { scalar, bits: if is_negative { bits | scalar.width().sign_bit() } else { bits } }
    }

    /// The integer that is nearest to it rounded towards zero, and whether it is that one.
    /// A NaN gives zero.
    pub(crate) fn to_integer(self, signed: bool, width: Width) -> (u128, bool) {
        let (magnitude, is_whole) = if self.scalar == Scalar::Fp128 {
            let whole = self.quad().abs().to_u128_r(128, Round::TowardZero, &mut false);
            (whole.value, !whole.status.contains(Status::INVALID_OP))
        } else {
            let value = self.to_f64().abs();
            (value as u128, value < 2_f64.powi(128))
        };
        let limit = match (signed, self.is_negative()) {
            (true, true) => width.sign_bit(),
            (true, false) => width.sign_bit() - 1,
            (false, true) => 0,
            (false, false) => width.mask(),
        };
        let nearest = if self.is_nan() { 0 } else { magnitude.min(limit) };
        let bits = if self.is_negative() { nearest.wrapping_neg() } else { nearest };
        (bits & width.mask(), is_whole && magnitude <= limit)
    }

    /// For an operator on floats.
    #[inline]
    pub(crate) fn arithmetic(self, op: BinaryOp, other: Self) -> Self {
        use BinaryOp::*;
        type Operator<T> = fn(T, T) -> T;
        let (on_host, in_software): (Operator<f64>, Operator<Quad>) = match op {
            FAdd => (|a, b| a + b, |a, b| (a + b).value),
            FSub => (|a, b| a - b, |a, b| (a - b).value),
            FMul => (|a, b| a * b, |a, b| (a * b).value),
            FDiv => (|a, b| a / b, |a, b| (a / b).value),
            FRem => (|a, b| a % b, |a, b| a.c_fmod(b).value),
            Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor => {
                unreachable!("an operator on integers")
            }
        };
        match self.scalar == Scalar::Fp128 {
            true => Self { bits: in_software(self.quad(), other.quad()).to_bits(), ..self },
            false => Self::from_f64(self.scalar, on_host(self.to_f64(), other.to_f64())),
        }
    }

    /// `self * factor + addend`, rounded once.
    pub(crate) fn mul_add(self, factor: Self, addend: Self) -> Self {
        let operands = [self, factor, addend];
        let bits = match self.scalar {
            Scalar::Float => {
                let [a, b, c] = operands.map(|it| f32::from_bits(it.bits as u32));
                a.mul_add(b, c).to_bits().into()
            }
            Scalar::Double | Scalar::Int(_) | Scalar::Ptr => {
                let [a, b, c] = operands.map(Self::to_f64);
                a.mul_add(b, c).to_bits().into()
            }
            Scalar::Half | Scalar::BFloat | Scalar::Fp128 => in_software!(self.scalar, S => {
                let [a, b, c] = operands.map(|it| S::from_bits(it.bits));
                a.mul_add(b, c).value.to_bits()
            }),
        };
        Self { bits, ..self }
    }

    /// `None` for an `fp128`, of which no ARM library has a square root.
    pub(crate) fn sqrt(self) -> Option<Self> {
        (self.scalar != Scalar::Fp128).then(|| Self::from_f64(self.scalar, self.to_f64().sqrt()))
    }

    pub(crate) fn round(self, rounding: Rounding) -> Self {
        let (on_host, mode): (fn(f64) -> f64, _) = match rounding {
            Rounding::Down => (f64::floor, Round::TowardNegative),
            Rounding::Up => (f64::ceil, Round::TowardPositive),
            Rounding::TowardZero => (f64::trunc, Round::TowardZero),
            Rounding::TiesAway => (f64::round, Round::NearestTiesToAway),
            Rounding::TiesToEven => (f64::round_ties_even, Round::NearestTiesToEven),
        };
        match self.scalar == Scalar::Fp128 {
            true => Self { bits: self.quad().round_to_integral(mode).value.to_bits(), ..self },
            false => Self::from_f64(self.scalar, on_host(self.to_f64())),
        }
    }
}

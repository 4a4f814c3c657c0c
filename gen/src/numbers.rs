//! Numbers that compilers and processors treat specially, for constants and inputs.

use foldcheck_ir::{Float, Rng, Scalar, Width};

/// A boundary of the type or of ARM's immediates.
pub(crate) fn integer(rng: &mut Rng, width: Width) -> u128 {
    let bit = |rng: &mut Rng| 1_u128 << rng.below(width.bits() as usize);
    let nudge = |rng: &mut Rng, bits: u128| bits.wrapping_add(rng.below(3) as u128).wrapping_sub(1);
    let byte = u128::from(rng.bits() as u8);
    let bits = match rng.below(16) {
        0 | 1 => nudge(rng, 0),
        2 | 3 => rng.below(17) as u128,
        4 => nudge(rng, width.sign_bit()),
        5 | 6 => bit(rng),
        7 => bit(rng) - 1,
        8 => {
            let edge = [7, 8, 12, 15, 16, 24, 31, 32][rng.below(8)];
            nudge(rng, 1 << edge)
        }
        // A run of ones; a rotated byte, as A32 encodes; a repeated byte, as Thumb-2 and NEON do.
        9 => (bit(rng) - 1) ^ (bit(rng) - 1),
        10 => {
            u128::from((byte as u32).rotate_right(rng.below(32) as u32))
                << (32 * rng.below(1 + width.bits() as usize / 48))
        }
        11 => {
            byte * [0x0001_0001_0001_0001, 0x0100_0100_0100_0100, 0x0101_0101_0101_0101]
                [rng.below(3)]
                * (1 << 64 | 1)
        }
        12 => byte,
        13 => bit(rng) | bit(rng),
        14 => rng.bits_for(width) >> rng.below(width.bits().max(64) as usize),
        _ => rng.bits_for(width),
    };
    let signed = match rng.below(8) {
        0 => bits.wrapping_neg(),
        1 => !bits,
        _ => bits,
    };
    signed & width.mask()
}

/// A number that a compiler could mistake for `bits`, or compute from it.
pub(crate) fn relative(rng: &mut Rng, width: Width, bits: u128) -> u128 {
    let related = match rng.below(12) {
        0..4 => bits,
        4 | 5 => bits.wrapping_add(1),
        6 | 7 => bits.wrapping_sub(1),
        8 => bits.wrapping_neg(),
        9 => !bits,
        10 => bits << 1,
        _ => bits ^ 1 << rng.below(width.bits() as usize),
    };
    related & width.mask()
}

/// A floating-point number, often a special one.
pub(crate) fn float(rng: &mut Rng, scalar: Scalar) -> u128 {
    let (infinity, width) = (scalar.infinity(), scalar.width());
    let fraction = (1 << infinity.trailing_zeros()) - 1;
    let magnitude = match rng.below(20) {
        0..4 => 0,
        4 | 5 => scalar.float_bits(1.0),
        6..9 => scalar.float_bits(rng.below(33) as f64 / 4.0),
        9 => infinity,
        10 => infinity | quiet_bit(scalar),
        11 => {
            infinity
                | [1, quiet_bit(scalar) >> 1, fraction, rng.bits_for(width) & fraction | 1]
                    [rng.below(4)]
        }
        12 => [1, fraction, fraction + 1, rng.bits_for(width) & fraction][rng.below(4)],
        13 => infinity - 1,
        14 | 15 => {
            let exponent = [7, 8, 15, 16, 23, 24, 31, 32, 53, 63, 64][rng.below(11)];
            scalar.float_bits((1_u128 << exponent) as f64) + rng.below(3) as u128 - 1
        }
        16..19 => scalar.float_bits((rng.bits() >> 40) as f64 / f64::from(1 << rng.below(25))),
        _ => rng.bits_for(width) & width.mask() >> 1,
    };
    if rng.below(5) < 2 { magnitude | scalar.width().sign_bit() } else { magnitude }
}

fn quiet_bit(scalar: Scalar) -> u128 {
    1 << (scalar.fraction_bits() - 1)
}

pub(crate) fn is_signalling_nan(scalar: Scalar, bits: u128) -> bool {
    Float::new(scalar, bits).is_some_and(Float::is_signalling)
}

pub(crate) fn is_subnormal(scalar: Scalar, bits: u128) -> bool {
    Float::new(scalar, bits).is_some_and(Float::is_subnormal)
}

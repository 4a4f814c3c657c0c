//! The steps of ciphers, hashes, checksums and long multiplication.

use foldcheck_ir::BinaryOp::{Add, And, LShr, Mul, Or, Shl, Xor};
use foldcheck_ir::{IntPredicate, Intrinsic, Value};

use super::dsp::Widths;
use crate::Feature;
use crate::builder::Builder;

fn rotated(b: &mut Builder<'_>, value: Value) -> Value {
    let (ty, bits) = (b.ty(value), b.ty(value).width().bits());
    let any = b.choices.between(1, bits - 1);
    let amount = b.choices.pick([any, any, bits / 2, bits / 4]);
    if b.has(Feature::Intrinsics) && b.choices.one_in(2) {
        let amount = b.bits(ty, amount.into());
        return b.intrinsic(Intrinsic::Fshl, &[value, value, amount]);
    }
    let (left, right) = (b.shift(Shl, value, amount), b.shift(LShr, value, bits - amount));
    b.binary(Or, left, right)
}

/// The type of a cipher's words, which may be pairs of registers.
fn words(b: &mut Builder<'_>, widths: Widths) -> [Value; 3] {
    let ty = b.choices.pick([widths.narrow, widths.narrow, widths.wide]);
    let x = b.operand(ty);
    [x, b.operand_besides(x), b.partner(x)]
}

/// As in ChaCha and SipHash.
pub(super) fn add_rotate_xor(b: &mut Builder<'_>, widths: Widths) -> Value {
    let [mut x, mut y, mut z] = words(b, widths);
    for _ in 0..b.choices.between(1, 3) {
        let sum = b.binary(Add, x, y);
        let mixed = b.binary(Xor, z, sum);
        (x, y, z) = (y, rotated(b, mixed), sum);
    }
    y
}

/// As in SHA-2 and Keccak: rotations of one word, and a boolean function of three.
pub(super) fn hash_round(b: &mut Builder<'_>, widths: Widths) -> Value {
    let [x, y, z] = words(b, widths);
    let [first, second] = [(); 2].map(|()| rotated(b, x));
    let sigma = b.binary(Xor, first, second);
    let (both, join) = (b.binary(And, x, y), b.choices.pick([Xor, Or]));
    let rest = if b.choices.one_in(2) { b.not(x) } else { b.binary(join, x, y) };
    let rest = b.binary(And, rest, z);
    let chosen = b.binary(join, both, rest);
    b.binary(Add, sigma, chosen)
}

/// Some bits of a CRC, or doublings in a binary field.
pub(super) fn shift_register(b: &mut Builder<'_>, widths: Widths) -> Value {
    let (mut value, polynomial) = (b.operand(widths.narrow), b.constant(widths.narrow));
    let (is_reflected, uses_mask) = (b.choices.one_in(2), b.choices.one_in(2));
    for _ in 0..b.choices.between(1, 3) {
        let shifted = b.shift(if is_reflected { LShr } else { Shl }, value, 1);
        let carry = if is_reflected {
            b.binary_k(And, value, 1)
        } else {
            b.shift(LShr, value, widths.bits() - 1)
        };
        value = if uses_mask {
            let mask = b.negate(carry);
            let feedback = b.binary(And, mask, polynomial);
            b.binary(Xor, shifted, feedback)
        } else {
            let (is_set, reduced) =
                (b.icmp_k(IntPredicate::Ne, carry, 0), b.binary(Xor, shifted, polynomial));
            b.select(is_set, reduced, shifted)
        };
    }
    value
}

/// A row of a long multiplication: each limb's product with a digit and a carry, as `umaal` has it.
pub(super) fn limb_product(b: &mut Builder<'_>, widths: Widths) -> Value {
    let limb = |b: &mut Builder<'_>| {
        let value = b.operand(widths.narrow);
        Widths { signed: false, ..widths }.widened(b, value)
    };
    let (factor, mut carry) = (limb(b), limb(b));
    for _ in 0..b.choices.between(1, 2) {
        let (x, digit) = (limb(b), limb(b));
        let product = b.binary(Mul, x, factor);
        let partial = b.binary(Add, product, digit);
        let total = b.binary(Add, partial, carry);
        b.resize(total, widths.narrow, false);
        carry = b.shift(LShr, total, widths.bits());
    }
    carry
}

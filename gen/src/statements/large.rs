//! Statements of real size: they outgrow the range of a branch or a literal load, the offsets into
//! a frame, or the registers. Most inputs still reach most of their blocks.

use foldcheck_ir::{Align, BinaryOp, Op, OpaqueCallee, Scalar, Type};

use super::{Applies, Build, call, control, loops};
use crate::Feature;
use crate::builder::Builder;

/// Thumb-1's branch can just skip this much.
const MAX_PADDING_PIECE: u32 = 2000;
/// A conditional branch of Thumb-2 cannot skip this much.
const MEGABYTE_PADDING: u32 = 1 << 20;

const LARGE: &[(u16, Applies, Build)] = &[
    (2, |_| true, long_body),
    (9, |b| b.config.features.has(Feature::InlineAsm), far_branches),
    (3, |b| b.config.features.has(Feature::Switches), long_switch),
    (3, |b| b.config.features.has(Feature::Memory), large_frame),
    (2, |b| b.config.features.has(Feature::Loops), loop_nest),
    (1, |_| true, heavy_pressure),
];

pub(super) fn build(b: &mut Builder<'_>) {
    b.large_statements -= 1;
    let weights =
        Vec::from_iter(LARGE.iter().map(|&(weight, applies, _)| weight * u16::from(applies(b))));
    let (.., build) = LARGE[b.choices.weighted(&weights)];
    // One poison value would spread over all that follows it.
    b.with_endless_records(|b| b.without_poison(build));
}

/// Ordinary statements, perhaps in a loop whose branch back then spans them all.
fn long_body(b: &mut Builder<'_>) {
    let size =
        b.choices.up_to(b.config.max_body_instructions, [2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 6, 25]);
    let end = b.frame.function.instruction_count() + size as usize;
    let body = |b: &mut Builder<'_>| {
        // Some statements add nothing.
        for _ in 0..size {
            if b.frame.function.instruction_count() < end {
                b.statements(1);
            }
        }
    };
    if b.has(Feature::Loops) && b.choices.one_in(2) {
        loops::loop_around(b, 2, body);
    } else {
        body(b);
    }
}

/// Branches, switches and loops with [padding] in them. It costs a compiler no time.
fn far_branches(b: &mut Builder<'_>) {
    let is_huge = b.config.features.has(Feature::MegabyteBranches) && b.choices.one_in(48);
    // Around the ranges of `cbz`, `b<cond>`, `tbb`, `vldr`, `b` and `ldr`.
    let range = b.choices.pick([128, 256, 512, 1024, 1024, 2048, 4096, 4096, 6000]);
    b.padding_bytes = if is_huge { MEGABYTE_PADDING } else { range };
    for _ in 0..4 {
        if b.padding_bytes == 0 {
            break;
        }
        match b.choices.below(4) {
            0 if b.config.features.has(Feature::Loops) => loops::counted_loop(b),
            1 if b.config.features.has(Feature::Switches) => control::switch(b),
            _ => control::branch(b),
        }
    }
    b.padding_bytes = 0;
}

/// Assembly that jumps over some bytes, with a use of a literal pool on either side.
pub(super) fn padding(b: &mut Builder<'_>) {
    let literal = |b: &mut Builder<'_>| {
        let ty = b.type_where(|ty| ty.width().bits() >= 32);
        let (x, op) = (b.operand(ty), b.total_op(ty));
        let constant = if ty.is_int() {
            let bits = b.choices.rng().wide_bits();
            b.bits(ty, bits)
        } else {
            b.constant(ty)
        };
        b.binary(op, x, constant);
    };
    literal(b);
    // A little less than the range, so that the code around it decides whether it is exceeded.
    let mut bytes = b.padding_bytes.saturating_sub(4 * b.choices.between(0, 16));
    let most = if b.padding_bytes == MEGABYTE_PADDING { bytes } else { MAX_PADDING_PIECE };
    b.padding_bytes = if b.choices.one_in(3) { b.padding_bytes.min(256) } else { 0 };
    while bytes > 0 {
        let piece = bytes.min(most);
        b.opaque(OpaqueCallee::padding(piece), Type::Void, 0);
        bytes -= piece;
    }
    literal(b);
}

/// On a few bits of a value, spread out or not, so that inputs reach the cases by chance.
fn long_switch(b: &mut Builder<'_>) {
    let arms = b.choices.between(8, b.config.max_long_switch_arms);
    let slots = (arms + b.choices.pick([0, 0, 8])).next_power_of_two();
    let any = b.operand(Type::I32);
    let step = |b: &mut Builder<'_>, op, value, bits: u32| {
        let bits = b.bits(Type::I32, bits.into());
        b.emit(Type::I32, Op::binary(op, value, bits))
    };
    let index = step(b, BinaryOp::And, any, slots - 1);
    let (mut rng, is_sparse) = (b.choices.rng(), b.choices.one_in(2));
    let factor = if is_sparse { b.choices.pick([3, 8, 257, rng.bits() as u32 | 1]) } else { 1 };
    let start = if b.choices.one_in(2) { b.integer(Type::I32) as u32 } else { 0 };
    let scaled = if is_sparse { step(b, BinaryOp::Mul, index, factor) } else { index };
    let value = if start == 0 { scaled } else { step(b, BinaryOp::Add, scaled, start) };
    let mut cases = Vec::from_iter(
        (0..slots).map(|it| u128::from(it.wrapping_mul(factor).wrapping_add(start))),
    );
    for index in 1..cases.len() {
        cases.swap(index, rng.below(index + 1));
    }
    cases.truncate(b.choices.between(arms, slots) as usize);
    control::switch_on(b, value, &cases, arms as usize);
}

/// Allocas that push each other, spills and arguments out of the reach of `sp`.
fn large_frame(b: &mut Builder<'_>) {
    let mut allocas = Vec::new();
    for _ in 0..b.choices.between(1, 3) {
        let words =
            b.choices.up_to(b.config.max_large_alloca_words, [1, 2, 4, 4, 16, 16, 32, 128, 256]);
        let words = words.saturating_sub(b.choices.between(0, 24));
        let alloca = b.padded_alloca(Align::WORD, words);
        b.frame.addresses.push(alloca);
        allocas.push(alloca);
    }
    let (ty, count) = (b.type_where(|ty| ty.element() != Scalar::I1), b.choices.between(2, 12));
    call::under_pressure(b, ty, count, |b| {
        b.statements(2);
        // Or an optimizer would shrink them.
        if b.config.features.has(Feature::Calls) {
            let args = [allocas.iter().map(|it| it.pointer).collect(), b.arguments(6)].concat();
            b.call_declared(&args, Type::Void);
        }
        allocas.iter().for_each(|&alloca| _ = b.load_at(Type::I32, alloca));
    });
}

fn loop_nest(b: &mut Builder<'_>) {
    fn nest(b: &mut Builder<'_>, depth: u32) {
        let trips = b.config.max_nested_trips;
        loops::loop_around(b, trips, |b| {
            let statements = if depth == 1 { 2 } else { b.choices.between(0, 1) };
            b.statements(statements);
            if depth > 1 {
                nest(b, depth - 1);
            }
        });
    }
    let depth = b.choices.between(3, b.config.max_loop_nest);
    // So that its statements hold no more loops.
    let outer = std::mem::replace(&mut b.statement_depth, b.config.max_statement_depth);
    nest(b, depth);
    b.statement_depth = outer;
}

/// More values of two types than any bank has registers, across branches and loops.
fn heavy_pressure(b: &mut Builder<'_>) {
    let [(first, outer), (second, inner)] = [(); 2].map(|()| {
        let ty = b.type_where(|ty| ty.total_bits() <= 128 && ty.element() != Scalar::I1);
        (ty, b.choices.between(12, b.config.max_pressure))
    });
    call::under_pressure(b, first, outer, |b| {
        call::under_pressure(b, second, inner, |b| b.statements(4));
    });
}

//! Atomic accesses, at every width and ordering.

use foldcheck_ir::{Align, Atomic, AtomicOp, AtomicOrdering, Op, RmwOp, Scalar, Type, Values};
use strum::VariantArray;

use crate::builder::Builder;

fn ordering(b: &mut Builder<'_>, fits: impl Fn(AtomicOrdering) -> bool) -> AtomicOrdering {
    b.choices
        .among(&Vec::from_iter(AtomicOrdering::VARIANTS.iter().copied().filter(|&it| fits(it))))
}

pub(super) fn access(b: &mut Builder<'_>) {
    let ty = match b.type_where(|ty| ty.is_scalar()) {
        ty if matches!(ty.total_bits(), 8 | 16 | 32 | 64 | 128) && b.choices.one_in(2) => ty,
        _ => b.style.int_near(b.choices.pick([8, 16, 32, 32, 64])).into(),
    };
    let op = match b.choices.below(12) {
        0 | 1 => AtomicOp::Load,
        2 | 3 => AtomicOp::Store,
        4 => AtomicOp::Fence,
        5..8 if ty.is_int() => {
            let failure =
                ordering(b, |it| it != AtomicOrdering::Unordered && AtomicOp::Load.takes(it));
            AtomicOp::CmpXchg { is_weak: b.choices.one_in(4), failure }
        }
        _ => {
            let ops = RmwOp::VARIANTS.iter().copied().filter(|op| op.takes(ty.element()));
            AtomicOp::Rmw(b.choices.among(&Vec::from_iter(ops)))
        }
    };
    // One with less alignment than size becomes a call to the library.
    let size = ty.store_size();
    let align = Align::new(if b.choices.one_in(12) { 1 } else { size }).unwrap_or_default();
    let atomic = Atomic {
        op,
        ordering: ordering(b, |it| op.takes(it)),
        align,
        volatile: op != AtomicOp::Fence && b.choices.one_in(8),
        is_single_thread: b.choices.one_in(8),
    };
    if op == AtomicOp::Fence {
        b.emit(
            Type::Void,
            Op::Atomic { atomic: Atomic { align: Align::BYTE, ..atomic }, args: Values::new() },
        );
        return;
    }
    let at = b.aligned_address(size, align);
    let mut args = Values::from_elem(at.pointer, 1);
    if let AtomicOp::CmpXchg { .. } = op {
        // What memory holds, or something else.
        let (old, other) = (
            b.emit(ty, Op::load(at.pointer, align)),
            b.without_poison(|b| b.operand_or_constant(ty)),
        );
        let condition = b.without_poison(|b| b.condition(Type::I1));
        args.push(b.emit(ty, Op::select(condition, old, other)));
    }
    if op != AtomicOp::Load {
        args.push(b.without_poison(|b| b.operand_or_constant(ty)));
    }
    let result = match op {
        AtomicOp::Load | AtomicOp::Rmw(_) => ty,
        AtomicOp::CmpXchg { .. } => Type::pair(ty.element(), Scalar::I1),
        AtomicOp::Store | AtomicOp::Fence => Type::Void,
    };
    let aggregate = b.emit(result, Op::Atomic { atomic, args });
    for (index, member) in (0..).zip(result.members()) {
        b.emit(member.ty, Op::ExtractValue { aggregate, index });
    }
}

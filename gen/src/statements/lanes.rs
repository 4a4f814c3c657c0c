//! What vectorizers make of loops: masked accesses, and vectors of pointers.

use foldcheck_ir::{
    Align, BinaryOp, Flags, IntPredicate, Intrinsic, Op, Scalar, Stateful, Type, Value,
};

use crate::Feature;
use crate::builder::Builder;

impl Builder<'_> {
    /// One whose lanes are whole powers of two bytes, and that fits a region.
    fn accessed_vector(&mut self) -> Type {
        let room = self.config.region_bytes;
        let fits = |ty: Type| {
            ty.is_vector()
                && matches!(ty.width().bits(), 8 | 16 | 32 | 64)
                && ty.store_size() <= room
        };
        Some(self.type_where(fits)).filter(|&ty| fits(ty)).unwrap_or(Type::Vector(4, Scalar::I32))
    }

    fn mask_for(&mut self, ty: Type) -> Value {
        let ty = ty.with_element(Scalar::I1);
        if self.choices.one_in(2) {
            return self.without_poison(|b| b.condition(ty));
        }
        // The count is at least 1.
        let args = [(7, 0), (15, 1)].map(|(most, least)| {
            let any = self.without_poison(|b| b.operand(Type::I32));
            let [most, least] = [most, least].map(|bits| self.bits(Type::I32, bits));
            let small = self.emit(Type::I32, Op::binary(BinaryOp::And, any, most));
            self.emit(Type::I32, Op::binary(BinaryOp::Add, small, least))
        });
        self.emit(ty, Op::Intrinsic { intrinsic: Intrinsic::ActiveLaneMask, args: args[..].into() })
    }

    fn masked_access(&mut self, ty: Type, pointer: Value, align: Align) {
        let (mask, value) = (self.mask_for(ty), self.operand_or_constant(ty));
        match self.choices.one_in(2) {
            true => self.stateful(ty, Stateful::MaskedLoad(align), &[pointer, mask, value]),
            false => {
                self.stateful(Type::Void, Stateful::MaskedStore(align), &[value, pointer, mask])
            }
        };
    }
}

pub(super) fn masked(b: &mut Builder<'_>) {
    let ty = b.accessed_vector();
    let at = b.address(ty.store_size(), true);
    b.masked_access(ty, at.pointer, at.align);
}

/// Pointers to some elements of a region, which are gathered, compared, or followed one by one.
pub(super) fn pointers(b: &mut Builder<'_>) {
    let ty = b.accessed_vector();
    let (element, indices) = (Type::from(ty.element()), ty.with_element(Scalar::I32));
    let region = b.region(2 * element.store_size(), true);
    let (slots, align) =
        (region.size / element.store_size(), region.align.at_offset(element.store_size()));
    let draw = |b: &mut Builder<'_>| {
        let (any, most) =
            (b.without_poison(|b| b.operand(indices)), b.bits(indices, (1 << slots.ilog2()) - 1));
        let indices = [b.emit(indices, Op::binary(BinaryOp::And, any, most))][..].into();
        let gep =
            Op::Gep { flags: Flags::NONE, layout: element.into(), base: region.pointer, indices };
        b.emit(ty.with_element(Scalar::Ptr), gep)
    };
    let vector = draw(b);
    match b.choices.below(4) {
        0 | 1 if b.config.features.has(Feature::Masks) => b.masked_access(ty, vector, align),
        2 => {
            let (predicate, other) = (b.choices.among(&IntPredicate::ALL[..6]), draw(b));
            b.emit(ty.with_element(Scalar::I1), Op::icmp(predicate, vector, other));
        }
        _ => {
            let lane = b.choices.below(ty.lane_count()) as u128;
            let index = b.bits(Type::I32, lane);
            let address = b.emit(Type::PTR, Op::ExtractElement { vector, index });
            b.emit(element, Op::load(address, align));
        }
    }
}

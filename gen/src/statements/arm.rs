//! NEON's structured accesses, barriers, and inline assembly.

use foldcheck_ir::{
    Align, Arrangement, Barrier, Op, Opaque, OpaqueCallee, Scalar, Stateful, Structured, Type,
    Value,
};

use crate::builder::Builder;

/// On `i32`, in every instruction set: the text, the constraints and the number of operands.
const ASSEMBLY: [(&str, &str, usize); 5] = [
    ("eors $0, $1", "=l,l,0,~{cc}", 2),
    ("subs $0, $1, $2", "=l,l,l,~{cc}", 2),
    ("adds $0, $1, $2\nadcs $0, $1", "=&l,l,l,~{cc}", 2),
    ("mvns r3, $1\nlsls $0, r3, #3", "=l,l,~{r3},~{cc}", 1),
    ("", "=r,0", 1),
];

impl Builder<'_> {
    pub(super) fn opaque(&mut self, callee: OpaqueCallee, ty: Type, count: usize) {
        let Some(opaque) = Opaque::new(callee, ty != Type::Void) else { return };
        let args = (0..count).map(|_| self.without_poison(|b| b.operand_or_constant(ty))).collect();
        self.emit(ty, Op::Opaque { opaque: opaque.into(), args });
    }

    /// One of `bits` bits, whose lanes every structured access takes.
    fn neon_vector(&mut self, bits: u32) -> Type {
        let lane = self.choices.pick([Scalar::I8, Scalar::I16, Scalar::I32]);
        Type::Vector((bits / lane.width().bits()) as u8, lane)
    }
}

pub(super) fn structured(b: &mut Builder<'_>) {
    let (is_store, bits) = (b.choices.one_in(2), b.choices.pick([64, 128]));
    let (mut ty, mut count) = (b.neon_vector(bits), b.choices.between(1, 4) as u8);
    let lane = b.choices.below(ty.lane_count().min(4)) as u8;
    let mut arrangement = b.choices.pick([
        Arrangement::Interleaved,
        Arrangement::Interleaved,
        Arrangement::Consecutive,
        Arrangement::Lane(lane),
        Arrangement::Duplicated,
    ]);
    if matches!(arrangement, Arrangement::Interleaved | Arrangement::Consecutive) {
        count = count.min((b.config.region_bytes / ty.store_size()).min(4) as u8);
    } else if ty == Type::Vector(16, Scalar::I8) {
        // No instruction takes one lane of such vectors.
        ty = Type::Vector(8, Scalar::I8);
    }
    if !(Structured { is_store, count, arrangement, align: Align::BYTE }).exists() {
        arrangement = Arrangement::Interleaved;
        count = 1;
    }
    let mut access = Structured { is_store, count, arrangement, align: Align::BYTE };
    let at = b.address(access.size(ty), true);
    access.align = at.align;
    let vectors = (0..if access.takes_vectors() { count } else { 0 }).map(|_| b.operand(ty));
    let args: Vec<Value> = [at.pointer].into_iter().chain(vectors).collect();
    let aggregate = b.stateful(access.result_type(ty), Stateful::Structured(access), &args);
    for (index, _) in (0..).zip(access.result_type(ty).members()) {
        b.emit(ty, Op::ExtractValue { aggregate, index });
    }
}

pub(super) fn barrier(b: &mut Builder<'_>) {
    let (barrier, option) = b.choices.pick([
        (Barrier::Dmb, 15),
        (Barrier::Dmb, 11),
        (Barrier::Dsb, 15),
        (Barrier::Isb, 15),
        (Barrier::Hint, 0),
    ]);
    super::memory::store(b);
    b.stateful(Type::Void, Stateful::Barrier(barrier, option), &[]);
    b.load(Type::I32);
}

pub(super) fn assembly(b: &mut Builder<'_>) {
    let is_barrier = b.choices.one_in(5);
    let (text, constraints, count) =
        if is_barrier { ("", "~{memory},~{r4},~{cc}", 0) } else { b.choices.pick(ASSEMBLY) };
    let has_side_effects = is_barrier || b.choices.one_in(3);
    let callee = OpaqueCallee::Assembly {
        text: text.into(),
        constraints: constraints.into(),
        has_side_effects,
    };
    b.opaque(callee, if is_barrier { Type::Void } else { Type::I32 }, count);
}

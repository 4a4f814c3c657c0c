//! Structs and arrays as values.

use foldcheck_ir::{Align, Constant, Layout, Op, Scalar, Signature, Type, Value};

use crate::Feature;
use crate::builder::Builder;

impl Builder<'_> {
    fn draw_layout(&mut self, depth: u32) -> Layout {
        let count = self.choices.between(1, 3);
        match self.choices.below(4) {
            _ if depth == 0 => self.any_type().into(),
            0 if depth < 2 => self.any_type().into(),
            1 => Layout::array(count, self.draw_layout(depth - 1)),
            choice => {
                let fields = Vec::from_iter((0..count).map(|_| self.draw_layout(depth - 1)));
                Layout::structure(fields, choice == 2 && self.choices.one_in(3))
            }
        }
    }

    /// What a front end passes a small struct as: words, or up to four floats or vectors of one type.
    pub(super) fn composite_type(&mut self, member: Type) -> Type {
        let layout = if member.is_scalar() && member.is_int() {
            Layout::array(self.choices.between(1, 6), member)
        } else {
            let count = self.choices.between(1, 4);
            let fields = Layout::structure((0..count).map(|_| member.into()), false);
            if self.choices.one_in(2) { fields } else { Layout::array(count, member) }
        };
        layout.value_type().unwrap_or(member)
    }

    fn composite_member(&mut self) -> Type {
        let ty = self.argument_type();
        if matches!(ty, Type::I64 | Type::FLOAT | Type::DOUBLE) || ty.is_vector() {
            ty
        } else {
            Type::I32
        }
    }

    /// A value of any type but a pointer, whose scalars and vectors come from `leaf`.
    pub(super) fn assemble(
        &mut self,
        ty: Type,
        leaf: &mut dyn FnMut(&mut Self, Type) -> Value,
    ) -> Value {
        if !ty.is_aggregate() {
            return leaf(self, ty);
        }
        let mut whole = self.frame.function.constant(ty, Constant::ZERO);
        for (index, member) in (0..).zip(ty.members()) {
            let element = self.assemble(member.ty, leaf);
            whole = self.emit(ty, Op::InsertValue { aggregate: whole, element, index });
        }
        whole
    }

    fn any_value(&mut self, ty: Type) -> Value {
        self.assemble(ty, &mut Self::operand_or_constant)
    }

    /// Makes most of its scalars and vectors operands for what follows.
    fn take_apart(&mut self, aggregate: Value) {
        for (index, member) in (0..).zip(self.ty(aggregate).members()) {
            if !self.choices.one_in(6) {
                let part = self.emit(member.ty, Op::ExtractValue { aggregate, index });
                self.take_apart(part);
            }
        }
    }
}

/// Builds one, sends it through a `select` or through memory, and takes it apart.
pub(super) fn members(b: &mut Builder<'_>) {
    let drawn = b.draw_layout(2).value_type().filter(|ty| ty.lane_count() <= 24);
    let ty = drawn.unwrap_or(Type::pair(Scalar::I32, Scalar::I8));
    let mut whole = b.any_value(ty);
    if b.choices.one_in(2) {
        let (condition, other) = (b.condition(Type::I1), b.any_value(ty));
        whole = b.emit(ty, Op::select(condition, whole, other));
    }
    if b.has(Feature::Memory) && b.choices.one_in(2) {
        let align = b.choices.pick([ty.align(), ty.align(), Align::BYTE]);
        let address = b.frame.function.create(Type::PTR, Op::Alloca { layout: ty.into(), align });
        b.frame.function.insts_mut(b.frame.order[0]).insert(0, address);
        b.emit(Type::Void, Op::Store { value: whole, address, align, volatile: false });
        let is_risky = b.frame.info[whole].risky;
        whole = b.emit(ty, Op::load(address, align));
        b.frame.info[whole].risky = is_risky;
    }
    b.take_apart(whole);
}

/// Takes one as a parameter, or passes some among scalars, which may leave too few registers.
pub(super) fn passed(b: &mut Builder<'_>) {
    let composite = |b: &mut Builder<'_>| {
        let member = b.composite_member();
        b.composite_type(member)
    };
    if b.frame.is_entry && b.choices.one_in(3) {
        let ty = composite(b);
        let param = b.frame.function.add_param(ty.into());
        return b.take_apart(param);
    }
    let mut args = Vec::new();
    for _ in 0..b.choices.between(1, 3) {
        args.extend(b.arguments(3));
        let ty = composite(b);
        args.push(b.any_value(ty));
    }
    args.extend(b.arguments(2));
    // With more than four words, a result would fit the registers only under hard float.
    let result = Some(composite(b)).filter(|ty| ty.total_bits() <= 128 && ty.element().is_float());
    let result = result.filter(|_| !b.config.features.is_for_c).unwrap_or(Type::I32);
    let params = Vec::from_iter(args.iter().map(|&arg| b.extended(b.ty(arg))));
    let callee = b.declare(Signature::new(params, result.into()));
    let value = b.emit(result, Op::call(callee, args.into(), false));
    b.frame.info[value].risky = false;
    b.take_apart(value);
}

//! Calls, and what else strains the calling convention and the register allocator.

use foldcheck_ir::{BinaryOp, Func, Function, Linkage, Op, Param, Scalar, Signature, Type, Value};

use crate::Feature;
use crate::builder::{Builder, Frame};

impl Builder<'_> {
    /// Whether the AAPCS says how to pass this type.
    pub(super) fn can_pass(&self, ty: Type) -> bool {
        let bits = ty.width().bits();
        match ty {
            Type::Vector(..) => {
                self.has(Feature::VectorCalls)
                    && (ty.total_bits() == 128
                        || ty.total_bits() == 64 && self.has(Feature::ShortVectorCalls))
                    && (8..=64).contains(&bits)
                    && !matches!(ty.element(), Scalar::Half | Scalar::BFloat)
                    && bits.is_power_of_two()
            }
            Type::Scalar(
                Scalar::Float | Scalar::Double | Scalar::Half | Scalar::BFloat | Scalar::Ptr,
            ) => true,
            Type::Scalar(Scalar::Int(_)) => bits <= 32 || bits == 64,
            Type::Void | Type::Scalar(Scalar::Fp128) | Type::Aggregate(_) => false,
        }
    }

    /// A type for an argument. They vary more than the program's, to mix the register classes.
    pub(super) fn argument_type(&mut self) -> Type {
        let ty = match self.choices.below(6) {
            0 => Type::I32,
            1 => self.style.widest_int().into(),
            2 if self.has(Feature::Floats) => self.choices.pick([Type::FLOAT, Type::DOUBLE]),
            3 if self.choices.one_in(2) => Type::I1,
            _ => self.any_type(),
        };
        if self.can_pass(ty) { ty } else { Type::I32 }
    }

    /// More parameters than there are registers for.
    pub(super) fn long_signature(&mut self) {
        for _ in 0..self.choices.between(5, self.config.max_long_signature) {
            let ty = self.argument_type();
            self.add_param(ty);
        }
    }

    pub(super) fn declare(&mut self, signature: Signature) -> Func {
        let mut function = Function::new(format!("ext{}", self.module.functions.len()), signature);
        self.draw_convention(&mut function);
        self.module.functions.push(function)
    }

    pub(super) fn draw_convention(&mut self, function: &mut Function) {
        if self.has(Feature::ArmAapcscc) && !self.choices.one_in(3) {
            function.attributes.add("arm_aapcscc");
        }
    }

    /// Up to so many arguments of mixed types.
    pub(super) fn arguments(&mut self, most: u32) -> Vec<Value> {
        let argument = |b: &mut Self| {
            let ty = b.argument_type();
            b.operand_or_constant(ty)
        };
        (0..self.choices.between(0, most)).map(|_| argument(self)).collect()
    }

    pub(super) fn call_declared(&mut self, args: &[Value], result: Type) -> Value {
        let params: Vec<Param> = args.iter().map(|&arg| self.extended(self.ty(arg))).collect();
        let mut signature = Signature::new(params, self.extended(result));
        // C promotes what it passes through `...`.
        let is_promoted =
            |param: &Param| matches!(param.ty, Type::I32 | Type::I64 | Type::DOUBLE | Type::PTR);
        if self.choices.one_in(8)
            && !(args.is_empty() && self.config.features.is_for_c)
            && result.lane_count() < 2
            && !result.is_vector()
            && signature.params.iter().all(is_promoted)
        {
            signature.variadic_after = Some(args.len().min(1));
        }
        let callee = self.declare(signature);
        let tail = self.choices.one_in(2) && !self.has(Feature::Memory);
        self.emit(result, Op::call(callee, args.into(), tail))
    }
}

pub(super) fn declared(b: &mut Builder<'_>) {
    let count = b.choices.up_to(b.config.max_call_args, [0, 1, 1, 2, 2, 3, 5, 7, 12]);
    let argument = |b: &mut Builder<'_>| {
        let ty = b.argument_type();
        match b.choices.below(8) {
            7 if b.has(Feature::Memory) => b.any_pointer(),
            _ if count > 3 => b
                .existing(|found| found == ty)
                .filter(|_| b.choices.one_in(2))
                .unwrap_or_else(|| b.constant(ty)),
            _ => b.operand_or_constant(ty),
        }
    };
    let args: Vec<Value> = (0..count).map(|_| argument(b)).collect();
    let result = if b.choices.one_in(3) { Type::Void } else { b.argument_type() };
    let value = b.call_declared(&args, result);
    b.frame.info[value].risky = false;
}

pub(super) fn defined(b: &mut Builder<'_>) {
    let name = format!("helper{}", b.module.functions.len());
    let caller = std::mem::replace(&mut b.frame, Frame::new(name, false));
    let count = b.choices.between(1, 2);
    b.without_poison(|b| b.statements(count));
    let callee = b.without_poison(|b| b.finish_function(caller));
    let function = &mut b.module.functions[callee];
    if b.choices.one_in(2) {
        function.attributes.add("noinline");
    }
    function.linkage = b.choices.pick([Linkage::Internal, Linkage::External]);
    let signature = function.signature().clone();
    let args = signature
        .params
        .iter()
        .map(|param| b.without_poison(|b| b.operand_or_constant(param.ty)))
        .collect();
    let tail = b.choices.one_in(2);
    b.emit(signature.result.ty, Op::call(callee, args, tail));
}

/// Many values that are all live at once, perhaps across a call.
pub(super) fn register_pressure(b: &mut Builder<'_>) {
    let ty = b.type_where(|ty| ty.lane_count() <= 4 && ty.element() != Scalar::I1);
    let most = if ty.is_float() { b.config.max_live_floats } else { b.config.max_live_integers };
    let count = b.choices.between(6, most);
    under_pressure(b, ty, count, |b| {
        if b.has(Feature::Calls) && !b.choices.one_in(4) {
            b.call_declared(&[], Type::Void);
        }
    });
}

/// Keeps `count` values of a type live across `body`.
pub(super) fn under_pressure(
    b: &mut Builder<'_>,
    ty: Type,
    count: u32,
    body: impl FnOnce(&mut Builder<'_>),
) {
    let (mut previous, mut live) = (b.operand(ty), Vec::new());
    let mut other = b.operand_besides(previous);
    let ops = if ty.is_float() {
        [BinaryOp::FAdd, BinaryOp::FSub]
    } else {
        [BinaryOp::Add, BinaryOp::Xor]
    };
    for index in 0..count as usize {
        (previous, other) = (b.emit(ty, Op::binary(ops[index % 2], previous, other)), previous);
        live.push(previous);
    }
    body(b);
    for (index, value) in live.into_iter().rev().skip(1).enumerate() {
        previous = b.emit(ty, Op::binary(ops[index / 2 % 2], previous, value));
    }
}

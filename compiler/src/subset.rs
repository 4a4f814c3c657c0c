//! The part of the IR that this compiler takes. It declines a function with anything else.

use foldcheck_ir::{Constant, Family, Function, Intrinsic, Module, Op, Passing, Scalar, Type};

/// The first thing that a function or its callees' signatures have and this compiler lacks.
pub fn lacking(module: &Module, function: &Function) -> Option<&'static str> {
    let of_value = |value| match function.as_constant(value) {
        Some(Constant::Function(_)) => Some("the address of a function"),
        _ => of_type(function.ty(value)),
    };
    let is_variadic = function.signature().variadic_after.is_some();
    (is_variadic.then_some("a variadic definition"))
        .or_else(|| of_signature(function))
        .or_else(|| function.all_ops().find_map(|(inst, op)| of_op(module, op).or(of_value(inst))))
        .or_else(|| function.uses().find_map(of_value))
}

fn of_signature(function: &Function) -> Option<&'static str> {
    function.signature().params.iter().find_map(|param| {
        matches!(param.passing, Passing::ByValue { .. }).then_some("byval").or(of_type(param.ty))
    })
}

fn of_type(ty: Type) -> Option<&'static str> {
    if ty.members().iter().any(|member| !member.ty.is_scalar()) {
        return Some("a nested aggregate");
    }
    ty.lanes().find_map(|lane| match lane {
        Scalar::Int(width) => (width.bits() > 64).then_some("an integer of over 64 bits"),
        Scalar::Ptr => ty.is_vector().then_some("a vector of pointers"),
        Scalar::Float | Scalar::Double => None,
        Scalar::Half | Scalar::BFloat | Scalar::Fp128 => Some("half, bfloat or fp128"),
    })
}

fn of_op(module: &Module, op: &Op) -> Option<&'static str> {
    match op {
        Op::Call { pointer: Some(_), .. } => Some("an indirect call"),
        Op::Call { callee, .. } => of_signature(&module.functions[*callee]),
        Op::Intrinsic { intrinsic, .. } => (intrinsic.family() != Family::Basic
            && *intrinsic != Intrinsic::FMulAdd)
            .then_some("an intrinsic of a math library, of fixed point or of masks"),
        Op::DynamicAlloca { .. } => Some("a dynamic alloca"),
        Op::Atomic { .. } => Some("an atomic instruction"),
        Op::Stateful { .. } => Some("an intrinsic on memory or on the frame"),
        Op::Opaque { .. } => Some("an ARM intrinsic or inline assembly"),
        Op::Binary { .. }
        | Op::FNeg { .. }
        | Op::ICmp { .. }
        | Op::FCmp { .. }
        | Op::Cast { .. }
        | Op::Select { .. }
        | Op::Freeze { .. }
        | Op::Phi { .. }
        | Op::Alloca { .. }
        | Op::Load { .. }
        | Op::Store { .. }
        | Op::Gep { .. }
        | Op::ExtractValue { .. }
        | Op::InsertValue { .. }
        | Op::ExtractElement { .. }
        | Op::InsertElement { .. }
        | Op::Shuffle { .. }
        | Op::Assume { .. }
        | Op::MemCopy { .. }
        | Op::MemSet { .. }
        | Op::LifetimeStart { .. }
        | Op::LifetimeEnd { .. } => None,
    }
}

//! The verifier's rules for the types and flags of one instruction.

use smallvec::SmallVec;

use crate::verify::require;
use crate::{
    CastOp, Constant, Element, Flags, Function, Intrinsic, Linkage, Module, Op, Scalar, Stateful,
    Tail, Terminator, Type, Value,
};

pub(crate) fn check(
    module: &Module,
    function: &Function,
    result: Type,
    op: &Op,
) -> Result<(), String> {
    let ty = |value: &Value| function.ty(*value);
    let is_index = |value: &Value| ty(value).is_scalar() && ty(value).is_int();
    let is_length = |value: &Value| matches!(ty(value), Type::I32 | Type::I64);
    let compares = |lhs, rhs| ty(lhs) == ty(rhs) && result == ty(lhs).with_element(Scalar::I1);
    let types = |args: &[Value]| SmallVec::<[Type; 4]>::from_iter(args.iter().map(ty));
    let fits = match op {
        Op::Binary { op, lhs, rhs, .. } => {
            let right_kind = if op.is_float() { result.is_float() } else { result.is_int() };
            right_kind && ty(lhs) == result && ty(rhs) == result
        }
        Op::FNeg { value, .. } => result.is_float() && ty(value) == result,
        Op::ICmp { lhs, rhs, .. } => {
            (ty(lhs).is_int() || ty(lhs).is_pointer()) && compares(lhs, rhs)
        }
        Op::FCmp { lhs, rhs, .. } => ty(lhs).is_float() && compares(lhs, rhs),
        Op::Cast { op, value, .. } => is_valid_cast(*op, ty(value), result),
        Op::Select { condition, if_true, if_false, .. } => {
            [Type::I1, result.with_element(Scalar::I1)].contains(&ty(condition))
                && ty(if_true) == result
                && ty(if_false) == result
        }
        Op::Freeze { value } => ty(value) == result,
        Op::Phi { incoming } => incoming.iter().all(|(_, value)| ty(value) == result),
        Op::Alloca { .. } => result == Type::PTR,
        Op::DynamicAlloca { count, .. } => result == Type::PTR && is_index(count),
        Op::Atomic { atomic, args } => {
            atomic.op.fits(&types(args), result) && atomic.op.takes(atomic.ordering)
        }
        Op::Stateful { intrinsic, args } => {
            intrinsic.fits(&types(args), result)
                && (*intrinsic != Stateful::VaStart
                    || function.signature().variadic_after.is_some())
        }
        // Only LLVM knows what they take.
        Op::Opaque { .. } => true,
        Op::Load { address, .. } => ty(address) == Type::PTR && result != Type::Void,
        Op::Store { address, .. } => ty(address) == Type::PTR && result == Type::Void,
        Op::Gep { layout, base, indices, .. } => {
            let has_its_lanes =
                |it: &Value| ty(it).is_scalar() || ty(it).with_element(Scalar::Ptr) == result;
            let operands = || indices.iter().chain([base]);
            ty(base).is_pointer()
                && result.is_pointer()
                && indices.iter().all(|index| ty(index).is_int())
                && operands().all(has_its_lanes)
                && operands().any(|it| ty(it).is_vector()) == result.is_vector()
                && function.gep_steps(layout, indices).is_some()
        }
        Op::ExtractValue { aggregate, index } => member(ty(aggregate), *index) == Some(result),
        Op::InsertValue { aggregate, element, index } => {
            ty(aggregate) == result && member(result, *index) == Some(ty(element))
        }
        Op::ExtractElement { vector, index } => {
            ty(vector).is_vector() && result == ty(vector).element().into() && is_index(index)
        }
        Op::InsertElement { vector, element, index } => {
            result.is_vector()
                && ty(vector) == result
                && ty(element) == result.element().into()
                && is_index(index)
        }
        Op::Shuffle { lhs, rhs, mask } => {
            ty(lhs).is_vector()
                && ty(lhs) == ty(rhs)
                && result == Type::Vector(mask.len() as u8, ty(lhs).element())
                && mask.iter().flatten().all(|&lane| usize::from(lane) < 2 * ty(lhs).lane_count())
        }
        Op::Call { callee, pointer, args, tail, .. } => {
            module.functions.get(*callee).is_some_and(|callee| {
                let signature = callee.signature();
                let is_open = *tail == Tail::Must || !callee.is_declaration();
                let params = if is_open { signature.fixed() } else { &signature.params };
                let takes_more =
                    signature.variadic_after.is_some() && *tail != Tail::Must && is_open;
                let declared = args.iter().take(if takes_more { params.len() } else { args.len() });
                signature.result.ty == result
                    && declared.map(ty).eq(params.iter().map(|param| param.ty))
                    && pointer.as_ref().map(ty)
                        == (callee.linkage == Linkage::Prototype).then_some(Type::PTR)
            })
        }
        Op::Intrinsic { intrinsic, args } => is_valid_intrinsic(function, *intrinsic, args, result),
        Op::Assume { condition } => ty(condition) == Type::I1 && result == Type::Void,
        Op::MemCopy { dest, source, length, .. } => {
            ty(dest) == Type::PTR
                && ty(source) == Type::PTR
                && is_length(length)
                && result == Type::Void
        }
        Op::MemSet { dest, byte, length, .. } => {
            ty(dest) == Type::PTR
                && ty(byte) == Type::I8
                && is_length(length)
                && result == Type::Void
        }
        Op::LifetimeStart { alloca } | Op::LifetimeEnd { alloca } => {
            matches!(function.op(*alloca), Some(Op::Alloca { .. })) && result == Type::Void
        }
    };
    if !fits || op.operands().any(|value| ty(&value) == Type::Void) {
        let operands: Vec<String> =
            op.operands().take(8).map(|value| ty(&value).to_string()).collect();
        return Err(format!(
            "`{}` cannot take ({}) and give {result}",
            op.name(),
            operands.join(", ")
        ));
    }
    let allowed = match op {
        Op::Binary { op, .. } => op.allowed_flags(),
        Op::Cast { op, .. } => op.allowed_flags(),
        Op::ICmp { .. } => Flags::SAMESIGN,
        Op::Gep { .. } => Flags::INBOUNDS,
        Op::FNeg { .. } | Op::FCmp { .. } => Flags::FLOAT,
        Op::Select { .. } if result.is_float() => Flags::FLOAT,
        Op::Select { .. }
        | Op::Freeze { .. }
        | Op::Phi { .. }
        | Op::Alloca { .. }
        | Op::DynamicAlloca { .. }
        | Op::Atomic { .. }
        | Op::Stateful { .. }
        | Op::Opaque { .. }
        | Op::Load { .. }
        | Op::Store { .. }
        | Op::ExtractValue { .. }
        | Op::InsertValue { .. }
        | Op::ExtractElement { .. }
        | Op::InsertElement { .. }
        | Op::Shuffle { .. }
        | Op::Call { .. }
        | Op::Intrinsic { .. }
        | Op::Assume { .. }
        | Op::MemCopy { .. }
        | Op::MemSet { .. }
        | Op::LifetimeStart { .. }
        | Op::LifetimeEnd { .. } => Flags::NONE,
    };
    require(allowed.contains(op.flags()), "this instruction cannot have that flag")
}

fn member(aggregate: Type, index: u8) -> Option<Type> {
    aggregate.member(index).map(|member| member.ty)
}

fn is_valid_cast(op: CastOp, from: Type, to: Type) -> bool {
    let same_lanes = from.with_element(to.element()) == to;
    let (narrows, widens) = (to.width() < from.width(), to.width() > from.width());
    let is_number = |ty: Type| ty.is_int() || ty.is_float();
    match op {
        CastOp::Trunc => same_lanes && from.is_int() && to.is_int() && narrows,
        CastOp::ZExt | CastOp::SExt => same_lanes && from.is_int() && to.is_int() && widens,
        CastOp::FpTrunc => same_lanes && from.is_float() && to.is_float() && narrows,
        CastOp::FpExt => same_lanes && from.is_float() && to.is_float() && widens,
        CastOp::FpToUi | CastOp::FpToSi => same_lanes && from.is_float() && to.is_int(),
        CastOp::UiToFp | CastOp::SiToFp => same_lanes && from.is_int() && to.is_float(),
        CastOp::PtrToInt => same_lanes && from.is_pointer() && to.is_int(),
        CastOp::IntToPtr => same_lanes && from.is_int() && to.is_pointer(),
        CastOp::Bitcast if from.is_pointer() => to == from,
        CastOp::Bitcast => is_number(from) && is_number(to) && from.total_bits() == to.total_bits(),
    }
}

fn is_valid_intrinsic(
    function: &Function,
    intrinsic: Intrinsic,
    args: &[Value],
    result: Type,
) -> bool {
    let Some((operands, rest)) = args.split_at_checked(intrinsic.arity()) else { return false };
    let immediate = match (rest, intrinsic.immediate()) {
        ([], None) => Some(0),
        (&[last], Some(ty)) if function.ty(last) == ty => function.as_bits(last),
        _ => None,
    };
    let types = SmallVec::<[Type; 4]>::from_iter(operands.iter().map(|&it| function.ty(it)));
    immediate.is_some_and(|immediate| intrinsic.fits(&types, immediate, result))
}

pub(crate) fn check_constant(ty: Type, constant: &Constant) -> Result<(), String> {
    let fits = ty.lanes().enumerate().all(|(index, lane)| match constant.lane(index) {
        Some(Element::Bits(bits)) => bits <= lane.width().mask(),
        Some(Element::Undef | Element::Poison) => true,
        None => false,
    });
    require(fits, "a constant does not fit its type")
}

pub(crate) fn check_terminator(function: &Function, terminator: &Terminator) -> Result<(), String> {
    let ty = terminator.operand().map_or(Type::Void, |value| function.ty(value));
    match terminator {
        Terminator::Return(_) => match function.signature().result.ty {
            result if result == ty => Ok(()),
            result => Err(format!("the function returns {result}, not {ty}")),
        },
        Terminator::Branch { .. } => require(ty == Type::I1, "a branch's condition is i1"),
        Terminator::Switch { cases, .. } => {
            require(ty.is_scalar() && ty.is_int(), "a switch takes an integer")?;
            require(
                cases.iter().all(|(case, _)| *case <= ty.width().mask()),
                "a case does not fit the type",
            )
        }
        Terminator::Jump(_) | Terminator::Unreachable => Ok(()),
    }
}

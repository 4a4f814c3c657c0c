//! The shape of a reduced program: what the hits of one bug have in common.
//!
//! Reduction has already removed what the bug does not need and normalized what it can. The shape
//! leaves out what still differs between hits, and keeps the opcodes and their rough types.

use std::collections::BTreeMap;

use cranelift_entity::{EntitySet, SecondaryMap};
use foldcheck_ir::{BinaryOp, CastOp, Function, Op, Program, Scalar, Terminator, Type, Value};

/// The normalized shape of a reduced program, such as `and.i1*2 br or.i1`.
///
/// It is a sorted list of words, one for each instruction, conditional `br` and `switch` of every
/// function. A word that occurs twice ends in `*2`, and one that occurs more often in `*3+`.
///
/// A word is an opcode or an intrinsic's name, a dot, and a class of type: `i1`, `narrow` (2 to 31
/// bits), `i32`, `wide` (more), `fp`, `half`, `bfloat`, `fp128` or `ptr`, in `<>` for a vector. The type is that of the
/// first operand for a compare, a store and a `switch`, and otherwise that of the result; `void`
/// and calls have none. `fadd`, `fsub` and `fmul` are all `farith`.
///
/// Predicates, flags, constants, lane counts and the order of instructions are left out. So are
/// `alloca`, lifetime markers and `extractvalue`, and, unless nothing else is left, the integer and
/// pointer casts that only adapt a parameter or the result. A program with no words is `ret` with
/// the class of its result.
pub fn shape(program: &Program) -> String {
    let (mut words, mut adapting) = (Vec::new(), Vec::new());
    for function in program.module.functions.values() {
        let adapters = adapters(function);
        for (inst, op) in function.all_ops() {
            let list = if adapters.contains(inst) { &mut adapting } else { &mut words };
            list.extend(instruction_word(function, inst, op));
        }
        words.extend(function.blocks().iter().filter_map(|&b| match function.terminator(b) {
            Terminator::Branch { .. } => Some("br".to_owned()),
            Terminator::Switch { value, .. } => Some(word("switch", function.ty(*value))),
            Terminator::Return(_) | Terminator::Jump(_) | Terminator::Unreachable => None,
        }));
    }
    let mut counts = BTreeMap::<String, usize>::new();
    for word in if words.is_empty() { adapting } else { words } {
        *counts.entry(word).or_default() += 1;
    }
    if counts.is_empty() {
        let entry = program.module.functions.get(program.entry);
        return word("ret", entry.map_or(Type::Void, |entry| entry.signature().result.ty));
    }
    let counted = counts.into_iter().map(|(word, count)| match count {
        1 => word,
        2 => word + "*2",
        _ => word + "*3+",
    });
    counted.collect::<Vec<_>>().join(" ")
}

fn instruction_word(function: &Function, inst: Value, op: &Op) -> Option<String> {
    Some(match op {
        Op::Alloca { .. }
        | Op::LifetimeStart { .. }
        | Op::LifetimeEnd { .. }
        | Op::ExtractValue { .. } => return None,
        Op::Binary { op: BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul, .. } => {
            word("farith", function.ty(inst))
        }
        Op::ICmp { lhs: value, .. } | Op::FCmp { lhs: value, .. } | Op::Store { value, .. } => {
            word(op.name(), function.ty(*value))
        }
        Op::Call { .. } => op.name().to_owned(),
        Op::Atomic { .. } => word(&format!("atomic-{}", op.name()), function.ty(inst)),
        Op::Binary { .. }
        | Op::FNeg { .. }
        | Op::Cast { .. }
        | Op::Select { .. }
        | Op::Freeze { .. }
        | Op::Phi { .. }
        | Op::Load { .. }
        | Op::Gep { .. }
        | Op::InsertValue { .. }
        | Op::ExtractElement { .. }
        | Op::InsertElement { .. }
        | Op::Shuffle { .. }
        | Op::Intrinsic { .. }
        | Op::DynamicAlloca { .. }
        | Op::Stateful { .. }
        | Op::Opaque { .. }
        | Op::Assume { .. }
        | Op::MemCopy { .. }
        | Op::MemSet { .. } => word(op.name(), function.ty(inst)),
    })
}

/// The class of a type's lanes, as a [`shape`] names it.
pub fn type_class(ty: Type) -> &'static str {
    match ty.element() {
        Scalar::Ptr => "ptr",
        Scalar::Float | Scalar::Double => "fp",
        Scalar::Half => "half",
        Scalar::BFloat => "bfloat",
        Scalar::Fp128 => "fp128",
        Scalar::Int(width) => match width.bits() {
            1 => "i1",
            ..32 => "narrow",
            32 => "i32",
            _ => "wide",
        },
    }
}

fn word(name: &str, ty: Type) -> String {
    let class = type_class(ty);
    match ty {
        Type::Void => name.to_owned(),
        Type::Vector(..) => format!("{name}.<{class}>"),
        Type::Scalar(_) | Type::Aggregate(_) => format!("{name}.{class}"),
    }
}

/// The casts that only bring a parameter or a constant in, or the result out.
fn adapters(function: &Function) -> EntitySet<Value> {
    use CastOp::{Bitcast, IntToPtr, PtrToInt, SExt, Trunc, ZExt};
    let casts = || {
        function.all_ops().filter_map(|(inst, op)| {
            let Op::Cast { op, value, .. } = *op else { return None };
            matches!(op, Trunc | ZExt | SExt | Bitcast | PtrToInt | IntToPtr)
                .then_some((inst, value))
        })
    };
    let mut adapters = EntitySet::new();
    let mut inner_uses: SecondaryMap<Value, u32> = function.use_counts();
    for &block in function.blocks() {
        if let Terminator::Return(Some(value)) = function.terminator(block) {
            inner_uses[*value] -= 1;
        }
    }
    for (inst, source) in casts() {
        if function.op(source).is_none() || adapters.contains(source) {
            adapters.insert(inst);
        }
    }
    for (inst, source) in casts().rev() {
        if inner_uses[inst] == 0 {
            adapters.insert(inst);
            inner_uses[source] -= 1;
        }
    }
    adapters
}

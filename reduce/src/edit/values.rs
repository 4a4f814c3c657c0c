//! Edits of single instructions and constants.

use foldcheck_ir::{BinaryOp, CastOp, Def, Func, Function, Input, Op, Tail, Type, Value};

use super::flow;
use crate::draft::{Draft, constant_of};
use crate::trace::Trace;

/// The size of the buffer that stands in for an alloca or a global.
const STAND_IN_BYTES: usize = 128;

/// The plainest ways to a narrow value with junk above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Junk {
    /// A `trunc`.
    Truncated,
    /// A `trunc` and then an operation that changes nothing, for a compiler that is careful with
    /// the first but not with the second.
    Computed,
}

/// The argument that comes nearest to what a value was.
pub(super) fn argument_for(
    draft: &mut Draft,
    trace: &Trace<'_>,
    func: Func,
    value: Value,
) -> Vec<u128> {
    let is_pointer = draft.program.module.functions[func].ty(value) == Type::PTR;
    let lanes = trace.lanes(func, value).unwrap_or_default();
    let is_unspecified = lanes.iter().any(|lane| lane.as_exact().is_none());
    match &mut draft.input {
        // No argument can hold the address of an alloca or a global.
        Some(input) if is_pointer && is_unspecified && input.buffers.len() < Input::MAX_BUFFERS => {
            input.buffers.push(vec![0; STAND_IN_BYTES]);
            vec![Input::buffer_address(input.buffers.len() - 1).into()]
        }
        _ => trace.bits(func, value),
    }
}

pub(super) fn to_param(draft: &mut Draft, trace: &Trace<'_>, inst: Value) -> Option<()> {
    let (entry, ty) = (draft.program.entry, draft.program.function().ty(inst));
    if ty == Type::Void {
        return None;
    }
    let lanes = argument_for(draft, trace, entry, inst);
    let param = draft.program.function_mut().add_param(ty.into());
    draft.args.insert(param, lanes);
    draft.replace(entry, inst, param)
}

pub(super) fn from_junk(
    draft: &mut Draft,
    trace: &Trace<'_>,
    inst: Value,
    junk: Junk,
) -> Option<()> {
    let bits = trace.bits(draft.program.entry, inst).first().copied().unwrap_or(0);
    let function = draft.program.function_mut();
    let (ty, param) = (function.ty(inst), function.add_param(Type::I32.into()));
    let mut op = Op::cast(CastOp::Trunc, param);
    if junk == Junk::Computed {
        let (block, position) = flow::locate(function, inst)?;
        let truncated = function.create(ty, op);
        function.insts_mut(block).insert(position, truncated);
        op = Op::binary(BinaryOp::Or, truncated, function.bits(ty, 0));
    }
    *function.op_mut(inst)? = op;
    draft.args.insert(param, vec![bits | !ty.width().mask()]);
    Some(())
}

pub(super) fn to_constant(
    draft: &mut Draft,
    trace: &Trace<'_>,
    func: Func,
    inst: Value,
) -> Option<()> {
    let function = draft.function_mut(func);
    let ty = Some(function.ty(inst)).filter(|&ty| ty != Type::Void)?;
    let constant = function.constant(ty, constant_of(ty, &trace.bits(func, inst)));
    draft.replace(func, inst, constant)
}

pub(super) fn remove_effects(draft: &mut Draft, trace: &Trace<'_>) {
    let function = draft.program.function_mut();
    let impure = function.all_ops().filter(|(_, op)| is_impure(op)).map(|(inst, _)| inst);
    let (void, valued): (Vec<Value>, Vec<Value>) =
        impure.partition(|&inst| function.ty(inst) == Type::Void);
    function.retain_insts(|inst| !void.contains(&inst));
    for inst in valued {
        to_param(draft, trace, inst);
    }
}

fn is_impure(op: &Op) -> bool {
    op.has_side_effects() || op.reads_memory()
}

pub(super) fn respell(
    function: &mut Function,
    inst: Value,
    op: BinaryOp,
    operands: [usize; 2],
) -> Option<()> {
    let old = function.op_mut(inst)?;
    let [lhs, rhs] = operands.map(|index| old.operands().nth(index));
    *old = Op::binary(op, lhs?, rhs?);
    Some(())
}

pub(super) fn zero_extend(function: &mut Function, inst: Value) -> Option<()> {
    let Op::Cast { op, .. } = function.op_mut(inst)? else { return None };
    *op = CastOp::ZExt;
    Some(())
}

pub(super) fn unmark(function: &mut Function, inst: Value) -> Option<()> {
    if let Op::Call { tail, .. } = function.op_mut(inst)? {
        return (std::mem::replace(tail, Tail::No) != Tail::No).then_some(());
    }
    let (Op::Load { volatile: mark, .. }
    | Op::Store { volatile: mark, .. }
    | Op::MemCopy { volatile: mark, .. }
    | Op::MemSet { volatile: mark, .. }) = function.op_mut(inst)?
    else {
        return None;
    };
    std::mem::take(mark).then_some(())
}

pub(super) fn set_constant(function: &mut Function, constant: Value, lanes: &[u128]) {
    let ty = function.ty(constant);
    function.redefine(constant, ty, Def::Constant(constant_of(ty, lanes)));
}

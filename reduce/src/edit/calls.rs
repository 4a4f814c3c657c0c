//! Edits of calls and signatures.

use std::collections::BTreeMap;

use foldcheck_ir::{
    Block, Def, Extension, Func, Function, Linkage, Op, Param, Passing, Terminator, Type, Value,
};

use super::{attributes, flow, values};
use crate::draft::{Draft, constant_of};
use crate::sweep::Pin;
use crate::trace::Trace;

pub(super) fn enter(draft: &mut Draft, trace: &Trace<'_>, func: Func) {
    let params = draft.function_mut(func).params().to_vec();
    let args = params.iter().map(|&param| (param, values::argument_for(draft, trace, func, param)));
    draft.args = args.collect();
    // The caller finds the entry by its name, so the two trade names.
    let name = draft.function_mut(func).name.clone();
    let name = std::mem::replace(&mut draft.program.function_mut().name, name);
    draft.program.entry = func;
    let function = draft.program.function_mut();
    (function.name, function.linkage) = (name, Linkage::External);
    draft.pins = Pin::all(function).collect();
}

pub(super) fn call_directly(
    draft: &mut Draft,
    trace: &Trace<'_>,
    func: Func,
    call: Value,
) -> Option<()> {
    let Op::Call { callee, pointer, .. } = draft.function_mut(func).op_mut(call)? else {
        return None;
    };
    let (prototype, target) = (*callee, trace.lanes(func, pointer.take()?)?.first()?.as_function());
    *callee = target.unwrap_or(prototype);
    if target.is_none() {
        // It went to a callback, which acts as a declared function does.
        let number = draft.program.module.functions.len();
        let declared = draft.function_mut(prototype);
        (declared.name, declared.linkage) = (format!("callback{number}"), Linkage::External);
    }
    Some(())
}

pub(super) fn inline(draft: &mut Draft, func: Func, call: Value) -> Option<()> {
    let Op::Call { callee, args, .. } = draft.function_mut(func).op(call)?.clone() else {
        return None;
    };
    let callee = draft.function_mut(callee).clone();
    let function = draft.function_mut(func);
    let (before, _) = flow::locate(function, call)?;
    let after = flow::split_after(function, call)?;
    let copies = copy_body(function, &callee, &args)?;
    function.insts_mut(before).pop();
    *function.terminator_mut(before) = Terminator::Jump(*copies.first()?);

    let mut incoming = Vec::new();
    for block in copies {
        if let Terminator::Return(result) = *function.terminator(block) {
            incoming.extend(result.map(|value| (block, value)));
            *function.terminator_mut(block) = Terminator::Jump(after);
        }
    }
    let ty = function.ty(call);
    if ty != Type::Void {
        function.redefine(call, ty, Def::Op(Op::Phi { incoming }));
        function.insts_mut(after).insert(0, call);
    }
    Some(())
}

/// Adds a copy of each of the callee's blocks, and gives them in order. Its allocas go to the
/// caller's entry block.
fn copy_body(function: &mut Function, callee: &Function, args: &[Value]) -> Option<Vec<Block>> {
    let entry = *function.blocks().first()?;
    let order: Vec<Block> = callee.blocks().iter().map(|_| function.add_block()).collect();
    let blocks: BTreeMap<Block, Block> =
        callee.blocks().iter().copied().zip(order.iter().copied()).collect();
    let mut values: BTreeMap<Value, Value> =
        callee.params().iter().copied().zip(args.iter().copied()).collect();
    for value in callee.all_ops().map(|(inst, _)| inst).chain(callee.uses()) {
        let copy = match callee.def(value) {
            _ if values.contains_key(&value) => continue,
            Def::Op(op) => function.create(callee.ty(value), op.clone()),
            Def::Constant(constant) => function.constant(callee.ty(value), constant.clone()),
            Def::Param => return None,
        };
        values.insert(value, copy);
    }
    for (&block, &block_copy) in &blocks {
        for inst in callee.insts(block) {
            let copy = *values.get(inst)?;
            let op = function.op_mut(copy)?;
            for operand in op.operands_mut() {
                *operand = *values.get(operand)?;
            }
            if let Op::Phi { incoming } = op {
                for (from, _) in incoming {
                    *from = *blocks.get(from)?;
                }
            }
            let home = if matches!(op, Op::Alloca { .. }) { entry } else { block_copy };
            let insts = function.insts_mut(home);
            insts.insert(if home == entry { 0 } else { insts.len() }, copy);
        }
        let mut terminator = callee.terminator(block).clone();
        if let Some(operand) = terminator.operand_mut() {
            *operand = *values.get(operand)?;
        }
        for target in terminator.successors_mut() {
            *target = *blocks.get(target)?;
        }
        *function.terminator_mut(block_copy) = terminator;
    }
    Some(order)
}

/// Visits every call to a function, with the function that it is in.
fn for_each_call(draft: &mut Draft, func: Func, mut visit: impl FnMut(&mut Function, Value)) {
    for caller in draft.program.module.functions.values_mut() {
        let calls = caller.all_ops().filter_map(|(inst, op)| {
            matches!(op, Op::Call { callee, .. } if *callee == func).then_some(inst)
        });
        for call in calls.collect::<Vec<_>>() {
            visit(caller, call);
        }
    }
}

pub(super) fn drop_param(
    draft: &mut Draft,
    trace: &Trace<'_>,
    func: Func,
    param: Value,
) -> Option<()> {
    let function = draft.function_mut(func);
    let index = function.params().iter().position(|&other| other == param)?;
    // The declarations of one variadic function must go on agreeing in their fixed parameters.
    if function.signature().variadic_after.is_some_and(|fixed| index < fixed) {
        return None;
    }
    function.remove_param(index);
    let ty = function.ty(param);
    function.redefine(param, ty, Def::Constant(constant_of(ty, &trace.bits(func, param))));
    for_each_call(draft, func, |caller, call| {
        if let Some(Op::Call { args, site, .. }) = caller.op_mut(call)
            && index < args.len()
        {
            args.remove(index);
            if index < site.args.len() {
                site.args.remove(index);
            }
        }
    });
    Some(())
}

pub(super) fn drop_result(draft: &mut Draft, func: Func) {
    flow::reset_result(draft.function_mut(func), Type::Void.into());
    for_each_call(draft, func, |caller, call| {
        caller.redefine(call, Type::Void, caller.def(call).clone());
        attributes::refit(caller, |_, _| None);
    });
}

pub(super) fn drop_extension(function: &mut Function, param: Option<Value>) -> Option<()> {
    let plain =
        |param: Param| Param { extension: Extension::None, passing: Passing::Plain, ..param };
    match param {
        Some(param) => {
            let index = function.params().iter().position(|&other| other == param)?;
            function.set_param(index, plain(function.signature().params[index]));
        }
        None => function.set_result(plain(function.signature().result)),
    }
    Some(())
}

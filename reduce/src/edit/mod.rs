//! The changes that can be made to a draft.
//!
//! An edit is data, so that it can be remembered and made again on top of another. It need not
//! keep the program valid or defined: the verifier and the interpreter see every result before the
//! judge does. It answers `None` when an earlier edit has taken away what it names.

mod attributes;
mod calls;
mod flow;
mod input;
mod retype;
mod values;

use foldcheck_ir::{BinaryOp, Block, Flags, Func, Global, Holder, Initializer, Promise, Value};

pub(crate) use self::attributes::Owner;
pub(crate) use self::flow::Exit;
pub(crate) use self::input::{Bytes, Memory};
pub(crate) use self::retype::{Keep, Retype};
pub(crate) use self::values::Junk;
use crate::draft::Draft;
use crate::sweep::Pin;
use crate::trace::Trace;

/// The edits that make one candidate.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Move(pub(crate) Vec<Edit>);

impl Move {
    pub(crate) fn made_on(&self, draft: &Draft, trace: &Trace<'_>) -> Option<Draft> {
        let mut draft = draft.clone();
        self.0.iter().try_for_each(|edit| edit.make(&mut draft, trace))?;
        Some(draft)
    }

    /// Whether it can be combined with other moves. It cannot if it renumbers what they name.
    pub(crate) fn combines(&self) -> bool {
        !self.0.iter().any(|edit| matches!(edit, Edit::Enter(_) | Edit::DropBuffer(_)))
    }
}

impl From<Edit> for Move {
    fn from(edit: Edit) -> Self {
        Self(vec![edit])
    }
}

/// One change. Where it names no function, it is made in the entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edit {
    /// Lets the sweep take everything.
    UnpinAll,
    /// Lets the sweep take one thing.
    Unpin(Pin),
    /// Keeps the blocks and the parameters, whatever becomes of their use.
    PinFrame,

    /// Makes every branch, but for that of one block, go where it went.
    Straighten { except: Option<Block> },
    /// Ends a block with a jump to one of its successors.
    Jump { func: Func, from: Block, to: Block },
    /// Ends a block with a return of zero.
    Stop(Func, Block),
    /// Removes one case of a `switch`, by its value.
    DropCase(Func, Block, u128),
    /// Returns a value as soon as it is computed.
    Return(Value, Exit),
    /// Ends a block after an instruction, and pins the next. That forces the value into a register,
    /// so it stands in for whatever opcode or second use did so before.
    SplitAfter(Value),
    /// Returns a number that says where a block's branch goes.
    ReturnChoice(Block),

    /// Removes every side effect, and turns what loads and calls gave into parameters.
    RemoveEffects,
    /// Removes an instruction that nothing uses.
    Remove(Func, Value),
    /// Replaces an instruction by a new parameter that holds what it was.
    ToParam(Value),
    /// Computes a narrow instruction from a new parameter, whose upper bits are ones. That stands
    /// in for whatever left junk in its register before.
    FromJunk(Value, Junk),
    /// Replaces an instruction by the constant that it was.
    ToConstant(Func, Value),
    /// Replaces an instruction by another value.
    Forward { func: Func, inst: Value, by: Value },
    /// Makes an instruction a plainer operation, on two of its operands.
    Respell { func: Func, inst: Value, op: BinaryOp, operands: [usize; 2] },
    /// Makes a `sext` a `zext`.
    ZeroExtend(Func, Value),
    /// Removes poison flags from an instruction.
    DropFlags(Func, Value, Flags),
    /// Removes `volatile` or `tail`.
    Unmark(Func, Value),
    /// Gives a constant other lanes.
    SetConstant(Func, Value, Vec<u128>),
    /// Changes a type wherever it occurs.
    Retype(Retype),

    /// Makes a helper the entry, with the arguments that it last had.
    Enter(Func),
    /// Replaces a call by the callee's body.
    Inline(Func, Value),
    /// Removes a parameter of a callee, and its argument in every call.
    DropParam(Func, Value),
    /// Makes a function return nothing.
    DropResult(Func),
    /// Makes an indirect call one to the function that it went to.
    CallDirectly(Func, Value),
    /// Removes `zeroext`, `signext`, `byval` and the like from a parameter, or from the result.
    DropExtension(Func, Option<Value>),

    /// Removes an attribute or a calling convention.
    DropAttribute(Owner, &'static str),
    /// Removes one promise of a value.
    DropPromise(Func, Holder, Promise),
    /// Removes the weights of a block's edges.
    DropWeights(Func, Block),
    /// Removes the declaration of the stack protector's guard.
    DropStackGuard,

    /// Gives an argument other lanes.
    SetArgument(Value, Vec<u128>),
    /// Removes a buffer, and moves the later ones down.
    DropBuffer(usize),
    /// Simplifies the bytes of a buffer or a global in the input.
    SetBytes(Memory, Bytes),
    /// Gives volatile loads other values to see.
    SetReadings(Vec<u64>),
    /// Makes a global's initializer zero.
    ZeroGlobal(Global),
}

impl Edit {
    fn make(&self, draft: &mut Draft, trace: &Trace<'_>) -> Option<()> {
        match *self {
            Self::UnpinAll => draft.pins.clear(),
            Self::Unpin(pin) => draft.pins.remove(&pin).then_some(())?,
            Self::PinFrame => {
                let pins = Pin::all(draft.program.function());
                draft.pins.extend(pins.filter(|pin| matches!(pin, Pin::Block(_) | Pin::Param(_))));
            }

            Self::Straighten { except } => flow::straighten(draft, trace, except),
            Self::Jump { func, from, to } => flow::jump(draft.function_mut(func), from, to)?,
            Self::Stop(func, block) => flow::stop(draft.function_mut(func), block),
            Self::DropCase(func, block, case) => {
                flow::drop_case(draft.function_mut(func), block, case)?;
            }
            Self::Return(value, exit) => {
                flow::return_value(draft.program.function_mut(), value, exit)?
            }
            Self::SplitAfter(inst) => {
                let next = flow::split_after(draft.program.function_mut(), inst)?;
                draft.pins.insert(Pin::Block(next));
            }
            Self::ReturnChoice(block) => flow::return_choice(draft.program.function_mut(), block)?,

            Self::RemoveEffects => values::remove_effects(draft, trace),
            Self::Remove(func, inst) => draft.function_mut(func).retain_insts(|it| it != inst),
            Self::ToParam(inst) => values::to_param(draft, trace, inst)?,
            Self::FromJunk(inst, junk) => values::from_junk(draft, trace, inst, junk)?,
            Self::ToConstant(func, inst) => values::to_constant(draft, trace, func, inst)?,
            Self::Forward { func, inst, by } => draft.replace(func, inst, by)?,
            Self::Respell { func, inst, op, operands } => {
                values::respell(draft.function_mut(func), inst, op, operands)?;
            }
            Self::ZeroExtend(func, inst) => values::zero_extend(draft.function_mut(func), inst)?,
            Self::DropFlags(func, inst, dropped) => {
                let flags = draft.function_mut(func).op_mut(inst)?.flags_mut()?;
                *flags = flags.without(dropped);
            }
            Self::Unmark(func, inst) => values::unmark(draft.function_mut(func), inst)?,
            Self::SetConstant(func, constant, ref lanes) => {
                values::set_constant(draft.function_mut(func), constant, lanes);
            }
            Self::Retype(retype) => retype.make(draft)?,

            Self::Enter(func) => calls::enter(draft, trace, func),
            Self::Inline(func, call) => calls::inline(draft, func, call)?,
            Self::DropParam(func, param) => calls::drop_param(draft, trace, func, param)?,
            Self::CallDirectly(func, call) => calls::call_directly(draft, trace, func, call)?,
            Self::DropResult(func) => calls::drop_result(draft, func),
            Self::DropExtension(func, param) => {
                calls::drop_extension(draft.function_mut(func), param)?;
            }

            Self::DropAttribute(owner, key) => owner.attributes(draft)?.remove(key),
            Self::DropPromise(func, holder, promise) => {
                let promises = draft.function_mut(func).promises_mut(holder)?;
                *promises = promises.without(promise);
            }
            Self::DropWeights(func, block) => {
                draft.function_mut(func).set_branch_weights(block, Vec::new())
            }
            Self::DropStackGuard => draft.program.module.declares_stack_guard = false,

            Self::SetArgument(param, ref lanes) => draft.args.get_mut(&param)?.clone_from(lanes),
            Self::DropBuffer(index) => input::drop_buffer(draft, index)?,
            Self::SetBytes(memory, bytes) => {
                input::set_bytes(draft.input.as_mut()?, memory, bytes)?
            }
            Self::SetReadings(ref readings) => draft.input.as_mut()?.readings.clone_from(readings),
            Self::ZeroGlobal(global) => {
                draft.program.module.globals[global].initializer = Initializer::ZERO;
            }
        }
        Some(())
    }
}

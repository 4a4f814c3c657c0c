//! What the interpreter says of one run.

use super::{Footprint, Lane, Lanes, Snapshot, VolatileAccess};
use crate::{Barrier, Func, Global, ReferenceValue};

/// Why an input cannot be used to test a compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
pub enum Dropped {
    /// The run has undefined behaviour.
    #[error("undefined behaviour: {0}")]
    Undefined(&'static str),
    /// A branch, an address or a divisor depends on bits that the LangRef leaves open.
    #[error("a branch, an address or a divisor depends on an unspecified value")]
    Unspecified,
    /// The run is too long or recurses too deep.
    #[error("the run does not end within the step limit")]
    OutOfFuel,
    /// See [`Interpreter::MAX_MEMORY_BYTES`](crate::Interpreter::MAX_MEMORY_BYTES).
    #[error("its globals and allocas exceed the memory limit")]
    OutOfMemory,
    /// The LangRef does not say which accesses that makes, and a device would see them.
    #[error("a device register is accessed as a vector, an aggregate or part of a byte")]
    WideDevice,
    /// The run does something of which the interpreter has no model.
    #[error("{0}")]
    Unmodelled(&'static str),
    /// No [`Reference`](crate::Reference) says what an opaque call gives.
    #[error("no reference build gives the value of its ARM intrinsic or inline assembly")]
    NoReference,
    /// The input is not one of this program.
    #[error("the input does not fit the function")]
    WrongInput,
}

impl Dropped {
    /// An address has less alignment than its access states.
    pub const MISALIGNED: Self = Self::Undefined("a misaligned access");
}

/// What every correct build of a program does on one input.
#[derive(Clone, Debug)]
pub struct Behaviour {
    /// The lanes of the result.
    pub result: Lanes,
    /// At return: the writable globals in order, then the buffers.
    pub memory: Snapshot,
    /// The calls to declared functions, in order.
    pub calls: Vec<Call>,
    /// The volatile accesses, in order. Each says where it stands among the calls.
    pub volatile: Vec<VolatileAccess>,
    /// What else may be read and written.
    pub footprint: Footprint,
    /// The fuel that the run used.
    pub steps: u32,
    /// Whether a value that only may be poison was treated as poison.
    pub approximate: bool,
    /// Whether it ends in its last call, as at `abort`: the program is undefined if that returns.
    /// Then `result` and `memory` say nothing.
    pub exits: bool,
    /// Whether an exclusive store must not fail without cause, since it ran a `cmpxchg weak`.
    pub relies_on_exclusive_store: bool,
    /// The kinds of barrier intrinsic that it ran.
    pub barriers: Vec<Barrier>,
    /// Whether it ran a fence, or acquired or released in a buffer, for other threads.
    pub synchronizes: bool,
    /// The values that came from a [`Reference`](crate::Reference), in order.
    pub reference_values: Vec<ReferenceValue>,
}

impl Behaviour {
    /// Whether there is at least one defined bit, call or volatile access to compare.
    pub fn is_observable(&self) -> bool {
        !self.calls.is_empty()
            || !self.volatile.is_empty()
            || self.result.iter().any(|lane| lane.has_known_bits())
            || self.memory.has_known_bits()
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let list = size_of::<Call>() * self.calls.capacity();
        let calls: usize = self.calls.iter().map(Call::heap_bytes).sum();
        let volatile = size_of::<VolatileAccess>() * self.volatile.capacity();
        let memory = self.memory.heap_bytes() + self.footprint.heap_bytes();
        let referred = |it: &ReferenceValue| {
            size_of_val(it) + it.callee.len() + 16 * (it.args.len() + it.result.len())
        };
        size_of_val(&self.result[..])
            + self.reference_values.iter().map(referred).sum::<usize>()
            + memory
            + list
            + calls
            + volatile
    }
}

/// One call to a declared function: what it is given, and what it does in reply.
#[derive(Clone, Debug)]
pub struct Call {
    /// The function.
    pub callee: Func,
    /// Which [callback](crate::Input::callback_address) it is, if the function is a prototype.
    pub callback: Option<usize>,
    /// Every [passed lane](crate::Param::passed_lanes) of every argument.
    pub args: Vec<Lane>,
    /// Like [`Behaviour::memory`], as the call starts.
    pub memory: Snapshot,
    /// By argument index: the first bytes behind a pointer to an alloca or a global.
    pub pointees: Vec<(usize, Snapshot)>,
    /// The bytes that the callee overwrites, in order.
    pub writes: Vec<(Place, Vec<u8>)>,
    /// The lanes that it returns, unless it returns an argument.
    pub reply: Vec<u128>,
}

impl Call {
    fn heap_bytes(&self) -> usize {
        let pointees = self.pointees.iter().map(|(_, pointee)| pointee.heap_bytes());
        let written = self.writes.iter().map(|(_, bytes)| bytes.len());
        size_of_val(&self.args[..])
            + size_of_val(&self.reply[..])
            + size_of::<(usize, Snapshot)>() * self.pointees.capacity()
            + size_of::<(Place, Vec<u8>)>() * self.writes.capacity()
            + self.memory.heap_bytes()
            + pointees.chain(written).sum::<usize>()
    }
}

/// Where a declared function writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Into a global, at an offset.
    Global(Global, u32),
    /// Into a buffer of the input, at an offset.
    Buffer(usize, u32),
    /// Where its argument of this index points.
    Argument(usize),
}

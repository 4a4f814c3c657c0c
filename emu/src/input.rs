//! One input of a function: everything that its behaviour may depend on.
//!
//! Callees are scripted in advance rather than called back, so an input is plain data that runs
//! unchanged on every build.

use std::borrow::Cow;
use std::ops::Range;

use foldcheck_arch::Barriers;

use crate::{
    Error, Function, MAX_BUFFER_SIZE, MAX_BUFFERS, Volatile, VolatilePlace, is_free_address,
};

/// The arguments, the memory and the callees' behaviour for one call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input<'a> {
    /// One value for each parameter. Bits above the type's width are ignored.
    pub arguments: Vec<u128>,
    /// The initial bytes of each buffer; see [`buffer_address`](crate::buffer_address).
    pub buffers: Vec<Cow<'a, [u8]>>,
    /// Bytes that replace the whole initial value of the writable global with the same index in
    /// [`Function::globals`]. The list may end early.
    pub globals: Vec<Option<Cow<'a, [u8]>>>,
    /// The pointers into globals, whose addresses only the machine knows.
    pub global_pointers: Vec<GlobalPointer>,
    /// The only source of the junk in registers, flags and the stack.
    pub seed: u64,
    /// What the declared callees do, in the order of the calls.
    pub replies: Vec<Reply<'a>>,
    /// The volatile accesses that the function must make, in order.
    pub volatile: Vec<Volatile>,
    /// What else it may touch of its buffers and globals. `None` is all of them.
    pub footprint: Option<Footprint>,
    /// How many IR instructions the call should take. It is a hang after 2,000 machine
    /// instructions for each of them and 200,000 more.
    pub budget: u64,
    /// Whether an exclusive store must not fail without cause, as it otherwise may.
    pub relies_on_exclusive_store: bool,
    /// The barriers that it must have executed when it returns.
    pub barriers: Barriers,
}

/// A word of the input that holds an offset, to which a global's address is added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlobalPointer {
    /// A writable global, as an index into [`Function::globals`].
    pub global: usize,
    /// The word.
    pub word: Word,
}

/// Where a word of the input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// It is the argument with this index.
    Argument(usize),
    /// It is in the buffer with this index, at this offset.
    InBuffer(usize, u32),
}

/// Memory that outlives the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// The buffer with this index in [`Input::buffers`].
    Buffer(usize),
    /// The writable global with this index in [`Function::globals`].
    Global(usize),
}

/// Some bytes of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The object.
    pub object: Object,
    /// Counted from its start.
    pub bytes: Range<u32>,
}

/// What plain accesses may touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// What is sure to be there. So is the rest of an aligned block around it.
    pub readable: Vec<Extent>,
    /// What the program itself writes.
    pub writable: Vec<Extent>,
}

/// What a declared callee does in one call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply<'a> {
    /// The expected callee, as an index into [`Function::callees`].
    pub callee: usize,
    /// The [callback](crate::callback_address) that is expected in place of that callee's symbol.
    pub callback: Option<usize>,
    /// The value that it returns.
    pub result: u128,
    /// The [further members](crate::Signature::further_results) of that.
    pub further_results: Vec<u128>,
    /// Whether it never returns, so that the input ends in [`Failure::Exit`](crate::Failure::Exit).
    pub exits: bool,
    /// What it reads, before it writes.
    pub peeks: Vec<Peek>,
    /// What it writes, in order.
    pub writes: Vec<Write<'a>>,
}

/// A read through one of a callee's pointer arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peek {
    /// The index of the argument.
    pub argument: usize,
    /// The distance from that pointer to the first byte.
    pub offset: i32,
    /// The number of bytes.
    pub size: u32,
}

/// A store by a callee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write<'a> {
    /// What `offset` is relative to.
    pub place: Place,
    /// The distance to the first byte.
    pub offset: i32,
    /// The bytes to store.
    pub bytes: &'a [u8],
}

/// Memory that a callee can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A buffer or a global.
    Object(Object),
    /// What the callee's argument with this index points to.
    Argument(usize),
}

impl Input<'_> {
    /// An input with nothing but arguments, and the smallest budget.
    pub fn new(arguments: impl Into<Vec<u128>>) -> Self {
        Self { arguments: arguments.into(), ..Self::default() }
    }

    /// Refuses inputs that do not fit `function`, so that a run can index without checks.
    pub(crate) fn check_all(inputs: &[Self], function: &Function) -> Result<(), Error> {
        inputs.iter().enumerate().try_for_each(|(index, input)| {
            input.check(function).map_err(|problem| Error::InvalidInput { index, problem })
        })
    }

    fn check(&self, function: &Function) -> Result<(), &'static str> {
        if self.arguments.len() != function.signature.parameters.len() {
            return Err("the number of arguments differs from the signature's");
        }
        if self.buffers.len() > MAX_BUFFERS {
            return Err("there are too many buffers");
        }
        if self.buffers.iter().any(|buffer| buffer.len() > MAX_BUFFER_SIZE) {
            return Err("a buffer is too long");
        }
        for (index, bytes) in self.globals.iter().enumerate() {
            if bytes.as_ref().is_some_and(|b| Some(b.len()) != writable_size(function, index)) {
                return Err("initial bytes do not match a writable global");
            }
        }
        let holds = |object, start: u32, size: u32| {
            let end = start as usize + size as usize;
            self.size_of(object, function).is_some_and(|room| end <= room)
        };
        let pointer_fits = |pointer: &GlobalPointer| {
            writable_size(function, pointer.global).is_some()
                && match pointer.word {
                    Word::Argument(index) => index < self.arguments.len(),
                    Word::InBuffer(index, offset) => holds(Object::Buffer(index), offset, 4),
                }
        };
        if !self.global_pointers.iter().all(pointer_fits) {
            return Err("a pointer into a global names no word or no writable global");
        }
        let access_fits = |access: &Volatile| {
            (1..=Volatile::MAX_SIZE).contains(&access.size)
                && match access.place {
                    VolatilePlace::Object(object, offset) => holds(object, offset, access.size),
                    VolatilePlace::Device(first) => first
                        .checked_add(access.size - 1)
                        .is_some_and(|last| is_free_address(first) && is_free_address(last)),
                    VolatilePlace::Private => true,
                }
        };
        if !self.volatile.iter().all(access_fits) {
            return Err("a volatile access is to no object and no device");
        }
        let mut extents =
            self.footprint.iter().flat_map(|it| it.readable.iter().chain(&it.writable));
        if !extents.all(|it| holds(it.object, it.bytes.start, 0) && it.bytes.end <= i32::MAX as u32)
        {
            return Err("the footprint names no bytes of a buffer or a writable global");
        }
        self.replies.iter().try_for_each(|reply| self.check_reply(reply, function))
    }

    fn size_of(&self, object: Object, function: &Function) -> Option<usize> {
        match object {
            Object::Buffer(index) => self.buffers.get(index).map(|bytes| bytes.len()),
            Object::Global(index) => writable_size(function, index),
        }
    }

    fn check_reply(&self, reply: &Reply, function: &Function) -> Result<(), &'static str> {
        let callee = function.callees.get(reply.callee).ok_or("a reply names no callee")?;
        let arguments = callee.signature.parameters.len();
        if reply.peeks.iter().any(|peek| peek.argument >= arguments) {
            return Err("a peek names no argument");
        }
        if callee.returned.is_some_and(|index| index >= arguments) {
            return Err("a callee returns no argument of its own");
        }
        for write in &reply.writes {
            let size = match write.place {
                Place::Argument(index) if index < arguments => continue,
                Place::Argument(_) => None,
                Place::Object(object) => self.size_of(object, function),
            };
            let size = size.ok_or("a write names no argument, buffer or writable global")?;
            if !usize::try_from(write.offset).is_ok_and(|at| at + write.bytes.len() <= size) {
                return Err("a write lies outside its buffer or global");
            }
        }
        Ok(())
    }
}

fn writable_size(function: &Function, index: usize) -> Option<usize> {
    let global = function.globals.get(index)?;
    global.writable.then_some(global.size as usize)
}

//! The ways in which one input can end other than by a clean return.

use std::fmt;

use foldcheck_arch::{AlignmentReason, Barriers, InstructionSet, Requirement};

use crate::VolatileMismatch;

/// Why an input has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// The processor or a runtime helper refused to go on.
    #[error("{kind}{} at {pc}", address.map(|a| format!(" ({a:#010x})")).unwrap_or_default())]
    Trap {
        /// What happened.
        kind: TrapKind,
        /// The instruction; the return address for a helper; the last block for a bad jump.
        pc: Site,
        /// The address that was written or jumped to.
        address: Option<u32>,
    },
    /// `udf`, an instruction that the processor lacks, or ARM state on a Thumb-only one.
    #[error("undefined instruction `{instruction}` for {processor} at {pc}{}",
        needs.map(|needs| format!(": it needs {needs}")).unwrap_or_default())]
    UndefinedInstruction {
        /// As assembly; an `.inst` directive if it is no known instruction.
        instruction: String,
        /// The target's [processor](crate::Target::processor).
        processor: String,
        /// Where it is.
        pc: Site,
        /// What the processor lacks, if another has the instruction.
        needs: Option<Requirement>,
    },
    /// A load from an address where nothing is.
    #[error("read of unmapped memory ({address:#010x}) by {by}")]
    UnmappedLoad {
        /// The first byte that is not there.
        address: u32,
        /// The instruction.
        by: Culprit,
    },
    /// An address lacks the alignment that the processor requires of it.
    #[error("misaligned access by {by}: {}, because {reason}", match address {
        Some((address, bytes)) => format!("{address:#010x} must be a multiple of {bytes}"),
        None => "its address must be aligned".to_owned(),
    })]
    Misaligned {
        /// The instruction.
        by: Culprit,
        /// Why it needs alignment.
        reason: AlignmentReason,
        /// The address and the alignment that it needs, unless the processor trapped first.
        address: Option<(u32, u32)>,
    },
    /// A runtime helper was given what its specification forbids.
    #[error("{by} {misuse}")]
    MisusedHelper {
        /// The call.
        by: Culprit,
        /// What it was given.
        misuse: Misuse,
    },
    /// The input's budget ran out.
    #[error("still running at {pc} when its budget ran out")]
    Hang {
        /// The block that was about to run.
        pc: Site,
    },
    /// The function broke the procedure call standard.
    #[error(transparent)]
    Abi(AbiViolation),
    /// The function wrote to memory that is not its own.
    #[error("stray store to {place} ({address:#010x}) by {by}")]
    StrayStore {
        /// The first byte that it should not have written.
        address: u32,
        /// What lies there.
        place: Region,
        /// The instruction.
        by: Culprit,
    },
    /// The function wrote to bytes of its own memory that the program leaves alone.
    #[error("a store to {place}, which the program does not write, by {by}")]
    InventedStore {
        /// The first such byte.
        place: Region,
        /// The instruction.
        by: Culprit,
    },
    /// The function read memory that need not be there.
    #[error("stray {size}-byte load from {place}, beyond what is sure to be there, by {by}")]
    StrayLoad {
        /// Its size in bytes.
        size: u32,
        /// What lies at its address.
        place: Region,
        /// The instruction.
        by: Culprit,
    },
    /// The function departed from the script of volatile accesses.
    #[error(transparent)]
    Volatile(Box<VolatileMismatch>),
    /// The last recorded call came after the end of the script, or went to another callee.
    #[error("a call that the script does not expect")]
    UnexpectedCall,
    /// The same for a callback, whose signature is not known then.
    #[error("a call to callback {0}, which is not expected there")]
    UnexpectedCallback(usize),
    /// It came to a call that [never returns](crate::Reply::exits), as the script expects.
    #[error("a call that does not return")]
    Exit,
    /// It returned without some of the [barriers](crate::Input::barriers) that it must execute.
    #[error("a return without any `{}`", .0.mnemonic())]
    LostBarrier(Barriers),
    /// The script of the last recorded call could not follow one of its pointer arguments.
    #[error("argument {argument} of a call is a bad pointer ({pointer:#010x})")]
    BadPointer {
        /// The index of the argument.
        argument: usize,
        /// Its value.
        pointer: u32,
    },
    /// The function reached something that this crate cannot do. It says nothing about the code.
    #[error(transparent)]
    Unsupported(Unsupported),
    /// The input was left out because an earlier one hung.
    #[error("not run, because an earlier input hung")]
    NotRun,
}

/// The cause of a trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum TrapKind {
    /// A jump to something that is not code.
    #[error("jump out of the code")]
    BadJump,
    /// The function used more than [`STACK_SIZE`](crate::STACK_SIZE).
    #[error("stack overflow")]
    StackOverflow,
    /// A runtime helper was asked to divide by zero.
    #[error("division by zero")]
    DivisionByZero,
    /// A call to `abort`, `raise` or `__stack_chk_fail`.
    #[error("abort")]
    Abort,
    /// `svc`, `bkpt`, `wfi` or another request to the system.
    #[error("processor exception")]
    Exception,
    /// `aut` finds another return address or sp than `pac` has signed.
    #[error("failed pointer authentication")]
    Authentication,
}

/// What a runtime helper must not be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misuse {
    /// `memcpy` copies between ranges that overlap in part.
    #[error("copies {size} bytes from {from:#010x} to {to:#010x}, which overlap")]
    Overlap {
        /// The source.
        from: u32,
        /// The destination.
        to: u32,
        /// The number of bytes.
        size: u32,
    },
    /// One of the aligned forms, such as `__aeabi_memcpy4`, gets another address.
    #[error("passes {address:#010x}, which is no multiple of {alignment}")]
    Misaligned {
        /// The address.
        address: u32,
        /// What the helper's name promises.
        alignment: u32,
    },
}

/// A broken promise of the AAPCS.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AbiViolation {
    /// One of r4 to r11 changed.
    #[error("r{number} is not preserved: {before:#010x} became {after:#010x}")]
    CoreRegister {
        /// The register's number.
        number: u8,
        /// Its value at entry.
        before: u32,
        /// Its value at return.
        after: u32,
    },
    /// One of d8 to d15 changed.
    #[error("d{number} is not preserved: {before:#018x} became {after:#018x}")]
    DoubleRegister {
        /// The register's number.
        number: u8,
        /// Its value at entry.
        before: u64,
        /// Its value at return.
        after: u64,
    },
    /// The stack pointer changed.
    #[error("sp is not preserved: it is off by {change}")]
    StackPointer {
        /// Its value at return less its value at entry.
        change: i32,
    },
    /// For a while, the stack pointer was where an interrupt could not use it.
    #[error("sp ({sp:#010x}) is outside the function's stack, or no multiple of 4, before {at}")]
    StraySp {
        /// Its value.
        sp: u32,
        /// The next instruction.
        at: Culprit,
    },
    /// A call through the address of another object's function cannot change the instruction set.
    #[error("{by} cannot call both ARM and Thumb code, and `{callee}` may be either")]
    CallWithoutInterworking {
        /// The callee's symbol.
        callee: String,
        /// The call.
        by: Culprit,
    },
    /// The stack pointer was no multiple of 8 at a call to another object.
    #[error("sp is not 8-aligned ({sp:#010x}) at the call to `{callee}`")]
    MisalignedStack {
        /// The callee's symbol.
        callee: String,
        /// The stack pointer.
        sp: u32,
    },
    /// The modes of the floating-point unit are not the default ones at a call or at the return.
    #[error("FPSCR's modes are not preserved: they are {modes:#010x} at {at}")]
    FloatModes {
        /// The bits that should be clear.
        modes: u32,
        /// The call or the return.
        at: Culprit,
    },
    /// The function returned without going back to its caller's instruction set.
    #[error("{by} does not return to {} code", match caller {
        InstructionSet::Arm => "ARM",
        InstructionSet::Thumb => "Thumb",
    })]
    NoInterworking {
        /// The caller's instruction set.
        caller: InstructionSet,
        /// The return.
        by: Culprit,
    },
}

/// What lies at an address.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Region {
    /// The stack above the function's incoming arguments.
    #[error("the caller's frame")]
    CallerFrame,
    /// A buffer, or the bytes before or after it.
    #[error("offset {offset} of buffer {index}")]
    NearBuffer {
        /// The nearest buffer.
        index: usize,
        /// The distance from its start.
        offset: i32,
    },
    /// Code, a constant, a global, or the padding after one of these.
    #[error("{0}")]
    Object(Site),
    /// A device register.
    #[error("{0:#010x}")]
    Device(u32),
    /// An alloca or a constant, wherever the compiler has put it.
    #[error("an alloca or a constant")]
    Private,
    /// An address where nothing is.
    #[error("unmapped memory")]
    Unmapped,
}

/// Something that the loader could not provide.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unsupported {
    /// A call to something that is neither defined, declared nor a known runtime helper.
    #[error("no runtime helper `{0}`")]
    MissingHelper(String),
    /// An access to data that the object does not define.
    #[error("undefined symbol `{0}`")]
    UndefinedSymbol(String),
    /// The inputs of one function have device registers in more pages than there is room for.
    #[error("too many pages of device registers")]
    TooManyDevices,
    /// QEMU could not go on, for this reason.
    #[error("QEMU cannot run it: {0}")]
    Qemu(&'static str),
    /// A relocation of an unknown type, or one that cannot reach its target.
    #[error("cannot apply a relocation of type {kind} against `{symbol}`")]
    Relocation {
        /// Its `R_ARM_*` number.
        kind: u32,
        /// The symbol that it refers to.
        symbol: String,
    },
}

/// The instruction that a failure is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Culprit {
    /// An instruction, as assembly.
    Instruction(String, Site),
    /// A call to the runtime helper of this name.
    Helper(String, Site),
    /// The return or the tail call, where the engine does not say which instruction made it.
    Return,
}

impl fmt::Display for Culprit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Instruction(text, site) => write!(out, "`{text}` at {site}"),
            Self::Helper(name, site) => write!(out, "the call to `{name}` at {site}"),
            Self::Return => out.write_str("the return"),
        }
    }
}

/// An address, relative to the nearest symbol at or before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    /// The symbol. It is empty if there is none, and `offset` is then the address itself.
    pub symbol: String,
    /// The distance from the symbol.
    pub offset: u32,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.symbol.as_str(), self.offset) {
            ("", address) => write!(f, "{address:#010x}"),
            (symbol, 0) => f.write_str(symbol),
            (symbol, offset) => write!(f, "{symbol}+{offset:#x}"),
        }
    }
}

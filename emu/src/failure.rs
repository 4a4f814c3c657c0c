//! The ways in which one input can end other than by a clean return.

use std::fmt;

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
        /// The address that was read, written or jumped to.
        address: Option<u32>,
    },
    /// `udf`, an instruction that the processor lacks, or ARM state on a Thumb-only one.
    #[error("undefined instruction `{instruction}` for {processor} at {pc}")]
    UndefinedInstruction {
        /// As assembly; an `.inst` directive if it is no known instruction.
        instruction: String,
        /// The target's [processor](crate::Target::processor).
        processor: String,
        /// Where it is.
        pc: Site,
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
    #[error("stray store to {place} ({address:#010x})")]
    StrayStore {
        /// The first byte that it should not have written.
        address: u32,
        /// What lies there.
        place: StrayPlace,
    },
    /// The last recorded call came after the end of the script, or went to another callee.
    #[error("a call that the script does not expect")]
    UnexpectedCall,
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
    /// A load from an address where nothing is.
    #[error("read of unmapped memory")]
    BadRead,
    /// A jump to something that is not code.
    #[error("jump out of the code")]
    BadJump,
    /// An access that the processor requires to be aligned.
    #[error("misaligned access")]
    Misaligned,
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
    /// The stack pointer was no multiple of 8 at a call to a declared function.
    #[error("sp is not 8-aligned ({sp:#010x}) at the call to `{callee}`")]
    MisalignedStack {
        /// The callee's symbol.
        callee: String,
        /// The stack pointer.
        sp: u32,
    },
}

/// What a stray store hit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StrayPlace {
    /// The stack above the function's incoming arguments.
    #[error("the caller's frame")]
    CallerFrame,
    /// The bytes before or after a buffer.
    #[error("offset {offset} of buffer {index}")]
    NearBuffer {
        /// The nearest buffer.
        index: usize,
        /// The distance from its start.
        offset: i32,
    },
    /// Code, a constant, another function's global, or the padding after one of these.
    #[error("{0}")]
    Object(Site),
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
    /// A relocation of an unknown type, or one that cannot reach its target.
    #[error("cannot apply a relocation of type {kind} against `{symbol}`")]
    Relocation {
        /// Its `R_ARM_*` number.
        kind: u32,
        /// The symbol that it refers to.
        symbol: String,
    },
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

//! Why nothing could be run. What goes wrong on one input is a [`Failure`](crate::Failure).

use foldcheck_arch::{ByteOrder, Engine, FloatAbi};

/// A problem with the set-up, an object or a description.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An engine or Capstone refused a request.
    #[error("the emulator failed: {0}")]
    Engine(String),
    /// The target asks for hard float on a processor that cannot have it.
    #[error("{0} has no floating-point registers to pass arguments in")]
    NoFpu(String),
    /// No engine can run the code of a processor, or the chosen one cannot.
    #[error("{} run code for {processor}", engine.map_or("no engine can".to_owned(), |it| format!("the engine {it} cannot")))]
    NoModel {
        /// The engine that the user has chosen.
        engine: Option<Engine>,
        /// The target's [processor](crate::Target::processor).
        processor: String,
    },
    /// QEMU is missing, or does not work.
    #[error(
        "code for {processor} runs in `{program}`, which {problem}; install the package qemu-user, \
        in version 8.1 or later for a Cortex-M (Debian 12 has that in bookworm-backports)"
    )]
    NoQemu {
        /// The target's [processor](crate::Target::processor).
        processor: String,
        /// The name of the program.
        program: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// The bytes do not start as an ELF file does.
    #[error("not an ELF file")]
    NotElf,
    /// The file is for another architecture or word size.
    #[error("the object is not for 32-bit ARM")]
    WrongMachine,
    /// The file is an executable or a shared library.
    #[error("the ELF file is not a relocatable object")]
    NotRelocatable,
    /// The file is truncated or contradicts itself.
    #[error("malformed object: {0}")]
    Malformed(String),
    /// The object's build attributes state the other float ABI.
    #[error("the object is {object}, but the target is {target}")]
    WrongFloatAbi {
        /// What the object states.
        object: FloatAbi,
        /// What the machine was made for.
        target: FloatAbi,
    },
    /// The object has this byte order, and the target the other.
    #[error("the object is {0}, but the target is not")]
    WrongByteOrder(ByteOrder),
    /// A file of a [`Runtime`](crate::Runtime) is no object or archive, or is for another target.
    #[error("{file} cannot be the runtime: {problem}")]
    UnusableRuntime {
        /// The file, or the member of an archive as `archive(member)`.
        file: String,
        /// What is wrong with it.
        problem: String,
    },
    /// The object does not fit the address space.
    #[error("the object has more than {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much is allowed.
        limit: u32,
    },
    /// There was no load, or the last one failed.
    #[error("no object is loaded")]
    NothingLoaded,
    /// The object has no code under this name.
    #[error("the object defines no function `{0}`")]
    NoSuchFunction(String),
    /// The description of a function does not fit the object, or is invalid in itself.
    #[error("`{symbol}` {problem}")]
    InvalidFunction {
        /// The function, global or callee.
        symbol: String,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// An input does not fit the description of its function.
    #[error("input {index}: {problem}")]
    InvalidInput {
        /// Which input.
        index: usize,
        /// What is wrong with it.
        problem: &'static str,
    },
}

impl Error {
    pub(crate) fn malformed(problem: impl ToString) -> Self {
        Self::Malformed(problem.to_string())
    }

    pub(crate) fn engine(problem: impl std::fmt::Debug) -> Self {
        Self::Engine(format!("{problem:?}"))
    }
}

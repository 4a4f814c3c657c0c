//! Why a module could not be compiled, or an option not understood.

/// Why a module could not be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// One function is the cause.
    #[error("cannot compile @{name}: {problem}")]
    Function {
        /// The function, without `@`.
        name: String,
        /// What is wrong with it.
        problem: Problem,
    },
    /// The global variables do not fit in a section.
    #[error("cannot place @{name}: the globals take more than {limit} bytes")]
    GlobalsTooLarge {
        /// The first variable that does not fit, without `@`.
        name: String,
        /// The size of the largest section.
        limit: u32,
    },
    /// The object file could not be written.
    #[error("cannot write the object file: {0}")]
    Object(String),
}

/// Why a function could not be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    /// It has an instruction that the compiler does not know, or whose operands do not fit it.
    #[error("unsupported or malformed `{0}`")]
    Unsupported(&'static str),
    /// It has something that the compiler leaves to larger ones.
    #[error("it has {0}")]
    Declined(&'static str),
    /// Its allocas are larger than any stack.
    #[error("its allocas take more than {limit} bytes")]
    FrameTooLarge {
        /// The most that they may take.
        limit: u32,
    },
    /// A branch cannot reach its target.
    #[error("its code is longer than a branch can reach")]
    CodeTooLarge,
    /// regalloc2 or its checker objected, which is a bug in the compiler.
    #[error("register allocation failed: {0}")]
    Allocation(String),
}

/// A string that names no [`Pass`](crate::Pass) or no [`Fault`](crate::Fault).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} `{name}`; expected one of: {known}")]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    known: String,
}

/// The one of `all` that is called `name`.
pub(crate) fn find_named<T>(kind: &'static str, all: &[T], name: &str) -> Result<T, UnknownName>
where
    T: Copy + Into<&'static str>,
{
    all.iter().copied().find(|&item| item.into() == name).ok_or_else(|| {
        let known: Vec<&str> = all.iter().map(|&item| item.into()).collect();
        UnknownName { kind, name: name.to_owned(), known: known.join(", ") }
    })
}

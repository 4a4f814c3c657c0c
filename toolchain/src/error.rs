//! What stops the work, and how a compiler fails on a module.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::diagnostics::gist;

/// Wrong usage or a broken set-up.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A SPEC makes no sense.
    #[error("{0}")]
    Usage(String),
    /// A compiler cannot be run.
    #[error("`{subject}` {problem}")]
    Subject {
        /// Its SPEC.
        subject: String,
        /// What went wrong.
        problem: String,
    },
    /// A file cannot be read or written.
    #[error("{}: {source}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: std::io::Error,
    },
    /// The work was cancelled, or an [`Inquiry`](crate::Inquiry)'s judge stopped it.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub(crate) fn subject(subject: impl ToString, problem: impl Into<String>) -> Self {
        Self::Subject { subject: subject.to_string(), problem: problem.into() }
    }

    pub(crate) fn file(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }
}

/// How a compiler failed on a module.
#[derive(Clone, Debug)]
pub enum BuildError {
    /// It died, refused valid IR or wrote no object.
    Crash {
        /// In one line.
        how: String,
        /// What it printed.
        output: String,
    },
    /// It ran out of time.
    Timeout {
        /// What it printed.
        output: String,
    },
    /// The compiler says, by its exit status, that it does not take the module. This is its message.
    Declined(String),
    /// The module is past a stated limit of the compiler.
    Unsupported(String),
}

impl BuildError {
    /// A crash.
    pub fn crash(how: impl Into<String>, output: impl Into<String>) -> Self {
        Self::Crash { how: how.into(), output: output.into() }
    }

    /// Whether the compiler gave an ordinary error, as it does for an option that it lacks.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Crash { how, output } if how.contains("exit status") && !output.contains("PLEASE submit") && !output.contains("internal compiler error"))
    }

    /// What the compiler said.
    pub fn output(&self) -> &str {
        match self {
            Self::Crash { output, .. }
            | Self::Timeout { output }
            | Self::Declined(output)
            | Self::Unsupported(output) => output,
        }
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Crash { how, output } => write!(out, "{}", format!("{how}\n{output}").trim_end()),
            Self::Timeout { .. } => out.write_str("did not finish in time"),
            Self::Declined(output) => write!(out, "declines it: {}", gist(output)),
            Self::Unsupported(reason) => out.write_str(reason),
        }
    }
}

/// What a compiler made of a module. Only the outer error stops the work.
pub type Built<T> = Result<Result<T, BuildError>, Error>;

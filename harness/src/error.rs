//! What stops a command, as opposed to what it finds.

use std::path::{Path, PathBuf};

/// Wrong usage or a broken set-up.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A SPEC, a target or another setting makes no sense.
    #[error("{0}")]
    Usage(String),
    /// A compiler cannot be run, or fails on a trivial function.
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
    /// A file is not what it should be.
    #[error("{}: {problem}", path.display())]
    Content {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// A `.ll` file is not valid IR.
    #[error("{}:{}: {error}", path.display(), line_and_column(text, error.span.start))]
    Syntax {
        /// The file.
        path: PathBuf,
        /// Its text, which the error's span indexes.
        text: String,
        /// What is wrong, and where.
        error: foldcheck_ir::ParseError,
    },
    /// A stored finding names these SPECs, which may do anything.
    #[error("it names {}; read that, and give --trust to run it", quoted(.0))]
    Untrusted(Vec<String>),
    /// The emulator does not work.
    #[error("the emulator failed: {0}")]
    Emulator(#[from] foldcheck_emu::Error),
    /// The work was cancelled through its [`Cancel`](foldcheck_toolchain::Cancel).
    #[error("interrupted")]
    Interrupted,
}

impl From<foldcheck_toolchain::Error> for Error {
    fn from(error: foldcheck_toolchain::Error) -> Self {
        use foldcheck_toolchain::Error as Toolchain;
        match error {
            Toolchain::Usage(message) => Self::Usage(message),
            Toolchain::Subject { subject, problem } => Self::Subject { subject, problem },
            Toolchain::File { path, source } => Self::File { path, source },
            Toolchain::Interrupted => Self::Interrupted,
        }
    }
}

impl Error {
    pub(crate) fn subject(subject: impl ToString, problem: impl Into<String>) -> Self {
        Self::Subject { subject: subject.to_string(), problem: problem.into() }
    }

    pub(crate) fn file(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }

    pub(crate) fn content(path: &Path, problem: impl ToString) -> Self {
        Self::Content { path: path.to_owned(), problem: problem.to_string() }
    }
}

/// Whole, and with nothing that a terminal would obey or hide.
fn quoted(specs: &[String]) -> String {
    let visible =
        |spec: &String| spec.escape_debug().to_string().replace("\\'", "'").replace("\\\"", "\"");
    specs.iter().map(|spec| format!("`{}`", visible(spec))).collect::<Vec<_>>().join(" and ")
}

fn line_and_column(text: &str, offset: usize) -> String {
    let before = text.get(..offset).unwrap_or_default();
    let column = before.chars().rev().take_while(|&character| character != '\n').count();
    format!("{}:{}", before.matches('\n').count() + 1, column + 1)
}

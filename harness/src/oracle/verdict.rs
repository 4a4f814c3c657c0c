//! What the oracle answers.

use foldcheck_toolchain::BuildError;

use crate::finding::{Kind, Symptom};

/// What one build did on one test.
#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    /// It was right on every input.
    Right,
    /// foldcheck cannot tell, for this reason.
    Skipped(String),
    /// The same, for something in the object: a relocation, a helper or a symbol that is unknown.
    Unrunnable(String),
    /// It was wrong: on this input, unless it failed to compile.
    Wrong(Option<usize>, Box<Symptom>),
}

impl Verdict {
    /// Whether there was code, and it ran.
    pub(crate) fn has_run(&self) -> bool {
        matches!(self, Self::Right | Self::Wrong(Some(_), _))
    }

    pub(crate) fn skip_reason(&self) -> Option<&str> {
        match self {
            Self::Skipped(reason) | Self::Unrunnable(reason) => Some(reason),
            Self::Right | Self::Wrong(..) => None,
        }
    }

    pub(crate) fn symptom(&self) -> Option<&Symptom> {
        match self {
            Self::Wrong(_, symptom) => Some(symptom),
            Self::Right | Self::Skipped(_) | Self::Unrunnable(_) => None,
        }
    }
}

impl From<BuildError> for Verdict {
    fn from(error: BuildError) -> Self {
        let (kind, actual, output) = match error {
            BuildError::Unsupported(reason) => return Self::Skipped(reason),
            BuildError::Declined(_) => return Self::Skipped(format!("the compiler {error}")),
            BuildError::Crash { how, output } => (Kind::CompilerCrash, how, output),
            BuildError::Timeout { output } => {
                (Kind::CompilerTimeout, "did not finish in time".to_owned(), output)
            }
        };
        let symptom = Symptom::new(kind, "the compiler", "an object file", actual);
        Self::Wrong(None, Box::new(Symptom { output, ..symptom }))
    }
}

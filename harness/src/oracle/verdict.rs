//! What the oracle is asked, and what it answers.

use foldcheck_ir::Case;
use foldcheck_ir::Program;

use super::{Kind, Symptom};
use crate::subject::Breakdown;

/// A program with its inputs.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) program: Program,
    pub(crate) cases: Vec<Case>,
}

impl Test {
    /// The same program on one of its inputs.
    pub(crate) fn narrowed(&self, case: Option<usize>) -> Self {
        Self {
            program: self.program.clone(),
            cases: self.cases.iter().skip(case.unwrap_or(0)).take(1).cloned().collect(),
        }
    }
}

/// What one build did on one test.
#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    /// It was right on every input.
    Right,
    /// foldcheck cannot tell, for this reason.
    Skipped(String),
    /// It was wrong: on this input, unless it failed to compile.
    Wrong(Option<usize>, Symptom),
}

impl Verdict {
    /// Whether there was code, and it ran.
    pub(crate) fn has_run(&self) -> bool {
        matches!(self, Self::Right | Self::Wrong(Some(_), _))
    }

    pub(crate) fn symptom(&self) -> Option<&Symptom> {
        match self {
            Self::Wrong(_, symptom) => Some(symptom),
            _ => None,
        }
    }
}

impl From<Breakdown> for Verdict {
    fn from(breakdown: Breakdown) -> Self {
        let (kind, actual, output) = match breakdown {
            Breakdown::Unsupported(reason) => return Self::Skipped(reason),
            Breakdown::Crash { how, output } => (Kind::CompilerCrash, how, output),
            Breakdown::Timeout { output } => {
                (Kind::CompilerTimeout, "did not finish in time".to_owned(), output)
            }
        };
        Self::Wrong(
            None,
            Symptom { output, ..Symptom::new(kind, "the compiler", "an object file", actual) },
        )
    }
}

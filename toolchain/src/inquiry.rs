//! How a toolchain investigates a failure, with a judge that its caller lends it.

use foldcheck_ir::Module;
use serde::{Deserialize, Serialize};

use crate::{Error, Rewrite, Setup, Subject};

/// What one build does with a reproducer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Judgement {
    /// It gets it right.
    Right,
    /// It fails in the finding's way.
    Wrong,
    /// It fails in another way, or cannot be run.
    Unknown,
}

/// What a compiler does wrong.
#[derive(Clone, Copy, Debug)]
pub enum Complaint<'a> {
    /// Its output is wrong.
    WrongCode,
    /// It crashes, and prints this.
    Crash(&'a str),
    /// It does not end, and prints this when it is stopped.
    Timeout(&'a str),
}

/// A module that a build gets wrong.
pub struct Inquiry<'a> {
    /// The module, as the compiler is given it.
    pub module: &'a Module,
    /// How it is compiled.
    pub setup: &'a Setup,
    /// What goes wrong.
    pub complaint: Complaint<'a>,
    /// Says what another build makes of the module. `None` stops the inquiry.
    pub judge: &'a mut dyn FnMut(&Subject) -> Option<Judgement>,
    /// Says whether some IR that was made from the module still does what the module does.
    pub judge_ir: &'a dyn Fn(&str) -> Judgement,
}

impl Inquiry<'_> {
    pub(crate) fn ask(&mut self, build: impl Into<Subject>) -> Result<Judgement, Error> {
        (self.judge)(&build.into()).ok_or(Error::Interrupted)
    }
}

/// The guilty pass.
#[derive(Clone, Debug)]
pub struct Blame {
    /// Its name, which is the same in every release; or `unknown`.
    pub name: String,
    /// How it was found, in a sentence.
    pub explanation: String,
    /// The guilty step within the pass.
    pub rewrite: Option<Rewrite>,
    /// The switches with which the result is right.
    pub cures: Vec<String>,
}

/// A fault that a compiler can name and switch on alone.
pub struct Isolated {
    /// Its name.
    pub fault: String,
    /// The build that has no other.
    pub build: Subject,
}

impl Blame {
    pub(crate) fn new(name: impl ToString, explanation: impl ToString) -> Self {
        let (name, explanation) = (name.to_string(), explanation.to_string());
        Self { name, explanation, rewrite: None, cures: Vec::new() }
    }

    pub(crate) fn with(self, rewrite: Option<Rewrite>) -> Self {
        Self { rewrite, ..self }
    }

    pub(crate) fn unknown(explanation: impl ToString) -> Self {
        Self::new("unknown", explanation)
    }
}

//! What the oracle is asked: a program with its inputs.

use std::fmt::Display;

use foldcheck_arch::Target;
use foldcheck_ir::{Case, Interpreter, Program, Signature};

use super::compiler_input::{CompilerInput, canonical};
use super::emulator_input::EmulatorInput;
use crate::finding::{Example, Symptom};

/// A program with its inputs.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) program: Program,
    pub(crate) cases: Vec<Case>,
}

impl Test {
    /// A stored program with its one input, and what the interpreter says of it today.
    pub(crate) fn of(example: &Example) -> Result<Self, String> {
        let program = example.parse()?;
        let run = |input| Case::new(&mut Interpreter::new(&program), input);
        let case = example.input.clone().map(run).transpose();
        let case = case.map_err(|dropped| format!("its input says nothing: {dropped}"))?;
        Ok(Self { program, cases: Vec::from_iter(case) })
    }

    /// The program and its first input, to be stored.
    pub(crate) fn example(&self, origin: impl Display, symptom: Symptom) -> Example {
        Example {
            origin: origin.to_string(),
            program: canonical(&self.program).to_string(),
            input: self.cases.first().map(|case| case.input.clone()),
            symptom,
        }
    }

    /// The same program on one of its inputs.
    pub(crate) fn narrowed(&self, case: Option<usize>) -> Self {
        Self {
            program: self.program.clone(),
            cases: self.cases.iter().skip(case.unwrap_or(0)).take(1).cloned().collect(),
        }
    }
}

/// A test, ready to compile and to run.
pub(crate) struct PreparedTest<'a> {
    pub(crate) test: &'a Test,
    pub(crate) target: Target,
    pub(crate) source: CompilerInput,
    pub(crate) emulation: EmulatorInput<'a>,
}

impl<'a> PreparedTest<'a> {
    /// `slot` is the test's place in its batch, or `None` if it is alone.
    pub(crate) fn new(test: &'a Test, slot: Option<usize>, target: Target) -> Result<Self, String> {
        let source = CompilerInput::new(&test.program, slot, target);
        let emulation = EmulatorInput::new(test, &source, target)?;
        Ok(Self { test, target, source, emulation })
    }

    /// That of the function under test, not of its wrapper.
    pub(crate) fn signature(&self) -> &'a Signature {
        self.test.program.function().signature()
    }
}

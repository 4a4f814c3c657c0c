//! A test case: an input, and what a program must do on it.

use crate::{Behaviour, Dropped, Input, Interpreter};

/// An input, and what a correct build does on it.
#[derive(Clone, Debug)]
pub struct Case {
    /// The input.
    pub input: Input,
    /// What the interpreter says.
    pub expected: Behaviour,
}

impl Case {
    /// Runs the interpreter.
    pub fn new(interpreter: &mut Interpreter<'_>, input: Input) -> Result<Self, Dropped> {
        Ok(Self { expected: interpreter.run(&input)?, input })
    }
}

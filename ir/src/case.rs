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

    /// About how much memory it takes. What the cases of one interpreter share counts only for the
    /// first of them.
    pub fn heap_bytes(&self) -> usize {
        let Input { args, buffers, globals, readings, .. } = &self.input;
        let memory = buffers.iter().chain(globals).map(|bytes| size_of_val(bytes) + bytes.len());
        size_of::<Self>()
            + size_of_val(&args[..])
            + size_of_val(&readings[..])
            + memory.sum::<usize>()
            + self.expected.heap_bytes()
    }
}

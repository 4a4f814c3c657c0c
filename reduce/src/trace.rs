//! What a program did on its input.
//!
//! Replacing a value by what it was in this run changes nothing else in the run, so it nearly
//! always keeps the failure. Without an input every block counts as entered, and every value as
//! zero.

use cranelift_entity::{EntitySet, SecondaryMap};
use foldcheck_ir::{Block, Func, Input, Interpreter, Lane, Program, Terminator, Value};

pub(crate) struct Trace<'a> {
    run: Option<Interpreter<'a>>,
    /// Kept apart from the run, which cannot be asked about the blocks that edits add.
    entered: SecondaryMap<Func, EntitySet<Block>>,
}

impl<'a> Trace<'a> {
    pub(crate) fn new(program: &'a Program, input: Option<&Input>) -> Self {
        let run = input.and_then(|input| {
            let mut interpreter = Interpreter::new(program);
            interpreter.run(input).is_ok().then_some(interpreter)
        });
        let mut entered = SecondaryMap::<Func, EntitySet<Block>>::new();
        for (func, function) in &program.module.functions {
            for &block in function.blocks() {
                if run.as_ref().is_none_or(|run| run.entered(func, block)) {
                    entered[func].insert(block);
                }
            }
        }
        Self { run, entered }
    }

    pub(crate) fn entered(&self, func: Func, block: Block) -> bool {
        self.entered[func].contains(block)
    }

    /// What a value last was, if the run computed it.
    pub(crate) fn lanes(&self, func: Func, value: Value) -> Option<&[Lane]> {
        self.run.as_ref()?.last_value(func, value)
    }

    /// The same as numbers, with zeros for what is not known.
    pub(crate) fn bits(&self, func: Func, value: Value) -> Vec<u128> {
        self.lanes(func, value).unwrap_or_default().iter().map(|lane| lane.known_bits()).collect()
    }

    /// Whether returning a value could show anything.
    pub(crate) fn is_defined(&self, func: Func, value: Value) -> bool {
        let lanes = self.lanes(func, value).unwrap_or_default();
        self.run.is_none() || lanes.iter().any(|lane| lane.has_known_bits())
    }

    /// Where a branch or a switch last went. For a loop that is the way out.
    pub(crate) fn taken(&self, func: Func, terminator: &Terminator) -> Option<Block> {
        let bits = self.bits(func, terminator.operand()?).first().copied().unwrap_or(0);
        match terminator {
            Terminator::Branch { if_true, .. } if bits != 0 => Some(*if_true),
            Terminator::Branch { if_false, .. } => Some(*if_false),
            Terminator::Switch { default, cases, .. } => {
                let case = cases.iter().find(|(case, _)| *case == bits);
                Some(case.map_or(*default, |(_, target)| *target))
            }
            Terminator::Return(_) | Terminator::Jump(_) | Terminator::Unreachable => None,
        }
    }
}

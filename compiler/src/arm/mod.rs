//! The ARMv7 back end: from the legal IR to machine words.
//!
//! `select` makes machine IR (`mir`) on virtual registers, asking `abi` where arguments go; `tidy`
//! removes what is dead; `regalloc` assigns registers; and `emit` lays out the `frame` and the
//! blocks and has each instruction (`inst`) encoded (`encode`).

mod abi;
mod emit;
mod encode;
mod frame;
mod inst;
mod mir;
mod regalloc;
mod select;
mod tidy;

use foldcheck_ir::Func;

pub(crate) use self::emit::{Reference, Text};
pub(crate) use self::mir::When;
use crate::bool_fold::Folded;
use crate::{Options, Problem, lir};

/// Compiles the functions of one module into one text section.
pub(crate) struct Backend<'a> {
    options: &'a Options,
    allocator: regalloc::Allocator,
    text: Text,
}

impl<'a> Backend<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        Self { options, allocator: regalloc::Allocator::new(options), text: Text::default() }
    }

    pub(crate) fn compile(
        &mut self,
        func: Func,
        function: &lir::Function,
        folded: &Folded,
    ) -> Result<(), Problem> {
        let mut code = select::select(function, folded, self.options);
        tidy::tidy(&mut code, self.options);
        let allocated = self.allocator.allocate(&code)?;
        let start = self.text.words.len();
        emit::emit(&allocated, self.options, &mut self.text)?;
        self.text.functions.push((func, start..self.text.words.len()));
        Ok(())
    }

    pub(crate) fn finish(self) -> Text {
        self.text
    }
}

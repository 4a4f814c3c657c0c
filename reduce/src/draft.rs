//! A candidate while it is being edited.
//!
//! Values and blocks keep their numbers from the first draft to the last. So edits that were
//! proposed for one draft can be made one after another, and a refused edit is recognized later.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::EntityRef;
use foldcheck_ir::{Constant, Element, Func, Function, Global, Input, Program, Type, Value};

use crate::Candidate;
use crate::sweep::{self, Pin};

#[derive(Clone)]
pub(crate) struct Draft {
    pub(crate) program: Program,
    /// Its `args` are stale until [`Draft::finish`].
    pub(crate) input: Option<Input>,
    /// The lanes of each parameter of the entry.
    pub(crate) args: BTreeMap<Value, Vec<u128>>,
    pub(crate) pins: BTreeSet<Pin>,
    /// What earlier edits replaced, for later ones that still name it.
    replaced: BTreeMap<(Func, Value), Value>,
}

impl Draft {
    /// The start of a reduction, with everything pinned, since the failure may need any of it.
    pub(crate) fn new(start: &Candidate) -> Self {
        let mut program = start.program.clone();
        program.module.functions.values_mut().for_each(Function::clear_local_names);
        let function = program.function();
        let mut lanes = start.input.iter().flat_map(|input| input.args.iter().copied());
        let args = function.params().iter().map(|&param| {
            (param, lanes.by_ref().take(function.ty(param).lane_count()).collect::<Vec<_>>())
        });
        Self {
            args: args.collect(),
            pins: Pin::all(function).collect(),
            input: start.input.clone(),
            replaced: BTreeMap::new(),
            program,
        }
    }

    pub(crate) fn function_mut(&mut self, func: Func) -> &mut Function {
        &mut self.program.module.functions[func]
    }

    /// The functions that have a body.
    pub(crate) fn defined(&self) -> impl Iterator<Item = (Func, &Function)> {
        self.program.module.functions.iter().filter(|(_, function)| !function.is_declaration())
    }

    /// Removes an instruction, and gives its users another value.
    pub(crate) fn replace(&mut self, func: Func, inst: Value, mut by: Value) -> Option<()> {
        while let Some(&next) = self.replaced.get(&(func, by)) {
            by = next;
        }
        if by == inst || self.replaced.contains_key(&(func, inst)) {
            return None;
        }
        self.replaced.insert((func, inst), by);
        let function = self.function_mut(func);
        function.map_uses(|value| if value == inst { by } else { value });
        function.retain_insts(|value| value != inst);
        Some(())
    }

    /// Sweeps, drops the functions and globals that nothing names, and brings the input up to date.
    pub(crate) fn finish(mut self) -> Self {
        sweep::sweep(&mut self.program, &self.pins);
        let (program, origins) = self.program.module.extract(self.program.entry);
        let function = program.function();
        self.args.retain(|param, _| function.params().contains(param));
        if let Some(input) = &mut self.input {
            input.args.clear();
            for &param in function.params() {
                let lanes = self.args.entry(param).or_default();
                let is_in_global = lanes.len() == 1 && Input::locate_global(lanes[0]).is_some();
                if function.ty(param) != Type::PTR || !is_in_global {
                    *lanes = fitted(function.ty(param), lanes).collect();
                }
                input.args.extend(lanes.iter());
            }
            input.renumber_globals(function.signature(), |old| {
                origins.iter().position(|&origin| origin == old).map(Global::new)
            });
            let mut args = input.args.iter().copied();
            for param in function.params() {
                let lanes = self.args.entry(*param).or_default();
                *lanes = args.by_ref().take(lanes.len()).collect();
            }
        }
        Self { program, replaced: BTreeMap::new(), ..self }
    }

    pub(crate) fn candidate(&self) -> Candidate {
        Candidate::new(self.program.clone(), self.input.clone())
    }
}

/// Exactly the lanes of a type, whatever an earlier edit has done to it.
fn fitted(ty: Type, lanes: &[u128]) -> impl Iterator<Item = u128> {
    let padded = lanes.iter().copied().chain(std::iter::repeat(0));
    ty.lanes().zip(padded).map(|(lane, bits)| bits & lane.width().mask())
}

/// The constant of a type that has these lanes.
pub(crate) fn constant_of(ty: Type, lanes: &[u128]) -> Constant {
    Constant::from_lanes(fitted(ty, lanes).map(Element::Bits))
}

/// Whether this is one integer that does not fill a register.
pub(crate) fn is_narrow(ty: Type) -> bool {
    ty.is_scalar() && ty.is_int() && ty.width().bits() < 32
}

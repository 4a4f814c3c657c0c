//! Modules, and the self-contained programs that are cut out of them.

use std::collections::{BTreeSet, HashMap};

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use crate::{
    Align, Attributes, Constant, Def, Function, Initializer, Layout, Linkage, Op, Removed,
};

/// The global that a stack protector reads.
pub(crate) const STACK_GUARD: &str = "__stack_chk_guard";

/// A function of one module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Func(u32);
entity_impl!(Func, "fn");

/// A global variable of one module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Global(u32);
entity_impl!(Global, "g");

/// A global variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// The symbol, without `@`.
    pub name: String,
    /// Who can see it.
    pub linkage: Linkage,
    /// Whether it is `constant`: a store to it is undefined.
    pub read_only: bool,
    /// Its type.
    pub layout: Layout,
    /// Its alignment.
    pub align: Align,
    /// What it holds at first.
    pub initializer: Initializer,
    /// Such words as `dso_local` and `hidden`.
    pub attributes: Attributes,
    /// What the source had on it, and no compiler is given.
    pub(crate) removed: Vec<Removed>,
}

impl Variable {
    /// An external, writable, naturally aligned variable of zeros.
    pub fn new(name: impl Into<String>, layout: Layout) -> Self {
        Self {
            name: name.into(),
            linkage: Linkage::External,
            read_only: false,
            align: layout.align(),
            layout,
            initializer: Initializer::ZERO,
            attributes: Attributes::default(),
            removed: Vec::new(),
        }
    }
}

/// The contents of one `.ll` file.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Its global variables.
    pub globals: PrimaryMap<Global, Variable>,
    /// Its defined and declared functions.
    pub functions: PrimaryMap<Func, Function>,
    /// Whether it declares `@__stack_chk_guard` without `dso_local`. That changes how a stack
    /// protector finds the guard.
    pub declares_stack_guard: bool,
}

impl Module {
    /// The function of that name.
    pub fn function_named(&self, name: &str) -> Option<Func> {
        let mut functions = self.functions.iter();
        functions.find_map(|(func, function)| (function.name == name).then_some(func))
    }

    /// How many instructions all functions have, terminators not counted.
    pub fn instruction_count(&self) -> usize {
        self.functions.values().map(Function::instruction_count).sum()
    }

    /// The program made of `entry` and everything that it can reach, and for each of the program's
    /// globals the one here that it is a copy of.
    ///
    /// The entry gets the default calling convention. What was removed from the globals is listed
    /// as removed from the entry.
    pub fn extract(&self, entry: Func) -> (Program, Vec<Global>) {
        let (mut funcs, mut globals) = (Renumbering::default(), Renumbering::default());
        let mut module =
            Self { declares_stack_guard: self.declares_stack_guard, ..Self::default() };
        let entry = funcs.number(entry);
        while let Some(&func) = funcs.originals.get(module.functions.len()) {
            let mut function = self.functions[func].clone();
            let mut in_use = function.use_counts();
            function.all_ops().for_each(|(inst, _)| in_use[inst] += 1);
            let values = function.values();
            for (value, def) in values.zip(function.defs_mut()) {
                match def {
                    Def::Param => {}
                    _ if in_use[value] == 0 => *def = Def::Constant(Constant::POISON),
                    Def::Constant(constant) => {
                        if let Some(global) = constant.global_mut() {
                            *global = globals.number(*global);
                        }
                    }
                    Def::Op(Op::Call { callee, .. }) => *callee = funcs.number(*callee),
                    Def::Op(_) => {}
                }
            }
            module.functions.push(function);
        }
        while let Some(&global) = globals.originals.get(module.globals.len()) {
            let mut variable = self.globals[global].clone();
            let renumber = &mut |global: &mut Global| *global = globals.number(*global);
            variable.initializer.for_each_global_mut(renumber);
            for removed in variable.removed.drain(..) {
                removed.add_to(&mut module.functions[entry].removed);
            }
            module.globals.push(variable);
        }
        module.functions[entry].remove_convention();
        (Program::new(module, entry), globals.originals)
    }
}

/// Gives entities new numbers in the order they are met.
struct Renumbering<E> {
    originals: Vec<E>,
    numbers: HashMap<usize, E>,
}

impl<E> Default for Renumbering<E> {
    fn default() -> Self {
        Self { originals: Vec::new(), numbers: HashMap::new() }
    }
}

impl<E: EntityRef> Renumbering<E> {
    fn number(&mut self, original: E) -> E {
        *self.numbers.entry(original.index()).or_insert_with(|| {
            self.originals.push(original);
            E::new(self.originals.len() - 1)
        })
    }
}

/// The unit of testing: one function to call, and a module that holds all it needs.
#[derive(Clone, Debug)]
pub struct Program {
    /// The functions and globals.
    pub module: Module,
    /// The function under test.
    pub entry: Func,
}

impl Program {
    /// The program that starts at `entry`.
    pub fn new(module: Module, entry: Func) -> Self {
        Self { module, entry }
    }

    /// The function under test.
    pub fn function(&self) -> &Function {
        &self.module.functions[self.entry]
    }

    /// The same, to change it.
    pub fn function_mut(&mut self) -> &mut Function {
        &mut self.module.functions[self.entry]
    }

    /// All that was removed from its functions, sorted, each name once.
    pub fn removed(&self) -> BTreeSet<&Removed> {
        self.module.functions.values().flat_map(|function| &function.removed).collect()
    }
}

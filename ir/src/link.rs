//! Puts several modules into one.

use std::collections::HashMap;

use cranelift_entity::EntityRef;

use crate::constant::SymbolMut;
use crate::{Def, Func, Function, Global, Module, Variable};

/// Joins modules in order. A global or a declaration that an earlier one has, with the same name
/// and definition, becomes that one. Any other name that repeats is for the caller to change.
#[derive(Default)]
pub struct Linker {
    module: Module,
    globals: HashMap<String, Global>,
    declarations: HashMap<String, Func>,
}

/// Where the globals and the functions of one module went, by their old indices.
pub struct Placement {
    /// The globals.
    pub globals: Vec<Global>,
    /// The functions.
    pub functions: Vec<Func>,
}

impl Variable {
    /// Whether a [`Linker`] can tell a copy of it. It cannot if it holds an address.
    pub fn can_be_shared(&self) -> bool {
        let mut has_address = false;
        self.initializer.clone().for_each_symbol_mut(&mut |_| has_address = true);
        !has_address
    }

    fn is_copy_of(&self, other: &Self) -> bool {
        let definition = |it: &Self| (it.linkage, it.read_only, it.align);
        (definition(self), &self.attributes) == (definition(other), &other.attributes)
            && (&self.layout, &self.initializer) == (&other.layout, &other.initializer)
            && self.can_be_shared()
    }
}

/// The earlier entity of each that has one, and new ones from `next` on for the others.
fn place<E: EntityRef>(earlier: impl Iterator<Item = Option<E>>, next: usize) -> Vec<E> {
    let mut fresh = (next..).map(E::new);
    earlier.filter_map(|earlier| earlier.or_else(|| fresh.next())).collect()
}

impl Linker {
    /// Adds a module.
    pub fn add(&mut self, other: &Module) -> Placement {
        let globals = other.globals.values().map(|variable| self.earlier_global(variable));
        let functions = other.functions.values().map(|function| self.earlier_declaration(function));
        let placement = Placement {
            globals: place(globals, self.module.globals.len()),
            functions: place(functions, self.module.functions.len()),
        };
        let mut relocate = |symbol: SymbolMut<'_>| match symbol {
            SymbolMut::Global(global) => *global = placement.globals[global.index()],
            SymbolMut::Function(func) => *func = placement.functions[func.index()],
        };
        for (variable, &global) in other.globals.values().zip(&placement.globals) {
            if !self.module.globals.is_valid(global) {
                let mut variable = variable.clone();
                variable.initializer.for_each_symbol_mut(&mut relocate);
                self.globals.insert(variable.name.clone(), global);
                self.module.globals.push(variable);
            }
        }
        for (function, &func) in other.functions.values().zip(&placement.functions) {
            if self.module.functions.is_valid(func) {
                continue;
            }
            let mut function = function.clone();
            function.defs_mut().filter_map(Def::symbol_mut).for_each(&mut relocate);
            if function.is_declaration() {
                self.declarations.insert(function.name.clone(), func);
            }
            self.module.functions.push(function);
        }
        self.module.declares_stack_guard |= other.declares_stack_guard;
        (self.module.byte_order, self.module.is_strict) = (other.byte_order, other.is_strict);
        self.module.source.clone_from(&other.source);
        placement
    }

    /// The one module.
    pub fn finish(self) -> Module {
        self.module
    }

    fn earlier_global(&self, variable: &Variable) -> Option<Global> {
        let global = *self.globals.get(&variable.name)?;
        variable.is_copy_of(&self.module.globals[global]).then_some(global)
    }

    fn earlier_declaration(&self, function: &Function) -> Option<Func> {
        let func = *self.declarations.get(&function.name).filter(|_| function.is_declaration())?;
        let earlier = &self.module.functions[func];
        (earlier.signature() == function.signature() && earlier.attributes == function.attributes)
            .then_some(func)
    }
}

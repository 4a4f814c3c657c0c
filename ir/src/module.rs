//! Modules, and the self-contained programs that are cut out of them.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use crate::constant::SymbolMut;
use crate::{
    Align, Attributes, ByteOrder, CSource, Constant, Def, Function, Initializer, Layout, Linkage,
    Op, Removed, Signature, Tail, Type,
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
    /// That of its data layout.
    pub byte_order: ByteOrder,
    /// Whether it stands for C, in which what makes poison is undefined at once.
    pub is_strict: bool,
    /// The C file that it was made from, if compilers get that instead.
    pub source: Option<Arc<CSource>>,
}

impl Module {
    /// Whether code outside can read and change a variable. The `static` ones of a C file are the
    /// compiler's to lay out or remove, so they keep their initial values and are not compared.
    pub fn is_observable(&self, variable: &Variable) -> bool {
        !variable.read_only && (self.source.is_none() || variable.linkage != Linkage::Internal)
    }

    /// The functions that lie outside it. Calls to a variadic definition leave declarations too.
    pub fn external_functions(&self) -> impl Iterator<Item = (Func, &Function)> {
        let is_defined =
            |name: &str| self.functions.values().any(|it| !it.is_declaration() && it.name == name);
        self.functions.iter().filter(move |(_, it)| {
            it.is_declaration()
                && (it.signature().variadic_after.is_none() || !is_defined(&it.name))
        })
    }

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
    /// The entry gets a calling convention that foldcheck can play. What was removed from
    /// the globals is listed as removed from the entry.
    pub fn extract(&self, entry: Func) -> (Program, Vec<Global>) {
        let mut symbols = Symbols::default();
        let (globals, functions) = Default::default();
        let mut module = Self { globals, functions, source: self.source.clone(), ..*self };
        let entry = symbols.functions.number(entry);
        loop {
            if let Some(&func) = symbols.functions.originals.get(module.functions.len()) {
                let mut function = self.functions[func].clone();
                let mut in_use = function.use_counts();
                function.all_ops().for_each(|(inst, _)| in_use[inst] += 1);
                for (value, def) in function.values().zip(function.defs_mut()) {
                    if in_use[value] == 0 && *def != Def::Param {
                        *def = Def::Constant(Constant::POISON);
                    }
                    def.symbol_mut().into_iter().for_each(|symbol| symbols.renumber(symbol));
                }
                module.functions.push(function);
            } else if let Some(&global) = symbols.globals.originals.get(module.globals.len()) {
                let mut variable = self.globals[global].clone();
                variable.initializer.for_each_symbol_mut(&mut |symbol| symbols.renumber(symbol));
                for removed in variable.removed.drain(..) {
                    removed.add_to(&mut module.functions[entry].removed);
                }
                module.globals.push(variable);
            } else {
                break;
            }
        }
        module.functions[entry].remove_convention();
        module.release_tail_calls();
        (Program::new(module, entry), symbols.globals.originals)
    }

    /// A `musttail` call needs its caller's convention, which one of the two may have lost.
    pub(crate) fn release_tail_calls(&mut self) {
        let conventions =
            Vec::from_iter(self.functions.values().map(|it| it.attributes.convention()));
        for function in
            self.functions.values_mut().filter(|it| it.signature().variadic_after.is_none())
        {
            let (own, mut has_lost) = (function.attributes.convention(), false);
            for def in function.defs_mut() {
                if let Def::Op(Op::Call { callee, tail: tail @ Tail::Must, .. }) = def
                    && conventions[callee.index()] != own
                {
                    (*tail, has_lost) = (Tail::May, true);
                }
            }
            if has_lost {
                Removed { name: "musttail".to_owned(), is_permission: false }
                    .add_to(&mut function.removed);
            }
        }
    }
}

#[derive(Default)]
struct Symbols {
    functions: Renumbering<Func>,
    globals: Renumbering<Global>,
}

impl Symbols {
    fn renumber(&mut self, symbol: SymbolMut<'_>) {
        match symbol {
            SymbolMut::Global(global) => *global = self.globals.number(*global),
            SymbolMut::Function(func) => *func = self.functions.number(*func),
        }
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
    /// The program that starts at `entry`. A variadic entry gets parameters for its `...`.
    pub fn new(mut module: Module, entry: Func) -> Self {
        if let Some(function) = module.functions.get_mut(entry)
            && let Some(fixed) = function.signature().variadic_after
        {
            for _ in function.params().len()..fixed + Signature::VARIADIC_WORDS {
                function.add_param(Type::I32.into());
            }
        }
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

//! Writes a module as text that a given LLVM release reads.
//!
//! For a release with typed pointers every pointer is an `i8*`, cast where it is used.

mod attributes;
mod call;
mod function;
mod instruction;
mod intrinsic;
mod syntax;

use std::collections::BTreeSet;
use std::fmt::{self, Write};

pub(crate) use self::function::describe;
use self::syntax::Name;
pub(crate) use self::syntax::{brackets, write_layout};
use crate::attributes::table::Position;
use crate::module::STACK_GUARD;
use crate::{Linkage, Module, Program, Type, Variable};

/// The syntax that one LLVM release reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dialect(u32);

impl Dialect {
    /// Opaque pointers and every flag.
    pub const LATEST: Self = Self(22);
    /// Typed pointers, and only the flags that are as old as they are.
    pub const TYPED: Self = Self(14);

    /// What this major release of LLVM reads.
    pub const fn llvm(major: u32) -> Self {
        Self(major)
    }

    fn has_typed_pointers(self) -> bool {
        self <= Self::TYPED
    }
}

impl Module {
    /// The module's text, without a target.
    pub fn display(&self, dialect: Dialect) -> impl fmt::Display {
        fmt::from_fn(move |out| Printer { module: self, dialect }.module(out))
    }
}

impl fmt::Display for Module {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Without a data layout, it would be read back as little-endian.
        if self.byte_order == crate::ByteOrder::Big {
            writeln!(out, "{}\n", self.byte_order.data_layout())?;
        }
        self.display(Dialect::LATEST).fmt(out)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.module.fmt(out)
    }
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    module: &'a Module,
    dialect: Dialect,
}

impl Printer<'_> {
    fn module(self, out: &mut dyn Write) -> fmt::Result {
        for variable in self.module.globals.values() {
            self.variable(out, variable)?;
        }
        if self.module.declares_stack_guard {
            writeln!(out, "@{STACK_GUARD} = external global {}", self.ty(Type::PTR))?;
        }
        let mut intrinsics = BTreeSet::new();
        let symbols = self.module.functions.values().filter(|it| it.linkage != Linkage::Prototype);
        let (declared, defined): (Vec<_>, Vec<_>) =
            symbols.partition(|function| function.is_declaration());
        for (index, function) in defined.iter().enumerate() {
            if index > 0 || !self.module.globals.is_empty() {
                writeln!(out)?;
            }
            self.definition(out, function, &mut intrinsics)?;
        }
        if !(declared.is_empty() && intrinsics.is_empty()) {
            writeln!(out)?;
        }
        let mut names = BTreeSet::from_iter(defined.iter().map(|function| &function.name));
        for function in declared.into_iter().filter(|function| names.insert(&function.name)) {
            self.declaration(out, function)?;
        }
        intrinsics.iter().try_for_each(|declaration| writeln!(out, "declare {declaration}"))
    }

    fn variable(self, out: &mut dyn Write, variable: &Variable) -> fmt::Result {
        writeln!(
            out,
            "@{} ={}{} {} {} {}, align {}",
            Name(&variable.name),
            linkage(variable.linkage),
            self.attributes(&variable.attributes, &[Position::Binding, Position::Address]),
            if variable.read_only { "constant" } else { "global" },
            self.layout(&variable.layout),
            self.initializer(&variable.layout, &variable.initializer),
            variable.align.bytes(),
        )
    }
}

fn linkage(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::External | Linkage::Prototype => "",
        Linkage::Internal => " internal",
    }
}

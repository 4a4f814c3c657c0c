//! Writes a module as C that people would recognize.
//!
//! On an input that the interpreter [runs strictly](crate::Module::is_strict), the C has no
//! undefined or unspecified behaviour. It evaluates no operation that the IR does not, its
//! expressions have no side effects, and each access is legal under the aliasing rules. It includes
//! no header, and relies on ARM's sizes and on conversions to a signed type that wrap.
//!
//! ```
//! use foldcheck_ir::{CDialect, parse};
//!
//! let source = "define i32 @f(i32 %x) {  %y = mul nsw i32 %x, 3  ret i32 %y  }";
//! let text = parse(source)?.module.to_c(CDialect::Standard)?;
//! assert!(text.contains("return v0 * 3;"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod bit_field;
mod body;
mod counted_loop;
mod expr;
mod flow;
mod intrinsic;
mod object;
mod operation;
mod scalar;
mod signature;
mod source;
mod spelling;
mod statement;
mod types;
mod vector;

use std::collections::HashSet;
use std::fmt::Write;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use self::body::Body;
use self::object::{Object, Use};
pub use self::source::CSource;
pub use self::spelling::SPELLING_ATTRIBUTE;
use self::types::Prelude;
use crate::{Constant, Func, Global, Linkage, Module, Op, Variable};

/// The C that a compiler reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CDialect {
    /// With the attributes, builtins and vectors that GCC and clang share.
    #[default]
    Gnu,
    /// C11 alone.
    Standard,
}

/// What a module has that C cannot say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it cannot be written in C, since it has {0}")]
pub struct NotInC(&'static str);

type Printed<T> = Result<T, NotInC>;

/// What the functions of one module share.
struct Unit<'a> {
    module: &'a Module,
    globals: PrimaryMap<Global, Object>,
    prelude: Prelude,
}

impl Module {
    /// The module as one C file.
    pub fn to_c(&self, dialect: CDialect) -> Result<String, NotInC> {
        let mut unit =
            Unit { module: self, globals: PrimaryMap::new(), prelude: Prelude::new(dialect) };
        unit.prelude.has_function_pointers =
            self.functions.values().any(|it| it.linkage == Linkage::Prototype);
        let functions = || self.functions.values().filter(|it| it.linkage != Linkage::Prototype);
        let mut names =
            functions().map(|it| &it.name).chain(self.globals.values().map(|it| &it.name));
        if !names.all(|name| is_identifier(name)) {
            return Err(NotInC("a name that is no identifier"));
        }
        let mut uses = SecondaryMap::<Global, Vec<Use>>::new();
        functions().for_each(|function| object::collect_global_uses(function, &mut uses));
        for (global, variable) in self.globals.iter() {
            unit.globals.push(Object::of_global(variable, &uses[global], self.byte_order)?);
        }

        let (mut declarations, mut definitions) = (String::new(), String::new());
        let mut declared = HashSet::new();
        let referenced = referenced_functions(self);
        for (func, function) in
            self.functions.iter().filter(|(_, it)| it.linkage != Linkage::Prototype)
        {
            // A variadic function has a declaration for each list of arguments.
            if referenced.contains(&func) && declared.insert(&function.name) {
                writeln!(
                    declarations,
                    "{};",
                    signature::heading(&mut unit.prelude, function, None)?
                )
                .ok();
            }
            if !function.is_declaration() {
                definitions += &Body::print(&mut unit, function)?;
            }
        }
        let globals = unit.define_globals()?;
        Ok(unit.prelude.text() + &declarations + &globals + &definitions)
    }
}

/// Those that are called, or whose address is taken.
fn referenced_functions(module: &Module) -> HashSet<Func> {
    let named = |constant: &Constant| {
        if let Constant::Function(func) = *constant { Some(func) } else { None }
    };
    let mut referenced = HashSet::new();
    for function in module.functions.values() {
        referenced.extend(function.uses().filter_map(|value| named(function.as_constant(value)?)));
        referenced.extend(function.all_ops().filter_map(|(_, op)| {
            if let Op::Call { callee, .. } = *op { Some(callee) } else { None }
        }));
    }
    for Variable { initializer, layout, .. } in
        module.globals.values().filter(|it| !it.can_be_shared())
    {
        initializer.for_each_leaf(layout, &mut |_, _, constant| referenced.extend(named(constant)));
    }
    referenced
}

/// Whether C takes it as a name.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

//! foldcheck's built-in compiler: LLVM IR to an ARMv7 object file, with or without folding.
//!
//! ```
//! use foldcheck_compiler::{Options, compile};
//!
//! let source = "
//!     define i32 @min(i32 %a, i32 %b) {
//!       %less = icmp slt i32 %a, %b
//!       %min = select i1 %less, i32 %a, i32 %b
//!       ret i32 %min
//!     }";
//! let module = foldcheck_ir::parse(source)?.module;
//! let folded = compile(&module, &Options::default())?;
//! let baseline = compile(&module, &Options::no_fold())?;
//! assert!(folded.starts_with(b"\x7fELF"));
//! assert!(folded.len() < baseline.len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The code is A32 for ARMv7-A with VFPv3 and without hardware division, and follows the
//! hard-float AAPCS. Each function goes through the IR passes in `folds`;
//! `legalize`, which leaves only what the machine
//! has; `bool_fold`, which picks the booleans that need no register; and the back end in `arm`.
//! `elf` collects the results.

// A new type or operation must fail to compile wherever it needs thought.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod arm;
mod bool_fold;
mod elf;
mod error;
mod faults;
mod folds;
mod legalize;
mod lir;
mod options;
mod subset;

use std::borrow::Cow;

use foldcheck_ir::Module;

use crate::bool_fold::Folded;
pub use crate::error::{Error, Problem, UnknownName};
pub use crate::faults::Fault;
pub use crate::folds::{DeMorganForm, Rule, RuleCounts, run_pass};
pub use crate::options::{Options, Pass};
pub use crate::subset::lacking;

/// Compiles a module, which must pass [`foldcheck_ir::verify`], to an ELF relocatable object.
///
/// The object may call `memcpy`, `memmove`, `memset`, `fmod`, `fmodf`, and the `__aeabi_` helpers
/// for division and for conversions between floats and 64-bit integers.
pub fn compile(module: &Module, options: &Options) -> Result<Vec<u8>, Error> {
    let mut module = Cow::Borrowed(module);
    for &pass in Pass::ALL.iter().filter(|&&pass| options.runs(pass) && pass != Pass::BoolFold) {
        run_pass(pass, module.to_mut(), options, &mut RuleCounts::default());
    }
    let module = &*module;
    let mut backend = arm::Backend::new(options);
    for (func, function) in module.functions.iter().filter(|(_, f)| !f.is_declaration()) {
        let blame = |problem| Error::Function { name: function.name.clone(), problem };
        let legal = legalize::legalize(module, function).map_err(blame)?;
        let folded =
            if options.runs(Pass::BoolFold) { Folded::find(&legal) } else { Folded::default() };
        backend.compile(func, &legal, &folded).map_err(blame)?;
    }
    elf::write(module, &backend.finish())
}

//! What every compiler of a run shares, and the text that each is given.

use std::path::PathBuf;
use std::time::Duration;

use foldcheck_arch::Target;
use foldcheck_ir::{ByteOrder, Dialect, Module};

use crate::Cancel;

/// What every compiler of a run shares.
#[derive(Clone, Debug)]
pub struct Setup {
    /// What to compile for.
    pub target: Target,
    /// The syntax for a command that is not an LLVM tool; those say their own release.
    pub dialect: Dialect,
    /// How long a compiler may take for one function. A large one gets a little more.
    pub timeout: Duration,
    /// Objects and archives with the compilers' own helpers, to link their code with.
    pub runtime: Vec<PathBuf>,
    /// Stops the work and its child processes.
    pub cancel: Cancel,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            target: Target::default(),
            dialect: Dialect::LATEST,
            timeout: Duration::from_secs(20),
            runtime: Vec::new(),
            cancel: Cancel::default(),
        }
    }
}

/// That of a module for a target.
pub fn byte_order(target: Target) -> ByteOrder {
    match target.byte_order {
        foldcheck_arch::ByteOrder::Little => ByteOrder::Little,
        foldcheck_arch::ByteOrder::Big => ByteOrder::Big,
    }
}

/// The lines that start a module for a target.
pub fn module_header(target: Target) -> String {
    // LLVM normalizes a triple on the command line but not in a module, where one without a
    // vendor loses its `eabihf`.
    let triple = target.triple.replacen('-', "-unknown-", 1);
    format!("{}\ntarget triple = \"{triple}\"\n\n", byte_order(target).data_layout())
}

/// A module as a compiler is given it.
pub fn module_text(module: &Module, target: Target, dialect: Dialect) -> String {
    format!("{}{}", module_header(target), module.display(dialect))
}

//! What every compiler of a run shares, and the text that each is given.

use std::path::PathBuf;
use std::time::Duration;

use foldcheck_arch::Target;
use foldcheck_ir::{ByteOrder, CDialect, Dialect, Module};
use serde::{Deserialize, Serialize};

use crate::Cancel;

/// What a compiler is given.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum InputLanguage {
    /// LLVM's IR.
    #[default]
    Ir,
    /// C.
    C,
}

impl InputLanguage {
    /// Whether it is the default.
    pub fn is_ir(&self) -> bool {
        *self == Self::Ir
    }
}

/// What every compiler of a run shares.
#[derive(Clone, Debug)]
pub struct Setup {
    /// What to compile for.
    pub target: Target,
    /// The syntax for a command that is not an LLVM tool; those say their own release.
    pub dialect: Dialect,
    /// What a compiler gets that takes either.
    pub language: InputLanguage,
    /// The C in which programs are written.
    pub c_dialect: CDialect,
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
            language: InputLanguage::Ir,
            c_dialect: CDialect::Gnu,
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

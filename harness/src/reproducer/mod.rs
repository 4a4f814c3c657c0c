//! The files with which a person sees a bug: the regression tests, the listings and the standalone script.

mod c_vise;
mod dg;
mod emit;
mod files;
pub(crate) mod standalone;

pub(crate) use self::dg::{DG_TEST, dg_test};
pub(crate) use self::emit::disassembly;
pub use self::emit::{Emit, compile};
pub(crate) use self::files::{REPRO, TextFile, lit_test, plain_files, repro_name};

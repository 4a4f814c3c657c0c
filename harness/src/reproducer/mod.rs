//! The files with which a person sees a bug: the lit test, the listings and the standalone script.

mod emit;
mod files;
pub(crate) mod standalone;

pub(crate) use self::emit::disassembly;
pub use self::emit::{Emit, compile};
pub(crate) use self::files::{REPRO, TextFile, lit_test, plain_files};

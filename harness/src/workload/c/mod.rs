//! The user's `.c` files.
//!
//! The subject preprocesses a file, and later compiles that text. clang's unoptimized IR of the same
//! text says what it means.

mod compile_commands;
mod declarations;
mod evaluation_order;
mod latitudes;
mod reader;

use std::sync::Arc;

use foldcheck_ir::{CSource, Function, Linkage};

pub(crate) use self::declarations::Declarations;
use self::latitudes::Facts;
pub use self::reader::CReader;

/// What a C file has beside its IR.
#[derive(Debug)]
pub(super) struct CFile {
    source: Arc<CSource>,
    /// The same, with an alias for each `static` function, if the compiler has those. They keep it
    /// from changing how the functions are called, so the others are tested without them.
    with_aliases: Option<Arc<CSource>>,
    /// The `inline` functions whose symbols are in another file.
    borrowed: Vec<String>,
    facts: Facts,
}

impl CFile {
    pub(super) fn defines(&self, function: &Function) -> bool {
        !self.borrowed.contains(&function.name)
    }

    /// What is compiled to test a function.
    pub(super) fn source_for(&self, function: &Function) -> Result<Arc<CSource>, String> {
        if function.linkage != Linkage::Internal {
            return Ok(self.source.clone());
        }
        self.with_aliases
            .clone()
            .ok_or("it is `static`, and plain C cannot call it from outside".to_owned())
    }
}

//! The compilers that foldcheck tests, behind one trait.
//!
//! ```
//! use foldcheck_toolchain::{Setup, Subject};
//!
//! let module = foldcheck_ir::parse("define i32 @f(i32 %x) { ret i32 %x }")?.module;
//! let subject = Subject::new("builtin")?;
//! let object = subject.build(&module, &Setup::default())?.map_err(|error| error.to_string())?;
//! assert!(object.starts_with(b"\x7fELF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each kind of compiler is a module that implements [`Toolchain`]: `builtin`, `llvm`, `gcc` and `command`.
//! A toolchain builds, and knows its own passes and releases. It never judges code: where it needs
//! a verdict, it asks its caller through an [`Inquiry`].

mod bisection;
mod builtin;
mod c;
mod cancel;
mod command;
mod diagnostics;
mod error;
mod gcc;
mod harmless;
mod inquiry;
mod installed;
pub mod listing;
mod lit;
mod llvm;
mod pass_names;
mod pipeline;
pub mod process;
mod rewrite;
mod setup;
mod spec;
mod subject;
mod toolchain;
mod variation;

pub use foldcheck_compiler::{Fault, RuleCounts};

pub use crate::builtin::IrPass;
pub use crate::c::{CDriver, FrontEnd, Translation, is_meaning_flag, reference_clang};
pub use crate::cancel::Cancel;
pub use crate::diagnostics::{
    crash_message, distinctive_crash_message, stopped_in, without_particulars,
};
pub use crate::error::{BuildError, Built, Error};
pub use crate::inquiry::{Blame, Complaint, Inquiry, Isolated, Judgement};
pub use crate::lit::{Contrast, LitTest};
pub use crate::pipeline::{FileNames, Step, time_factor};
pub use crate::rewrite::Rewrite;
pub use crate::setup::{InputLanguage, Setup, byte_order, module_header, module_text};
pub use crate::spec::join;
pub use crate::subject::Subject;
pub use crate::toolchain::{Implied, Toolchain};
pub use crate::variation::Variations;

//! A differential tester for 32-bit ARM compilers.
//!
//! ```
//! use foldcheck::{Campaign, Generated, Subject};
//!
//! let out = tempfile::tempdir()?;
//! let campaign = Campaign::new(Subject::new("builtin")?, out.path());
//! let mut programs = Generated::new(1);
//! programs.count = Some(50);
//! let summary = campaign.run(&programs.into(), &())?;
//! assert!(summary.programs > 40 && summary.findings.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Data flows one way: a [`Workload`] gives programs and inputs, the interpreter says what they
//! do, each [`Subject`] compiles them, the emulator runs the code, the oracle compares, and what
//! differs is stored as a [`Finding`].

// Each module imports only those before it, in the order of docs/architecture.md.
mod campaign;
mod error;
mod finding;
pub mod fuzz;
mod oracle;
mod report;
mod reproducer;
mod store;
mod triage;
mod workload;

pub use foldcheck_arch::Target;
pub use foldcheck_gen::{Feature, Features, Part};
pub use foldcheck_ir::Dialect;
pub use foldcheck_toolchain::{Cancel, Fault, InputLanguage, Setup, Subject};

#[cfg(feature = "bench")]
pub use crate::campaign::stages;
pub use crate::campaign::{Campaign, Effort, Observer, Score, WORKER_STACK_BYTES, score};
pub use crate::error::Error;
pub use crate::finding::{
    Finding, Kind, Note, Percent, Results, Rule, RunRecord, Stored, Summary, Symptom,
};
pub use crate::report::{describe, known_table, title};
pub use crate::reproducer::{Emit, compile};
pub use crate::store::{Trust, accept, declare_same, write_report};
pub use crate::triage::{Reduced, Replay, Revisit};
pub use crate::workload::{CReader, Files, Generated, Shard, Source, Workload};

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

mod campaign;
mod cancel;
mod emit;
mod error;
pub mod fuzz;
mod oracle;
mod report;
mod revisit;
mod source;
#[cfg(feature = "bench")]
pub mod stages;
mod standalone;
mod store;
mod subject;
mod target;
mod triage;
mod workload;

pub use foldcheck_compiler::Fault;
pub use foldcheck_gen::{Feature, Features};
pub use foldcheck_ir::Dialect;

pub use crate::campaign::{
    Campaign, Checkpoint, Effort, FindingSummary, Observer, Reach, Score, Skip, Summary, score,
    score_seeds,
};
pub use crate::cancel::Cancel;
pub use crate::emit::{Emit, compile};
pub use crate::error::Error;
pub use crate::oracle::{Kind, Symptom};
pub use crate::report::write_report;
pub use crate::revisit::{Reduced, Replay, Revisit};
pub use crate::source::Source;
pub use crate::store::{
    Build, Confirmation, Evidence, Example, Finding, Judgement, Party, Release, Results, RunRecord,
    Stored, Triage,
};
pub use crate::subject::{Setup, Subject};
pub use crate::target::Target;
pub use crate::workload::{Files, Generated, Shard, Workload};

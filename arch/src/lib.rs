//! 32-bit ARM targets as data: where the AAPCS puts each argument, and what each instruction needs.
//!
//! ```
//! use foldcheck_arch::{Assignment, Features, Signature, Target, Type};
//!
//! let target: Target = "thumbv7em-unknown-none-eabihf".parse()?;
//! assert!(target.features.contains(Features::DSP));
//!
//! let signature = Signature::new([Type::I32, Type::I64], None);
//! let assignment = Assignment::new(&signature, target.float_abi);
//! assert_eq!(assignment.arguments[1].registers(), 2..4);
//! # Ok::<(), foldcheck_arch::UnknownTarget>(())
//! ```

mod aapcs;
mod architecture;
mod cpu;
mod encoding;
mod refine;
mod signature;
mod table;
mod target;
mod triple;

pub use aapcs::{Assigner, Assignment, Location, S0};
pub use architecture::{Architecture, Features};
pub use cpu::Cpu;
pub use encoding::{
    Alignment, AlignmentReason, Availability, Barriers, Element, Exclusive, Instruction,
    Requirement, Slot, StackEffect, SystemEffect, Transfers,
};
pub use refine::RefineError;
pub use signature::{Composite, Extension, Signature, Type};
pub use target::{ByteOrder, Engine, FloatAbi, InstructionSet, Target, ToolFlags, VectorPassing};
pub use triple::UnknownTarget;

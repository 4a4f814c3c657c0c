//! Shrinks a program and its input while a test still fails.
//!
//! ```
//! use foldcheck_ir::{Input, parse};
//! use foldcheck_reduce::{Candidate, Judge, reduce, shape};
//!
//! /// Stands for a compiler that gets every `mul` wrong.
//! struct Multiplies;
//!
//! impl Judge for Multiplies {
//!     fn batch_size(&self) -> usize {
//!         4
//!     }
//!
//!     fn judge(&mut self, candidates: &[Candidate]) -> Option<Vec<bool>> {
//!         Some(candidates.iter().map(|each| each.program.to_string().contains("mul")).collect())
//!     }
//! }
//!
//! let source = "
//!     define i64 @f(i64 %a, i64 %b) {
//!       %sum = add i64 %a, %b
//!       %product = mul nsw i64 %sum, %b
//!       %mixed = xor i64 %product, %a
//!       ret i64 %mixed
//!     }";
//! let module = parse(source)?.module;
//! let (program, _) = module.extract(module.function_named("f").ok_or("no @f")?);
//!
//! let start = Candidate::new(program, Some(Input::new([20, 22])));
//! let reduction = reduce(start, 1000, &mut Multiplies);
//! assert!(reduction.is_complete);
//! assert_eq!(shape(&reduction.best.program), "mul.i32");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `propose` lists moves, largest first; `edit` makes them on a `draft`, and `sweep` removes what
//! they leave behind; `cost` says whether the result is simpler; `search` asks the [`Judge`].

// A new type or operation must fail to compile wherever it needs thought.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod cost;
mod draft;
mod edit;
mod propose;
mod search;
mod shape;
mod sweep;
mod trace;

use foldcheck_ir::{Input, Program};

pub use crate::search::reduce;
pub use crate::shape::{shape, type_class};

/// A program, and the input on which it may fail.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The program.
    pub program: Program,
    /// `None` if the compiler itself fails, so that the program need not be defined on any input.
    pub input: Option<Input>,
}

impl Candidate {
    /// A program with its input.
    pub fn new(program: Program, input: Option<Input>) -> Self {
        Self { program, input }
    }
}

/// The test that a reduction must keep failing.
///
/// Every candidate that it is given passes [`foldcheck_ir::verify`]. One that has an input is not
/// dropped by the interpreter on it, and has something to compare. None is given twice.
pub trait Judge {
    /// The most candidates that one call should get. It should be high if a call has a large fixed
    /// cost, such as starting a compiler.
    fn batch_size(&self) -> usize;

    /// One answer for each candidate: does it still fail in the same way? `None` stops the
    /// reduction now, for an interrupt or for an error that the judge keeps.
    fn judge(&mut self, candidates: &[Candidate]) -> Option<Vec<bool>>;
}

/// What [`reduce`] achieved.
#[derive(Clone, Debug)]
pub struct Reduction {
    /// The simplest candidate that the judge accepted, or else the start.
    pub best: Candidate,
    /// How many candidates were judged.
    pub steps: u32,
    /// Whether nothing was left to try, rather than the steps running out or the judge stopping.
    pub is_complete: bool,
}

//! Generates i1-heavy LLVM IR programs, and finds inputs for any program.
//!
//! ```
//! use foldcheck_gen::{Features, InputSearch, seeded_program};
//!
//! let program = seeded_program(1, 0, Features::ALL);
//! foldcheck_ir::verify(&program.module)?;
//! let inputs = InputSearch::new(7).run(&program);
//! assert_eq!(inputs.cases.len(), 64);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A new type or operation must fail to compile wherever it needs thought.
#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod builder;
mod choices;
mod convert;
mod corpus;
mod exhaustive;
mod features;
mod inputs;
mod mutate;
mod numbers;
mod operands;
mod shapes;
mod spelling;
mod statements;
mod style;
mod survey;
mod tuning;

use arbitrary::Unstructured;
use foldcheck_ir::{Program, Rng};

pub use crate::corpus::Corpus;
pub use crate::exhaustive::Exhaustive;
pub use crate::features::{Feature, Features};
pub use crate::inputs::{InputSearch, Inputs, Reach};
pub use crate::mutate::mutate;
use crate::{builder::Builder, choices::Choices};

/// The program that these bytes stand for. It is valid and it ends, whatever they are; a small
/// change in them makes a small change in it. All the bytes are consumed.
pub fn generate(bytes: &mut Unstructured<'_>, features: Features) -> Program {
    let (mut program, leeway) = Builder::new(Choices::new(bytes), features).program();
    tuning::tune(&mut program, &leeway, features);
    program
}

/// The bytes of program number `index` of a campaign.
pub fn seeded_bytes(seed: u64, index: u64) -> Vec<u8> {
    let mut rng = Rng::stream(seed, index);
    // Small programs hide the least; large ones have the pressure and the distances.
    let statements = [1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 16][rng.below(14)];
    let mut bytes = vec![0; choices::RECORD_BYTES * (1 + statements)];
    rng.fill(&mut bytes);
    bytes
}

/// Program number `index` of a campaign.
pub fn seeded_program(seed: u64, index: u64, features: Features) -> Program {
    generate(&mut Unstructured::new(&seeded_bytes(seed, index)), features)
}

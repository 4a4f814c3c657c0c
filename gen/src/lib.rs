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

mod attributes;
mod builder;
mod choices;
mod config;
mod constructs;
mod convert;
mod corpus;
mod exhaustive;
mod feature_use;
mod features;
mod for_c;
mod inputs;
mod mutate;
mod numbers;
mod operands;
mod shapes;
mod spelling;
mod statements;
mod style;
mod tuning;

use arbitrary::Unstructured;
use foldcheck_ir::{Program, Rng};

pub use crate::config::Config;
pub use crate::constructs::{Construct, NameError};
pub use crate::corpus::{Corpus, Donor, cross};
pub use crate::exhaustive::Exhaustive;
pub use crate::features::{Feature, Features, Part};
pub use crate::inputs::{InputSearch, Inputs, Reach};
pub use crate::mutate::mutate;

/// The program that these bytes stand for. It is valid and it ends, whatever they are; a small
/// change in them makes a small change in it. All the bytes are consumed.
pub fn generate(bytes: &mut Unstructured<'_>, config: impl Into<Config>) -> Program {
    let (bytes, config) = (bytes.bytes(bytes.len()).unwrap_or_default(), config.into().clamped());
    let mut program = constructs::redraw::program(bytes, &config);
    let decorate = if config.features.is_for_c { for_c::decorate } else { attributes::decorate };
    decorate(&mut program, bytes, &config);
    program
}

/// The bytes of program number `index` of a campaign with the default sizes.
pub fn seeded_bytes(seed: u64, index: u64) -> Vec<u8> {
    draw_bytes(seed, index, &Config::default())
}

fn draw_bytes(seed: u64, index: u64, config: &Config) -> Vec<u8> {
    let mut rng = Rng::stream(seed, index);
    // Mostly small programs, in which little can mask a wrong value. The large ones have register
    // pressure and long branches.
    let counts = [1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 16];
    let statements = config::scaled(counts, rng.below(counts.len()), config.seeded_statements);
    let mut bytes = vec![0; choices::RECORD_BYTES * (1 + statements as usize)];
    rng.fill(&mut bytes);
    bytes
}

/// Program number `index` of a campaign.
pub fn seeded_program(seed: u64, index: u64, config: impl Into<Config>) -> Program {
    let config = config.into().clamped();
    generate(&mut Unstructured::new(&draw_bytes(seed, index, &config)), config)
}

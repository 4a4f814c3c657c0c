//! Every limit and size of the generator.
//!
//! The weights of statements and shapes stand beside what they build, in those modules' tables.

use foldcheck_ir::{Scalar, Type};

use crate::{Feature, Features, InputSearch};

const FEATURE_PERCENTS: [(Feature, u8); 15] = [
    (Feature::Floats, 38),
    (Feature::Vectors, 22),
    (Feature::FloatVectors, 70),
    (Feature::OddWidths, 35),
    (Feature::WideIntegers, 50),
    (Feature::Memory, 45),
    (Feature::Volatile, 25),
    (Feature::Devices, 60),
    (Feature::Calls, 22),
    (Feature::Intrinsics, 70),
    (Feature::Division, 30),
    (Feature::Branches, 60),
    (Feature::Loops, 40),
    (Feature::PoisonFlags, 28),
    (Feature::Undef, 12),
];

/// What the generator makes. A value that it cannot work with is taken as the nearest that it can.
///
/// ```
/// use foldcheck_gen::{Config, seeded_program};
///
/// let config = Config { seeded_statements: 40, region_bytes: 128, ..Config::default() };
/// let program = seeded_program(1, 0, config);
/// assert!(!config.input_search(7).run(&program).cases.is_empty());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// What programs may use.
    pub features: Features,
    /// How often a program uses a feature that is allowed. One that is not listed is always on, unless it is an extension.
    pub feature_percents: [(Feature, u8); 15],
    /// How many programs in 100 use some of the [extensions](Feature::Extensions) that are allowed.
    pub extension_percent: u8,
    /// The most extensions of one program.
    pub max_extensions: u32,
    /// How many programs in 100 have each of these, beside their other extensions.
    pub favoured_extensions: [(Feature, u8); 3],
    /// The most trips of an [array loop](Feature::ArrayLoops): a power of two.
    pub max_array_trips: u32,
    /// The most instructions in the body of a [large function](Feature::LargeFunctions). Most get far fewer.
    pub max_body_instructions: u32,
    /// The most arms of a `switch` in one.
    pub max_long_switch_arms: u32,
    /// The most loops that it nests.
    pub max_loop_nest: u32,
    /// The most unused words in one of its allocas.
    pub max_large_alloca_words: u32,
    /// The most values of one type that it keeps live at once.
    pub max_pressure: u32,
    /// The most [similar functions](Feature::SimilarFunctions) that are made of one.
    pub max_twins: u32,
    /// How many programs in 100 get attributes, if that feature is allowed.
    pub attribute_percent: u8,
    /// The most statements of a seeded program. Most get far fewer.
    pub seeded_statements: u32,
    /// The most top-level statements of any program. Further bytes are ignored.
    pub max_statements: u32,
    /// How deep statements may nest. At 1 there are no branches, loops or defined callees.
    pub max_statement_depth: u32,
    /// How deep an operand may be a new expression.
    pub max_expression_depth: u32,
    /// The most conditions in one boolean tree.
    pub max_tree_leaves: u32,
    /// The most operations in one tree of related operators.
    pub max_tree_operators: u32,
    /// How many of the latest values an operand is chosen from.
    pub operand_window: u32,
    /// The most trips of a top-level loop.
    pub max_trips: u32,
    /// The most trips of a loop inside another statement.
    pub max_nested_trips: u32,
    /// The most arms of a `switch`, beside its default.
    pub max_switch_arms: u32,
    /// The most parameters that a function gets while an older value could serve as the operand.
    pub max_params: u32,
    /// The most parameters that a function with a long signature starts with.
    pub max_long_signature: u32,
    /// The most arguments of a call to a declared function.
    pub max_call_args: u32,
    /// The most integers that are kept live at once to cause register pressure.
    pub max_live_integers: u32,
    /// The same for floats.
    pub max_live_floats: u32,
    /// The size of each buffer, global and alloca that a program addresses: a power of two from 16.
    pub region_bytes: u32,
    /// The most unused words in an alloca, which make the frame large.
    pub max_alloca_padding_words: u32,
    /// How often a program is tuned. Each round can reach blocks that the one before did not.
    pub tuning_rounds: u32,
    /// The fewest trial runs of one round.
    pub min_tuning_runs: u32,
    /// The most trial runs of one round.
    pub max_tuning_runs: u32,
    /// Tuning adds no parameter to an entry that has this many.
    pub max_tuned_params: u32,
    /// The most changes in one mutant of a [`Corpus`](crate::Corpus).
    pub max_mutations: u32,
    /// How many levels of another program's expression a mutation copies. At 0 it copies none.
    pub max_splice_depth: u32,
    /// A mutation adds no parameter to a function that has this many.
    pub max_mutant_params: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            features: Features::ALL,
            feature_percents: FEATURE_PERCENTS,
            extension_percent: 50,
            max_extensions: 3,
            favoured_extensions: [
                (Feature::ArrayLoops, 21),
                (Feature::LargeFunctions, 2),
                (Feature::DspIdioms, 8),
            ],
            max_array_trips: 64,
            max_body_instructions: 2500,
            max_long_switch_arms: 48,
            max_loop_nest: 5,
            max_large_alloca_words: 1 << 14,
            max_pressure: 40,
            max_twins: 3,
            attribute_percent: 20,
            seeded_statements: 16,
            max_statements: 64,
            max_statement_depth: 3,
            max_expression_depth: 3,
            max_tree_leaves: 7,
            max_tree_operators: 5,
            operand_window: 64,
            max_trips: 8,
            max_nested_trips: 2,
            max_switch_arms: 5,
            max_params: 8,
            max_long_signature: 12,
            max_call_args: 12,
            max_live_integers: 14,
            max_live_floats: 20,
            region_bytes: 32,
            max_alloca_padding_words: 1100,
            tuning_rounds: 2,
            min_tuning_runs: 6,
            max_tuning_runs: 32,
            max_tuned_params: 12,
            max_mutations: 4,
            max_splice_depth: 3,
            max_mutant_params: 10,
        }
    }
}

impl From<Features> for Config {
    fn from(features: Features) -> Self {
        Self { features, ..Self::default() }
    }
}

impl Config {
    /// For small programs that between them soon make a compiler emit most of its opcodes.
    pub fn for_opcodes(features: Features) -> Self {
        let vector_unit = if features.has(Feature::Neon) { Feature::Neon } else { Feature::Mve };
        Self {
            features: features.without(Feature::LargeFunctions).without(Feature::SimilarFunctions),
            favoured_extensions: [
                (vector_unit, 60),
                (Feature::Simd32, 40),
                (Feature::DspIdioms, 50),
            ],
            seeded_statements: 10,
            ..Self::default()
        }
    }

    /// The search of a campaign, with the features and the buffer size that these programs need.
    pub fn input_search(&self, seed: u64) -> InputSearch {
        let buffer_bytes = self.clamped().region_bytes as usize;
        InputSearch { features: self.features, buffer_bytes, ..InputSearch::new(seed) }
    }

    /// Whether MVE is the one vector unit that programs may use.
    pub(crate) fn is_for_mve(&self) -> bool {
        self.features.has(Feature::Mve) && !self.features.has(Feature::Neon)
    }

    /// Whether a function may take or give this type. No convention passes a predicate of MVE, and
    /// C has no vector of `i1`.
    pub(crate) fn passes(&self, ty: Type) -> bool {
        !(matches!(ty, Type::Vector(_, Scalar::I1))
            && (self.is_for_mve() || self.features.is_for_c))
    }

    /// The nearest configuration under which every program is valid.
    pub(crate) fn clamped(self) -> Self {
        Self {
            seeded_statements: self.seeded_statements.clamp(1, 4096),
            max_statements: self.max_statements.clamp(1, 4096),
            max_statement_depth: self.max_statement_depth.clamp(1, 8),
            max_expression_depth: self.max_expression_depth.clamp(0, 8),
            max_tree_leaves: self.max_tree_leaves.clamp(1, 64),
            max_tree_operators: self.max_tree_operators.clamp(1, 64),
            max_trips: self.max_trips.clamp(1, 1024),
            max_nested_trips: self.max_nested_trips.clamp(1, 1024),
            max_array_trips: self.max_array_trips.clamp(2, 128).next_power_of_two(),
            max_body_instructions: self.max_body_instructions.min(20_000),
            max_long_switch_arms: self.max_long_switch_arms.clamp(8, 256),
            max_loop_nest: self.max_loop_nest.clamp(3, 8),
            max_large_alloca_words: self.max_large_alloca_words.min(1 << 14),
            max_pressure: self.max_pressure.clamp(12, 128),
            max_twins: self.max_twins.clamp(1, 16),
            max_switch_arms: self.max_switch_arms.clamp(1, 64),
            max_params: self.max_params.clamp(1, 64),
            max_long_signature: self.max_long_signature.clamp(5, 64),
            max_call_args: self.max_call_args.clamp(0, 64),
            max_live_integers: self.max_live_integers.clamp(6, 64),
            max_live_floats: self.max_live_floats.clamp(6, 64),
            max_alloca_padding_words: self.max_alloca_padding_words.clamp(0, 1 << 14),
            min_tuning_runs: self.min_tuning_runs.clamp(1, 1024),
            max_tuning_runs: self.max_tuning_runs.clamp(1, 1024),
            max_mutations: self.max_mutations.clamp(1, 1024),
            region_bytes: self.region_bytes.clamp(16, 4096).next_power_of_two(),
            ..self
        }
    }
}

/// Entry `index` of a rising distribution that is stretched so that its last entry is `most`.
pub(crate) fn scaled<const N: usize>(distribution: [u32; N], index: usize, most: u32) -> u32 {
    (distribution[index] * most).div_ceil(distribution[N - 1])
}

//! What a campaign tests: a numbered list of programs, any of which any worker can make.

mod files;
mod fuzzed;
mod generated;
mod listing;
mod shard;
mod source;
mod values;

use foldcheck_arch::Target;
use foldcheck_gen::{Feature, Inputs};
use foldcheck_ir::Program;

pub use self::files::Files;
pub use self::generated::Generated;
pub use self::shard::Shard;
pub use self::source::Source;
use crate::finding::Origin;

/// The programs of a campaign.
#[derive(Debug)]
pub enum Workload {
    /// Programs from a seed.
    Generated(Generated),
    /// The functions of the user's files.
    Files(Files),
}

impl Workload {
    /// How many programs there are, if they end.
    pub fn size(&self) -> Option<u64> {
        match self {
            Self::Generated(generated) => generated.size(),
            Self::Files(files) => Some(files.size()),
        }
    }

    pub(crate) fn seed(&self) -> u64 {
        match self {
            Self::Generated(generated) => generated.seed,
            Self::Files(files) => files.seed,
        }
    }

    pub(crate) fn has_floats(&self) -> bool {
        match self {
            Self::Generated(generated) => generated.features.has(Feature::Floats),
            Self::Files(files) => files.has_floats(),
        }
    }

    pub(crate) fn origin(&self, position: u64) -> Origin {
        match self {
            Self::Generated(generated) => generated.origin(position),
            Self::Files(files) => files.origin(position),
        }
    }

    /// A program with its inputs, or why it cannot be tested.
    pub(crate) fn make(&self, position: u64, target: Target) -> Result<(Program, Inputs), String> {
        match self {
            Self::Generated(generated) => Ok(generated.make(position, target)),
            Self::Files(files) => files.make(position),
        }
    }
}

impl From<Generated> for Workload {
    fn from(generated: Generated) -> Self {
        Self::Generated(generated)
    }
}

impl From<Files> for Workload {
    fn from(files: Files) -> Self {
        Self::Files(files)
    }
}

//! What a campaign tests: a numbered list of programs, any of which any worker can make.

mod c;
mod files;
mod fuzzed;
mod generated;
mod growth;
mod latitude;
mod listing;
mod shard;
mod source;
mod takers;
mod values;

use foldcheck_gen::{Feature, Inputs};
use foldcheck_ir::{Program, Rng};

pub use self::c::CReader;
pub(crate) use self::c::Declarations;
pub use self::files::Files;
pub use self::generated::Generated;
pub(crate) use self::growth::{Growth, opcodes};
pub(crate) use self::latitude::Latitude;
pub use self::shard::Shard;
pub(crate) use self::source::FileTarget;
pub use self::source::Source;
pub(crate) use self::takers::Takers;
use crate::finding::Origin;
use crate::oracle::TypesInUse;

/// The programs of a campaign.
#[derive(Debug)]
pub enum Workload {
    /// Programs from a seed.
    Generated(Box<Generated>),
    /// The functions of the user's files.
    Files(Box<Files>),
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

    /// What learns from the machine code of its programs, if anything does.
    pub(crate) fn growth(&self) -> Option<&Growth> {
        match self {
            Self::Generated(generated) => generated.growth.as_deref(),
            Self::Files(_) => None,
        }
    }

    /// A number that no other batch of any shard has, for the one that starts here.
    pub(crate) fn batch_seed(&self, start: u64) -> u64 {
        let index = match self {
            Self::Generated(generated) => generated.index(start),
            Self::Files(_) => start,
        };
        Rng::stream(self.seed().rotate_left(32), index).bits()
    }

    pub(crate) fn is_of_files(&self) -> bool {
        matches!(self, Self::Files(_))
    }

    pub(crate) fn is_selected_by_name(&self) -> bool {
        matches!(self, Self::Files(files) if files.is_selected)
    }

    pub(crate) fn types(&self) -> TypesInUse {
        match self {
            Self::Generated(generated) => TypesInUse {
                floats: generated.features.has(Feature::Floats),
                wide_integers: generated.features.has(Feature::WideIntegers),
                vectors: generated.features.has(Feature::Vectors),
                extensions: generated.features.has(Feature::Extensions),
            },
            Self::Files(files) => files.types(),
        }
    }

    /// The number of a program's file, if it has one.
    pub(crate) fn file(&self, position: u64) -> Option<usize> {
        match self {
            Self::Generated(_) => None,
            Self::Files(files) => Some(files.file(position)),
        }
    }

    /// What the file of a program says of its target.
    pub(crate) fn file_target(&self, position: u64) -> &FileTarget {
        match self {
            Self::Generated(_) => &FileTarget::Unstated,
            Self::Files(files) => files.target(position),
        }
    }

    /// The same for all programs, with repeats.
    pub(crate) fn file_targets(&self) -> impl Iterator<Item = &FileTarget> {
        let count = self.size().filter(|_| self.is_of_files()).unwrap_or(1);
        (0..count).map(|position| self.file_target(position))
    }

    /// Where the batch ends that starts at `start`: after `most` programs, or sooner to give each of
    /// `jobs` a share.
    pub(crate) fn batch_end(&self, start: u64, most: u64, jobs: u64) -> u64 {
        let total = self.size().unwrap_or(u64::MAX);
        let share = total.div_ceil(jobs);
        match self {
            Self::Generated(_) => total.min(start.saturating_add(most.min(share))),
            Self::Files(files) => files.batch_end(start, share, most),
        }
    }

    pub(crate) fn origin(&self, position: u64) -> Origin {
        match self {
            Self::Generated(generated) => generated.origin(position),
            Self::Files(files) => files.origin(position),
        }
    }

    /// Whether some programs stand for C files.
    pub(crate) fn has_c_files(&self) -> bool {
        matches!(self, Self::Files(files) if files.has_c())
    }

    /// The ways in which right code may differ from a program.
    pub(crate) fn latitudes(&self, position: u64, program: &Program) -> Vec<Latitude> {
        match self {
            Self::Generated(_) => Vec::new(),
            Self::Files(files) => files.latitudes(position, program),
        }
    }

    /// A program with its inputs, or why it cannot be tested.
    pub(crate) fn make(&self, position: u64, takers: &Takers) -> Result<(Program, Inputs), String> {
        match self {
            Self::Generated(generated) => generated.make(position, takers),
            Self::Files(files) => files.make(position, takers),
        }
    }
}

impl From<Generated> for Workload {
    fn from(generated: Generated) -> Self {
        Self::Generated(generated.into())
    }
}

impl From<Files> for Workload {
    fn from(files: Files) -> Self {
        Self::Files(files.into())
    }
}

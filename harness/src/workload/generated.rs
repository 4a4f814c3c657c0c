//! The programs of a seed.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::str::FromStr;

use foldcheck_gen::{Corpus, Exhaustive, Feature, Features, InputSearch, Inputs, seeded_program};
use foldcheck_ir::{Program, Rng};

use super::{Files, Origin};
use crate::oracle::rename;
use crate::{Dialect, Error, Target};

/// Every Nth program, starting with number I.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some((index.parse().ok()?, count.parse::<u32>().ok()?.into()))
        });
        match numbers {
            Some((index, count)) if index < count => Ok(Self { index, count }),
            _ => Err(Error::Usage("a shard is I/N, with I from 0 to N-1".to_owned())),
        }
    }
}

/// Program K depends only on the seed, K and the features.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Decides every program and input.
    pub seed: u64,
    /// How many programs all shards have together; `None` for no end.
    pub count: Option<u64>,
    /// Which of them to take.
    pub shard: Shard,
    /// What they may use.
    pub features: Features,
    maker: Maker,
}

#[derive(Clone, Debug)]
enum Maker {
    Generator,
    Corpus(Corpus),
    Exhaustive(Exhaustive),
}

impl Generated {
    /// All the programs of a seed.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            count: None,
            shard: Shard::default(),
            features: Features::ALL,
            maker: Maker::Generator,
        }
    }

    /// Mutates and splices the functions of these files instead. Set the features first.
    pub fn use_corpus(&mut self, files: &Files) -> Result<(), Error> {
        let corpus = Corpus::new(
            (0..files.size()).filter_map(|position| files.program(position).ok()),
            self.features,
        );
        self.maker = Maker::Corpus(corpus.ok_or_else(|| {
            Error::Usage("the corpus has no function that can be used".to_owned())
        })?);
        Ok(())
    }

    /// Takes every boolean expression of up to so many operations instead. Set the features first.
    pub fn use_exhaustive(&mut self, operations: usize) -> Result<(), Error> {
        let too_many =
            || Error::Usage(format!("--exhaustive takes at most {}", Exhaustive::MAX_OPERATIONS));
        self.maker =
            Maker::Exhaustive(Exhaustive::new(operations, self.features).ok_or_else(too_many)?);
        Ok(())
    }

    /// Program number `index`, as a campaign for that target makes it.
    fn program(&self, index: u64, target: Target) -> Program {
        let features = if target.has_neon() {
            self.features
        } else {
            self.features.without(Feature::VectorCalls)
        };
        match &self.maker {
            Maker::Generator => seeded_program(self.seed, index, features),
            Maker::Corpus(corpus) => corpus.mutant(self.seed, index),
            Maker::Exhaustive(all) => all.program(index).0,
        }
    }

    /// Writes the programs as one module, in which program K is `@f_K`.
    pub fn write(&self, out: &mut dyn Write, target: Target, dialect: Dialect) -> io::Result<()> {
        write!(out, "{}", target.header())?;
        let mut intrinsics = BTreeSet::new();
        for index in (0..self.size().unwrap_or(u64::MAX)).map(|position| self.index(position)) {
            let mut program = self.program(index, target);
            rename(&mut program.module, program.entry, &format!("_{index}"));
            writeln!(out, "; program {index} of seed {}", self.seed)?;
            for line in program.module.display(dialect).to_string().lines() {
                let declares_intrinsic = line.starts_with("declare") && line.contains("@llvm.");
                if !declares_intrinsic || intrinsics.insert(line.to_owned()) {
                    writeln!(out, "{line}")?;
                }
            }
            writeln!(out)?;
        }
        out.flush()
    }

    pub(super) fn size(&self) -> Option<u64> {
        let count = match &self.maker {
            Maker::Exhaustive(all) => all.count().min(self.count.unwrap_or(u64::MAX)),
            _ => self.count?,
        };
        Some(count.saturating_sub(self.shard.index).div_ceil(self.shard.count))
    }

    fn index(&self, position: u64) -> u64 {
        position * self.shard.count + self.shard.index
    }

    pub(super) fn origin(&self, position: u64) -> Origin {
        let (index, seed) = (self.index(position), self.seed);
        let function = match self.maker {
            Maker::Generator => format!("program {index} of seed {seed}"),
            Maker::Corpus(_) => format!("mutant {index} of seed {seed}"),
            Maker::Exhaustive(_) => format!("expression {index}"),
        };
        Origin { function, file: None }
    }

    pub(super) fn make(&self, position: u64, target: Target) -> (Program, Inputs) {
        let index = self.index(position);
        if let Maker::Exhaustive(all) = &self.maker {
            let (program, assignments) = all.program(index);
            let inputs = Inputs::given(&program, assignments);
            return (program, inputs);
        }
        let program = self.program(index, target);
        let mut search = InputSearch::new(Rng::stream(!self.seed, index).bits());
        search.features = self.features;
        let inputs = search.run(&program);
        (program, inputs)
    }
}

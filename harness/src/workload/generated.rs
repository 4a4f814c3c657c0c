//! The programs of a seed.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use arbitrary::Unstructured;
use foldcheck_gen::{
    Corpus, Exhaustive, Feature, Features, InputSearch, Inputs, generate, seeded_program,
};
use foldcheck_ir::{Program, Rng};

use super::{Files, Origin, fuzzed};
use crate::oracle::{canonical, rename};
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

impl Shard {
    /// I and N.
    pub(crate) fn numbers(self) -> (u64, u64) {
        (self.index, self.count)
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
    /// What a fuzzer gave the generator, each under a name.
    Bytes(Vec<(String, Vec<u8>)>),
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

    /// Takes the program of each of cargo-fuzz's files instead: a corpus, or a crash artifact.
    pub fn use_fuzz_inputs(&mut self, paths: &[PathBuf]) -> Result<(), Error> {
        self.maker = Maker::Bytes(fuzzed::read(paths)?);
        Ok(())
    }

    pub(crate) fn of_bytes(inputs: impl Into<Vec<(String, Vec<u8>)>>) -> Self {
        Self { maker: Maker::Bytes(inputs.into()), ..Self::new(0) }
    }

    /// Text that the shards of these programs share, and that other programs hardly do.
    pub(crate) fn fingerprint(&self, target: Target) -> String {
        const SAMPLES: u64 = 8;
        let Self { seed, shard, features, .. } = self;
        let samples = (0..self.total().map_or(SAMPLES, |total| total.min(SAMPLES)))
            .map(|index| self.program(index, target).to_string());
        format!(
            "{seed} {:?} {} {features:?} {}",
            self.total(),
            shard.count,
            samples.collect::<String>()
        )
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
            Maker::Bytes(inputs) => {
                generate(&mut Unstructured::new(&inputs[index as usize].1), features)
            }
        }
    }

    /// Writes the programs as one module, in which program K is `@f_K`.
    pub fn write(&self, out: &mut dyn Write, target: Target, dialect: Dialect) -> io::Result<()> {
        write!(out, "{}", target.header())?;
        let mut intrinsics = BTreeSet::new();
        for position in 0..self.size().unwrap_or(u64::MAX) {
            let index = self.index(position);
            let mut program = self.program(index, target);
            rename(&mut program.module, program.entry, &format!("_{index}"));
            writeln!(out, "; {}", self.origin(position))?;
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

    /// Writes each program to a file of its own in `folder`, as `@f`. Says how many there are.
    pub fn write_files(
        &self,
        folder: &Path,
        target: Target,
        dialect: Dialect,
    ) -> Result<u64, Error> {
        let size =
            self.size().ok_or_else(|| Error::Usage("the programs need a count".to_owned()))?;
        std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let mut names = BTreeSet::new();
        for position in 0..size {
            let index = self.index(position);
            let path = folder.join(match &self.maker {
                Maker::Bytes(inputs) => match &inputs[index as usize].0 {
                    name if names.insert(name) => format!("{name}.ll"),
                    taken => format!("{taken}-{index}.ll"),
                },
                _ => format!("seed-{}-program-{index}.ll", self.seed),
            });
            let module = canonical(&self.program(index, target)).module;
            let text = format!(
                "; {}
{}",
                self.origin(position),
                target.text_of(&module, dialect)
            );
            std::fs::write(&path, text).map_err(Error::file(&path))?;
        }
        Ok(size)
    }

    /// How many programs all shards have together.
    fn total(&self) -> Option<u64> {
        let available = match &self.maker {
            Maker::Exhaustive(all) => all.count(),
            Maker::Bytes(inputs) => inputs.len() as u64,
            _ => return self.count,
        };
        Some(available.min(self.count.unwrap_or(u64::MAX)))
    }

    pub(super) fn size(&self) -> Option<u64> {
        Some(self.total()?.saturating_sub(self.shard.index).div_ceil(self.shard.count))
    }

    fn index(&self, position: u64) -> u64 {
        position * self.shard.count + self.shard.index
    }

    pub(super) fn origin(&self, position: u64) -> Origin {
        let (index, seed) = (self.index(position), self.seed);
        let function = match &self.maker {
            Maker::Generator => format!("program {index} of seed {seed}"),
            Maker::Corpus(_) => format!("mutant {index} of seed {seed}"),
            Maker::Exhaustive(_) => format!("expression {index}"),
            Maker::Bytes(inputs) => inputs[index as usize].0.escape_debug().to_string(),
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
        // A fuzz input has the inputs that it had in the fuzzer, wherever it stands.
        let stream = if matches!(self.maker, Maker::Bytes(_)) { 0 } else { index };
        let mut search = InputSearch::new(Rng::stream(!self.seed, stream).bits());
        search.features = self.features;
        let inputs = search.run(&program);
        (program, inputs)
    }
}

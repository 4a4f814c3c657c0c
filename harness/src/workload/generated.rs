//! The programs of a seed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arbitrary::Unstructured;
use foldcheck_arch::Target;
use foldcheck_gen::{
    Corpus, Exhaustive, Feature, Features, InputSearch, Inputs, generate, seeded_program,
};
use foldcheck_ir::{Program, Rng};

use super::{Files, Growth, Shard, Takers, fuzzed};
use crate::error::Error;
use crate::finding::Origin;

/// How often a corpus is asked for a program that the target and the builds take.
const CORPUS_DRAWS: u64 = 32;
/// A mutant that is defined on fewer inputs gives way to a fresh program.
const MIN_MUTANT_CASES: usize = 10;

/// Program K depends only on the seed, K and the features, unless they [grow](Self::grow).
#[derive(Clone, Debug)]
pub struct Generated {
    /// Decides every program and input.
    pub seed: u64,
    /// How many programs all shards have together; `None` for no end.
    pub count: Option<u64>,
    /// Which of them to take.
    pub shard: Shard,
    /// What they may use.
    pub features: Features,
    pub(super) source: ProgramSource,
    pub(super) growth: Option<Arc<Growth>>,
}

#[derive(Clone, Debug)]
pub(super) enum ProgramSource {
    Generator,
    Corpus(Box<Corpus>),
    Exhaustive(Box<Exhaustive>),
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
            source: ProgramSource::Generator,
            growth: None,
        }
    }

    /// Mutates and splices the functions of these files instead. Set the features first.
    pub fn use_corpus(&mut self, files: &Files) -> Result<(), Error> {
        let corpus = Corpus::new(
            (0..files.size()).filter_map(|position| files.program(position).ok()),
            self.features,
        );
        self.source = ProgramSource::Corpus(
            corpus
                .ok_or_else(|| {
                    Error::Usage("the corpus has no function that can be used".to_owned())
                })?
                .into(),
        );
        Ok(())
    }

    /// Takes every boolean expression of up to so many operations instead. Set the features first.
    pub fn use_exhaustive(&mut self, operations: usize) -> Result<(), Error> {
        let refusal = || {
            Error::Usage(match operations > Exhaustive::MAX_OPERATIONS {
                true => format!("--exhaustive takes at most {}", Exhaustive::MAX_OPERATIONS),
                false => "--exhaustive needs an operation or a type that is left out".to_owned(),
            })
        };
        self.source = ProgramSource::Exhaustive(
            Exhaustive::new(operations, self.features).ok_or_else(refusal)?.into(),
        );
        Ok(())
    }

    /// Takes the program of each of cargo-fuzz's files instead: a corpus, or a crash artifact.
    pub fn use_fuzz_inputs(&mut self, paths: &[PathBuf]) -> Result<(), Error> {
        self.source = ProgramSource::Bytes(fuzzed::read(paths)?);
        Ok(())
    }

    /// Keeps the programs whose machine code shows something new, in `folder` or for this campaign
    /// only, and makes most others from those. It prefers those that execute an opcode of `aim`.
    pub fn grow(&mut self, folder: Option<&Path>, aim: &[String]) -> Result<(), Error> {
        self.growth = Some(Growth::open(folder, aim)?.into());
        Ok(())
    }

    pub(crate) fn of_bytes(inputs: impl Into<Vec<(String, Vec<u8>)>>) -> Self {
        Self { source: ProgramSource::Bytes(inputs.into()), ..Self::new(0) }
    }

    /// Text that the shards of these programs share, and that other programs hardly do.
    pub(crate) fn fingerprint(&self, target: Target) -> String {
        const SAMPLES: u64 = 8;
        let Self { seed, shard, features, .. } = self;
        let samples = (0..self.total().map_or(SAMPLES, |total| total.min(SAMPLES)))
            .map(|index| self.program(index, &Takers::on(target)).to_string());
        format!(
            "{seed} {:?} {} {features:?} {}",
            self.total(),
            shard.count,
            samples.collect::<String>()
        )
    }

    /// Program number `index`, as a campaign of those builds makes it.
    pub(super) fn program(&self, index: u64, takers: &Takers) -> Program {
        let features = takers.narrow(self.features);
        let mut program = match &self.source {
            ProgramSource::Generator => seeded_program(self.seed, index, features),
            ProgramSource::Corpus(corpus) => {
                let others = (1..CORPUS_DRAWS)
                    .map(|draw| corpus.mutant(self.seed, Rng::stream(index, draw).bits()));
                let first = corpus.mutant(self.seed, index);
                if features.allow(&first) {
                    first
                } else {
                    others.into_iter().find(|it| features.allow(it)).unwrap_or(first)
                }
            }
            ProgramSource::Exhaustive(all) => all.program(index).0,
            // The bytes must mean what they meant to the fuzzer, whose subject is the built-in compiler.
            ProgramSource::Bytes(inputs) => {
                let features = features.without(Feature::Extensions).without(Feature::FrameChains);
                generate(&mut Unstructured::new(&inputs[index as usize].1), features)
            }
        };
        takers.adopt(&mut program);
        program
    }

    /// How many programs all shards have together.
    fn total(&self) -> Option<u64> {
        let available = match &self.source {
            ProgramSource::Exhaustive(all) => all.count(),
            ProgramSource::Bytes(inputs) => inputs.len() as u64,
            _ => return self.count,
        };
        Some(available.min(self.count.unwrap_or(u64::MAX)))
    }

    pub(super) fn size(&self) -> Option<u64> {
        Some(self.total()?.saturating_sub(self.shard.index).div_ceil(self.shard.count))
    }

    pub(super) fn index(&self, position: u64) -> u64 {
        position * self.shard.count + self.shard.index
    }

    pub(super) fn origin(&self, position: u64) -> Origin {
        let (index, seed) = (self.index(position), self.seed);
        let function = match &self.source {
            _ if self.growth.is_some() => {
                format!("program {index} of a growing run with seed {seed}")
            }
            ProgramSource::Generator => format!("program {index} of seed {seed}"),
            ProgramSource::Corpus(_) => format!("mutant {index} of seed {seed}"),
            ProgramSource::Exhaustive(_) => format!("expression {index}"),
            ProgramSource::Bytes(inputs) => inputs[index as usize].0.escape_debug().to_string(),
        };
        Origin { function, file: None }
    }

    pub(super) fn make(&self, position: u64, takers: &Takers) -> Result<(Program, Inputs), String> {
        let index = self.index(position);
        if let ProgramSource::Exhaustive(all) = &self.source {
            let (mut program, assignments) = all.program(index);
            takers.adopt(&mut program);
            let inputs = Inputs::given(&program, assignments);
            return Ok((program, inputs));
        }
        // A fuzz input has the inputs that it had in the fuzzer, wherever it stands.
        let stream = if matches!(self.source, ProgramSource::Bytes(_)) { 0 } else { index };
        let search = if takers.need_qemu { InputSearch::brief } else { InputSearch::new };
        let mut search = search(Rng::stream(!self.seed, stream).bits());
        search.features = self.features;
        let mut rng = Rng::stream(self.seed.reverse_bits(), index);
        let features = takers.narrow(self.features);
        if let Some(mut mutant) = self.growth.as_ref().and_then(|it| it.next(&mut rng, features)) {
            takers.adopt(&mut mutant);
            let inputs = search.run(&mutant);
            if inputs.cases.iter().filter(|it| it.expected.is_observable()).count()
                >= MIN_MUTANT_CASES
            {
                return Ok((mutant, inputs));
            }
        }
        let program = self.program(index, takers);
        if matches!(self.source, ProgramSource::Corpus(_)) && !features.allow(&program) {
            return Err("it has something that the target or a compiler lacks".to_owned());
        }
        let inputs = search.run(&program);
        Ok((program, inputs))
    }
}

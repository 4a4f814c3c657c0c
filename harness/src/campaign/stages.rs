//! A campaign's stages one by one, for the benchmarks. It is no part of the stable API.

use foldcheck_emu::{Machine, Outcomes};
use foldcheck_ir::Module;
use foldcheck_toolchain::{Setup, Subject};

use crate::error::Error;
use crate::oracle::{Build, Oracle, PreparedTest, SymptomClass, Test, Verdict, joined};
use crate::triage::shrink;
use crate::workload::{Generated, Workload};

/// Programs with their inputs.
pub struct Sample(Vec<Test>);

/// A sample as one module.
pub struct Bundle<'a> {
    tests: Vec<PreparedTest<'a>>,
    module: Module,
}

impl Sample {
    /// Programs `start..end` of seed 1, as a campaign makes them.
    pub fn new(positions: std::ops::Range<u64>) -> Self {
        let mut generated = Generated::new(1);
        generated.features = generated.features.without(foldcheck_gen::Feature::Extensions);
        let (workload, takers) =
            (Workload::from(generated), crate::workload::Takers::on(Setup::default().target));
        let made = positions.filter_map(|position| workload.make(position, &takers).ok());
        Self(made.map(|(program, inputs)| Test::new(program, inputs.cases)).collect())
    }

    /// Each program and its inputs.
    pub fn programs(
        &self,
    ) -> impl Iterator<Item = (&foldcheck_ir::Program, &[foldcheck_ir::Case])> {
        self.0.iter().map(|test| (&test.program, &test.cases[..]))
    }

    /// Makes it ready for a compiler.
    pub fn bundle(&self) -> Result<Bundle<'_>, Error> {
        let build = Build::new(&Subject::new("builtin")?, &Setup::default())?;
        let tests: Vec<_> = PreparedTest::all(&self.0, &build).into_iter().flatten().collect();
        Ok(Bundle { module: joined(tests.iter().map(|test| &test.source.module)), tests })
    }

    /// A task that reduces the first program that `subject` gets wrong, if there is one.
    pub fn reduction(
        &self,
        subject: Subject,
    ) -> Result<Option<impl FnMut() -> Result<(), Error>>, Error> {
        let (mut oracle, build) = (Oracle::default(), Build::new(&subject, &Setup::default())?);
        for test in &self.0 {
            if let Verdict::Wrong(case, symptom) = oracle.judge_alone(&build, test)? {
                let (test, failure) = (test.narrowed(case), SymptomClass::of(&symptom));
                return Ok(Some(move || {
                    shrink(&mut oracle, &build, &[], &failure, &test, &[]).map(drop)
                }));
            }
        }
        Ok(None)
    }
}

impl Bundle<'_> {
    /// The object that a compiler makes of it.
    pub fn compile(&self, subject: &Subject) -> Result<Vec<u8>, Error> {
        let built = subject.build(&self.module, &Setup::default())?;
        built.map_err(|error| Error::subject(subject, error.to_string()))
    }

    /// Loads an object, and runs each function on so many of its inputs.
    pub fn emulate(
        &self,
        machine: &mut Machine,
        object: &[u8],
        inputs: usize,
    ) -> Result<(), Error> {
        let mut outcomes = Outcomes::default();
        machine.load(object)?;
        for test in &self.tests {
            let all = test.emulator_inputs();
            machine.run(&test.emulation.function, &all[..inputs.min(all.len())], &mut outcomes)?;
        }
        Ok(())
    }
}

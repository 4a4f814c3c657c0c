//! The oracle: builds programs, runs them, and holds each build against the interpreter.

mod abi;
mod batch;
mod build;
mod building;
mod compiler_input;
mod declined;
mod emulator_input;
mod failure;
mod group;
mod judge;
mod machines;
mod passes;
mod preflight;
mod recheck;
mod reference;
mod refinement;
mod runtime;
mod statistics;
mod symptom_class;
mod test;
mod timeout;
mod verdict;
mod wrapper;

use std::collections::HashMap;

use foldcheck_emu::Outcomes;

pub(crate) use self::abi::{Lowered, Piece};
pub(crate) use self::batch::{Judged, Prepared};
pub(crate) use self::build::Build;
use self::building::History;
#[cfg(feature = "bench")]
pub(crate) use self::compiler_input::joined;
pub(crate) use self::compiler_input::{CompilerInput, canonical, rename};
pub(crate) use self::group::Group;
pub(crate) use self::judge::judge;
use self::machines::{MachinePool, Pace};
pub(crate) use self::preflight::TypesInUse;
pub(crate) use self::recheck::BatchHit;
pub(crate) use self::reference::ReferenceBuild;
pub(crate) use self::refinement::judge_ir;
pub(crate) use self::runtime::{read_runtime, runtime_paths};
pub(crate) use self::statistics::Statistics;
pub(crate) use self::symptom_class::SymptomClass;
pub(crate) use self::test::{PreparedTest, Test};
use self::timeout::Wait;
pub(crate) use self::verdict::Verdict;
pub(crate) use self::wrapper::{lane_offsets, with_scalar_signature};
use crate::error::Error;
use crate::finding::Kind;

/// One worker's judge.
#[derive(Default)]
pub(crate) struct Oracle {
    pub(crate) statistics: Statistics,
    machines: MachinePool,
    /// Those of the last test that ran.
    outcomes: Outcomes,
    /// By SPEC.
    histories: HashMap<String, History>,
}

impl Oracle {
    /// Judges a test in a module of its own, exactly as its reproducer has it.
    pub(crate) fn judge_alone(&mut self, build: &Build, test: &Test) -> Result<Verdict, Error> {
        let prepared = match PreparedTest::new(test, None, build) {
            Ok(prepared) => prepared,
            Err(reason) => return Ok(Verdict::Skipped(reason)),
        };
        let unit = match self.unit(build, 0, &prepared) {
            Ok(unit) => unit,
            Err(verdict) => return Ok(verdict),
        };
        match self.compile(build, &[&unit], Wait::ForOne, Pace::Careful)? {
            Ok(_) => self.run(&prepared, Pace::Careful),
            Err(error) => Ok(error.into()),
        }
    }

    /// The test without the inputs that a build's code gets wrong.
    pub(crate) fn where_right(&mut self, build: &Build, test: &Test) -> Result<Test, Error> {
        let cases = match (self.judge_alone(build, test)?, PreparedTest::new(test, None, build)) {
            (Verdict::Wrong(Some(_), symptom), Ok(prepared))
                if symptom.kind != Kind::MorePoison =>
            {
                judge::right_cases(&prepared, &self.outcomes)
            }
            _ => test.cases.clone(),
        };
        Ok(Test::new(test.program.clone(), cases))
    }
}

//! Builds tests as one module, and runs them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::time::Instant;

use foldcheck_arch::Target;
use foldcheck_emu::{self as emu, Machine};
use foldcheck_ir::Module;
use foldcheck_toolchain::{BuildError, Built, time_factor};

use super::compiler_input::joined;
use super::declined::DeclinePredictor;
use super::timeout::{AdaptiveTimeout, Wait};
use super::{Build, Oracle, Pace, PreparedTest, Verdict, failure, judge, passes};
use crate::error::Error;

/// What a worker has learnt of one compiler.
#[derive(Default)]
pub(super) struct History {
    pub(super) timeout: AdaptiveTimeout,
    pub(super) declines: DeclinePredictor,
}

/// A test, and what the code generator gets of it.
pub(super) struct Unit<'a> {
    /// Its place in the batch.
    pub(super) index: usize,
    pub(super) prepared: &'a PreparedTest<'a>,
    pub(super) module: Cow<'a, Module>,
}

impl Oracle {
    /// Runs the IR passes that the subject exposes, which may give a verdict already.
    pub(super) fn unit<'a>(
        &mut self,
        build: &Build,
        index: usize,
        prepared: &'a PreparedTest<'a>,
    ) -> Result<Unit<'a>, Verdict> {
        let module =
            passes::apply(&build.subject.ir_passes(), prepared, &mut self.statistics.rules)?;
        Ok(Unit { index, prepared, module })
    }

    pub(super) fn history(&mut self, build: &Build) -> &mut History {
        self.histories.entry(build.given_spec()).or_default()
    }

    /// From now on, a function of a batch on which this compiler is slow is skipped.
    pub(crate) fn skip_further_hangs(&mut self, build: &Build) {
        self.history(build).timeout.has_stored_hang = true;
    }

    /// Compiles units, of which there is at least one, and loads the object for each one's CPU.
    pub(super) fn compile(
        &mut self,
        build: &Build,
        units: &[&Unit<'_>],
        wait: Wait,
        pace: Pace,
    ) -> Result<Result<Vec<u8>, BuildError>, Error> {
        let (module, target) =
            (joined(units.iter().map(|unit| &*unit.module)), units[0].prepared.target);
        let built = self.time_compiler(build, &module, target, wait)?;
        let declines = &mut self.history(build).declines;
        match &built {
            Ok(_) => declines.learn_accepted(&module),
            Err(BuildError::Declined(_)) => declines.learn_declined(&module, units.len() == 1),
            Err(
                BuildError::Crash { .. } | BuildError::Timeout { .. } | BuildError::Unsupported(_),
            ) => {}
        }
        let Ok(object) = built else { return Ok(built) };
        for target in units.iter().map(|unit| unit.prepared.target).collect::<HashSet<_>>() {
            if let Err(error) = self.load(build, &object, target, pace)? {
                return Ok(Err(error));
            }
        }
        Ok(Ok(object))
    }

    fn time_compiler(
        &mut self,
        build: &Build,
        module: &Module,
        target: Target,
        wait: Wait,
    ) -> Built<Vec<u8>> {
        let timeout = &mut self.history(build).timeout;
        let mut setup = build.setup_for(target);
        setup.timeout = timeout.limit(wait, setup.timeout);
        let (back_end, start) = (build.subject.back_end(), Instant::now());
        let built = back_end.as_ref().unwrap_or(&build.subject).build(module, &setup)?;
        if built.is_ok() {
            timeout.learn(start.elapsed().div_f64(time_factor(module)));
        }
        Ok(built)
    }

    pub(super) fn load(
        &mut self,
        build: &Build,
        object: &[u8],
        target: Target,
        pace: Pace,
    ) -> Result<Result<(), BuildError>, Error> {
        match self.machines.get(target, pace)?.load_with(object, &build.runtime) {
            Ok(()) => Ok(Ok(())),
            Err(error @ emu::Error::Engine(_)) => Err(error.into()),
            Err(error @ (emu::Error::TooLarge { .. } | emu::Error::UnusableRuntime { .. })) => {
                Ok(Err(BuildError::Unsupported(error.to_string())))
            }
            Err(error) => {
                Ok(Err(BuildError::crash(format!("wrote an unusable object: {error}"), "")))
            }
        }
    }

    /// Whether the `main` of a whole program returns, unless it cannot be built or run. It has the
    /// globals of `test`.
    pub(crate) fn main_succeeds(
        &mut self,
        build: &Build,
        module: &Module,
        test: &PreparedTest<'_>,
    ) -> Result<Option<bool>, Error> {
        let Ok(object) = build.compile(module, test.target)? else { return Ok(None) };
        if self.load(build, &object, test.target, Pace::Careful)?.is_err() {
            return Ok(None);
        }
        let main = emu::Function {
            globals: test.emulation.function.globals.clone(),
            watching: emu::Watching::Never,
            has_private_data: true,
            ..emu::Function::new("main", emu::Signature::new([], None))
        };
        let budget = test.test.cases.first().map_or(0, |case| case.expected.steps.into());
        let input = emu::Input { budget, ..emu::Input::new([]) };
        let ran =
            self.machines.get(test.target, Pace::Careful)?.run(&main, &[input], &mut self.outcomes);
        Ok(ran.ok().and_then(|()| match self.outcomes.get(0)?.result() {
            Err(emu::Failure::Unsupported(_)) => None,
            result => Some(result.is_ok()),
        }))
    }

    /// Runs a test of the object that is loaded.
    pub(super) fn run(&mut self, test: &PreparedTest<'_>, pace: Pace) -> Result<Verdict, Error> {
        let (machine, outcomes) = (self.machines.get(test.target, pace)?, &mut self.outcomes);
        let (function, inputs) = (&test.emulation.function, &test.emulator_inputs());
        let ran = match &mut self.statistics.profile {
            Some(profile) => machine.run_profiled(function, inputs, outcomes, profile),
            None => machine.run(function, inputs, outcomes),
        };
        match ran.and_then(|()| explained(judge(test, outcomes), test, machine)) {
            Ok(verdict) => Ok(test.about_original(verdict)),
            Err(error @ emu::Error::Engine(_)) => Err(error.into()),
            Err(emu::Error::NoSuchFunction(_)) if test.source.module.source.is_none() => {
                Ok(BuildError::crash("wrote an object without the function", "").into())
            }
            Err(other) => Ok(Verdict::Unrunnable(other.to_string())),
        }
    }
}

/// Adds to a wrong verdict the interrupt or the helper without which the code would be right.
fn explained(
    mut verdict: Verdict,
    test: &PreparedTest<'_>,
    machine: &mut Machine,
) -> Result<Verdict, emu::Error> {
    if let Verdict::Wrong(Some(index), symptom) = &mut verdict {
        let case = &test.test.cases[*index];
        let occasion =
            machine.blame(&test.emulation.function, &test.emulator_input(case), |it| {
                judge::compare(test, case, it).is_ok()
            })?;
        occasion.iter().for_each(|it| failure::blame(symptom, it, &test.source.suffix));
    }
    Ok(verdict)
}

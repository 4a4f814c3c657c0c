//! Judges many tests as one module, and finds the guilty one when the compiler fails on it.

use std::rc::Rc;
use std::sync::Arc;

use foldcheck_emu::{Fingerprinter, Profile};
use foldcheck_toolchain::BuildError;

use super::building::Unit;
use super::timeout::Wait;
use super::{Build, Oracle, Pace, PreparedTest, Verdict};
use crate::error::Error;

/// Tests that are ready to share a module, or why each cannot be run.
pub(crate) type Prepared<'a> = [Result<PreparedTest<'a>, String>];

/// One run of a compiler.
#[derive(Default)]
pub(crate) struct Compilation {
    /// The tests of its module, by their places in the batch.
    pub(super) members: Vec<usize>,
    /// `None` if it failed.
    pub(super) object: Option<Vec<u8>>,
}

/// A verdict, and the compilation that it is about.
#[derive(Clone)]
pub(crate) struct Judged {
    pub(crate) verdict: Verdict,
    pub(super) compilation: Rc<Compilation>,
    /// What its code executed, if the oracle's statistics ask for that.
    pub(crate) profile: Option<Profile>,
    /// Whether its code was not run, since equal code had been right.
    pub(crate) was_spared: bool,
}

impl Judged {
    fn new(verdict: Verdict, compilation: Rc<Compilation>) -> Self {
        Self { verdict, compilation, profile: None, was_spared: false }
    }
}

/// The judging of one batch by one build.
struct Judging<'a> {
    oracle: &'a mut Oracle,
    build: &'a Build,
    judged: Vec<Judged>,
    /// How many more times all the rest is tried as one module, after a function has failed.
    retries: u32,
}

/// Each costs half a module on average. Splitting costs one more module in all.
const RETRIES: u32 = 2;

impl Oracle {
    /// Judges tests with as few runs of the compiler as its failures allow.
    pub(crate) fn judge_each(
        &mut self,
        build: &Build,
        tests: &Prepared<'_>,
    ) -> Result<Vec<Verdict>, Error> {
        let judged = self.judge_by_flags(build, tests, |judging, units| {
            judging.split(units, Wait::Briefly).map(drop)
        })?;
        Ok(judged.into_iter().map(|judged| judged.verdict).collect())
    }

    /// The same, but all tests that compile do share a module in the end. So this also shows a
    /// bug that needs several functions. Those that `may_fail` are first tried alone.
    pub(crate) fn judge_batch(
        &mut self,
        build: &Build,
        tests: &Prepared<'_>,
        may_fail: impl Fn(usize) -> bool,
    ) -> Result<Vec<Judged>, Error> {
        self.judge_by_flags(build, tests, |judging, units| {
            let mut left = Vec::new();
            for &unit in units {
                if !may_fail(unit.index) || judging.compiles_alone(unit)? {
                    left.push(unit);
                }
            }
            let (units, wait) = (&left, judging.longest_wait());
            let first_error = judging.split(units, wait)?;
            judging.rejoin(units, first_error)
        })
    }

    fn judge_by_flags(
        &mut self,
        build: &Build,
        tests: &Prepared<'_>,
        judge: impl Fn(&mut Judging<'_>, &[&Unit<'_>]) -> Result<(), Error>,
    ) -> Result<Vec<Judged>, Error> {
        let (mut units, mut judged) =
            (Vec::with_capacity(tests.len()), Vec::with_capacity(tests.len()));
        for (index, test) in tests.iter().enumerate() {
            let test = test.as_ref().map_err(|reason| Verdict::Skipped(reason.clone()));
            let early =
                test.and_then(|test| self.unit(build, index, test)).map(|unit| units.push(unit));
            let verdict =
                early.err().unwrap_or_else(|| Verdict::Skipped("it was not compiled".to_owned()));
            judged.push(Judged::new(
                verdict,
                Rc::new(Compilation { members: vec![index], object: None }),
            ));
        }
        let mut judging = Judging { oracle: self, build, judged, retries: RETRIES };
        let mut left: Vec<&Unit<'_>> = units.iter().collect();
        // Functions for different CPUs share a module, unless they need different command lines.
        let command = |unit: &Unit<'_>| {
            (unit.prepared.target.flags, unit.module.source.as_ref().map(Arc::as_ptr))
        };
        while let Some(first @ (_, source)) = left.first().map(|unit| command(unit)) {
            let same: Vec<_> = left.extract_if(.., |unit| command(unit) == first).collect();
            if source.is_some() { judging.whole_file(&same)? } else { judge(&mut judging, &same)? }
        }
        Ok(judging.judged)
    }
}

fn compilation(units: &[&Unit<'_>], object: Option<Vec<u8>>) -> Rc<Compilation> {
    Rc::new(Compilation { members: units.iter().map(|unit| unit.index).collect(), object })
}

impl Judging<'_> {
    fn has_stored_hang(&mut self) -> bool {
        self.oracle.history(self.build).timeout.has_stored_hang
    }

    fn longest_wait(&mut self) -> Wait {
        if self.has_stored_hang() { Wait::Briefly } else { Wait::ForMany }
    }

    fn expects_decline(&mut self, unit: &Unit<'_>) -> bool {
        self.oracle.history(self.build).declines.expects_decline(&unit.module)
    }

    /// Judges units as one module, or else gives the compiler's failure. A wrong verdict stays.
    fn together(&mut self, units: &[&Unit<'_>], wait: Wait) -> Result<Option<BuildError>, Error> {
        let object = match self.oracle.compile(self.build, units, wait, Pace::Fast)? {
            Ok(object) => object,
            Err(error) => return Ok(Some(error)),
        };
        let compilation = compilation(units, Some(object));
        let code = compilation.object.as_deref().and_then(|it| Fingerprinter::new(it).ok());
        for unit in units {
            self.build.setup.cancel.check()?;
            if self.judged[unit.index].verdict.symptom().is_none() {
                self.judged[unit.index] = self.run(unit, code.as_ref(), &compilation)?;
            }
        }
        Ok(None)
    }

    /// Runs a unit of the object that is loaded, unless equal code has been right on its test.
    fn run(
        &mut self,
        unit: &Unit<'_>,
        code: Option<&Fingerprinter<'_>>,
        compilation: &Rc<Compilation>,
    ) -> Result<Judged, Error> {
        let (test, right) = (unit.prepared, Judged::new(Verdict::Right, Rc::clone(compilation)));
        // The functions of a C file share its private data.
        let code =
            code.filter(|_| unit.module.source.is_none()).and_then(|it| it.of(test.source.names()));
        let wants_profile = self.oracle.statistics.profile.is_some();
        if code.is_some() && code == *test.right_code.borrow() && !wants_profile {
            return Ok(Judged { was_spared: true, ..right });
        }
        let verdict = self.oracle.run(test, Pace::Fast)?;
        if matches!(verdict, Verdict::Right) {
            test.right_code.replace(code);
        }
        Ok(Judged {
            verdict,
            profile: self.oracle.statistics.profile.as_mut().map(std::mem::take),
            ..right
        })
    }

    fn alone(&mut self, unit: &Unit<'_>) -> Result<(), Error> {
        let is_excused = self.has_stored_hang();
        let verdict = match self
            .together(&[unit], if is_excused { Wait::Briefly } else { Wait::ForOne })?
        {
            None => return Ok(()),
            Some(BuildError::Timeout { .. }) if is_excused => Verdict::Skipped(
                "the compiler is slow on it, and a `compiler-timeout` is stored already".to_owned(),
            ),
            Some(BuildError::Declined(message)) => {
                BuildError::Declined(unit.prepared.source.without_suffix(&message)).into()
            }
            Some(error) => error.into(),
        };
        self.judged[unit.index].verdict = verdict;
        Ok(())
    }

    /// Judges the functions of one C file, which cannot be split. A crash on it is reported once.
    fn whole_file(&mut self, units: &[&Unit<'_>]) -> Result<(), Error> {
        let Some(error) = self.together(units, Wait::ForOne)? else { return Ok(()) };
        let verdict = Verdict::from(error);
        let others = Verdict::Skipped(
            verdict.skip_reason().unwrap_or("the compiler fails on its file").to_owned(),
        );
        for (unit, verdict) in
            units.iter().zip([verdict].into_iter().chain(std::iter::repeat(others)))
        {
            self.judged[unit.index].verdict = verdict;
        }
        Ok(())
    }

    fn compiles_alone(&mut self, unit: &Unit<'_>) -> Result<bool, Error> {
        self.alone(unit)?;
        Ok(self.judged[unit.index].compilation.object.is_some())
    }

    /// Judges each unit, in smaller modules where the compiler fails. Gives its failure on all of
    /// them together, if that was tried.
    fn split(&mut self, units: &[&Unit<'_>], wait: Wait) -> Result<Option<BuildError>, Error> {
        match units {
            [] => return Ok(None),
            [unit] => return self.alone(unit).map(|()| None),
            _ => {}
        }
        let (doubtful, others): (Vec<_>, Vec<_>) =
            units.iter().partition(|unit| self.expects_decline(unit));
        if !doubtful.is_empty() {
            self.split(&others, wait)?;
            let mut cleared = Vec::new();
            for unit in doubtful {
                if self.expects_decline(unit) { self.alone(unit)? } else { cleared.push(unit) }
            }
            return self.split(&cleared, wait).map(|_| None);
        }
        let Some(error) = self.together(units, wait)? else { return Ok(None) };
        // A stack dump usually names the function, which saves the search for it.
        let suspect =
            units.iter().position(|unit| unit.prepared.source.is_named_in(error.output()));
        let (start, end) = suspect.map_or((0, units.len() / 2), |it| (it, it + 1));
        self.split(&units[start..end], Wait::Briefly)?;
        if suspect.is_some() && self.retries > 0 {
            self.retries -= 1;
            self.split(&[&units[..start], &units[end..]].concat(), Wait::Briefly)?;
        } else {
            self.split(&units[..start], Wait::Briefly)?;
            self.split(&units[end..], Wait::Briefly)?;
        }
        Ok(Some(error))
    }

    /// After a [split](Self::split), judges the units that compiled in one module. A failure on
    /// that is the verdict on one of them.
    fn rejoin(
        &mut self,
        units: &[&Unit<'_>],
        first_error: Option<BuildError>,
    ) -> Result<(), Error> {
        let compiled = |unit: &&Unit<'_>| self.judged[unit.index].compilation.object.is_some();
        let survivors: Vec<&Unit<'_>> = units.iter().copied().filter(compiled).collect();
        let Some(first) = survivors.first() else { return Ok(()) };
        if self.judged[first.index].compilation.members.len() == survivors.len() {
            return Ok(());
        }
        let (is_excused, wait) = (self.has_stored_hang(), self.longest_wait());
        let again = self.together(&survivors, wait)?;
        // A failure that no function explains counts even if it does not come again, unless it is
        // a timeout of a compiler that is slow anyway.
        let timeout = self.oracle.history(self.build).timeout;
        let is_slow = |error: &BuildError| {
            matches!(error, BuildError::Timeout { .. }) && timeout.is_near(self.build.setup.timeout)
        };
        let unexplained =
            first_error.filter(|error| survivors.len() == units.len() && !is_slow(error));
        let error = match again.or(unexplained) {
            Some(error @ BuildError::Crash { .. }) => error,
            Some(error @ BuildError::Timeout { .. }) if !is_excused => error,
            _ => return Ok(()),
        };
        let is_free = |unit: &&&Unit<'_>| self.judged[unit.index].verdict.symptom().is_none();
        let index = survivors.iter().find(is_free).unwrap_or(first).index;
        self.judged[index] = Judged::new(error.into(), compilation(&survivors, None));
        Ok(())
    }
}

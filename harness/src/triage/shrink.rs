//! Drives the reducer, without letting it slide from one bug to another.

use foldcheck_reduce::{Candidate, Judge, reduce};
use foldcheck_toolchain::Judgement;

use super::releases;
use crate::error::Error;
use crate::finding::{Kind, form};
use crate::oracle::{Build, Group, Oracle, PreparedTest, SymptomClass, Test};

/// How many candidates one reduction may judge. It counts steps, so that load changes no result.
const MAX_STEPS: u32 = 6000;
/// Each step is a run of the compiler.
const MAX_STEPS_FOR_A_GROUP: u32 = 1000;
/// Each step that succeeds costs a second.
const MAX_STEPS_FOR_A_TIMEOUT: u32 = 150;

pub(crate) enum Shrunk {
    /// The test, and what each release makes of it.
    Done(Test, Vec<Judgement>),
    /// The same, but it has stopped early, at one of the given forms.
    Familiar(Test, Vec<Judgement>),
    /// The best so far.
    Interrupted(Test),
}

/// What a test's function needs beside it to fail.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Company {
    None,
    /// A copy of itself will do, as for most bugs of outliners and mergers. Both then shrink in
    /// step, which keeps them alike.
    Copy,
    Others,
}

struct ReductionJudge<'a> {
    oracle: &'a mut Oracle,
    class: &'a SymptomClass,
    /// The builds that a candidate must pass, each with what it must say.
    demands: Vec<(&'a Build, Judgement)>,
    /// Whether a candidate must also fail in a module of its own.
    confirms_alone: bool,
    /// The test so far, and the member of it that candidates stand for.
    group: Group,
    member: usize,
    company: Company,
    /// The forms at which it stops, and whether it has come to one.
    forms: &'a [String],
    is_familiar: bool,
    allows_wrapper: bool,
    error: Option<Error>,
}

impl<'a> ReductionJudge<'a> {
    fn new(
        oracle: &'a mut Oracle,
        subject: &'a Build,
        class: &'a SymptomClass,
        test: &Test,
    ) -> Self {
        Self {
            oracle,
            class,
            demands: vec![(subject, Judgement::Wrong)],
            confirms_alone: false,
            group: Group::of(test),
            member: 0,
            company: Company::None,
            forms: &[],
            is_familiar: false,
            allows_wrapper: true,
            error: None,
        }
    }

    /// The group with a candidate in the place of the member that is being reduced.
    fn with(&self, candidate: &Candidate) -> Group {
        let mut group = self.group.clone();
        group.members[self.member] = candidate.program.clone();
        if self.member == group.tested {
            group.inputs = Vec::from_iter(candidate.input.clone());
        }
        if self.company == Company::Copy { group.tested_twice() } else { group }
    }

    /// Reduces each member of the test in turn, for as long as that helps another.
    fn reduce(&mut self, test: &Test, steps: u32) -> Test {
        (self.group, self.is_familiar) = (Group::of(test), false);
        let (mut steps, members) = match self.company {
            Company::None | Company::Copy => (steps, self.group.tested..self.group.tested + 1),
            Company::Others => (steps.min(MAX_STEPS_FOR_A_GROUP), 0..self.group.members.len()),
        };
        if self.company == Company::Copy {
            self.group = self.group.tested_twice();
        }
        let size = |group: &Group| {
            group.members.iter().map(|member| member.module.instruction_count()).sum::<usize>()
        };
        loop {
            let before = size(&self.group);
            for (done, member) in members.clone().enumerate() {
                self.member =
                    if self.company == Company::Others { member } else { self.group.tested };
                let input =
                    self.group.inputs.first().filter(|_| self.member == self.group.tested).cloned();
                let start = Candidate::new(self.group.members[self.member].clone(), input);
                // Each member gets its share, so that the last is not left whole.
                let reduction = reduce(start, steps / (members.len() - done) as u32, self);
                self.group = self.with(&reduction.best);
                steps -= reduction.steps;
            }
            if self.company != Company::Others
                || self.error.is_some()
                || size(&self.group) == before
            {
                return self.group.joined();
            }
        }
    }

    fn examine(&mut self, candidates: &[Candidate]) -> Result<Vec<bool>, Error> {
        let test_of = |candidate| self.with(candidate).joined();
        let tests: Vec<Test> = candidates.iter().map(test_of).collect();
        let mut passing: Vec<usize> = (0..tests.len()).collect();
        if !self.allows_wrapper {
            let prepared = |index: usize| PreparedTest::new(&tests[index], None, self.demands[0].0);
            passing.retain(|&index| prepared(index).is_ok_and(|it| !it.source.is_wrapped));
        }
        for &(build, demanded) in &self.demands {
            let prepared = PreparedTest::all(passing.iter().map(|&index| &tests[index]), build);
            let mut verdicts = self.oracle.judge_each(build, &prepared)?.into_iter();
            passing.retain(|_| {
                verdicts.next().is_some_and(|verdict| self.class.judgement(&verdict) == demanded)
            });
        }
        let mut answers = vec![false; tests.len()];
        for index in passing {
            answers[index] = !self.confirms_alone
                || self.class.ask(self.oracle, self.demands[0].0, &tests[index])?
                    == Judgement::Wrong;
            // In a batch the candidates are company for each other, so most pass. One success is
            // enough to go on from.
            if answers[index] && self.company == Company::Copy {
                break;
            }
        }
        Ok(answers)
    }
}

impl Judge for ReductionJudge<'_> {
    fn batch_size(&self) -> usize {
        match (self.demands[0].0.subject.is_in_process(), self.class) {
            (_, SymptomClass::Other(Kind::CompilerTimeout)) => 1,
            // Candidates in one module would be company for each other.
            _ if self.company == Company::Others => 1,
            // Each candidate that crashes splits its batch.
            (true, _) | (_, SymptomClass::Crash(_)) => 4,
            _ => 64,
        }
    }

    fn judge(&mut self, candidates: &[Candidate]) -> Option<Vec<bool>> {
        if self.is_familiar {
            return None;
        }
        let answers = self.examine(candidates).map_err(|error| self.error = Some(error)).ok()?;
        let has_form = |index: &usize| {
            !self.forms.is_empty() && self.forms.contains(&form(&candidates[*index].program))
        };
        let familiar = (0..answers.len()).filter(|&index| answers[index]).find(has_form);
        self.is_familiar = familiar.is_some();
        Some(
            familiar.map_or(answers, |it| Vec::from_iter((0..candidates.len()).map(|at| at == it))),
        )
    }
}

/// Reduces a test that needs no wrapper to another.
pub(super) fn shrink_unwrapped(
    oracle: &mut Oracle,
    subject: &Build,
    class: &SymptomClass,
    test: &Test,
) -> Result<Test, Error> {
    let mut judge = ReductionJudge {
        allows_wrapper: false,
        ..ReductionJudge::new(oracle, subject, class, test)
    };
    let best = judge.reduce(test, MAX_STEPS_FOR_A_GROUP);
    judge.error.map_or(Ok(best), Err)
}

/// Reduces a test that `subject` gets wrong, so that the same `builds` get it wrong. It stops early
/// at any of `forms`.
///
/// Asking every release about every candidate would take six times as long, and is seldom needed.
/// So it first asks only the subject, and starts again with each release that has changed its mind.
pub(crate) fn shrink(
    oracle: &mut Oracle,
    subject: &Build,
    builds: &[Build],
    class: &SymptomClass,
    test: &Test,
    forms: &[String],
) -> Result<Shrunk, Error> {
    let before = releases::judgements(oracle, subject, builds, class, test)?;
    if test.program.module.source.is_some() {
        let cut = super::cut::to_what_it_needs(oracle, subject, class, test)?;
        let after = releases::judgements(oracle, subject, builds, class, &cut)?;
        return Ok(Shrunk::Done(cut, after));
    }
    let max_steps = if *class == SymptomClass::Other(Kind::CompilerTimeout) {
        MAX_STEPS_FOR_A_TIMEOUT
    } else {
        MAX_STEPS
    };
    let group = Group::of(test);
    let company = match group.members.len() {
        1 => Company::None,
        _ if class.ask(oracle, subject, &group.tested_twice().joined())? == Judgement::Wrong => {
            Company::Copy
        }
        _ => Company::Others,
    };
    let mut judge = ReductionJudge {
        confirms_alone: company == Company::Copy,
        company,
        forms: if company == Company::None { forms } else { &[] },
        ..ReductionJudge::new(oracle, subject, class, test)
    };
    loop {
        let best = judge.reduce(test, max_steps);
        let verdicts = judge.error.take().map_or(Ok(()), Err).and_then(|()| {
            let alone = class.ask(judge.oracle, subject, &best)?;
            Ok((alone, releases::judgements(judge.oracle, subject, builds, class, &best)?))
        });
        let (alone, after) = match verdicts {
            Err(Error::Interrupted) => return Ok(Shrunk::Interrupted(best)),
            other => other?,
        };
        let changed = (0..builds.len())
            .filter(|&index| before[index] != after[index] && before[index] != Judgement::Unknown);
        let demands: Vec<_> = changed.map(|index| (&builds[index], before[index])).collect();
        if alone != Judgement::Wrong && !judge.confirms_alone {
            judge.confirms_alone = true;
        } else if alone == Judgement::Wrong && demands.is_empty() {
            let shrunk = if judge.is_familiar { Shrunk::Familiar } else { Shrunk::Done };
            return Ok(shrunk(best, after));
        } else if let Some(new) = demands.into_iter().find(|(build, judgement)| {
            !judge
                .demands
                .iter()
                .any(|(other, demanded)| other.subject == build.subject && demanded == judgement)
        }) {
            judge.demands.push(new);
        } else {
            // A compiler that answers differently each time cannot guide a reduction.
            return Ok(Shrunk::Done(test.clone(), before));
        }
    }
}

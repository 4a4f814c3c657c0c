//! Drives the reducer, without letting it slide from one bug to another.

use foldcheck_reduce::{Candidate, Judge, reduce};
use foldcheck_toolchain::Judgement;

use super::releases;
use crate::error::Error;
use crate::finding::Kind;
use crate::oracle::{Build, Group, Oracle, PreparedTest, SymptomClass, Test};

/// How many candidates one reduction may judge. It counts steps, so that load changes no result.
const MAX_STEPS: u32 = 6000;
/// Each step that succeeds costs a whole time limit.
const MAX_STEPS_FOR_A_TIMEOUT: u32 = 40;

pub(crate) enum Shrunk {
    /// The test, and what each release makes of it.
    Done(Test, Vec<Judgement>),
    /// The best so far.
    Interrupted(Test),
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
    error: Option<Error>,
}

/// The group with a candidate in the place of one member.
fn with_member(group: &Group, member: usize, candidate: &Candidate) -> Group {
    let mut group = group.clone();
    group.members[member] = candidate.program.clone();
    if member == group.tested {
        group.inputs = Vec::from_iter(candidate.input.clone());
    }
    group
}

impl ReductionJudge<'_> {
    /// Reduces each member of the test in turn, for as long as that helps another.
    fn reduce(&mut self, test: &Test, mut steps: u32) -> Test {
        self.group = Group::of(test);
        let size = |group: &Group| {
            group.members.iter().map(|member| member.module.instruction_count()).sum::<usize>()
        };
        loop {
            let before = size(&self.group);
            for member in 0..self.group.members.len() {
                let input =
                    self.group.inputs.first().filter(|_| member == self.group.tested).cloned();
                let start = Candidate::new(self.group.members[member].clone(), input);
                self.member = member;
                let reduction = reduce(start, steps, self);
                self.group = with_member(&self.group, member, &reduction.best);
                steps -= reduction.steps;
                if !reduction.is_complete {
                    return self.group.joined();
                }
            }
            if !self.is_group() || size(&self.group) == before {
                return self.group.joined();
            }
        }
    }

    fn is_group(&self) -> bool {
        self.group.members.len() > 1
    }

    fn examine(&mut self, candidates: &[Candidate]) -> Result<Vec<bool>, Error> {
        let test_of = |candidate| with_member(&self.group, self.member, candidate).joined();
        let tests: Vec<Test> = candidates.iter().map(test_of).collect();
        let mut passing: Vec<usize> = (0..tests.len()).collect();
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
        }
        Ok(answers)
    }
}

impl Judge for ReductionJudge<'_> {
    fn batch_size(&self) -> usize {
        match (self.demands[0].0.subject.is_in_process(), self.class) {
            (_, SymptomClass::Other(Kind::CompilerTimeout)) => 1,
            // Candidates in one module would be company for each other.
            _ if self.is_group() => 1,
            // Each candidate that crashes splits its batch.
            (true, _) | (_, SymptomClass::Crash(_)) => 4,
            _ => 64,
        }
    }

    fn judge(&mut self, candidates: &[Candidate]) -> Option<Vec<bool>> {
        self.examine(candidates).map_err(|error| self.error = Some(error)).ok()
    }
}

/// Reduces a test that `subject` gets wrong, so that the same `builds` get it wrong.
///
/// Asking every release about every candidate would take six times as long, and is seldom needed.
/// So it first asks only the subject, and starts again with each release that has changed its mind.
pub(crate) fn shrink(
    oracle: &mut Oracle,
    subject: &Build,
    builds: &[Build],
    class: &SymptomClass,
    test: &Test,
) -> Result<Shrunk, Error> {
    let before = releases::judgements(oracle, subject, builds, class, test)?;
    let max_steps = if *class == SymptomClass::Other(Kind::CompilerTimeout) {
        MAX_STEPS_FOR_A_TIMEOUT
    } else {
        MAX_STEPS
    };
    let mut judge = ReductionJudge {
        oracle,
        class,
        demands: vec![(subject, Judgement::Wrong)],
        confirms_alone: false,
        group: Group::of(test),
        member: 0,
        error: None,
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
            return Ok(Shrunk::Done(best, after));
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

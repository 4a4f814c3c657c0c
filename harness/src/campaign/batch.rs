//! One batch of programs, from making them to their confirmed hits.

use std::ops::Range;

use foldcheck_compiler::{Rule, RuleCounts};
use foldcheck_emu::Profile;
use foldcheck_gen::Inputs;

use super::{Lineup, Summary};
use crate::oracle::{Oracle, Test, Verdict};
use crate::store::{FORMAT, id_of};
use crate::triage::Failure;
use crate::workload::Origin;
use crate::{Dialect, Error, Evidence, Example, Finding, Judgement, Party, Subject, Workload};

pub(super) struct Hit {
    pub(super) position: u64,
    /// The index of the build that is wrong.
    pub(super) build: usize,
    pub(super) finding: Finding,
}

struct Entry {
    position: u64,
    test: Test,
    /// Why no build's values can be compared. A compiler can still crash on it.
    blindness: Option<String>,
}

fn blindness(inputs: &Inputs) -> Option<String> {
    if inputs.cases.iter().any(|case| case.expected.is_observable()) {
        return None;
    }
    Some(match inputs.dropped.iter().max_by_key(|(_, count)| **count) {
        Some((reason, _)) if inputs.cases.is_empty() => format!("every input is dropped: {reason}"),
        _ if inputs.cases.is_empty() => {
            "every input has a kind of value that is switched off".to_owned()
        }
        _ => "it gives no defined bit and makes no call".to_owned(),
    })
}

/// The counts of a batch, and its hits.
pub(super) fn run(
    oracle: &mut Oracle,
    lineup: &Lineup,
    workload: &Workload,
    positions: Range<u64>,
) -> Result<(Summary, Vec<Hit>), Error> {
    let mut counts = Summary { attempted: positions.end - positions.start, ..Summary::default() };
    let mut entries = Vec::new();
    for position in positions {
        oracle.setup.cancel.check()?;
        match workload.make(position, oracle.setup.target) {
            Ok((program, inputs)) => {
                counts.instructions += program.module.instruction_count() as u64;
                counts.count_inputs(&inputs);
                entries.push(Entry {
                    position,
                    blindness: blindness(&inputs),
                    test: Test { program, cases: inputs.cases },
                });
            }
            Err(reason) => counts.skip(workload.origin(position), reason),
        }
    }
    (oracle.rules, oracle.batch_only_failures) = (RuleCounts::default(), 0);
    let bound = oracle.bind(entries.iter().map(|entry| &entry.test));
    let mut verdicts = Vec::new();
    for (index, build) in lineup.builds.iter().enumerate() {
        oracle.profile = (lineup.is_profiled && lineup.is_subject(index)).then(Profile::default);
        verdicts.push(oracle.judge_all(build, &bound)?);
        oracle
            .profile
            .take()
            .into_iter()
            .for_each(|profile| counts.reach.count_instructions(&profile));
    }

    counts.unconfirmed += oracle.batch_only_failures;
    let rules = Rule::ALL.iter().copied().filter(|&rule| lineup.has_rule(rule));
    counts.rules =
        rules.map(|rule| (format!("{}/{rule}", rule.pass()), oracle.rules.of(rule))).collect();

    let mut hits = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let verdict = |build: usize| &verdicts[build][index];
        let has_run =
            |build: usize| matches!(verdict(build), Verdict::Right | Verdict::Wrong(Some(_), _));
        counts.executions += ((0..lineup.builds.len()).filter(|&build| has_run(build)).count()
            * entry.test.cases.len()) as u64;
        counts.programs += u64::from(
            entry.blindness.is_none() && lineup.pairs.iter().any(|pair| has_run(pair.subject)),
        );
        for pair in &lineup.pairs {
            let was_compared = entry.blindness.is_none() && has_run(pair.subject);
            *counts
                .programs_by_subject
                .entry(lineup.builds[pair.subject].to_string())
                .or_default() += u64::from(was_compared);
        }
        let of_baseline = || {
            (0..lineup.builds.len()).find_map(|build| match verdict(build) {
                Verdict::Skipped(reason) => Some(format!("the baseline alone: {reason}")),
                _ => None,
            })
        };
        let unjudged = lineup.pairs.iter().find_map(|pair| match verdict(pair.subject) {
            Verdict::Skipped(reason) => Some(reason.clone()),
            Verdict::Right => entry.blindness.clone(),
            Verdict::Wrong(..) => None,
        });
        unjudged
            .or_else(of_baseline)
            .into_iter()
            .for_each(|reason| counts.skip(workload.origin(entry.position), reason));

        for (build, other) in lineup.suspects(|build| verdict(build).symptom().is_some()) {
            let Verdict::Wrong(case, _) = verdict(build) else { continue };
            let suspect = Suspect {
                build: &lineup.builds[build],
                other: other.map(|other| &lineup.builds[other]),
                is_subject: lineup.is_subject(build),
            };
            let mut test = entry.test.narrowed(*case);
            // Where both are wrong, an input that only the subject gets wrong is the news.
            if let Some(other) =
                other.filter(|&other| lineup.wants_only_new && verdict(other).symptom().is_some())
            {
                let rest = oracle.where_right(&lineup.builds[other], &entry.test)?;
                if let Verdict::Wrong(case @ Some(_), _) =
                    oracle.judge_alone(suspect.build, &rest)?
                {
                    test = rest.narrowed(case);
                }
            }
            match suspect.confirm(oracle, workload.origin(entry.position), &test)? {
                Some(finding) => hits.push(Hit { position: entry.position, build, finding }),
                None => counts.unconfirmed += 1,
            }
        }
    }
    Ok((counts, hits))
}

/// A build that was wrong in its batch, and the one that it is compared with.
struct Suspect<'a> {
    build: &'a Subject,
    other: Option<&'a Subject>,
    is_subject: bool,
}

impl Suspect<'_> {
    /// Compiles and runs the test alone, so that nothing else in the batch can be the cause.
    fn confirm(
        &self,
        oracle: &mut Oracle,
        origin: Origin,
        test: &Test,
    ) -> Result<Option<Finding>, Error> {
        let Verdict::Wrong(case, symptom) = oracle.judge_alone(self.build, test)? else {
            return Ok(None);
        };
        let other = self.other.map(|other| oracle.judge_alone(other, test)).transpose()?;
        let other = other.map(|verdict| Failure::of(&symptom).judgement(&verdict));
        let wrong = match (other, self.is_subject) {
            (Some(Judgement::Wrong), _) => Party::Both,
            (_, true) => Party::Subject,
            (_, false) => Party::Baseline,
        };
        let mut original = Example::new(origin, test, symptom);
        original.input.take_if(|_| case.is_none());
        let setup = &oracle.setup;
        Ok(Some(Finding {
            format: FORMAT,
            // A compiler that is rebuilt under the same name may fail on the same program anew.
            id: id_of(&[
                self.build,
                &setup.target,
                &wrong,
                &original.program,
                &serde_json::json!([
                    original.input,
                    original.symptom.place,
                    original.symptom.actual
                ]),
            ]),
            kind: original.symptom.kind,
            subject: self.build.to_string(),
            baseline: self
                .other
                .filter(|_| other != Some(Judgement::Unknown))
                .map(Subject::to_string),
            wrong,
            target: setup.target,
            typed_pointers: self.build.dialect(setup) <= Dialect::TYPED,
            hits: 1,
            instructions: test.program.module.instruction_count(),
            original,
            reduced: None,
            others: Vec::new(),
            triage: None,
            evidence: Evidence::default(),
        }))
    }
}

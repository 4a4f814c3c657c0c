//! One batch of programs, from making them to their confirmed hits.

use std::ops::Range;

use foldcheck_compiler::{Rule, RuleCounts};
use foldcheck_emu::Profile;
use foldcheck_gen::Inputs;

use super::suspect::Suspect;
use super::{Lineup, Summary};
use crate::oracle::{Oracle, Test, Verdict};
use crate::{Error, Finding, Kind, Workload};

pub(crate) struct Hit {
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
    /// By build.
    verdicts: Vec<Verdict>,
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

impl Entry {
    fn was_compared(&self, build: usize) -> bool {
        self.blindness.is_none() && self.verdicts[build].has_run()
    }

    fn skip_reason(&self, lineup: &Lineup) -> Option<String> {
        let of_subject = lineup.pairs.iter().find_map(|pair| match &self.verdicts[pair.subject] {
            Verdict::Skipped(reason) => Some(reason.clone()),
            Verdict::Right => self.blindness.clone(),
            Verdict::Wrong(..) => None,
        });
        of_subject.or_else(|| {
            self.verdicts.iter().find_map(|verdict| match verdict {
                Verdict::Skipped(reason) => Some(format!("the baseline alone: {reason}")),
                _ => None,
            })
        })
    }
}

struct Batch<'a> {
    oracle: &'a mut Oracle,
    lineup: &'a Lineup,
    workload: &'a Workload,
    entries: Vec<Entry>,
    counts: Summary,
}

/// The counts of a batch, and its hits.
pub(super) fn run(
    oracle: &mut Oracle,
    lineup: &Lineup,
    workload: &Workload,
    positions: Range<u64>,
) -> Result<(Summary, Vec<Hit>), Error> {
    let mut batch =
        Batch { oracle, lineup, workload, entries: Vec::new(), counts: Summary::default() };
    batch.make(positions)?;
    batch.judge()?;
    batch.count();
    let hits = batch.confirm()?;
    Ok((batch.counts, hits))
}

impl Batch<'_> {
    fn make(&mut self, positions: Range<u64>) -> Result<(), Error> {
        for position in positions {
            self.oracle.setup.cancel.check()?;
            self.counts.attempted += 1;
            match self.workload.make(position, self.oracle.setup.target) {
                Ok((program, inputs)) => {
                    self.counts.instructions += program.module.instruction_count() as u64;
                    self.counts.count_inputs(&inputs);
                    self.entries.push(Entry {
                        position,
                        blindness: blindness(&inputs),
                        test: Test { program, cases: inputs.cases },
                        verdicts: Vec::new(),
                    });
                }
                Err(reason) => self.counts.skip(self.workload.origin(position), reason),
            }
        }
        Ok(())
    }

    fn judge(&mut self) -> Result<(), Error> {
        let Self { oracle, lineup, counts, .. } = self;
        (oracle.rules, oracle.batch_only_failures) = (RuleCounts::default(), 0);
        let bound = oracle.bind(self.entries.iter().map(|entry| &entry.test));
        let mut by_build = Vec::new();
        for (index, build) in lineup.builds.iter().enumerate() {
            oracle.profile =
                (lineup.is_profiled && lineup.is_subject(index)).then(Profile::default);
            by_build.push(oracle.judge_all(build, &bound)?);
            if let Some(profile) = oracle.profile.take() {
                counts.reach.count_instructions(&profile);
            }
        }
        for verdicts in by_build {
            for (entry, verdict) in self.entries.iter_mut().zip(verdicts) {
                entry.verdicts.push(verdict);
            }
        }
        counts.unconfirmed += oracle.batch_only_failures;
        let rules = Rule::ALL.iter().copied().filter(|&rule| lineup.has_rule(rule));
        counts.rules =
            rules.map(|rule| (format!("{}/{rule}", rule.pass()), oracle.rules.of(rule))).collect();
        Ok(())
    }

    fn count(&mut self) {
        let Self { lineup, entries, counts, .. } = self;
        for pair in &lineup.pairs {
            let compared = entries.iter().filter(|entry| entry.was_compared(pair.subject)).count();
            let subject = lineup.builds[pair.subject].to_string();
            counts.programs_by_subject.insert(subject, compared as u64);
        }
        for entry in entries {
            let builds = entry.verdicts.iter().filter(|verdict| verdict.has_run()).count();
            counts.executions += (builds * entry.test.cases.len()) as u64;
            counts.programs +=
                u64::from(lineup.pairs.iter().any(|pair| entry.was_compared(pair.subject)));
            if let Some(reason) = entry.skip_reason(lineup) {
                counts.skip(self.workload.origin(entry.position), reason);
            }
        }
    }

    fn confirm(&mut self) -> Result<Vec<Hit>, Error> {
        let mut hits = Vec::new();
        for Entry { position, test, verdicts, .. } in &self.entries {
            let judged = |build: usize| (&self.lineup.builds[build], &verdicts[build]);
            for (build, other) in self.lineup.suspects(|build| verdicts[build].symptom().is_some())
            {
                let suspect = Suspect {
                    build: &self.lineup.builds[build],
                    other: other.map(judged),
                    is_subject: self.lineup.is_subject(build),
                    wants_only_new: self.lineup.wants_only_new,
                };
                let origin = self.workload.origin(*position);
                let Some(finding) = suspect.confirm(self.oracle, origin, test)? else {
                    self.counts.unconfirmed += 1;
                    continue;
                };
                // Whoever checks files wants a verdict on each function, however long that takes.
                if finding.kind == Kind::CompilerTimeout
                    && matches!(self.workload, Workload::Generated(_))
                {
                    self.oracle.skip_further_hangs(suspect.build);
                }
                hits.push(Hit { position: *position, build, finding });
            }
        }
        Ok(hits)
    }
}

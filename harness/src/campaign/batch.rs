//! One batch of programs, from making them to their confirmed hits.

use std::ops::Range;

use foldcheck_emu::Profile;
use foldcheck_gen::Inputs;

use super::Builds;
use super::suspect::Suspect;
use crate::error::Error;
use crate::finding::{Finding, Kind, Reach, Summary};
use crate::oracle::{Oracle, Statistics, Test, Verdict};
use crate::workload::Workload;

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
    why_incomparable: Option<String>,
    /// By build.
    verdicts: Vec<Verdict>,
}

fn why_incomparable(inputs: &Inputs) -> Option<String> {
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

fn count_inputs(counts: &mut Summary, inputs: &Inputs) {
    counts.inputs += u64::from(inputs.tried);
    let foldcheck_gen::Reach { conditions, both_ways, compares, on_boundary, .. } = inputs.reach;
    counts.reach.absorb(Reach { conditions, both_ways, compares, on_boundary, ..Reach::default() });
    for (reason, count) in &inputs.dropped {
        *counts.dropped_inputs.entry(reason.to_string()).or_default() += u64::from(*count);
    }
}

impl Entry {
    fn was_compared(&self, build: usize) -> bool {
        self.why_incomparable.is_none() && self.verdicts[build].has_run()
    }

    fn skip_reason(&self, builds: &Builds) -> Option<String> {
        let of_subject = builds.pairs.iter().find_map(|pair| match &self.verdicts[pair.subject] {
            Verdict::Skipped(reason) | Verdict::Unrunnable(reason) => Some(reason.clone()),
            Verdict::Right => self.why_incomparable.clone(),
            Verdict::Wrong(..) => None,
        });
        of_subject.or_else(|| {
            self.verdicts.iter().find_map(|verdict| match verdict {
                Verdict::Skipped(reason) | Verdict::Unrunnable(reason) => {
                    Some(format!("the baseline alone: {reason}"))
                }
                _ => None,
            })
        })
    }
}

struct Batch<'a> {
    oracle: &'a mut Oracle,
    builds: &'a Builds,
    workload: &'a Workload,
    entries: Vec<Entry>,
    counts: Summary,
}

/// The counts of a batch, and its hits.
pub(super) fn run(
    oracle: &mut Oracle,
    builds: &Builds,
    workload: &Workload,
    positions: Range<u64>,
) -> Result<(Summary, Vec<Hit>), Error> {
    let mut batch =
        Batch { oracle, builds, workload, entries: Vec::new(), counts: Summary::default() };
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
                    count_inputs(&mut self.counts, &inputs);
                    self.entries.push(Entry {
                        position,
                        why_incomparable: why_incomparable(&inputs),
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
        let Self { oracle, builds, counts, .. } = self;
        oracle.statistics = Statistics::default();
        let prepared = oracle.prepare(self.entries.iter().map(|entry| &entry.test));
        let mut by_build = Vec::new();
        for (index, build) in builds.all.iter().enumerate() {
            oracle.statistics.profile =
                (builds.is_profiled && builds.is_subject(index)).then(Profile::default);
            by_build.push(oracle.judge_all(build, &prepared)?);
            if let Some(profile) = oracle.statistics.profile.take() {
                for (opcode, condition, count) in profile.iter() {
                    counts.reach.count_instruction(opcode, condition.to_string(), count);
                }
            }
        }
        for verdicts in by_build {
            for (entry, verdict) in self.entries.iter_mut().zip(verdicts) {
                entry.verdicts.push(verdict);
            }
        }
        counts.unconfirmed += oracle.statistics.batch_only_failures;
        let fired = &oracle.statistics.rules;
        counts.rules = builds.all.iter().flat_map(|build| build.rule_counts(fired)).collect();
        Ok(())
    }

    fn count(&mut self) {
        let Self { builds, entries, counts, .. } = self;
        for pair in &builds.pairs {
            let compared = entries.iter().filter(|entry| entry.was_compared(pair.subject)).count();
            let subject = builds.all[pair.subject].to_string();
            counts.programs_by_subject.insert(subject, compared as u64);
        }
        for entry in entries {
            let runs = entry.verdicts.iter().filter(|verdict| verdict.has_run()).count();
            counts.executions += (runs * entry.test.cases.len()) as u64;
            counts.programs +=
                u64::from(builds.pairs.iter().any(|pair| entry.was_compared(pair.subject)));
            if let Some(reason) = entry.skip_reason(builds) {
                counts.skip(self.workload.origin(entry.position), reason);
            }
        }
    }

    fn confirm(&mut self) -> Result<Vec<Hit>, Error> {
        let mut hits = Vec::new();
        for Entry { position, test, verdicts, .. } in &self.entries {
            let judged = |build: usize| (&self.builds.all[build], &verdicts[build]);
            for (build, other) in self.builds.suspects(|build| verdicts[build].symptom().is_some())
            {
                let suspect = Suspect {
                    build: &self.builds.all[build],
                    other: other.map(judged),
                    is_subject: self.builds.is_subject(build),
                    wants_only_new: self.builds.wants_only_new,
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

//! What a campaign did, as `--json` prints it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldcheck_arch::Target;
use serde::{Deserialize, Serialize};

use super::reach::{Reach, add_counts};
use super::{Finding, Kind, Percent, UNTRIAGED};

/// How many skips are listed by name. All are counted.
const MAX_LISTED_SKIPS: usize = 10_000;
/// The same for generated programs, whose list would be what grows in a long campaign.
const MAX_LISTED_GENERATED_SKIPS: usize = 1000;

/// One is enough to fail a run, and the skips name them all.
const MAX_UNMET: usize = 20;

/// The counts and findings of a campaign.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    /// What was compared with what.
    pub subjects: Vec<Comparison>,
    /// Where the test is not what the user's files say, in sentences.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub notes: BTreeSet<String>,
    /// The attributes, flags and metadata that were taken out of the user's files, with the number
    /// of programs that had each.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub removed: BTreeMap<String, u64>,
    /// What the user asked for and did not get, in sentences. Any of it fails the run.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unmet: BTreeSet<String>,
    /// How many of the programs each subject must be compared on.
    pub min_compared: Percent,
    /// The seed.
    pub seed: u64,
    /// The functions of which at least one defined bit or call was compared.
    pub programs: u64,
    /// The same for each subject alone.
    pub programs_by_subject: BTreeMap<String, u64>,
    /// The programs that were skipped for something in a subject's objects.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub unrunnable_by_subject: BTreeMap<String, u64>,
    /// The calls that were judged, of all builds.
    pub executions: u64,
    /// Those among them that needed no emulation, since equal code had been right.
    pub spared_executions: u64,
    /// The programs that were added to the grown folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grown: Option<u64>,
    /// For each opcode that the campaign is aimed at, the programs that executed it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub aimed: BTreeMap<String, u64>,
    /// For each option that was drawn, the programs that were compiled with it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub drawn_flags: BTreeMap<String, u64>,
    /// The batches that got no options, since a compiler refused them.
    pub refused_draws: u64,
    /// The hits that were left out, since the baseline is wrong on them too.
    pub old_hits: u64,
    /// The time that has passed.
    pub seconds: f64,
    /// The first functions that some subject was not compared on.
    pub skipped: Vec<Skip>,
    /// How many those are, by reason.
    pub skip_reasons: BTreeMap<String, u64>,
    /// For each compared function of the user's files, how much of it ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub coverage: Vec<BlockCoverage>,
    /// What was found.
    pub findings: Vec<FindingSummary>,
    /// What was found, but is on file already.
    pub known: Vec<FindingSummary>,
    /// The subjects that crash in a known way on a checked file, which may have no other function.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub excused: BTreeSet<String>,
    /// On how many functions each of those does.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub known_crashes: BTreeMap<String, u64>,
    /// The hits that there was no time to reduce, or no wish.
    pub untriaged: u64,
    /// Those among them that were only counted, since there were so many.
    pub unstored: u64,
    /// The time that all workers together spent on triage.
    pub reduction_seconds: f64,
    /// The programs that were looked at, compared or not.
    pub attempted: u64,
    /// The instructions of all of them.
    pub instructions: u64,
    /// The inputs that the interpreter ran.
    pub inputs: u64,
    /// Those that said nothing, by reason.
    pub dropped_inputs: BTreeMap<String, u64>,
    /// The hits that were the fast emulator's fault: the careful one finds the same object right.
    pub unconfirmed: u64,
    /// How often each rule of the built-in compiler fired, by `pass/rule`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: BTreeMap<String, u64>,
    /// What the inputs have reached.
    pub reach: Reach,
    /// Whether the campaign was cancelled.
    pub interrupted: bool,
}

/// A subject as a run tests it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    /// Its SPEC.
    pub subject: String,
    /// That of its baseline.
    pub baseline: Option<String>,
    /// The triple.
    pub target: String,
    /// The CPU and features in effect, unless a function chooses its own.
    pub cpu: String,
}

/// Where a program comes from.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) function: String,
    pub(crate) file: Option<String>,
}

impl std::fmt::Display for Origin {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.file {
            Some(file) => write!(out, "@{} in {file}", self.function),
            None => out.write_str(&self.function),
        }
    }
}

/// A function that was not compared.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Skip {
    /// Its file, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Its name.
    pub function: String,
    /// Why.
    pub reason: String,
}

/// How much of a function some compared input executed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockCoverage {
    /// Its file.
    pub file: String,
    /// Its name.
    pub function: String,
    /// How many blocks a path from its entry leads to.
    pub blocks: usize,
    /// How many of those were executed.
    pub executed: usize,
    /// The one over the other, from 0 to 1.
    pub share: f64,
}

impl BlockCoverage {
    pub(crate) fn new(Origin { function, file }: Origin, executed: usize, blocks: usize) -> Self {
        let share = executed as f64 / blocks.max(1) as f64;
        Self { file: file.unwrap_or_default(), function, blocks, executed, share }
    }
}

/// A finding in one line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindingSummary {
    /// The name of its folder.
    pub id: String,
    /// Its kind.
    pub kind: Kind,
    /// The SPEC of the build that is wrong.
    pub subject: String,
    /// The guilty pass, or `untriaged`.
    pub blame: String,
    /// What goes wrong, unless it is untriaged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Where the bug is tracked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// Whether it is one of the bugs that the binary carries.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub upstream: bool,
    /// What it was compiled for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    /// The size of the reproducer.
    pub instructions: usize,
    /// How many programs of this campaign showed it.
    pub hits: u64,
    /// Its folder.
    pub dir: PathBuf,
    /// When the campaign first hit it, in seconds from its start.
    pub(crate) first_seen: f64,
}

impl FindingSummary {
    /// Whether it is a bug, and not just a hit.
    pub fn is_triaged(&self) -> bool {
        self.blame != UNTRIAGED
    }

    pub(crate) fn new(finding: &Finding, dir: PathBuf, first_seen: f64) -> Self {
        let Finding { id, kind, subject, instructions, hits, .. } = finding.clone();
        Self {
            id,
            kind,
            subject,
            blame: finding.blame().to_owned(),
            title: None,
            link: finding.note.link.clone(),
            upstream: false,
            target: Some(finding.target),
            instructions,
            hits,
            dir,
            first_seen,
        }
    }
}

impl Summary {
    /// Whether anything was found that is not known. An untriaged hit is never taken for known.
    pub fn has_findings(&self) -> bool {
        !self.findings.is_empty() || self.untriaged > 0
    }

    pub(crate) fn skip(&mut self, origin: Origin, reason: String) {
        *self.skip_reasons.entry(reason.clone()).or_default() += 1;
        self.skipped.push(Skip { file: origin.file, function: origin.function, reason });
    }

    /// Adds the counts of one batch.
    pub(crate) fn absorb(&mut self, batch: Self) {
        self.programs += batch.programs;
        self.executions += batch.executions;
        self.spared_executions += batch.spared_executions;
        self.grown = batch.grown.map(|added| added + self.grown.unwrap_or(0)).or(self.grown);
        add_counts(&mut self.aimed, batch.aimed);
        add_counts(&mut self.drawn_flags, batch.drawn_flags);
        self.refused_draws += batch.refused_draws;
        self.old_hits += batch.old_hits;
        self.attempted += batch.attempted;
        self.instructions += batch.instructions;
        self.inputs += batch.inputs;
        self.unconfirmed += batch.unconfirmed;
        self.untriaged += batch.untriaged;
        self.unstored += batch.unstored;
        self.unmet.extend(batch.unmet.into_iter().take(MAX_UNMET.saturating_sub(self.unmet.len())));
        self.notes.extend(batch.notes);
        self.coverage.extend(batch.coverage);
        add_counts(&mut self.removed, batch.removed);
        add_counts(&mut self.unrunnable_by_subject, batch.unrunnable_by_subject);
        self.reach.absorb(batch.reach);
        add_counts(&mut self.skip_reasons, batch.skip_reasons);
        add_counts(&mut self.dropped_inputs, batch.dropped_inputs);
        add_counts(&mut self.programs_by_subject, batch.programs_by_subject);
        add_counts(&mut self.rules, batch.rules);
        for skip in batch.skipped {
            let limit =
                if skip.file.is_some() { MAX_LISTED_SKIPS } else { MAX_LISTED_GENERATED_SKIPS };
            if self.skipped.len() < limit {
                self.skipped.push(skip);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_skip_is_counted_and_the_first_are_listed() {
        for (file, listed) in [(None, 1000), (Some("a.ll".to_owned()), 10_000)] {
            let (mut whole, mut batch) = (Summary::default(), Summary::default());
            for _ in 0..700 {
                batch.skip(
                    Origin { function: "f".to_owned(), file: file.clone() },
                    "why".to_owned(),
                );
            }
            (0..20).for_each(|_| whole.absorb(batch.clone()));
            assert_eq!((whole.skipped.len(), whole.skip_reasons["why"]), (listed, 14_000));
        }
    }
}

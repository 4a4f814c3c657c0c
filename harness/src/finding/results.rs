//! The runs and the findings of some results folders.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use foldcheck_arch::Target;
use serde::{Deserialize, Serialize};

use super::{Checkpoint, Finding, FindingSummary, Summary, Traits};
use crate::error::Error;

/// How often one hit is followed from folder to folder.
const MAX_MOVES: usize = 16;

/// What one `run` or `check` did, as `runs/` holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRecord {
    /// The version of this format.
    pub(crate) format: u32,
    /// Tells it from every other run.
    pub id: String,
    /// When it started, in seconds since 1970.
    pub(crate) started: u64,
    /// The SPECs under test.
    pub subjects: Vec<String>,
    /// What they compiled for.
    pub target: Target,
    /// False while it runs, and if it was killed.
    pub finished: bool,
    /// Its counts and findings.
    pub summary: Summary,
    /// The error that ended it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) failure: Option<String>,
    /// The ids of the hits that it has stored and not triaged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) stored_hits: Vec<String>,
    /// Which shard it is, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Checkpoint>,
}

impl RunRecord {
    /// Why it must not pass. Until it has finished, its counts matter only if it has compared nothing.
    pub fn shortfall(&self) -> Option<String> {
        let of_counts =
            self.summary.shortfall().filter(|_| self.finished || self.summary.programs == 0);
        self.failure.clone().or(of_counts)
    }

    fn is_repeated_in(&self, runs: &[Self]) -> bool {
        let mut shards = runs.iter().filter_map(|run| run.shard.as_ref());
        self.shard.as_ref().is_some_and(|own| shards.any(|other| other.repeats(own)))
    }

    /// Whether it came to its own end, neither killed nor interrupted.
    pub fn is_complete(&self) -> bool {
        self.finished && !self.summary.interrupted
    }
}

/// A finding and its folder.
#[derive(Clone, Debug)]
pub struct Stored {
    /// The finding.
    pub finding: Finding,
    /// Where it is.
    pub folder: PathBuf,
    /// The ids of the findings that were merged into it.
    pub(crate) aliases: Vec<String>,
}

impl Stored {
    /// Every id by which a run may speak of it.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &String> {
        [&self.finding.id].into_iter().chain(&self.aliases)
    }
}

/// Everything in some folders.
#[derive(Debug, Default)]
pub struct Results {
    /// The findings, by path.
    pub findings: Vec<Stored>,
    /// The runs, oldest first.
    pub runs: Vec<RunRecord>,
    /// Where each hit went that triage took out of its folder: the id of its bug, unless that is known.
    pub(crate) moves: BTreeMap<String, Option<String>>,
    /// The files that could not be read. They spoil no other.
    pub errors: Vec<Error>,
    /// How many shards the caller has started, for a report to miss those that left nothing.
    pub expected_shards: Option<u64>,
}

impl Results {
    /// The findings and untriaged hits that fail a job: all but those that the runs met only as
    /// known ones, which are here if the folder given to `--known` was read too.
    pub(crate) fn new_findings(&self) -> impl Iterator<Item = &Stored> {
        let ids = |list: fn(&Summary) -> &[FindingSummary]| -> HashSet<&String> {
            self.runs.iter().flat_map(|run| list(&run.summary)).map(|entry| &entry.id).collect()
        };
        let (known, found) = (ids(|summary| &summary.known), ids(|summary| &summary.findings));
        self.findings.iter().filter(move |stored| {
            stored.finding.triage.is_none()
                || stored.ids().any(|id| found.contains(id))
                || !stored.ids().any(|id| known.contains(id))
        })
    }

    /// Whether a run had a hit that it only counted.
    pub fn has_unstored_hits(&self) -> bool {
        self.runs.iter().any(|run| run.summary.unstored > 0)
    }

    /// Whether there is a new finding, or such a hit.
    pub fn has_findings(&self) -> bool {
        self.new_findings().next().is_some() || self.has_unstored_hits()
    }

    /// Where a finding or a hit is counted now; `None` if under a known bug.
    pub(crate) fn current_id<'a>(&'a self, mut id: &'a String) -> Option<&'a String> {
        // A damaged list could go round in a circle.
        for _ in 0..self.moves.len().min(MAX_MOVES) {
            match self.moves.get(id) {
                Some(next) => id = next.as_ref()?,
                None => break,
            }
        }
        Some(id)
    }

    /// Adds an error for each finding or hit that a run lists and that is gone.
    pub fn check_complete(&mut self) {
        let present: HashSet<&String> = self.findings.iter().flat_map(Stored::ids).collect();
        let is_missing = |id: &&String| {
            !present.contains(id) && self.current_id(id).is_some_and(|id| !present.contains(id))
        };
        let mut missing = BTreeMap::new();
        for run in &self.runs {
            let triaged =
                run.summary.findings.iter().filter(|line| line.is_triaged()).map(|line| &line.id);
            missing.extend(
                triaged
                    .chain(&run.stored_hits)
                    .filter(is_missing)
                    .map(|id| (id.clone(), run.id.clone())),
            );
        }
        self.errors.extend(missing.into_iter().map(|(id, run)| {
            Error::content(
                id.as_ref(),
                format_args!("run {run} lists this finding, but it is missing"),
            )
        }));
    }

    /// How many shards have no complete run: of the campaigns that are here, or of those expected.
    pub fn missing_shards(&self) -> u64 {
        let (mut started, mut covered, mut complete) = (BTreeMap::new(), BTreeSet::new(), 0);
        for run in self.runs.iter().filter(|run| !run.is_repeated_in(&self.runs)) {
            let Some(shard) = &run.shard else { continue };
            started.insert(&shard.campaign, shard.count);
            if run.is_complete() {
                covered.insert((&shard.campaign, shard.index));
                complete += 1;
            }
        }
        let of_those_here =
            started.into_values().fold(0, u64::saturating_add).saturating_sub(covered.len() as u64);
        of_those_here.max(self.expected_shards.unwrap_or(0).saturating_sub(complete))
    }

    /// Makes one finding of those that are one bug, in the folder of the first, and keeps only the
    /// last run of a shard that was run again.
    pub fn merge(&mut self) {
        let repeated: Vec<bool> =
            self.runs.iter().map(|run| run.is_repeated_in(&self.runs)).collect();
        let mut repeated = repeated.into_iter();
        self.runs.retain(|_| repeated.next() == Some(false));
        // A finding comes before those that people have said are the same.
        self.findings.sort_by_key(|stored| stored.finding.note.same_as.is_some());
        let mut merged: Vec<(Stored, Vec<Traits>)> = Vec::new();
        for stored in std::mem::take(&mut self.findings) {
            let (traits, same_as) = (Traits::of(&stored.finding), &stored.finding.note.same_as);
            let is_said = |earlier: &Stored| earlier.ids().any(|id| Some(id) == same_as.as_ref());
            let is_same = |(earlier, forms): &&mut (Stored, Vec<Traits>)| {
                is_said(earlier) || forms.iter().any(|form| form.is_same_bug(&traits))
            };
            match merged.iter_mut().find(is_same) {
                Some((earlier, forms)) => {
                    forms.extend(same_as.is_some().then_some(traits));
                    earlier.finding.absorb(&stored.finding);
                    earlier.aliases.push(stored.finding.id);
                }
                None => merged.push((stored, vec![traits])),
            }
        }
        self.findings = merged.into_iter().map(|(stored, _)| stored).collect();
    }
}

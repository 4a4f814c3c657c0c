//! A campaign's hits, from being stored as they are to being counted under their bugs.

use std::path::PathBuf;
use std::time::Duration;

use crate::finding::{Finding, FindingSummary, Stored, Summary, WaitingHit};
use crate::oracle::SymptomClass;
use crate::triage::{FindingIndex, OpcodeSet};

/// How many hits may wait on disk. Beyond half of it only those that look new are stored.
const MAX_WAITING: usize = 2000;

/// A hit that is stored but untriaged.
pub(super) struct Waiting {
    pub(super) hit: Finding,
    /// Which of the campaign's builds is wrong.
    pub(super) build: usize,
    pub(super) folder: PathBuf,
    pub(super) opcodes: OpcodeSet,
    pub(super) first_seen: f64,
    /// Whether triage may still be tried.
    pub(super) is_reducible: bool,
}

impl Waiting {
    pub(super) fn new(
        hit: Finding,
        build: usize,
        folder: PathBuf,
        first_seen: f64,
        reduces: bool,
    ) -> Self {
        let is_reducible = reduces && !hit.not_repeatable;
        Self { opcodes: OpcodeSet::of(&hit), hit, build, folder, first_seen, is_reducible }
    }

    fn entry(&self) -> WaitingHit {
        let Self { hit, build, first_seen, .. } = self;
        WaitingHit { id: hit.id.clone(), build: *build, hits: hit.hits, first_seen: *first_seen }
    }
}

#[derive(Default)]
pub(super) struct HitTracker {
    /// Its `findings` are only the triaged ones.
    pub(super) summary: Summary,
    pub(super) waiting: Vec<Waiting>,
    /// The hits that workers are triaging.
    pub(super) in_triage: Vec<WaitingHit>,
    /// The ways in which each build has failed in a triaged hit.
    explained: Vec<(usize, SymptomClass)>,
    /// The time that all workers together have spent on batches, and on triage.
    pub(super) testing: Duration,
    pub(super) reducing: Duration,
}

impl HitTracker {
    /// Takes up the counts of a stopped run, and those of its untriaged hits that are still stored.
    pub(super) fn resumed(
        summary: Summary,
        hits: &[WaitingHit],
        index: &FindingIndex,
        reduces: bool,
    ) -> Self {
        let mut tracker = Self { summary, ..Self::default() };
        tracker.summary.findings.retain(|line| hits.iter().all(|hit| hit.id != line.id));
        for WaitingHit { id, build, hits, first_seen } in hits.iter().cloned() {
            // One that `reduce` has filed meanwhile still counts as untriaged, and fails the run.
            if let Ok(Stored { finding, folder, .. }) = index.store.get(&id) {
                let hit = Finding { hits, ..finding };
                tracker.waiting.push(Waiting::new(hit, build, folder, first_seen, reduces));
            }
        }
        tracker
    }

    /// The untriaged hits, for a checkpoint.
    pub(super) fn waiting_hits(&self) -> Vec<WaitingHit> {
        self.waiting.iter().map(Waiting::entry).chain(self.in_triage.iter().cloned()).collect()
    }

    /// Takes back a hit from triage, to count it or to let it wait again.
    pub(super) fn hand_back(&mut self, waiting: &Waiting) {
        self.in_triage.retain(|entry| entry.id != waiting.hit.id);
    }

    pub(super) fn has_room_for(&self, looks_new: bool) -> bool {
        self.waiting.len() < if looks_new { MAX_WAITING } else { MAX_WAITING / 2 }
    }

    /// Whether triage has had less than its quarter of the time.
    pub(super) fn may_reduce(&self) -> bool {
        self.reducing * 3 <= self.testing
    }

    /// Takes the hit that looks least like any stored or known bug, and of those the smallest.
    pub(super) fn take_most_novel(&mut self, index: &FindingIndex) -> Option<Waiting> {
        let reducible = self.waiting.iter().enumerate().filter(|(_, waiting)| waiting.is_reducible);
        let (index, _) = reducible.min_by_key(|(_, waiting)| {
            (index.familiarity(&waiting.opcodes), waiting.hit.instructions)
        })?;
        self.in_triage.push(self.waiting[index].entry());
        Some(self.waiting.remove(index))
    }

    /// Counts a triaged hit, and says whether it is the first of its bug in this campaign.
    pub(super) fn count(
        &mut self,
        waiting: &Waiting,
        line: FindingSummary,
        is_known: bool,
    ) -> bool {
        self.summary.untriaged -= waiting.hit.hits;
        let explained = (waiting.build, SymptomClass::of(&waiting.hit.original.symptom));
        if !self.explained.contains(&explained) {
            self.explained.push(explained);
        }
        let list = if is_known { &mut self.summary.known } else { &mut self.summary.findings };
        let Some(earlier) = list.iter_mut().find(|earlier| earlier.dir == line.dir) else {
            list.push(line);
            return true;
        };
        earlier.hits += line.hits;
        earlier.first_seen = earlier.first_seen.min(line.first_seen);
        false
    }

    /// The waiting hits that no triaged finding stands for: their build has failed in no such way.
    pub(super) fn unexplained(&self) -> impl Iterator<Item = &Waiting> {
        self.waiting.iter().filter(|waiting| {
            waiting.hit.not_repeatable
                || !self
                    .explained
                    .contains(&(waiting.build, SymptomClass::of(&waiting.hit.original.symptom)))
        })
    }

    /// The summary, in which the unexplained hits are findings too.
    pub(super) fn summary(&self) -> Summary {
        let mut summary = self.summary.clone();
        let lines = self.unexplained().map(|waiting| {
            FindingSummary::new(&waiting.hit, waiting.folder.clone(), waiting.first_seen)
        });
        summary.findings.extend(lines);
        summary.skipped.sort();
        summary
    }
}

//! One batch of programs, from making them to their confirmed hits.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use foldcheck_arch::Target;
use foldcheck_emu::Profile;
use foldcheck_ir::Case;

use super::builds::{Pair, suspects};
use super::entry::Entry;
use super::excuse::excuse;
use super::suspect::{Outcome, Suspect};
use super::{Builds, Campaign, feedback};
use crate::error::Error;
use crate::finding::{Finding, Kind, Party, Summary};
use crate::oracle::{
    BatchHit, Build, Judged, Oracle, Prepared, PreparedTest, Statistics, Test, Verdict,
};
use crate::store::Attachment;
use crate::workload::Workload;

/// A module is closed early when its cases take this much memory.
const MAX_CASE_BYTES: usize = 64 << 20;
/// How many hits of a batch get a search for the other functions that they need, which takes a few
/// builds of the whole batch each. More are counted as unstored, unless every hit is to be triaged.
const MAX_GROUP_SEARCHES: usize = 3;

pub(crate) struct Hit {
    pub(super) position: u64,
    /// The index of the build that is wrong.
    pub(super) build: usize,
    /// That build with the options that were drawn for it, if any were.
    pub(super) varied: Option<Box<Build>>,
    pub(super) finding: Finding,
    pub(super) attachments: Vec<Attachment>,
}

/// What one build made of a module's programs.
struct Column<'a> {
    prepared: Rc<Prepared<'a>>,
    judged: Vec<Judged>,
    /// By row: the test that shows a wrong verdict, where that is not the entry's own.
    witnesses: BTreeMap<usize, Test>,
}

struct Batch<'a> {
    oracle: &'a mut Oracle,
    campaign: &'a Campaign,
    builds: &'a Builds,
    workload: &'a Workload,
    counts: Summary,
    hits: Vec<Hit>,
}

/// The counts of a batch, and its hits.
pub(super) fn run(
    oracle: &mut Oracle,
    campaign: &Campaign,
    builds: &Builds,
    workload: &Workload,
    positions: Range<u64>,
) -> Result<(Summary, Vec<Hit>), Error> {
    oracle.statistics = Statistics::default();
    let seed = workload.batch_seed(positions.start);
    let varied = if campaign.vary_flags { builds.varied(campaign, seed)? } else { None };
    let refused_draws = u64::from(campaign.vary_flags && varied.is_none());
    let builds = varied.as_ref().unwrap_or(builds);
    let drawn = builds.all.iter().flat_map(|build| build.drawn_flags.clone());
    let drawn_flags = drawn.map(|flag| (flag, positions.end - positions.start)).collect();
    let counts = Summary { drawn_flags, refused_draws, ..Summary::default() };
    let mut batch = Batch { oracle, campaign, builds, workload, counts, hits: Vec::new() };
    let (mut entries, mut bytes) = (Vec::<Entry>::new(), 0);
    for position in positions {
        campaign.setup.cancel.check()?;
        let Some(entry) = Entry::new(position, builds, workload, &mut batch.counts) else {
            continue;
        };
        if entries.first().is_some_and(|first| first.target != entry.target) {
            batch.test(&std::mem::take(&mut entries))?;
            bytes = 0;
        }
        bytes += entry.test.cases.iter().map(Case::heap_bytes).sum::<usize>();
        entries.push(entry);
        // At once, so that the next program's cases are not held as well.
        if bytes > MAX_CASE_BYTES {
            batch.test(&std::mem::take(&mut entries))?;
            bytes = 0;
        }
    }
    batch.test(&entries)?;
    let fired = &batch.oracle.statistics.rules;
    batch.counts.rules =
        builds.all.iter().flat_map(|build| build.subject.rule_counts(fired)).collect();
    Ok((batch.counts, batch.hits))
}

impl Batch<'_> {
    /// Tests programs of one target as one module.
    fn test(&mut self, entries: &[Entry]) -> Result<(), Error> {
        let Some(first) = entries.first() else { return Ok(()) };
        let pairs: Vec<Pair> = self.builds.pairs(first.target).collect();
        let columns = self.judge(entries, first.target)?;
        let is_thorough =
            self.campaign.reduce_all || self.campaign.only_new || self.workload.is_of_files();
        let mut searches = if is_thorough { usize::MAX } else { MAX_GROUP_SEARCHES };
        for (row, entry) in entries.iter().enumerate() {
            let judged: BTreeMap<usize, &Judged> =
                columns.iter().map(|(&build, column)| (build, &column.judged[row])).collect();
            entry.count(&judged, self.builds, self.workload, &mut self.counts);
            let all = Vec::from_iter(judged.values().copied());
            feedback::learn(entry, &all, self.workload.growth(), &mut self.counts)?;
            let verdict = |build| judged.get(&build).map(|it| &it.verdict);
            let is_wrong = |build| verdict(build).is_some_and(|it| it.symptom().is_some());
            for (build, other) in suspects(&pairs, is_wrong) {
                let (all, column) = (&self.builds.all, &columns[&build]);
                let suspect = Suspect {
                    hit: BatchHit {
                        build: &all[build],
                        batch: &column.prepared,
                        index: row,
                        judged: &column.judged[row],
                    },
                    other: other.map(|other| (&all[other], verdict(other))),
                    is_subject: self.builds.is_subject(build),
                    wants_only_new: self.campaign.only_new,
                };
                let origin = self.workload.origin(entry.position);
                let outcome = suspect.confirm(
                    self.oracle,
                    origin,
                    column.witnesses.get(&row).unwrap_or(&entry.test),
                    &mut searches,
                )?;
                self.keep(outcome, entry.position, build);
            }
        }
        Ok(())
    }

    /// By build.
    fn judge<'e>(
        &mut self,
        entries: &'e [Entry],
        target: Target,
    ) -> Result<BTreeMap<usize, Column<'e>>, Error> {
        let mut columns = BTreeMap::<usize, Column<'e>>::new();
        // Where only the subject's own bugs count, the baseline matters only for hits.
        let built =
            |pair: Pair| [Some(pair.subject), pair.baseline.filter(|_| !self.campaign.only_new)];
        let wants_profile = self.campaign.profile || self.workload.growth().is_some();
        for index in self.builds.pairs(target).flat_map(built).flatten() {
            if columns.contains_key(&index) {
                continue;
            }
            let build = &self.builds.all[index];
            let prepared = match columns
                .iter()
                .find(|(other, _)| self.builds.all[**other].takes_same_input(build))
            {
                Some((_, column)) => Rc::clone(&column.prepared),
                None => PreparedTest::all(entries.iter().map(|entry| &entry.test), build).into(),
            };
            self.oracle.statistics.profile =
                (wants_profile && self.builds.is_subject(index)).then(Profile::default);
            let has_failed = |row: usize| {
                columns.values().any(|it| matches!(it.judged[row].verdict, Verdict::Wrong(None, _)))
            };
            let mut judged = self.oracle.judge_batch(build, &prepared, has_failed)?;
            self.oracle.statistics.profile = None;
            let mut witnesses = BTreeMap::new();
            for (row, (judged, entry)) in judged.iter_mut().zip(entries).enumerate() {
                witnesses.extend(
                    excuse(self.oracle, build, entry, &mut judged.verdict)?.map(|it| (row, it)),
                );
            }
            columns.insert(index, Column { prepared, judged, witnesses });
        }
        Ok(columns)
    }

    fn keep(&mut self, outcome: Outcome, position: u64, build: usize) {
        match outcome {
            Outcome::EmulatorFault => self.counts.unconfirmed += 1,
            Outcome::Unsearched => {
                self.counts.untriaged += 1;
                self.counts.unstored += 1;
            }
            Outcome::Finding(finding, _)
                if self.campaign.only_new && finding.wrong != Party::Subject =>
            {
                self.counts.old_hits += 1
            }
            Outcome::Finding(finding, attachments) => {
                // Whoever checks files wants a verdict on each function, however long that takes.
                if finding.kind == Kind::CompilerTimeout && !self.workload.is_of_files() {
                    self.oracle.skip_further_hangs(&self.builds.all[build]);
                }
                let varied = Some(&self.builds.all[build]).filter(|it| !it.drawn_flags.is_empty());
                self.hits.push(Hit {
                    position,
                    build,
                    varied: varied.cloned().map(Box::new),
                    finding: *finding,
                    attachments,
                });
            }
        }
    }
}

//! The workers of one campaign. Each takes a batch, stores its hits, and triages while that has had
//! less than a quarter of the time. At the end they all triage.

use std::fs::File;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use foldcheck_toolchain::Subject;

use super::batch::Hit;
use super::builds::Builds;
use super::hits::{HitTracker, Waiting};
use super::{Campaign, Observer, batch, feedback, resume};
use crate::error::Error;
use crate::finding::{FORMAT, FindingSummary, Kind, Queue, RunRecord, Summary, id_of};
use crate::oracle::Oracle;
use crate::report::title;
use crate::reproducer::plain_files;
use crate::triage::{Accused, Depth, Filed, FindingIndex};
use crate::workload::Workload;

/// How old the record on disk may get, which is what a killed run loses of its counts.
const RECORD_INTERVAL: Duration = Duration::from_secs(5);

struct State {
    tracker: HitTracker,
    queue: Queue,
    has_failed: bool,
    failure: Option<String>,
    recorded: Instant,
}

pub(super) struct Run<'a> {
    campaign: &'a Campaign,
    workload: &'a Workload,
    observer: &'a dyn Observer,
    builds: Builds,
    index: FindingIndex,
    start: Instant,
    /// The time that the shard had run before it was resumed.
    earlier: Duration,
    /// The record, but for what changes.
    record: RunRecord,
    /// Keeps another process from taking this shard for a stopped one.
    _claim: Option<File>,
    state: Mutex<State>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        campaign: &'a Campaign,
        workload: &'a Workload,
        observer: &'a dyn Observer,
        builds: Builds,
    ) -> Result<Self, Error> {
        let index = FindingIndex::open(&campaign.out, &campaign.known)?;
        let shard = resume::first_checkpoint(campaign, &builds, workload, &index.known_ids());
        let claim = shard.as_ref().map(|shard| index.store.claim(shard)).transpose()?;
        let stopped =
            shard.as_ref().map(|shard| resume::stopped_run(shard, campaign, &index.store));
        let stopped = stopped.transpose()?.flatten();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let mut record =
            stopped.inspect(|run| observer.resumed(&run.summary)).unwrap_or_else(|| RunRecord {
                format: FORMAT,
                id: id_of(&[&now.as_nanos(), &std::process::id()]),
                started: now.as_secs(),
                subjects: campaign.subjects.iter().map(Subject::to_string).collect(),
                target: builds
                    .all
                    .first()
                    .map_or(campaign.setup.target, |build| build.setup.target),
                finished: false,
                summary: Summary { seed: workload.seed(), ..Summary::default() },
                stored_hits: Vec::new(),
                failure: None,
                shard,
            });
        let summary = Summary {
            subjects: builds.comparisons(),
            notes: builds.notes(campaign, workload),
            min_compared: campaign.min_compared,
            interrupted: false,
            ..std::mem::take(&mut record.summary)
        };
        let (queue, waiting) =
            record.shard.clone().map(|shard| (shard.queue, shard.waiting)).unwrap_or_default();
        let run = Self {
            campaign,
            workload,
            observer,
            builds,
            start: Instant::now(),
            earlier: Duration::try_from_secs_f64(summary.seconds).unwrap_or_default(),
            record,
            _claim: claim,
            state: Mutex::new(State {
                tracker: HitTracker::resumed(summary, &waiting, &index, campaign.reduce),
                queue,
                has_failed: false,
                failure: None,
                recorded: Instant::now(),
            }),
            index,
        };
        run.record(&mut run.state(), false)?;
        Ok(run)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn elapsed(&self) -> Duration {
        self.earlier + self.start.elapsed()
    }

    fn seconds(&self) -> f64 {
        self.elapsed().as_millis() as f64 / 1000.0
    }

    fn record(&self, state: &mut State, finished: bool) -> Result<Summary, Error> {
        state.tracker.summary.seconds = self.seconds();
        state.recorded = Instant::now();
        let waiting = state.tracker.waiting_hits();
        let stored_hits = waiting.iter().map(|hit| hit.id.clone()).collect();
        let mut record = RunRecord {
            finished,
            summary: state.tracker.summary(),
            stored_hits,
            failure: state.failure.clone(),
            ..self.record.clone()
        };
        if let Some(shard) = &mut record.shard {
            (shard.queue, shard.waiting) = (state.queue.clone(), waiting);
        }
        self.index.store.record(&record).map(|()| record.summary)
    }

    /// Keeps a report from passing the run. The store may be what has failed, and then it cannot.
    pub(super) fn record_failure(&self, error: &Error) {
        let mut state = self.state();
        state.failure = Some(error.to_string());
        self.record(&mut state, false).ok();
    }

    pub(super) fn finish(self) -> Result<Summary, Error> {
        let mut state = self.state();
        let summary = &mut state.tracker.summary;
        summary.interrupted = self.campaign.setup.cancel.is_cancelled();
        summary.unmet.extend(feedback::missed_aim(summary).filter(|_| !summary.interrupted));
        if summary.refused_draws > 0 && summary.drawn_flags.is_empty() {
            summary.unmet.insert("a compiler refused all that --vary-flags drew".to_owned());
        }
        if let Workload::Files(files) = self.workload {
            summary.unmet.extend(summary.interrupted.then(|| Error::Interrupted.to_string()));
            summary
                .unmet
                .extend((files.unreadable > 0).then(|| "not every file could be read".to_owned()));
        }
        for waiting in state.tracker.unexplained().filter(|_| self.campaign.reduce) {
            self.observer.found(&waiting.hit, &waiting.folder);
        }
        self.record(&mut state, true)
    }

    pub(super) fn worker(&self) -> Result<(), Error> {
        match self.work(&mut Oracle::default()) {
            Ok(()) | Err(Error::Interrupted) => Ok(()),
            Err(error) => {
                self.state().has_failed = true;
                Err(error)
            }
        }
    }

    fn work(&self, oracle: &mut Oracle) -> Result<(), Error> {
        loop {
            while let Some(waiting) = self.next_hit() {
                self.reduce(oracle, waiting)?;
            }
            let Some(positions) = self.next_batch() else { return self.finish_triage(oracle) };
            self.test(oracle, positions)?;
        }
    }

    /// A campaign that has run out of programs triages all that is left. One that has run out of
    /// time goes on for a quarter as long.
    fn finish_triage(&self, oracle: &mut Oracle) -> Result<(), Error> {
        loop {
            let mut state = self.state();
            let is_late = self.campaign.time.is_some_and(|time| self.elapsed() >= time + time / 4);
            if is_late || state.has_failed || self.has_found_enough(&state.tracker) {
                return Ok(());
            }
            let Some(waiting) = state.tracker.take_most_novel(&self.index) else { return Ok(()) };
            self.observer
                .triaging(state.tracker.summary.untriaged - state.tracker.summary.unstored);
            drop(state);
            self.reduce(oracle, waiting)?;
        }
    }

    fn test(&self, oracle: &mut Oracle, positions: Range<u64>) -> Result<(), Error> {
        let start = Instant::now();
        let (counts, hits) =
            batch::run(oracle, self.campaign, &self.builds, self.workload, positions.clone())?;
        let (mut state, has_hits) = (self.state(), !hits.is_empty());
        state.queue.finish(&positions);
        state.tracker.summary.absorb(counts);
        for hit in hits {
            self.admit(&mut state.tracker, hit)?;
        }
        state.tracker.testing += start.elapsed();
        self.report_progress(&mut state, has_hits)
    }

    /// A shard keeps its record in step with the store, or a resumed one would count hits twice.
    fn report_progress(&self, state: &mut State, store_has_changed: bool) -> Result<(), Error> {
        state.tracker.summary.seconds = self.seconds();
        self.observer.progress(&state.tracker.summary);
        if state.recorded.elapsed() >= RECORD_INTERVAL
            || (store_has_changed && self.campaign.resume)
        {
            self.record(state, false)?;
        }
        Ok(())
    }

    /// Stores a hit as it is, so that no kill can lose it.
    fn admit(&self, tracker: &mut HitTracker, hit: Hit) -> Result<(), Error> {
        let Hit { build, varied, finding: hit, attachments, .. } = hit;
        if self.has_found_enough(tracker) {
            return Ok(());
        }
        tracker.summary.untriaged += 1;
        let folder = self.index.store.folder_of(&hit);
        if let Some(same) = tracker.waiting.iter_mut().find(|waiting| waiting.folder == folder) {
            same.hit.hits += 1;
            return self.index.store.count(&folder, &hit, &hit);
        }
        let mut waiting = Waiting::new(hit, build, folder, self.seconds(), self.campaign.reduce);
        let Waiting { hit, folder, opcodes, .. } = &mut waiting;
        if !tracker.has_room_for(self.index.familiarity(opcodes) == 0) {
            tracker.summary.unstored += 1;
            return Ok(());
        }
        let files = plain_files(hit, varied.as_deref().unwrap_or(&self.builds.all[build]));
        if !self.index.store.add(hit, &files, &attachments)? {
            self.index.store.count(folder, hit, hit)?;
        }
        if !self.campaign.reduce {
            self.observer.found(hit, folder);
        }
        tracker.waiting.push(waiting);
        Ok(())
    }

    fn next_hit(&self) -> Option<Waiting> {
        let mut state = self.state();
        // Whoever checks files waits for all of them, a run with no time limit leaves no hit
        // unstored, and every campaign explains one.
        let reducers = state.tracker.in_triage.len();
        let is_owed = self.campaign.reduce_all
            || self.workload.is_of_files()
            || (self.campaign.time.is_none() && !state.tracker.has_room_for(false))
            || state.tracker.reducing.is_zero() && reducers == 0;
        let has_turn = reducers < self.campaign.jobs.get().div_ceil(4);
        let may_reduce = is_owed || (has_turn && state.tracker.may_reduce() && !self.is_time_up());
        if state.has_failed || !may_reduce || self.has_found_enough(&state.tracker) {
            return None;
        }
        state.tracker.take_most_novel(&self.index)
    }

    fn file(&self, oracle: &mut Oracle, waiting: &Waiting, depth: Depth) -> Result<Filed, Error> {
        let (hit, plain) = (&waiting.hit, &self.builds.all[waiting.build]);
        // A resumed shard has read the hit from its folder, so no SPEC of it is run.
        let build = self.builds.find(&hit.subject, plain)?;
        let baseline =
            hit.baseline.as_ref().map(|spec| self.builds.find(spec, plain)).transpose()?.flatten();
        let accused =
            Accused { build: build.as_deref().unwrap_or(plain), baseline: baseline.as_deref() };
        self.index.file(oracle, accused, (hit, &waiting.folder), depth)
    }

    fn reduce(&self, oracle: &mut Oracle, waiting: Waiting) -> Result<(), Error> {
        let start = Instant::now();
        // Reducing a timeout takes a minute or two, which only a run of some count has to spare.
        let is_slow = waiting.hit.kind == Kind::CompilerTimeout
            && (self.campaign.time.is_some() || self.workload.is_of_files());
        let depth = if is_slow { Depth::Recognize } else { Depth::Reduce };
        let filed = self.file(oracle, &waiting, depth);
        let mut state = self.state();
        state.tracker.hand_back(&waiting);
        state.tracker.reducing += start.elapsed();
        let seconds = state.tracker.summary.reduction_seconds + start.elapsed().as_secs_f64();
        state.tracker.summary.reduction_seconds = (seconds * 1000.0).round() / 1000.0;
        match filed {
            Ok(Filed::As { finding, folder, is_known }) => {
                let is_of_file = self.workload.is_of_files();
                if is_known && is_of_file && finding.has_no_code() {
                    let (summary, subject) = (&mut state.tracker.summary, &waiting.hit.subject);
                    summary.excused.insert(subject.clone());
                    *summary.known_crashes.entry(subject.clone()).or_default() += waiting.hit.hits;
                }
                let line = FindingSummary {
                    title: Some(title(&finding)),
                    upstream: self.index.is_upstream(&finding.id),
                    ..FindingSummary::new(&finding, folder.clone(), waiting.first_seen)
                };
                if state.tracker.count(&waiting, line, is_known) && !is_known {
                    self.observer.found(&finding, &folder);
                    self.record(&mut state, false)?;
                }
            }
            left => {
                state.tracker.waiting.push(Waiting { is_reducible: false, ..waiting });
                left?;
            }
        }
        self.report_progress(&mut state, true)
    }

    fn has_found_enough(&self, tracker: &HitTracker) -> bool {
        let unreducible = tracker.waiting.iter().filter(|waiting| !waiting.is_reducible);
        self.campaign
            .max_findings
            .is_some_and(|most| tracker.summary.findings.len() + unreducible.count() >= most.get())
    }

    fn is_time_up(&self) -> bool {
        self.campaign.time.is_some_and(|time| self.elapsed() >= time)
    }

    fn next_batch(&self) -> Option<Range<u64>> {
        let mut state = self.state();
        let total = self.workload.size().unwrap_or(u64::MAX);
        if state.has_failed
            || (self.is_time_up() && state.queue.has_started())
            || self.has_found_enough(&state.tracker)
        {
            return None;
        }
        let (most, jobs) = (self.builds.batch_size, self.campaign.jobs.get() as u64);
        state.queue.take(total, |start| self.workload.batch_end(start, most, jobs))
    }
}

//! The workers of one campaign. Each takes a batch, stores its hits, and triages while that has had
//! less than a quarter of the time.

use std::fs::File;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use super::ledger::{Ledger, Waiting};
use super::lineup::Lineup;
use super::queue::Queue;
use super::{Campaign, Checkpoint, Observer, Summary, batch};
use crate::oracle::Oracle;
use crate::store::{FORMAT, id_of};
use crate::triage::{Cabinet, Filed, plain_files};
use crate::{Error, Finding, Kind, Party, RunRecord, Subject, Workload};

/// How old the record on disk may get, which is what a killed run loses of its counts.
const RECORD_INTERVAL: Duration = Duration::from_secs(5);

struct State {
    ledger: Ledger,
    queue: Queue,
    has_failed: bool,
    recorded: Instant,
}

pub(super) struct Run<'a> {
    campaign: &'a Campaign,
    workload: &'a Workload,
    observer: &'a dyn Observer,
    lineup: Lineup,
    cabinet: Cabinet,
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
        lineup: Lineup,
    ) -> Result<Self, Error> {
        let cabinet = Cabinet::open(&campaign.out, &campaign.known)?;
        let shard = Checkpoint::new(campaign, &lineup, workload, &cabinet.known_ids());
        let claim = shard.as_ref().map(|shard| cabinet.store.claim(shard)).transpose()?;
        let stopped = shard.as_ref().and_then(|shard| shard.stopped_run(campaign));
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let mut record =
            stopped.inspect(|run| observer.resumed(&run.summary)).unwrap_or_else(|| RunRecord {
                format: FORMAT,
                id: id_of(&[&now.as_nanos(), &std::process::id()]),
                started: now.as_secs(),
                subjects: campaign.subjects.iter().map(Subject::to_string).collect(),
                target: campaign.setup.target,
                finished: false,
                summary: Summary { seed: workload.seed(), ..Summary::default() },
                shard,
            });
        let summary = Summary { interrupted: false, ..std::mem::take(&mut record.summary) };
        let (queue, waiting) =
            record.shard.clone().map(|shard| (shard.queue, shard.waiting)).unwrap_or_default();
        let run = Self {
            campaign,
            workload,
            observer,
            lineup,
            start: Instant::now(),
            earlier: Duration::try_from_secs_f64(summary.seconds).unwrap_or_default(),
            record,
            _claim: claim,
            state: Mutex::new(State {
                ledger: Ledger::resumed(summary, &waiting, &cabinet, campaign.reduce),
                queue,
                has_failed: false,
                recorded: Instant::now(),
            }),
            cabinet,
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
        state.ledger.summary.seconds = self.seconds();
        state.recorded = Instant::now();
        let mut record =
            RunRecord { finished, summary: state.ledger.summary(), ..self.record.clone() };
        if let Some(shard) = &mut record.shard {
            (shard.queue, shard.waiting) = (state.queue.clone(), state.ledger.waiting_hits());
        }
        self.cabinet.store.record(&record).map(|()| record.summary)
    }

    pub(super) fn finish(self) -> Result<Summary, Error> {
        let mut state = self.state();
        state.ledger.summary.interrupted = self.campaign.setup.cancel.is_cancelled();
        for waiting in state.ledger.unexplained().filter(|_| self.campaign.reduce) {
            self.observer.found(&waiting.hit, &waiting.folder);
        }
        self.record(&mut state, true)
    }

    pub(super) fn worker(&self) -> Result<(), Error> {
        match self.work(&mut Oracle::new(self.campaign.setup.clone())) {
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
            let Some(positions) = self.next_batch() else { return Ok(()) };
            self.test(oracle, positions)?;
        }
    }

    fn test(&self, oracle: &mut Oracle, positions: Range<u64>) -> Result<(), Error> {
        let start = Instant::now();
        let (counts, mut hits) =
            batch::run(oracle, &self.lineup, self.workload, positions.clone())?;
        hits.retain(|hit| hit.finding.wrong == Party::Subject || !self.campaign.only_new);
        let (mut state, has_hits) = (self.state(), !hits.is_empty());
        state.queue.finish(&positions);
        state.ledger.summary.absorb(counts);
        for hit in hits {
            self.admit(&mut state.ledger, hit.build, hit.finding)?;
        }
        state.ledger.testing += start.elapsed();
        self.report_progress(&mut state, has_hits)
    }

    /// A shard keeps its record in step with the store, or a resumed one would count hits twice.
    fn report_progress(&self, state: &mut State, store_has_changed: bool) -> Result<(), Error> {
        state.ledger.summary.seconds = self.seconds();
        self.observer.progress(&state.ledger.summary);
        if state.recorded.elapsed() >= RECORD_INTERVAL
            || (store_has_changed && self.campaign.resume)
        {
            self.record(state, false)?;
        }
        Ok(())
    }

    /// Stores a hit as it is, so that no kill can lose it.
    fn admit(&self, ledger: &mut Ledger, build: usize, hit: Finding) -> Result<(), Error> {
        if self.has_found_enough(ledger) {
            return Ok(());
        }
        ledger.summary.untriaged += 1;
        let folder = self.cabinet.store.folder_of(&hit);
        if let Some(same) = ledger.waiting.iter_mut().find(|waiting| waiting.folder == folder) {
            same.hit.hits += 1;
            return self.cabinet.store.count(&folder, &hit);
        }
        let mut waiting = Waiting::new(hit, build, folder, self.seconds(), self.campaign.reduce);
        let Waiting { hit, folder, ingredients, .. } = &mut waiting;
        if !ledger.has_room_for(self.cabinet.familiarity(ingredients) == 0) {
            ledger.summary.unstored += 1;
            return Ok(());
        }
        let files = plain_files(hit, &self.lineup.builds[build], &self.campaign.setup);
        if !self.cabinet.store.add(hit, &files)? {
            self.cabinet.store.count(folder, hit)?;
        }
        if !self.campaign.reduce {
            self.observer.found(hit, folder);
        }
        ledger.waiting.push(waiting);
        Ok(())
    }

    fn next_hit(&self) -> Option<Waiting> {
        let mut state = self.state();
        // Whoever checks files waits for all of them, and every campaign explains one hit.
        let reducers = state.ledger.in_hand.len();
        let is_owed = self.campaign.reduce_all
            || matches!(self.workload, Workload::Files(_))
            || state.ledger.reducing.is_zero() && reducers == 0;
        let has_turn = reducers < self.campaign.jobs.get().div_ceil(4);
        let may_reduce = is_owed || (has_turn && state.ledger.may_reduce() && !self.is_time_up());
        if state.has_failed || !may_reduce || self.has_found_enough(&state.ledger) {
            return None;
        }
        state.ledger.take_most_novel(&self.cabinet)
    }

    fn reduce(&self, oracle: &mut Oracle, waiting: Waiting) -> Result<(), Error> {
        let start = Instant::now();
        let filed = self.cabinet.file(
            oracle,
            &self.lineup.builds[waiting.build],
            &waiting.hit,
            &waiting.folder,
        );
        let mut state = self.state();
        state.ledger.hand_back(&waiting);
        state.ledger.reducing += start.elapsed();
        let seconds = state.ledger.summary.reduction_seconds + start.elapsed().as_secs_f64();
        state.ledger.summary.reduction_seconds = (seconds * 1000.0).round() / 1000.0;
        match filed {
            Ok(Filed::As { finding, folder, is_known }) => {
                let is_of_file = matches!(self.workload, Workload::Files(_));
                if is_known && is_of_file && finding.kind == Kind::CompilerCrash {
                    state.ledger.summary.excused.insert(waiting.hit.subject.clone());
                }
                if state.ledger.count(&waiting, &finding, folder.clone(), is_known) && !is_known {
                    self.observer.found(&finding, &folder);
                    self.record(&mut state, false)?;
                }
            }
            left => {
                state.ledger.waiting.push(Waiting { is_reducible: false, ..waiting });
                left?;
            }
        }
        self.report_progress(&mut state, true)
    }

    fn has_found_enough(&self, ledger: &Ledger) -> bool {
        let unreducible = ledger.waiting.iter().filter(|waiting| !waiting.is_reducible);
        self.campaign
            .max_findings
            .is_some_and(|most| ledger.summary.findings.len() + unreducible.count() >= most.get())
    }

    fn is_time_up(&self) -> bool {
        self.campaign.time.is_some_and(|time| self.elapsed() >= time)
    }

    fn next_batch(&self) -> Option<Range<u64>> {
        let mut state = self.state();
        let total = self.workload.size().unwrap_or(u64::MAX);
        if state.has_failed
            || (self.is_time_up() && state.queue.has_started())
            || self.has_found_enough(&state.ledger)
        {
            return None;
        }
        let share = total.div_ceil(self.campaign.jobs.get() as u64);
        state.queue.take(self.lineup.batch_size.min(share), total)
    }
}

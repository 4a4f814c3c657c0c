//! The workers of one campaign. Each takes a batch, stores its hits, and triages while that has had
//! less than a quarter of the time.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use super::ledger::{Ledger, Waiting};
use super::lineup::Lineup;
use super::{Campaign, Observer, Summary, batch};
use crate::oracle::Oracle;
use crate::store::{FORMAT, id_of};
use crate::triage::{Cabinet, Filed, Ingredients, plain_files};
use crate::{Error, Finding, Kind, Party, RunRecord, Subject, Workload};

/// How old the record on disk may get, which is what a killed run loses of its counts.
const RECORD_INTERVAL: Duration = Duration::from_secs(5);

struct State {
    ledger: Ledger,
    /// The first position that no worker has taken.
    next: u64,
    has_failed: bool,
    /// How many workers are triaging.
    reducers: usize,
    recorded: Instant,
}

pub(super) struct Run<'a> {
    campaign: &'a Campaign,
    workload: &'a Workload,
    observer: &'a dyn Observer,
    lineup: Lineup,
    cabinet: Cabinet,
    start: Instant,
    started: Duration,
    state: Mutex<State>,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        campaign: &'a Campaign,
        workload: &'a Workload,
        observer: &'a dyn Observer,
        lineup: Lineup,
    ) -> Result<Self, Error> {
        let (start, mut ledger) = (Instant::now(), Ledger::default());
        ledger.summary.seed = workload.seed();
        let run = Self {
            campaign,
            workload,
            observer,
            lineup,
            cabinet: Cabinet::open(&campaign.out, &campaign.known)?,
            start,
            started: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            state: Mutex::new(State {
                ledger,
                next: 0,
                has_failed: false,
                reducers: 0,
                recorded: start,
            }),
        };
        run.record(&mut run.state(), false)?;
        Ok(run)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn seconds(&self) -> f64 {
        self.start.elapsed().as_millis() as f64 / 1000.0
    }

    fn record(&self, state: &mut State, finished: bool) -> Result<Summary, Error> {
        state.ledger.summary.seconds = self.seconds();
        state.recorded = Instant::now();
        let record = RunRecord {
            format: FORMAT,
            id: id_of(&[&self.started.as_nanos(), &std::process::id()]),
            started: self.started.as_secs(),
            subjects: self.campaign.subjects.iter().map(Subject::to_string).collect(),
            target: self.campaign.setup.target,
            finished,
            summary: state.ledger.summary(),
        };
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
        while let Some(positions) = self.next_batch() {
            let start = Instant::now();
            let (counts, hits) = batch::run(oracle, &self.lineup, self.workload, positions)?;
            let mut state = self.state();
            state.ledger.summary.absorb(counts);
            for hit in hits
                .into_iter()
                .filter(|hit| hit.finding.wrong == Party::Subject || !self.campaign.only_new)
            {
                self.admit(&mut state.ledger, hit.build, hit.finding)?;
            }
            state.ledger.testing += start.elapsed();
            self.report_progress(&mut state)?;
            drop(state);
            while let Some(waiting) = self.next_hit() {
                self.reduce(oracle, waiting)?;
            }
        }
        Ok(())
    }

    fn report_progress(&self, state: &mut State) -> Result<(), Error> {
        state.ledger.summary.seconds = self.seconds();
        self.observer.progress(&state.ledger.summary);
        if state.recorded.elapsed() >= RECORD_INTERVAL {
            self.record(state, false)?;
        }
        Ok(())
    }

    /// Stores a hit as it is, so that no kill can lose it.
    fn admit(&self, ledger: &mut Ledger, build: usize, mut hit: Finding) -> Result<(), Error> {
        if self.has_found_enough(ledger) {
            return Ok(());
        }
        ledger.summary.untriaged += 1;
        let (folder, ingredients) = (self.cabinet.store.folder_of(&hit), Ingredients::of(&hit));
        if let Some(same) = ledger.waiting.iter_mut().find(|waiting| waiting.folder == folder) {
            same.hit.hits += 1;
            return self.cabinet.store.count(&folder, &hit);
        }
        if !ledger.has_room_for(self.cabinet.familiarity(&ingredients) == 0) {
            ledger.summary.unstored += 1;
            return Ok(());
        }
        let files = plain_files(&mut hit, &self.lineup.builds[build], &self.campaign.setup);
        if !self.cabinet.store.add(&hit, &files)? {
            self.cabinet.store.count(&folder, &hit)?;
        }
        if !self.campaign.reduce {
            self.observer.found(&hit, &folder);
        }
        // Each step of reducing a timeout takes the whole limit; that is for `reduce` to spend.
        let is_reducible = self.campaign.reduce && hit.kind != Kind::CompilerTimeout;
        ledger.waiting.push(Waiting {
            hit,
            build,
            folder,
            ingredients,
            first_seen: self.seconds(),
            is_reducible,
        });
        Ok(())
    }

    fn next_hit(&self) -> Option<Waiting> {
        let mut state = self.state();
        // Whoever checks files waits for all of them, and every campaign explains one hit.
        let is_owed = matches!(self.workload, Workload::Files(_))
            || state.ledger.reducing.is_zero() && state.reducers == 0;
        let has_turn = state.reducers < self.campaign.jobs.get().div_ceil(4);
        let may_reduce = is_owed || (has_turn && state.ledger.may_reduce() && !self.is_time_up());
        if state.has_failed || !may_reduce || self.has_found_enough(&state.ledger) {
            return None;
        }
        let waiting = state.ledger.take_most_novel(&self.cabinet)?;
        state.reducers += 1;
        Some(waiting)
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
        state.reducers -= 1;
        state.ledger.reducing += start.elapsed();
        state.ledger.summary.reduction_seconds = state.ledger.reducing.as_millis() as f64 / 1000.0;
        match filed {
            Ok(Filed::As { finding, folder, is_known }) => {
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
        self.report_progress(&mut state)
    }

    fn has_found_enough(&self, ledger: &Ledger) -> bool {
        let unreducible = ledger.waiting.iter().filter(|waiting| !waiting.is_reducible);
        self.campaign
            .max_findings
            .is_some_and(|most| ledger.summary.findings.len() + unreducible.count() >= most.get())
    }

    fn is_time_up(&self) -> bool {
        self.campaign.time.is_some_and(|time| self.start.elapsed() >= time)
    }

    fn next_batch(&self) -> Option<Range<u64>> {
        let mut state = self.state();
        let total = self.workload.size().unwrap_or(u64::MAX);
        if state.has_failed
            || (self.is_time_up() && state.next > 0)
            || self.has_found_enough(&state.ledger)
            || state.next == total
        {
            return None;
        }
        let share = total.div_ceil(self.campaign.jobs.get() as u64);
        let batch = state.next..total.min(state.next + self.lineup.batch_size().min(share));
        state.next = batch.end;
        Some(batch)
    }
}

//! A campaign: workers take batches of a workload until it ends, the time is up, or enough is found.
//!
//! A program's verdict depends on neither its batch nor its worker, so the counts are the same
//! for any number of jobs.

mod batch;
mod lineup;
mod summary;

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use self::lineup::Lineup;
pub use self::summary::{FindingSummary, Skip, Summary};
use crate::oracle::Oracle;
use crate::store::Store;
use crate::{Error, Feature, Finding, Party, Setup, Subject, Workload};

/// The interpreter and the compilers recurse as deep as the programs that they accept.
const WORKER_STACK_BYTES: usize = 64 << 20;

/// Is told how a campaign goes. `()` ignores it.
pub trait Observer: Sync {
    /// Another batch is done.
    fn progress(&self, _so_far: &Summary) {}

    /// A new finding has been stored in `folder`.
    fn found(&self, _finding: &Finding, _folder: &Path) {}
}

impl Observer for () {}

/// What to test, and for how long.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Campaign {
    /// The compilers under test.
    pub subjects: Vec<Subject>,
    /// What to compare all of them with, instead of each one's default.
    pub baseline: Option<Subject>,
    /// Whether to leave out what the baseline gets wrong as well.
    pub only_new: bool,
    /// The target, and how compilers are run.
    pub setup: Setup,
    /// How many workers to run.
    pub jobs: NonZeroUsize,
    /// When to start no more batches.
    pub time: Option<Duration>,
    /// How many findings end the campaign.
    pub max_findings: Option<NonZeroUsize>,
    /// Where findings are stored.
    pub out: PathBuf,
}

impl Campaign {
    /// A campaign on all cores that ends with its workload.
    pub fn new(subject: Subject, out: impl Into<PathBuf>) -> Self {
        Self {
            subjects: vec![subject],
            baseline: None,
            only_new: false,
            setup: Setup::default(),
            jobs: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            time: None,
            max_findings: None,
            out: out.into(),
        }
    }

    /// Runs the campaign. One that is cancelled still gives its summary.
    pub fn run(&self, workload: &Workload, observer: &dyn Observer) -> Result<Summary, Error> {
        let start = Instant::now();
        let lineup = Lineup::new(&self.subjects, self.baseline.as_ref());
        let mut oracle = Oracle::new(self.setup.clone());
        lineup.builds.iter().try_for_each(|build| {
            oracle.preflight(build, workload.features().has(Feature::Floats))
        })?;
        drop(oracle);
        let state = State {
            summary: Summary { seed: workload.seed(), ..Summary::default() },
            next: 0,
            has_failed: false,
        };
        let run = Run {
            campaign: self,
            workload,
            observer,
            lineup,
            store: Store::create(&self.out)?,
            start,
            state: Mutex::new(state),
        };
        std::thread::scope(|scope| {
            let spawn = |_| {
                std::thread::Builder::new()
                    .stack_size(WORKER_STACK_BYTES)
                    .spawn_scoped(scope, || run.worker())
            };
            let workers: Vec<_> = (0..self.jobs.get()).map(spawn).collect();
            workers.into_iter().try_for_each(|worker| {
                let worker = worker.map_err(|error| {
                    Error::Usage(format!("cannot start {} jobs: {error}", self.jobs))
                })?;
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        let mut summary = std::mem::take(&mut run.state().summary);
        summary.skipped.sort();
        summary.seconds = run.seconds();
        summary.interrupted = self.setup.cancel.is_cancelled();
        Ok(summary)
    }
}

struct State {
    summary: Summary,
    /// The first position that no worker has taken.
    next: u64,
    has_failed: bool,
}

/// What the workers of one campaign share.
struct Run<'a> {
    campaign: &'a Campaign,
    workload: &'a Workload,
    observer: &'a dyn Observer,
    lineup: Lineup,
    store: Store,
    start: Instant,
    state: Mutex<State>,
}

impl Run<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn seconds(&self) -> f64 {
        self.start.elapsed().as_millis() as f64 / 1000.0
    }

    fn worker(&self) -> Result<(), Error> {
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
            let (counts, hits) = batch::run(oracle, &self.lineup, self.workload, positions)?;
            let summary = &mut self.state().summary;
            summary.absorb(counts);
            for hit in
                hits.iter().filter(|hit| hit.wrong == Party::Subject || !self.campaign.only_new)
            {
                if let Some(same) = summary.findings.iter_mut().find(|finding| finding.id == hit.id)
                {
                    same.hits += 1;
                } else if !self.has_found_enough(summary) {
                    let folder = self.store.save(hit)?;
                    self.observer.found(hit, &folder);
                    summary.findings.push(FindingSummary::new(hit, folder, self.seconds()));
                }
            }
            summary.seconds = self.seconds();
            self.observer.progress(summary);
        }
        Ok(())
    }

    fn has_found_enough(&self, summary: &Summary) -> bool {
        self.campaign.max_findings.is_some_and(|most| summary.findings.len() >= most.get())
    }

    fn next_batch(&self) -> Option<Range<u64>> {
        let mut state = self.state();
        let is_time_up =
            self.campaign.time.is_some_and(|time| self.start.elapsed() >= time) && state.next > 0;
        let total = self.workload.size().unwrap_or(u64::MAX);
        if state.has_failed
            || is_time_up
            || self.has_found_enough(&state.summary)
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

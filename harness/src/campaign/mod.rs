//! A campaign: workers take batches of a workload until it ends, the time is up, or enough is found.
//!
//! A program's verdict does not depend on its worker, so the counts are the same for any number of
//! jobs. Only a bug that needs several functions depends on which of them share a batch.

mod batch;
mod builds;
mod entry;
mod excuse;
mod feedback;
mod hits;
mod probe;
mod resume;
mod run;
mod score;
#[cfg(feature = "bench")]
pub mod stages;
mod suspect;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use foldcheck_toolchain::{Setup, Subject};

use self::builds::Builds;
pub(crate) use self::probe::Probe;
use self::run::Run;
pub use self::score::{Effort, Score, score};
use crate::error::Error;
use crate::finding::{Finding, Percent, Summary};
use crate::oracle::Oracle;
use crate::workload::Workload;

/// The interpreter and the compilers recurse as deep as the programs that they accept.
pub const WORKER_STACK_BYTES: usize = 64 << 20;
const MAX_JOBS: usize = 4096;

/// Is told how a campaign goes. `()` ignores it.
pub trait Observer: Sync {
    /// Another batch is done.
    fn progress(&self, _so_far: &Summary) {}

    /// The campaign goes on from where it was stopped, with these counts.
    fn resumed(&self, _so_far: &Summary) {}

    /// Testing is over, and so many hits still wait for triage.
    fn triaging(&self, _hits: u64) {}

    /// A new finding has been stored in `folder`.
    fn found(&self, _finding: &Finding, _folder: &Path) {}
}

impl Observer for () {}

/// What to test, and for how long.
#[derive(Clone, Debug)]
pub struct Campaign {
    /// The compilers under test.
    pub subjects: Vec<Subject>,
    /// What to compare all of them with, instead of each one's default.
    pub baseline: Option<Subject>,
    /// Whether to leave out what the baseline gets wrong as well. It then builds only the hits.
    pub only_new: bool,
    /// The target, and how compilers are run.
    pub setup: Setup,
    /// Whether a file's own ARM triple wins over that target.
    pub follows_triples: bool,
    /// How many of the programs each subject must be compared on.
    pub min_compared: Percent,
    /// How many workers to run.
    pub jobs: NonZeroUsize,
    /// How many programs go into one module, instead of the usual number for the subjects.
    pub batch: Option<NonZeroUsize>,
    /// When to start no more batches.
    pub time: Option<Duration>,
    /// How many findings end the campaign.
    pub max_findings: Option<NonZeroUsize>,
    /// Where findings are stored.
    pub out: PathBuf,
    /// Whether hits are reduced, blamed and counted under their bugs.
    pub reduce: bool,
    /// Whether every hit is, however much of the time that takes.
    pub reduce_all: bool,
    /// Whether to go on from where this same shard was stopped, if `out` has its record.
    pub resume: bool,
    /// Whether to go on even if it had come to its end, which usually leaves nothing to do.
    pub keep_finished: bool,
    /// Folders of findings that are only counted when they are found again.
    pub known: Vec<PathBuf>,
    /// Whether to count the ARM instructions that are executed, which is slower.
    pub profile: bool,
    /// Whether each batch is compiled with options that are drawn for it.
    pub vary_flags: bool,
}

impl Campaign {
    /// A campaign on all cores that ends with its workload.
    pub fn new(subject: Subject, out: impl Into<PathBuf>) -> Self {
        Self {
            subjects: vec![subject],
            baseline: None,
            only_new: false,
            setup: Setup::default(),
            follows_triples: true,
            min_compared: Percent::HALF,
            jobs: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            batch: None,
            time: None,
            max_findings: None,
            out: out.into(),
            reduce: true,
            reduce_all: false,
            resume: false,
            keep_finished: false,
            known: Vec::new(),
            profile: false,
            vary_flags: false,
        }
    }

    /// Runs the campaign. One that is cancelled still gives its summary.
    pub fn run(&self, workload: &Workload, observer: &dyn Observer) -> Result<Summary, Error> {
        if self.jobs.get() > MAX_JOBS {
            return Err(Error::Usage(format!("a campaign has at most {MAX_JOBS} jobs")));
        }
        let (mut oracle, types) = (Oracle::default(), workload.types());
        let builds =
            Builds::new(self, workload, |subject, setup| oracle.preflight(subject, setup, types))?;
        drop(oracle);
        let run = Run::new(self, workload, observer, builds)?;
        let worked = std::thread::scope(|scope| {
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
        });
        worked.inspect_err(|error| run.record_failure(error))?;
        run.finish()
    }
}

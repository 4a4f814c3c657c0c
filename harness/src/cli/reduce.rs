//! `reduce`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use clap::Args;
use foldcheck::{Error, Finding, Reduced, Revisit, Stored, WORKER_STACK_BYTES, describe, title};

use crate::Status;
use crate::revisit::{StoredCommands, read, status};
use crate::terminal::{counted, plain, print};

#[derive(Args)]
pub(crate) struct ReduceArgs {
    /// A finding; or a results folder, for all its untriaged hits
    #[arg(required = true, value_name = "FINDING|DIR")]
    paths: Vec<PathBuf>,
    /// Drop the hits of the findings in this folder, or with `upstream` of LLVM's known bugs (repeatable)
    #[arg(long, value_name = "DIR")]
    known: Vec<PathBuf>,
    /// How many workers [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    stored: StoredCommands,
}

/// What has become of the hits so far.
#[derive(Default)]
struct Tally {
    /// By folder: a line about the bug, and its hits.
    bugs: BTreeMap<PathBuf, (String, u64)>,
    distinct: usize,
    known: usize,
    left: usize,
    has_refused: bool,
}

impl Tally {
    fn add(&mut self, hit: &Stored, reduced: Result<Reduced, Error>) -> Result<(), Error> {
        let reduced = match reduced {
            Err(error @ Error::Untrusted(_)) => {
                self.has_refused = true;
                Reduced::Unchanged(error.to_string())
            }
            reduced => reduced?,
        };
        match reduced {
            Reduced::Known(finding, folder) => {
                self.known += 1;
                self.count(&finding, &folder, "known, ");
            }
            Reduced::Filed(finding, folder) => {
                if !self.bugs.contains_key(&folder) {
                    self.distinct += 1;
                    print(format!("{}\n", describe(&finding, &folder)))?;
                }
                self.count(&finding, &folder, "");
            }
            Reduced::Unchanged(reason) => {
                self.left += 1;
                eprintln!("{}: left as it is: {reason}", hit.folder.display());
            }
        }
        Ok(())
    }

    fn count(&mut self, finding: &Finding, folder: &Path, mark: &str) {
        let line = || (format!("{mark}{}", plain(&title(finding))), 0);
        self.bugs.entry(folder.to_owned()).or_insert_with(line).1 += finding.hits;
    }
}

pub(crate) fn run(args: &ReduceArgs) -> Result<Status, Error> {
    let results = read(&args.paths)?;
    let is_named = |folder: &PathBuf| {
        args.paths
            .iter()
            .any(|path| path == folder || path.is_file() && path.parent() == Some(folder))
    };
    let is_wanted = |stored: &&Stored| !stored.finding.is_triaged() || is_named(&stored.folder);
    let wanted = Vec::from_iter(results.findings.iter().filter(is_wanted));
    let tally = reduce_all(args, &args.stored.revisit()?, &wanted)?;
    for (folder, (line, hits)) in &tally.bugs {
        print(format!("{}: {line}, {}\n", folder.display(), counted(*hits, "hit")))?;
    }
    let Tally { distinct, known, left, has_refused, .. } = tally;
    print(format!("{} reduced, {distinct} distinct, {left} left\n", wanted.len() - left))?;
    let stays_failing = results.has_unstored_hits()
        || results.findings.iter().any(|stored| stored.finding.not_repeatable);
    Ok(status(
        (results.findings.len() > left + known || stays_failing) && !has_refused,
        left > 0 || !results.errors.is_empty(),
    ))
}

fn reduce_all(args: &ReduceArgs, revisit: &Revisit, hits: &[&Stored]) -> Result<Tally, Error> {
    let jobs = args.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (next, mut tally) = (&AtomicUsize::new(0), Tally::default());
    std::thread::scope(|scope| {
        let (sender, outcomes) = mpsc::channel();
        for _ in 0..jobs.min(hits.len()) {
            let (sender, other) = (sender.clone(), revisit.beside());
            let work = move || {
                let mut revisit = other();
                while let Some(&hit) = hits.get(next.fetch_add(1, Ordering::Relaxed))
                    && sender.send((hit, revisit.reduce(hit, &args.known))).is_ok()
                {
                }
            };
            let started = std::thread::Builder::new()
                .stack_size(WORKER_STACK_BYTES)
                .spawn_scoped(scope, work);
            started.map_err(|error| Error::Usage(format!("cannot start {jobs} jobs: {error}")))?;
        }
        drop(sender);
        outcomes.into_iter().try_for_each(|(hit, reduced)| tally.add(hit, reduced))
    })?;
    Ok(tally)
}

//! How soon a campaign finds each planted fault.

use std::ops::RangeInclusive;

use foldcheck_toolchain::{Fault, Setup, Subject};
use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;

use super::{Campaign, Probe};
use crate::error::Error;
use crate::finding::Party;
use crate::workload::Generated;

/// Small, so that little is run past the first hit.
const BATCH: u64 = 8;

/// What it took to find a fault.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Effort {
    /// The programs, the one that shows it included.
    pub programs: u64,
    /// The CPU time of the whole campaign, its baseline included.
    pub cpu_seconds: f64,
}

/// How one fault fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Score {
    /// Its name.
    pub fault: String,
    /// For each seed in turn; `None` where it was not found.
    pub seeds: Vec<Option<Effort>>,
    /// `None` if most seeds missed it.
    pub median: Option<Effort>,
    /// `None` if any seed missed it.
    pub worst: Option<Effort>,
}

fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// Runs default campaigns on a fault, each until its first hit or `max_programs`. A fold's fault
/// runs with that fold alone, and any other with none.
pub fn score(
    fault: Fault,
    seeds: RangeInclusive<u64>,
    max_programs: u64,
    setup: &Setup,
) -> Result<Score, Error> {
    let subject = Subject::planted(fault);
    let mut probe = Probe::new(Campaign { setup: setup.clone(), ..Campaign::new(subject, "") });
    let mut hunt = |seed| {
        let (workload, start) = (Generated::new(seed).into(), cpu_seconds());
        for first in (0..max_programs).step_by(BATCH as usize) {
            let (_, hits) = probe.run(&workload, first..max_programs.min(first + BATCH))?;
            if let Some(hit) = hits.iter().find(|hit| hit.finding.wrong != Party::Baseline) {
                return Ok(Some(Effort {
                    programs: hit.position + 1,
                    cpu_seconds: cpu_seconds() - start,
                }));
            }
        }
        Ok(None)
    };
    let seeds: Vec<Option<Effort>> = seeds.map(&mut hunt).collect::<Result<_, Error>>()?;
    let mut sorted = seeds.clone();
    sorted.sort_by_key(|effort| effort.map_or(u64::MAX, |effort| effort.programs));
    let (median, worst) =
        (sorted.get(sorted.len() / 2).copied().flatten(), sorted.last().copied().flatten());
    Ok(Score { fault: fault.to_string(), seeds, median, worst })
}

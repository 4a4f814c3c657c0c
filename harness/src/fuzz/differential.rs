//! The bytes as a program, built with and without folds.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use foldcheck_toolchain::{Subject, join};

use super::FuzzError;
use crate::campaign::{Campaign, Observer, Probe};
use crate::error::Error;
use crate::finding::Finding;
use crate::report::describe;
use crate::workload::{Generated, Workload};

/// A target that can compare none of so many inputs is broken.
const MAX_IDLE_INPUTS: u32 = 1000;

/// Tests one program at a time, and stores a minimized finding for one that is miscompiled.
pub struct Differential {
    probe: Probe,
    /// How many inputs it has had, for as long as none was compared.
    idle_inputs: Option<u32>,
}

/// Keeps what a terminal would show of each finding.
#[derive(Default)]
struct Account(Mutex<String>);

impl Observer for Account {
    fn found(&self, finding: &Finding, folder: &Path) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) +=
            &describe(finding, folder).to_string();
    }
}

impl Differential {
    /// Compares a subject with its default baseline, and stores findings in `out`.
    pub fn new(subject: Subject, out: impl Into<PathBuf>) -> Self {
        let mut campaign = Campaign::new(subject, out);
        (campaign.jobs, campaign.reduce_all) = (NonZeroUsize::MIN, true);
        Self { probe: Probe::new(campaign), idle_inputs: Some(0) }
    }

    /// For a target, which has no arguments: `FOLDCHECK_FAULT` lists the faults to plant in the
    /// built-in compiler of `spec`, and `FOLDCHECK_OUT` replaces `results/latest`.
    ///
    /// It removes the panic hook, with which libFuzzer would abort before a panic of the compiler
    /// has become a finding.
    pub fn from_environment(spec: &str) -> Result<Self, Error> {
        drop(std::panic::take_hook());
        let faults = std::env::var("FOLDCHECK_FAULT").unwrap_or_default();
        let faults = faults.split([',', ' ']).filter(|name| !name.is_empty());
        let words = faults.flat_map(|name| ["--fault".to_owned(), name.to_owned()]);
        let spec = format!("{spec} {}", join(&words.collect::<Vec<_>>()));
        let out = std::env::var_os("FOLDCHECK_OUT").filter(|path| !path.is_empty());
        Ok(Self::new(Subject::new(&spec)?, out.unwrap_or_else(|| "results/latest".into())))
    }

    /// Tests the program of these bytes, and says whether anything of it could be compared.
    pub fn test(&mut self, bytes: &[u8]) -> Result<bool, FuzzError> {
        let workload = Workload::from(Generated::of_bytes([("a fuzz input".into(), bytes.into())]));
        let (counts, hits) = self.probe.run(&workload, 0..1)?;
        if hits.is_empty() {
            let is_compared = counts.programs > 0;
            self.idle_inputs = self.idle_inputs.filter(|_| !is_compared).map(|count| count + 1);
            if self.idle_inputs >= Some(MAX_IDLE_INPUTS) {
                let problem = format!("none of {MAX_IDLE_INPUTS} inputs could be compared");
                return Err(Error::Usage(problem).into());
            }
            return Ok(is_compared);
        }
        let account = Account::default();
        self.probe.campaign.run(&workload, &account)?;
        Err(FuzzError::Bug(account.0.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }
}

/// For `fuzz_mutator!`: changes the first `size` bytes by whole statements, and gives their new
/// number. One time in three it leaves the change to the fuzzer's `own` mutator.
pub fn mutate(
    bytes: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
    own: fn(&mut [u8], usize, usize) -> usize,
) -> usize {
    if seed.is_multiple_of(3) {
        return own(bytes, size, max_size);
    }
    let mutant = foldcheck_gen::mutate(&bytes[..size], seed.into());
    let size = mutant.len().min(max_size).min(bytes.len());
    bytes[..size].copy_from_slice(&mutant[..size]);
    size
}

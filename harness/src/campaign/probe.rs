//! Batches without a campaign around them, for `score` and the fuzz targets.

use std::ops::Range;

use super::batch::{self, Hit};
use super::{Builds, Campaign};
use crate::error::Error;
use crate::finding::Summary;
use crate::oracle::{Build, Oracle};
use crate::workload::Workload;

/// Runs a campaign's batches on the calling thread, and stores nothing.
pub(crate) struct Probe {
    pub(crate) campaign: Campaign,
    oracle: Oracle,
    /// Set up for the first batch.
    builds: Option<Builds>,
}

impl Probe {
    pub(crate) fn new(campaign: Campaign) -> Self {
        Self { campaign, oracle: Oracle::default(), builds: None }
    }

    /// The workload is a generated one.
    pub(crate) fn run(
        &mut self,
        workload: &Workload,
        positions: Range<u64>,
    ) -> Result<(Summary, Vec<Hit>), Error> {
        let builds = match &mut self.builds {
            Some(builds) => builds,
            none => none.insert(Builds::new(&self.campaign, workload, Build::new)?),
        };
        batch::run(&mut self.oracle, &self.campaign, builds, workload, positions)
    }
}

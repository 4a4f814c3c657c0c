//! Batches without a campaign around them, for `score` and the fuzz targets.

use std::ops::Range;

use super::batch::{self, Hit};
use super::{Builds, Campaign};
use crate::error::Error;
use crate::finding::Summary;
use crate::oracle::Oracle;
use crate::workload::Workload;

/// Runs a campaign's batches on the calling thread, and stores nothing.
pub(crate) struct Probe {
    oracle: Oracle,
    pub(super) builds: Builds,
}

impl Probe {
    pub(crate) fn new(campaign: &Campaign) -> Self {
        Self { oracle: Oracle::new(campaign.setup.clone()), builds: Builds::new(campaign) }
    }

    pub(crate) fn run(
        &mut self,
        workload: &Workload,
        positions: Range<u64>,
    ) -> Result<(Summary, Vec<Hit>), Error> {
        batch::run(&mut self.oracle, &self.builds, workload, positions)
    }
}

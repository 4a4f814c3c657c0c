//! Batches without a campaign around them, for `score` and the fuzz targets.

use std::ops::Range;

use super::batch::{self, Hit};
use super::{Lineup, Summary};
use crate::oracle::Oracle;
use crate::{Campaign, Error, Workload};

/// Runs a campaign's batches on the calling thread, and stores nothing.
pub(crate) struct Probe {
    oracle: Oracle,
    pub(super) lineup: Lineup,
}

impl Probe {
    pub(crate) fn new(campaign: &Campaign) -> Self {
        Self { oracle: Oracle::new(campaign.setup.clone()), lineup: Lineup::new(campaign) }
    }

    pub(crate) fn run(
        &mut self,
        workload: &Workload,
        positions: Range<u64>,
    ) -> Result<(Summary, Vec<Hit>), Error> {
        batch::run(&mut self.oracle, &self.lineup, workload, positions)
    }
}

//! What a shard writes into its record, so that the same command can take it up again.

use serde::{Deserialize, Serialize};

use super::Campaign;
use super::lineup::Lineup;
use super::queue::Queue;
use crate::store::id_of;
use crate::{Results, RunRecord, Workload};

/// Which shard a run is, and how far it has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The same for all the shards of one command, and for no other.
    pub campaign: String,
    /// The I of `--shard I/N`.
    pub index: u64,
    /// Its N.
    pub count: u64,
    /// Changes when a compiler is rebuilt.
    builds: String,
    pub(super) queue: Queue,
    pub(super) waiting: Vec<WaitingHit>,
}

/// An untriaged hit in the store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct WaitingHit {
    pub(super) id: String,
    pub(super) build: usize,
    pub(super) hits: u64,
    pub(super) first_seen: f64,
}

impl Checkpoint {
    /// That of a shard which has not begun; `None` if the campaign is not one to resume.
    pub(super) fn new(campaign: &Campaign, lineup: &Lineup, workload: &Workload) -> Option<Self> {
        let Workload::Generated(generated) = workload else { return None };
        campaign.resume.then(|| {
            let Campaign { setup, only_new, .. } = campaign;
            let specs: Vec<String> = lineup.builds.iter().map(ToString::to_string).collect();
            let stamps: Vec<_> = lineup.builds.iter().map(|build| build.stamps()).collect();
            let settings = format!("{specs:?} {} {:?} {only_new}", setup.target, setup.dialect);
            let (index, count) = generated.shard.numbers();
            Self {
                campaign: id_of(&[&settings, &generated.fingerprint(setup.target)]),
                index,
                count,
                builds: id_of(&[&format_args!("{stamps:?}")]),
                queue: Queue::default(),
                waiting: Vec::new(),
            }
        })
    }

    /// The last run of this same shard in the campaign's folder, if it was stopped.
    pub(super) fn stopped_run(&self, campaign: &Campaign) -> Option<RunRecord> {
        let is_same = |other: &Self| {
            (&other.campaign, other.index, &other.builds)
                == (&self.campaign, self.index, &self.builds)
        };
        let mut runs = Results::read_runs(&campaign.out).into_iter();
        runs.rfind(|run| run.shard.as_ref().is_some_and(is_same) && !run.is_complete())
    }
}

//! What a shard writes into its record, so that the same command can take it up again.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Campaign;
use super::lineup::Lineup;
use super::queue::Queue;
use crate::store::id_of;
use crate::{Results, RunRecord, Shard, Workload};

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
    /// Stands for the results folder.
    place: String,
    /// When it first began, which orders the runs of one shard.
    began: SystemTime,
    /// Changes when a compiler is rebuilt, or other findings are known.
    circumstances: String,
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
    pub(super) fn new(
        campaign: &Campaign,
        lineup: &Lineup,
        workload: &Workload,
        known: &[String],
    ) -> Option<Self> {
        let Workload::Generated(generated) = workload else { return None };
        campaign.resume.then(|| {
            let Campaign { setup, only_new, .. } = campaign;
            let specs: Vec<String> = lineup.builds.iter().map(ToString::to_string).collect();
            let stamps: Vec<_> = lineup.builds.iter().map(|build| build.stamps()).collect();
            let settings = format!("{specs:?} {} {:?} {only_new}", setup.target, setup.dialect);
            let Shard { index, count } = generated.shard;
            Self {
                campaign: id_of(&[&settings, &generated.fingerprint(setup.target)]),
                index,
                count,
                place: id_of(&[&std::path::absolute(&campaign.out).unwrap_or_default().display()]),
                began: SystemTime::now(),
                circumstances: id_of(&[&format_args!("{stamps:?} {known:?}")]),
                queue: Queue::default(),
                waiting: Vec::new(),
            }
        })
    }

    fn is_same_shard(&self, other: &Self) -> bool {
        (&self.campaign, self.index) == (&other.campaign, other.index)
    }

    /// Whether this is a later run of the same shard, into the same folder.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        self.is_same_shard(other) && self.place == other.place && self.began > other.began
    }

    /// The last run of this same shard in the campaign's folder, if it was stopped and can go on.
    pub(super) fn stopped_run(&self, campaign: &Campaign) -> Option<RunRecord> {
        let runs = Results::read_runs(&campaign.out).into_iter();
        let own = runs.filter_map(|run| {
            Some((run.shard.clone().filter(|shard| shard.is_same_shard(self))?, run))
        });
        let (shard, run) = own.max_by_key(|(shard, _)| shard.began)?;
        let may_go_on = campaign.keep_finished || !run.is_complete();
        (may_go_on && shard.circumstances == self.circumstances).then_some(run)
    }
}

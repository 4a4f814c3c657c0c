//! What a shard writes into its record, so that the same command can take it up again.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Queue;

/// Which shard a run is, and how far it has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    /// The same for all the shards of one command, and for no other.
    pub(crate) campaign: String,
    /// The I of `--shard I/N`.
    pub(crate) index: u64,
    /// Its N.
    pub(crate) count: u64,
    /// Stands for the results folder.
    pub(crate) place: String,
    /// When it first began, which orders the runs of one shard.
    pub(crate) began: SystemTime,
    /// Changes when a compiler is rebuilt, or other findings are known.
    pub(crate) circumstances: String,
    pub(crate) queue: Queue,
    pub(crate) waiting: Vec<WaitingHit>,
}

/// An untriaged hit in the store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WaitingHit {
    pub(crate) id: String,
    pub(crate) build: usize,
    pub(crate) hits: u64,
    pub(crate) first_seen: f64,
}

impl Checkpoint {
    pub(crate) fn is_same_shard(&self, other: &Self) -> bool {
        (&self.campaign, self.index) == (&other.campaign, other.index)
    }

    /// Whether this is a later run of the same shard, into the same folder.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        self.is_same_shard(other) && self.place == other.place && self.began > other.began
    }
}

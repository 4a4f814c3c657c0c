//! Tells whether a shard is one that was stopped, and can go on.

use std::time::SystemTime;

use super::Campaign;
use super::builds::Builds;
use crate::finding::{Checkpoint, Queue, Results, RunRecord, id_of};
use crate::workload::{Shard, Workload};

/// The checkpoint of a shard that has not begun; `None` if the campaign is not one to resume.
pub(super) fn first_checkpoint(
    campaign: &Campaign,
    builds: &Builds,
    workload: &Workload,
    known: &[String],
) -> Option<Checkpoint> {
    let Workload::Generated(generated) = workload else { return None };
    campaign.resume.then(|| {
        let Campaign { setup, only_new, .. } = campaign;
        let specs: Vec<String> = builds.all.iter().map(ToString::to_string).collect();
        let stamps: Vec<_> = builds.all.iter().map(|build| build.stamps()).collect();
        let settings = format!("{specs:?} {} {:?} {only_new}", setup.target, setup.dialect);
        let Shard { index, count } = generated.shard;
        Checkpoint {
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

/// The last run of the same shard in the campaign's folder, if it was stopped and can go on.
pub(super) fn stopped_run(fresh: &Checkpoint, campaign: &Campaign) -> Option<RunRecord> {
    let runs = Results::read_runs(&campaign.out).into_iter();
    let own = runs.filter_map(|run| {
        Some((run.shard.clone().filter(|shard| shard.is_same_shard(fresh))?, run))
    });
    let (shard, run) = own.max_by_key(|(shard, _)| shard.began)?;
    let may_go_on = campaign.keep_finished || !run.is_complete();
    (may_go_on && shard.circumstances == fresh.circumstances).then_some(run)
}

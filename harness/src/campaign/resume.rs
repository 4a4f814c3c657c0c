//! Tells whether a shard is one that was stopped, and can go on.

use std::path::PathBuf;
use std::time::SystemTime;

use super::Campaign;
use super::builds::Builds;
use crate::error::Error;
use crate::finding::{Checkpoint, Queue, Results, RunRecord, id_of};
use crate::store::Store;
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
        let stamps: Vec<_> = builds.all.iter().map(|build| build.subject.stamps()).collect();
        let mut settings = format!("{specs:?} {} {:?} {only_new}", setup.target, setup.dialect);
        settings.extend(campaign.vary_flags.then_some(" varied"));
        settings.extend(workload.growth().iter().flat_map(|it| &it.aim).map(|it| format!(" {it}")));
        let changed = |path: &PathBuf| path.metadata().and_then(|it| it.modified()).ok();
        let runtime = Vec::from_iter(setup.runtime.iter().map(|path| (path, changed(path))));
        let Shard { index, count } = generated.shard;
        Checkpoint {
            campaign: id_of(&[&settings, &generated.fingerprint(setup.target)]),
            index,
            count,
            place: id_of(&[&std::path::absolute(&campaign.out).unwrap_or_default().display()]),
            began: SystemTime::now(),
            circumstances: id_of(&[&format_args!("{stamps:?} {runtime:?} {known:?}")]),
            queue: Queue::default(),
            waiting: Vec::new(),
        }
    })
}

/// The last run of the same shard in the campaign's folder, if it was stopped and can go on.
///
/// If there is one that cannot, the shard starts afresh and will meet its hits again. So they are
/// taken out of the findings' counts.
pub(super) fn stopped_run(
    fresh: &Checkpoint,
    campaign: &Campaign,
    store: &Store,
) -> Result<Option<RunRecord>, Error> {
    let results = Results::read_runs(&campaign.out);
    let own = results.runs.iter().filter_map(|run| {
        Some((run.shard.as_ref().filter(|shard| shard.is_same_shard(fresh))?, run))
    });
    let Some((shard, run)) = own.max_by_key(|(shard, _)| shard.began) else { return Ok(None) };
    if (campaign.keep_finished || !run.is_complete()) && shard.circumstances == fresh.circumstances
    {
        return Ok(Some(run.clone()));
    }
    let triaged = run
        .summary
        .findings
        .iter()
        .filter(|line| line.is_triaged())
        .map(|line| (&line.id, line.hits));
    for (id, hits) in triaged.chain(shard.waiting.iter().map(|hit| (&hit.id, hit.hits))) {
        let current = if store.get(id).is_ok() { Some(id) } else { results.current_id(id) };
        current.map_or(Ok(()), |id| store.uncount(id, hits))?;
    }
    Ok(None)
}

//! The builds of a campaign. A baseline that several subjects share is built once.

use foldcheck_toolchain::Subject;

use super::Campaign;

/// A small batch stays in the processor's cache; see docs/performance.md.
const IN_PROCESS_BATCH: u64 = 16;
/// A large one spreads the cost of starting a compiler over many programs.
const EXTERNAL_BATCH: u64 = 200;

/// A subject and its baseline, as indices of builds.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) subject: usize,
    baseline: Option<usize>,
}

pub(super) struct Builds {
    pub(super) all: Vec<Subject>,
    pub(super) pairs: Vec<Pair>,
    /// Whether the instructions that the subjects' code executes are counted.
    pub(super) is_profiled: bool,
    /// Whether what a baseline gets wrong as well is left out.
    pub(super) wants_only_new: bool,
    /// How many programs go into one module.
    pub(super) batch_size: u64,
}

impl Builds {
    pub(super) fn new(campaign: &Campaign) -> Self {
        let Campaign { subjects, baseline, .. } = campaign;
        let mut builds: Vec<Subject> = Vec::new();
        let mut index_of = |build: Subject| {
            builds.iter().position(|known| *known == build).unwrap_or_else(|| {
                builds.push(build);
                builds.len() - 1
            })
        };
        let indices: Vec<usize> = subjects.iter().cloned().map(&mut index_of).collect();
        let pair = |(subject, index): (&Subject, usize)| {
            let baseline =
                baseline.clone().or_else(|| subject.default_baseline()).map(&mut index_of);
            Pair { subject: index, baseline: baseline.filter(|&baseline| baseline != index) }
        };
        let pairs = subjects.iter().zip(indices).map(pair).collect();
        let is_in_process = builds.iter().all(|build| build.is_in_process());
        let usual = if is_in_process { IN_PROCESS_BATCH } else { EXTERNAL_BATCH };
        let batch_size = campaign.batch.map_or(usual, |size| size.get() as u64);
        Self {
            batch_size,
            all: builds,
            pairs,
            is_profiled: campaign.profile,
            wants_only_new: campaign.only_new,
        }
    }

    pub(super) fn is_subject(&self, build: usize) -> bool {
        self.pairs.iter().any(|pair| pair.subject == build)
    }

    /// The builds to report for one program, each with the one it is compared with. A baseline is
    /// reported only beside a subject that is right, since otherwise they likely share the bug.
    pub(super) fn suspects(&self, is_wrong: impl Fn(usize) -> bool) -> Vec<(usize, Option<usize>)> {
        let blamed = self.pairs.iter().filter_map(|pair| match pair.baseline {
            _ if is_wrong(pair.subject) => Some((pair.subject, pair.baseline)),
            Some(baseline) if is_wrong(baseline) => Some((baseline, Some(pair.subject))),
            _ => None,
        });
        let mut suspects: Vec<_> = blamed.collect();
        suspects.sort_by_key(|(build, _)| *build);
        suspects.dedup_by_key(|(build, _)| *build);
        suspects
    }
}

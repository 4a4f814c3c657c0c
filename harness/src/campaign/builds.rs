//! The builds of a campaign. A baseline that several subjects share is built once.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldcheck_arch::{Engine, Target};
use foldcheck_emu::{CHECKS_OFF_IN_QEMU, engine_for};
use foldcheck_ir::Module;
use foldcheck_toolchain::{InputLanguage, Setup, Subject, Variations, byte_order, reference_clang};

use super::Campaign;
use crate::error::Error;
use crate::finding::Comparison;
use crate::oracle::{Build, ReferenceBuild};
use crate::workload::{FileTarget, Takers, Workload};

/// A small batch stays in the processor's cache; see docs/performance.md.
const IN_PROCESS_BATCH: u64 = 16;
/// A large one spreads the cost of starting a compiler over many programs.
const EXTERNAL_BATCH: u64 = 200;

/// A subject and its baseline, as indices of builds.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) subject: usize,
    pub(super) baseline: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Builds {
    /// Each subject and baseline, once for each target.
    pub(super) all: Vec<Build>,
    pairs: Vec<Pair>,
    /// By triple.
    takers: Vec<(&'static str, Takers)>,
    default_target: Target,
    /// Why the triples of the user's files do not count, if they do not.
    ignores_triples: Option<&'static str>,
    /// How many programs go into one module.
    pub(super) batch_size: u64,
}

impl Builds {
    /// `set_up` makes a build of a subject for a target.
    pub(super) fn new(
        campaign: &Campaign,
        workload: &Workload,
        mut set_up: impl FnMut(&Subject, &Setup) -> Result<Build, Error>,
    ) -> Result<Self, Error> {
        let Campaign { subjects, baseline, .. } = campaign;
        let named = || subjects.iter().chain(baseline);
        let usual = if named().all(|subject| subject.is_in_process()) {
            IN_PROCESS_BATCH
        } else {
            EXTERNAL_BATCH
        };
        let ignores_triples = match campaign.follows_triples {
            false => Some("--target is given"),
            true => named()
                .find_map(|subject| subject.only_target())
                .map(|_| "the built-in compiler has one target"),
        };
        let mut builds = Self {
            all: Vec::new(),
            pairs: Vec::new(),
            takers: Vec::new(),
            default_target: campaign.setup.target,
            ignores_triples,
            batch_size: campaign.batch.map_or(usual, |size| size.get() as u64),
        };
        let mut targets = Vec::new();
        for target in workload.file_targets().filter_map(|file| builds.target(file).ok()) {
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        for target in targets {
            let target = Target { engine: campaign.setup.target.engine, ..target };
            let (setup, first) = (Setup { target, ..campaign.setup.clone() }, builds.all.len());
            let mut index_of = |subject: &Subject| -> Result<usize, Error> {
                if let Some(index) =
                    builds.all[first..].iter().position(|build| build.subject == *subject)
                {
                    return Ok(first + index);
                }
                builds.all.push(set_up(subject, &setup)?);
                Ok(builds.all.len() - 1)
            };
            let indices: Vec<usize> =
                subjects.iter().map(&mut index_of).collect::<Result<_, _>>()?;
            let mut pairs = Vec::new();
            for (subject, index) in subjects.iter().zip(indices) {
                let baseline = baseline.clone().or_else(|| subject.default_baseline());
                let baseline = baseline.as_ref().map(&mut index_of).transpose()?;
                if pairs.iter().all(|pair: &Pair| pair.subject != index) {
                    pairs.push(Pair {
                        subject: index,
                        baseline: baseline.filter(|&other| other != index),
                    });
                }
            }
            let mut takers = Takers::of(&builds.all[first..]);
            if let Some(pair) = pairs.first() {
                let mut build = builds.all[pair.baseline.unwrap_or(pair.subject)].clone();
                if workload.has_c_files() {
                    // The intrinsics are those of clang's IR.
                    let setup = Setup { language: InputLanguage::Ir, ..build.setup };
                    build = Build::new(&reference_clang(setup.target)?, &setup)?;
                }
                takers.reference = Some(Arc::new(ReferenceBuild::new(build)));
            }
            builds.takers.push((target.triple, takers));
            builds.pairs.extend(pairs);
        }
        for Pair { subject, baseline } in builds.pairs.clone() {
            if let Some(baseline) = baseline.filter(|&baseline| !builds.is_subject(baseline)) {
                let subject = builds.all[subject].clone();
                builds.all[baseline].allow_as(&subject);
            }
        }
        let is_fixed = |pair: &&Pair| {
            let Build { subject, setup, .. } = &builds.all[pair.subject];
            subject.variations(setup.target).is_empty()
        };
        if let Some(pair) = builds.pairs.iter().find(is_fixed).filter(|_| campaign.vary_flags) {
            let problem = "has no options that --vary-flags knows; llc, clang and GCC have";
            return Err(Error::subject(&builds.all[pair.subject], problem));
        }
        Ok(builds)
    }

    /// These builds, of which those that the user has named get options drawn from `seed`. `None` if
    /// one refuses them: its release may lack an option, or its own flags may forbid one.
    pub(super) fn varied(&self, campaign: &Campaign, seed: u64) -> Result<Option<Self>, Error> {
        let mut varied = self.clone();
        for build in &mut varied.all {
            if !campaign.subjects.iter().chain(&campaign.baseline).any(|it| *it == build.subject) {
                continue;
            }
            let flags = build.subject.variations(build.setup.target).draw(seed);
            *build = match build.with_drawn_flags(&build.to_string(), &flags) {
                Err(Error::Subject { .. }) => return Ok(None),
                other => other?,
            };
            let empty = Module { byte_order: byte_order(build.setup.target), ..Module::default() };
            if build.compile(&empty, build.setup.target)?.is_err_and(|it| it.is_refusal()) {
                return Ok(None);
            }
        }
        for (triple, takers) in &mut varied.takers {
            let reference = takers.reference.take();
            *takers = Takers::of(varied.all.iter().filter(|it| it.setup.target.triple == *triple));
            takers.reference = reference;
        }
        Ok(Some(varied))
    }

    /// What a file is compiled for, or why it cannot be tested.
    pub(super) fn target(&self, file: &FileTarget) -> Result<Target, String> {
        file.choose(self.default_target, self.ignores_triples.is_none())
    }

    /// The subjects and baselines for a target.
    pub(super) fn pairs(&self, target: Target) -> impl Iterator<Item = Pair> + Clone {
        self.pairs
            .iter()
            .copied()
            .filter(move |pair| self.all[pair.subject].setup.target.triple == target.triple)
    }

    /// Who the programs for this target are made for.
    pub(super) fn takers(&self, target: Target) -> &Takers {
        self.takers
            .iter()
            .find(|(triple, _)| *triple == target.triple)
            .map_or(Takers::ANY, |(_, it)| it)
    }

    pub(super) fn is_subject(&self, build: usize) -> bool {
        self.pairs.iter().any(|pair| pair.subject == build)
    }

    /// The build of this SPEC for the same target as `beside`, if it is one of these with or without drawn options.
    pub(super) fn find(&self, spec: &str, beside: &Build) -> Result<Option<Cow<'_, Build>>, Error> {
        let all =
            || self.all.iter().filter(|it| it.setup.target.triple == beside.setup.target.triple);
        if let Some(build) = all().find(|build| build.to_string() == spec) {
            return Ok(Some(Cow::Borrowed(build)));
        }
        let varied = all().find_map(|build| {
            let flags =
                spec.strip_prefix(&format!("{build} ")).filter(|it| Variations::could_give(it))?;
            Some(build.with_drawn_flags(&build.to_string(), &[flags.to_owned()]).map(Cow::Owned))
        });
        varied.transpose()
    }

    /// What is compared with what.
    pub(super) fn comparisons(&self) -> Vec<Comparison> {
        let comparison = |pair: &Pair| {
            let build = &self.all[pair.subject];
            Comparison {
                subject: build.to_string(),
                baseline: pair.baseline.map(|baseline| self.all[baseline].to_string()),
                target: build.setup.target.to_string(),
                cpu: build.setup.target.processor(),
            }
        };
        self.pairs.iter().map(comparison).collect()
    }

    /// A sentence for each triple of the user's files that is not the one tested, and for each
    /// flag that does not reach the code.
    pub(super) fn notes(&self, campaign: &Campaign, workload: &Workload) -> BTreeSet<String> {
        let note = |file: &FileTarget| {
            let (triple, why) = match file {
                FileTarget::Unstated => return None,
                FileTarget::Known(target, triple) => match self
                    .ignores_triples
                    .filter(|_| target.triple != self.default_target.triple)
                {
                    Some(why) => (&**triple, why),
                    None if is_same_system(triple, target.triple) => return None,
                    None => (&**triple, "that is the target of their architecture and float ABI"),
                },
                FileTarget::Unknown(triple) => (&**triple, self.ignores_triples?),
                FileTarget::Foreign(triple) => (&**triple, "that is not 32-bit ARM"),
            };
            Some(format!(
                "files for `{}` are tested for {}, since {why}",
                triple.escape_debug(),
                self.target(file).ok()?
            ))
        };
        let incomplete = self.all.iter().filter(|build| !build.left_out.is_empty()).map(|build| {
            format!(
                "`{build}` would also give a C function {}, which is not tested",
                build.left_out.join(", ")
            )
        });
        let narrow = self.all.iter().filter(|build| build.lacks_extensions).map(|build| {
            format!(
                "no program has extensions, since `{build}` fails on atomics, `i128` or `byval`"
            )
        });
        let alone = self.pairs.iter().filter(|pair| campaign.only_new && pair.baseline.is_none());
        let alone = alone.map(|pair| {
            format!(
                "--only-new leaves nothing out for `{}`, which has no other build as its baseline",
                self.all[pair.subject]
            )
        });
        let in_qemu =
            self.all.iter().any(|build| engine_for(build.setup.target) == Ok(Engine::Qemu));
        let selected = workload.is_selected_by_name().then(|| {
            "only the named functions, and those that they call, were compiled".to_owned()
        });
        workload
            .file_targets()
            .filter_map(note)
            .chain(incomplete)
            .chain(narrow)
            .chain(alone)
            .chain(in_qemu.then(qemu_note))
            .chain(selected)
            .collect()
    }
}

pub(super) fn qemu_note() -> String {
    format!(
        "the code runs in QEMU, which checks bounds and alignment on fewer inputs, and does not check {CHECKS_OFF_IN_QEMU}"
    )
}

/// Whether two triples agree in the operating system and the C library.
fn is_same_system(one: &str, other: &str) -> bool {
    ["linux", "musl"].iter().all(|part| one.contains(part) == other.contains(part))
}

/// The builds to report for one program, each with the one it is compared with. A baseline is
/// reported only beside a subject that is right, since otherwise they likely share the bug.
pub(super) fn suspects(
    pairs: &[Pair],
    is_wrong: impl Fn(usize) -> bool,
) -> Vec<(usize, Option<usize>)> {
    let blamed = pairs.iter().filter_map(|pair| match pair.baseline {
        _ if is_wrong(pair.subject) => Some((pair.subject, pair.baseline)),
        Some(baseline) if is_wrong(baseline) => Some((baseline, Some(pair.subject))),
        _ => None,
    });
    let mut suspects: Vec<_> = blamed.collect();
    suspects.sort_by_key(|(build, _)| *build);
    suspects.dedup_by_key(|(build, _)| *build);
    suspects
}

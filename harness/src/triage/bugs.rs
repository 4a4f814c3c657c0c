//! The bugs that a hit may be a repeat of, and the search among them.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use foldcheck_ir::Dialect;
use foldcheck_toolchain::{Judgement, Setup, Subject, distinctive_crash_message};

use super::diagnose::{diagnose, outline};
use super::{OpcodeSet, answers, hang, releases};
use crate::error::Error;
use crate::finding::{Finding, Kind, Proof, Signature, Stored, Traits};
use crate::oracle::{Build, Oracle, SymptomClass, Test, Verdict};
use crate::store::Trust;

/// What meeting a bug again means for a run. The first that fits a hit counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    /// It is only counted.
    Known,
    /// It is in the results folder, and fails the run.
    Found,
    /// The binary carries it. It lends a new finding its id, title and link.
    Upstream,
}

/// A triaged finding.
pub(super) struct Bug {
    pub(super) finding: Finding,
    pub(super) folder: PathBuf,
    pub(super) standing: Standing,
    pub(super) opcodes: OpcodeSet,
    /// How often this process has met it, at least once.
    pub(super) weight: AtomicU64,
    stored_traits: Traits,
    /// Those by today's method, if its signature is older and has been computed again.
    new_traits: OnceLock<Option<Traits>>,
}

impl Bug {
    pub(super) fn new(Stored { finding, folder, .. }: Stored, standing: Standing) -> Arc<Self> {
        Arc::new(Self {
            opcodes: OpcodeSet::of(&finding),
            stored_traits: Traits::of(&finding),
            new_traits: OnceLock::new(),
            weight: 1.into(),
            finding,
            folder,
            standing,
        })
    }

    fn traits(&self) -> &Traits {
        self.new_traits.get().and_then(Option::as_ref).unwrap_or(&self.stored_traits)
    }

    pub(super) fn meet(&self) {
        self.weight.fetch_add(1, Ordering::Relaxed);
    }

    /// Computes an old signature again, if the finding's compiler is here and may be run.
    fn renew(&self, oracle: &mut Oracle, setup: &Setup) -> Result<(), Error> {
        let finding = &self.finding;
        if finding.signature().is_some_and(Signature::is_current) || self.new_traits.get().is_some()
        {
            return Ok(());
        }
        let mut renewed = || {
            Trust::Familiar.check(finding)?;
            let setup = finding.setup(&Setup { dialect: Dialect::LATEST, ..setup.clone() });
            let build = Build::new(&Subject::new(&finding.subject)?, &setup)?;
            let Some(test) = self.failing_test(oracle, &build)? else { return Ok(None) };
            let releases = finding.triage.iter().flat_map(|it| it.releases.clone()).collect();
            diagnose(oracle, &build, finding.clone(), releases, &test.0).map(Some)
        };
        let renewed = match renewed() {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            other => other.ok().flatten(),
        };
        self.new_traits.set(renewed.as_ref().map(Traits::of)).ok();
        Ok(())
    }

    /// Its reproducer and the verdict on it, if a build fails on it as stored.
    fn failing_test(
        &self,
        oracle: &mut Oracle,
        build: &Build,
    ) -> Result<Option<(Test, Verdict)>, Error> {
        let example = self.finding.reproducer();
        let Ok(test) = Test::of(example) else { return Ok(None) };
        let verdict = oracle.judge_alone(build, &test)?;
        let fails = SymptomClass::of(&example.symptom).judgement(&verdict) == Judgement::Wrong;
        Ok(fails.then_some((test, verdict)))
    }

    /// Where the cause is unknown, a SPEC's name proves nothing: it may have been rebuilt with
    /// another bug. So the build must still get this bug's reproducer wrong, and with the same values.
    fn may_be_in(&self, oracle: &mut Oracle, build: &Build, hit: &Finding) -> Result<bool, Error> {
        let own = &self.finding;
        let flags =
            |finding: &Finding| finding.subject.split_once(' ').map(|(_, it)| it.to_owned());
        let is_same_build = (flags(own), own.target) == (flags(hit), hit.target)
            && own.evidence.versions == build.subject.versions();
        let traits = self.traits();
        if own.has_no_code() || traits.has_cause() || !(is_same_build || traits.is_opaque()) {
            return Ok(true);
        }
        let stored = &own.reproducer().symptom;
        let has_value = SymptomClass::of(stored) == SymptomClass::Miscompile
            && stored.rule.is_none()
            && own.target == hit.target;
        let Some((test, verdict)) = self.failing_test(oracle, build)? else { return Ok(false) };
        if !has_value {
            return Ok(true);
        }
        let answers = own.signature().and_then(|signature| signature.answers.as_ref());
        Ok(verdict.symptom().is_some_and(|symptom| symptom.actual == stored.actual)
            && (answers.is_none() || answers::digest(oracle, build, &test)?.as_ref() == answers))
    }
}

/// Sorted by standing.
pub(super) struct Bugs(pub(super) Vec<Arc<Bug>>);

impl Bugs {
    /// Those under which a repeat can be counted without a reproducer of its own.
    fn counted(&self) -> impl Iterator<Item = &Arc<Bug>> {
        self.0.iter().filter(|bug| bug.standing != Standing::Upstream)
    }

    /// The bug of a hit that is not reduced, if a proof, a crash's message or a quick test tells it.
    pub(super) fn recognize(
        &self,
        oracle: &mut Oracle,
        build: &Build,
        hit: &Finding,
        test: &Test,
        proof: Option<Proof>,
    ) -> Result<Option<Arc<Bug>>, Error> {
        let symptom = &hit.reproducer().symptom;
        if hit.is_triaged() {
            return Ok(None);
        } else if proof.is_some() {
            return Ok(self.counted().find(|bug| bug.traits().proof == proof).cloned());
        } else if !hit.has_no_code() {
            return Ok(None);
        }
        let traits = Traits::of(&outline(hit.clone(), Vec::new()));
        let alike = Vec::from_iter(self.counted().filter(|bug| bug.traits().stops_alike(&traits)));
        if hit.kind == Kind::CompilerTimeout {
            for bug in alike {
                if bug.finding.original.program == hit.original.program
                    || hang::is_repeat(oracle, build, test, &bug.finding)?
                {
                    return Ok(Some(bug.clone()));
                }
            }
        } else if !alike.is_empty() && distinctive_crash_message(&symptom.output).is_some() {
            let all = releases::all(build);
            let builds = Vec::from_iter(all.iter().map(|(_, build)| build.clone()));
            let judgements =
                releases::judgements(oracle, build, &builds, &SymptomClass::of(symptom), test)?;
            let traits = Traits::of(&outline(hit.clone(), releases::rows(&all, &judgements)));
            return Ok(alike.into_iter().find(|bug| bug.traits().is_same_bug(&traits)).cloned());
        }
        Ok(None)
    }

    /// The forms at which the reduction of a hit may stop, to see whether it is a repeat.
    pub(super) fn forms(&self, hit: &Finding) -> Vec<String> {
        let class = SymptomClass::of(&hit.reproducer().symptom);
        let alike = self.counted().filter(|bug| {
            !hit.is_triaged()
                && bug.traits().proof.is_none()
                && SymptomClass::of(&bug.finding.reproducer().symptom) == class
        });
        alike.map(|bug| bug.traits().form.clone()).collect()
    }

    /// The bug of a hit that is reduced and blamed.
    pub(super) fn identify(
        &self,
        oracle: &mut Oracle,
        build: &Build,
        finding: &Finding,
    ) -> Result<Option<Arc<Bug>>, Error> {
        let traits = Traits::of(finding);
        for bug in self.0.iter().filter(|bug| bug.traits().is_related(&traits)) {
            bug.renew(oracle, &build.setup)?;
        }
        let mut same =
            Vec::from_iter(self.0.iter().filter(|bug| bug.traits().is_same_bug(&traits)));
        same.sort_by_key(|bug| (bug.standing, std::cmp::Reverse(bug.traits().likeness(&traits))));
        for bug in same {
            if bug.may_be_in(oracle, build, finding)? {
                return Ok(Some(bug.clone()));
            }
        }
        Ok(None)
    }

    /// The id and the title of the known bug that a new finding is most like, if any is.
    pub(super) fn nearest(&self, finding: &Finding) -> Option<String> {
        let traits = Traits::of(finding);
        let related = self
            .0
            .iter()
            .filter(|bug| bug.standing != Standing::Found && bug.traits().is_related(&traits));
        let nearest = &related.max_by_key(|bug| bug.traits().likeness(&traits))?.finding;
        Some(format!("{}: {}", nearest.id, crate::report::title(nearest)))
    }

    /// The finding under which a hit of this bug is counted: the first with a carried bug's id, or
    /// the one that people have said it is the same as, or else itself.
    pub(super) fn original<'a>(&'a self, bug: &'a Arc<Bug>) -> &'a Arc<Bug> {
        let said = self.said_to_be(bug);
        let mut copies = self.0.iter().filter(|other| other.finding.id == said.finding.id);
        let is_carried = copies.clone().any(|copy| copy.standing == Standing::Upstream);
        copies.next().filter(|_| is_carried).map_or(said, |first| self.said_to_be(first))
    }

    fn said_to_be<'a>(&'a self, bug: &'a Arc<Bug>) -> &'a Arc<Bug> {
        let peers = Vec::from_iter(self.0.iter().filter(|other| other.standing <= bug.standing));
        let findings = Vec::from_iter(peers.iter().map(|peer| &peer.finding));
        let id = &bug.finding.original_among(&findings).id;
        peers
            .into_iter()
            .find(|peer| peer.finding.id == *id && *id != bug.finding.id)
            .unwrap_or(bug)
    }
}

//! From a hit to a finding: reduces it, finds its blame and its releases, and gathers the evidence.

mod evidence;
mod index;
mod inquiry;
mod novelty;
mod releases;
mod revisit;
mod shrink;

use std::time::Duration;

use foldcheck_toolchain::{Cancel, Judgement, distinctive_crash_message};

pub(crate) use self::index::{Filed, FindingIndex};
use self::inquiry::inquire;
pub(crate) use self::novelty::OpcodeSet;
pub use self::revisit::{Reduced, Replay, Revisit};
use self::shrink::Shrunk;
pub(crate) use self::shrink::shrink;
use crate::error::Error;
use crate::finding::{Finding, Party, Triage, id_of};
use crate::oracle::{Build, Oracle, SymptomClass, Test, Verdict};

/// What became of a hit.
enum Triaged {
    Done(Finding),
    /// It is still untriaged, but may be smaller.
    Interrupted(Finding),
    /// The subject gets it right now, or it cannot be run, for this reason.
    Gone(String),
}

/// A build that is wrong, and the one that a finding compares it with.
#[derive(Clone, Copy)]
pub(crate) struct Accused<'a> {
    pub(crate) build: &'a Build,
    pub(crate) baseline: Option<&'a Build>,
}

fn triage(oracle: &mut Oracle, accused: Accused<'_>, hit: &Finding) -> Result<Triaged, Error> {
    let test = match Test::of(hit.reproducer()) {
        Ok(test) => test,
        Err(reason) => return Ok(Triaged::Gone(reason)),
    };
    let Accused { build, baseline } = accused;
    let (class, releases) = (SymptomClass::of(&hit.reproducer().symptom), releases::all(build));
    // A baseline that the user chose, such as the build before a patch, must stay right too.
    let default = build.subject.default_baseline();
    let chosen = baseline.filter(|baseline| {
        hit.wrong == Party::Subject && Some(&baseline.subject) != default.as_ref()
    });
    let witnesses: Vec<Build> =
        releases.iter().map(|(_, build)| build).chain(chosen).cloned().collect();
    let (test, at_level) = match shrink(oracle, build, &witnesses, &class, &test)? {
        Shrunk::Done(test, judgements) => (test, judgements[..releases.len()].to_vec()),
        Shrunk::Interrupted(test) => return keep_best(oracle, build, hit, &test),
    };
    match diagnose(oracle, accused, hit, &test, &at_level) {
        Err(Error::Interrupted) => keep_best(oracle, build, hit, &test),
        other => other,
    }
}

/// The hit with `test` as its reproducer, if that still fails.
fn with_reproducer(
    oracle: &mut Oracle,
    build: &Build,
    hit: &Finding,
    test: &Test,
) -> Result<Option<Finding>, Error> {
    let Verdict::Wrong(_, symptom) = oracle.judge_alone(build, test)? else { return Ok(None) };
    Ok(Some(Finding {
        kind: symptom.kind,
        instructions: test.program.module.instruction_count(),
        reduced: Some(test.example(&hit.original.origin, *symptom)),
        ..hit.clone()
    }))
}

fn keep_best(
    oracle: &mut Oracle,
    build: &Build,
    hit: &Finding,
    test: &Test,
) -> Result<Triaged, Error> {
    // One more short run of the compiler, which the cancellation must not stop.
    let mut build = build.clone();
    (build.setup.cancel, build.setup.timeout) = (Cancel::default(), Duration::from_secs(1));
    let smaller = with_reproducer(oracle, &build, hit, test)?;
    let same_failure = |smaller: &Finding| {
        SymptomClass::of(&smaller.reproducer().symptom)
            == SymptomClass::of(&hit.reproducer().symptom)
    };
    Ok(Triaged::Interrupted(smaller.filter(same_failure).unwrap_or_else(|| hit.clone())))
}

fn diagnose(
    oracle: &mut Oracle,
    Accused { build, baseline }: Accused<'_>,
    hit: &Finding,
    test: &Test,
    at_level: &[Judgement],
) -> Result<Triaged, Error> {
    let Some(mut finding) = with_reproducer(oracle, build, hit, test)? else {
        return Ok(Triaged::Gone(format!("`{build}` does not get it wrong now")));
    };
    let symptom = &finding.reproducer().symptom;
    let class = SymptomClass::of(symptom);
    let blame = inquire(oracle, build, test, symptom, |inquiry| build.subject.blame(inquiry))?;
    let releases = releases::table(oracle, &releases::all(build), at_level, &class, test)?;
    // A crash that says what went wrong is one bug whatever program reaches it.
    let shape = distinctive_crash_message(&symptom.output)
        .unwrap_or_else(|| foldcheck_reduce::shape(&test.program));
    let wrong_releases: Vec<u32> = releases
        .iter()
        .filter(|row| row.at_level == Judgement::Wrong)
        .map(|row| row.release)
        .collect();
    let triage = Triage { blame: blame.name, explanation: blame.explanation, shape, releases };
    let rest = format!(
        "{wrong_releases:?}{}{}",
        finding.circumstances(&triage).unwrap_or_default(),
        symptom.rule.map(|rule| format!("{rule:?}")).unwrap_or_default()
    );
    finding.id = id_of(&[&finding.kind, &triage.blame, &triage.shape, &rest]);
    finding.triage = Some(triage);
    // The smaller program may be one that the baseline treats differently.
    if let Some(baseline) = baseline {
        let judgement = class.ask(oracle, baseline, test)?;
        finding.baseline.take_if(|_| judgement == Judgement::Unknown);
        finding.wrong = Party::blamed(Some(judgement), hit.wrong != Party::Baseline);
    }
    Ok(Triaged::Done(finding))
}

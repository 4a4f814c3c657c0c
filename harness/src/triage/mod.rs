//! From a hit to a finding: reduces it, finds its blame and its releases, and gathers the evidence.

mod evidence;
mod index;
mod inquiry;
mod novelty;
mod releases;
mod revisit;
mod shrink;

use foldcheck_toolchain::{Cancel, Judgement, Setup, Subject, distinctive_crash_message};

pub(crate) use self::index::{Filed, FindingIndex};
use self::inquiry::inquire;
pub(crate) use self::novelty::OpcodeSet;
pub use self::revisit::{Reduced, Replay, Revisit};
use self::shrink::Shrunk;
pub(crate) use self::shrink::shrink;
use crate::error::Error;
use crate::finding::{Finding, Party, Triage, id_of};
use crate::oracle::{Oracle, SymptomClass, Test, Verdict};

/// What became of a hit.
enum Triaged {
    Done(Finding),
    /// It is still untriaged, but may be smaller.
    Interrupted(Finding),
    /// The subject gets it right now, or it cannot be run, for this reason.
    Gone(String),
}

/// `subject` is the hit's own; `oracle` is for its target.
fn triage(oracle: &mut Oracle, subject: &Subject, hit: &Finding) -> Result<Triaged, Error> {
    let test = match Test::of(hit.reproducer()) {
        Ok(test) => test,
        Err(reason) => return Ok(Triaged::Gone(reason)),
    };
    let (class, builds) = (SymptomClass::of(&hit.reproducer().symptom), subject.releases());
    // A baseline that the user chose, such as the build before a patch, must stay right too.
    let baseline = hit
        .baseline
        .as_deref()
        .filter(|_| hit.wrong == Party::Subject)
        .and_then(|spec| Subject::new(spec).ok());
    let chosen = baseline.filter(|baseline| Some(baseline) != subject.default_baseline().as_ref());
    let witnesses: Vec<Subject> =
        builds.iter().map(|(_, build)| build.clone()).chain(chosen).collect();
    let (test, at_level) = match shrink(oracle, subject, &witnesses, &class, &test)? {
        Shrunk::Done(test, judgements) => (test, judgements[..builds.len()].to_vec()),
        Shrunk::Interrupted(test) => return keep_best(oracle, subject, hit, &test),
    };
    match diagnose(oracle, subject, hit, &test, &at_level) {
        Err(Error::Interrupted) => keep_best(oracle, subject, hit, &test),
        other => other,
    }
}

/// The hit with `test` as its reproducer, if that still fails.
fn with_reproducer(
    oracle: &mut Oracle,
    subject: &Subject,
    hit: &Finding,
    test: &Test,
) -> Result<Option<Finding>, Error> {
    let Verdict::Wrong(_, symptom) = oracle.judge_alone(subject, test)? else { return Ok(None) };
    Ok(Some(Finding {
        kind: symptom.kind,
        instructions: test.program.module.instruction_count(),
        reduced: Some(test.example(&hit.original.origin, symptom)),
        ..hit.clone()
    }))
}

fn keep_best(
    oracle: &Oracle,
    subject: &Subject,
    hit: &Finding,
    test: &Test,
) -> Result<Triaged, Error> {
    // One more short run of the compiler, which the cancellation must not stop.
    let setup = Setup {
        cancel: Cancel::default(),
        timeout: std::time::Duration::from_secs(1),
        ..oracle.setup.clone()
    };
    let smaller = with_reproducer(&mut Oracle::new(setup), subject, hit, test)?;
    let same_failure = |smaller: &Finding| {
        SymptomClass::of(&smaller.reproducer().symptom)
            == SymptomClass::of(&hit.reproducer().symptom)
    };
    Ok(Triaged::Interrupted(smaller.filter(same_failure).unwrap_or_else(|| hit.clone())))
}

fn diagnose(
    oracle: &mut Oracle,
    subject: &Subject,
    hit: &Finding,
    test: &Test,
    at_level: &[Judgement],
) -> Result<Triaged, Error> {
    let Some(mut finding) = with_reproducer(oracle, subject, hit, test)? else {
        return Ok(Triaged::Gone(format!("`{subject}` does not get it wrong now")));
    };
    let symptom = &finding.reproducer().symptom;
    let class = SymptomClass::of(symptom);
    let blame = inquire(oracle, test, symptom, |inquiry| subject.blame(inquiry))?;
    let releases = releases::table(oracle, &subject.releases(), at_level, &class, test)?;
    // A crash that says what went wrong is one bug whatever program reaches it.
    let shape = distinctive_crash_message(&symptom.output)
        .unwrap_or_else(|| foldcheck_reduce::shape(&test.program));
    let wrong_releases: Vec<u32> = releases
        .iter()
        .filter(|row| row.at_level == Judgement::Wrong)
        .map(|row| row.release)
        .collect();
    finding.id = id_of(&[&finding.kind, &blame.name, &shape, &format_args!("{wrong_releases:?}")]);
    finding.triage =
        Some(Triage { blame: blame.name, explanation: blame.explanation, shape, releases });
    // The smaller program may be one that the baseline treats differently.
    if let Some(Ok(baseline)) = finding.baseline.as_deref().map(Subject::new) {
        let judgement = class.ask(oracle, &baseline, test)?;
        finding.baseline.take_if(|_| judgement == Judgement::Unknown);
        finding.wrong = Party::blamed(Some(judgement), hit.wrong != Party::Baseline);
    }
    Ok(Triaged::Done(finding))
}

//! From a hit to a finding: recognizes a repeat as early as it can, or else reduces the hit, finds
//! its cause and its releases, and gathers the evidence.

mod answers;
mod bugs;
mod cut;
mod diagnose;
mod evidence;
mod flags;
mod hang;
mod index;
mod inquiry;
mod novelty;
mod proof;
mod releases;
mod revisit;
mod shrink;
mod unwrap;

use std::sync::Arc;
use std::time::Duration;

use foldcheck_toolchain::{Cancel, Judgement};

use self::bugs::{Bug, Bugs, Standing};
use self::diagnose::diagnose;
pub(crate) use self::index::{Filed, FindingIndex};
use self::inquiry::inquire;
pub(crate) use self::novelty::OpcodeSet;
pub use self::revisit::{Reduced, Replay, Revisit};
use self::shrink::Shrunk;
pub(crate) use self::shrink::shrink;
use crate::error::Error;
use crate::finding::{Finding, Kind, Party};
use crate::oracle::{Build, Oracle, SymptomClass, Test, Verdict};

/// What became of a hit.
enum Triaged {
    /// It is this bug, which took less than a whole triage to tell.
    Repeat(Arc<Bug>),
    Done(Finding),
    /// It is still untriaged, but may be smaller.
    Interrupted(Finding),
    /// It stays as it is, for this reason.
    Left(String),
}

/// A build that is wrong, and the one that a finding compares it with.
#[derive(Clone, Copy)]
pub(crate) struct Accused<'a> {
    pub(crate) build: &'a Build,
    pub(crate) baseline: Option<&'a Build>,
}

/// How far triage goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// It only looks for a repeat that shows without reducing.
    Recognize,
    Reduce,
}

fn triage(
    oracle: &mut Oracle,
    accused: Accused<'_>,
    hit: &Finding,
    bugs: &Bugs,
    depth: Depth,
) -> Result<Triaged, Error> {
    let mut test = match Test::of(hit.reproducer()) {
        Ok(test) => test,
        Err(reason) => return Ok(Triaged::Left(reason)),
    };
    let Accused { build, baseline } = accused;
    let symptom = &hit.reproducer().symptom;
    let (proof, isolated) = proof::find(oracle, build, &test, symptom)?;
    if let Some(bug) = bugs.recognize(oracle, build, hit, &test, proof)? {
        return Ok(Triaged::Repeat(bug));
    }
    if depth == Depth::Recognize {
        return Ok(Triaged::Left("it is no repeat of a known bug".to_owned()));
    }

    let (patient, build) = (build, &hang::for_questions(build, hit));
    let (class, releases) = (SymptomClass::of(symptom), releases::all(build));
    let whole = test.clone();
    // A baseline that the user chose, such as the build before a patch, must stay right too.
    let default = build.subject.default_baseline();
    let chosen = baseline.filter(|baseline| {
        hit.wrong == Party::Subject && Some(&baseline.subject) != default.as_ref()
    });
    let others = releases.iter().map(|(_, build)| build).chain(chosen);
    let witnesses: Vec<Build> = others.cloned().chain(isolated).collect();
    let mut forms = if hit.kind == Kind::CompilerTimeout { Vec::new() } else { bugs.forms(hit) };
    let judgements = loop {
        let (judgements, is_familiar);
        (test, judgements, is_familiar) =
            match shrink(oracle, build, &witnesses, &class, &test, &forms)? {
                Shrunk::Done(test, judgements) => (test, judgements, false),
                Shrunk::Familiar(test, judgements) => (test, judgements, true),
                Shrunk::Interrupted(test) => return keep_best(oracle, build, hit, &test),
            };
        if !is_familiar {
            break judgements;
        }
        if let Some(smaller) = with_reproducer(oracle, build, hit, &test)? {
            let rows = releases::rows(&releases, &judgements);
            let smaller = diagnose(oracle, build, smaller, rows, &test)?;
            let bug = bugs.identify(oracle, build, &smaller)?;
            if let Some(bug) = bug.filter(|bug| bug.standing != Standing::Upstream) {
                return Ok(Triaged::Repeat(bug));
            }
        }
        forms.clear();
    };
    let finish = |oracle: &mut Oracle| {
        let unwrapped =
            unwrap::without_wrapper(oracle, build, &witnesses, &judgements, &class, &test)?;
        // A smaller program may be merely slow, where the hit never ends.
        for test in [unwrapped.as_ref().unwrap_or(&test), &whole] {
            if let Some(finding) = with_reproducer(oracle, patient, hit, test)? {
                let rows = releases::rows(&releases, &judgements);
                let finding = diagnose(oracle, build, finding, rows, test)?;
                return with_baseline(oracle, baseline, finding, test).map(Triaged::Done);
            }
        }
        Ok(Triaged::Left(format!("`{build}` does not get it wrong now")))
    };
    match finish(oracle) {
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

/// The smaller program may be one that the baseline treats differently.
fn with_baseline(
    oracle: &mut Oracle,
    baseline: Option<&Build>,
    mut finding: Finding,
    test: &Test,
) -> Result<Finding, Error> {
    if let Some(baseline) = baseline {
        let judgement =
            SymptomClass::of(&finding.reproducer().symptom).ask(oracle, baseline, test)?;
        finding.baseline.take_if(|_| judgement == Judgement::Unknown);
        finding.wrong = Party::blamed(Some(judgement), finding.wrong != Party::Baseline);
    }
    Ok(finding)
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

//! Finds the cause of a reduced hit.

use foldcheck_toolchain::{distinctive_crash_message, stopped_in};

use super::{answers, inquire, proof};
use crate::error::Error;
use crate::finding::{Finding, Proof, Release, Signature, Traits, Triage, id_of};
use crate::oracle::{Build, Oracle, Test};

/// A hit with as much of a triage as needs no compiler.
pub(super) fn outline(hit: Finding, releases: Vec<Release>) -> Finding {
    let example = hit.reproducer();
    let shape = distinctive_crash_message(&example.symptom.output)
        .or_else(|| Some(foldcheck_reduce::shape(&example.parse().ok()?)))
        .unwrap_or_default();
    let blame = stopped_in(&example.symptom.output);
    let signature = Signature::default();
    let triage =
        Triage { blame: blame.name, explanation: blame.explanation, shape, releases, signature };
    Finding { triage: Some(triage), ..hit }
}

/// `test` is the finding's reproducer. A finding that was triaged before keeps its id.
pub(super) fn diagnose(
    oracle: &mut Oracle,
    build: &Build,
    finding: Finding,
    releases: Vec<Release>,
    test: &Test,
) -> Result<Finding, Error> {
    let (symptom, has_id) = (&finding.reproducer().symptom, finding.is_triaged());
    let (proof, isolated) = proof::find(oracle, build, test, symptom)?;
    let guilty = isolated.as_ref().unwrap_or(build);
    let mut blame =
        inquire(oracle, guilty, test, symptom, |inquiry| guilty.subject.blame(inquiry))?;
    if proof == Some(Proof::NeonFlush) {
        blame.explanation =
            "The code does exactly what the program would if its vector arithmetic \
            flushed subnormals to zero, as NEON and MVE do whatever FPSCR says."
                .to_owned();
        blame.rewrite = proof::first_flush(build, test)?;
    }
    let has_cause = proof.is_some() || blame.rewrite.is_some();
    let answers = if has_cause { None } else { answers::digest(oracle, build, test)? };
    let mut finding = outline(finding, releases);
    if let Some(triage) = &mut finding.triage {
        let (version, rewrite, cures) = (Signature::VERSION, blame.rewrite, blame.cures);
        triage.signature = Signature { version, proof, rewrite, cures, answers };
        (triage.blame, triage.explanation) = (blame.name, blame.explanation);
    }
    if !has_id {
        finding.id = id_of(&[&Traits::of(&finding).summary()]);
    }
    Ok(finding)
}

//! What is said of a finding, in the same words in every format.

use super::text::clip;
use crate::finding::{Confirmation, Finding, Kind, Party, Release, Rule};

/// Enough for a failed assertion and its stack trace.
const MAX_OUTPUT_CHARACTERS: usize = 16_000;

/// What a report leads with.
pub(super) fn status(finding: &Finding) -> String {
    let otherwise = match &finding.triage {
        None if finding.not_repeatable => "not repeatable",
        None => "untriaged",
        Some(triage) if triage.releases.is_empty() => "no other release tried",
        Some(_) => "not seen in the releases tried",
    };
    finding.status().unwrap_or_else(|| otherwise.to_owned())
}

/// The rest of a sentence that starts with the subject.
pub(super) fn misdeed(finding: &Finding) -> &'static str {
    let rule = finding.reproducer().symptom.rule;
    match finding.kind {
        _ if rule == Some(Rule::InventedStore) => {
            "makes code that stores where the program does not"
        }
        Kind::Abi if rule == Some(Rule::Helpers) => "makes code that misuses a runtime helper",
        Kind::WrongValue => "makes code that returns a wrong value",
        Kind::WrongMemory => "makes code that leaves wrong bytes in memory",
        Kind::WrongCalls => "makes code whose calls are wrong",
        Kind::WrongVolatile => "makes code whose volatile accesses are wrong",
        Kind::StrayLoad => "makes code that reads outside its memory",
        Kind::Abi => "makes code that breaks the AAPCS",
        Kind::Trap => "makes code that faults",
        Kind::Hang => "makes code that does not end",
        Kind::CompilerCrash => "fails on valid IR",
        Kind::CompilerTimeout => "does not finish compiling",
        Kind::InvalidIr => "folds to IR that does not verify",
        Kind::MorePoison => "folds to IR that is less defined",
        Kind::CodeGrowth => "folds to more instructions",
    }
}

/// Which build is wrong: each SPEC, and the rest of a sentence about it.
pub(super) fn verdicts(finding: &Finding) -> Vec<(&str, &'static str)> {
    let has_no_code = matches!(finding.kind, Kind::CompilerCrash | Kind::CompilerTimeout);
    let (subject, baseline) = match (finding.wrong, &finding.baseline) {
        (Party::Both, _) if has_no_code => ("fails", "fails too"),
        _ if has_no_code => ("fails", "does not"),
        (Party::Baseline, _) => ("is wrong; it was the run's baseline", "is right"),
        (_, None) => ("is wrong, by the reference interpreter; there was no baseline", ""),
        (Party::Subject, _) => ("is wrong", "is right"),
        (Party::Both, _) => ("is wrong", "is wrong too, by the reference interpreter"),
    };
    let baseline = finding.baseline.as_deref().map(|spec| (spec, baseline));
    [(finding.subject.as_str(), subject)].into_iter().chain(baseline).collect()
}

/// What a finding that is not repeatable has in place of a reproducer.
pub(super) const NOT_REPEATABLE: &str = "It happened once, and not again from the stored program. \
    The folder has the whole module as batch.ll, and as batch.o the object if there was one.";

pub(super) fn is_doubted(finding: &Finding) -> bool {
    finding.evidence.qemu == Confirmation::NotConfirmed
}

/// qemu's verdict, for a table.
pub(super) fn qemu_briefly(finding: &Finding) -> &'static str {
    match finding.evidence.qemu {
        Confirmation::NotTried => "not tried",
        Confirmation::Confirmed => "confirmed",
        Confirmation::NotConfirmed => "NOT confirmed",
        Confirmation::Unavailable(_) => "unavailable",
    }
}

pub(super) fn qemu(finding: &Finding) -> String {
    match &finding.evidence.qemu {
        Confirmation::NotTried => "qemu-arm was not tried.".to_owned(),
        Confirmation::Confirmed => "qemu-arm confirms it.".to_owned(),
        Confirmation::NotConfirmed => "qemu-arm does not confirm it: the code is right there, so \
                                       foldcheck's emulator may be at fault, not the compiler."
            .to_owned(),
        Confirmation::Unavailable(reason) => format!("qemu-arm could not be asked: {reason}"),
    }
}

pub(super) fn releases(finding: &Finding) -> &[Release] {
    finding.triage.as_ref().map_or(&[], |triage| &triage.releases)
}

pub(super) fn explanation(finding: &Finding) -> &str {
    let otherwise = if finding.not_repeatable { NOT_REPEATABLE } else { "" };
    finding.triage.as_ref().map_or(otherwise, |triage| &triage.explanation)
}

pub(super) fn output(finding: &Finding) -> String {
    clip(finding.reproducer().symptom.output.trim_end(), MAX_OUTPUT_CHARACTERS)
}

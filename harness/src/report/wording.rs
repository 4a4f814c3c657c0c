//! What is said of a finding, in the same words in every format.

use foldcheck_toolchain::Rewrite;

use super::text::clip;
use crate::finding::{Confirmation, Finding, Party, Release};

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

/// What else is known of the bug, each with its label.
pub(super) fn relations(finding: &Finding) -> Vec<(&'static str, String)> {
    let link = finding.note.link.iter().map(|link| ("link", link.clone()));
    let seen = finding.also_seen.iter().map(|occurrence| ("also", occurrence.to_string()));
    link.chain(seen).chain(finding.resembles.iter().map(|bug| ("like", bug.clone()))).collect()
}

/// The guilty step, and a line of a diff for each instruction that it changes.
pub(super) fn rewrite(finding: &Finding) -> Option<(&str, String)> {
    let Rewrite { step, before, after, .. } = finding.signature()?.rewrite.as_ref()?;
    let sides = [('-', before), ('+', after)];
    let lines =
        sides.iter().flat_map(|(sign, lines)| lines.iter().map(move |it| format!("{sign} {it}")));
    Some((step, Vec::from_iter(lines).join("\n")))
}

/// Which build is wrong: each SPEC, and the rest of a sentence about it.
pub(super) fn verdicts(finding: &Finding) -> Vec<(&str, &'static str)> {
    let has_no_code = finding.has_no_code();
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
    The folder has the whole module as batch.ll or batch.c, and as batch.o the object if there was one.";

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

/// The input, the wrong value and the rule, as lines with labels.
pub(super) fn what_goes_wrong(finding: &Finding) -> String {
    let (example, inner) = (finding.reproducer(), finding.wrapped_function());
    let mut lines = example.input_lines_for(inner.as_deref().unwrap_or(example.entry_name()));
    for (index, line) in lines.iter_mut().enumerate() {
        line.insert_str(0, if index == 0 { "input:    " } else { "          " });
    }
    let [expected, actual] = example.symptom.values();
    lines.extend([
        format!("wrong:    {}", example.symptom.place),
        format!("expected: {expected}"),
        format!("actual:   {actual}"),
    ]);
    let reasons = example.symptom.reasons().into_iter();
    lines.extend(reasons.map(|(label, text)| format!("{label}:     {text}")));
    lines.join("\n")
}

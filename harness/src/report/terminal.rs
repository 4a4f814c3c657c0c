//! A finding as a terminal shows it.

use std::fmt::{self, Display};
use std::path::Path;

use super::{title, wording};
use crate::finding::{Confirmation, Finding, Party};

const MAX_C_LINES: usize = 60;

/// A finding, and the folder that it is saved in.
pub fn describe(finding: &Finding, folder: &Path) -> impl Display {
    fmt::from_fn(move |out| {
        write_finding(out, finding)?;
        writeln!(out, "  saved:    {}", folder.display())
    })
}

fn write_finding(out: &mut fmt::Formatter<'_>, finding: &Finding) -> fmt::Result {
    let example = finding.reproducer();
    writeln!(out, "{} in `{}` for {}", finding.kind, finding.subject, finding.target)?;
    let printable = |line: &str| line.replace(|character: char| character.is_control(), " ");
    if let Some(triage) = &finding.triage {
        writeln!(out, "  title:    {}", printable(&title(finding)))?;
        let status = finding.status().map(|status| format!(", {status}")).unwrap_or_default();
        writeln!(out, "  blame:    {}{status}", triage.blame)?;
    }
    if let Some((step, difference)) = wording::rewrite(finding) {
        writeln!(out, "  step:     {}", printable(step))?;
        difference.lines().try_for_each(|line| writeln!(out, "            {}", printable(line)))?;
    }
    for (label, text) in wording::relations(finding) {
        writeln!(out, "  {label}:     {}", printable(&text))?;
    }
    if finding.not_repeatable {
        writeln!(out, "  warning:  not repeatable. {}", wording::NOT_REPEATABLE)?;
    }
    if finding.evidence.qemu == Confirmation::NotConfirmed {
        writeln!(
            out,
            "  warning:  the code is right under qemu-arm, so the emulator may be at fault"
        )?;
    }
    writeln!(out, "  from:     {}", example.origin)?;
    match (&finding.baseline, finding.wrong) {
        (Some(baseline), Party::Both) => writeln!(out, "  as wrong: `{baseline}`")?,
        (Some(baseline), _) => writeln!(out, "  right:    `{baseline}`")?,
        (None, _) => {}
    }
    // A user's file ends with its own code, after its headers.
    let lines = Vec::from_iter(finding.shown_program().lines().map(printable));
    let start = if example.source.is_some() { lines.len().saturating_sub(MAX_C_LINES) } else { 0 };
    writeln!(out, "\n{}{}\n", if start > 0 { "...\n" } else { "" }, lines[start..].join("\n"))?;
    for (index, line) in example.input_lines().iter().enumerate() {
        writeln!(out, "  {:9} {line}", if index == 0 { "input:" } else { "" })?;
    }
    let symptom = &example.symptom;
    let [expected, actual] = symptom.values();
    writeln!(out, "  wrong:    {}\n  expected: {expected}\n  actual:   {actual}", symptom.place)?;
    for (label, text) in symptom.reasons() {
        writeln!(out, "  {label}:     {text}")?;
    }
    symptom
        .output
        .lines()
        .take(12)
        .try_for_each(|line| writeln!(out, "  | {:.200}", printable(line)))
}

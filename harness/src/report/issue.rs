//! A finding's `report.md`: a bug report that can be pasted into an issue tracker as it is.

use foldcheck_toolchain::{InputLanguage, Subject};

use super::markdown::{code, fenced, prose, table};
use super::text::{clip, counted};
use super::{bugzilla, title, wording};
use crate::finding::{Confirmation, Finding};
use crate::reproducer::repro_name;

/// GitHub refuses an issue of more than 65,536 characters.
const MAX_LISTING_CHARACTERS: usize = 16_000;

pub(crate) fn issue_text(finding: &Finding) -> String {
    if Subject::is_gcc(&finding.subject) && finding.is_triaged() {
        return bugzilla::text(finding);
    }
    let blocks = [opening(finding), reproducer(finding), diagnosis(finding), listings(finding)];
    let footer = format!(
        "Found by foldcheck {}; finding {}, {}.",
        env!("CARGO_PKG_VERSION"),
        code(&finding.id),
        counted(finding.hits, "hit"),
    );
    format!("{}\n\n{footer}\n", blocks.concat().join("\n\n"))
}

fn opening(finding: &Finding) -> Vec<String> {
    let title = format!("# [ARM] {}", prose(&title(finding)));
    let mut status = format!("**Status: {}.**", wording::status(finding));
    match &finding.triage {
        None if finding.not_repeatable => status += &format!(" {}", wording::NOT_REPEATABLE),
        None => {
            status += " This hit may repeat another finding. `foldcheck reduce` on its folder \
                       shrinks it, finds the guilty pass and tries other releases.";
        }
        Some(_) => {}
    }
    let verdicts: Vec<String> = (wording::verdicts(finding).iter())
        .map(|(spec, verdict)| format!("{} {verdict}.", code(spec)))
        .collect();
    let mut facts = vec![
        format!("- Kind: {}", finding.kind),
        format!("- Builds: {}", verdicts.join(" ")),
        format!("- Target: `{}`", finding.target),
    ];
    let versions = finding.evidence.versions.iter();
    facts.extend(versions.map(|version| format!("- Version: {}", code(version))));
    facts.extend(
        finding.also_seen.iter().map(|it| format!("- Also seen: {}", prose(&it.to_string()))),
    );
    facts.extend(finding.note.link.iter().map(|link| format!("- Tracked at: {}", prose(link))));
    facts.extend(
        finding.resembles.iter().map(|bug| format!("- Most like the known bug {}", prose(bug))),
    );
    let mut blocks = vec![title, status];
    if wording::is_doubted(finding) {
        blocks.push(format!("> **Warning:** {}", wording::qemu(finding)));
    }
    blocks.push(facts.join("\n"));
    blocks
}

fn reproducer(finding: &Finding) -> Vec<String> {
    let (example, evidence) = (finding.reproducer(), &finding.evidence);
    let mut blocks = vec![
        "## Reproducer".to_owned(),
        format!("Save this as `{}`:", repro_name(finding.language)),
        fenced(
            if finding.language == InputLanguage::C { "c" } else { "llvm" },
            if evidence.module.is_empty() { &example.program } else { &evidence.module },
        ),
    ];
    if !evidence.command.is_empty() {
        blocks.extend(["Compile it with:".to_owned(), fenced("sh", &evidence.command)]);
    }
    let inner = finding.wrapped_function().filter(|_| example.input.is_some());
    blocks.extend(inner.iter().map(|inner| {
        format!(
            "The function under test is {}. The AAPCS does not say how its types are passed, so `@f` \
             reads each lane of its arguments from a slot of 8 bytes, and writes the result's lanes after them.",
            code(&format!("@{inner}"))
        )
    }));
    blocks.extend([
        "## What goes wrong".to_owned(),
        fenced("text", &wording::what_goes_wrong(finding)),
    ]);
    if example.symptom.expected.contains('?') {
        blocks.push("A `?` is a digit that may be anything.".to_owned());
    }
    let output = wording::output(finding);
    if !output.is_empty() {
        blocks.extend(["The compiler prints:".to_owned(), fenced("text", &output)]);
    }
    if evidence.qemu == Confirmation::Confirmed {
        blocks.push(wording::qemu(finding));
    }
    blocks
}

fn diagnosis(finding: &Finding) -> Vec<String> {
    let Some(triage) = &finding.triage else { return Vec::new() };
    let blame = format!("Blame: {}. {}", code(&triage.blame), prose(&triage.explanation));
    let mut blocks = vec!["## Cause".to_owned(), blame.trim_end().to_owned()];
    if let Some((step, difference)) = wording::rewrite(finding) {
        blocks.extend([format!("What {} changes:", code(step)), fenced("diff", &difference)]);
    }
    if !triage.releases.is_empty() {
        let rows = (triage.releases.iter())
            .map(|row| [row.release.to_string(), row.at_level.to_string(), row.at_o0.to_string()]);
        blocks.push(table(["Release", "With these flags", "At `-O0`"], rows));
    }
    blocks
}

fn listings(finding: &Finding) -> Vec<String> {
    finding
        .evidence
        .listings()
        .into_iter()
        .flat_map(|build| {
            [
                format!("## Code from {} ({})", code(&build.spec), build.judgement),
                fenced("asm", &clip(&build.assembly, MAX_LISTING_CHARACTERS)),
            ]
        })
        .collect()
}

//! A finding's `report.md` for GCC: the fields of its Bugzilla, and a description in plain text.

use foldcheck_toolchain::Judgement;

use super::markdown::{code, fenced, prose, table};
use super::text::{clip, counted};
use super::{title, wording};
use crate::finding::{Confirmation, Finding, Kind};

/// A comment in Bugzilla has at most 65,535 characters.
const MAX_PART_CHARACTERS: usize = 16_000;

fn component(blame: &str) -> &'static str {
    match blame.split_once('-').map_or(blame, |(kind, _)| kind) {
        "tree" => "tree-optimization",
        "rtl" => "rtl-optimization",
        "ipa" => "ipa",
        "match.pd" => "middle-end",
        _ => "target",
    }
}

fn fields(finding: &Finding) -> String {
    let versions = &finding.evidence.versions;
    let version =
        versions.iter().find_map(|line| line.strip_prefix("gcc version ")?.split(' ').next());
    let releases = |wanted| {
        let rows = wording::releases(finding).iter().filter(|row| row.at_level == wanted);
        Vec::from_iter(rows.map(|row| row.release.to_string())).join(", ")
    };
    let keyword = match finding.kind {
        Kind::CompilerCrash if finding.reproducer().symptom.output.contains("Assembler") => {
            "assemble-failure"
        }
        Kind::CompilerCrash => "ice-on-valid-code",
        Kind::CompilerTimeout => "compile-time-hog",
        _ => "wrong-code",
    };
    let rows = [
        ("Product", "gcc".to_owned()),
        ("Component", component(finding.blame()).to_owned()),
        ("Version", prose(version.unwrap_or("unknown"))),
        ("Keywords", keyword.to_owned()),
        (
            "Target",
            prose(versions.iter().find_map(|line| line.strip_prefix("Target: ")).unwrap_or("arm")),
        ),
        ("Known to work", releases(Judgement::Right)),
        ("Known to fail", releases(Judgement::Wrong)),
    ];
    table(["Field", "Value"], rows.into_iter().map(|(name, value)| [name.to_owned(), value]))
}

/// What https://gcc.gnu.org/bugs/ asks for: the version, the system, the configuration, the command,
/// the compiler's output and the preprocessed source.
fn description(finding: &Finding) -> String {
    let evidence = &finding.evidence;
    let verdicts =
        wording::verdicts(finding).into_iter().map(|(spec, verdict)| format!("{spec} {verdict}."));
    let mut parts = vec![
        format!("$ cat repro.c\n{}", clip(evidence.module.trim(), MAX_PART_CHARACTERS)),
        format!("$ {}\n{}", evidence.command, wording::output(finding)),
        if finding.has_no_code() { String::new() } else { wording::what_goes_wrong(finding) },
        Vec::from_iter(verdicts).join(" "),
        wording::explanation(finding).to_owned(),
    ];
    parts.extend(
        evidence
            .wrong
            .iter()
            .map(|it| format!("The wrong code:\n{}", clip(&it.assembly, MAX_PART_CHARACTERS))),
    );
    parts.extend((evidence.qemu == Confirmation::Confirmed).then(|| wording::qemu(finding)));
    parts.push(evidence.versions.join("\n"));
    Vec::from_iter(parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()))
        .join("\n\n")
}

pub(super) fn text(finding: &Finding) -> String {
    let mut blocks = vec![
        format!("# [arm] {}", prose(&title(finding))),
        format!("**Status: {}.**", wording::status(finding)),
    ];
    blocks.extend(
        wording::is_doubted(finding).then(|| format!("> **Warning:** {}", wording::qemu(finding))),
    );
    blocks.extend(
        wording::relations(finding).iter().map(|(label, text)| format!("{label}: {}", prose(text))),
    );
    blocks.extend([
        "For <https://gcc.gnu.org/bugzilla/enter_bug.cgi?product=gcc>, with the heading as its summary:".to_owned(),
        fields(finding),
        "## Description".to_owned(),
        fenced("text", &description(finding)),
        "## Test for `gcc.dg`".to_owned(),
    ]);
    blocks.push(match &*finding.evidence.dg_test {
        "" => "No plain program shows this bug. `run.sh` has the caller that does.".to_owned(),
        test => format!("Attach `dg-test.c`:\n\n{}", fenced("c", &clip(test, MAX_PART_CHARACTERS))),
    });
    let (version, hits) = (env!("CARGO_PKG_VERSION"), counted(finding.hits, "hit"));
    format!(
        "{}\n\nFound by foldcheck {version}; finding {}, {hits}.\n",
        blocks.join("\n\n"),
        code(&finding.id)
    )
}

//! What C-Vise needs to go on with a finding in a user's C file.

use foldcheck_toolchain::{is_meaning_flag, join};

use super::TextFile;
use crate::finding::{Finding, Party};

/// The text to reduce, and the script that says whether it still fails.
pub(super) fn files(finding: &Finding) -> Vec<TextFile> {
    let Some(source) = &finding.reproducer().source else { return Vec::new() };
    let is_users = |flag: &&String| is_meaning_flag(flag) && !flag.starts_with("-fno-builtin");
    let flags =
        source.file.flags.iter().filter(is_users).filter(|_| !finding.subject.contains("{in}"));
    let subject = flags.fold(finding.subject.clone(), |spec, flag| format!("{spec} {flag}"));
    let mut words = vec![format!("--subject={subject}"), format!("--target={}", finding.target)];
    words.extend((!finding.has_no_code()).then(|| format!("--function={}", source.function)));
    words.extend(
        finding
            .baseline
            .iter()
            .filter(|_| finding.wrong == Party::Subject)
            .flat_map(|it| [format!("--baseline={it}"), "--only-new".to_owned()]),
    );
    words.extend(finding.plain_c.then(|| "--without=gnu-extensions".to_owned()));
    let script = format!(
        r#"#!/bin/sh
# Exits with 0 while source.c fails as in this finding. Use it as: cvise interesting.sh source.c
# foldcheck drops each input that reaches undefined behaviour, so the reduction cannot drift there.

out=$(mktemp -d) || exit 1
trap 'rm -rf "$out"' EXIT
"${{FOLDCHECK:-foldcheck}}" check source.c --no-reduce --jobs=1 --json --out="$out" \
    {} 2>/dev/null |
    grep -q '"kind": "{}"'
"#,
        join(&words),
        finding.kind
    );
    vec![("source.c", source.file.text.clone()), ("interesting.sh", script)]
}

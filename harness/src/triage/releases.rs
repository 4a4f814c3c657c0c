//! What the other installed releases of a compiler make of a test.

use foldcheck_toolchain::Judgement;

use crate::error::Error;
use crate::finding::Release;
use crate::oracle::{Build, Oracle, SymptomClass, Test};

/// The build in each installed release, oldest first.
pub(super) fn all(build: &Build) -> Vec<(u32, Build)> {
    let releases = build.subject.releases().into_iter();
    releases.map(|(release, subject)| (release, build.variant(subject))).collect()
}

/// What each of `builds` makes of a test that `subject` is known to get wrong.
pub(super) fn judgements(
    oracle: &mut Oracle,
    subject: &Build,
    builds: &[Build],
    class: &SymptomClass,
    test: &Test,
) -> Result<Vec<Judgement>, Error> {
    builds
        .iter()
        .map(|build| {
            if build.subject == subject.subject {
                Ok(Judgement::Wrong)
            } else {
                class.ask(oracle, build, test)
            }
        })
        .collect()
}

/// Adds the column for `-O0`.
pub(super) fn table(
    oracle: &mut Oracle,
    builds: &[(u32, Build)],
    at_level: &[Judgement],
    class: &SymptomClass,
    test: &Test,
) -> Result<Vec<Release>, Error> {
    let mut rows: Vec<Release> = Vec::new();
    let mut previous = None;
    for ((release, build), &at_level) in builds.iter().zip(at_level) {
        let unoptimized = build.subject.default_baseline();
        let at_o0 = match (&unoptimized, rows.last()) {
            (None, _) => Judgement::Unknown,
            (Some(unoptimized), _) if *unoptimized == build.subject => at_level,
            (_, Some(last)) if unoptimized == previous => last.at_o0,
            (Some(unoptimized), _) => {
                class.ask(oracle, &build.variant(unoptimized.clone()), test)?
            }
        };
        previous = unoptimized;
        rows.push(Release { release: *release, at_level, at_o0 });
    }
    Ok(rows)
}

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

/// The release table, but for its column for `-O0`, which only a report needs.
pub(super) fn rows(builds: &[(u32, Build)], at_level: &[Judgement]) -> Vec<Release> {
    let row = |(&(release, _), &at_level)| Release { release, at_level, at_o0: Judgement::Unknown };
    builds.iter().zip(at_level).map(row).collect()
}

/// Fills in that column.
pub(super) fn try_unoptimized(
    oracle: &mut Oracle,
    build: &Build,
    rows: &mut [Release],
    class: &SymptomClass,
    test: &Test,
) -> Result<(), Error> {
    let mut previous = None;
    for ((_, build), row) in all(build).iter().zip(rows) {
        let Some(unoptimized) = build.subject.default_baseline() else { continue };
        row.at_o0 = match previous {
            _ if unoptimized == build.subject => row.at_level,
            Some((other, judgement)) if other == unoptimized => judgement,
            _ => class.ask(oracle, &build.variant(unoptimized.clone()), test)?,
        };
        previous = Some((unoptimized, row.at_o0));
    }
    Ok(())
}

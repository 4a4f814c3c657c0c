//! The same build with every other installed release of LLVM.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::Failure;
use crate::oracle::{Oracle, Test};
use crate::subject::{Compiler, Llvm, Pipeline, Stage};
use crate::{Error, Judgement, Release, Subject};

/// Every `NAME-N` on the `PATH`, as Debian and apt.llvm.org install their releases side by side.
static INSTALLED: LazyLock<BTreeSet<(u32, String)>> = LazyLock::new(|| {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let entries = std::env::split_paths(&path)
        .filter_map(|folder| folder.read_dir().ok())
        .flatten()
        .flatten();
    let versioned = entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let (tool, release) = name.rsplit_once('-')?;
        Some((release.parse().ok()?, tool.to_owned()))
    });
    versioned.collect()
});

/// The subject in each release, oldest first. In its own release it is itself, wherever that is.
pub(super) fn builds(subject: &Subject) -> Vec<(u32, Subject)> {
    let Compiler::External(pipeline) = &subject.compiler else { return Vec::new() };
    let Some(own) = pipeline.stages[0].llvm.as_ref().map(|llvm| llvm.release) else {
        return Vec::new();
    };
    let releases: BTreeSet<u32> =
        INSTALLED.iter().map(|(release, _)| *release).chain([own]).collect();
    let build = |release| match release == own {
        true => Some(subject.clone()),
        false => {
            let stages = pipeline.stages.iter().map(|stage| in_release(stage, own, release));
            Some(Pipeline { stages: stages.collect::<Option<_>>()? }.into())
        }
    };
    releases.into_iter().filter_map(|release| Some((release, build(release)?))).collect()
}

/// A tool of another release than the first tool's stays, as long as it can read that one's output.
fn in_release(stage: &Stage, own: u32, release: u32) -> Option<Stage> {
    let Some(llvm) =
        stage.llvm.as_ref().filter(|llvm| llvm.release == own || llvm.release < release)
    else {
        return Some(stage.clone());
    };
    let mut words = stage.words.clone();
    words[0] = format!("{}-{release}", llvm.tool);
    let llvm = Some(Llvm { tool: llvm.tool, release, version: words[0].clone() });
    INSTALLED.contains(&(release, stage.tool()?.to_string())).then_some(Stage { words, llvm })
}

/// What each of `builds` makes of a test that `subject` is known to get wrong.
pub(super) fn judgements(
    oracle: &mut Oracle,
    subject: &Subject,
    builds: &[Subject],
    failure: &Failure,
    test: &Test,
) -> Result<Vec<Judgement>, Error> {
    builds
        .iter()
        .map(
            |build| {
                if build == subject {
                    Ok(Judgement::Wrong)
                } else {
                    failure.ask(oracle, build, test)
                }
            },
        )
        .collect()
}

/// Adds the column for `-O0`.
pub(super) fn table(
    oracle: &mut Oracle,
    builds: &[(u32, Subject)],
    at_level: &[Judgement],
    failure: &Failure,
    test: &Test,
) -> Result<Vec<Release>, Error> {
    let mut rows: Vec<Release> = Vec::new();
    let mut previous = None;
    for ((release, build), &at_level) in builds.iter().zip(at_level) {
        let unoptimized = build.default_baseline();
        let at_o0 = match (&unoptimized, rows.last()) {
            (None, _) => Judgement::Unknown,
            (Some(unoptimized), _) if unoptimized == build => at_level,
            (_, Some(last)) if unoptimized == previous => last.at_o0,
            (Some(unoptimized), _) => failure.ask(oracle, unoptimized, test)?,
        };
        previous = unoptimized;
        rows.push(Release { release: *release, at_level, at_o0 });
    }
    Ok(rows)
}

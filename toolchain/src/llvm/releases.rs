//! The same build with every other installed release of LLVM.

use std::collections::BTreeSet;

use super::Llvm;
use super::stage::Stage;
use super::tool::Installed;
use crate::installed::ON_PATH;
use crate::spec::Words;

/// In its own release a pipeline is itself, wherever its tools are.
pub(super) fn builds(llvm: &Llvm) -> Vec<(u32, Llvm)> {
    let Some(own) = llvm.release() else { return Vec::new() };
    let releases: BTreeSet<u32> =
        ON_PATH.iter().map(|(release, _)| *release).chain([own]).collect();
    let build = |release| {
        let stages = llvm.stages.iter().map(|stage| in_release(stage, own, release));
        Some((release, Llvm { stages: stages.collect::<Option<_>>()? }))
    };
    releases.into_iter().filter_map(build).collect()
}

/// A tool of another release than the first tool's stays, as long as it can read that one's output.
fn in_release(stage: &Stage, own: u32, release: u32) -> Option<Stage> {
    let moves = |installed: &&Installed| {
        release != own && (installed.release == own || installed.release < release)
    };
    let Some(&Installed { tool, .. }) = stage.installed.as_ref().filter(moves) else {
        return Some(stage.clone());
    };
    let program = format!("{tool}-{release}");
    ON_PATH.contains(&(release, tool.to_string())).then(|| Stage {
        words: Words::new(&program, stage.words[1..].iter().cloned()),
        installed: Some(Installed { tool, release, version: program }),
        cpu: stage.cpu.clone(),
    })
}

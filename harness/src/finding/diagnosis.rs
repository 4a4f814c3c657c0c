//! What triage has learnt about a finding.

use foldcheck_toolchain::Judgement;
use serde::{Deserialize, Serialize};

/// One row of the release table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Release {
    /// The compiler's major release.
    pub(crate) release: u32,
    /// With the subject's own flags.
    pub(crate) at_level: Judgement,
    /// With the code generator alone, at `-O0`.
    pub(crate) at_o0: Judgement,
}

/// What tells one bug from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Triage {
    /// The guilty fold or pass, under the same name in every release; or `unknown`.
    pub(crate) blame: String,
    /// How the blame was found, or the switches that cure the bug, in a sentence.
    pub(crate) explanation: String,
    /// The reduced program without its names, constants and exact types.
    pub(crate) shape: String,
    /// Every installed release of the compiler, oldest first; none if it has no releases.
    pub(crate) releases: Vec<Release>,
}

impl Triage {
    /// Whether the evidence of the cause agrees. Releases count only where both were tried, since machines differ in what they have.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let contradicts = |ours: &Release| {
            let theirs = other.releases.iter().find(|theirs| theirs.release == ours.release);
            let both = theirs.map(|theirs| [ours.at_level, theirs.at_level]);
            both.is_some_and(|both| {
                both.contains(&Judgement::Right) && both.contains(&Judgement::Wrong)
            })
        };
        self.blame == other.blame && !self.releases.iter().any(contradicts)
    }

    pub(super) fn status(&self) -> Option<String> {
        let last_wrong = self.releases.iter().rposition(|row| row.at_level == Judgement::Wrong)?;
        Some(
            match self.releases[last_wrong..].iter().find(|row| row.at_level == Judgement::Right) {
                Some(fixed) => format!("fixed in {}", fixed.release),
                None => format!("still wrong in {}", self.releases[last_wrong].release),
            },
        )
    }
}

/// The code that one compiler makes of a reproducer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Listing {
    /// Its SPEC.
    pub(crate) spec: String,
    /// Whether the code is right.
    pub(crate) judgement: Judgement,
    /// Its disassembly: a line `name:` for each function, and one for each instruction.
    pub(crate) assembly: String,
}

/// What qemu-arm says, as a second opinion on the emulator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Confirmation {
    /// There is no code to run, or the hit is untriaged.
    #[default]
    NotTried,
    /// The standalone driver shows the bug too.
    Confirmed,
    /// The code is right there, so the emulator may be at fault.
    NotConfirmed,
    /// The driver could not be built or run, for this reason.
    Unavailable(String),
}

/// What a report shows beside the program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Evidence {
    /// The version that each of the subject's tools states.
    pub(crate) versions: Vec<String>,
    /// The reproducer exactly as the subject was given it: in its syntax, and wrapped if need be.
    pub(crate) module: String,
    /// The shell command that compiles `repro.ll` as the subject did.
    pub(crate) command: String,
    /// The subject's code, unless it failed to compile.
    pub(crate) wrong: Option<Listing>,
    /// The code to compare it with: of a build that is right, if there is one.
    pub(crate) reference: Option<Listing>,
    /// The second opinion.
    pub(crate) qemu: Confirmation,
}

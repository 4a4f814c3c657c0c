//! What triage has learnt about a finding.

use foldcheck_toolchain::{Judgement, Rewrite};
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
    /// The evidence of the cause, beside the blame and the releases.
    #[serde(default)]
    pub(crate) signature: Signature,
}

/// Evidence of a bug's cause. It can be computed again from the finding's reproducer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Signature {
    /// That of the method. It is 0 in a finding that has no signature.
    pub(crate) version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) proof: Option<Proof>,
    /// The guilty step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rewrite: Option<Rewrite>,
    /// The switches with which the result is right.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) cures: Vec<String>,
    /// Where no step is known: a digest of what the wrong code gives on some other inputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) answers: Option<String>,
}

impl Signature {
    /// Raise it when triage would find another signature for the same reproducer.
    pub(crate) const VERSION: u32 = 1;

    pub(crate) fn is_current(&self) -> bool {
        self.version == Self::VERSION
    }
}

/// What identifies a bug in any program, reduced or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Proof {
    /// This planted fault alone is enough.
    Fault(String),
    /// The code does exactly what the program would if vector arithmetic flushed subnormals.
    NeonFlush,
}

impl Triage {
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
    /// In C: the function under test, if `f` only wraps it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) wrapped: Option<String>,
    /// For GCC: a test for `gcc.dg`, if one shows the bug.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) dg_test: String,
    /// The shell command that compiles the reproducer as the subject did.
    pub(crate) command: String,
    /// The subject's code, unless it failed to compile.
    pub(crate) wrong: Option<Listing>,
    /// The code to compare it with: of a build that is right, if there is one.
    pub(crate) reference: Option<Listing>,
    /// The second opinion.
    pub(crate) qemu: Confirmation,
}

impl Evidence {
    /// The wrong code, and the reference unless it is the same.
    pub(crate) fn listings(&self) -> Vec<&Listing> {
        let mut listings = Vec::from_iter(self.wrong.iter().chain(&self.reference));
        listings.dedup_by(|later, earlier| later.assembly == earlier.assembly);
        listings
    }
}

//! Findings, runs and summaries as plain data, in the form that the store and `--json` have.

mod checkpoint;
mod coverage;
mod diagnosis;
mod example;
mod features;
mod float;
mod identity;
mod note;
mod queue;
mod reach;
mod results;
mod rule;
mod summary;
mod symptom;

use std::fmt::Display;
use std::path::PathBuf;

use foldcheck_arch::Target;
use foldcheck_ir::{CDialect, Dialect};
use foldcheck_toolchain::listing::Language;
use foldcheck_toolchain::{InputLanguage, Judgement, Setup, Variations};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(crate) use self::checkpoint::{Checkpoint, WaitingHit};
pub use self::coverage::Percent;
pub(crate) use self::diagnosis::{
    Confirmation, Evidence, Listing, Proof, Release, Signature, Triage,
};
pub(crate) use self::example::{CFunction, ENTRY, Example};
pub(crate) use self::features::{telling_type, weight};
pub(crate) use self::float::Float;
pub(crate) use self::identity::{Traits, form};
pub use self::note::Note;
pub(crate) use self::queue::Queue;
pub(crate) use self::reach::Reach;
pub use self::results::{Results, RunRecord, Stored};
pub use self::rule::Rule;
pub use self::summary::Summary;
pub(crate) use self::summary::{BlockCoverage, Comparison, FindingSummary, Origin};
pub use self::symptom::{Kind, Symptom};

/// How many programs a finding keeps beside its first.
const MAX_OTHERS: usize = 3;
/// What stands for the blame of a hit.
const UNTRIAGED: &str = "untriaged";
/// The format of the files that this release writes.
pub(crate) const FORMAT: u32 = 1;

/// Which builds of a run were wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Party {
    /// The subject, while its baseline was right, or there was none.
    Subject,
    /// The baseline, while the subject was right.
    Baseline,
    /// Both.
    Both,
}

impl Party {
    /// Who is wrong, if one build is and `other` is the judgement of the one it is compared with.
    pub(crate) fn blamed(other: Option<Judgement>, is_subject: bool) -> Self {
        match (other, is_subject) {
            (Some(Judgement::Wrong), _) => Self::Both,
            (_, true) => Self::Subject,
            (_, false) => Self::Baseline,
        }
    }
}

/// One bug.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The version of this format.
    pub(crate) format: u32,
    /// The name of its folder.
    pub id: String,
    /// Its kind.
    pub kind: Kind,
    /// The SPEC of the build that is wrong. If only a run's baseline was, it is that.
    pub subject: String,
    /// The options at the end of that SPEC that `--vary-flags` drew. Triage keeps those that the bug needs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawn_flags: Vec<String>,
    /// The SPEC of the build that it was compared with.
    pub baseline: Option<String>,
    /// Which builds of the run were wrong.
    pub(crate) wrong: Party,
    /// What they compiled for.
    pub target: Target,
    /// Whether the subject was given typed pointers.
    pub(crate) typed_pointers: bool,
    /// What the subject was given.
    #[serde(default, skip_serializing_if = "InputLanguage::is_ir")]
    pub(crate) language: InputLanguage,
    /// Whether that was C without GNU's extensions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) plain_c: bool,
    /// The objects and archives that the code was linked with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runtime: Vec<PathBuf>,
    /// How many programs have shown it.
    pub hits: u64,
    /// Whether the compiler failed once and not again. Its folder then has the module and the object.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub not_repeatable: bool,
    /// The size of the reproducer, terminators not counted.
    pub instructions: usize,
    /// The first program that showed it.
    pub(crate) original: Example,
    /// That program at its smallest, once it has been reduced.
    #[serde(default)]
    pub(crate) reduced: Option<Example>,
    /// A few more programs that reduced to the same bug.
    #[serde(default)]
    pub(crate) others: Vec<Example>,
    /// What tells it from other bugs. `None` for a hit that is untriaged.
    #[serde(default)]
    pub(crate) triage: Option<Triage>,
    /// What a report shows of the reproducer's builds.
    #[serde(default)]
    pub(crate) evidence: Evidence,
    /// Where else it was seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) also_seen: Vec<Occurrence>,
    /// The id and title of the known bug that it is most like, though it is not that bug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) resembles: Option<String>,
    /// It has a file of its own.
    #[serde(skip)]
    pub note: Note,
}

/// A build, a target and a symptom with which a bug has shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Occurrence {
    pub(crate) subject: String,
    pub(crate) target: Target,
    pub(crate) kind: Kind,
}

impl Display for Occurrence {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} in `{}` for {}", self.kind, self.subject, self.target)
    }
}

/// A short name that depends only on `parts`.
pub(crate) fn id_of(parts: &[&dyn Display]) -> String {
    let digest = parts
        .iter()
        .fold(Sha256::new(), |digest, part| digest.chain_update(format!("{part}\0")))
        .finalize();
    digest[..5].iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Finding {
    /// The smallest example.
    pub(crate) fn reproducer(&self) -> &Example {
        self.reduced.as_ref().unwrap_or(&self.original)
    }

    /// A SPEC without the drawn options, if it ends in them.
    pub(crate) fn without_drawn_flags<'a>(&self, spec: &'a str) -> Option<&'a str> {
        let flags = self.drawn_flags.join(" ");
        spec.strip_suffix(&flags)?.strip_suffix(' ').filter(|_| Variations::could_give(&flags))
    }

    /// `setup`, with the target and the kind of text that its subject had.
    pub(crate) fn setup(&self, setup: &Setup) -> Setup {
        Setup {
            target: self.target,
            dialect: if self.typed_pointers { Dialect::TYPED } else { setup.dialect },
            language: self.language,
            c_dialect: if self.plain_c { CDialect::Standard } else { CDialect::Gnu },
            ..setup.clone()
        }
    }

    /// The reproducer as people are shown it: in the language that the subject was given.
    pub(crate) fn shown_program(&self) -> &str {
        let is_c = self.language == InputLanguage::C && !self.evidence.module.is_empty();
        if is_c { &self.evidence.module } else { &self.reproducer().program }
    }

    /// Whether a compiler has failed, so that there is no code to be wrong.
    pub(crate) fn has_no_code(&self) -> bool {
        matches!(self.kind, Kind::CompilerCrash | Kind::CompilerTimeout)
    }

    /// Whether it is a bug, and not just a hit.
    pub fn is_triaged(&self) -> bool {
        self.triage.is_some()
    }

    /// The guilty pass, or `untriaged`.
    pub(crate) fn blame(&self) -> &str {
        self.triage.as_ref().map_or(UNTRIAGED, |triage| &triage.blame)
    }

    /// Whether it is worth filing: "still wrong in 22" or "fixed in 15", if releases were tried.
    pub(crate) fn status(&self) -> Option<String> {
        self.triage.as_ref()?.status()
    }

    pub(crate) fn signature(&self) -> Option<&Signature> {
        self.triage.as_ref().map(|triage| &triage.signature)
    }

    /// The finding that people have said it is the same as, or else itself.
    pub(crate) fn original_among<'a>(&'a self, others: &[&'a Self]) -> &'a Self {
        let next = |finding: &&'a Self| {
            others.iter().copied().find(|other| Some(&other.id) == finding.note.same_as.as_ref())
        };
        // Notes that were edited by hand could go round in a circle.
        std::iter::successors(Some(self), next).take(others.len() + 1).last().unwrap_or(self)
    }

    /// The one opcode that the guilty step brings into the code, if it adds nothing else.
    pub(crate) fn guilty_opcode(&self) -> Option<&str> {
        let rewrite = self.signature()?.rewrite.as_ref()?;
        let [only] = &rewrite.after[..] else { return None };
        let opcode = rewrite.language.opcode(only);
        let is_rare = !features::PLAIN_MNEMONICS.contains(&opcode);
        (rewrite.language == Language::Assembly && is_rare).then_some(opcode)
    }

    /// The function that the input is for, if `@f` of the compiled module is only a wrapper.
    pub(crate) fn wrapped_function(&self) -> Option<String> {
        if self.language == InputLanguage::C {
            return self.evidence.wrapped.clone();
        }
        let own = self.reproducer().parse().ok()?;
        let module = foldcheck_ir::parse(&self.evidence.module).ok()?.module;
        let has_wrapper = module.functions.len() > own.module.functions.len();
        has_wrapper.then(|| module.functions[own.entry].name.clone())
    }

    pub(crate) fn occurrence(&self) -> Occurrence {
        Occurrence { subject: self.subject.clone(), target: self.target, kind: self.kind }
    }

    /// Counts another finding of the same bug, and keeps its program if there is room.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.hits += other.hits;
        for occurrence in [other.occurrence()].into_iter().chain(other.also_seen.iter().cloned()) {
            if occurrence != self.occurrence() && !self.also_seen.contains(&occurrence) {
                self.also_seen.push(occurrence);
            }
        }
        for example in [&other.original].into_iter().chain(&other.others) {
            let is_new = [&self.original]
                .into_iter()
                .chain(&self.others)
                .all(|kept| kept.program != example.program);
            if is_new && self.others.len() < MAX_OTHERS {
                self.others.push(example.clone());
            }
        }
    }
}

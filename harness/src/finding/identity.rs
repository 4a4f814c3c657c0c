//! When two findings are one bug. In doubt they are two.
//!
//! Evidence of the cause comes first: a proof, a crash's message, the guilty pass and the release
//! that fixed the bug. Where that only fails to tell two findings apart, their reproducers must be
//! alike too, and the more so the less the evidence says.

use foldcheck_ir::{Function, Op, Program};
use foldcheck_toolchain::listing::Language;
use foldcheck_toolchain::{
    Judgement, Rewrite, crash_message, distinctive_crash_message, without_particulars,
};

use super::features::Features;
use super::{Example, Finding, Kind, Proof, Release};

/// The [overlap](Features::overlap) that two reproducers need if no evidence speaks either way.
const NEEDED_OVERLAP: u32 = 70;
/// How much less they need for each piece of evidence that they share, or more for one they do not.
const EVIDENCE: u32 = 15;
/// What they need however much evidence they share.
const LEAST_OVERLAP: u32 = 35;
/// From this overlap on, a known bug is worth naming beside a new one.
const RESEMBLANCE: u32 = 25;

/// The blames of a code generator's own steps. They say how far the search got, not what is guilty.
const SELECTION: [&str; 3] = ["codegen", "dagcombine", "arm-isel"];
/// These share their folds.
const SIMPLIFIERS: [&str; 2] = ["instcombine", "instsimplify"];
const UNKNOWN: &str = "unknown";

/// How a build fails. One wrong instruction can give any kind of wrong code.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Failure {
    WrongCode,
    /// With the message, or else with the first line that it printed.
    Crash {
        words: String,
        is_distinctive: bool,
    },
    Other(Kind),
}

/// All that a finding is compared by.
#[derive(Clone, Debug)]
pub(crate) struct Traits {
    /// Only if it is untriaged.
    hit: Option<String>,
    failure: Failure,
    pub(crate) proof: Option<Proof>,
    is_current: bool,
    blame: String,
    /// The opcodes before and after the guilty step.
    step: Option<[Vec<String>; 2]>,
    step_language: Option<Language>,
    releases: Vec<Release>,
    /// Its SPEC's words, if nothing is known of the compiler's passes and releases.
    commands: Option<Vec<String>>,
    /// Whether it is a user's C, of which the unoptimized IR looks like any other's.
    is_unreduced_c: bool,
    features: Features,
    /// See [`form`].
    pub(crate) form: String,
}

/// A program's shape with the predicates of its compares, and with vectors as their lanes.
pub(crate) fn form(program: &Program) -> String {
    let ops = program.module.functions.values().flat_map(Function::all_ops);
    let mut predicates = Vec::from_iter(ops.filter_map(|(_, op)| predicate(op)));
    predicates.sort();
    format!("{} {predicates:?}", foldcheck_reduce::shape(program).replace(['<', '>'], ""))
}

fn predicate(op: &Op) -> Option<String> {
    if let Op::ICmp { predicate, .. } = op {
        Some(format!("{predicate:?}"))
    } else if let Op::FCmp { predicate, .. } = op {
        Some(format!("{predicate:?}"))
    } else {
        None
    }
}

/// In assembly it matters whether an instruction sets or reads the flags.
fn opcodes(Rewrite { language, before, after, .. }: &Rewrite) -> [Vec<String>; 2] {
    [before, after].map(|lines| {
        let mut opcodes = Vec::from_iter(lines.iter().map(|line| match language {
            Language::Ir | Language::Machine => language.opcode(line).to_owned(),
            Language::Assembly => language.outline(line),
        }));
        opcodes.sort();
        opcodes
    })
}

impl Failure {
    /// A message is read anew, so that a finding which an earlier release stored follows today's rule.
    fn of(Example { symptom, .. }: &Example) -> Self {
        match symptom.kind {
            Kind::CompilerCrash => {
                let mut lines = symptom.output.lines().filter(|line| !line.trim().is_empty());
                let said = lines.next().unwrap_or(&symptom.actual);
                Self::Crash {
                    words: crash_message(&symptom.output)
                        .unwrap_or_else(|| without_particulars(said)),
                    is_distinctive: distinctive_crash_message(&symptom.output).is_some(),
                }
            }
            Kind::CompilerTimeout | Kind::InvalidIr | Kind::CodeGrowth => Self::Other(symptom.kind),
            Kind::WrongValue | Kind::WrongMemory | Kind::WrongCalls | Kind::WrongVolatile => {
                Self::WrongCode
            }
            Kind::StrayLoad | Kind::Abi | Kind::Trap | Kind::Hang | Kind::MorePoison => {
                Self::WrongCode
            }
        }
    }
}

impl Traits {
    pub(crate) fn of(finding: &Finding) -> Self {
        let (example, signature) = (finding.reproducer(), finding.signature());
        let rewrite = signature.and_then(|signature| signature.rewrite.as_ref());
        let releases = finding.triage.as_ref().map_or(Vec::new(), |it| it.releases.clone());
        let is_opaque = releases.is_empty() && finding.blame() == UNKNOWN;
        let program = example.parse().ok();
        Self {
            hit: (!finding.is_triaged()).then(|| finding.id.clone()),
            failure: Failure::of(example),
            proof: signature.and_then(|signature| signature.proof.clone()),
            is_current: signature.is_some_and(|signature| signature.is_current()),
            blame: finding.blame().to_owned(),
            step: rewrite.map(opcodes),
            step_language: rewrite.map(|rewrite| rewrite.language),
            releases,
            is_unreduced_c: example.source.is_some(),
            commands: is_opaque.then(|| without_levels(&finding.subject)),
            features: program
                .as_ref()
                .map(|it| Features::of(example, it, rewrite))
                .unwrap_or_default(),
            form: program.as_ref().map_or_else(|| finding.id.clone(), form),
        }
    }

    /// What a new finding's id is made from.
    pub(crate) fn summary(&self) -> String {
        let Self { failure, blame, commands, form, .. } = self;
        let fixed_after = self.wrong_releases().next_back();
        match (&self.proof, failure) {
            (Some(proof), _) => format!("{proof:?}"),
            (None, Failure::Crash { is_distinctive: true, .. }) => {
                format!("{failure:?} {blame} {fixed_after:?} {commands:?}")
            }
            (None, _) => format!("{failure:?} {blame} {fixed_after:?} {commands:?} {form}"),
        }
    }

    /// Whether triage has found more than that the compiler is wrong.
    pub(crate) fn has_cause(&self) -> bool {
        self.proof.is_some() || self.step.is_some()
    }

    /// Whether nothing is known of the compiler's passes and releases.
    pub(crate) fn is_opaque(&self) -> bool {
        self.commands.is_some()
    }

    /// One that is untriaged is only ever itself.
    pub(crate) fn is_same_bug(&self, other: &Self) -> bool {
        if self.hit.is_some() || other.hit.is_some() {
            return self.hit == other.hit;
        }
        if self.is_current && other.is_current && (self.proof.is_some() || other.proof.is_some()) {
            return self.proof == other.proof;
        }
        if self.failure != other.failure
            || !self.has_same_fix(other)
            || self.commands != other.commands
        {
            return false;
        }
        match self.failure {
            Failure::Crash { is_distinctive: true, .. } => self.blame == other.blame,
            _ if self.has_telling_step()
                && (&self.blame, &self.step) == (&other.blame, &other.step) =>
            {
                true
            }
            // The verifier has named one pass and one opcode for both.
            _ if self.step_language == Some(Language::Machine) => {
                (&self.blame, &self.step) == (&other.blame, &other.step)
            }
            _ if self.is_opaque() || self.is_unreduced_c || other.is_unreduced_c => {
                self.form == other.form
            }
            _ => self.needed_overlap(other).is_some_and(|needed| self.likeness(other) >= needed),
        }
    }

    /// Whether both compilers crash or hang in the same pass and with the same words.
    pub(crate) fn stops_alike(&self, hit: &Self) -> bool {
        (&self.failure, &self.blame) == (&hit.failure, &hit.blame)
            && (self.commands == hit.commands || !self.releases.is_empty())
    }

    /// Whether it might be the same bug, and so is worth a closer look or a mention.
    pub(crate) fn is_related(&self, new: &Self) -> bool {
        let is_built_in = |it: &Self| it.releases.is_empty() && !it.is_opaque();
        let may_share_proof = new.proof.is_some() && !self.is_current && self.has_same_fix(new);
        let is_alike = self.failure == new.failure && self.likeness(new) >= RESEMBLANCE;
        is_built_in(self) == is_built_in(new) && (is_alike || may_share_proof)
    }

    /// From 0 to 100.
    pub(crate) fn likeness(&self, other: &Self) -> u32 {
        self.features.overlap(&other.features)
    }

    /// `None` if their blames rule it out.
    fn needed_overlap(&self, other: &Self) -> Option<u32> {
        let both_in = |names: &[&str]| [self, other].iter().all(|it| names.contains(&&*it.blame));
        let either_selects = [self, other].iter().any(|it| SELECTION.contains(&&*it.blame));
        let either_is_late = self.is_machine_pass() || other.is_machine_pass();
        let mut needed = NEEDED_OVERLAP;
        if self.blame == other.blame || both_in(&SIMPLIFIERS) {
            needed -= if both_in(&SELECTION) || both_in(&SIMPLIFIERS) { 0 } else { EVIDENCE };
        } else if both_in(&SELECTION) {
            needed += if self.is_current && other.is_current { EVIDENCE } else { 0 };
        } else if either_selects && either_is_late && self.has_same_history(other) {
            // A pass that merely tidies up can be what lets a selector's mistake show.
            needed += 2 * EVIDENCE;
        } else {
            return None;
        }
        if self.has_same_history(other) {
            needed -= EVIDENCE;
        }
        if self.is_fixed_with(other) {
            needed -= EVIDENCE;
        } else if self.differs_in_a_release(other) {
            needed += EVIDENCE;
        }
        if self.step.is_some() && self.step == other.step {
            needed = needed.saturating_sub(2 * EVIDENCE);
        } else if both_in(&SIMPLIFIERS) && self.step.is_some() && other.step.is_some() {
            // These passes have thousands of folds, and each release fixes some.
            needed = needed.max(NEEDED_OVERLAP);
        }
        Some(needed.clamp(LEAST_OVERLAP, 100))
    }

    /// Whether the step replaces some machine instructions by others that compute something.
    /// Many different bugs only drop instructions, or fold them to a constant.
    fn has_telling_step(&self) -> bool {
        let computes =
            |opcode: &String| !["mov", "mvn", "ldr", "it"].iter().any(|it| opcode.starts_with(it));
        self.step_language == Some(Language::Assembly)
            && self.step.iter().flatten().all(|side| side.iter().any(computes))
    }

    fn is_machine_pass(&self) -> bool {
        self.step_language == Some(Language::Assembly) && !SELECTION.contains(&&*self.blame)
    }

    fn wrong_releases(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.releases.iter().filter(|row| row.at_level == Judgement::Wrong).map(|row| row.release)
    }

    /// For each release that judges both, oldest first: whether it is wrong on either.
    /// Machines differ in the releases that they have.
    fn shared_releases(&self, other: &Self) -> Vec<[bool; 2]> {
        let shared = self.releases.iter().filter_map(|ours| {
            let theirs = other.releases.iter().find(|theirs| theirs.release == ours.release)?;
            let both = [ours.at_level, theirs.at_level];
            (!both.contains(&Judgement::Unknown)).then(|| both.map(|it| it == Judgement::Wrong))
        });
        shared.collect()
    }

    fn differs_in_a_release(&self, other: &Self) -> bool {
        self.shared_releases(other).iter().any(|[ours, theirs]| ours != theirs)
    }

    /// Which programs reach a bug changes from release to release, but a fix ends it for all.
    fn has_same_fix(&self, other: &Self) -> bool {
        let shared = self.shared_releases(other);
        shared.iter().rfind(|both| both.contains(&true)).is_none_or(|both| *both == [true; 2])
    }

    /// Whether both are wrong in the same releases, and right in some.
    fn has_same_history(&self, other: &Self) -> bool {
        !self.differs_in_a_release(other) && self.shared_releases(other).contains(&[false; 2])
    }

    /// Whether one release has fixed both. Between distant releases, many bugs are fixed.
    fn is_fixed_with(&self, other: &Self) -> bool {
        let shared = self.shared_releases(other);
        shared.len() > 2 && shared.last() == Some(&[false; 2]) && shared.contains(&[true; 2])
    }
}

/// The words of a SPEC but for its optimization levels.
fn without_levels(spec: &str) -> Vec<String> {
    let is_level = |word: &&str| word.len() <= 4 && word.starts_with("-O");
    spec.split_whitespace().filter(|word| !is_level(word)).map(str::to_owned).collect()
}

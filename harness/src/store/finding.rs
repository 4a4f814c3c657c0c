//! A finding, as `finding.json` holds it.

use std::fmt::{self, Display};

use foldcheck_ir::Case;
use foldcheck_ir::{Input, Interpreter, Program, Type};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Confirmation, Evidence, Judgement, Triage};
use crate::oracle::{ENTRY, Test, canonical};
use crate::{Kind, Symptom, Target};

/// The format of the files that this release writes.
pub(crate) const FORMAT: u32 = 1;

/// Which builds of a run were wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Party {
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

/// A program and an input that a build gets wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Example {
    /// The seed and number, or the file and function, that it comes from.
    pub origin: String,
    /// The IR; `@f` is the function under test.
    pub program: String,
    /// None if the compiler itself fails.
    pub input: Option<Input>,
    /// What goes wrong.
    pub symptom: Symptom,
}

impl Example {
    pub(crate) fn new(origin: impl Display, test: &Test, symptom: Symptom) -> Self {
        let input = test.cases.first().map(|case| case.input.clone());
        Self {
            origin: origin.to_string(),
            program: canonical(&test.program).to_string(),
            input,
            symptom,
        }
    }

    pub(crate) fn parse(&self) -> Result<Program, String> {
        let module = foldcheck_ir::parse(&self.program)
            .map_err(|error| format!("its program is not valid: {error}"))?
            .module;
        let entry =
            module.function_named(ENTRY).filter(|&entry| !module.functions[entry].is_declaration());
        Ok(Program::new(module, entry.ok_or("its program does not define @f")?))
    }

    /// The program with its one input, and what the interpreter says of it today.
    pub(crate) fn test(&self) -> Result<Test, String> {
        let program = self.parse()?;
        let case = self
            .input
            .clone()
            .map(|input| Case::new(&mut Interpreter::new(&program), input))
            .transpose();
        let case = case.map_err(|dropped| format!("its input says nothing: {dropped}"))?;
        Ok(Test { program, cases: Vec::from_iter(case) })
    }

    /// The input, a line for the arguments and one for each piece of memory.
    pub(crate) fn input_lines(&self) -> Vec<String> {
        let (Some(input), Ok(program)) = (&self.input, self.parse()) else { return Vec::new() };
        let mut lanes = input.args.iter();
        let mut show = |ty: Type| {
            let lanes: Vec<String> =
                lanes.by_ref().take(ty.lane_count()).map(|bits| format!("{bits:#x}")).collect();
            if ty.is_scalar() { lanes.concat() } else { format!("<{}>", lanes.join(", ")) }
        };
        let args: Vec<String> =
            program.function().signature().params.iter().map(|param| show(param.ty)).collect();
        let mut lines = vec![format!("@{ENTRY}({})", args.join(", "))];
        for (index, bytes) in input.buffers.iter().enumerate() {
            lines.push(format!(
                "buffer {index} at {:#x}: {}",
                Input::buffer_address(index),
                hex(bytes)
            ));
        }
        let globals = input.globals.iter().enumerate().filter(|(_, bytes)| !bytes.is_empty());
        lines.extend(globals.map(|(index, bytes)| format!("@g{index}: {}", hex(bytes))));
        lines
    }
}

fn hex(bytes: &[u8]) -> String {
    const SHOWN: usize = 64;
    let digits: Vec<String> = bytes.iter().take(SHOWN).map(|byte| format!("{byte:02x}")).collect();
    digits.join(" ") + if bytes.len() > SHOWN { " ..." } else { "" }
}

/// One bug.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The version of this format.
    pub format: u32,
    /// The name of its folder.
    pub id: String,
    /// Its kind.
    pub kind: Kind,
    /// The SPEC of the build that is wrong. If only a run's baseline was, it is that.
    pub subject: String,
    /// The SPEC of the build that it was compared with.
    pub baseline: Option<String>,
    /// Which builds of the run were wrong.
    pub wrong: Party,
    /// What they compiled for.
    pub target: Target,
    /// Whether the subject was given typed pointers.
    pub typed_pointers: bool,
    /// How many programs have shown it.
    pub hits: u64,
    /// The size of the reproducer, terminators not counted.
    pub instructions: usize,
    /// The first program that showed it.
    pub original: Example,
    /// That program at its smallest, once it has been reduced.
    #[serde(default)]
    pub reduced: Option<Example>,
    /// A few more programs that reduced to the same bug.
    #[serde(default)]
    pub others: Vec<Example>,
    /// What tells it from other bugs. `None` for a hit that is untriaged.
    #[serde(default)]
    pub triage: Option<Triage>,
    /// What a report shows of the reproducer's builds.
    #[serde(default)]
    pub evidence: Evidence,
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
    pub fn reproducer(&self) -> &Example {
        self.reduced.as_ref().unwrap_or(&self.original)
    }

    /// The guilty pass, or `untriaged`.
    pub fn blame(&self) -> &str {
        self.triage.as_ref().map_or("untriaged", |triage| &triage.blame)
    }

    /// Whether it is worth filing: "still wrong in 22" or "fixed in 15", if releases were tried.
    pub fn status(&self) -> Option<String> {
        self.triage.as_ref()?.status()
    }

    /// Whether two findings are one bug. One that is untriaged is only ever itself.
    pub(crate) fn is_same_bug(&self, other: &Self) -> bool {
        match (&self.triage, &other.triage) {
            (Some(ours), Some(theirs)) => self.kind == other.kind && ours.agrees_with(theirs),
            (None, None) => self.id == other.id,
            _ => false,
        }
    }
}

/// What a terminal shows.
impl Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let example = self.reproducer();
        writeln!(out, "{} in `{}` for {}", self.kind, self.subject, self.target)?;
        if let Some(triage) = &self.triage {
            let status = self.status().map(|status| format!(", {status}")).unwrap_or_default();
            writeln!(out, "  blame:    {}{status}", triage.blame)?;
        }
        if self.evidence.qemu == Confirmation::NotConfirmed {
            writeln!(
                out,
                "  warning:  the code is right under qemu-arm, so the emulator may be at fault"
            )?;
        }
        writeln!(out, "  from:     {}", example.origin)?;
        match (&self.baseline, self.wrong) {
            (Some(baseline), Party::Both) => writeln!(out, "  as wrong: `{baseline}`")?,
            (Some(baseline), _) => writeln!(out, "  right:    `{baseline}`")?,
            (None, _) => {}
        }
        writeln!(out, "\n{}", example.program)?;
        for (index, line) in example.input_lines().iter().enumerate() {
            writeln!(out, "  {:9} {line}", if index == 0 { "input:" } else { "" })?;
        }
        let symptom = &example.symptom;
        writeln!(
            out,
            "  wrong:    {}\n  expected: {}\n  actual:   {}",
            symptom.place, symptom.expected, symptom.actual
        )?;
        let printable = |line: &str| line.replace(|character: char| character.is_control(), " ");
        symptom
            .output
            .lines()
            .take(12)
            .try_for_each(|line| writeln!(out, "  | {:.200}", printable(line)))
    }
}

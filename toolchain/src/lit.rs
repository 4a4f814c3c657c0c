//! A reproducer as a lit test, which fails on the wrong compiler and passes on a right one.

use foldcheck_ir::Dialect;

use crate::listing::{self, Language};
use crate::{InputLanguage, Setup, Subject, join};

/// What the checks of a test are made from.
pub struct Contrast<'a> {
    /// The disassembly of the wrong code.
    pub wrong: &'a str,
    /// The mnemonic of the instruction that is at fault, if one is.
    pub culprit: Option<&'a str>,
    /// A build with the same flags that is right, and its disassembly.
    pub right: Option<(&'a Subject, &'a str)>,
}

/// The directives of a lit test.
pub struct LitTest {
    command: String,
    /// A sentence on where the checks come from.
    source: Option<String>,
    checks: Vec<String>,
}

/// Words for a `RUN:` line, in which `%` starts a substitution.
pub(crate) fn escaped(words: &[String]) -> String {
    join(words).replace('%', "%%")
}

impl LitTest {
    pub(crate) fn new(command: String) -> Self {
        Self { command, source: None, checks: Vec::new() }
    }

    /// A test that foldcheck judges, for a failure that no output shows.
    pub fn by_replay(subject: &Subject) -> Self {
        Self::new(format!("foldcheck replay %S --subject {}", escaped(&[subject.to_string()])))
    }

    /// A test of the disassembly, for a compiler without a test suite that foldcheck knows.
    pub(crate) fn through_foldcheck(subject: &Subject, setup: &Setup) -> Self {
        let spec = subject.to_string();
        let mut options =
            vec!["--subject", &spec, "--target", setup.target.triple, "--emit", "asm"];
        if subject.dialect(setup) == Dialect::TYPED {
            options.extend(["--dialect", "typed"]);
        }
        let options: Vec<String> = options.into_iter().map(str::to_owned).collect();
        Self::new(format!("foldcheck compile %s {}", escaped(&options)))
    }

    /// Adds the strongest checks that the wrong output fails: all of a right output, or else the
    /// absence of the guilty instruction, or else that of the wrong code as a whole.
    pub(crate) fn checking(self, Contrast { wrong, culprit, right }: &Contrast<'_>) -> Self {
        let with = |source: &str, checks| Self { source: Some(source.to_owned()), checks, ..self };
        if let Some((build, output)) = right.filter(|(_, output)| !passes(wrong, output)) {
            let source = format!("The checks are the output of {build}, which is right.");
            return with(&source, Vec::from_iter(expected(output).map(|check| check.directive())));
        }
        let is_culprit = |line: &&String| Some(Language::Assembly.opcode(line)) == *culprit;
        let instructions = listing::instructions(wrong);
        match instructions.iter().filter(is_culprit).collect::<Vec<_>>()[..] {
            [instruction] => with(
                "No build with these flags is right, so the check forbids the guilty instruction.",
                vec![format!("CHECK-NOT: {}", literal(instruction))],
            ),
            _ => with(
                "No build with these flags is right, so the check forbids exactly the wrong code.",
                vec![format!("CHECK-NOT: {}", whole_code(wrong))],
            ),
        }
    }

    /// The comment lines that go before the module, with these notes among them.
    pub fn header(&self, mut notes: Vec<String>, language: InputLanguage) -> String {
        let start = if language == InputLanguage::C { "//" } else { ";" };
        let check = if self.checks.is_empty() { "" } else { " | FileCheck %s" };
        let mut lines = vec![format!("RUN: {}{check}", self.command), String::new()];
        notes.extend(self.source.clone());
        // lit and FileCheck would obey a directive even inside a user's text.
        let harmless = |note: &String| note.replace("RUN:", "RUN :").replace("CHECK", "check");
        lines.extend(notes.iter().map(harmless));
        if !self.checks.is_empty() {
            lines.push(String::new());
            lines.extend(self.checks.iter().cloned());
        }
        let comment = |line: &String| {
            format!("{start} {}", line.replace(char::is_control, " ")).trim_end().to_owned() + "\n"
        };
        lines.iter().map(comment).collect()
    }
}

/// Some text that FileCheck must find.
enum Check {
    Label(String),
    Instruction(String),
}

impl Check {
    fn text(&self) -> &str {
        let (Self::Label(text) | Self::Instruction(text)) = self;
        text
    }

    fn directive(&self) -> String {
        match self {
            Self::Label(text) => format!("CHECK-LABEL: {text}"),
            Self::Instruction(text) => format!("CHECK: {}", literal(text)),
        }
    }
}

fn literal(text: &str) -> String {
    text.replace("{{", "{{[{][{]}}").replace("[[", r"{{\[\[}}")
}

/// As FileCheck reads a line.
fn single_spaced(line: &str) -> String {
    Vec::from_iter(line.split_whitespace()).join(" ")
}

/// A check for each function and each instruction of assembly or IR.
fn expected(output: &str) -> impl Iterator<Item = Check> {
    let is_ours = |name: &&str| *name == "f" || name.starts_with("helper");
    output.lines().filter_map(move |line| {
        if line.starts_with("define ") {
            Some(Check::Label(format!("@{}(", line.split(['@', '(']).find(is_ours)?)))
        } else if let Some(name) = line.split_once(':').map(|(name, _)| name).filter(is_ours) {
            Some(Check::Label(format!("{name}:")))
        } else {
            listing::instructions(line).pop().map(Check::Instruction)
        }
    })
}

/// Whether an output would pass the checks that are made from `right`.
fn passes(output: &str, right: &str) -> bool {
    let output = Vec::from_iter(output.lines().map(single_spaced)).join("\n");
    let rest = expected(right).try_fold(&*output, |rest, it| Some(rest.split_once(it.text())?.1));
    rest.is_some()
}

/// One pattern for everything from the first instruction to the last, and the literals after it.
fn whole_code(output: &str) -> String {
    let lines = Vec::from_iter(output.lines().filter(|line| !line.trim().is_empty()));
    let is_code =
        |line: &&str| !listing::instructions(line).is_empty() || line.starts_with("\t.long\t");
    let first = lines.iter().position(is_code).unwrap_or(0);
    let end = lines.iter().rposition(is_code).map_or(0, |last| last + 1);
    let literals = lines[first..end].iter().map(|line| literal(&single_spaced(line)));
    // In parentheses, so that a brace before it does not seem to open it.
    Vec::from_iter(literals).join("{{([[:space:]]+)}}") + "{{($)}}"
}

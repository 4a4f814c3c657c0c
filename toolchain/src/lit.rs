//! A reproducer as a lit test.

use foldcheck_ir::Dialect;

use crate::{Setup, Subject, join};

/// A build that gets a reproducer right.
pub struct Reference<'a> {
    /// The build.
    pub build: &'a Subject,
    /// Whether it is the wrong build in another release.
    pub is_release: bool,
    /// The disassembly of its code, if there is one.
    pub disassembly: Option<&'a str>,
}

/// The directives of a lit test.
pub struct LitTest {
    command: String,
    /// The SPEC of a build that is right, and its output.
    expected: Option<(String, String)>,
}

/// Words for a `RUN:` line, in which `%` starts a substitution.
pub(crate) fn escaped(words: &[String]) -> String {
    join(words).replace('%', "%%")
}

impl LitTest {
    pub(crate) fn new(command: String) -> Self {
        Self { command, expected: None }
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

    pub(crate) fn expecting(self, right: &Subject, output: Option<String>) -> Self {
        Self { expected: output.map(|output| (right.to_string(), output)), ..self }
    }

    /// The comment lines that go before the module, with these notes among them.
    pub fn header(&self, mut notes: Vec<String>) -> String {
        let check = if self.expected.is_some() { " | FileCheck %s" } else { "" };
        let mut lines = vec![format!("RUN: {}{check}", self.command), String::new()];
        if let Some((spec, _)) = &self.expected {
            notes.push(format!("The checks are the output of {spec}, which is right."));
        }
        // lit and FileCheck would obey a directive even inside a user's text.
        let harmless = |note: &String| note.replace("RUN:", "RUN :").replace("CHECK", "check");
        lines.extend(notes.iter().map(harmless));
        if let Some((_, output)) = &self.expected {
            lines.push(String::new());
            lines.extend(check_lines(output));
        }
        let comment = |line: &String| {
            format!("; {}", line.replace(char::is_control, " ")).trim_end().to_owned() + "\n"
        };
        lines.iter().map(comment).collect()
    }
}

/// A line for each instruction of assembly or IR, without comments, directives and attributes.
fn check_lines(text: &str) -> Vec<String> {
    let mut checks = Vec::new();
    for line in text.lines() {
        let code =
            line.split(" @ ").next().unwrap_or_default().split("\t@").next().unwrap_or_default();
        let words: Vec<&str> = code.split_whitespace().collect();
        let check = match words[..] {
            [label]
                if !line.starts_with([' ', '\t', '.'])
                    && (label == "f:" || label.starts_with("helper")) =>
            {
                format!("CHECK-LABEL: {label}")
            }
            ["define", ..] => format!(
                "CHECK-LABEL: @{}(",
                code.split(['@', '('])
                    .find(|name| *name == "f" || name.starts_with("helper"))
                    .unwrap_or("f")
            ),
            [first, ..] if line.starts_with([' ', '\t']) && !first.starts_with(['.', '@', ';']) => {
                format!(
                    "CHECK: {}",
                    words.join(" ").replace("{{", "{{[{][{]}}").replace("[[", r"{{\[\[}}")
                )
            }
            _ => continue,
        };
        checks.push(check);
    }
    checks
}

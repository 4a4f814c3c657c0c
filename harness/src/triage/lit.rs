//! Writes a reproducer as a lit test.

use foldcheck_ir::Module;

use crate::subject::{Compiler, LlvmTool, Stage, join};
use crate::{Finding, Setup, Subject};

/// What the test looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Product {
    Assembly,
    /// The IR after this many stages, of which the last is a guilty `opt`.
    Ir(usize),
}

/// The output of a build that is right, and that build's SPEC.
pub(super) struct Expectation {
    pub(super) spec: String,
    pub(super) text: String,
}

pub(super) fn lit_test(
    finding: &Finding,
    subject: &Subject,
    setup: &Setup,
    module: &Module,
    product: Product,
    expectation: Option<&Expectation>,
) -> String {
    let example = finding.reproducer();
    let command = run_line(subject, setup, product);
    let mut lines = vec![
        format!("RUN: {command}{}", if expectation.is_some() { " | FileCheck %s" } else { "" }),
        String::new(),
    ];
    let status = finding.status().map(|status| format!(", {status}")).unwrap_or_default();
    let mut notes = vec![format!("{} in {}{status}", finding.kind, finding.subject)];
    notes.extend(example.input_lines().into_iter().map(|line| format!("input: {line}")));
    notes.push(format!(
        "{}: expected {}, got {}",
        example.symptom.place, example.symptom.expected, example.symptom.actual
    ));
    notes.extend(expectation.map(|expectation| {
        format!("The checks are the output of {}, which is right.", expectation.spec)
    }));
    // lit and FileCheck would obey a directive even inside a user's text.
    lines.extend(notes.iter().map(|note| note.replace("RUN:", "RUN :").replace("CHECK", "check")));
    if let Some(expectation) = expectation {
        lines.push(String::new());
        lines.extend(check_lines(&expectation.text));
    }
    let comments: String = lines
        .iter()
        .map(|line| {
            format!("; {}", line.replace(char::is_control, " ")).trim_end().to_owned() + "\n"
        })
        .collect();
    format!("{comments}\n{}", setup.target.text_of(module, subject.dialect(setup)))
}

fn run_line(subject: &Subject, setup: &Setup, product: Product) -> String {
    let escaped = |words: &[String]| join(words).replace('%', "%%");
    let stages = match (&subject.compiler, product) {
        (Compiler::External(pipeline), Product::Ir(count)) => &pipeline.stages[..count],
        (Compiler::External(pipeline), _) if pipeline.is_all_llvm() => &pipeline.stages,
        _ => {
            let options = [
                "--subject",
                &subject.to_string(),
                "--target",
                &setup.target.to_string(),
                "--emit",
                "asm",
            ]
            .map(str::to_owned);
            let dialect = if subject.dialect(setup) == crate::Dialect::TYPED {
                " --dialect typed"
            } else {
                ""
            };
            return format!("foldcheck compile %s {}{dialect}", escaped(&options));
        }
    };
    // In LLVM's tree the tools have their plain names.
    let command = |(index, stage): (usize, &Stage)| {
        let mut words = stage.command(setup.target);
        words[0] = stage.tool().map_or_else(|| words[0].clone(), |tool| tool.to_string());
        let mode = match stage.tool() {
            Some(LlvmTool::Opt) => " -S",
            Some(LlvmTool::Clang) => " -S -o - -x ir -",
            _ => "",
        };
        format!("{}{mode}{}", escaped(&words), if index == 0 { " < %s" } else { "" })
    };
    stages.iter().enumerate().map(command).collect::<Vec<_>>().join(" | ")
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

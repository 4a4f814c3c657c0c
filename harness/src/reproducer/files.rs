//! A finding's programs as files.

use foldcheck_ir::Module;
use foldcheck_toolchain::{LitTest, Setup, Subject, module_text};

use super::standalone;
use crate::finding::{Example, Finding};
use crate::oracle::CompilerInput;

pub(crate) const REPRO: &str = "repro.ll";

/// The name and the text of a file in a finding's folder.
pub(crate) type TextFile = (&'static str, String);

/// Gives the files that need no compiler, and fills in the evidence that needs none.
pub(crate) fn plain_files(
    finding: &mut Finding,
    subject: &Subject,
    setup: &Setup,
) -> Vec<TextFile> {
    let text = |example: &Example| {
        let source =
            example.parse().map(|program| CompilerInput::new(&program, None, setup.target));
        let module: Module = source.map(|source| source.module).unwrap_or_default();
        module_text(&module, setup.target, subject.dialect(setup))
    };
    finding.evidence.command = standalone::compile_command(subject, setup);
    finding.evidence.versions = subject.versions();
    finding.evidence.module = text(finding.reproducer());
    vec![
        ("original.ll", text(&finding.original)),
        (REPRO, lit_test(finding, &subject.regression_test(setup))),
    ]
}

/// The reproducer of [`plain_files`], with what goes wrong in its comments.
pub(crate) fn lit_test(finding: &Finding, test: &LitTest) -> String {
    let example = finding.reproducer();
    let status = finding.status().map(|status| format!(", {status}")).unwrap_or_default();
    let mut notes = vec![format!("{} in {}{status}", finding.kind, finding.subject)];
    notes.extend(example.input_lines().into_iter().map(|line| format!("input: {line}")));
    notes.push(format!(
        "{}: expected {}, got {}",
        example.symptom.place, example.symptom.expected, example.symptom.actual
    ));
    format!("{}\n{}", test.header(notes), finding.evidence.module)
}

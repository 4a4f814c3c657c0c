//! A finding's programs as files.

use foldcheck_toolchain::{LitTest, module_text};

use super::standalone;
use crate::finding::{ENTRY, Example, Finding};
use crate::oracle::{Build, CompilerInput, runtime_paths};

pub(crate) const REPRO: &str = "repro.ll";

/// The name and the text of a file in a finding's folder.
pub(crate) type TextFile = (&'static str, String);

/// Gives the files that need no compiler, and fills in the evidence that needs none.
pub(crate) fn plain_files(finding: &mut Finding, build: &Build) -> Vec<TextFile> {
    let subject = &build.subject;
    let as_compiled = |example: &Example| {
        let program = example.parse().ok();
        let target = program.as_ref().and_then(|program| build.target_for(&program.module).ok());
        let target = target.unwrap_or(build.setup.target);
        let module =
            program.map(|program| CompilerInput::new(&program, None, build, target).module);
        (
            module_text(&module.unwrap_or_default(), target, subject.dialect(&build.setup)),
            build.setup_for(target),
        )
    };
    let (module, setup) = &as_compiled(finding.reproducer());
    finding.evidence.command = standalone::compile_command(subject, setup);
    finding.runtime = runtime_paths(setup);
    finding.evidence.versions = subject.versions();
    finding.evidence.module.clone_from(module);
    // Until there are checks, only a compiler that fails makes its own command fail.
    let test = match finding.has_no_code() {
        true => subject.regression_test(setup),
        false => LitTest::by_replay(subject),
    };
    vec![("original.ll", as_compiled(&finding.original).0), (REPRO, lit_test(finding, &test))]
}

/// The reproducer of [`plain_files`], with what goes wrong in its comments.
pub(crate) fn lit_test(finding: &Finding, test: &LitTest) -> String {
    let example = finding.reproducer();
    let status = finding.status().map(|status| format!(", {status}")).unwrap_or_default();
    let mut notes = vec![format!("{} in {}{status}", finding.kind, finding.subject)];
    let inner = finding.wrapped_function();
    notes.extend(
        inner.iter().map(|name| format!("@{ENTRY} only passes values to and from @{name}.")),
    );
    let input = example.input_lines_for(inner.as_deref().unwrap_or(ENTRY));
    notes.extend(input.into_iter().map(|line| format!("input: {line}")));
    let [expected, actual] = example.symptom.values();
    notes.push(format!("{}: expected {expected}, got {actual}", example.symptom.place));
    let reasons = example.symptom.reasons().into_iter();
    notes.extend(reasons.map(|(label, text)| format!("{label}: {text}")));
    format!("{}\n{}", test.header(notes), finding.evidence.module)
}

//! A finding's programs as files.

use foldcheck_toolchain::{InputLanguage, LitTest};

use super::{c_vise, standalone};
use crate::finding::{ENTRY, Example, Finding};
use crate::oracle::{Build, CompilerInput, runtime_paths};

pub(crate) const REPRO: &str = "repro.ll";

/// The name and the text of a file in a finding's folder.
pub(crate) type TextFile = (&'static str, String);

/// That of the reproducer.
pub(crate) fn repro_name(language: InputLanguage) -> &'static str {
    if language == InputLanguage::C { "repro.c" } else { REPRO }
}

/// Gives the files that need no compiler, and fills in the evidence that needs none.
pub(crate) fn plain_files(finding: &mut Finding, build: &Build) -> Vec<TextFile> {
    let subject = &build.subject;
    let as_compiled = |example: &Example| {
        let program = example.parse().ok();
        let target = program.as_ref().and_then(|program| build.target_for(&program.module).ok());
        let target = target.unwrap_or(build.setup.target);
        let input = program
            .as_ref()
            .map(|program| (CompilerInput::new(program, None, build, target), program.entry));
        let wrapped = input
            .as_ref()
            .filter(|(it, _)| it.is_wrapped)
            .map(|(it, inner)| it.module.functions[*inner].name.clone());
        let (module, setup) =
            (input.map(|(it, _)| it.module).unwrap_or_default(), build.setup_for(target));
        (
            subject.input_text(&module, &setup).unwrap_or_default(),
            standalone::compile_command(subject, &setup, &module),
            wrapped,
            setup,
        )
    };
    let (module, command, wrapped, setup) = as_compiled(finding.reproducer());
    let is_c = finding.language == InputLanguage::C;
    (finding.evidence.module, finding.evidence.command) = (module, command);
    finding.evidence.wrapped = wrapped.filter(|_| is_c);
    finding.runtime = runtime_paths(&setup);
    finding.evidence.versions = subject.versions();
    // Until there are checks, only a compiler that fails makes its own command fail.
    let test = match finding.has_no_code() && !is_c {
        true => subject.regression_test(&setup),
        false => LitTest::by_replay(subject),
    };
    let original =
        (if is_c { "original.c" } else { "original.ll" }, as_compiled(&finding.original).0);
    let own = [original, (repro_name(finding.language), lit_test(finding, &test))];
    own.into_iter().chain(c_vise::files(finding)).collect()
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
    let input = example.input_lines_for(inner.as_deref().unwrap_or(example.entry_name()));
    notes.extend(input.into_iter().map(|line| format!("input: {line}")));
    let [expected, actual] = example.symptom.values();
    notes.push(format!("{}: expected {expected}, got {actual}", example.symptom.place));
    let reasons = example.symptom.reasons().into_iter();
    notes.extend(reasons.map(|(label, text)| format!("{label}: {text}")));
    format!("{}\n{}", test.header(notes, finding.language), finding.evidence.module)
}

//! What a finding's folder holds beside its JSON, and what a report shows of its builds.

use foldcheck_ir::Module;

use super::blame::Inquiry;
use super::lit::{Expectation, Product, lit_test};
use super::{Failure, releases};
use crate::emit::assembly;
use crate::oracle::{Bound, Oracle, Test};
use crate::store::Files;
use crate::subject::{Builtin, Compiler};
use crate::{Build, Error, Finding, Judgement, Kind, Setup, Subject, standalone};

const REPRO: &str = "repro.ll";

/// The files that need no compiler: the original, and the reproducer without checks.
pub(crate) fn plain_files(finding: &mut Finding, subject: &Subject, setup: &Setup) -> Files {
    finding.evidence.command = standalone::compile_command(subject, setup);
    finding.evidence.versions = subject.versions();
    let module = |example: &crate::Example| {
        let test = Test { program: example.parse().ok()?, cases: Vec::new() };
        Bound::new(&test, None, setup.target).ok().map(|bound| bound.module)
    };
    let original = module(&finding.original).unwrap_or_default();
    let repro = module(finding.reproducer()).unwrap_or_default();
    finding.evidence.module = setup.target.text_of(&repro, subject.dialect(setup));
    vec![
        ("original.ll", setup.target.text_of(&original, subject.dialect(setup))),
        (REPRO, lit_test(finding, subject, setup, &repro, Product::Assembly, None)),
    ]
}

/// Fills in a triaged finding's evidence, and gives all the files of its folder.
pub(super) fn document(
    oracle: &mut Oracle,
    subject: &Subject,
    finding: &mut Finding,
) -> Result<Files, Error> {
    let setup = oracle.setup.clone();
    let mut files = plain_files(finding, subject, &setup);
    let Ok(test) = finding.reproducer().test() else { return Ok(files) };
    let Ok(bound) = Bound::new(&test, None, setup.target) else { return Ok(files) };
    let failure = Failure::of(&finding.reproducer().symptom);
    let (reference, is_release) = reference(oracle, subject, finding, &failure, &test)?;
    let listing = |build: &Subject, judgement| -> Result<Option<Build>, Error> {
        let object = build.build(&bound.module, &setup)?.ok();
        let assembly =
            object.and_then(|object| assembly(&object, build.machine(setup.target).cpu).ok());
        Ok(assembly.map(|assembly| Build { spec: build.to_string(), judgement, assembly }))
    };
    if let Some((build, judgement)) = &reference {
        finding.evidence.reference = listing(build, *judgement)?;
    }
    // Poison is a value like any other in a binary.
    if test.cases.is_empty() || finding.kind == Kind::MorePoison {
        return Ok(files);
    }
    finding.evidence.wrong = listing(subject, Judgement::Wrong)?;

    if let Some((right, Judgement::Right)) = &reference {
        let mut product = Product::Assembly;
        if let Compiler::External(pipeline) = &subject.compiler
            && is_release
            && pipeline.is_all_llvm()
        {
            let stage =
                Inquiry { oracle, failure: &failure, test: &test }.guilty_stage(pipeline)?;
            if stage + 1 < pipeline.stages.len() {
                product = Product::Ir(stage + 1);
            }
        }
        let text = expected_text(subject, right, product, finding, &bound.module, &setup)?;
        let expectation = text.map(|text| Expectation { spec: right.to_string(), text });
        files.retain(|(name, _)| *name != REPRO);
        files.push((
            REPRO,
            lit_test(finding, subject, &setup, &bound.module, product, expectation.as_ref()),
        ));
    }

    files.extend(standalone::files(&bound, subject, &setup));
    let scratch = tempfile::Builder::new()
        .prefix("foldcheck-")
        .tempdir()
        .map_err(Error::file(&std::env::temp_dir()))?;
    files
        .iter()
        .try_for_each(|(name, text)| std::fs::write(scratch.path().join(name), text))
        .map_err(Error::file(scratch.path()))?;
    finding.evidence.qemu = standalone::confirm(scratch.path(), &setup)?;
    Ok(files)
}

/// What a build that is right makes of the reproducer, in the form that `wrong` would print.
fn expected_text(
    wrong: &Subject,
    right: &Subject,
    product: Product,
    finding: &Finding,
    module: &Module,
    setup: &Setup,
) -> Result<Option<String>, Error> {
    Ok(match (&wrong.compiler, &right.compiler, product) {
        (_, Compiler::External(right), Product::Ir(count)) => {
            right.text(module, setup, count)?.ok()
        }
        (Compiler::External(wrong), Compiler::External(right), _)
            if wrong.is_all_llvm() && right.is_all_llvm() =>
        {
            right.text(module, setup, right.stages.len())?.ok()
        }
        // An LLVM tool's assembly cannot be checked against a disassembly.
        (Compiler::External(wrong), ..) if wrong.is_all_llvm() => None,
        _ => finding.evidence.reference.as_ref().map(|build| build.assembly.clone()),
    })
}

/// The build whose code is best to compare with, and whether it is the subject in another release.
///
/// That is the release that fixed the bug, the last one before it, the built-in compiler without
/// its faults, or the baseline, whichever is the first to be right.
fn reference(
    oracle: &mut Oracle,
    subject: &Subject,
    finding: &Finding,
    failure: &Failure,
    test: &Test,
) -> Result<(Option<(Subject, Judgement)>, bool), Error> {
    let rows = finding.triage.as_ref().map_or(&[][..], |triage| &triage.releases);
    let last_wrong = rows.iter().rposition(|row| row.at_level == Judgement::Wrong).unwrap_or(0);
    let mut nearest = rows[last_wrong..].iter().chain(rows[..last_wrong].iter().rev());
    let right = nearest.find(|row| row.at_level == Judgement::Right).map(|row| row.release);
    if let Some((_, build)) =
        releases::builds(subject).into_iter().find(|(release, _)| Some(*release) == right)
    {
        return Ok((Some((build, Judgement::Right)), true));
    }
    let sound = match &subject.compiler {
        Compiler::Builtin(builtin) => {
            Some(Builtin { faults: Vec::new(), ..builtin.clone() }.into())
        }
        Compiler::External(_) => None,
    };
    let baseline = finding.baseline.as_deref().and_then(|spec| Subject::new(spec).ok());
    let mut best = None;
    for build in [sound, baseline].into_iter().flatten().filter(|build| build != subject) {
        let judgement = failure.ask(oracle, &build, test)?;
        best = Some((build, judgement));
        if judgement == Judgement::Right {
            break;
        }
    }
    Ok((best, false))
}

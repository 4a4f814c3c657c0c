//! What a finding's folder holds beside its JSON, and what a report shows of its builds.

use foldcheck_toolchain::process::scratch_folder;
use foldcheck_toolchain::{Judgement, Reference, Setup, Subject};

use super::inquire;
use crate::error::Error;
use crate::finding::{Build, Confirmation, Finding, Kind};
use crate::oracle::{Oracle, PreparedTest, SymptomClass, Test};
use crate::reproducer::{REPRO, TextFile, disassembly, lit_test, plain_files, standalone};

/// Fills in a triaged finding's evidence but for qemu's, and gives all the files of its folder.
pub(super) fn document(
    oracle: &mut Oracle,
    subject: &Subject,
    finding: &mut Finding,
) -> Result<Vec<TextFile>, Error> {
    let setup = oracle.setup.clone();
    let mut files = plain_files(finding, subject, &setup);
    let Ok(test) = Test::of(finding.reproducer()) else { return Ok(files) };
    let Ok(prepared) = PreparedTest::new(&test, None, setup.target) else { return Ok(files) };
    let class = SymptomClass::of(&finding.reproducer().symptom);
    let (reference, is_release) = reference(oracle, subject, finding, &class, &test)?;
    let listing = |build: &Subject, judgement| -> Result<Option<Build>, Error> {
        let (object, target) =
            (build.build(&prepared.source.module, &setup)?, build.target_in_effect(setup.target));
        let assembly = object.ok().and_then(|object| disassembly(&object, target).ok());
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

    if let Some((build, Judgement::Right)) = &reference {
        let disassembly = finding.evidence.reference.as_ref().map(|build| &*build.assembly);
        let right = Reference { build, is_release, disassembly };
        let checked = inquire(oracle, &test, &finding.reproducer().symptom, |inquiry| {
            subject.regression_test_against(&right, inquiry)
        })?;
        files.retain(|(name, _)| *name != REPRO);
        files.push((REPRO, lit_test(finding, &checked)));
    }
    files.extend(standalone::files(&prepared, subject, &setup));
    Ok(files)
}

/// What qemu-arm says of the files of [`document`].
pub(super) fn second_opinion(
    files: &[TextFile],
    subject: &Subject,
    setup: &Setup,
) -> Result<Confirmation, Error> {
    if files.iter().all(|(name, _)| *name != standalone::SCRIPT) {
        return Ok(Confirmation::NotTried);
    }
    let scratch = scratch_folder()?;
    let write = |(name, text): &TextFile| std::fs::write(scratch.path().join(name), text);
    files.iter().try_for_each(write).map_err(Error::file(scratch.path()))?;
    standalone::confirm(scratch.path(), subject, setup)
}

/// The build whose code is best to compare with, and whether it is the subject in another release.
///
/// That is the release that fixed the bug, the last one before it, the subject without its
/// planted faults, or the baseline, whichever is the first to be right.
fn reference(
    oracle: &mut Oracle,
    subject: &Subject,
    finding: &Finding,
    class: &SymptomClass,
    test: &Test,
) -> Result<(Option<(Subject, Judgement)>, bool), Error> {
    let rows = finding.triage.as_ref().map_or(&[][..], |triage| &triage.releases);
    let last_wrong = rows.iter().rposition(|row| row.at_level == Judgement::Wrong).unwrap_or(0);
    let mut nearest = rows[last_wrong..].iter().chain(rows[..last_wrong].iter().rev());
    let right = nearest.find(|row| row.at_level == Judgement::Right).map(|row| row.release);
    if let Some((_, build)) =
        subject.releases().into_iter().find(|(release, _)| Some(*release) == right)
    {
        return Ok((Some((build, Judgement::Right)), true));
    }
    let baseline = finding.baseline.as_deref().and_then(|spec| Subject::new(spec).ok());
    let mut best = None;
    for build in
        [subject.without_faults(), baseline].into_iter().flatten().filter(|build| build != subject)
    {
        let judgement = class.ask(oracle, &build, test)?;
        best = Some((build, judgement));
        if judgement == Judgement::Right {
            break;
        }
    }
    Ok((best, false))
}

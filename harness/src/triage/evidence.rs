//! What a finding's folder holds beside its JSON, and what a report shows of its builds.

use foldcheck_toolchain::process::scratch_folder;
use foldcheck_toolchain::{Contrast, InputLanguage, Judgement};

use super::{Accused, inquire, releases};
use crate::error::Error;
use crate::finding::{Confirmation, Finding, Kind, Listing};
use crate::oracle::{Build, Oracle, PreparedTest, SymptomClass, Test};
use crate::reproducer::{
    DG_TEST, REPRO, TextFile, dg_test, disassembly, lit_test, plain_files, standalone,
};

/// Fills in a triaged finding's evidence but for qemu's, and gives all the files of its folder.
pub(super) fn document(
    oracle: &mut Oracle,
    accused: Accused<'_>,
    finding: &mut Finding,
) -> Result<Vec<TextFile>, Error> {
    let build = accused.build;
    let mut files = plain_files(finding, build);
    let Ok(test) = Test::of(finding.reproducer()) else { return Ok(files) };
    let Ok(prepared) = PreparedTest::new(&test, None, build) else { return Ok(files) };
    let class = SymptomClass::of(&finding.reproducer().symptom);
    let (reference, has_same_flags) = reference(oracle, accused, finding, &class, &test)?;
    if let Some((other, judgement)) = &reference {
        finding.evidence.reference = listing(other, &test, *judgement)?;
    }
    if let Some(text) = dg_test(oracle, build, &prepared, finding)? {
        files.push((DG_TEST, text.clone()));
        finding.evidence.dg_test = text;
    }
    // Poison is a value like any other in a binary.
    if test.cases.is_empty() || finding.kind == Kind::MorePoison {
        return Ok(files);
    }
    finding.evidence.wrong = listing(build, &test, Judgement::Wrong)?;

    let assembly = |listing: &Option<Listing>| listing.as_ref().map(|it| it.assembly.clone());
    let (wrong, other) = (assembly(&finding.evidence.wrong), assembly(&finding.evidence.reference));
    if let Some(wrong) = wrong.as_ref().filter(|_| finding.language == InputLanguage::Ir) {
        let right = reference.as_ref().filter(|(_, it)| has_same_flags && *it == Judgement::Right);
        let right = right.map(|(build, _)| &build.subject).zip(other.as_deref());
        let contrast = Contrast { wrong, culprit: finding.guilty_opcode(), right };
        let checked = inquire(oracle, build, &test, &finding.reproducer().symptom, |inquiry| {
            build.subject.regression_test_against(&contrast, inquiry)
        })?;
        files.retain(|(name, _)| *name != REPRO);
        files.push((REPRO, lit_test(finding, &checked)));
    }
    files.extend(standalone::files(&prepared, &build.subject, &build.setup_for(prepared.target)));
    Ok(files)
}

/// The disassembly of what a build makes of a test.
pub(super) fn code(build: &Build, test: &Test) -> Result<Option<String>, Error> {
    let Ok(PreparedTest { source, target, .. }) = PreparedTest::new(test, None, build) else {
        return Ok(None);
    };
    let object = build.compile(&source.module, target)?.ok();
    Ok(object.and_then(|object| disassembly(&object, target).ok()))
}

fn listing(build: &Build, test: &Test, judgement: Judgement) -> Result<Option<Listing>, Error> {
    Ok(code(build, test)?.map(|assembly| Listing { spec: build.to_string(), judgement, assembly }))
}

/// What qemu-arm says of the files of [`document`].
pub(super) fn second_opinion(files: &[TextFile], build: &Build) -> Result<Confirmation, Error> {
    if files.iter().all(|(name, _)| *name != standalone::SCRIPT) {
        return Ok(Confirmation::NotTried);
    }
    let scratch = scratch_folder()?;
    let write = |(name, text): &TextFile| std::fs::write(scratch.path().join(name), text);
    files.iter().try_for_each(write).map_err(Error::file(scratch.path()))?;
    standalone::confirm(scratch.path(), &build.subject, &build.setup)
}

/// The build whose code is best to compare with, and whether it has the subject's flags.
///
/// That is the release that fixed the bug, the last one before it, the subject without its
/// planted faults, or the baseline, whichever is the first to be right.
fn reference(
    oracle: &mut Oracle,
    Accused { build, baseline }: Accused<'_>,
    finding: &Finding,
    class: &SymptomClass,
    test: &Test,
) -> Result<(Option<(Build, Judgement)>, bool), Error> {
    let rows = finding.triage.as_ref().map_or(&[][..], |triage| &triage.releases);
    let last_wrong = rows.iter().rposition(|row| row.at_level == Judgement::Wrong).unwrap_or(0);
    let mut nearest = rows[last_wrong..].iter().chain(rows[..last_wrong].iter().rev());
    let right = nearest.find(|row| row.at_level == Judgement::Right).map(|row| row.release);
    if let Some((_, other)) =
        releases::all(build).into_iter().find(|(release, _)| Some(*release) == right)
    {
        return Ok((Some((other, Judgement::Right)), true));
    }
    let sound = build.subject.without_faults().map(|subject| build.variant(subject));
    let baseline = baseline.filter(|_| finding.baseline.is_some()).cloned();
    let mut best = None;
    for other in
        [sound, baseline].into_iter().flatten().filter(|other| other.subject != build.subject)
    {
        let judgement = class.ask(oracle, &other, test)?;
        best = Some((other, judgement));
        if judgement == Judgement::Right {
            break;
        }
    }
    let is_sound =
        best.as_ref().map(|(it, _)| it.subject.clone()) == build.subject.without_faults();
    Ok((best, is_sound))
}

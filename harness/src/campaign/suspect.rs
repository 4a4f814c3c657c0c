//! Makes a finding of a wrong verdict in a batch: with the function alone if that shows it, and else
//! with the fewest others that do.

use foldcheck_ir::{CDialect, Dialect};
use foldcheck_toolchain::{InputLanguage, Judgement};

use crate::error::Error;
use crate::finding::{
    Evidence, Example, FORMAT, Finding, Kind, Note, Origin, Party, Symptom, id_of,
};
use crate::oracle::{BatchHit, Build, Oracle, SymptomClass, Test, Verdict, runtime_paths};
use crate::store::Attachment;

/// A build that was wrong in its batch, and the one that it is compared with.
pub(super) struct Suspect<'a> {
    pub(super) hit: BatchHit<'a>,
    /// With its verdict in the batch, if it has built that.
    pub(super) other: Option<(&'a Build, Option<&'a Verdict>)>,
    pub(super) is_subject: bool,
    pub(super) wants_only_new: bool,
}

/// What a wrong verdict comes to.
pub(super) enum Outcome {
    /// With the files that could not be made again.
    Finding(Box<Finding>, Vec<Attachment>),
    /// The fast emulator was wrong, and the careful one has compared every input instead.
    EmulatorFault,
    /// It needs other functions, and there was no time to search for them.
    Unsearched,
}

/// A test on one input, if it needs one, and what goes wrong.
struct Shown {
    test: Test,
    needs_input: bool,
    symptom: Symptom,
}

impl Shown {
    fn of(test: &Test, verdict: Verdict) -> Option<Self> {
        let Verdict::Wrong(case, symptom) = verdict else { return None };
        Some(Self { test: test.narrowed(case), needs_input: case.is_some(), symptom: *symptom })
    }
}

impl Suspect<'_> {
    /// `searches` is how many more groups may be searched for.
    pub(super) fn confirm(
        &self,
        oracle: &mut Oracle,
        origin: Origin,
        test: &Test,
        searches: &mut usize,
    ) -> Result<Outcome, Error> {
        if let Some(shown) = self.show(oracle, test)? {
            return Ok(Outcome::Finding(self.finding(oracle, origin, shown)?, Vec::new()));
        }
        let Some(once) = Shown::of(test, oracle.rerun(&self.hit)?) else {
            return Ok(Outcome::EmulatorFault);
        };
        let Some(left) = searches.checked_sub(1) else { return Ok(Outcome::Unsearched) };
        *searches = left;
        if let Some(group) = oracle.smallest_group(&self.hit, &once.symptom)?
            && let Some(shown) = self.show(oracle, &group)?
        {
            return Ok(Outcome::Finding(self.finding(oracle, origin, shown)?, Vec::new()));
        }
        let mut finding = self.finding(oracle, origin, once)?;
        finding.not_repeatable = true;
        let name = if finding.language == InputLanguage::C { "batch.c" } else { "batch.ll" };
        let mut kept = vec![(name, self.hit.module_text().into_bytes())];
        kept.extend(self.hit.object().map(|object| ("batch.o", object.to_vec())));
        Ok(Outcome::Finding(finding, kept))
    }

    /// The test on the one input that shows most, in a module of its own.
    fn show(&self, oracle: &mut Oracle, test: &Test) -> Result<Option<Shown>, Error> {
        // Where both are wrong, an input that only the subject gets wrong is the news.
        if let Some((other, None | Some(Verdict::Wrong(Some(_), _)))) =
            self.other.filter(|_| self.wants_only_new && self.hit.judged.verdict.has_run())
        {
            let rest = oracle.where_right(other, test)?;
            if let verdict @ Verdict::Wrong(Some(_), _) =
                oracle.judge_alone(self.hit.build, &rest)?
            {
                return Ok(Shown::of(&rest, verdict));
            }
        }
        // All the inputs, since the one that failed in the batch may be the emulator's fault.
        Ok(Shown::of(test, oracle.judge_alone(self.hit.build, test)?))
    }

    /// What the other build makes of it. Only a suspect's timeout is worth waiting for twice.
    fn other_judgement(
        &self,
        oracle: &mut Oracle,
        shown: &Shown,
    ) -> Result<Option<Judgement>, Error> {
        let Some((build, in_batch)) = self.other else { return Ok(None) };
        let verdict = match in_batch {
            Some(verdict @ Verdict::Wrong(_, symptom)) if symptom.kind == Kind::CompilerTimeout => {
                verdict.clone()
            }
            _ => oracle.judge_alone(build, &shown.test)?,
        };
        Ok(Some(SymptomClass::of(&shown.symptom).judgement(&verdict)))
    }

    fn finding(
        &self,
        oracle: &mut Oracle,
        origin: Origin,
        shown: Shown,
    ) -> Result<Box<Finding>, Error> {
        let other = self.other_judgement(oracle, &shown)?;
        let wrong = Party::blamed(other, self.is_subject);
        let mut original = shown.test.example(origin, shown.symptom);
        original.input.take_if(|_| !shown.needs_input);
        let Build { subject, setup, .. } = self.hit.build;
        let Example { input, symptom, program, .. } = &original;
        // A compiler that is rebuilt under the same name may fail on the same program anew.
        let particulars =
            serde_json::to_string(&(input, &symptom.place, &symptom.actual)).unwrap_or_default();
        let baseline = self.other.filter(|_| other != Some(Judgement::Unknown));
        let language = self.hit.build.language_of(&shown.test.program.module);
        Ok(Box::new(Finding {
            language,
            plain_c: language == InputLanguage::C && setup.c_dialect == CDialect::Standard,
            format: FORMAT,
            id: id_of(&[subject, &setup.target, &wrong, program, &particulars]),
            kind: symptom.kind,
            subject: subject.to_string(),
            drawn_flags: self.hit.build.drawn_flags.clone(),
            baseline: baseline.map(|(baseline, _)| baseline.to_string()),
            wrong,
            target: setup.target,
            typed_pointers: subject.dialect(setup) <= Dialect::TYPED,
            runtime: runtime_paths(setup),
            hits: 1,
            not_repeatable: false,
            instructions: shown.test.program.module.instruction_count(),
            original,
            reduced: None,
            others: Vec::new(),
            triage: None,
            evidence: Evidence::default(),
            also_seen: Vec::new(),
            resembles: None,
            note: Note::default(),
        }))
    }
}

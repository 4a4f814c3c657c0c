//! Confirms a hit alone, so that nothing else in its batch can be the cause.

use foldcheck_ir::Dialect;
use foldcheck_toolchain::{Judgement, Subject};

use crate::error::Error;
use crate::finding::{Evidence, Example, FORMAT, Finding, Kind, Origin, Party, id_of};
use crate::oracle::{Oracle, SymptomClass, Test, Verdict};

/// A build, and its verdict in the batch.
type Judged<'a> = (&'a Subject, &'a Verdict);

/// A build that was wrong in its batch, and the one that it is compared with.
pub(super) struct Suspect<'a> {
    pub(super) build: &'a Subject,
    pub(super) other: Option<Judged<'a>>,
    pub(super) is_subject: bool,
    pub(super) wants_only_new: bool,
}

/// What the other build makes of the test. Only a suspect's timeout is worth waiting for twice.
fn again((build, verdict): Judged<'_>, oracle: &mut Oracle, test: &Test) -> Result<Verdict, Error> {
    match verdict.symptom() {
        Some(symptom) if symptom.kind == Kind::CompilerTimeout => Ok(verdict.clone()),
        _ => oracle.judge_alone(build, test),
    }
}

impl Suspect<'_> {
    /// The test on the one input that shows most, and the verdict on that.
    fn narrow(&self, oracle: &mut Oracle, test: &Test) -> Result<(Test, Verdict), Error> {
        // Where both are wrong, an input that only the subject gets wrong is the news.
        if let Some((other, Verdict::Wrong(Some(_), _))) =
            self.other.filter(|_| self.wants_only_new)
        {
            let rest = oracle.where_right(other, test)?;
            if let Verdict::Wrong(case @ Some(_), symptom) =
                oracle.judge_alone(self.build, &rest)?
            {
                return Ok((rest.narrowed(case), Verdict::Wrong(Some(0), symptom)));
            }
        }
        // All the inputs, since the one that failed in the batch may be the emulator's fault.
        Ok(match oracle.judge_alone(self.build, test)? {
            Verdict::Wrong(case, symptom) => (test.narrowed(case), Verdict::Wrong(case, symptom)),
            other => (test.clone(), other),
        })
    }

    pub(super) fn confirm(
        &self,
        oracle: &mut Oracle,
        origin: Origin,
        test: &Test,
    ) -> Result<Option<Finding>, Error> {
        let (test, Verdict::Wrong(case, symptom)) = self.narrow(oracle, test)? else {
            return Ok(None);
        };
        let other = self.other.map(|other| again(other, oracle, &test)).transpose()?;
        let other = other.map(|verdict| SymptomClass::of(&symptom).judgement(&verdict));
        let wrong = Party::blamed(other, self.is_subject);
        let mut original = test.example(origin, symptom);
        original.input.take_if(|_| case.is_none());
        let (build, setup) = (self.build, &oracle.setup);
        let Example { input, symptom, program, .. } = &original;
        // A compiler that is rebuilt under the same name may fail on the same program anew.
        let particulars = serde_json::json!([input, symptom.place, symptom.actual]);
        let baseline = self.other.filter(|_| other != Some(Judgement::Unknown));
        Ok(Some(Finding {
            format: FORMAT,
            id: id_of(&[build, &setup.target, &wrong, program, &particulars]),
            kind: symptom.kind,
            subject: build.to_string(),
            baseline: baseline.map(|(baseline, _)| baseline.to_string()),
            wrong,
            target: setup.target,
            typed_pointers: build.dialect(setup) <= Dialect::TYPED,
            hits: 1,
            instructions: test.program.module.instruction_count(),
            original,
            reduced: None,
            others: Vec::new(),
            triage: None,
            evidence: Evidence::default(),
        }))
    }
}

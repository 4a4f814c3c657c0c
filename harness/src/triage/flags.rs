//! Takes away the options that a campaign has drawn and that a bug does not need.

use super::{Accused, hang};
use crate::error::Error;
use crate::finding::Finding;
use crate::oracle::{Build, Oracle, SymptomClass, Test};
use foldcheck_toolchain::Judgement;

/// An untriaged hit with fewer options, and its builds.
pub(super) struct Plainer {
    pub(super) hit: Finding,
    build: Build,
    baseline: Option<Build>,
}

impl Plainer {
    pub(super) fn accused(&self) -> Accused<'_> {
        Accused { build: &self.build, baseline: self.baseline.as_ref() }
    }

    /// `None` if the reproducer needs each option that is left.
    pub(super) fn find(
        oracle: &mut Oracle,
        accused: Accused<'_>,
        hit: &Finding,
    ) -> Result<Option<Self>, Error> {
        let Some(spec) = hit.without_drawn_flags(&hit.subject) else { return Ok(None) };
        let Ok(test) = Test::of(hit.reproducer()) else { return Ok(None) };
        let (class, mut build) =
            (SymptomClass::of(&hit.reproducer().symptom), accused.build.clone());
        let mut flags = hit.drawn_flags.clone();
        // Most bugs need none.
        let mut untried = vec![Vec::new()];
        untried.splice(..0, without_each(&flags));
        while let Some(fewer) = untried.pop() {
            let plainer = accused.build.with_drawn_flags(spec, &fewer)?;
            if class.ask(oracle, &hang::for_questions(&plainer, hit), &test)? == Judgement::Wrong {
                (untried, flags, build) = (without_each(&fewer), fewer, plainer);
            }
        }
        if flags == hit.drawn_flags {
            return Ok(None);
        }
        let alike = |baseline: &Build| match hit.without_drawn_flags(&baseline.to_string()) {
            Some(spec) => baseline.with_drawn_flags(spec, &flags),
            None => Ok(baseline.clone()),
        };
        let baseline = accused.baseline.map(alike).transpose()?;
        let hit = Finding {
            subject: build.to_string(),
            baseline: baseline.as_ref().map(Build::to_string),
            drawn_flags: flags,
            triage: None,
            ..hit.clone()
        };
        Ok(Some(Self { hit, build, baseline }))
    }
}

fn without_each(flags: &[String]) -> Vec<Vec<String>> {
    (0..flags.len()).map(|index| [&flags[..index], &flags[index + 1..]].concat()).collect()
}

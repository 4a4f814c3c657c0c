//! What it means to fail in the same way.

use foldcheck_toolchain::{Judgement, crash_message, without_particulars};

use super::{Build, Oracle, Test, Verdict};
use crate::error::Error;
use crate::finding::{Kind, Symptom};

/// The part of a symptom that must survive reduction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SymptomClass {
    /// A wrong result, byte, call or volatile access. They are one, so that a wrong store may become a wrong result.
    Miscompile,
    /// A crash with this signature.
    Crash(String),
    Other(Kind),
}

impl SymptomClass {
    pub(crate) fn of(symptom: &Symptom) -> Self {
        match symptom.kind {
            Kind::WrongValue | Kind::WrongMemory | Kind::WrongCalls | Kind::WrongVolatile => {
                Self::Miscompile
            }
            Kind::CompilerCrash => Self::Crash(
                crash_message(&symptom.output)
                    .unwrap_or_else(|| without_particulars(&symptom.actual)),
            ),
            other => Self::Other(other),
        }
    }

    pub(crate) fn judgement(&self, verdict: &Verdict) -> Judgement {
        match (verdict, verdict.symptom().map(Self::of)) {
            (Verdict::Right, _) => Judgement::Right,
            (_, Some(found)) if found == *self => Judgement::Wrong,
            // A wrong value that is used as an address or a loop's bound traps or hangs.
            (_, Some(Self::Miscompile))
                if matches!(self, Self::Other(Kind::Trap | Kind::Hang | Kind::StrayLoad)) =>
            {
                Judgement::Wrong
            }
            _ => Judgement::Unknown,
        }
    }

    /// What another build makes of the test. One that cannot be run says nothing.
    pub(crate) fn ask(
        &self,
        oracle: &mut Oracle,
        build: &Build,
        test: &Test,
    ) -> Result<Judgement, Error> {
        match oracle.judge_alone(build, test) {
            Ok(verdict) => Ok(self.judgement(&verdict)),
            Err(Error::Subject { .. }) => Ok(Judgement::Unknown),
            Err(other) => Err(other),
        }
    }
}

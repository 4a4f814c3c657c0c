//! How a build is wrong.

use serde::{Deserialize, Serialize};

use super::{Float, Rule};

/// The kinds of finding.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, Serialize, Deserialize,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// The result is wrong.
    WrongValue,
    /// A byte of a global or a buffer is wrong, or one was written that the program leaves alone.
    WrongMemory,
    /// The calls to declared functions, or their arguments, are wrong.
    WrongCalls,
    /// The volatile accesses are wrong.
    WrongVolatile,
    /// The code reads memory that need not be there.
    StrayLoad,
    /// The code breaks the AAPCS or the run-time ABI.
    Abi,
    /// The code faults.
    Trap,
    /// The code does not end.
    Hang,
    /// The compiler dies, refuses valid IR or writes no usable object.
    CompilerCrash,
    /// The compiler does not end.
    CompilerTimeout,
    /// A built-in fold gives IR that does not verify.
    InvalidIr,
    /// A built-in fold makes the program less defined.
    MorePoison,
    /// A built-in fold that must not add instructions does.
    CodeGrowth,
}

/// The first difference between a build and the interpreter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symptom {
    /// Its kind.
    pub kind: Kind,
    /// The register, the bytes or the call.
    pub place: String,
    /// What should be there; `?` is a digit that may be anything.
    pub expected: String,
    /// What is there.
    pub actual: String,
    /// The type of both, if they are the bits of floats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) float: Option<Float>,
    /// The rule that is broken, if it is more than that the program's values must be right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    /// What an interrupt or a helper does, without which the code is right.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub trigger: String,
    /// What a compiler that failed has printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

impl Symptom {
    pub(crate) fn new(
        kind: Kind,
        place: impl ToString,
        expected: impl ToString,
        actual: impl ToString,
    ) -> Self {
        Self {
            kind,
            place: place.to_string(),
            expected: expected.to_string(),
            actual: actual.to_string(),
            float: None,
            rule: None,
            trigger: String::new(),
            output: String::new(),
        }
    }

    /// What should be there and what is, with each float's number beside its bits.
    pub(crate) fn values(&self) -> [String; 2] {
        [&self.expected, &self.actual].map(|text| {
            let Some(float) = self.float else { return text.clone() };
            let shown = |lane: &str| bits_of(lane).map_or(lane.to_owned(), |it| float.show(it));
            let lanes = Vec::from_iter(lanes(text).map(shown)).join(", ");
            if text.starts_with('<') { format!("<{lanes}>") } else { lanes }
        })
    }

    /// The bits that should be in the first wrong lane and those that are, if all are specified.
    pub(crate) fn wrong_lane(&self) -> Option<(u128, u128)> {
        let pairs = lanes(&self.expected).zip(lanes(&self.actual));
        let mut bits = pairs.filter_map(|(should, is)| bits_of(should).zip(bits_of(is)));
        bits.find(|(should, is)| should != is)
    }

    /// The instruction that breaks a rule, if the symptom quotes one.
    pub(crate) fn culprit(&self) -> Option<&str> {
        self.actual.split('`').nth(1).filter(|_| self.rule.is_some())
    }

    /// What a report says after the values, each with its label.
    pub(crate) fn reasons(&self) -> Vec<(&'static str, String)> {
        let trigger = (!self.trigger.is_empty()).then(|| ("when", self.trigger.clone()));
        trigger.into_iter().chain(self.rule.map(|rule| ("rule", rule.to_string()))).collect()
    }
}

fn lanes(text: &str) -> impl Iterator<Item = &str> {
    text.trim_matches(['<', '>']).split(", ")
}

fn bits_of(lane: &str) -> Option<u128> {
    u128::from_str_radix(lane.strip_prefix("0x")?, 16).ok()
}

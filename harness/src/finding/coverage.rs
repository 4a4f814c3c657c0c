//! Whether a run compared enough for its silence to mean something.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Summary;

/// How many programs may be skipped for something in a subject's objects, such as an unknown helper.
const MAX_UNRUNNABLE: Percent = Percent(5.0);

/// A share from 0 to 100.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Percent(f64);

impl Percent {
    /// The default of `--min-compared`.
    pub const HALF: Self = Self(50.0);

    fn of(part: u64, whole: u64) -> Self {
        Self(100.0 * part as f64 / whole.max(1) as f64)
    }
}

impl FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.strip_suffix('%').unwrap_or(text).trim().parse::<f64>() {
            // It might be meant as a fraction.
            Ok(number) if number > 0.0 && number < 1.0 && !text.ends_with('%') => {
                Err("it is a percentage; write it with %, such as 50%")
            }
            Ok(number @ 0.0..=100.0) => Ok(Self(number)),
            _ => Err("it is a percentage from 0 to 100, such as 50%"),
        }
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}%", self.0)
    }
}

impl Summary {
    /// The programs that a subject was tested on. In `check`, a known crash is a verdict too.
    fn tested_with(&self, subject: &str) -> u64 {
        let excused = self
            .known_crashes
            .get(subject)
            .copied()
            .unwrap_or(self.excused.contains(subject).into());
        let compared = self.programs_by_subject.get(subject).copied().unwrap_or(0);
        compared.saturating_add(excused)
    }

    /// Whether some subject was tested on no program.
    pub(crate) fn compared_nothing(&self) -> bool {
        self.idle_subject().is_some() || (self.programs == 0 && self.excused.is_empty())
    }

    fn idle_subject(&self) -> Option<&String> {
        self.programs_by_subject.keys().find(|subject| self.tested_with(subject) == 0)
    }

    /// Why the run must not pass even without findings, if it must not. `run`, `check` and `report`
    /// all go by this.
    pub fn shortfall(&self) -> Option<String> {
        let unmet = self.unmet.first();
        if self.compared_nothing() {
            let idle = self.idle_subject().filter(|_| self.programs > 0);
            let with = idle.map(|subject| format!(" with `{subject}`")).unwrap_or_default();
            let cause = unmet.map(|unmet| format!(": {unmet}")).unwrap_or_default();
            return Some(format!("nothing could be compared{with}{cause}"));
        }
        if unmet.is_some() {
            return unmet.cloned();
        }
        let (all, least) = (self.attempted, self.min_compared);
        self.programs_by_subject.keys().find_map(|subject| {
            let (tested, unrunnable) = (self.tested_with(subject), self.unrunnable_by_subject.get(subject).copied().unwrap_or(0));
            if Percent::of(tested, all) < least {
                Some(format!("only {tested} of {all} programs were compared with `{subject}`, and --min-compared is {least}"))
            } else {
                (Percent::of(unrunnable, all) > MAX_UNRUNNABLE).then(|| format!(
                    "{unrunnable} of {all} programs were skipped for something in the objects of `{subject}`, which is over {MAX_UNRUNNABLE}"
                ))
            }
        })
    }
}

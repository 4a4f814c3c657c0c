//! When two findings are one bug. In doubt they are two.

use foldcheck_ir::{Function, Op};
use foldcheck_toolchain::{distinctive_crash_message, without_particulars};

use super::{Finding, Triage};

impl Finding {
    /// Whether two findings are one bug. One that is untriaged is only ever itself.
    pub(crate) fn is_same_bug(&self, other: &Self) -> bool {
        match (&self.triage, &other.triage) {
            (Some(ours), Some(theirs)) => {
                self.kind == other.kind
                    && self.breaks_same_rule(other)
                    && ours.agrees_with(theirs)
                    && self.signature(ours) == other.signature(theirs)
                    && self.circumstances(ours) == other.circumstances(theirs)
            }
            (None, None) => self.id == other.id,
            _ => false,
        }
    }

    /// A finding that an earlier release stored names no rule, even if it breaks one.
    fn breaks_same_rule(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|finding| &finding.reproducer().symptom);
        ours.trigger.is_empty() == theirs.trigger.is_empty()
            && ours.rule.zip(theirs.rule).is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// A crash that says what went wrong is one bug whatever program reaches it. The message is read
    /// anew, so that a finding which an earlier release stored follows today's rule.
    fn signature(&self, triage: &Triage) -> String {
        distinctive_crash_message(&self.reproducer().symptom.output)
            .unwrap_or_else(|| triage.shape.clone())
    }

    /// What else must agree where there is no evidence of the cause: no pass and no releases.
    pub(crate) fn circumstances(&self, triage: &Triage) -> Option<String> {
        if triage.blame != "unknown" || !triage.releases.is_empty() {
            return None;
        }
        let example = self.reproducer();
        if distinctive_crash_message(&example.symptom.output).is_some() {
            return Some(self.subject.clone());
        }
        let program = example.parse();
        let ops = program
            .iter()
            .flat_map(|program| program.module.functions.values())
            .flat_map(Function::all_ops);
        let mut predicates: Vec<String> = ops.filter_map(|(_, op)| predicate(op)).collect();
        predicates.sort();
        let mut lines = example.symptom.output.lines().filter(|line| !line.trim().is_empty());
        let said = [lines.next(), lines.next_back()]
            .map(|line| without_particulars(line.unwrap_or_default()));
        Some(format!("{} {} {predicates:?} {said:?}", self.subject, self.target))
    }
}

/// The shape leaves these out.
fn predicate(op: &Op) -> Option<String> {
    if let Op::ICmp { predicate, .. } = op {
        Some(format!("{predicate:?}"))
    } else if let Op::FCmp { predicate, .. } = op {
        Some(format!("{predicate:?}"))
    } else {
        None
    }
}

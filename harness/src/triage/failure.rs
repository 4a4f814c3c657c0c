//! What it means to fail in the same way.

use crate::oracle::{Oracle, Test, Verdict};
use crate::{Error, Judgement, Kind, Subject, Symptom};

/// The part of a symptom that must survive reduction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// A wrong result, byte or call. They are one, so that a wrong store may become a wrong result.
    Miscompile,
    /// A crash with this signature.
    Crash(String),
    Other(Kind),
}

impl Failure {
    pub(crate) fn of(symptom: &Symptom) -> Self {
        match symptom.kind {
            Kind::WrongValue | Kind::WrongMemory | Kind::WrongCalls => Self::Miscompile,
            Kind::CompilerCrash => Self::Crash(
                message(&symptom.output).unwrap_or_else(|| without_particulars(&symptom.actual)),
            ),
            other => Self::Other(other),
        }
    }

    pub(crate) fn judgement(&self, verdict: &Verdict) -> Judgement {
        match (verdict, verdict.symptom().map(Self::of)) {
            (Verdict::Right, _) => Judgement::Right,
            (_, Some(found)) if found == *self => Judgement::Wrong,
            // A wrong value that is used as an address or a loop's bound traps or hangs.
            (_, Some(Self::Miscompile)) if matches!(self, Self::Other(Kind::Trap | Kind::Hang)) => {
                Judgement::Wrong
            }
            _ => Judgement::Unknown,
        }
    }

    /// What another build makes of the test. One that cannot be run says nothing.
    pub(super) fn ask(
        &self,
        oracle: &mut Oracle,
        build: &Subject,
        test: &Test,
    ) -> Result<Judgement, Error> {
        match oracle.judge_alone(build, test) {
            Ok(verdict) => Ok(self.judgement(&verdict)),
            Err(Error::Subject { .. }) => Ok(Judgement::Unknown),
            Err(other) => Err(other),
        }
    }
}

/// What a compiler said of its crash, without what differs from one program to the next.
fn message(output: &str) -> Option<String> {
    let markers = [
        "LLVM ERROR: ",
        "error in backend: ",
        "Assertion ",
        "UNREACHABLE",
        "error: ",
        "panicked at ",
    ];
    let found = markers
        .iter()
        .find_map(|marker| output.lines().find_map(|line| Some(&line[line.find(marker)?..])))?;
    let found = found.trim_start_matches(markers[0]).trim_start_matches(markers[1]);
    // "Cannot select" goes on with a node's address, type, opcode and operands; only the opcode lasts.
    Some(match found.strip_prefix("Cannot select").and_then(|rest| rest.split_once(" = ")) {
        Some((_, node)) => {
            format!("Cannot select {}", node.split([' ', '<']).next().unwrap_or_default())
        }
        None => without_particulars(found),
    })
}

/// The [`message`], unless many different bugs end with it.
pub(super) fn telling_message(output: &str) -> Option<String> {
    message(output).filter(|message| {
        !["Broken module", "Broken function", "command failed"]
            .iter()
            .any(|common| message.contains(common))
    })
}

/// Leaves out every word with a digit or a sigil: names, types, addresses and line numbers.
fn without_particulars(text: &str) -> String {
    let lasting = text.split_whitespace().filter(|word| {
        !word.contains(|c: char| c.is_ascii_digit() || "@%".contains(c)) && *word != "f"
    });
    lasting.take(16).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::{message, telling_message};

    #[test]
    fn a_crash_keeps_its_message_across_programs_and_tools() {
        let llc = message(
            "LLVM ERROR: Cannot select: 0x55d: v4i16 = ARMISD::VCMPZ 0x55e, Constant:i32<3>\nIn function: f_7",
        );
        assert_eq!(llc.as_deref(), Some("Cannot select ARMISD::VCMPZ"));
        assert_eq!(
            message("fatal error: error in backend: Cannot select: t9: v8i8 = ARMISD::VCMPZ t2"),
            llc
        );
        assert_eq!(message("Stack dump:\n0. Program arguments: llc"), None);
        assert_eq!(
            telling_message("clang: error: clang frontend command failed with exit code 139"),
            None
        );
    }
}

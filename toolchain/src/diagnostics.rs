//! Reads what compilers print. Any command may wrap LLVM, so this serves every external toolchain.

use crate::{Blame, Complaint, pass_names};

/// The warning about a mistyped `-mcpu` or `-mattr`, after which LLVM goes on.
pub(crate) fn ignored_flag(printed: &str) -> Option<&str> {
    printed.lines().find(|line| line.contains("is not a recognized"))
}

/// The blame for a complaint that bisecting cannot help with.
pub(crate) fn blame(complaint: Complaint<'_>) -> Option<Blame> {
    match complaint {
        Complaint::WrongCode => None,
        Complaint::Timeout => Some(Blame::unknown("A timeout is not bisected.")),
        Complaint::Crash(output) => Some(match running_pass(output) {
            Some(pass) => Blame::new(
                pass_names::normalize(pass),
                format_args!("The stack dump names \"{pass}\"."),
            ),
            None => Blame::unknown("The compiler's output names no pass."),
        }),
    }
}

/// The innermost pass of an LLVM stack dump.
fn running_pass(output: &str) -> Option<&str> {
    let (_, rest) = output.rsplit_once("Running pass ")?;
    rest.get(1..)?.split(['\'', '"', '<']).next()
}

/// What a compiler said of its crash, without what differs from one program to the next.
pub fn crash_message(output: &str) -> Option<String> {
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

/// The [`crash_message`], unless many different bugs end with it.
pub fn distinctive_crash_message(output: &str) -> Option<String> {
    crash_message(output).filter(|message| {
        !["Broken module", "Broken function", "command failed"]
            .iter()
            .any(|common| message.contains(common))
    })
}

/// Leaves out every word with a digit or a sigil: names, types, addresses and line numbers.
pub fn without_particulars(text: &str) -> String {
    let lasting = text.split_whitespace().filter(|word| {
        !word.contains(|c: char| c.is_ascii_digit() || "@%".contains(c)) && *word != "f"
    });
    lasting.take(16).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::{crash_message, distinctive_crash_message};

    #[test]
    fn a_crash_keeps_its_message_across_programs_and_tools() {
        let llc = crash_message(
            "LLVM ERROR: Cannot select: 0x55d: v4i16 = ARMISD::VCMPZ 0x55e, Constant:i32<3>\nIn function: f_7",
        );
        assert_eq!(llc.as_deref(), Some("Cannot select ARMISD::VCMPZ"));
        assert_eq!(
            crash_message(
                "fatal error: error in backend: Cannot select: t9: v8i8 = ARMISD::VCMPZ t2"
            ),
            llc
        );
        assert_eq!(crash_message("Stack dump:\n0. Program arguments: llc"), None);
        assert_eq!(
            distinctive_crash_message(
                "clang: error: clang frontend command failed with exit code 139"
            ),
            None
        );
    }
}

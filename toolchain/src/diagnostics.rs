//! Reads what compilers print. Any command may wrap LLVM or GCC, so this serves every external toolchain.

use crate::{Blame, Complaint, pass_names};

const GCC_CRASH: &str = "internal compiler error: ";

/// The warning about a mistyped `-mcpu` or `-mattr`, after which LLVM goes on.
pub(crate) fn ignored_flag(printed: &str) -> Option<&str> {
    printed.lines().find(|line| line.contains("is not a recognized"))
}

/// The line that says most, as one short line of plain text.
pub(crate) fn gist(output: &str) -> String {
    let mut lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.clone().find(|line| line.contains("error")).or_else(|| lines.next());
    format!("{:.200}", line.unwrap_or("no message").replace(char::is_control, " "))
}

/// Whether a compiler that failed complains of its input, and not of itself or of its own output.
pub(crate) fn is_refusal(output: &str) -> bool {
    let signs = [GCC_CRASH, "Stack dump", "error in backend", "Assembler messages"];
    output.contains("error: ") && !signs.iter().any(|sign| output.contains(sign))
}

/// The blame for a complaint that bisecting cannot help with.
pub(crate) fn blame(complaint: Complaint<'_>) -> Option<Blame> {
    match complaint {
        Complaint::WrongCode => None,
        Complaint::Crash(output) | Complaint::Timeout(output) => Some(stopped_in(output)),
    }
}

/// The pass in which a compiler says that it crashed or was stopped.
pub fn stopped_in(output: &str) -> Blame {
    if let Some(pass) = gcc_pass(output) {
        return Blame::new(pass, "The internal compiler error names it.");
    }
    match running_pass(output) {
        Some(pass) => Blame::new(
            pass_names::normalize(pass),
            format_args!("The stack dump names \"{pass}\"."),
        ),
        None => Blame::unknown("The compiler's output names no pass."),
    }
}

/// `rtl-vregs` for "during RTL pass: vregs".
fn gcc_pass(output: &str) -> Option<String> {
    let (kind, pass) =
        output.lines().find_map(|line| line.strip_prefix("during ")?.split_once(" pass: "))?;
    Some(format!(
        "{}-{pass}",
        if kind == "GIMPLE" { "tree".to_owned() } else { kind.to_lowercase() }
    ))
}

/// GCC's "in FUNCTION, at FILE:LINE", without what its releases change: the line, and `.c` or `.cc`.
fn internal_error(lines: &[&str]) -> Option<String> {
    let (_, _, message) = find(lines, GCC_CRASH)?;
    Some(match message.rsplit_once(", at ") {
        Some((what, place)) => {
            format!("ICE {what}, at {}", place.split(".c").next().unwrap_or(place))
        }
        None => format!("ICE: {}", without_particulars(message)),
    })
}

/// The innermost pass of an LLVM stack dump.
fn running_pass(output: &str) -> Option<&str> {
    let (_, rest) = output.rsplit_once("Running pass ")?;
    rest.get(1..)?.split(['\'', '"', '<']).next()
}

/// What a compiler said of its crash, without what differs from one program to the next.
pub fn crash_message(output: &str) -> Option<String> {
    let lines: Vec<&str> = output.lines().collect();
    marked(&lines, &["LLVM ERROR: ", "error in backend: "])
        .or_else(|| internal_error(&lines))
        .or_else(|| assertion(&lines))
        .or_else(|| unreachable(&lines))
        .or_else(|| panic(&lines))
        .or_else(|| marked(&lines, &["error: "]))
}

/// The index of the first line that has `marker`, and its text before and after that.
fn find<'a>(lines: &[&'a str], marker: &str) -> Option<(usize, &'a str, &'a str)> {
    lines.iter().enumerate().find_map(|(index, line)| {
        line.split_once(marker).map(|(before, after)| (index, before, after))
    })
}

/// A message with the name of its source file. The line moves with every edit, so it counts only
/// where the message would fit many places.
fn located(message: &str, location: &str) -> String {
    let generic = [
        "unwrap()",
        "out of bounds",
        "unreachable code",
        "not implemented",
        "not yet implemented",
        "with overflow",
        "explicit panic",
        "left == right",
        "left != right",
        "`false'",
        "`0'",
    ];
    let mut parts = location.trim_end_matches(['!', ':']).split(':');
    let file = parts.next().unwrap_or_default().rsplit('/').next().unwrap_or_default();
    let is_generic = message.trim().is_empty() || generic.iter().any(|part| message.contains(part));
    let line = parts.next().filter(|_| is_generic).map(|line| format!(":{line}"));
    format!("{} in {file}{}", without_particulars(message), line.unwrap_or_default())
}

/// glibc's `program: file:line: function: Assertion ...`.
fn assertion(lines: &[&str]) -> Option<String> {
    let (_, before, condition) = find(lines, "Assertion ")?;
    Some(format!("Assertion {}", located(condition, before.split(": ").nth(1).unwrap_or_default())))
}

/// `llvm_unreachable` prints its message on the line before.
fn unreachable(lines: &[&str]) -> Option<String> {
    let (index, _, rest) = find(lines, "UNREACHABLE executed")?;
    let message = index.checked_sub(1).map_or("", |before| lines[before]);
    Some(format!("UNREACHABLE: {}", located(message, rest.trim_start_matches(" at "))))
}

/// Rust prints a panic's message on the next line, and before 1.73 in quotes on the same.
fn panic(lines: &[&str]) -> Option<String> {
    let (index, _, rest) = find(lines, "panicked at ")?;
    let quoted = rest.strip_prefix('\'').and_then(|rest| rest.rsplit_once("', "));
    let (message, location) = quoted.unwrap_or((lines.get(index + 1).unwrap_or(&""), rest));
    Some(format!("panic: {}", located(message, location)))
}

fn marked(lines: &[&str], markers: &[&str]) -> Option<String> {
    let (marker, rest) =
        markers.iter().find_map(|marker| Some((marker, find(lines, marker)?.2)))?;
    let found = if *marker == "error: " { &format!("error: {rest}") } else { rest };
    // "Cannot select" goes on with a node's address, type, opcode and operands; only the opcode lasts.
    Some(match found.strip_prefix("Cannot select").and_then(|rest| rest.split_once(" = ")) {
        Some((_, node)) => {
            format!("Cannot select {}", node.split([' ', '<']).next().unwrap_or_default())
        }
        None if found.starts_with("Cannot select: intrinsic") => found.to_owned(),
        None => without_particulars(found),
    })
}

/// The [`crash_message`], unless many different bugs end with it.
pub fn distinctive_crash_message(output: &str) -> Option<String> {
    crash_message(output).filter(|message| {
        // An assertion in a header, such as that of `cast<>`, is reached from anywhere.
        let is_in_header = message.starts_with("Assertion") && message.ends_with(".h");
        let common = ["Broken module", "Broken function", "command failed", "in extract_", "ICE: "];
        !is_in_header && !common.iter().any(|text| message.contains(text))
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
        let intrinsic =
            |name| crash_message(&format!("LLVM ERROR: Cannot select: intrinsic %llvm.{name}"));
        assert_ne!(intrinsic("arm.qadd"), intrinsic("arm.ssat"));
        let cast = "llc: /llvm/Support/Casting.h:578: To cast(): Assertion `isa<To>(Val)' failed.";
        assert_eq!(distinctive_crash_message(cast), None);
        assert_eq!(crash_message("Stack dump:\n0. Program arguments: llc"), None);
        assert_eq!(
            distinctive_crash_message(
                "clang: error: clang frontend command failed with exit code 139"
            ),
            None
        );
    }

    #[test]
    fn an_internal_compiler_error_is_told_by_its_location() {
        let of = |place| {
            format!("during GIMPLE pass: vect\nx.c:3:5: internal compiler error: in {place}")
        };
        let message = |place| distinctive_crash_message(&of(place)).unwrap();
        assert_eq!(message("f, at tree-vect-loop.c:10"), message("f, at tree-vect-loop.cc:20"));
        assert_ne!(message("f, at tree-vect-loop.cc:10"), message("g, at tree-vect-loop.cc:20"));
        assert_eq!(distinctive_crash_message(&of("extract_insn, at recog.cc:2791")), None);
        assert_eq!(super::stopped_in(&of("f, at x.cc:1")).name, "tree-vect");
    }

    #[test]
    fn a_panic_an_unreachable_and_an_assertion_are_told_by_message_and_file() {
        let forms: [fn(&str, u32) -> String; 4] = [
            |message, line| format!("thread 'main' panicked at src/isel.rs:{line}:5:\n{message}"),
            |message, line| format!("thread 'main' panicked at '{message}', src/isel.rs:{line}:5"),
            |message, line| format!("{message}\nUNREACHABLE executed at /src/ISel.cpp:{line}!"),
            |message, line| {
                format!("llc: /src/ISel.cpp:{line}: void f(): Assertion `{message}' failed.")
            },
        ];
        for form in forms {
            let of = |message, line| crash_message(&form(message, line)).unwrap();
            assert_eq!(of("no pattern for %v3", 10), of("no pattern for %v9", 20));
            assert_ne!(of("no pattern", 10), of("out of registers", 10));
            assert_ne!(of("called unwrap() on None", 10), of("called unwrap() on None", 20));
        }
    }
}

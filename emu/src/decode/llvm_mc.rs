//! LLVM's disassembler, for the instructions that Capstone lacks or takes for others.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use foldcheck_arch::{InstructionSet, Target};

use crate::engine::memory_file;

static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let names = (13..40).rev().map(|release| format!("llvm-mc-{release}"));
    names.chain(["llvm-mc".to_owned()]).find_map(|name| which::which(name).ok())
});

/// The text of each instruction that it knows, if it is installed. They are read as one stream, for
/// the sake of IT and VPT blocks.
pub(super) fn disassemble(
    instructions: &[&[u8]],
    set: InstructionSet,
    target: Target,
) -> Option<Vec<Option<String>>> {
    let (triple, features) = match set {
        _ if target.architecture.is_m_profile() => {
            ("thumbv8.1m.main", "+mve.fp,+fp.dp,+fp64,+lob,+pacbti")
        }
        InstructionSet::Arm => ("armv8.6a", "+fp16fml,+crypto"),
        InstructionSet::Thumb => ("thumbv8.6a", "+fp16fml,+crypto"),
    };
    let mut text = String::new();
    for bytes in instructions {
        let words = Vec::from_iter(bytes.iter().map(|byte| format!("{byte:#x}")));
        writeln!(text, "[{}]", words.join(" ")).ok()?;
    }
    let mut input = memory_file().ok()?;
    input.write_all(text.as_bytes()).and_then(|()| input.rewind()).ok()?;
    let arguments =
        ["--disassemble".to_owned(), format!("-triple={triple}"), format!("-mattr={features}")];
    let output = Command::new(PROGRAM.as_ref()?).args(arguments).stdin(input).output().ok()?;

    let (listing, warnings) =
        (String::from_utf8(output.stdout).ok()?, String::from_utf8(output.stderr).ok()?);
    let invalid = warnings.lines().filter(|line| line.ends_with("invalid instruction encoding"));
    let invalid: HashSet<usize> =
        invalid.filter_map(|line| line.split(':').nth(1)?.parse().ok()).collect();
    let lines = listing.lines().filter_map(|line| line.split('@').next());
    let mut lines = lines
        .map(|line| line.trim().replace('\t', " "))
        .filter(|it| !it.is_empty() && !it.starts_with('.'));
    let line = |number| if invalid.contains(&number) { Some(None) } else { lines.next().map(Some) };
    (1..=instructions.len()).map(line).collect()
}

//! LLVM's assembler and disassembler.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use foldcheck_arch::{Instruction, InstructionSet};

/// The features of the largest A-profile CPU.
pub(crate) const LARGEST_A: &str =
    "+armv8.6-a,+neon,+fp-armv8,+crc,+crypto,+dotprod,+fullfp16,+fp16fml,+bf16,+i8mm";
/// Those of the largest M-profile CPU.
pub(crate) const LARGEST_M: &str = "+armv8.1-m.main,+mve.fp,+fp64,+pacbti,+8msecext";

static TOOL: LazyLock<String> = LazyLock::new(|| {
    let runs = |tool: &String| Command::new(tool).arg("--version").output().is_ok();
    let newest = (14..40).rev().map(|release| format!("llvm-mc-{release}")).find(runs);
    newest.expect("these tests need llvm-mc")
});

pub(crate) struct Output {
    pub(crate) text: String,
    pub(crate) errors: String,
}

pub(crate) fn run(flags: &str, input: &str) -> Output {
    let mut child = Command::new(&*TOOL)
        .args(flags.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // It reads all of its input before it writes.
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code().is_some(), "llvm-mc {flags} crashed");
    Output { text: String::from_utf8(output.stdout).unwrap(), errors }
}

pub(crate) fn flags(set: InstructionSet, cpu: &str, features: &str) -> String {
    let triple = match set {
        InstructionSet::Arm => "arm",
        InstructionSet::Thumb => "thumb",
    };
    format!("-triple={triple}-none-eabi -mcpu={cpu} -mattr={features}")
}

/// What it prints for each line, unless it has an error or a warning for that line.
fn translate(flags: &str, lines: &[&str]) -> Vec<Option<String>> {
    let output = run(flags, &lines.join("\n"));
    let mut printed =
        output.text.lines().filter(|line| line.starts_with('\t') && *line != "\t.text");
    let messages: HashMap<usize, &str> = (output.errors.lines())
        .filter_map(|line| line.strip_prefix("<stdin>:")?.split_once(':'))
        .filter(|(_, message)| !message.contains("note:"))
        .map(|(number, message)| (number.parse().unwrap(), message))
        .collect();
    let results = (1..=lines.len()).map(|number| match messages.get(&number) {
        None => Some(printed.next().unwrap().trim().replace('\t', " ")),
        Some(message) if message.contains("error:") || message.contains("invalid") => None,
        Some(_) => printed.next().and(None),
    });
    let results = results.collect();
    assert_eq!(printed.next(), None, "llvm-mc {flags} is out of step");
    results
}

/// The bytes of each line that it takes. None may start an IT or VPT block but the last.
pub(crate) fn encode(flags: &str, lines: &[&str]) -> Vec<Option<Vec<u8>>> {
    let bytes = |line: String| {
        let list = line.split_once("encoding: [")?.1.trim_end_matches(']').split(',');
        list.map(|byte| u8::from_str_radix(byte.strip_prefix("0x")?, 16).ok()).collect()
    };
    let printed = translate(&format!("{flags} -show-encoding --no-warn"), lines);
    printed.into_iter().map(|line| bytes(line?)).collect()
}

/// The text of each encoding that is valid and predictable, with the same limit on blocks.
pub(crate) fn decode(flags: &str, encodings: &[Vec<u8>]) -> Vec<Option<String>> {
    let lines: Vec<_> = encodings.iter().map(|bytes| format!("{bytes:?}")).collect();
    let lines: Vec<_> = lines.iter().map(String::as_str).collect();
    let printed = translate(&format!("{flags} --disassemble"), &lines);
    printed.into_iter().map(|line| Some(line?.split('@').next()?.trim().to_owned())).collect()
}

/// Each of the instructions that `lines` separates by semicolons, with its text.
pub(crate) fn assemble(set: InstructionSet, lines: &str) -> Vec<(&str, Instruction)> {
    let lines: Vec<_> = lines.split(';').map(str::trim).collect();
    let flags = flags(set, "generic", "+armv7ve,+neon,+fullfp16,+acquire-release");
    let encodings = encode(&flags, &lines);
    let instructions = lines
        .into_iter()
        .zip(encodings)
        .map(|(line, bytes)| (line, Instruction::fetch(&bytes.expect(line), set).unwrap()));
    instructions.collect()
}

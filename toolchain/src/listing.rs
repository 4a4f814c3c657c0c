//! Reads the instructions out of IR or assembly as compilers print them.

use serde::{Deserialize, Serialize};

const CONDITIONS: [&str; 16] = [
    "eq", "ne", "hs", "cs", "lo", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le",
];
/// The mnemonics that take an `s` to set the flags.
const FLAG_SETTERS: [&str; 20] = [
    "adc", "add", "and", "asr", "bic", "eor", "lsl", "lsr", "mla", "mov", "mul", "mvn", "orn",
    "orr", "ror", "rrx", "rsb", "rsc", "sbc", "sub",
];
/// Those that only seem to end in a condition.
const UNCONDITIONAL: [&str; 18] = [
    "teq", "mls", "vmls", "vnmls", "smmls", "svc", "hvc", "vceq", "vcge", "vcgt", "vcle", "vclt",
    "vcls", "vacge", "vacgt", "vacle", "vaclt", "fmls",
];

/// What a listing is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// LLVM's IR.
    Ir,
    /// LLVM's machine IR, as its verifier quotes it.
    Machine,
    /// ARM or Thumb assembly.
    Assembly,
}

/// Each instruction, without labels, directives and comments, and with single spaces.
pub fn instructions(text: &str) -> Vec<String> {
    let instruction = |line: &str| {
        let code = ["@ ", "\t@", "; "].iter().fold(line, |code, comment| {
            code.split_once(comment).map_or(code, |(before, _)| before)
        });
        let words = Vec::from_iter(code.split_whitespace());
        let is_code = line.starts_with([' ', '\t']) && !words.first()?.starts_with(['.', '@']);
        is_code.then(|| words.join(" "))
    };
    text.lines().filter_map(instruction).collect()
}

impl Language {
    /// An instruction's opcode: the same in ARM and Thumb, and under any condition.
    pub fn opcode(self, instruction: &str) -> &str {
        match self {
            Self::Ir | Self::Machine => ir_opcode(instruction),
            Self::Assembly => mnemonic(instruction),
        }
    }

    /// An instruction without what every step changes: its registers, or the names of its values.
    pub fn outline(self, instruction: &str) -> String {
        match self {
            Self::Assembly => instruction.split(' ').next().unwrap_or_default().replace(".w", ""),
            Self::Ir | Self::Machine => {
                Vec::from_iter(instruction.split(' ').filter(|word| !word.contains('%'))).join(" ")
            }
        }
    }
}

fn ir_opcode(instruction: &str) -> &str {
    let Some((_, intrinsic)) = instruction.split_once("@llvm.") else {
        let operation = instruction.split_once(" = ").map_or(instruction, |(_, rest)| rest);
        return operation.trim_start_matches("tail ").split(' ').next().unwrap_or_default();
    };
    let name = intrinsic.split('(').next().unwrap_or_default();
    let is_type = |part: &&str| part.contains(|character: char| character.is_ascii_digit());
    let length: usize = name.split('.').take_while(|it| !is_type(it)).map(|it| it.len() + 1).sum();
    &name[..length.saturating_sub(1)]
}

fn mnemonic(instruction: &str) -> &str {
    let word = instruction.split([' ', '.']).next().unwrap_or_default();
    let without_s = |word: &'_ str| word.strip_suffix('s').map(str::len);
    let flag_setter =
        |word: &str| without_s(word).filter(|&end| FLAG_SETTERS.contains(&&word[..end]));
    if let Some(end) = flag_setter(word) {
        return &word[..end];
    }
    let bare = CONDITIONS.iter().find_map(|condition| word.strip_suffix(condition));
    let bare = bare.filter(|bare| !bare.is_empty() && !UNCONDITIONAL.contains(&word));
    let bare = bare.unwrap_or(word);
    let is_it = bare.starts_with("it") && bare[2..].chars().all(|letter| "te".contains(letter));
    &bare[..if is_it { 2 } else { flag_setter(bare).unwrap_or(bare.len()) }]
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn an_opcode_is_the_same_however_it_is_spelled() {
        for (instruction, opcode) in [
            ("lsls r0, r0, #2", "lsl"),
            ("movs r0, #0", "mov"),
            ("movvs r0, #0", "mov"),
            ("subsne.w r0, r0, r1", "sub"),
            ("mls r0, r1, r2, r3", "mls"),
            ("vcgt.f32 q0, q0, q1", "vcgt"),
            ("bls .LBB0_1", "b"),
            ("itte ne", "it"),
        ] {
            assert_eq!(Language::Assembly.opcode(instruction), opcode);
        }
        for (instruction, opcode) in [
            ("%1 = icmp ult i8 %x, 1", "icmp"),
            ("store i8 0, ptr %p", "store"),
            (
                "%r = tail call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 1)",
                "sadd.with.overflow",
            ),
        ] {
            assert_eq!(Language::Ir.opcode(instruction), opcode);
        }
    }
}

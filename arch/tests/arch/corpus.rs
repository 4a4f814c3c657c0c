//! Systematic and seeded random encodings that LLVM decodes for its largest CPUs, one of each shape.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use foldcheck_arch::{Instruction, InstructionSet};

use crate::llvm::{self, LARGEST_A, LARGEST_M};

const DRAWS: usize = 40_000;

/// Instructions with too few encodings to be drawn.
const RARE: &str = "dmb ish; dsb sy; isb; clrex; nop; yield; wfi; csdb; udf #1; bkpt #1; svc #1; \
    bx lr; blx r3; mov r0, r1; cpsid i";
const RARE_A: &str = "setend be; mrs r0, apsr; msr apsr_nzcvq, r0; mrc p15, 0, r0, c13, c0, 3; \
    vmrs apsr_nzcv, fpscr; vjcvt.s32.f64 s0, d0; vcvt.f64.f32 d16, s0; vcvt.f32.f64 s1, d0; \
    vcvt.f16.f32 d0, q0; vcvt.bf16.f32 d0, q0; sha1h.32 q0, q0; sha256su0.32 q0, q0; \
    vpush {d15, d16}; vpush {d8-d15}; ldrexd r0, r1, [r2]; ldaexd r0, r1, [r2]; lda r0, [r1]";
const RARE_M: &str = "sg; tt r0, r1; bxns lr; vlstm r0; pac r12, lr, sp; bti; udf.w #1; \
    mrs r0, primask; msr primask, r0; clrm {r0}; lsll r0, r1, #3; asrl r0, r1, r9; cset r1, eq; \
    uqshll lr, r3, #1";

pub(crate) struct Sample {
    pub(crate) bytes: Vec<u8>,
    pub(crate) instruction: Instruction,
    pub(crate) text: String,
}

impl Sample {
    pub(crate) fn mnemonic(&self) -> &str {
        self.text.split(' ').next().unwrap()
    }

    /// Whether its mnemonic starts with one of these words.
    pub(crate) fn is_one_of(&self, prefixes: &str) -> bool {
        prefixes.split(' ').any(|prefix| self.text.starts_with(prefix))
    }
}

pub(crate) static ARM: LazyLock<Vec<Sample>> =
    LazyLock::new(|| samples(InstructionSet::Arm, LARGEST_A, RARE_A));
pub(crate) static THUMB_A: LazyLock<Vec<Sample>> =
    LazyLock::new(|| samples(InstructionSet::Thumb, LARGEST_A, RARE_A));
pub(crate) static THUMB_M: LazyLock<Vec<Sample>> =
    LazyLock::new(|| samples(InstructionSet::Thumb, LARGEST_M, RARE_M));

/// Xorshift.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 32) as u32
    }

    fn pick(&mut self, choices: &[u32]) -> u32 {
        choices[self.next() as usize % choices.len()]
    }

    /// Register fields lean to sp, and to the zeros and ones that unused fields must hold.
    fn word(&mut self) -> u32 {
        [0, 8, 12, 16].into_iter().fold(self.next(), |word, lowest| {
            let own = word >> lowest & 15;
            word & !(15 << lowest) | self.pick(&[own, own, own, own, 0, 13, 15]) << lowest
        })
    }

    /// Thumb's first halfword is the upper half.
    fn instruction(&mut self, set: InstructionSet) -> u32 {
        let (word, any) = (self.word(), self.next());
        let (e, f) = (word & 0x0fff_ffff | 0xe000_0000, word | 0xf000_0000);
        // VFP and NEON crowd into corners of the space, and a quad needs an even register number.
        let any = self.pick(&[any, any & !0x0001_1001]);
        let (data, unary) = (any & 0x00ff_ffff, any & 0x004f_f7ef | 0x00b0_0000);
        let access = any & 0x00ef_ffff;
        let vfp = self.pick(&[
            any & 0x104f_f1ff | 0xeeb0_0a00,
            any & 0x03ff_f1ff | 0xec00_0a00,
            any & 0x00ff_f1f0 | 0xee00_0a10,
            any & 0x13ff_f5ff | 0xec00_0800,
        ]);
        let (core, neon) = match set {
            InstructionSet::Arm => (
                [e, e, f],
                [data | 0xf200_0000, data | 0xf300_0000, unary | 0xf300_0000, access | 0xf40_0000],
            ),
            InstructionSet::Thumb => (
                [e | 0x0800_0000, f, word],
                [data | 0xef00_0000, data | 0xff00_0000, unary | 0xff00_0000, access | 0xf900_0000],
            ),
        };
        let (core, neon) = (self.pick(&core), self.pick(&neon));
        self.pick(&[core, vfp, neon])
    }
}

/// Each value of the bits that hold most opcodes, with each way to fill the unused register fields.
fn systematic(set: InstructionSet) -> impl Iterator<Item = u32> {
    let (opcodes, operands): (_, &[u32]) = match set {
        InstructionSet::Arm => (
            0xe00..0xe80,
            &[
                0x1_2304, 0x1_2004, 0x1_0304, 0x1_f304, 0x1_2f04, 0xf_2f04, 0x1_2f0f, 0xf_2004,
                0x1_2e0f, 0x1_2e04, 0x1_fc04, 0x1_2c0f,
            ],
        ),
        InstructionSet::Thumb => {
            (0xe80..0xfc0, &[0x1_2304, 0x1_f301, 0xf_f304, 0x1_2f0f, 0x1_2f04, 0x1_0304])
        }
    };
    let fill = move |opcode: u32| operands.iter().map(move |operands| opcode | operands);
    opcodes.flat_map(|high: u32| (0..16).map(move |low| high << 20 | low << 4)).flat_map(fill)
}

fn bytes(set: InstructionSet, word: u32) -> Vec<u8> {
    match set {
        InstructionSet::Arm => word.to_le_bytes().to_vec(),
        InstructionSet::Thumb if word < 0xe800_0000 => word.to_le_bytes()[2..].to_vec(),
        InstructionSet::Thumb => word.rotate_left(16).to_le_bytes().to_vec(),
    }
}

/// Whether it is `it`, `vpt` or `vpst`, which change how the next instructions are decoded.
fn starts_block(bytes: &[u8]) -> bool {
    match *bytes {
        [mask, 0xbf] => mask & 15 != 0,
        [first, 0xee | 0xfe, _, last] => first & 0x81 == 1 && last & 15 == 15,
        _ => false,
    }
}

/// The text without its numbers, but for types, hints and which registers have their extra bit set.
fn shape(text: &str) -> String {
    let (mnemonic, operands) = text.split_once(' ').unwrap_or((text, ""));
    let number = |word: &str, bank| word.strip_prefix(bank)?.split('[').next()?.parse::<u8>().ok();
    let words = operands.split([' ', ',', '{', '}']).map(|word| match word {
        _ if number(word, 'd').is_some_and(|number| number > 15) => "high".to_owned(),
        _ if number(word, 's').is_some_and(|number| number % 2 == 1) => "odd".to_owned(),
        _ if word.contains(':') => word.trim_start_matches(|c| c != ':').to_owned(),
        _ => word.replace("lr", "r").replace(|c: char| c.is_ascii_digit(), ""),
    });
    let mut words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if operands.contains('{') {
        words.dedup();
    }
    format!("{mnemonic} {}", words.join(" "))
}

fn samples(set: InstructionSet, features: &str, rare: &str) -> Vec<Sample> {
    let flags = llvm::flags(set, "generic", features);
    let lines: Vec<_> = RARE.split(';').chain(rare.split(';')).collect();
    let mut encodings: Vec<_> =
        llvm::encode(&flags, &lines).into_iter().map(Option::unwrap).collect();
    let mut random = Random(0x9e37_79b9_7f4a_7c15);
    let drawn = (0..DRAWS).map(|_| random.instruction(set));
    let drawn = systematic(set).chain(drawn).map(|word| bytes(set, word));
    encodings.extend(drawn.filter(|bytes| set == InstructionSet::Arm || !starts_block(bytes)));
    if set == InstructionSet::Thumb {
        // it eq
        encodings.push(vec![0x08, 0xbf]);
    }
    let texts = llvm::decode(&flags, &encodings);
    let valid = texts.into_iter().zip(encodings).filter_map(|(text, bytes)| Some((text?, bytes)));
    let mut tries = HashMap::new();
    let valid: Vec<_> = valid
        // The assembler crashes on some loads from `[pc]`, and `^` is for exception handlers.
        .filter(|(text, _)| !text.contains("[pc]") && !text.contains('^'))
        .filter(|(text, _)| {
            *tries.entry(shape(text)).and_modify(|count| *count += 1).or_insert(1) <= 4
        })
        .collect();
    // The assembler is stricter than the disassembler, and gives each text one encoding.
    let again = llvm::encode(&flags, &valid.iter().map(|(text, _)| &text[..]).collect::<Vec<_>>());
    let mut shapes = HashSet::new();
    let samples = valid.into_iter().zip(again).filter_map(|((text, bytes), again)| {
        again.filter(|again| *again == bytes)?;
        let instruction = Instruction::fetch(&bytes, set).unwrap();
        assert_eq!(instruction.size() as usize, bytes.len(), "{text}");
        assert_eq!(Instruction::fetch(&bytes[..bytes.len() - 1], set), None, "{text}");
        shapes.insert((bytes.len(), shape(&text))).then_some(Sample { bytes, instruction, text })
    });
    let samples: Vec<_> = samples.collect();
    assert!(samples.len() > 1000, "only {} shapes of {set:?} were decoded", samples.len());
    samples
}

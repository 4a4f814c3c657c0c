//! The commands that a stranger may have foldcheck run: they compile, and do nothing else.
//!
//! These are lists of what is allowed. The tools have many flags that load a plugin, run a program
//! or write a file, and each release adds some.

use crate::Variations;
use crate::spec::{Words, flag_name};

const TOOLS: [&str; 6] = [
    "llc",
    "opt",
    "clang",
    "arm-none-eabi-gcc",
    "arm-linux-gnueabi-gcc",
    "arm-linux-gnueabihf-gcc",
];

const FLAGS: &str = "O0 O1 O2 O3 Os Oz Og passes mcpu mtune mattr march mfpu mfloat-abi float-abi \
    mthumb marm mexecute-only mbranch-protection mno-unaligned-access munaligned-access \
    mrestrict-it arm-restrict-it relocation-model frame-pointer fast-isel global-isel \
    global-isel-abort regalloc enable-machine-outliner moutline mno-outline verify-machineinstrs \
    verify-each combiner-disabled opt-bisect-limit denormal-fp-math denormal-fp-math-f32 \
    fdenormal-fp-math fp-contract ffp-contract enable-no-signed-zeros-fp-math \
    enable-no-nans-fp-math enable-no-infs-fp-math fno-signed-zeros ffinite-math-only \
    function-sections data-sections ffunction-sections fdata-sections fPIC fpic fPIE fpie fno-pic \
    fomit-frame-pointer fno-omit-frame-pointer fstack-protector fstack-protector-strong \
    fstack-protector-all funroll-loops fno-unroll-loops fvectorize fno-vectorize fslp-vectorize \
    fno-slp-vectorize fno-inline fno-builtin ffreestanding g S fwrapv fstrict-aliasing fno-strict-aliasing std \
    fshort-enums fno-short-enums mpure-code mslow-flash-data funroll-all-loops ftree-vectorize \
    fno-tree-vectorize fvect-cost-model";

/// Passes that write files or start a viewer have one of these in their name.
const PASSES_WITH_EFFECTS: [&str; 7] = ["dot", "view", "print", "gcov", "file", "dump", "export"];

/// Whether a command is one of LLVM's tools or a GCC for ARM, by a name for the `PATH`, with plain flags.
pub(crate) fn is_harmless(words: &Words) -> bool {
    let versioned = words.program().rsplit_once('-').filter(|(_, it)| it.parse::<u32>().is_ok());
    TOOLS.contains(&versioned.map_or(words.program(), |(tool, _)| tool))
        && words[1..].iter().all(|word| is_plain(word) || Variations::could_give(word))
}

fn is_plain(word: &str) -> bool {
    let is_plain_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"-_+=,.;()<>".contains(&byte);
    let has_effects =
        |name| name == "passes" && PASSES_WITH_EFFECTS.iter().any(|part| word.contains(part));
    word.bytes().all(is_plain_byte)
        && flag_name(word).is_some_and(|name| {
            FLAGS.split_ascii_whitespace().any(|plain| plain == name) && !has_effects(name)
        })
}

#[cfg(test)]
mod tests {
    use crate::Subject;

    #[test]
    fn only_a_known_compiler_with_plain_flags_is_harmless() {
        for harmless in [
            "builtin --fault abi-unaligned-sp",
            "llc-22 -O0 -global-isel -global-isel-abort=0",
            "opt-22 -passes='default<O2>' | llc -O2 -mattr=+neon,-d32",
            "clang -Oz -fstack-protector-strong",
            "arm-linux-gnueabihf-gcc-11 -O3 -mfpu=neon",
        ] {
            assert!(Subject::is_harmless(harmless), "{harmless}");
        }
        for other in [
            "./llc -O2",
            "llc-wrapper -O2",
            "llc-22/../sh",
            "llc -load=plugin.so",
            "llc -O2 -stats-file=x",
            "llc @flags",
            "clang -Xclang -load",
            "clang -fplugin=x.so",
            "clang -B. -O2",
            "arm-none-eabi-gcc -wrapper sh",
            "arm-none-eabi-gcc -specs=x",
            "opt -passes=view-cfg | llc",
            "opt -O2 | sh {in} {out}",
            "builtin {in} {out} | llc",
            "llc '",
        ] {
            assert!(!Subject::is_harmless(other), "{other}");
        }
    }
}

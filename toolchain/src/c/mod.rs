//! What compilers of C have in common, and clang's part in reading a user's file.

mod front_end;

pub use self::front_end::{FrontEnd, Translation, reference_clang};

/// The flags that give C another meaning, and that GCC and clang both know. One that ends in `=` or
/// `-` is the start of a flag.
const MEANING_FLAGS: &str = "-std= -ansi -fshort-enums -fno-short-enums -fsigned-char -funsigned-char \
    -fno-signed-char -fno-unsigned-char -fshort-wchar -fwrapv -fno-strict-overflow -fpack-struct \
    -fpack-struct= -fgnu89-inline -fms-extensions -fcommon -fno-strict-aliasing -fno-builtin-";

/// A compiler's driver, which takes `-E`, `-I` and `-D`.
#[derive(Clone, Debug)]
pub struct CDriver {
    /// The program, with the target's flags and the user's.
    pub command: Vec<String>,
    /// What clang needs to have its defaults.
    pub defaults: Vec<String>,
}

/// Whether a flag says what C means. Such a flag can do nothing else.
pub fn is_meaning_flag(word: &str) -> bool {
    let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_=:".contains(&byte));
    let mut flags = MEANING_FLAGS.split_ascii_whitespace();
    is_plain
        && flags.any(|flag| word == flag || (flag.ends_with(['=', '-']) && word.starts_with(flag)))
}

/// Completes the command of a driver that compiles C. Each operation is to be rounded by itself, and
/// nobody reads the warnings. `of_source` may come from a stranger's finding.
pub(crate) fn add_flags(command: &mut Vec<String>, of_source: &[String]) {
    command.splice(1..1, ["-ffp-contract=off", "-w"].map(str::to_owned));
    command.extend(of_source.iter().filter(|flag| is_meaning_flag(flag)).cloned());
}

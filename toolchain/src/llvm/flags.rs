//! The user's flags that foldcheck refuses or rewrites.

use crate::spec::{Words, flag_name};

/// Flags that let a compiler change floating-point results, which the oracle would report.
const UNSOUND_FLAGS: [&str; 12] = [
    "ffast-math",
    "Ofast",
    "ffp-contract=fast",
    "fp-contract=fast",
    "ffinite-math-only",
    "funsafe-math-optimizations",
    "enable-unsafe-fp-math",
    "enable-no-nans-fp-math",
    "enable-no-infs-fp-math",
    "enable-no-signed-zeros-fp-math",
    "denormal-fp-math=preserve-sign",
    "denormal-fp-math=positive-zero",
];

/// Says what is wrong with a tool's flags, if anything.
pub(super) fn check(words: &Words) -> Result<(), String> {
    // A flag's value may be the next word, and a switch may spell out that it is on.
    let mut spellings = words.iter().cloned().chain(words.windows(2).map(|pair| pair.join("=")));
    let is_unsound = |flag: &String| {
        let flag = flag.trim_start_matches('-');
        UNSOUND_FLAGS
            .contains(&flag.strip_suffix("=true").or(flag.strip_suffix("=1")).unwrap_or(flag))
    };
    if let Some(flag) = spellings.find(is_unsound) {
        return Err(format!(
            "may change floating-point results with {flag}, so its code cannot be judged"
        ));
    }
    if let Some(flag) =
        words.iter().find(|word| matches!(flag_name(word), Some("mtriple" | "target")))
    {
        return Err(format!("chooses a triple with {flag}; give foldcheck --target instead"));
    }
    Ok(())
}

/// A bare `instcombine` aborts when one iteration leaves work undone, which is no miscompile.
pub(super) fn without_fixpoint_check(word: &str) -> String {
    let passes = word.split_inclusive([',', '(', ')', '=']).map(|part| {
        match part.strip_prefix("instcombine") {
            Some(rest @ ("" | "," | ")")) => format!("instcombine<no-verify-fixpoint>{rest}"),
            _ => part.to_owned(),
        }
    });
    passes.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_instcombine_loses_its_fixpoint_check() {
        assert_eq!(
            without_fixpoint_check(
                "-passes=aggressive-instcombine,function(instcombine),instcombine<max-iterations=2>"
            ),
            "-passes=aggressive-instcombine,function(instcombine<no-verify-fixpoint>),instcombine<max-iterations=2>"
        );
    }
}

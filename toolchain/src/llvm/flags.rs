//! The user's flags that foldcheck refuses or rewrites.

use crate::spec::{Words, flag_name};

/// Whether a flag only says which passes run.
pub(super) fn is_level(name: &str) -> bool {
    ["O0", "O1", "O2", "O3", "Os", "Oz", "Og", "passes"].contains(&name)
}

/// Says what is wrong with a tool's flags, if anything.
pub(super) fn check(words: &Words) -> Result<(), String> {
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

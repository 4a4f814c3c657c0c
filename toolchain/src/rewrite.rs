//! The instructions before and after one step of a compiler.

use serde::{Deserialize, Serialize};

use crate::listing::{self, Language};

/// The most instructions that are kept of either side.
const MAX_LINES: usize = 24;

/// What the guilty step does. Instructions that it leaves alone are left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewrite {
    /// Which step it is, as in "DAG combine 5".
    pub step: String,
    /// What the instructions are written in.
    pub language: Language,
    /// Those that it takes away.
    pub before: Vec<String>,
    /// Those that it adds.
    pub after: Vec<String>,
}

impl Rewrite {
    /// The difference between two listings, unless there is none.
    pub(crate) fn between(
        step: impl ToString,
        language: Language,
        [before, after]: [&str; 2],
    ) -> Option<Self> {
        let [before, after] = [before, after].map(listing::instructions);
        // A step renames values and moves registers, so operands count only if nothing else differs.
        let keys: [fn(Language, &str) -> String; 2] = [Language::outline, |_, it| it.to_owned()];
        keys.into_iter().find_map(|key| {
            let only_in = |ours: &[String], theirs: &[String]| {
                unmatched(ours, theirs, |line| key(language, line))
            };
            let (before, after) = (only_in(&before, &after), only_in(&after, &before));
            (!before.is_empty() || !after.is_empty()).then(|| Self {
                step: step.to_string(),
                language,
                before,
                after,
            })
        })
    }
}

/// The lines of `ours` that are left when each of `theirs` has taken one with its key.
fn unmatched(ours: &[String], theirs: &[String], key: impl Fn(&str) -> String) -> Vec<String> {
    let (mut left, mut rest) = (ours.to_vec(), Vec::new());
    for line in theirs {
        match left.iter().position(|own| own == line) {
            Some(index) => drop(left.remove(index)),
            None => rest.push(key(line)),
        }
    }
    left.retain(|line| {
        let own = key(line);
        rest.iter().position(|other| *other == own).map(|index| rest.remove(index)).is_none()
    });
    left.truncate(MAX_LINES);
    left
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_step_changes_is_kept() {
        let before = "f:\n\t.fnstart\n\tasr\tr1, r0, #16\n\torr\tr0, r1, r1, lsl #16\n\tbx\tlr\n";
        let after = "f:\n\tpkhtb\tr0, r0, r0, asr #16 @ a comment\n\tbx\tlr\n";
        let rewrite = Rewrite::between("it", Language::Assembly, [before, after]).unwrap();
        assert_eq!(rewrite.before, ["asr r1, r0, #16", "orr r0, r1, r1, lsl #16"]);
        assert_eq!(rewrite.after, ["pkhtb r0, r0, r0, asr #16"]);
        assert_eq!(Rewrite::between("it", Language::Assembly, [after, after]), None);

        let before = "define i8 @f(i8 %x) {\n  %a = mul i8 %x, 2\n  ret i8 %a\n}";
        let after = "define i8 @f(i8 %x) {\n  %1 = shl i8 %x, 1\n  ret i8 %1\n}";
        let rewrite = Rewrite::between("it", Language::Ir, [before, after]).unwrap();
        assert_eq!([rewrite.before, rewrite.after], [["%a = mul i8 %x, 2"], ["%1 = shl i8 %x, 1"]]);
    }
}

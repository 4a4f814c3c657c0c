//! Splits a SPEC as a shell would, without running one.

use crate::Error;

/// The words of each stage. Neither the list nor a stage is empty.
pub(super) fn split(spec: &str) -> Result<Vec<Vec<String>>, Error> {
    let invalid = |problem| Error::Usage(format!("the SPEC `{spec}` {problem}"));
    let mut stages = Vec::new();
    let mut start = 0;
    for end in spec.match_indices('|').map(|(index, _)| index).chain([spec.len()]) {
        // A `|` that is quoted or escaped leaves the text before it unfinished.
        match shlex::split(&spec[start..end]) {
            Some(words) if words.is_empty() => return Err(invalid("has an empty command")),
            Some(words) => {
                stages.push(words);
                start = end + 1;
            }
            None if end == spec.len() => return Err(invalid("has a quote that is never closed")),
            None => {}
        }
    }
    Ok(stages)
}

/// The words as a shell command.
pub(crate) fn join(words: &[String]) -> String {
    let is_plain = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_=+,./:@{}%".contains(&byte))
    };
    let quoted = words.iter().map(|word| {
        if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    });
    quoted.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unquoted_bar_separates_stages() {
        let stages = split(r"opt -passes='a|b<O2>'|llc \| $HOME").unwrap();
        assert_eq!(stages, [vec!["opt", "-passes=a|b<O2>"], vec!["llc", "|", "$HOME"]]);
        assert_eq!(split(&join(&stages[0])).unwrap(), stages[..1]);
        for broken in ["", "opt |", "| llc", "llc '-O2"] {
            assert!(split(broken).is_err(), "{broken}");
        }
    }
}

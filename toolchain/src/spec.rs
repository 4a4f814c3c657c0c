//! Splits a SPEC as a shell would, without running one.

use std::fmt;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Cancel, Error, process};

/// The flags with which compilers choose a CPU or its features.
pub(crate) const CPU_FLAGS: [&str; 4] = ["mcpu", "mattr", "march", "mfpu"];

/// One command of a SPEC: a program and its arguments.
#[derive(Clone, Debug)]
pub(crate) struct Words(Vec<String>);

/// A flag without its dashes and its value.
pub(crate) fn flag_name(word: &str) -> Option<&str> {
    word.strip_prefix('-')?.trim_start_matches('-').split('=').next()
}

impl Words {
    pub(crate) fn new(program: &str, arguments: impl IntoIterator<Item = String>) -> Self {
        Self([program.to_owned()].into_iter().chain(arguments).collect())
    }

    pub(crate) fn program(&self) -> &str {
        &self.0[0]
    }

    pub(crate) fn extend(&mut self, arguments: impl IntoIterator<Item = String>) {
        self.0.extend(arguments);
    }

    pub(crate) fn mentions(&self, text: &str) -> bool {
        self.iter().any(|word| word.contains(text))
    }

    pub(crate) fn has_flag(&self, name: &str) -> bool {
        self.iter().any(|word| flag_name(word) == Some(name))
    }

    /// The value of the last flag of that name, which may be the next word.
    pub(crate) fn value_of(&self, name: &str) -> Option<&str> {
        let index = self.iter().rposition(|word| flag_name(word) == Some(name))?;
        self[index]
            .split_once('=')
            .map(|(_, value)| value)
            .or(self.get(index + 1).map(|next| &**next))
    }

    pub(crate) fn chooses_cpu(&self) -> bool {
        CPU_FLAGS.iter().any(|name| self.has_flag(name))
    }

    pub(crate) fn assumes_one_thread(&self) -> bool {
        ["licm-force-thread-model-single", "fallow-store-data-races"]
            .iter()
            .any(|it| self.has_flag(it))
            || ["thread-model", "mthread-model"]
                .iter()
                .any(|it| self.value_of(it) == Some("single"))
    }

    /// The files that they may name: the program on the `PATH` with its shared libraries, or a
    /// script among its arguments.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let program = which::which(self.program()).ok();
        let libraries = program.as_deref().map(shared_libraries).unwrap_or_default();
        self.iter().map(PathBuf::from).chain(program).chain(libraries).collect()
    }
}

/// Most of LLVM is often in `libLLVM.so`, which is rebuilt without its tools.
fn shared_libraries(program: &Path) -> Vec<PathBuf> {
    let command = ["ldd".to_owned(), program.display().to_string()];
    let listed = process::run(&command, Duration::from_secs(60), &Cancel::default());
    let output = listed.map(|finished| finished.output).unwrap_or_default();
    let paths =
        output.lines().filter_map(|line| Some(line.split_once(" => ")?.1.rsplit_once(" (")?.0));
    paths.map(PathBuf::from).collect()
}

/// Takes out the flags that `wanted` picks by name, one after another, each with its value. Gives
/// each flag, and the stages that are left. Those that choose the CPU stay.
pub(crate) fn without_flags(
    stages: &[Words],
    wanted: impl Fn(&str) -> bool,
) -> Vec<(String, Vec<Words>)> {
    let is_wanted = |word: &String| {
        // A response file may hold any flag.
        word.starts_with('@')
            || flag_name(word).is_some_and(|name| wanted(name) && !CPU_FLAGS.contains(&name))
    };
    let (mut stages, mut steps) = (stages.to_vec(), Vec::new());
    for stage in 0..stages.len() {
        while let Some(start) = stages[stage][1..].iter().position(is_wanted).map(|index| index + 1)
        {
            let words = &mut stages[stage].0;
            let is_value = |next: &String| match &*words[start] {
                "-mllvm" | "-Xclang" => true,
                flag => !flag.contains(['=', '@']) && !next.starts_with(['-', '{', '@']),
            };
            let end = start + 1 + usize::from(words.get(start + 1).is_some_and(is_value));
            let flag = join(&words.drain(start..end).collect::<Vec<_>>());
            steps.push((flag, stages.clone()));
        }
    }
    steps
}

impl Deref for Words {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl fmt::Display for Words {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&join(self))
    }
}

/// Writes stages as a SPEC.
pub(crate) fn write_stages<'a>(
    out: &mut fmt::Formatter<'_>,
    stages: impl IntoIterator<Item = &'a Words>,
) -> fmt::Result {
    out.write_str(&stages.into_iter().map(Words::to_string).collect::<Vec<_>>().join(" | "))
}

/// The words of each stage, of which there is at least one.
pub(crate) fn split(spec: &str) -> Result<Vec<Words>, Error> {
    let invalid = |problem| Error::Usage(format!("the SPEC `{spec}` {problem}"));
    let mut stages = Vec::new();
    let mut start = 0;
    for end in spec.match_indices('|').map(|(index, _)| index).chain([spec.len()]) {
        // A `|` that is quoted or escaped leaves the text before it unfinished.
        match shlex::split(&spec[start..end]) {
            Some(words) if words.is_empty() => return Err(invalid("has an empty command")),
            Some(words) => {
                stages.push(Words(words));
                start = end + 1;
            }
            None if end == spec.len() => return Err(invalid("has a quote that is never closed")),
            None => {}
        }
    }
    Ok(stages)
}

/// The words as a shell command.
pub fn join(words: &[String]) -> String {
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
        let words: Vec<&[String]> = stages.iter().map(|words| &words[..]).collect();
        assert_eq!(words, [&["opt", "-passes=a|b<O2>"][..], &["llc", "|", "$HOME"]]);
        assert_eq!(split(&stages[0].to_string()).unwrap()[0][..], stages[0][..]);
        for broken in ["", "opt |", "| llc", "llc '-O2"] {
            assert!(split(broken).is_err(), "{broken}");
        }
    }
}

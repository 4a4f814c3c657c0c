//! One command of a SPEC, and what foldcheck adds to it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{process, spec};
use crate::{Cancel, Error, Target};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum LlvmTool {
    Opt,
    Llc,
    Clang,
}

/// An installed LLVM tool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Llvm {
    pub(crate) tool: LlvmTool,
    pub(crate) release: u32,
    /// The line in which it states its version.
    pub(crate) version: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stage {
    /// As the user wrote them; never empty.
    pub(crate) words: Vec<String>,
    /// `None` for a command with `{in}` and `{out}`.
    pub(crate) llvm: Option<Llvm>,
}

/// A flag without its dashes and its value.
fn flag_name(word: &str) -> Option<&str> {
    word.strip_prefix('-')?.trim_start_matches('-').split('=').next()
}

impl Stage {
    pub(crate) fn new(words: Vec<String>) -> Result<Self, Error> {
        let problem = |problem: String| Error::Subject { subject: spec::join(&words), problem };
        let mentions = |placeholder| words.iter().any(|word| word.contains(placeholder));
        if mentions("{in}") && mentions("{out}") {
            return Ok(Self { words, llvm: None });
        }
        let name = Path::new(&words[0]).file_name().unwrap_or_default().to_string_lossy();
        let mut tools = [LlvmTool::Opt, LlvmTool::Llc, LlvmTool::Clang].into_iter();
        let Some(tool) = tools
            .find(|tool| name.split(['-', '.', '_']).any(|part| part == tool.to_string()))
            .filter(|_| !mentions("{in}") && !mentions("{out}"))
        else {
            return Err(problem(
                "is not `builtin`, `llc`, `opt` or `clang`, so it needs both {in} and {out}"
                    .to_owned(),
            ));
        };
        // A flag's value may be the next word, and a switch may spell out that it is on.
        let mut spellings =
            words.iter().cloned().chain(words.windows(2).map(|pair| pair.join("=")));
        let is_unsound = |flag: &String| {
            let flag = flag.trim_start_matches('-');
            UNSOUND_FLAGS
                .contains(&flag.strip_suffix("=true").or(flag.strip_suffix("=1")).unwrap_or(flag))
        };
        if let Some(flag) = spellings.find(is_unsound) {
            return Err(problem(format!(
                "may change floating-point results with {flag}, so its code cannot be judged"
            )));
        }
        if let Some(flag) =
            words.iter().find(|word| matches!(flag_name(word), Some("mtriple" | "target")))
        {
            return Err(problem(format!(
                "chooses a triple with {flag}; give foldcheck --target instead"
            )));
        }
        let llvm = Some(identify(tool, &words[0]).map_err(problem)?);
        Ok(Self { words, llvm })
    }

    pub(crate) fn tool(&self) -> Option<LlvmTool> {
        self.llvm.as_ref().map(|llvm| llvm.tool)
    }

    /// The files that its words may name: the program on the `PATH`, or a script among its arguments.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let program = std::env::split_paths(&path)
            .map(|folder| folder.join(&self.words[0]))
            .find(|file| file.is_file());
        self.words.iter().map(PathBuf::from).chain(program).collect()
    }

    fn has_flag(&self, name: &str) -> bool {
        self.words.iter().any(|word| flag_name(word) == Some(name))
    }

    pub(super) fn has_own_cpu(&self) -> bool {
        ["mcpu", "mattr", "march", "mfpu"].iter().any(|name| self.has_flag(name))
    }

    /// The same tool at `-O0`, for the same CPU.
    pub(crate) fn unoptimized(&self) -> Option<Self> {
        let mut words = vec![self.words[0].clone(), "-O0".to_owned()];
        for (index, word) in self.words.iter().enumerate() {
            if matches!(flag_name(word), Some("mcpu" | "mattr" | "march" | "mfpu")) {
                words.extend(
                    self.words[index..]
                        .iter()
                        .take(if word.contains('=') { 1 } else { 2 })
                        .cloned(),
                );
            }
        }
        Some(Self { words, llvm: Some(self.llvm.clone()?) })
    }

    /// The whole command but for its files, if it is an LLVM tool.
    pub(crate) fn command(&self, target: Target) -> Vec<String> {
        let Some(llvm) = &self.llvm else { return self.words.clone() };
        let (triple, flags) = match llvm.tool {
            LlvmTool::Clang => (format!("--target={target}"), target.clang_flags()),
            _ => (format!("-mtriple={target}"), target.llc_flags()),
        };
        let not_overridden = flags.iter().filter(|flag| {
            flag_name(flag).is_none_or(|name| name == "mattr" || !self.has_flag(name))
        });
        let mut command = vec![self.words[0].clone(), triple];
        command.extend(not_overridden.map(|flag| (*flag).to_owned()));
        command.extend((llvm.tool == LlvmTool::Clang).then(|| "-Wno-override-module".to_owned()));
        let checks_fixpoint = llvm.tool == LlvmTool::Opt && llvm.release >= 18;
        command.extend(self.words[1..].iter().map(|word| {
            if checks_fixpoint {
                without_fixpoint_check(word)
            } else {
                word.replace("instcombine<no-verify-fixpoint>", "instcombine")
            }
        }));
        command
    }

    /// The command that reads `input` and writes an object to `output`; `opt` writes IR.
    pub(crate) fn command_on(&self, target: Target, input: &str, output: &str) -> Vec<String> {
        let mut command = self.command(target);
        let mode: &[&str] = match self.tool() {
            None => {
                return command
                    .iter()
                    .map(|word| word.replace("{in}", input).replace("{out}", output))
                    .collect();
            }
            Some(LlvmTool::Opt) if output.ends_with(".ll") && !self.has_flag("S") => &["-S"],
            Some(LlvmTool::Opt) => &[],
            Some(LlvmTool::Llc) if output.ends_with(".s") => &[],
            Some(LlvmTool::Clang) if output.ends_with(".s") => &["-S"],
            Some(LlvmTool::Llc) => &["-filetype=obj"],
            Some(LlvmTool::Clang) => &["-fno-crash-diagnostics", "-c"],
        };
        command.extend(mode.iter().chain(&[input, "-o", output]).map(|word| (*word).to_owned()));
        command
    }
}

/// A bare `instcombine` aborts when one iteration leaves work undone, which is no miscompile.
fn without_fixpoint_check(word: &str) -> String {
    let passes = word.split_inclusive([',', '(', ')', '=']).map(|part| {
        match part.strip_prefix("instcombine") {
            Some(rest @ ("" | "," | ")")) => format!("instcombine<no-verify-fixpoint>{rest}"),
            _ => part.to_owned(),
        }
    });
    passes.collect()
}

fn identify(tool: LlvmTool, program: &str) -> Result<Llvm, String> {
    let command = [program.to_owned(), "--version".to_owned()];
    let output = match process::run(&command, Duration::from_secs(60), &Cancel::default()) {
        Ok(finished) => finished.output,
        Err(error) => return Err(format!("cannot be run: {error}")),
    };
    let found = output.lines().find_map(|line| {
        let (_, number) =
            line.split_once("LLVM version ").or_else(|| line.split_once("clang version "))?;
        Some(Llvm {
            tool,
            release: number.split('.').next()?.parse().ok()?,
            version: line.trim().to_owned(),
        })
    });
    found.ok_or_else(|| {
        "does not state an LLVM version; to run it as it is, give it {in} and {out}".to_owned()
    })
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

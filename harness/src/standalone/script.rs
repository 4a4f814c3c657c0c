//! `run.sh`, and the commands with which it compiles.
//!
//! The commands come from the code that runs the subject in a campaign, so they cannot drift
//! apart. Every word of a SPEC is quoted: no shell has read it before, and none may now.

use std::path::Path;

use crate::subject::{Compiler, spec};
use crate::{Setup, Subject};

const TEMPLATE: &str = include_str!("run.sh");
/// The script's last line for each verdict.
pub(super) const RIGHT: &str = "the code is right";
pub(super) const WRONG: &str = "the code is wrong";
/// Stands for the folder of a file within a word. No word that can be run contains it.
const FOLDER: char = '\0';

/// The shell command that compiles `repro.ll` to `repro.o` as the subject does.
pub(crate) fn compile_command(subject: &Subject, setup: &Setup) -> String {
    let commands: Vec<String> =
        commands(subject, setup).iter().map(|words| shell_words(words, "")).collect();
    commands.join(" && ")
}

pub(super) fn text(subject: &Subject, setup: &Setup, blind_spot: Option<&str>) -> String {
    let commands = commands(subject, setup);
    let in_tmp = |words: &[String]| shell_words(words, r#""$tmp"/"#);
    let mut steps = Vec::new();
    let name = match &subject.compiler {
        Compiler::Builtin(builtin) => {
            let call = |words: &Vec<String>| {
                format!(r#""${{FOLDCHECK:-foldcheck}}" {}"#, in_tmp(&words[1..]))
            };
            steps.extend(commands.iter().map(call));
            builtin.to_string()
        }
        Compiler::External(pipeline) => {
            let is_relative = commands.iter().flatten().any(|word| names_relative_path(word));
            if let Some(folder) = std::env::current_dir().ok().filter(|_| is_relative) {
                let folder = quoted(&folder.to_string_lossy());
                steps.push(format!(r#"folder={folder} && cd -- "${{COMPILER_DIR:-$folder}}""#));
            }
            // With `env`, the first word is a program even if the shell has a meaning for it.
            steps.extend(commands.iter().map(|words| format!("env {}", in_tmp(words))));
            pipeline.to_string()
        }
    };
    let right = blind_spot.map_or(RIGHT.to_owned(), |reason| format!("{RIGHT} here, but {reason}"));
    // Line by line, so that nothing in the user's words is taken for a placeholder.
    let lines = TEMPLATE.lines().map(|line| match line.trim() {
        "# Subject: @SUBJECT@" => format!("# Subject: {}\n", name.replace(char::is_control, " ")),
        "@COMPILE@" => format!("    {}\n", steps.join(" &&\n        ")),
        "echo @RIGHT@" => format!("    echo {}\n", quoted(&right)),
        _ => format!("{line}\n"),
    });
    lines.collect()
}

/// The subject that a script names, if it is the built-in compiler.
pub(super) fn builtin_subject(script: &str) -> Option<Subject> {
    let spec = script.lines().nth(1)?.strip_prefix("# Subject: ")?;
    let is_builtin = spec.split(' ').next() == Some("builtin") && !spec.contains('|');
    is_builtin.then(|| Subject::new(spec).ok())?
}

/// The words of each command, with [`FOLDER`] before each file's name.
fn commands(subject: &Subject, setup: &Setup) -> Vec<Vec<String>> {
    let (mut input, object) = (format!("{FOLDER}repro.ll"), format!("{FOLDER}repro.o"));
    let stages = match &subject.compiler {
        Compiler::External(pipeline) => &pipeline.stages,
        Compiler::Builtin(builtin) => {
            let spec = builtin.to_string();
            let words = [
                "foldcheck",
                "compile",
                &input,
                "--subject",
                &spec,
                "--emit",
                "obj",
                "-o",
                &object,
            ];
            return vec![words.map(str::to_owned).to_vec()];
        }
    };
    let mut commands = Vec::new();
    for (index, stage) in stages.iter().enumerate() {
        let output = match stages.get(index + 1) {
            None => object.clone(),
            Some(next) if next.llvm.is_some() && stage.llvm.is_some() => {
                format!("{FOLDER}stage{index}.bc")
            }
            Some(_) => format!("{FOLDER}stage{index}.ll"),
        };
        commands.push(stage.command_on(setup.target, &input, &output));
        input = output;
    }
    commands
}

/// Whether a word, or the value of a flag, is a file that only the current folder leads to.
fn names_relative_path(word: &str) -> bool {
    word.split('=').map(Path::new).any(|path| path.is_relative() && path.exists())
}

fn shell_words(words: &[String], folder: &str) -> String {
    let word = |word: &String| {
        if !word.contains(FOLDER) {
            return quoted(word);
        }
        let part = |part: &str| if part.is_empty() { String::new() } else { quoted(part) };
        word.split(FOLDER).map(part).collect::<Vec<_>>().join(folder)
    };
    words.iter().map(word).collect::<Vec<_>>().join(" ")
}

fn quoted(word: &str) -> String {
    let joined = spec::join(&[word.to_owned()]);
    // Where `sh` is bash, it expands `{a,b}`.
    if joined == word && word.contains('{') { format!("'{word}'") } else { joined }
}

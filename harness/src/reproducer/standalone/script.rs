//! `run.sh`, and the commands with which it compiles.
//!
//! The commands come from the code that runs the subject in a campaign, so they cannot drift
//! apart. Every word of a SPEC is quoted: no shell has read it before, and none may now.

use std::path::Path;

use foldcheck_arch::ByteOrder;
use foldcheck_ir::Module;
use foldcheck_toolchain::{FileNames, InputLanguage, Setup, Subject, join};

use super::blind_spot::BlindSpot;
use super::processor::Processor;
use crate::oracle::runtime_paths;
use crate::reproducer::{REPRO, repro_name};

const TEMPLATE: &str = include_str!("run.sh");
const LISTING: &str = include_str!("listing.sh");
/// The script's last line for each verdict.
pub(super) const RIGHT: &str = "the code is right";
pub(super) const WRONG: &str = "the code is wrong";
/// Stands for the folder of a file within a word. No word that can be run contains it.
const FOLDER: &str = "\0";

/// The shell command that compiles the reproducer to `repro.o` as the subject does.
pub(crate) fn compile_command(subject: &Subject, setup: &Setup, module: &Module) -> String {
    let commands: Vec<String> =
        commands(subject, setup, module).iter().map(|words| shell_words(words, "")).collect();
    commands.join(" && ")
}

pub(super) fn text(
    subject: &Subject,
    setup: &Setup,
    module: &Module,
    processor: Processor,
    blind_spot: Option<BlindSpot>,
) -> String {
    let commands = commands(subject, setup, module);
    let in_tmp = |words: &[String]| shell_words(words, r#""$tmp"/"#);
    let mut steps = Vec::new();
    if subject.is_in_process() {
        let call =
            |words: &Vec<String>| format!(r#""${{FOLDCHECK:-foldcheck}}" {}"#, in_tmp(&words[1..]));
        steps.extend(commands.iter().map(call));
    } else {
        let is_relative = commands.iter().flatten().any(|word| names_relative_path(word));
        if let Some(folder) = std::env::current_dir().ok().filter(|_| is_relative) {
            let folder = quoted(&folder.to_string_lossy());
            steps.push(format!(r#"folder={folder} && cd -- "${{COMPILER_DIR:-$folder}}""#));
        }
        // With `exec`, the first word is a program even if the shell has a meaning for it.
        steps.extend(commands.iter().map(|words| format!("(exec {})", in_tmp(words))));
    }
    let name = subject.to_string();
    let right = blind_spot.map_or(RIGHT.to_owned(), |reason| format!("{RIGHT} here, but {reason}"));
    let runtime = runtime_paths(setup);
    let runtime = runtime.iter().map(|path| format!(" {}", quoted(&path.to_string_lossy())));
    let runtime: String = runtime.collect();
    let is_big = setup.target.byte_order == ByteOrder::Big;
    let (eb, be8) = if is_big { ("eb", " --be8") } else { ("", "") };
    let qemu = format!(
        r#"$(find_tool qemu-arm{eb} "${{QEMU_ARM{}:-}}") || give_up "qemu-arm{eb} is missing""#,
        eb.to_uppercase()
    );
    let assembler = match processor.is_thumb_only() {
        true => format!(
            "-triple=thumb{eb}v8.1m.main-none-eabi -mcpu=cortex-m55 -arm-implicit-it=always"
        ),
        false => format!("-triple=arm{eb}v5te-linux-gnueabi"),
    };
    let assemble = format!(
        r#""$mc" {assembler} --defsym BIG_ENDIAN={} --defsym THUMB_ONLY={} \
        -filetype=obj "$tmp/driver.s" -o "$tmp/driver.o" ||"#,
        u8::from(is_big),
        u8::from(processor.is_thumb_only())
    );
    let link = format!(
        r#""$lld"{be8} -T "$here/link.ld" "$tmp/repro.o" "$@" "$tmp/driver.o" -o "$tmp/repro" ||"#
    );
    // Line by line, so that nothing in the user's words is taken for a placeholder.
    let lines = TEMPLATE.lines().map(|line| match line.trim() {
        "# Subject: @SUBJECT@" => format!("# Subject: {}\n", name.replace(char::is_control, " ")),
        "@COMPILE@" => format!("    {}\n", steps.join(" &&\n        ")),
        "qemu=@QEMU@" => format!("qemu={qemu}\n"),
        "@ASSEMBLE@" => format!("    {assemble}\n"),
        "@LINK@" => format!("{link}\n"),
        "set -- @RUNTIME@" => format!("set --{runtime}\n"),
        "@LISTING@" if processor.is_listed => {
            format!("\ncpu={}\n{LISTING}\n", setup.target.cpu.name)
        }
        "@LISTING@" => "\n".to_owned(),
        "model=@MODEL@" => format!("model={}\n", processor.model),
        "echo @RIGHT@" => format!("    echo {}\n", quoted(&right)),
        _ => format!("{}\n", line.replace(REPRO, input_name(subject, setup, module))),
    });
    lines.collect()
}

fn input_name(subject: &Subject, setup: &Setup, module: &Module) -> &'static str {
    repro_name(if module.source.is_some() { InputLanguage::C } else { subject.language(setup) })
}

/// The words of each command, with [`FOLDER`] before each file's name.
fn commands(subject: &Subject, setup: &Setup, module: &Module) -> Vec<Vec<String>> {
    let flags = module.source.as_ref().map_or(&[][..], |source| &source.flags);
    let files = FileNames {
        folder: FOLDER,
        input: input_name(subject, setup, module),
        flags,
        output: "repro.o",
    };
    subject.steps(setup.target, &files).into_iter().map(|step| step.words).collect()
}

/// Whether a word, or the value of a flag, is a file that only the current folder leads to.
fn names_relative_path(word: &str) -> bool {
    let values = word.match_indices('=').map(|(at, _)| &word[at + 1..]);
    word.split('=')
        .chain(values)
        .chain([word])
        .map(Path::new)
        .any(|path| path.is_relative() && path.exists())
}

fn shell_words(words: &[String], folder: &str) -> String {
    let word = |(index, word): (usize, &String)| {
        // Unquoted, a shell would take this program for an assignment.
        if index == 0 && word.contains('=') && quoted(word) == *word {
            return format!("'{word}'");
        }
        if !word.contains(FOLDER) {
            return quoted(word);
        }
        let part = |part: &str| if part.is_empty() { String::new() } else { quoted(part) };
        word.split(FOLDER).map(part).collect::<Vec<_>>().join(folder)
    };
    words.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
}

fn quoted(word: &str) -> String {
    let joined = join(&[word.to_owned()]);
    // Where `sh` is bash, it expands `{a,b}`.
    if joined == word && word.contains('{') { format!("'{word}'") } else { joined }
}

//! One command of a SPEC, and what foldcheck adds to it.

use foldcheck_arch::{Cpu, Features, Target};

use super::flags;
use super::tool::{Installed, Tool};
use crate::spec::{CPU_FLAGS, Words, flag_name};
use crate::{Error, command};

#[derive(Clone, Debug)]
pub(super) struct Stage {
    /// As the user wrote them.
    pub(super) words: Words,
    /// `None` for a command with `{in}` and `{out}`.
    pub(super) installed: Option<Installed>,
    /// The `-mcpu` of any stage. One stage's default would win over it, as a function's attribute.
    pub(super) cpu: Option<String>,
}

impl Stage {
    pub(super) fn new(words: &Words, cpu: Option<&str>) -> Result<Self, Error> {
        let installed = match Tool::named_by(words) {
            None => command::check(words).map(|()| None)?,
            Some(tool) => flags::check(words)
                .and_then(|()| tool.identify(words.program()).map(Some))
                .map_err(|problem| Error::subject(words, problem))?,
        };
        Ok(Self { words: words.clone(), installed, cpu: cpu.map(str::to_owned) })
    }

    pub(super) fn tool(&self) -> Option<Tool> {
        self.installed.as_ref().map(|installed| installed.tool)
    }

    /// The same tool at `-O0`, for the same CPU.
    pub(super) fn unoptimized(&self) -> Option<Self> {
        let mut words = Words::new(self.words.program(), ["-O0".to_owned()]);
        for (index, word) in self.words.iter().enumerate() {
            if flag_name(word).is_some_and(|name| CPU_FLAGS.contains(&name)) {
                let length = if word.contains('=') { 1 } else { 2 };
                words.extend(self.words[index..].iter().take(length).cloned());
            }
        }
        let cpu = self.cpu.as_ref().filter(|_| !self.words.has_flag("mcpu"));
        words.extend(cpu.map(|cpu| format!("-mcpu={cpu}")));
        self.installed.is_some().then(|| Self { words, ..self.clone() })
    }

    /// The same with more of LLVM's own switches, which clang takes only after `-mllvm`.
    pub(super) fn with_switch(&self, switch: &str) -> Self {
        let mut stage = self.clone();
        stage.words.extend((self.tool() == Some(Tool::Clang)).then(|| "-mllvm".to_owned()));
        stage.words.extend([switch.to_owned()]);
        stage
    }

    pub(super) fn has_only_level(&self) -> bool {
        self.words[1..].iter().all(|word| flag_name(word).is_some_and(flags::is_level))
    }

    /// Whether the user's choice replaces one of the target's flags.
    fn overrides(&self, flag: &str) -> bool {
        let is_clang = self.tool() == Some(Tool::Clang);
        let names_cpu = self.cpu.is_some() || (is_clang && self.words.has_flag("march"));
        match flag_name(flag) {
            Some("mcpu" | "mfpu") if names_cpu => true,
            Some("mattr") => {
                let cpu = self.cpu.as_deref().and_then(Cpu::named);
                flag.ends_with("+neon")
                    && cpu.is_some_and(|cpu| !cpu.features.contains(Features::NEON))
            }
            name => name.is_some_and(|name| self.words.has_flag(name)),
        }
    }

    /// The whole command but for its files, if it is an LLVM tool.
    pub(super) fn command(&self, target: Target) -> Vec<String> {
        let Some(Installed { tool, release, .. }) = self.installed else {
            return self.words.to_vec();
        };
        let (triple, target_flags) = match tool {
            Tool::Clang => (format!("--target={target}"), target.flags.clang),
            Tool::Opt | Tool::Llc => (format!("-mtriple={target}"), target.flags.llc),
        };
        let not_overridden = target_flags.iter().filter(|flag| !self.overrides(flag));
        let mut command = vec![self.words.program().to_owned(), triple];
        command.extend(not_overridden.map(|flag| (*flag).to_owned()));
        command.extend((tool == Tool::Clang).then(|| "-Wno-override-module".to_owned()));
        let checks_fixpoint = tool == Tool::Opt && release >= 18;
        command.extend(self.words[1..].iter().map(|word| match checks_fixpoint {
            true if word.starts_with("-print-") => word.clone(),
            true => flags::without_fixpoint_check(word),
            false => word.replace("instcombine<no-verify-fixpoint>", "instcombine"),
        }));
        command
    }

    /// The command that reads `input` and writes `output`, whose ending says what it is.
    pub(super) fn command_on(&self, target: Target, input: &str, output: &str) -> Vec<String> {
        let mode: &[&str] = match self.tool() {
            None => return command::with_files(&self.words, input, output),
            Some(Tool::Opt) if output.ends_with(".ll") && !self.words.has_flag("S") => &["-S"],
            Some(Tool::Opt) => &[],
            Some(Tool::Llc) if output.ends_with(".s") => &[],
            Some(Tool::Clang) if output.ends_with(".s") => &["-S"],
            Some(Tool::Clang) if output.ends_with(".ll") => &["-S", "-emit-llvm"],
            Some(Tool::Llc) => &["-filetype=obj"],
            Some(Tool::Clang) => &["-fno-crash-diagnostics", "-c"],
        };
        self.command_with(target, mode, input, output)
    }

    pub(super) fn command_with(
        &self,
        target: Target,
        mode: &[&str],
        input: &str,
        output: &str,
    ) -> Vec<String> {
        let mut command = self.command(target);
        command.extend(mode.iter().chain(&[input, "-o", output]).map(|word| (*word).to_owned()));
        command
    }
}

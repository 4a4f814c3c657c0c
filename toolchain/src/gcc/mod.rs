//! GCC for 32-bit ARM, which takes C.

mod blame;
mod flags;
mod implied;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use foldcheck_arch::Target;
use foldcheck_ir::{Dialect, Module};

use crate::installed::releases_of;
use crate::pipeline::{self, Output};
use crate::spec::{self, Words};
use crate::{
    Blame, Built, CDriver, Cancel, Error, FileNames, Implied, InputLanguage, Inquiry, Setup, Step,
    Subject, Toolchain, Variations, c, diagnostics, process, variation,
};

#[derive(Clone, Debug)]
struct Gcc {
    /// As the user wrote them.
    words: Words,
    release: u32,
    /// The lines of `gcc -v` that a bug report needs: the version, the target and the configuration.
    versions: Vec<String>,
    /// The triple that it was built for.
    machine: String,
}

/// Whether a command's name has `gcc` in it, unless the command places its files itself.
pub(crate) fn is_named_by(words: &Words) -> bool {
    let name = Path::new(words.program()).file_name().unwrap_or_default().to_string_lossy();
    name.split(['-', '.', '_']).any(|part| matches!(part, "gcc" | "xgcc"))
        && !words.mentions("{in}")
        && !words.mentions("{out}")
}

pub(crate) fn read(stages: &[Words]) -> Option<Result<Subject, Error>> {
    let words = stages.iter().find(|words| is_named_by(words))?;
    let gcc = if stages.len() == 1 {
        Gcc::new(words.clone())
    } else {
        Err("reads C and writes an object, so it cannot be part of a pipeline".to_owned())
    };
    Some(gcc.map(Subject::from).map_err(|problem| Error::subject(words, problem)))
}

impl Gcc {
    fn new(words: Words) -> Result<Self, String> {
        let command = [words.program().to_owned(), "-v".to_owned()];
        let said = process::run(&command, Duration::from_secs(60), &Cancel::default());
        let said = said.map_err(|error| format!("cannot be run: {error}"))?.output;
        let field = |label| said.lines().find_map(|line| line.strip_prefix(label)).map(str::trim);
        let stated =
            || Some((field("gcc version ")?.split('.').next()?.parse().ok()?, field("Target: ")?));
        let (release, machine) = stated()
            .ok_or("does not state a GCC version; to run it as it is, give it {in} and {out}")?;
        if !machine.starts_with("arm") {
            return Err(format!(
                "compiles for {machine}; take a GCC for 32-bit ARM, such as arm-none-eabi-gcc"
            ));
        }
        let labels = ["gcc version ", "Target: ", "Configured with: "];
        let versions =
            labels.iter().filter_map(|label| Some(format!("{label}{}", field(label)?))).collect();
        Ok(Self { words, release, versions, machine: machine.to_owned() })
    }

    fn with(&self, switches: impl IntoIterator<Item = String>) -> Self {
        let mut changed = self.clone();
        changed.words.extend(switches);
        changed
    }

    /// The whole command but for its files.
    fn command(&self, target: Target) -> Vec<String> {
        [&self.words[..1], &flags::for_target(target, &self.words), &self.words[1..]].concat()
    }
}

impl Toolchain for Gcc {
    fn build(&self, module: &Module, setup: &Setup) -> Built<Vec<u8>> {
        Ok(pipeline::run(self, module, setup, Output::Object)?.file)
    }

    /// Its IR is GIMPLE.
    fn final_ir(&self, module: &Module, setup: &Setup) -> Built<String> {
        Ok(pipeline::run(self, module, setup, Output::Ir)?.text())
    }

    fn steps(&self, target: Target, files: &FileNames<'_>) -> Vec<Step> {
        let words = |_, input: &str, output: &str| {
            let mut words = self.command(target);
            c::add_flags(&mut words, files.flags);
            let dump = format!("-fdump-tree-optimized={output}");
            let rest: &[&str] = match output.rsplit('.').next() {
                Some("s") => &["-S", input, "-o", output],
                Some("ll") => &[&dump, "-S", input, "-o", "/dev/null"],
                _ => &["-c", input, "-o", output],
            };
            words.extend(rest.iter().map(|&word| word.to_owned()));
            words
        };
        files.chain(1, |_| "s", words)
    }

    fn dialect(&self, _: &Setup) -> Dialect {
        Dialect::LATEST
    }

    /// The driver seldom changes when the compiler proper is rebuilt.
    fn files(&self) -> Vec<PathBuf> {
        let command = [&self.words[..], &["-print-prog-name=cc1".to_owned()]].concat();
        let said = process::run(&command, Duration::from_secs(60), &Cancel::default());
        self.words.files().into_iter().chain(said.map(|it| it.output.trim().into())).collect()
    }

    fn languages(&self) -> &'static [InputLanguage] {
        &[InputLanguage::C]
    }

    fn c_driver(&self, target: Target) -> Option<CDriver> {
        let enums =
            if self.machine.contains("linux") { "-fno-short-enums" } else { "-fshort-enums" };
        Some(CDriver { command: self.command(target), defaults: vec![enums.to_owned()] })
    }

    fn blame(&self, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
        diagnostics::blame(inquiry.complaint).map_or_else(|| blame::find(self, inquiry), Ok)
    }

    fn versions(&self) -> Vec<String> {
        self.versions.clone()
    }

    fn chooses_cpu(&self) -> bool {
        self.words.chooses_cpu()
    }

    fn assumes_one_thread(&self) -> bool {
        self.words.assumes_one_thread()
    }

    fn implied_attributes(&self, setup: &Setup) -> Result<Implied, Error> {
        implied::attributes(self, setup)
    }

    fn without_flags(&self) -> Vec<(String, Subject)> {
        let fewer =
            spec::without_flags(std::slice::from_ref(&self.words), |name| !name.starts_with('O'));
        let build = |mut stages: Vec<Words>| Self { words: stages.remove(0), ..self.clone() };
        fewer.into_iter().map(|(flag, stages)| (flag, build(stages).into())).collect()
    }

    fn variations(&self, target: Target) -> Variations {
        Variations::new(variation::GCC, &self.words, target)
    }

    /// At `-O0`, for the same machine and the same C.
    fn default_baseline(&self) -> Option<Subject> {
        let is_kept = |word: &&String| {
            word.starts_with("-m") || word.starts_with("-B") || c::is_meaning_flag(word)
        };
        let flags =
            ["-O0".to_owned()].into_iter().chain(self.words[1..].iter().filter(is_kept).cloned());
        Some(Self { words: Words::new(self.words.program(), flags), ..self.clone() }.into())
    }

    fn releases(&self) -> Vec<(u32, Subject)> {
        let tool = format!("{}-gcc", self.machine);
        let other = |release| {
            let words = Words::new(&format!("{tool}-{release}"), self.words[1..].iter().cloned());
            (release, Self { words, release, versions: Vec::new(), ..self.clone() }.into())
        };
        let mut all =
            Vec::from_iter(releases_of(&tool).filter(|&it| it != self.release).map(other));
        all.push((self.release, self.clone().into()));
        all.sort_by_key(|(release, _)| *release);
        all
    }
}

impl fmt::Display for Gcc {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.words.fmt(out)
    }
}

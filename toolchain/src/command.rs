//! Any commands that turn a `.ll` or a `.c` file into an ELF object, with `{in}` and `{out}` for the files.

use std::fmt;
use std::path::PathBuf;

use foldcheck_arch::Target;
use foldcheck_ir::{Dialect, Module};

use crate::pipeline::{self, Output};
use crate::spec::Words;
use crate::{
    Blame, Built, Error, FileNames, Implied, InputLanguage, Inquiry, Setup, Step, Subject,
    Toolchain, diagnostics, spec,
};

/// The name of a flag about floats or the ABI has one of these in it.
const TELLING_WORDS: [&str; 8] = ["fp", "float", "math", "fast", "denorm", "fma", "fused", "abi"];

#[derive(Clone, Debug)]
struct Commands {
    /// The last writes the object.
    stages: Vec<Words>,
}

pub(crate) fn read(stages: &[Words]) -> Result<Subject, Error> {
    stages.iter().try_for_each(check)?;
    Ok(Commands { stages: stages.to_vec() }.into())
}

/// Refuses a command that does not say where its files go.
pub(crate) fn check(words: &Words) -> Result<(), Error> {
    let problem =
        "is not `builtin`, `llc`, `opt`, `clang` or a `gcc`, so it needs both {in} and {out}";
    let is_whole = words.mentions("{in}") && words.mentions("{out}");
    if is_whole { Ok(()) } else { Err(Error::subject(words, problem)) }
}

pub(crate) fn with_files(words: &Words, input: &str, output: &str) -> Vec<String> {
    words.iter().map(|word| word.replace("{in}", input).replace("{out}", output)).collect()
}

pub(crate) fn blame() -> Blame {
    Blame::unknown(
        "The compiler is neither GCC nor one of LLVM's tools, so its passes cannot be bisected.",
    )
}

impl Toolchain for Commands {
    fn build(&self, module: &Module, setup: &Setup) -> Built<Vec<u8>> {
        Ok(pipeline::run(self, module, setup, Output::Object)?.file)
    }

    fn final_ir(&self, module: &Module, setup: &Setup) -> Built<String> {
        let front = Self { stages: self.stages[..self.stages.len() - 1].to_vec() };
        Ok(pipeline::run(&front, module, setup, Output::Ir)?.text())
    }

    fn steps(&self, _: Target, files: &FileNames<'_>) -> Vec<Step> {
        let words =
            |index, input: &str, output: &str| with_files(&self.stages[index], input, output);
        files.chain(self.stages.len(), |_| "ll", words)
    }

    fn dialect(&self, setup: &Setup) -> Dialect {
        setup.dialect
    }

    fn files(&self) -> Vec<PathBuf> {
        self.stages.iter().flat_map(Words::files).collect()
    }

    fn languages(&self) -> &'static [InputLanguage] {
        &[InputLanguage::Ir, InputLanguage::C]
    }

    fn blame(&self, inquiry: &mut Inquiry<'_>) -> Result<Blame, Error> {
        Ok(diagnostics::blame(inquiry.complaint).unwrap_or_else(blame))
    }

    fn chooses_cpu(&self) -> bool {
        self.stages.iter().any(Words::chooses_cpu)
    }

    fn assumes_one_thread(&self) -> bool {
        self.stages.iter().any(Words::assumes_one_thread)
    }

    /// Only `-mattr`, whose features an object does not all state.
    fn implied_attributes(&self, _: &Setup) -> Result<Implied, Error> {
        let mut implied = Implied::default();
        let features: Vec<&str> =
            self.stages.iter().filter_map(|words| words.value_of("mattr")).collect();
        implied.attributes.set("target-features", &features.join(","));
        Ok(implied)
    }

    /// Of a command's flags, only the names can be understood.
    fn without_flags(&self) -> Vec<(String, Subject)> {
        let is_telling = |name: &str| TELLING_WORDS.iter().any(|part| name.contains(part));
        let fewer = spec::without_flags(&self.stages, is_telling).into_iter();
        fewer.map(|(flag, stages)| (flag, Self { stages }.into())).collect()
    }

    fn trial_build(&self, trivial: &Module, setup: &Setup) -> Built<Vec<u8>> {
        pipeline::trial_build(self, trivial, setup)
    }
}

impl fmt::Display for Commands {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        spec::write_stages(out, &self.stages)
    }
}

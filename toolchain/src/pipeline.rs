//! Runs external commands that hand a file from one to the next.

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use foldcheck_ir::{Module, NotInC};

use crate::process::{self, Ending};
use crate::{
    BuildError, Built, Cancel, Error, InputLanguage, Setup, Toolchain, diagnostics, module_text,
};

/// The exit status with which a compiler declines a module, as a test does to be skipped.
const DECLINED: i32 = 77;
/// How many instructions earn a module the time limit again.
const INSTRUCTIONS_PER_TIMEOUT: f64 = 10_000.0;
/// How much C counts as one of them.
const BYTES_PER_INSTRUCTION: usize = 10;

/// What a module's size multiplies the time limit by.
pub fn time_factor(module: &Module) -> f64 {
    let of_source =
        module.source.as_ref().map_or(0, |source| source.text.len() / BYTES_PER_INSTRUCTION);
    1.0 + module.instruction_count().max(of_source) as f64 / INSTRUCTIONS_PER_TIMEOUT
}

/// The files of one compilation.
#[derive(Clone, Copy, Debug)]
pub struct FileNames<'a> {
    /// What stands before each name, also those of the files between two steps.
    pub folder: &'a str,
    /// The module. Its ending says what it is written in: `.ll` or `.c`.
    pub input: &'a str,
    /// Those of the module's [source](Module::source).
    pub flags: &'a [String],
    /// The last step's output. Its ending says what that is: `.o`, `.s` or `.ll`.
    pub output: &'a str,
}

/// One command of a compilation.
#[derive(Clone, Debug)]
pub struct Step {
    /// The program and its arguments.
    pub words: Vec<String>,
    /// The file that it writes.
    pub output: String,
}

impl FileNames<'_> {
    pub(crate) fn is_c(&self) -> bool {
        self.input.ends_with(".c")
    }

    /// The steps of `count` stages. `ending` gives that of the file after each but the last, and
    /// `words` a stage's command from its input and its output.
    pub(crate) fn chain(
        &self,
        count: usize,
        ending: impl Fn(usize) -> &'static str,
        words: impl Fn(usize, &str, &str) -> Vec<String>,
    ) -> Vec<Step> {
        let mut input = format!("{}{}", self.folder, self.input);
        let step = |index| {
            let output = match index + 1 == count {
                true => format!("{}{}", self.folder, self.output),
                false => format!("{}stage{index}.{}", self.folder, ending(index)),
            };
            let input = std::mem::replace(&mut input, output.clone());
            Step { words: words(index, &input, &output), output }
        };
        (0..count).map(step).collect()
    }
}

/// What a toolchain is asked to write.
#[derive(Clone, Copy)]
pub(crate) enum Output {
    Object,
    Assembly,
    Ir,
}

/// What came of a pipeline.
pub(crate) struct Finished {
    /// The last file.
    pub(crate) file: Result<Vec<u8>, BuildError>,
    /// All that the steps printed.
    pub(crate) printed: String,
}

impl Finished {
    pub(crate) fn text(self) -> Result<String, BuildError> {
        self.file.map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// Commands to run on one file.
pub(crate) struct Job<'a> {
    pub(crate) input: &'a str,
    /// That of the input.
    pub(crate) text: String,
    pub(crate) output: &'a str,
    pub(crate) steps: &'a dyn Fn(&FileNames<'_>) -> Vec<Step>,
    /// For each step.
    pub(crate) limit: Duration,
}

/// Runs a toolchain's [steps](Toolchain::steps) on a module.
pub(crate) fn run(
    toolchain: &dyn Toolchain,
    module: &Module,
    setup: &Setup,
    output: Output,
) -> Result<Finished, Error> {
    let text = match input_text(toolchain, module, setup) {
        Ok(text) => text,
        Err(why) => {
            return Ok(Finished {
                file: Err(BuildError::Unsupported(why.to_string())),
                printed: String::new(),
            });
        }
    };
    let is_c = module.source.is_some() || toolchain.language(setup) == InputLanguage::C;
    let flags = module.source.as_ref().map_or(&[][..], |source| &source.flags);
    let job = Job {
        input: if is_c { "input.c" } else { "input.ll" },
        text,
        output: match output {
            Output::Object => "output.o",
            Output::Assembly => "output.s",
            Output::Ir => "output.ll",
        },
        steps: &|files| toolchain.steps(setup.target, &FileNames { flags, ..*files }),
        limit: setup.timeout.mul_f64(time_factor(module)),
    };
    let Finished { file, printed } = run_job(toolchain, &job, &setup.cancel)?;
    let file = file.map_err(|error| match error {
        // The user's own text may be at fault, as with an `asm` that only compiles when optimized.
        BuildError::Crash { output, .. }
            if module.source.is_some() && diagnostics::is_refusal(&output) =>
        {
            BuildError::Declined(output)
        }
        other => other,
    });
    Ok(Finished { file, printed })
}

pub(crate) fn input_text(
    toolchain: &dyn Toolchain,
    module: &Module,
    setup: &Setup,
) -> Result<String, NotInC> {
    match (&module.source, toolchain.language(setup)) {
        (Some(source), _) => Ok(source.whole()),
        (None, InputLanguage::C) => module.to_c(setup.c_dialect),
        (None, InputLanguage::Ir) => {
            Ok(module_text(module, setup.target, toolchain.dialect(setup)))
        }
    }
}

/// Runs a job in a temporary folder. `spec` names the compiler in an error.
pub(crate) fn run_job(
    spec: &dyn Display,
    job: &Job<'_>,
    cancel: &Cancel,
) -> Result<Finished, Error> {
    let scratch = process::scratch_folder()?;
    let folder = format!("{}/", scratch.path().display());
    let mut last = scratch.path().join(job.input);
    std::fs::write(&last, &job.text).map_err(Error::file(&last))?;
    let mut printed = String::new();
    for step in (job.steps)(&FileNames {
        folder: &folder,
        input: job.input,
        flags: &[],
        output: job.output,
    }) {
        let finished = process::run(&step.words, job.limit, cancel)
            .map_err(|error| Error::subject(spec, format!("cannot be run: {error}")))?;
        cancel.check()?;
        let said = finished.output.replace(&folder, "");
        printed.push_str(&said);
        last = step.output.into();
        if let Some(error) = failure(finished.ending, said, &last)? {
            return Ok(Finished { file: Err(error), printed });
        }
    }
    Ok(Finished { file: Ok(std::fs::read(&last).map_err(Error::file(&last))?), printed })
}

fn failure(ending: Ending, said: String, output: &Path) -> Result<Option<BuildError>, Error> {
    Ok(Some(match ending {
        Ending::OutOfTime => BuildError::Timeout { output: said },
        Ending::OutOfMemory => {
            let limit = process::MEMORY_LIMIT >> 30;
            BuildError::crash(format!("was stopped for using over {limit} GiB of memory"), said)
        }
        Ending::Exited(status) if status.success() && output.exists() => return Ok(None),
        Ending::Exited(status) if status.code() == Some(DECLINED) => BuildError::Declined(said),
        // The machine's fault, not the compiler's.
        Ending::Exited(_) if said.contains("No space left on device") => {
            return Err(Error::file(output)(ErrorKind::StorageFull.into()));
        }
        Ending::Exited(status) if status.success() => {
            BuildError::crash("wrote no output file", said)
        }
        Ending::Exited(status) => BuildError::crash(format!("ended with {status}"), said),
    }))
}

/// [`Toolchain::trial_build`] for an external compiler.
pub(crate) fn trial_build(
    toolchain: &dyn Toolchain,
    trivial: &Module,
    setup: &Setup,
) -> Built<Vec<u8>> {
    let Finished { file, printed } = run(toolchain, trivial, setup, Output::Object)?;
    diagnostics::ignored_flag(&printed)
        .map_or(Ok(file), |warning| Err(Error::subject(toolchain, format!("says: {warning}"))))
}

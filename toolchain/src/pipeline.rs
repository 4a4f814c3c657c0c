//! Runs external commands that hand a file from one to the next.

use std::io::ErrorKind;
use std::path::Path;

use foldcheck_ir::Module;

use crate::process::{self, Ending};
use crate::{BuildError, Error, Setup, Toolchain, diagnostics, module_text};

/// How many instructions earn a module the time limit again.
const INSTRUCTIONS_PER_TIMEOUT: f64 = 10_000.0;

/// What a module's size multiplies the time limit by.
pub fn time_factor(module: &Module) -> f64 {
    1.0 + module.instruction_count() as f64 / INSTRUCTIONS_PER_TIMEOUT
}

/// The files of one compilation.
#[derive(Clone, Copy, Debug)]
pub struct FileNames<'a> {
    /// What stands before each name, also those of the files between two steps.
    pub folder: &'a str,
    /// The module.
    pub input: &'a str,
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

/// Runs a toolchain's [steps](Toolchain::steps) on a module, in a temporary folder.
pub(crate) fn run(
    toolchain: &dyn Toolchain,
    module: &Module,
    setup: &Setup,
    output: Output,
) -> Result<Finished, Error> {
    let scratch = process::scratch_folder()?;
    let folder = format!("{}/", scratch.path().display());
    let output = match output {
        Output::Object => "output.o",
        Output::Assembly => "output.s",
        Output::Ir => "output.ll",
    };
    let files = FileNames { folder: &folder, input: "input.ll", output };
    let mut last = scratch.path().join(files.input);
    let text = module_text(module, setup.target, toolchain.dialect(setup));
    std::fs::write(&last, text).map_err(Error::file(&last))?;
    let limit = setup.timeout.mul_f64(time_factor(module));
    let mut printed = String::new();
    for step in toolchain.steps(setup.target, &files) {
        let finished = process::run(&step.words, limit, &setup.cancel)
            .map_err(|error| Error::subject(toolchain, format!("cannot be run: {error}")))?;
        setup.cancel.check()?;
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

/// [`Toolchain::check_flags`] for an external compiler.
pub(crate) fn check_flags(
    toolchain: &dyn Toolchain,
    trivial: &Module,
    setup: &Setup,
) -> Result<(), Error> {
    let printed = run(toolchain, trivial, setup, Output::Object)?.printed;
    diagnostics::ignored_flag(&printed)
        .map_or(Ok(()), |warning| Err(Error::subject(toolchain, format!("says: {warning}"))))
}

//! External compilers: commands that hand a file from one to the next.

use std::fmt;
use std::io::ErrorKind;

use foldcheck_ir::{Dialect, Module};

use super::process::{self, Ending};
use super::tool::{LlvmTool, Stage};
use super::{Breakdown, Built, Setup, spec};
use crate::Error;

/// How many instructions earn a module the time limit again.
const INSTRUCTIONS_PER_TIMEOUT: f64 = 10_000.0;

/// What a module's size multiplies the time limit by.
pub(crate) fn time_factor(module: &Module) -> f64 {
    1.0 + module.instruction_count() as f64 / INSTRUCTIONS_PER_TIMEOUT
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pipeline {
    /// Never empty; the last writes the object.
    pub(crate) stages: Vec<Stage>,
}

impl Pipeline {
    pub(super) fn new(stages: Vec<Vec<String>>) -> Result<Self, Error> {
        let pipeline =
            Self { stages: stages.into_iter().map(Stage::new).collect::<Result<_, _>>()? };
        let last = pipeline.stages.len() - 1;
        let is_misplaced = |(index, stage): (usize, &Stage)| {
            stage.tool().is_some_and(|tool| (tool == LlvmTool::Opt) == (index == last))
        };
        if pipeline.stages.iter().enumerate().any(is_misplaced) {
            return Err(pipeline.problem(
                "must end with its one code generator, as `opt -O2 | llc -O0` does".to_owned(),
            ));
        }
        Ok(pipeline)
    }

    fn problem(&self, problem: String) -> Error {
        Error::Subject { subject: self.to_string(), problem }
    }

    /// The last tool alone, at `-O0`.
    pub(crate) fn unoptimized(&self) -> Option<Self> {
        Some(Self { stages: vec![self.stages.last()?.unoptimized()?] })
    }

    pub(super) fn dialect(&self) -> Option<Dialect> {
        self.stages[0].llvm.as_ref().map(|llvm| Dialect::llvm(llvm.release))
    }

    pub(super) fn has_own_cpu(&self) -> bool {
        self.stages.iter().any(Stage::has_own_cpu)
    }

    pub(super) fn build(&self, module: &Module, setup: &Setup) -> Built<Vec<u8>> {
        Ok(self.run(module, setup, self.stages.len(), "o")?.0)
    }

    pub(crate) fn is_all_llvm(&self) -> bool {
        self.stages.iter().all(|stage| stage.llvm.is_some())
    }

    /// The IR after `count` stages, or after all of them an LLVM tool's assembly.
    pub(crate) fn text(&self, module: &Module, setup: &Setup, count: usize) -> Built<String> {
        let (file, _) = self.run(module, setup, count, "s")?;
        Ok(file.map(|text| String::from_utf8_lossy(&text).into_owned()))
    }

    /// Runs the first `count` stages, and gives the last file and all that they printed.
    /// `ending` is that of the code generator's file: `o` or `s`.
    pub(crate) fn run(
        &self,
        module: &Module,
        setup: &Setup,
        count: usize,
        ending: &str,
    ) -> Result<(Result<Vec<u8>, Breakdown>, String), Error> {
        let folder = tempfile::Builder::new()
            .prefix("foldcheck-")
            .tempdir()
            .map_err(Error::file(&std::env::temp_dir()))?;
        let mut input = folder.path().join("input.ll");
        let text = setup.target.text_of(module, self.dialect().unwrap_or(setup.dialect));
        std::fs::write(&input, text).map_err(Error::file(&input))?;
        let limit = setup.timeout.mul_f64(time_factor(module));
        let mut printed = String::new();
        for (index, stage) in self.stages[..count].iter().enumerate() {
            // Every later release reads bitcode, but not always the text.
            let output = folder.path().join(match self.stages.get(index + 1) {
                None => format!("output.{ending}"),
                Some(next) if next.llvm.is_some() && stage.llvm.is_some() && index + 1 < count => {
                    format!("stage{index}.bc")
                }
                Some(_) => format!("stage{index}.ll"),
            });
            let command =
                stage.command_on(setup.target, &input.to_string_lossy(), &output.to_string_lossy());
            let finished = process::run(&command, limit, &setup.cancel)
                .map_err(|error| self.problem(format!("cannot be run: {error}")))?;
            setup.cancel.check()?;
            let said = finished.output.replace(&format!("{}/", folder.path().display()), "");
            printed.push_str(&said);
            let how = match finished.ending {
                Ending::OutOfTime => {
                    return Ok((Err(Breakdown::Timeout { output: said }), printed));
                }
                Ending::Exited(status) if status.success() && output.exists() => {
                    input = output;
                    continue;
                }
                // The machine's fault, not the compiler's.
                Ending::Exited(_) if said.contains("No space left on device") => {
                    return Err(Error::file(&output)(ErrorKind::StorageFull.into()));
                }
                Ending::Exited(status) if status.success() => "wrote no output file".to_owned(),
                Ending::Exited(status) => format!("ended with {status}"),
            };
            return Ok((Err(Breakdown::Crash { how, output: said }), printed));
        }
        Ok((Ok(std::fs::read(&input).map_err(Error::file(&input))?), printed))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stages: Vec<String> =
            self.stages.iter().map(|stage| spec::join(&stage.words)).collect();
        out.write_str(&stages.join(" | "))
    }
}

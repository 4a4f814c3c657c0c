//! The built-in compiler as a subject.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;

use foldcheck_compiler::{
    DeMorganForm, Error as CompileError, Fault, Options, Pass, Problem, RuleCounts, run_pass,
};
use foldcheck_ir::Module;

use super::Breakdown;
use crate::Error;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Builtin {
    /// In the order they run.
    pub(crate) passes: Vec<Pass>,
    pub(crate) faults: Vec<Fault>,
    pub(crate) demorgan: DeMorganForm,
}

fn names<T: FromStr<Err: fmt::Display>>(list: &str) -> Result<Vec<T>, Error> {
    let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
    names
        .map(|name| name.parse().map_err(|error: T::Err| Error::Usage(error.to_string())))
        .collect()
}

fn crash(how: &str, output: String) -> Breakdown {
    Breakdown::Crash { how: how.to_owned(), output }
}

/// Runs a part of the built-in compiler, whose panic is a crash like any other compiler's.
pub(crate) fn catching<T>(part: impl FnOnce() -> T) -> Result<T, Breakdown> {
    catch_unwind(AssertUnwindSafe(part)).map_err(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        crash("panicked", format!("error: {}", message.unwrap_or_default()))
    })
}

impl Builtin {
    /// Reads the words after `builtin`.
    pub(super) fn new(words: &[String]) -> Result<Self, Error> {
        let (mut passes, mut faults) = (Pass::ALL.to_vec(), Vec::<Fault>::new());
        let mut demorgan = DeMorganForm::default();
        let mut words = words.iter().flat_map(|word| word.splitn(2, '='));
        while let Some(option) = words.next() {
            match (option, (option != "--no-fold").then(|| words.next()).flatten()) {
                ("--no-fold", _) => passes.clear(),
                ("--demorgan", Some(form)) if let Ok(form) = form.parse() => demorgan = form,
                ("--passes", Some(list)) => passes = names(list)?,
                ("--fault", Some(list)) => faults.extend(names::<Fault>(list)?),
                _ => {
                    let expected = "`builtin` takes --no-fold, --passes=LIST, --demorgan=sink|duplicate and --fault NAME";
                    return Err(Error::Usage(format!("{expected}, not `{option}` as it stands")));
                }
            }
        }
        // Such a run would pass, and look like a fault that cannot be found.
        if let Some((fault, pass)) = faults
            .iter()
            .find_map(|fault| Some(fault).zip(fault.pass().filter(|pass| !passes.contains(pass))))
        {
            return Err(Error::Usage(format!(
                "the fault {fault} is in {pass}, which is switched off"
            )));
        }
        passes = Pass::ALL.iter().copied().filter(|pass| passes.contains(pass)).collect();
        Ok(Self { passes, faults, demorgan })
    }

    pub(crate) fn unfolded() -> Self {
        Self { passes: Vec::new(), faults: Vec::new(), demorgan: DeMorganForm::default() }
    }

    /// What is left to do for a module that has been through the IR passes.
    pub(super) fn back_end(&self) -> Self {
        let passes = self.passes.iter().copied().filter(|&pass| pass == Pass::BoolFold).collect();
        Self { passes, ..self.clone() }
    }

    pub(crate) fn options(&self) -> Options {
        Options::no_fold()
            .with_demorgan(self.demorgan)
            .with_passes(self.passes.iter().copied())
            .with_faults(self.faults.iter().copied())
    }

    /// The module after the IR passes.
    pub(super) fn folded(&self, module: &Module) -> Module {
        let mut module = module.clone();
        for &pass in &self.passes {
            run_pass(pass, &mut module, &self.options(), &mut RuleCounts::default());
        }
        module
    }

    pub(super) fn build(&self, module: &Module) -> Result<Vec<u8>, Breakdown> {
        let compiled = catching(|| foldcheck_compiler::compile(module, &self.options()))?;
        compiled.map_err(|error| match error {
            CompileError::GlobalsTooLarge { .. } => Breakdown::Unsupported(
                "its globals are too large for the built-in compiler".to_owned(),
            ),
            CompileError::Function {
                problem: problem @ (Problem::FrameTooLarge { .. } | Problem::CodeTooLarge),
                ..
            } => Breakdown::Unsupported(problem.to_string()),
            _ => crash("failed", format!("error: {error}")),
        })
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("builtin")?;
        if self.passes.is_empty() {
            out.write_str(" --no-fold")?;
        } else if self.passes != Pass::ALL {
            let passes: Vec<String> = self.passes.iter().map(Pass::to_string).collect();
            write!(out, " --passes={}", passes.join(","))?;
        }
        if self.demorgan != DeMorganForm::default() {
            write!(out, " --demorgan={}", self.demorgan)?;
        }
        self.faults.iter().try_for_each(|fault| write!(out, " --fault {fault}"))
    }
}

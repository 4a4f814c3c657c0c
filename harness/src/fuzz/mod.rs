//! The bodies of the cargo-fuzz targets. Each gives an error for an input that shows a bug.
//!
//! ```
//! use foldcheck::{Subject, fuzz::Differential};
//!
//! let out = tempfile::tempdir()?;
//! let mut target = Differential::new(Subject::new("builtin")?, out.path());
//! target.test(&[7; 200])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod differential;

use foldcheck_emu::{self as emu, Machine, Outcomes};
use foldcheck_ir::Dialect;

pub use self::differential::{Differential, mutate};
use crate::error::Error;

/// How many functions of one object are listed and run.
const MAX_FUNCTIONS: usize = 2;

/// What a fuzz input has shown.
#[derive(Debug, thiserror::Error)]
pub enum FuzzError {
    /// A bug, described with its IR.
    #[error("{0}")]
    Bug(String),
    /// The target cannot do its work.
    #[error(transparent)]
    Broken(#[from] Error),
}

/// For a target's own process: prints an error, and aborts so that libFuzzer keeps the input.
pub fn or_abort<T>(result: Result<T, impl std::fmt::Display>) -> T {
    result.unwrap_or_else(|error| {
        eprintln!("\n{error}");
        std::process::abort()
    })
}

/// Any text: what parses must print as text that parses, and prints the same again.
pub fn parse(bytes: &[u8]) -> Result<(), FuzzError> {
    let Ok(parsed) = foldcheck_ir::parse(&String::from_utf8_lossy(bytes)) else { return Ok(()) };
    let reread = |text: &str| {
        let parsed = foldcheck_ir::parse(text)
            .map_err(|error| FuzzError::Bug(format!("this does not parse: {error}\n{text}")))?;
        match parsed.skipped.first() {
            Some(skip) => {
                Err(FuzzError::Bug(format!("this is skipped for {}:\n{text}", skip.reason)))
            }
            None => Ok(parsed.module),
        }
    };
    reread(&parsed.module.display(Dialect::TYPED).to_string())?;
    let first = parsed.module.to_string();
    match reread(&first)?.to_string() {
        second if second == first => Ok(()),
        second => Err(FuzzError::Bug(format!("this:\n{first}\nprints as:\n{second}"))),
    }
}

/// Takes any bytes for an object file. A panic is a bug, and so is a failure of the emulator itself.
pub struct Loader {
    machine: Machine,
    outcomes: Outcomes,
}

impl Loader {
    /// Starts an emulator for the default target.
    pub fn new() -> Result<Self, Error> {
        Ok(Self { machine: Machine::new(emu::Target::ARMV7A)?, outcomes: Outcomes::default() })
    }

    /// Loads the object, and lists and runs its first functions. Says how many ran.
    pub fn test(&mut self, object: &[u8]) -> Result<usize, FuzzError> {
        let succeeds = |result| match result {
            Err(error @ emu::Error::Engine(_)) => Err(FuzzError::Bug(error.to_string())),
            other => Ok(other.is_ok()),
        };
        let (is_loaded, mut count) = (succeeds(self.machine.load(object))?, 0);
        for symbol in emu::function_symbols(object).into_iter().flatten().take(MAX_FUNCTIONS) {
            succeeds(emu::disassemble(object, self.machine.target(), &symbol).map(drop))?;
            if is_loaded {
                let signature = emu::Signature::new([emu::Type::I32], Some(emu::Type::I32));
                let (function, input) =
                    (emu::Function::new(&symbol, signature), emu::Input::new([1]));
                count += usize::from(succeeds(self.machine.run(
                    &function,
                    &[input],
                    &mut self.outcomes,
                ))?);
            }
        }
        Ok(count)
    }
}

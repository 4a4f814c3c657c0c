//! The compilers under test: a SPEC, and how it turns a module into an object.

mod builtin;
mod pipeline;
pub(crate) mod process;
pub(crate) mod spec;
mod tool;

use std::borrow::Cow;
use std::fmt;
use std::fs::Metadata;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use foldcheck_ir::{Dialect, Module};

pub(crate) use self::builtin::{Builtin, catching};
pub(crate) use self::pipeline::{Pipeline, time_factor};
pub(crate) use self::spec::join;
pub(crate) use self::tool::{Llvm, LlvmTool, Stage};
use crate::{Cancel, Error, Target};

/// A compiler with its options.
#[derive(Clone, Debug)]
pub struct Subject {
    spec: String,
    pub(crate) compiler: Compiler,
}

#[derive(Clone, Debug)]
pub(crate) enum Compiler {
    Builtin(Builtin),
    External(Pipeline),
}

/// What every compiler of a run shares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// What to compile for.
    pub target: Target,
    /// The syntax for a command that is not an LLVM tool; those say their own release.
    pub dialect: Dialect,
    /// How long a compiler may take for one function. A large one gets a little more.
    pub timeout: Duration,
    /// Stops the work and its child processes.
    pub cancel: Cancel,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            target: Target::default(),
            dialect: Dialect::LATEST,
            timeout: Duration::from_secs(20),
            cancel: Cancel::default(),
        }
    }
}

/// How a compiler failed on a module.
#[derive(Clone, Debug)]
pub(crate) enum Breakdown {
    /// It died, refused valid IR or wrote no object. `how` is one line; `output` is what it printed.
    Crash {
        how: String,
        output: String,
    },
    Timeout {
        output: String,
    },
    /// The module is past a stated limit of the built-in compiler.
    Unsupported(String),
}

impl Breakdown {
    /// What the compiler said.
    pub(crate) fn output(&self) -> &str {
        match self {
            Self::Crash { output, .. } | Self::Timeout { output } | Self::Unsupported(output) => {
                output
            }
        }
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Crash { how, output } => write!(out, "{}", format!("{how}\n{output}").trim_end()),
            Self::Timeout { .. } => out.write_str("did not finish in time"),
            Self::Unsupported(reason) => out.write_str(reason),
        }
    }
}

/// What a compiler made of a module.
pub(crate) type Built<T> = Result<Result<T, Breakdown>, Error>;

impl Subject {
    /// Reads a SPEC, and asks each LLVM tool in it for its release.
    pub fn new(spec: &str) -> Result<Self, Error> {
        let stages = spec::split(spec)?;
        let compiler = match &stages[..] {
            [words] if words[0] == "builtin" => Compiler::Builtin(Builtin::new(&words[1..])?),
            _ => Compiler::External(Pipeline::new(stages)?),
        };
        Ok(Self { spec: spec.trim().to_owned(), compiler })
    }

    /// The build to compare with if the user names none: the same compiler without its folds.
    pub fn default_baseline(&self) -> Option<Self> {
        match &self.compiler {
            Compiler::Builtin(_) => Some(Builtin::unfolded().into()),
            Compiler::External(pipeline) => pipeline.unoptimized().map(Self::from),
        }
    }

    /// Without the built-in compiler's IR passes, which the oracle runs itself.
    pub(crate) fn back_end(&self) -> Cow<'_, Self> {
        let Compiler::Builtin(builtin) = &self.compiler else { return Cow::Borrowed(self) };
        Cow::Owned(Self {
            spec: self.spec.clone(),
            compiler: Compiler::Builtin(builtin.back_end()),
        })
    }

    /// The syntax in which this compiler is given its input.
    pub(crate) fn dialect(&self, setup: &Setup) -> Dialect {
        match &self.compiler {
            Compiler::Builtin(_) => Dialect::LATEST,
            Compiler::External(pipeline) => pipeline.dialect().unwrap_or(setup.dialect),
        }
    }

    /// The version that each of its tools states.
    pub(crate) fn versions(&self) -> Vec<String> {
        match &self.compiler {
            Compiler::Builtin(_) => vec![format!("foldcheck {}", env!("CARGO_PKG_VERSION"))],
            Compiler::External(pipeline) => {
                let tools = pipeline.stages.iter().filter_map(|stage| stage.llvm.as_ref());
                tools.map(|llvm| format!("{}: {}", llvm.tool, llvm.version)).collect()
            }
        }
    }

    /// The size and the date of each file that its words name, which change when it is rebuilt.
    pub(crate) fn stamps(&self) -> Vec<(u64, Option<SystemTime>)> {
        let files: Vec<PathBuf> = match &self.compiler {
            Compiler::Builtin(_) => Vec::from_iter(std::env::current_exe()),
            Compiler::External(pipeline) => pipeline.stages.iter().flat_map(Stage::files).collect(),
        };
        let found = files.iter().filter_map(|file| file.metadata().ok()).filter(Metadata::is_file);
        found.map(|file| (file.len(), file.modified().ok())).collect()
    }

    /// Whether the SPEC chooses a CPU or features of its own.
    pub(crate) fn has_own_cpu(&self) -> bool {
        matches!(&self.compiler, Compiler::External(pipeline) if pipeline.has_own_cpu())
    }

    pub(crate) fn machine(&self, target: Target) -> foldcheck_emu::Target {
        target.machine(self.has_own_cpu())
    }

    /// The ELF object of a module.
    pub(crate) fn build(&self, module: &Module, setup: &Setup) -> Built<Vec<u8>> {
        match &self.compiler {
            Compiler::Builtin(_) if setup.target != Target::default() => Err(self.problem(
                format!("compiles only for {}; name another --subject", Target::default()),
            )),
            Compiler::Builtin(builtin) => Ok(builtin.build(module)),
            Compiler::External(pipeline) => pipeline.build(module, setup),
        }
    }

    /// The IR that reaches the code generator.
    pub(crate) fn final_ir(&self, module: &Module, setup: &Setup) -> Built<String> {
        match &self.compiler {
            Compiler::Builtin(builtin) => {
                Ok(Ok(setup.target.text_of(&builtin.folded(module), Dialect::LATEST)))
            }
            Compiler::External(pipeline) => pipeline.text(module, setup, pipeline.stages.len() - 1),
        }
    }

    pub(crate) fn problem(&self, problem: impl Into<String>) -> Error {
        Error::Subject { subject: self.spec.clone(), problem: problem.into() }
    }
}

impl From<Builtin> for Subject {
    fn from(builtin: Builtin) -> Self {
        Self { spec: builtin.to_string(), compiler: Compiler::Builtin(builtin) }
    }
}

impl From<Pipeline> for Subject {
    fn from(pipeline: Pipeline) -> Self {
        Self { spec: pipeline.to_string(), compiler: Compiler::External(pipeline) }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spec)
    }
}

/// Subjects are equal if they run the same, however they were spelled.
impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        match (&self.compiler, &other.compiler) {
            (Compiler::Builtin(a), Compiler::Builtin(b)) => a == b,
            (Compiler::External(a), Compiler::External(b)) => a == b,
            _ => false,
        }
    }
}

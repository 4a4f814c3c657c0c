//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use foldcheck::{
    CReader, Cancel, Dialect, Emit, Error, Feature, Features, InputLanguage, Part, Percent, Setup,
    Shard, Subject, Target,
};
use foldcheck_arch::Engine;
use strum::VariantNames;

const SPEC_HELP: &str = "\
A SPEC is written as in a shell, but no shell runs it:
  builtin [--passes=LIST] [--fault NAME] [--no-fold]
  llc-22 -O2        clang-22 -Os        opt-22 -passes=instcombine | llc-22 -O0
  arm-none-eabi-gcc -O2
  ./mycc {in} -o {out}

Exit status: 0 nothing found; 1 findings; 2 wrong usage, broken set-up, or too little compared.";

/// Finds miscompiles in 32-bit ARM compilers.
#[derive(Parser)]
#[command(name = "foldcheck", version, after_help = SPEC_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Test compilers on generated programs
    #[command(after_help = SPEC_HELP)]
    Run(Run),
    /// Test compilers on your own .ll and .c files
    #[command(after_help = SPEC_HELP)]
    Check(Check),
    /// Minimize a stored finding, or finish the untriaged hits of a run
    Reduce(crate::reduce::ReduceArgs),
    /// Accept a finding as known, with a title and a link
    Accept(crate::known::AcceptArgs),
    /// Say that two findings are one bug
    Same(crate::known::SameArgs),
    /// Print a table of known findings
    Known(crate::known::KnownArgs),
    /// Run stored findings again
    Replay(crate::revisit::ReplayArgs),
    /// Write the files of a finding's folder again from its finding.json
    Restore(crate::revisit::RestoreArgs),
    /// List the targets, and the engine that runs each
    Targets,
    /// Print generated programs
    Gen(Generate),
    /// Show what a compiler makes of a file
    Compile(Compile),
    /// Measure how soon each planted fault is found
    Score(crate::score::ScoreArgs),
    /// Merge results, and write index.html, summary.md and junit.xml
    Report(crate::report::Report),
    /// Print a script that completes foldcheck's arguments in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(crate) struct Run {
    /// Decides every program and input [default: random]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// How many programs, over all shards
    #[arg(long, value_name = "N")]
    pub(crate) count: Option<u64>,
    /// How long, such as 45s or 10m [default: 1m, if nothing else ends the run]
    #[arg(long, value_parser = humantime::parse_duration)]
    pub(crate) time: Option<Duration>,
    /// Take every Nth program, starting with number I; I counts from 0. A stopped shard resumes
    #[arg(long, value_name = "I/N")]
    pub(crate) shard: Option<Shard>,
    /// Do not start a finished shard afresh, unless a compiler or the known findings have changed
    #[arg(long, requires = "shard")]
    pub(crate) keep_finished: bool,
    /// Mutate and splice the functions of these .ll files or folders (repeatable)
    #[arg(long, value_name = "PATH")]
    pub(crate) corpus: Vec<PathBuf>,
    /// Test every boolean expression of up to N operations on every truth assignment
    #[arg(long, value_name = "N", conflicts_with = "corpus")]
    pub(crate) exhaustive: Option<usize>,
    /// Test the programs of a cargo-fuzz corpus or crash artifact (repeatable)
    #[arg(long, value_name = "PATH", conflicts_with_all = ["corpus", "exhaustive"])]
    pub(crate) fuzz_input: Vec<PathBuf>,
    /// Keep the programs whose machine code shows something new in this folder, and mutate those
    #[arg(long, value_name = "DIR", conflicts_with_all = ["exhaustive", "fuzz_input"])]
    pub(crate) grow: Option<PathBuf>,
    /// Mostly mutate the programs whose code executes these opcodes, such as smlad,vqadd.s16
    #[arg(long, value_name = "OPCODES", value_delimiter = ',', conflicts_with_all = ["exhaustive", "fuzz_input"])]
    pub(crate) aim: Vec<String>,
    /// Compile each batch with other options: levels, relocation models, instruction selectors and more
    #[arg(long)]
    pub(crate) vary_flags: bool,
    /// Triage every hit at once, however much of the time that takes
    #[arg(long, conflicts_with = "no_reduce")]
    pub(crate) reduce_all: bool,
    /// Stop after this many findings
    #[arg(long, value_name = "N")]
    pub(crate) max_findings: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(crate) comparison: Comparison,
}

#[derive(Args)]
pub(crate) struct Check {
    /// Files, folders to search for them, a compile_commands.json, or - for IR on standard input
    #[arg(required = true, value_name = "FILE|DIR")]
    pub(crate) paths: Vec<PathBuf>,
    /// Check only this function (repeatable)
    #[arg(long, value_name = "NAME")]
    pub(crate) function: Vec<String>,
    /// Use these arguments instead of searching (repeatable); hex gives bits, `buffer` or `callback` a pointer
    #[arg(long, value_name = "V,V", allow_hyphen_values = true)]
    pub(crate) input: Vec<String>,
    /// How many IR instructions one input may execute [default: more for a long function, on fewer inputs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(foldcheck_ir::Input::MAX_STEPS)))]
    pub(crate) steps: Option<u32>,
    /// Decides the inputs that are searched for
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    #[command(flatten)]
    pub(crate) preprocessing: Preprocessing,
    #[command(flatten)]
    pub(crate) comparison: Comparison,
}

/// How C files are read.
#[derive(Args)]
pub(crate) struct Preprocessing {
    /// Search this folder for headers (repeatable)
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<String>,
    /// Define this macro (repeatable)
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// Take each file's -I, -D and -std from this compile_commands.json, or the one in this folder [default: the nearest above the file]
    #[arg(short = 'p', long, value_name = "PATH")]
    compile_commands: Option<PathBuf>,
}

impl Preprocessing {
    pub(crate) fn reader(&self, subject: &Subject, setup: &Setup) -> Result<CReader, Error> {
        let flags = [("-I", &self.include), ("-D", &self.define)].into_iter();
        let options = flags.flat_map(|(flag, values)| {
            values.iter().flat_map(move |it| [flag.to_owned(), it.clone()])
        });
        let mut reader = CReader::new(subject, setup, options.collect())?;
        self.compile_commands.iter().try_for_each(|path| reader.use_database(path).map(drop))?;
        Ok(reader)
    }
}

/// What `run` and `check` share.
#[derive(Args)]
pub(crate) struct Comparison {
    /// A compiler to test (repeatable)
    #[arg(long, value_name = "SPEC", default_value = "builtin")]
    pub(crate) subject: Vec<String>,
    /// The build to compare with [default: the subject without folds, or at -O0]
    #[arg(long, value_name = "SPEC")]
    pub(crate) baseline: Option<String>,
    /// Leave out what the baseline gets wrong as well, and build only hits with it
    #[arg(long)]
    pub(crate) only_new: bool,
    /// What to compile for [default: a file's own ARM triple, or else armv7a-linux-gnueabihf]
    #[arg(long, value_name = "TRIPLE")]
    pub(crate) target: Option<Target>,
    /// What runs the code [default: unicorn wherever it can]
    #[arg(long, value_parser = PossibleValuesParser::new(Engine::VARIANTS).try_map(|name| name.parse::<Engine>()))]
    pub(crate) engine: Option<Engine>,
    #[command(flatten)]
    pub(crate) compiling: Compiling,
    #[command(flatten)]
    pub(crate) features: FeatureList,
    /// Link the code with the compiler's own helpers, in this object or archive (repeatable)
    #[arg(long, value_name = "FILE")]
    pub(crate) runtime: Vec<PathBuf>,
    /// Exit with 2 if a subject is compared on a smaller share of the programs
    #[arg(long, value_name = "PERCENT", default_value_t = Percent::HALF)]
    pub(crate) min_compared: Percent,
    /// How many workers [default: one for each core]
    #[arg(long, value_name = "N")]
    pub(crate) jobs: Option<NonZeroUsize>,
    /// How many programs a compiler gets at once [default: 16 for builtin, else 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=2000))]
    pub(crate) batch: Option<u16>,
    /// Where findings are stored
    #[arg(long, value_name = "DIR", default_value = "results/latest")]
    pub(crate) out: PathBuf,
    /// Count the findings in this folder without failing for them; `upstream` for the known bugs of LLVM and GCC (repeatable)
    #[arg(long, value_name = "DIR")]
    pub(crate) known: Vec<PathBuf>,
    /// Print how often each rule of the built-in compiler fired
    #[arg(long)]
    pub(crate) rules: bool,
    /// Print what the inputs reached, and the ARM opcodes and condition codes that were executed
    #[arg(long)]
    pub(crate) reach: bool,
    /// Store each hit as it is
    #[arg(long)]
    pub(crate) no_reduce: bool,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Pointers {
    Opaque,
    Typed,
}

#[derive(Args)]
pub(crate) struct Syntax {
    /// The pointers that a command other than LLVM's tools reads
    #[arg(long, value_enum, default_value = "opaque")]
    dialect: Pointers,
    /// What clang or a command is given. GCC takes c, and llc and opt take ir [default: that of your files, or else ir]
    #[arg(long, value_parser = PossibleValuesParser::new(InputLanguage::VARIANTS).try_map(|name| name.parse::<InputLanguage>()))]
    pub(crate) language: Option<InputLanguage>,
}

impl Syntax {
    pub(crate) fn setup(&self) -> Setup {
        let dialect = match self.dialect {
            Pointers::Opaque => Dialect::LATEST,
            Pointers::Typed => Dialect::TYPED,
        };
        Setup { dialect, language: self.language.unwrap_or_default(), ..Setup::default() }
    }
}

#[derive(Args)]
pub(crate) struct Compiling {
    #[command(flatten)]
    pub(crate) syntax: Syntax,
    /// How long a compiler may take for one function
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = timeout)]
    timeout: Duration,
}

fn timeout(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(time) if time.is_zero() || time > Duration::from_secs(86_400) => {
            Err("must be more than zero and at most a day".to_owned())
        }
        parsed => parsed.map_err(|error| error.to_string()),
    }
}

impl Compiling {
    pub(crate) fn setup(&self, cancel: &Cancel) -> Setup {
        Setup { timeout: self.timeout, cancel: cancel.clone(), ..self.syntax.setup() }
    }
}

#[derive(Args)]
pub(crate) struct FeatureList {
    /// Use only these beside plain integer arithmetic: features, float, double, i64, divisions or intrinsics [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    features: Vec<Part>,
    #[arg(long, value_name = "LIST", value_delimiter = ',', help = without_help())]
    without: Vec<Part>,
}

fn without_help() -> String {
    let features = Feature::VARIANTS.join(", ");
    format!(
        "Do not use these operations or types, such as fneg, add.i1 or double, or these features: {features}"
    )
}

impl FeatureList {
    pub(crate) fn features(&self) -> Result<Features, Error> {
        let wanted = match &self.features[..] {
            [] => Features::ALL,
            parts => Features::only(parts).map_err(|error| Error::Usage(error.to_string()))?,
        };
        Ok(self.without.iter().copied().fold(wanted, Features::without))
    }
}

#[derive(Args)]
pub(crate) struct Generate {
    /// Decides every program [default: random]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// How many programs [default: 1, or all of --fuzz-input]
    #[arg(long, value_name = "N")]
    pub(crate) count: Option<u64>,
    /// Take the programs of a cargo-fuzz corpus or crash artifact (repeatable)
    #[arg(long, value_name = "PATH", conflicts_with = "seed")]
    pub(crate) fuzz_input: Vec<PathBuf>,
    /// Write each program to a file in this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) features: FeatureList,
    /// What to compile for
    #[arg(long, value_name = "TRIPLE", default_value_t)]
    pub(crate) target: Target,
    #[command(flatten)]
    pub(crate) syntax: Syntax,
}

#[derive(Args)]
pub(crate) struct Compile {
    /// A .ll or .c file, or - for IR on standard input
    pub(crate) file: PathBuf,
    #[command(flatten)]
    pub(crate) preprocessing: Preprocessing,
    /// The compiler
    #[arg(long, value_name = "SPEC", default_value = "builtin")]
    pub(crate) subject: String,
    /// What to show
    #[arg(long, default_value = "asm", value_parser = PossibleValuesParser::new(Emit::VARIANTS).try_map(|name| name.parse::<Emit>()))]
    pub(crate) emit: Emit,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// What to compile for [default: a file's own ARM triple, or else armv7a-linux-gnueabihf]
    #[arg(long, value_name = "TRIPLE")]
    pub(crate) target: Option<Target>,
    #[command(flatten)]
    pub(crate) compiling: Compiling,
}

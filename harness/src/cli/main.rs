//! The `foldcheck` command.

mod args;
mod compare;
mod fatal;
mod inputs;
mod known;
mod reduce;
mod report;
mod revisit;
mod score;
mod show;
mod terminal;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::{CommandFactory, Parser};
use foldcheck::{Cancel, Error, Generated, Subject, Trust};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

use self::args::{Cli, Command};
use self::terminal::print;

/// A campaign spends an eighth of its time in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Findings = 1,
    Trouble = 2,
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    ExitCode::from(fatal::guard(|| run(command)) as u8)
}

fn run(command: Command) -> Status {
    let status = match command {
        Command::Run(args) => compare::run(args),
        Command::Check(args) => compare::check(args),
        Command::Reduce(args) => reduce::run(&args),
        Command::Accept(args) => known::accept(args),
        Command::Same(args) => known::same(&args),
        Command::Known(args) => known::list(&args),
        Command::Replay(args) => revisit::replay(&args),
        Command::Restore(args) => revisit::restore(&args),
        Command::Score(args) => score::run(&args),
        Command::Targets => show::targets(),
        Command::Gen(args) => show::generate(&args),
        Command::Compile(args) => show::compile(&args),
        Command::Report(args) => report::run(&args),
        Command::Completions { shell } => completions(shell),
    };
    status.inspect_err(terminal::report_error).unwrap_or(Status::Trouble)
}

/// A signal stops the work in good order, and a second Ctrl-C at once. A script that passes Ctrl-C on
/// as SIGTERM is not a second one.
fn cancel_on_signals() -> Result<Cancel, Error> {
    let (is_cancelled, had_ctrl_c) = (Arc::<AtomicBool>::default(), Arc::<AtomicBool>::default());
    let register = || {
        flag::register_conditional_default(SIGINT, Arc::clone(&had_ctrl_c))?;
        flag::register(SIGINT, had_ctrl_c)?;
        [SIGINT, SIGTERM, SIGHUP]
            .into_iter()
            .try_for_each(|signal| flag::register(signal, Arc::clone(&is_cancelled)).map(drop))
    };
    register().map_err(|error| Error::Usage(format!("cannot handle signals: {error}")))?;
    Ok(is_cancelled.into())
}

/// Reads a SPEC of the command line. A finding that names it may be run from now on.
fn given_subject(spec: &str) -> Result<Subject, Error> {
    Ok(Subject::new(spec).inspect(Trust::remember)?)
}

/// A drawn seed is short enough to type, and to survive a JSON reader that has only doubles.
fn seed_or_random(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| {
        let drawn = RandomState::new().hash_one(0) % 1_000_000_000;
        eprintln!("seed {drawn}");
        drawn
    })
}

/// Fuzz inputs are run as the fuzzer ran them, unless a seed asks for other arguments.
fn programs(seed: Option<u64>, fuzz_inputs: &[PathBuf]) -> Result<Generated, Error> {
    if fuzz_inputs.is_empty() {
        return Ok(Generated::new(seed_or_random(seed)));
    }
    let mut programs = Generated::new(seed.unwrap_or(0));
    programs.use_fuzz_inputs(fuzz_inputs)?;
    Ok(programs)
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "foldcheck", &mut script);
    print(script).map(|()| Status::Clean)
}

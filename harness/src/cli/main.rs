//! The `foldcheck` command.

mod args;
mod report;
mod revisit;
mod score;
mod terminal;

use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use foldcheck::{Campaign, Cancel, Emit, Error, Files, Generated, Source, Subject, Workload};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use self::args::{Cli, Command};
use self::terminal::{Progress, print};

/// A campaign spends an eighth of its time in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How long `run` goes on if nothing says.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// The exit status.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Clean = 0,
    Findings = 1,
    Trouble = 2,
}

fn main() -> ExitCode {
    let status = match Cli::parse().command {
        Command::Run(args) => run(args),
        Command::Check(args) => check(args),
        Command::Reduce(args) => revisit::reduce(&args),
        Command::Replay(args) => revisit::replay(&args),
        Command::Score(args) => score::run(&args),
        Command::Gen(args) => generate(&args),
        Command::Compile(args) => compile(&args),
        Command::Report(args) => report::run(&args),
        Command::Completions { shell } => completions(shell),
    };
    ExitCode::from(status.inspect_err(terminal::report_error).unwrap_or(Status::Trouble) as u8)
}

/// The first signal stops the work in good order, and a second one at once.
fn cancel_on_signals() -> Result<Cancel, Error> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&flag))
            .and_then(|_| signal_hook::flag::register(signal, Arc::clone(&flag)))
            .map_err(|error| Error::Usage(format!("cannot handle signals: {error}")))?;
    }
    Ok(flag.into())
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

fn campaign(args: &args::Comparison) -> Result<Campaign, Error> {
    let subjects: Vec<Subject> =
        args.subject.iter().map(|spec| Subject::new(spec)).collect::<Result<_, _>>()?;
    let mut campaign = Campaign::new(subjects[0].clone(), &args.out);
    campaign.subjects = subjects;
    campaign.baseline = args.baseline.as_deref().map(Subject::new).transpose()?;
    campaign.only_new = args.only_new;
    campaign.setup = args.compiling.setup(&cancel_on_signals()?);
    campaign.setup.target = args.target;
    (campaign.reduce, campaign.known) = (!args.no_reduce, args.known.clone());
    campaign.profile = args.reach;
    campaign.batch = args.batch.and_then(|size| NonZeroUsize::new(size.into()));
    campaign.jobs = args.jobs.unwrap_or(campaign.jobs);
    Ok(campaign)
}

fn compare(
    campaign: &Campaign,
    workload: &Workload,
    args: &args::Comparison,
) -> Result<Status, Error> {
    let json = args.json;
    let summary = campaign.run(workload, &Progress::new(json))?;
    if args.reach && !json {
        print(terminal::reach_table(&summary))?;
    }
    if args.rules && !json {
        print(terminal::rule_table(&summary))?;
    }
    print(if json {
        format!("{:#}\n", serde_json::json!(summary))
    } else {
        terminal::summary(&summary, &campaign.out)
    })?;
    if summary.has_findings() {
        Ok(Status::Findings)
    } else if summary.is_empty()
        || (summary.has_idle_subject() && matches!(workload, Workload::Generated(_)))
    {
        let idle = summary
            .programs_by_subject
            .iter()
            .find(|(_, count)| **count == 0 && summary.programs > 0);
        let with = idle.map(|(subject, _)| format!(" with `{subject}`")).unwrap_or_default();
        Err(Error::Usage(format!("nothing could be compared{with}")))
    } else if summary.interrupted && matches!(workload, Workload::Files(_)) {
        Err(Error::Interrupted)
    } else {
        Ok(Status::Clean)
    }
}

fn run(args: args::Run) -> Result<Status, Error> {
    let mut campaign = campaign(&args.comparison)?;
    let is_endless = args.count.is_none()
        && args.max_findings.is_none()
        && args.exhaustive.is_none()
        && args.fuzz_input.is_empty();
    campaign.time = args.time.or(is_endless.then_some(DEFAULT_TIME));
    campaign.max_findings = args.max_findings;
    (campaign.reduce_all, campaign.resume) = (args.reduce_all, args.shard.is_some());
    let mut programs = programs(args.seed, &args.fuzz_input)?;
    (programs.count, programs.shard) = (args.count, args.shard.unwrap_or_default());
    programs.features = args.comparison.features.features();
    if let Some(operations) = args.exhaustive {
        programs.use_exhaustive(operations)?;
    } else if !args.corpus.is_empty() {
        // A compiler's tests hold invalid files on purpose, but a path that is not there is a typo.
        let (read, bad): (Vec<_>, Vec<_>) =
            Source::read_all(&args.corpus).into_iter().partition(Result::is_ok);
        for error in bad.into_iter().filter_map(Result::err) {
            match error {
                Error::File { .. } => return Err(error),
                _ => eprintln!("left out of the corpus: {error}"),
            }
        }
        programs.use_corpus(&Files::new(read.into_iter().flatten().collect()))?;
    }
    compare(&campaign, &programs.into(), &args.comparison)
}

fn check(args: args::Check) -> Result<Status, Error> {
    let read = Source::read_all(&args.paths);
    let total = read.len();
    let sources: Vec<Source> = read
        .into_iter()
        .filter_map(|source| source.inspect_err(terminal::report_error).ok())
        .collect();
    if sources.is_empty() {
        return Ok(Status::Trouble);
    }
    let is_incomplete = sources.len() < total;
    let mut files = Files::new(sources);
    if !args.function.is_empty() {
        files.select(&args.function)?;
    }
    (files.seed, files.inputs, files.features) =
        (args.seed, args.input, args.comparison.features.features());
    let status = compare(&campaign(&args.comparison)?, &files.into(), &args.comparison)?;
    Ok(if status == Status::Clean && is_incomplete { Status::Trouble } else { status })
}

/// The output is one valid module, in which program K is `@f_K`.
fn generate(args: &args::Generate) -> Result<Status, Error> {
    let mut programs = programs(args.seed, &args.fuzz_input)?;
    programs.count = args.count.or(args.fuzz_input.is_empty().then_some(1));
    programs.features = args.features.features();
    if let Some(folder) = &args.out {
        let count = programs.write_files(folder, args.target, args.syntax.dialect())?;
        print(format!("wrote {} to {}\n", terminal::counted(count, "file"), folder.display()))?;
        return Ok(Status::Clean);
    }
    match programs.write(
        &mut std::io::BufWriter::new(std::io::stdout().lock()),
        args.target,
        args.syntax.dialect(),
    ) {
        Err(source) if source.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::File { path: "standard output".into(), source })
        }
        _ => Ok(Status::Clean),
    }
}

fn compile(args: &args::Compile) -> Result<Status, Error> {
    let output = args.output.as_ref().filter(|path| path.as_os_str() != "-");
    if args.emit == Emit::Obj && output.is_none() && std::io::stdout().is_terminal() {
        return Err(Error::Usage("an object file is binary; name a file with -o".to_owned()));
    }
    let (source, subject) = (Source::read(&args.file)?, Subject::new(&args.subject)?);
    let mut setup = args.compiling.setup(&cancel_on_signals()?);
    setup.target = args.target;
    let bytes = foldcheck::compile(&source, &subject, &setup, args.emit)?;
    for skipped in source.skipped() {
        eprintln!("skipped @{}: {}", skipped.name.escape_debug(), skipped.reason);
    }
    match output {
        Some(path) => std::fs::write(path, bytes)
            .map_err(|source| Error::File { path: path.clone(), source })?,
        None => print(bytes)?,
    }
    Ok(Status::Clean)
}

fn completions(shell: clap_complete::Shell) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "foldcheck", &mut script);
    print(script).map(|()| Status::Clean)
}

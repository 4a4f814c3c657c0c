//! `run` and `check`.

use std::num::NonZeroUsize;
use std::time::Duration;

use foldcheck::{Campaign, Error, Files, Source, Subject, Workload};

use crate::terminal::{self, Progress, print};
use crate::{Status, args, cancel_on_signals, given_subject, inputs, programs};

/// How long `run` goes on if nothing says.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

fn campaign(args: &args::Comparison) -> Result<Campaign, Error> {
    let subjects: Vec<Subject> =
        args.subject.iter().map(|spec| given_subject(spec)).collect::<Result<_, _>>()?;
    let mut campaign = Campaign::new(subjects[0].clone(), &args.out);
    campaign.subjects = subjects;
    campaign.baseline = args.baseline.as_deref().map(given_subject).transpose()?;
    campaign.only_new = args.only_new;
    campaign.setup = args.compiling.setup(&cancel_on_signals()?);
    (campaign.setup.target, campaign.follows_triples) =
        (args.target.unwrap_or_default(), args.target.is_none());
    inputs::require_language(
        campaign.subjects.iter().chain(&campaign.baseline),
        args.compiling.syntax.language,
    )?;
    campaign.setup.c_dialect = args.features.features()?.c_dialect();
    campaign.setup.target.engine = args.engine;
    campaign.setup.runtime.clone_from(&args.runtime);
    campaign.min_compared = args.min_compared;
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
    match summary.shortfall() {
        _ if summary.has_findings() => Ok(Status::Findings),
        Some(shortfall) => Err(Error::Usage(shortfall)),
        None => Ok(Status::Clean),
    }
}

pub(crate) fn run(args: args::Run) -> Result<Status, Error> {
    let mut campaign = campaign(&args.comparison)?;
    let is_endless = args.count.is_none()
        && args.max_findings.is_none()
        && args.exhaustive.is_none()
        && args.fuzz_input.is_empty();
    campaign.time = args.time.or(is_endless.then_some(DEFAULT_TIME));
    campaign.max_findings = args.max_findings;
    (campaign.reduce_all, campaign.resume) = (args.reduce_all, args.shard.is_some());
    (campaign.keep_finished, campaign.vary_flags) = (args.keep_finished, args.vary_flags);
    let mut programs = programs(args.seed, &args.fuzz_input)?;
    (programs.count, programs.shard) = (args.count, args.shard.unwrap_or_default());
    programs.features = args.comparison.features.features()?;
    if !campaign.subjects.iter().all(|subject| subject.takes_extensions()) {
        // Before the corpus is read, so that it keeps only what every subject takes.
        programs.features = programs.features.without(foldcheck_gen::Feature::Extensions);
    }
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
    if args.grow.is_some() || !args.aim.is_empty() {
        programs.grow(args.grow.as_deref(), &args.aim)?;
    }
    compare(&campaign, &programs.into(), &args.comparison)
}

pub(crate) fn check(args: args::Check) -> Result<Status, Error> {
    let mut campaign = campaign(&args.comparison)?;
    let read = inputs::read(&args, &mut campaign)?;
    let total = read.len();
    let sources: Vec<Source> = read
        .into_iter()
        .filter_map(|source| source.inspect_err(terminal::report_error).ok())
        .collect();
    if sources.is_empty() {
        return Ok(Status::Trouble);
    }
    let unreadable = total - sources.len();
    let mut files = Files::new(sources);
    files.unreadable = unreadable;
    if !args.function.is_empty() {
        files.select(&args.function)?;
    }
    (files.seed, files.inputs, files.features) =
        (args.seed, args.input, args.comparison.features.features()?);
    files.steps = args.steps;
    compare(&campaign, &files.into(), &args.comparison)
}

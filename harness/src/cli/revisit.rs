//! `replay` and `restore`, and what they share with `reduce`.

use std::path::PathBuf;

use clap::Args;
use foldcheck::{Error, Replay, Results, Revisit, Trust};
use serde_json::json;

use crate::args::Compiling;
use crate::terminal::{counted, print, report_error};
use crate::{Status, cancel_on_signals, given_subject};

/// How the commands that findings name are run.
#[derive(Args)]
pub(crate) struct StoredCommands {
    /// Run any command that a finding names, even one that you have not given foldcheck before
    #[arg(long)]
    trust: bool,
    /// Link with this object or archive instead of those that a finding names (repeatable)
    #[arg(long, value_name = "FILE")]
    runtime: Vec<PathBuf>,
    #[command(flatten)]
    compiling: Compiling,
}

impl StoredCommands {
    pub(crate) fn revisit(&self) -> Result<Revisit, Error> {
        let trust = if self.trust { Trust::Everything } else { Trust::Familiar };
        let mut setup = self.compiling.setup(&cancel_on_signals()?);
        setup.runtime.clone_from(&self.runtime);
        Revisit::new(setup, trust)
    }
}

#[derive(Args)]
pub(crate) struct ReplayArgs {
    /// Findings, or folders of them. Each runs the command that it names, unless --subject is given
    #[arg(required = true, value_name = "FINDING|DIR")]
    paths: Vec<PathBuf>,
    /// Another compiler, to see a fix
    #[arg(long, value_name = "SPEC")]
    subject: Option<String>,
    #[command(flatten)]
    stored: StoredCommands,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub(crate) struct RestoreArgs {
    /// Findings, or folders of them. Each runs the compilers that it names
    #[arg(required = true, value_name = "FINDING|DIR")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    stored: StoredCommands,
}

/// Reports what cannot be read, and refuses paths that hold nothing at all.
pub(crate) fn read(paths: &[PathBuf]) -> Result<Results, Error> {
    let mut results = Results::read(paths);
    results.check_complete();
    results.errors.iter().for_each(report_error);
    if results.findings.is_empty() && results.runs.is_empty() {
        return Err(Error::Usage("there is no finding and no run to read".to_owned()));
    }
    Ok(results)
}

pub(crate) fn status(still_fails: bool, is_incomplete: bool) -> Status {
    match (still_fails, is_incomplete) {
        (true, _) => Status::Findings,
        (false, true) => Status::Trouble,
        (false, false) => Status::Clean,
    }
}

pub(crate) fn replay(args: &ReplayArgs) -> Result<Status, Error> {
    let results = read(&args.paths)?;
    let mut revisit = args.stored.revisit()?;
    args.subject.as_deref().map(given_subject).transpose()?;
    let (mut lines, mut failing, mut fixed, mut has_refused) = (Vec::new(), 0, 0, false);
    for stored in &results.findings {
        let replay = match revisit.replay(&stored.finding, args.subject.as_deref()) {
            // The other findings may name compilers that this machine has.
            Err(error @ (Error::Subject { .. } | Error::Usage(_))) if args.subject.is_none() => {
                Replay::Skipped(error.to_string())
            }
            Err(error @ Error::Untrusted(_)) => {
                has_refused = true;
                eprintln!("error: {}: {error}", stored.folder.display());
                Replay::Skipped("its command is not trusted".to_owned())
            }
            replayed => replayed?,
        };
        let said = match &replay {
            Replay::Reproduces(symptom) | Replay::FailsDifferently(symptom) => {
                failing += 1;
                let how = if matches!(replay, Replay::Reproduces(_)) {
                    "reproduces"
                } else {
                    "fails differently"
                };
                format!(
                    "{how}: {} in {}: expected {}, got {}",
                    symptom.kind, symptom.place, symptom.expected, symptom.actual
                )
            }
            Replay::Skipped(reason) => format!("cannot be run: {reason}"),
            Replay::Fixed => {
                fixed += 1;
                "fixed".to_owned()
            }
        };
        if !args.json {
            print(format!("{}: {said}\n", stored.folder.display()))?;
        }
        let mut line = json!(replay);
        (line["id"], line["dir"]) =
            (json!(stored.finding.id), json!(stored.folder.to_string_lossy()));
        lines.push(line);
    }
    let skipped = lines.len() - failing - fixed;
    print(match args.json {
        true => format!("{:#}\n", json!({ "findings": lines })),
        false => format!("{failing} still failing, {fixed} fixed, {skipped} not run\n"),
    })?;
    Ok(status(failing > 0 && !has_refused, skipped > 0 || !results.errors.is_empty()))
}

pub(crate) fn restore(args: &RestoreArgs) -> Result<Status, Error> {
    let results = read(&args.paths)?;
    let mut revisit = args.stored.revisit()?;
    let mut restored = 0;
    for stored in &results.findings {
        match revisit.restore(stored) {
            Ok(()) => restored += 1,
            // The other findings may name compilers that this machine has.
            Err(error @ (Error::Subject { .. } | Error::Usage(_) | Error::Untrusted(_))) => {
                eprintln!("{}: left as it is: {error}", stored.folder.display());
            }
            Err(error) => return Err(error),
        }
    }
    print(format!("restored {}\n", counted(restored as u64, "folder")))?;
    Ok(status(false, restored < results.findings.len() || !results.errors.is_empty()))
}

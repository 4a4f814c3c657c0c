//! The `report` command.

use std::path::PathBuf;

use foldcheck::{Error, Results, RunRecord};

use crate::Status;
use crate::terminal::{counted, print, report_error};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 no finding; 1 findings or untriaged hits; \
                        2 no results, a run that compared too little, a missing shard or finding, or a file that cannot be read.")]
pub(crate) struct Report {
    /// Folders to search for runs and findings
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where to write the report; it may be one of those folders
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Fail unless this many shards, of all campaigns together, have run to their end
    #[arg(long, value_name = "N")]
    shards: Option<u64>,
}

pub(crate) fn run(args: &Report) -> Result<Status, Error> {
    let mut results = Results::read(&args.folders);
    results.merge();
    results.check_complete();
    results.expected_shards = args.shards;
    results.errors.iter().for_each(report_error);
    // Even with no results, so that an earlier report is not taken for this one.
    foldcheck::write_report(&results, &args.out)?;
    print(format!("wrote index.html, summary.md and junit.xml to {}\n", args.out.display()))?;
    let missing = results.missing_shards();
    if missing > 0 {
        eprintln!("{} left no complete run", counted(missing, "shard"));
    }
    if results.runs.is_empty() && results.findings.is_empty() {
        Err(Error::Usage("the folders hold no run and no finding".to_owned()))
    } else if !results.errors.is_empty() {
        Ok(Status::Trouble)
    } else if results.has_findings() {
        Ok(Status::Findings)
    } else if let Some(shortfall) = results.runs.iter().find_map(RunRecord::shortfall) {
        Err(Error::Usage(format!("a run compared nothing, or too little: {shortfall}")))
    } else if missing > 0 && args.shards.is_some() {
        Ok(Status::Trouble)
    } else {
        Ok(Status::Clean)
    }
}

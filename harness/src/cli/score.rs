//! The `score` command.

use foldcheck::{Effort, Error, Fault, Setup};
use serde_json::json;

use crate::terminal::print;
use crate::{Status, cancel_on_signals};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 every fault is found on every seed; 1 some is not.")]
pub(crate) struct ScoreArgs {
    /// Only this fault (repeatable) [default: all]
    #[arg(long, value_name = "NAME")]
    fault: Vec<Fault>,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many seeds
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// Give a seed up after this many programs
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    count: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn cells(effort: Option<Effort>) -> String {
    let (programs, time) = effort.map_or(("missed".to_owned(), String::new()), |effort| {
        (effort.programs.to_string(), format!("{:.2} s", effort.cpu_seconds))
    });
    format!("{programs:>9} {time:>9}")
}

pub(crate) fn run(args: &ScoreArgs) -> Result<Status, Error> {
    let setup = Setup { cancel: cancel_on_signals()?, ..Setup::default() };
    let say = |line: String| if args.json { Ok(()) } else { print(line + "\n") };
    say(format!("{:32} {:>19} {:>19}", "programs and CPU time", "median", "worst"))?;
    let mut scores = Vec::new();
    for &fault in if args.fault.is_empty() { Fault::ALL } else { &args.fault } {
        let score = foldcheck::score(
            fault,
            args.seed..=args.seed.saturating_add(args.seeds - 1),
            args.count,
            &setup,
        )?;
        say(format!("{:32} {} {}", score.fault, cells(score.median), cells(score.worst)))?;
        scores.push(score);
    }
    let found = scores.iter().filter(|score| score.worst.is_some()).count();
    say(format!("{found} of {} found on every seed", scores.len()))?;
    if args.json {
        print(format!(
            "{:#}\n",
            json!({ "found": found, "total": scores.len(), "faults": scores })
        ))?;
    }
    Ok(if found == scores.len() { Status::Clean } else { Status::Findings })
}

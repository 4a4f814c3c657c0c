//! `accept`, `same` and `known`.

use std::path::PathBuf;

use clap::Args;
use foldcheck::{Error, Results, declare_same, known_table};

use crate::Status;
use crate::terminal::print;

#[derive(Args)]
pub(crate) struct AcceptArgs {
    /// The finding's folder
    finding: PathBuf,
    /// What goes wrong, in a line [default: the title that it has]
    #[arg(long)]
    title: Option<String>,
    /// Where the bug is tracked
    #[arg(long, value_name = "URL")]
    link: Option<String>,
    /// The folder of known findings
    #[arg(long, value_name = "DIR", default_value = "results/known")]
    known: PathBuf,
}

#[derive(Args)]
pub(crate) struct SameArgs {
    /// The folder of the finding that stands for the bug
    finding: PathBuf,
    /// That of another finding of it, which is copied beside the first
    repeat: PathBuf,
}

#[derive(Args)]
pub(crate) struct KnownArgs {
    /// Folders of findings, or `upstream` for the bugs in LLVM that foldcheck knows
    #[arg(value_name = "DIR", default_value = "upstream")]
    folders: Vec<PathBuf>,
}

pub(crate) fn accept(args: AcceptArgs) -> Result<Status, Error> {
    let folder = foldcheck::accept(&args.finding, &args.known, args.title, args.link)?;
    let (folder, known) = (folder.display(), args.known.display());
    print(format!("accepted as {folder}; runs with `--known {known}` only count it\n"))?;
    Ok(Status::Clean)
}

pub(crate) fn same(args: &SameArgs) -> Result<Status, Error> {
    let [bug, repeat] = declare_same(&args.finding, &args.repeat)?;
    print(format!("{} now counts as {}\n", repeat.display(), bug.display()))?;
    Ok(Status::Clean)
}

pub(crate) fn list(args: &KnownArgs) -> Result<Status, Error> {
    print(known_table(&Results::read_known(&args.folders)?)).map(|()| Status::Clean)
}

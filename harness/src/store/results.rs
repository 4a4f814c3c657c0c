//! Reads results folders, and merges them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::FORMAT;
use crate::{Checkpoint, Error, Finding, Summary, Target};

pub(super) const FINDING_FILE: &str = "finding.json";
pub(super) const RUNS_FOLDER: &str = "runs";
/// How many programs a finding keeps beside its first.
const MAX_OTHERS: usize = 3;

/// What one `run` or `check` did, as `runs/` holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunRecord {
    /// The version of this format.
    pub format: u32,
    /// Tells it from every other run.
    pub id: String,
    /// When it started, in seconds since 1970.
    pub started: u64,
    /// The SPECs under test.
    pub subjects: Vec<String>,
    /// What they compiled for.
    pub target: Target,
    /// False while it runs, and if it was killed.
    pub finished: bool,
    /// Its counts and findings.
    pub summary: Summary,
    /// Which shard it is, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Checkpoint>,
}

impl RunRecord {
    /// Whether it ended with a subject that was compared on nothing.
    pub fn compared_nothing(&self) -> bool {
        self.finished && self.summary.compared_nothing()
    }

    fn is_repeated_in(&self, runs: &[Self]) -> bool {
        let mut shards = runs.iter().filter_map(|run| run.shard.as_ref());
        self.shard.as_ref().is_some_and(|own| shards.any(|other| other.repeats(own)))
    }

    /// Whether it came to its own end, neither killed nor interrupted.
    pub fn is_complete(&self) -> bool {
        self.finished && !self.summary.interrupted
    }
}

/// A finding and its folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stored {
    /// The finding.
    pub finding: Finding,
    /// Where it is.
    pub folder: PathBuf,
    /// The ids of the findings that were merged into it.
    pub aliases: Vec<String>,
}

impl Stored {
    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let finding = read(&folder.join(FINDING_FILE))?;
        Ok(Self { finding, folder: folder.to_owned(), aliases: Vec::new() })
    }
}

/// Everything in some folders.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Results {
    /// The findings, by path.
    pub findings: Vec<Stored>,
    /// The runs, oldest first.
    pub runs: Vec<RunRecord>,
    /// The files that could not be read. They spoil no other.
    pub errors: Vec<Error>,
    /// How many shards the caller has started, for a report to miss those that left nothing.
    pub expected_shards: Option<u64>,
}

pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let bytes = std::fs::read(path).map_err(Error::file(path))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let invalid = |error| Error::content(path, error);
    match serde_json::from_str::<Versioned>(&text).map_err(invalid)?.format {
        ..=FORMAT => serde_json::from_str(&text).map_err(invalid),
        newer => Err(Error::content(
            path,
            format_args!("has format {newer}, which needs a newer foldcheck"),
        )),
    }
}

impl Results {
    /// Reads every finding and run at or below each path: a results folder, a finding's folder, or
    /// a file in one.
    pub fn read(paths: &[PathBuf]) -> Self {
        let mut results = Self::default();
        for path in paths {
            let is_in_finding = path.is_file() && path.with_file_name(FINDING_FILE).is_file();
            let root = if is_in_finding { path.with_file_name(FINDING_FILE) } else { path.clone() };
            // A name with a dot is being written, or was when its writer died.
            let is_complete = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
            };
            for entry in walkdir::WalkDir::new(&root)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(is_complete)
            {
                let outcome = entry
                    .map_err(|error| Error::content(path, error))
                    .and_then(|entry| results.add(entry.path()));
                results.errors.extend(outcome.err());
            }
        }
        results.runs.sort_by(|a, b| (a.started, &a.id).cmp(&(b.started, &b.id)));
        results.runs.dedup_by(|a, b| a.id == b.id);
        let mut seen = BTreeSet::new();
        results.findings.retain(|stored| {
            seen.insert(stored.folder.canonicalize().unwrap_or_else(|_| stored.folder.clone()))
        });
        results
    }

    /// The runs of one results folder, oldest first.
    pub(crate) fn read_runs(root: &Path) -> Vec<RunRecord> {
        Self::read(&[root.join(RUNS_FOLDER)]).runs
    }

    /// How many shards have no complete run: of the campaigns that are here, or of those expected.
    pub fn missing_shards(&self) -> u64 {
        let (mut started, mut covered, mut complete) = (BTreeMap::new(), BTreeSet::new(), 0);
        for run in self.runs.iter().filter(|run| !run.is_repeated_in(&self.runs)) {
            let Some(shard) = &run.shard else { continue };
            started.insert(&shard.campaign, shard.count);
            if run.is_complete() {
                covered.insert((&shard.campaign, shard.index));
                complete += 1;
            }
        }
        let of_those_here =
            started.into_values().fold(0, u64::saturating_add).saturating_sub(covered.len() as u64);
        of_those_here.max(self.expected_shards.unwrap_or(0).saturating_sub(complete))
    }

    fn add(&mut self, path: &Path) -> Result<(), Error> {
        let folder =
            path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if path.ends_with(FINDING_FILE) {
            self.findings.push(Stored::read(folder)?);
        } else if folder.ends_with(RUNS_FOLDER)
            && path.extension().is_some_and(|ending| ending == "json")
        {
            self.runs.push(read(path)?);
        }
        Ok(())
    }

    /// Makes one finding of those that are one bug, in the folder of the first, and keeps only the
    /// last run of a shard that was run again.
    pub fn merge(&mut self) {
        let repeated: Vec<bool> =
            self.runs.iter().map(|run| run.is_repeated_in(&self.runs)).collect();
        let mut repeated = repeated.into_iter();
        self.runs.retain(|_| repeated.next() == Some(false));
        let mut merged: Vec<Stored> = Vec::new();
        for stored in std::mem::take(&mut self.findings) {
            match merged.iter_mut().find(|earlier| earlier.finding.is_same_bug(&stored.finding)) {
                Some(earlier) => {
                    earlier.finding.absorb(&stored.finding);
                    earlier.aliases.push(stored.finding.id);
                }
                None => merged.push(stored),
            }
        }
        self.findings = merged;
    }
}

impl Finding {
    /// Counts another finding of the same bug, and keeps its program if there is room.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.hits += other.hits;
        for example in [&other.original].into_iter().chain(&other.others) {
            let is_new = [&self.original]
                .into_iter()
                .chain(&self.others)
                .all(|kept| kept.program != example.program);
            if is_new && self.others.len() < MAX_OTHERS {
                self.others.push(example.clone());
            }
        }
    }
}

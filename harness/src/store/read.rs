//! Reads results folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::upstream::{UPSTREAM, upstream};
use crate::error::Error;
use crate::finding::{FORMAT, Finding, Note, Results, Stored};

pub(super) const FINDING_FILE: &str = "finding.json";
pub(super) const NOTE_FILE: &str = "note.toml";
pub(super) const RUNS_FOLDER: &str = "runs";
/// In that folder: a line for each hit that triage has moved, with its id and that of its new bug.
pub(super) const MOVES_FILE: &str = "moves.txt";

impl Stored {
    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let mut finding: Finding = read(&folder.join(FINDING_FILE))?;
        finding.note = read_note(folder)?;
        Ok(Self { finding, folder: folder.to_owned(), aliases: Vec::new() })
    }
}

pub(super) fn read_note(folder: &Path) -> Result<Note, Error> {
    let path = folder.join(NOTE_FILE);
    match std::fs::read(&path) {
        Ok(bytes) => toml::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|error| Error::content(&path, error)),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(Note::default()),
        Err(error) => Err(Error::file(&path)(error)),
    }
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

    /// The findings in these folders, of which `upstream` stands for those that the binary carries.
    /// They must be read whole, or a known bug would fail a run.
    pub fn read_known(paths: &[PathBuf]) -> Result<Vec<Stored>, Error> {
        let (named, folders): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| path.as_os_str() == UPSTREAM);
        let mut known = Self::read(&folders);
        known.errors.pop().map_or(Ok(()), Err)?;
        known.findings.extend(if named.is_empty() { Vec::new() } else { upstream()? });
        Ok(known.findings)
    }

    /// The runs of one results folder, without its findings.
    pub(crate) fn read_runs(root: &Path) -> Self {
        Self::read(&[root.join(RUNS_FOLDER)])
    }

    fn add(&mut self, path: &Path) -> Result<(), Error> {
        let folder =
            path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if path.ends_with(FINDING_FILE) {
            self.findings.push(Stored::read(folder)?);
        } else if folder.ends_with(RUNS_FOLDER) && path.ends_with(MOVES_FILE) {
            for line in std::fs::read_to_string(path).map_err(Error::file(path))?.lines() {
                let mut ids = line.split_whitespace().map(str::to_owned);
                self.moves.extend(ids.next().map(|hit| (hit, ids.next())));
            }
        } else if folder.ends_with(RUNS_FOLDER)
            && path.extension().is_some_and(|ending| ending == "json")
        {
            self.runs.push(read(path)?);
        }
        Ok(())
    }
}

/// Whether a file is gone or is no JSON at all, as when a copy of it was cut short.
pub(super) fn is_damaged(path: &Path) -> bool {
    let text = std::fs::read(path).map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned());
    match text {
        Ok(text) => serde_json::from_str::<serde::de::IgnoredAny>(&text).is_err(),
        Err(error) => error.kind() == std::io::ErrorKind::NotFound,
    }
}

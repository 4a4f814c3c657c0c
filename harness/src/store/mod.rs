//! A results folder: a folder for each finding, and a record of each run.
//!
//! Everything is written under a name with a dot and then renamed, and a folder is renamed to such
//! a name before it is removed. Readers skip those names, so neither `kill -9` nor a full disk
//! leaves half a finding. A lock lets several processes share one folder.

mod known;
mod read;
mod trust;
mod upstream;

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::Serialize;

pub use self::known::{accept, declare_same};
use self::read::{FINDING_FILE, MOVES_FILE, NOTE_FILE, RUNS_FOLDER};
pub use self::trust::Trust;
pub(crate) use self::upstream::upstream;
use crate::error::Error;
use crate::finding::{Checkpoint, Finding, Note, Results, RunRecord, Stored};
use crate::report::{issue_text, render};
use crate::reproducer::TextFile;

/// The name and the bytes of a file that cannot be made again from a finding.
pub(crate) type Attachment = (&'static str, Vec<u8>);

pub(crate) struct Store {
    root: PathBuf,
}

fn json(value: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

fn report_file(finding: &Finding) -> TextFile {
    ("report.md", issue_text(finding))
}

/// The JSON comes last, so that no other file is ever older than it.
fn derived_files(finding: &Finding) -> io::Result<[TextFile; 2]> {
    Ok([report_file(finding), (FINDING_FILE, json(finding)?)])
}

fn write_note(folder: &Path, note: &Note) -> io::Result<()> {
    if *note == Note::default() {
        return Ok(());
    }
    replace(&folder.join(NOTE_FILE), &toml::to_string(note).map_err(io::Error::other)?)
}

/// A script can be run as it is, which C-Vise needs.
fn mode_of(path: &Path) -> u32 {
    if path.extension().is_some_and(|ending| ending == "sh") { 0o777 } else { 0o666 }
}

/// Writes a file so that a reader sees either the old one or the new one.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(mode_of(path)))
        .tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    Ok(file.persist(path).map(drop)?)
}

/// Writes `index.html`, `summary.md` and `junit.xml` to the folder `out`, each of them whole or not
/// at all. Call [`Results::merge`] first, to have one finding for each bug.
pub fn write_report(results: &Results, out: &Path) -> Result<(), Error> {
    fs::create_dir_all(out).map_err(Error::file(out))?;
    render(results).into_iter().try_for_each(|(name, text)| {
        let path = out.join(name);
        replace(&path, &text.map_err(|error| Error::content(&path, error))?)
            .map_err(Error::file(&path))
    })
}

/// Writes these files and `report.md` beside a finding's JSON, which stays as it is.
pub(crate) fn restore(finding: &Finding, folder: &Path, files: &[TextFile]) -> Result<(), Error> {
    let report = [report_file(finding)];
    let write = |(name, text): &TextFile| replace(&folder.join(name), text);
    files.iter().chain(&report).try_for_each(write).map_err(Error::file(folder))
}

impl Store {
    pub(crate) fn new(root: &Path) -> Self {
        Self { root: root.to_owned() }
    }

    pub(crate) fn folder_of(&self, finding: &Finding) -> PathBuf {
        self.root.join(&finding.id)
    }

    pub(crate) fn get(&self, id: &str) -> Result<Stored, Error> {
        Stored::read(&self.root.join(id))
    }

    /// Waits until no other writer has the store.
    fn locked<T>(&self, write: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let lock = File::open(&self.root).and_then(|folder| folder.lock().map(|()| folder));
        // A file system without locks still serves one process at a time.
        let _held = lock.ok();
        write()
    }

    /// Stores a finding in a folder of its own, and says whether it did: one that is there stays.
    pub(crate) fn add(
        &self,
        finding: &Finding,
        files: &[TextFile],
        attachments: &[Attachment],
    ) -> Result<bool, Error> {
        let folder = self.folder_of(finding);
        let write = || {
            let draft = tempfile::Builder::new()
                .permissions(fs::Permissions::from_mode(0o777))
                .tempdir_in(&self.root)?;
            for (name, text) in files.iter().chain(&derived_files(finding)?) {
                replace(&draft.path().join(name), text)?;
            }
            write_note(draft.path(), &finding.note)?;
            for (name, bytes) in attachments {
                fs::write(draft.path().join(name), bytes)?;
            }
            fs::rename(draft.path(), &folder)
        };
        self.locked(|| {
            if folder.exists() {
                Ok(false)
            } else {
                write().map(|()| true).map_err(Error::file(&folder))
            }
        })
    }

    /// Counts a hit in the finding that is stored in `folder`. If that is damaged, it is set aside
    /// and `account` takes its place.
    pub(crate) fn count(
        &self,
        folder: &Path,
        hit: &Finding,
        account: &Finding,
    ) -> Result<(), Error> {
        let path = folder.join(FINDING_FILE);
        self.locked(|| match read::read::<Finding>(&path) {
            Ok(mut finding) => {
                finding.absorb(hit);
                finding.note = read::read_note(folder)?;
                rewrite(folder, &finding, &[])
            }
            Err(_) if read::is_damaged(&path) => {
                // It fails only if there is nothing to keep.
                fs::rename(&path, path.with_extension("damaged")).ok();
                rewrite(folder, &Finding { hits: hit.hits, ..account.clone() }, &[])
            }
            Err(error) => Err(error),
        })
    }

    /// Takes back hits that are about to be counted again, if their finding is still there.
    pub(crate) fn uncount(&self, id: &str, hits: u64) -> Result<(), Error> {
        self.locked(|| match self.get(id) {
            Ok(Stored { finding, folder, .. }) => rewrite(
                &folder,
                &Finding { hits: finding.hits.saturating_sub(hits), ..finding },
                &[],
            ),
            Err(_) => Ok(()),
        })
    }

    /// Replaces the finding in `folder` by a better account of the same hits.
    pub(crate) fn update(
        &self,
        folder: &Path,
        finding: &Finding,
        files: &[TextFile],
    ) -> Result<(), Error> {
        self.locked(|| rewrite(folder, finding, files))
    }

    /// Removes the folder of a hit that is now counted under the bug `to`, or under a known one. A
    /// note of that keeps a report from missing it.
    pub(crate) fn remove(&self, folder: &Path, hit: &str, to: Option<&str>) -> Result<(), Error> {
        let remove = || {
            let runs = self.root.join(RUNS_FOLDER);
            if runs.is_dir() {
                let mut moves =
                    File::options().create(true).append(true).open(runs.join(MOVES_FILE))?;
                moves.write_all(format!("{hit} {}\n", to.unwrap_or_default()).as_bytes())?;
            }
            let bin = tempfile::tempdir_in(&self.root)?;
            match fs::rename(folder, bin.path()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
                renamed => renamed,
            }
        };
        self.locked(|| remove().map_err(Error::file(folder)))
    }

    /// Holds a shard for this process, for as long as the file stays open.
    pub(crate) fn claim(&self, shard: &Checkpoint) -> Result<File, Error> {
        let folder = self.root.join(RUNS_FOLDER);
        let path = folder.join(format!(".{}-{}.lock", shard.campaign, shard.index));
        let file = fs::create_dir_all(&folder)
            .and_then(|()| File::create(path))
            .map_err(Error::file(&self.root))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::content(&self.root, "another process is running this shard"))
            }
            // A file system without locks cannot tell.
            _ => Ok(file),
        }
    }

    /// Writes a run's record. The first one also proves that the folder can be written.
    pub(crate) fn record(&self, run: &RunRecord) -> Result<(), Error> {
        let folder = self.root.join(RUNS_FOLDER);
        let write = || {
            fs::create_dir_all(&folder)
                .and_then(|()| replace(&folder.join(format!("{}.json", run.id)), &json(run)?))
        };
        write().map_err(Error::file(&self.root))
    }
}

fn rewrite(folder: &Path, finding: &Finding, files: &[TextFile]) -> Result<(), Error> {
    let write = || {
        files
            .iter()
            .chain(&derived_files(finding)?)
            .try_for_each(|(name, text)| replace(&folder.join(name), text))
    };
    write().map_err(Error::file(folder))
}

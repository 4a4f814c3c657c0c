//! A results folder: one folder for each finding.

mod diagnosis;
mod finding;
mod results;

use std::path::{Path, PathBuf};

pub use self::diagnosis::{Build, Confirmation, Evidence, Judgement, Release, Triage};
pub use self::finding::{Example, Finding, Party};
pub(crate) use self::finding::{FORMAT, id_of};
pub use self::results::{Results, RunRecord, Stored};
use crate::Error;

pub(crate) struct Store {
    root: PathBuf,
}

impl Store {
    /// Makes the folder, and proves that it can be written before any work is done.
    pub(crate) fn create(root: &Path) -> Result<Self, Error> {
        std::fs::create_dir_all(root)
            .and_then(|()| tempfile::tempfile_in(root))
            .map_err(Error::file(root))?;
        Ok(Self { root: root.to_owned() })
    }

    /// Writes a finding's folder, and gives its path.
    pub(crate) fn save(&self, finding: &Finding) -> Result<PathBuf, Error> {
        let folder = self.root.join(&finding.id);
        let json = serde_json::to_string_pretty(finding)
            .map_err(|error| Error::content(&folder, error))?;
        let module = |example: &Example| finding.target.header() + &example.program;
        std::fs::create_dir_all(&folder).map_err(Error::file(&folder))?;
        for (name, text) in [
            ("original.ll", module(&finding.original)),
            ("repro.ll", module(finding.reproducer())),
            ("report.md", format!("```\n{finding}```\n")),
            ("finding.json", json),
        ] {
            std::fs::write(folder.join(name), text).map_err(Error::file(&folder))?;
        }
        Ok(folder)
    }
}

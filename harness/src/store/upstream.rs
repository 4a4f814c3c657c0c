//! The project's known bugs, which the binary carries.

use std::path::Path;

use crate::error::Error;
use crate::finding::{Finding, Stored};

/// What stands for them where a folder is expected.
pub(crate) const UPSTREAM: &str = "upstream";

/// The text of each one's `finding.json` and `note.toml`.
const FILES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/known.rs"));

pub(crate) fn upstream() -> Result<Vec<Stored>, Error> {
    let root = Path::new(UPSTREAM);
    let read = |&(json, note): &(&str, &str)| {
        let mut finding: Finding =
            serde_json::from_str(json).map_err(|error| Error::content(root, error))?;
        finding.note = toml::from_str(note).map_err(|error| Error::content(root, error))?;
        Ok(Stored { folder: root.join(&finding.id), finding, aliases: Vec::new() })
    };
    FILES.iter().map(read).collect()
}

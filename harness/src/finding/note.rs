//! What people have said of a finding.

use serde::{Deserialize, Serialize};

/// A finding's `note.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Note {
    /// What goes wrong, in a line.
    pub title: Option<String>,
    /// Where the bug is tracked.
    pub link: Option<String>,
    /// The id of a finding that is the same bug.
    pub same_as: Option<String>,
}

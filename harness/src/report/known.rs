//! A table of known bugs.

use super::markdown::{code, prose_cell, table};
use super::{title, wording};
use crate::finding::Stored;

/// One row of Markdown for each bug, the open ones first.
pub fn known_table(findings: &[Stored]) -> String {
    let mut bugs = Vec::from_iter(findings.iter().filter(|it| it.finding.note.same_as.is_none()));
    bugs.sort_by_key(|stored| (super::overview::is_fixed(stored), &stored.finding.id));
    let rows = bugs.into_iter().map(|Stored { finding, .. }| {
        [
            code(&finding.id),
            prose_cell(&title(finding)),
            code(finding.blame()),
            wording::status(finding),
            prose_cell(finding.note.link.as_deref().unwrap_or_default()),
        ]
    });
    table(["Finding", "Title", "Blame", "Status", "Link"], rows) + "\n"
}

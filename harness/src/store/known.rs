//! What people decide: that a finding is known, or that two are one bug.

use std::fs;
use std::path::{Path, PathBuf};

use super::read::FINDING_FILE;
use super::{json, replace, write_note};
use crate::error::Error;
use crate::finding::{Evidence, Finding, Note, Results, Stored};

/// Copies a finding to a folder of known ones, unless it is there, and notes its title and link.
/// Returns its folder there.
pub fn accept(
    finding: &Path,
    known: &Path,
    title: Option<String>,
    link: Option<String>,
) -> Result<PathBuf, Error> {
    let copy = copied(&read_one(finding)?, known)?;
    let Note { same_as, .. } = copy.finding.note.clone();
    let title = title.or_else(|| Some(crate::report::title(&copy.finding)));
    let note = Note { title, link: link.or(copy.finding.note.link), same_as };
    write_note(&copy.folder, &note).map_err(Error::file(&copy.folder))?;
    Ok(copy.folder)
}

/// Notes that two findings are one bug, and puts them side by side. The first stands for both,
/// unless only the second has been accepted. Returns the folders of that one and of the other.
pub fn declare_same(first: &Path, second: &Path) -> Result<[PathBuf; 2], Error> {
    let (mut bug, mut repeat) = (read_one(first)?, read_one(second)?);
    if bug.finding.note == Note::default() && repeat.finding.note != Note::default() {
        std::mem::swap(&mut bug, &mut repeat);
    }
    let folder = bug.folder.canonicalize().map_err(Error::file(&bug.folder))?;
    let root = folder.parent().unwrap_or(&folder);
    let results = Results::read(&[root.to_owned()]);
    let findings = Vec::from_iter(results.findings.iter().map(|stored| &stored.finding));
    let id = bug.finding.original_among(&findings).id.clone();
    if id == repeat.finding.id {
        return Err(Error::Usage("these are one finding already".to_owned()));
    }
    let copy = copied(&repeat, bug.folder.parent().filter(|it| it.is_dir()).unwrap_or(root))?;
    let note = Note { same_as: Some(id), ..copy.finding.note };
    write_note(&copy.folder, &note).map_err(Error::file(&copy.folder))?;
    Ok([bug.folder, copy.folder])
}

fn read_one(path: &Path) -> Result<Stored, Error> {
    let mut results = Results::read(&[path.to_owned()]);
    results.errors.pop().map_or(Ok(()), Err)?;
    match (results.findings.pop(), results.findings.is_empty()) {
        (Some(stored), true) if stored.finding.is_triaged() => Ok(stored),
        (Some(_), true) => Err(Error::content(path, "is untriaged; run `foldcheck reduce` on it")),
        _ => Err(Error::content(path, "is not the folder of one finding")),
    }
}

/// The finding in `root`. A new copy has nothing that `restore` can write again.
fn copied(stored: &Stored, root: &Path) -> Result<Stored, Error> {
    let Finding { id, evidence, .. } = &stored.finding;
    if id.is_empty() || !id.chars().all(|character| character.is_ascii_alphanumeric()) {
        return Err(Error::content(&stored.folder, "has an id that is no name for a folder"));
    }
    let folder = root.join(id);
    if folder.join(FINDING_FILE).exists() {
        return Stored::read(&folder);
    }
    let evidence = Evidence { wrong: None, reference: None, ..evidence.clone() };
    let finding =
        Finding { others: Vec::new(), resembles: None, evidence, ..stored.finding.clone() };
    let write = || {
        fs::create_dir_all(&folder)?;
        replace(&folder.join(FINDING_FILE), &json(&finding)?)
    };
    write().map_err(Error::file(&folder))?;
    Ok(Stored { finding, folder, aliases: Vec::new() })
}

//! The triaged findings that are stored or known, and how a hit joins them.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::evidence::{document, second_opinion};
use super::{Accused, OpcodeSet, Triaged, triage};
use crate::error::Error;
use crate::finding::{Finding, Results, Stored};
use crate::oracle::Oracle;
use crate::reproducer::plain_files;
use crate::store::Store;

struct Entry {
    finding: Finding,
    folder: PathBuf,
    opcodes: OpcodeSet,
    is_known: bool,
    /// How often this process has met it, at least once.
    weight: u64,
}

/// What became of an untriaged hit.
pub(crate) enum Filed {
    /// It is this bug, whose folder this is. The finding is the hit's own account of it.
    As { finding: Box<Finding>, folder: PathBuf, is_known: bool },
    /// It stays in its folder, for this reason.
    Left(String),
}

pub(crate) struct FindingIndex {
    pub(crate) store: Store,
    entries: Mutex<Vec<Entry>>,
}

impl FindingIndex {
    /// `known` must be read whole, or a known bug would fail a run. What cannot be read in `root`
    /// is left alone.
    pub(crate) fn open(root: &Path, known: &[PathBuf]) -> Result<Self, Error> {
        let mut known = Results::read(known);
        known.errors.pop().map_or(Ok(()), Err)?;
        let earlier = Results::read(&[root.to_owned()])
            .findings
            .into_iter()
            .filter(|stored| stored.folder.parent() == Some(root));
        let stored = known
            .findings
            .into_iter()
            .map(|stored| (stored, true))
            .chain(earlier.map(|stored| (stored, false)));
        let entry = |(Stored { finding, folder, .. }, is_known)| Entry {
            opcodes: OpcodeSet::of(&finding),
            finding,
            folder,
            is_known,
            weight: 1,
        };
        let entries =
            stored.filter(|(stored, _)| stored.finding.triage.is_some()).map(entry).collect();
        Ok(Self { store: Store::new(root), entries: Mutex::new(entries) })
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn known_ids(&self) -> Vec<String> {
        let entries = self.entries();
        entries
            .iter()
            .filter(|entry| entry.is_known)
            .map(|entry| entry.finding.id.clone())
            .collect()
    }

    /// How much a hit looks like the bugs here, common ones most; zero if it looks new.
    pub(crate) fn familiarity(&self, hit: &OpcodeSet) -> u64 {
        self.entries()
            .iter()
            .filter(|entry| hit.could_be(&entry.opcodes))
            .map(|entry| entry.weight)
            .sum()
    }

    /// Triages the hit in `hit_folder`, and moves it to the folder of its bug.
    pub(crate) fn file(
        &self,
        oracle: &mut Oracle,
        accused: Accused<'_>,
        hit: &Finding,
        hit_folder: &Path,
    ) -> Result<Filed, Error> {
        let mut finding = match triage(oracle, accused, hit)? {
            Triaged::Done(finding) => finding,
            Triaged::Gone(reason) => return Ok(Filed::Left(reason)),
            Triaged::Interrupted(mut smaller) => {
                let files = plain_files(&mut smaller, accused.build);
                self.store.update(hit_folder, &smaller, &files)?;
                return Err(Error::Interrupted);
            }
        };
        let is_other_copy = |entry: &Entry, finding: &Finding| {
            entry.folder != hit_folder && entry.finding.is_same_bug(finding)
        };
        let is_new = !self.entries().iter().any(|entry| is_other_copy(entry, &finding));
        // Without the lock, since this takes long; so another worker may file the same bug first.
        let mut files = Vec::new();
        if is_new {
            files = document(oracle, accused, &mut finding)?;
            finding.evidence.qemu = second_opinion(&files, accused.build)?;
        }

        let mut entries = self.entries();
        entries.retain(|entry| entry.folder != hit_folder);
        let (folder, is_known) =
            match entries.iter_mut().find(|entry| is_other_copy(entry, &finding)) {
                Some(entry) => {
                    if !entry.is_known {
                        self.store.count(&entry.folder, &finding)?;
                    }
                    entry.weight += 1;
                    finding.id.clone_from(&entry.finding.id);
                    (entry.folder.clone(), entry.is_known)
                }
                None => {
                    let folder = self.store.folder_of(&finding);
                    if folder == hit_folder {
                        self.store.update(&folder, &finding, &files)?;
                    } else if !self.store.add(&finding, &files, &[])? {
                        self.store.count(&folder, &finding)?;
                    }
                    let opcodes = OpcodeSet::of(&finding);
                    entries.push(Entry {
                        finding: finding.clone(),
                        folder: folder.clone(),
                        opcodes,
                        is_known: false,
                        weight: 1,
                    });
                    (folder, false)
                }
            };
        if folder != hit_folder {
            self.store.remove(hit_folder, &hit.id, (!is_known).then_some(&finding.id))?;
        }
        Ok(Filed::As { finding: Box::new(finding), folder, is_known })
    }
}

//! The triaged findings that are stored or known, and how a hit joins them.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::bugs::{Bug, Bugs, Standing};
use super::evidence::{document, second_opinion};
use super::flags::Plainer;
use super::{Accused, Depth, OpcodeSet, Triaged, hang, releases, triage};
use crate::error::Error;
use crate::finding::{Finding, Results, Stored, id_of};
use crate::oracle::{Oracle, SymptomClass, Test};
use crate::reproducer::plain_files;
use crate::store::{Store, upstream};

/// What became of an untriaged hit.
pub(crate) enum Filed {
    /// It is this bug, whose folder this is. The finding has the hit's subject and count.
    As { finding: Box<Finding>, folder: PathBuf, is_known: bool },
    /// It stays in its folder, for this reason.
    Left(String),
}

pub(crate) struct FindingIndex {
    pub(crate) store: Store,
    bugs: Mutex<Vec<Arc<Bug>>>,
    /// Held from the search for a triaged hit's bug until a new one is stored, so that two workers
    /// do not both store it.
    filing: Mutex<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl FindingIndex {
    /// What cannot be read in `root` is left alone.
    pub(crate) fn open(root: &Path, known: &[PathBuf]) -> Result<Self, Error> {
        let mut earlier = Results::read(&[root.to_owned()]).findings;
        earlier.retain(|stored| stored.folder.parent() == Some(root));
        let lists = [
            (Results::read_known(known)?, Standing::Known),
            (earlier, Standing::Found),
            (upstream()?, Standing::Upstream),
        ];
        let bugs = lists.into_iter().flat_map(|(list, standing)| {
            let triaged = list.into_iter().filter(|stored| stored.finding.is_triaged());
            triaged.map(move |stored| Bug::new(stored, standing))
        });
        Ok(Self {
            store: Store::new(root),
            bugs: Mutex::new(bugs.collect()),
            filing: Mutex::new(()),
        })
    }

    /// All but the one in a hit's own folder.
    fn bugs(&self, own: &Path) -> Bugs {
        let mut bugs =
            Vec::from_iter(lock(&self.bugs).iter().filter(|bug| bug.folder != own).cloned());
        bugs.sort_by_key(|bug| bug.standing);
        Bugs(bugs)
    }

    pub(crate) fn known_ids(&self) -> Vec<String> {
        let bugs = lock(&self.bugs);
        let known = bugs.iter().filter(|bug| bug.standing == Standing::Known);
        known.map(|bug| bug.finding.id.clone()).collect()
    }

    pub(crate) fn is_upstream(&self, id: &str) -> bool {
        lock(&self.bugs)
            .iter()
            .any(|bug| bug.standing == Standing::Upstream && bug.finding.id == id)
    }

    /// How much a hit looks like the bugs here, common ones most; zero if it looks new.
    pub(crate) fn familiarity(&self, hit: &OpcodeSet) -> u64 {
        let bugs = lock(&self.bugs);
        let alike = bugs
            .iter()
            .filter(|bug| bug.standing != Standing::Upstream && hit.could_be(&bug.opcodes));
        alike.map(|bug| bug.weight.load(Ordering::Relaxed)).sum()
    }

    /// Triages the hit in `hit_folder`, and moves it to the folder of its bug.
    pub(crate) fn file(
        &self,
        oracle: &mut Oracle,
        accused: Accused<'_>,
        (hit, hit_folder): (&Finding, &Path),
        depth: Depth,
    ) -> Result<Filed, Error> {
        if !hit.is_triaged()
            && let Some(plainer) = Plainer::find(oracle, accused, hit)?
        {
            return self.file(oracle, plainer.accused(), (&plainer.hit, hit_folder), depth);
        }
        let bugs = self.bugs(hit_folder);
        let mut finding = match triage(oracle, accused, hit, &bugs, depth)? {
            Triaged::Done(finding) => finding,
            Triaged::Repeat(bug) => return self.count(bugs.original(&bug), hit, hit_folder),
            Triaged::Left(reason) => return Ok(Filed::Left(reason)),
            Triaged::Interrupted(mut smaller) => {
                let files = plain_files(&mut smaller, accused.build);
                self.store.update(hit_folder, &smaller, &files)?;
                return Err(Error::Interrupted);
            }
        };
        // The smaller program may need fewer options still.
        if !hit.is_triaged()
            && let Some(mut plainer) = Plainer::find(oracle, accused, &finding)?
        {
            plainer.hit.id.clone_from(&hit.id);
            return self.file(oracle, plainer.accused(), (&plainer.hit, hit_folder), depth);
        }
        let _filing = lock(&self.filing);
        let bugs = self.bugs(hit_folder);
        // One that people have spoken of stays, whatever else it may be.
        let is_noted = hit.note != Default::default();
        let same = if is_noted { None } else { bugs.identify(oracle, accused.build, &finding)? };
        match same.as_ref().map(|bug| bugs.original(bug)) {
            Some(bug) if bug.standing != Standing::Upstream => {
                return self.count(bug, hit, hit_folder);
            }
            _ if hit.is_triaged() => {}
            Some(bug) => {
                (finding.id, finding.note) = (bug.finding.id.clone(), bug.finding.note.clone());
            }
            None => {
                finding.resembles = bugs.nearest(&finding);
                // Another bug may have the same traits, if only running its reproducer told them apart.
                if bugs.0.iter().any(|bug| bug.finding.id == finding.id) {
                    finding.id = id_of(&[&finding.id, &hit.id]);
                }
            }
        }
        self.add(oracle, accused, finding, (hit, hit_folder))
    }

    fn count(&self, bug: &Bug, hit: &Finding, hit_folder: &Path) -> Result<Filed, Error> {
        let is_known = bug.standing == Standing::Known;
        if !is_known {
            self.store.count(&bug.folder, hit, &bug.finding)?;
        }
        bug.meet();
        lock(&self.bugs).retain(|other| other.folder != hit_folder);
        self.store.remove(hit_folder, &hit.id, (!is_known).then_some(&bug.finding.id))?;
        let finding = Finding {
            subject: hit.subject.clone(),
            target: hit.target,
            hits: hit.hits,
            ..bug.finding.clone()
        };
        Ok(Filed::As { finding: finding.into(), folder: bug.folder.clone(), is_known })
    }

    /// Gathers the evidence of a new bug, and stores it.
    fn add(
        &self,
        oracle: &mut Oracle,
        accused: Accused<'_>,
        mut finding: Finding,
        (hit, hit_folder): (&Finding, &Path),
    ) -> Result<Filed, Error> {
        let accused = Accused { build: &hang::for_questions(accused.build, hit), ..accused };
        let class = SymptomClass::of(&finding.reproducer().symptom);
        if let (Ok(test), Some(triage)) = (Test::of(finding.reproducer()), &mut finding.triage) {
            releases::try_unoptimized(oracle, accused.build, &mut triage.releases, &class, &test)?;
        }
        let files = document(oracle, accused, &mut finding)?;
        finding.evidence.qemu = second_opinion(&files, accused.build)?;
        let folder =
            if hit.is_triaged() { hit_folder.to_owned() } else { self.store.folder_of(&finding) };
        if folder == hit_folder {
            self.store.update(&folder, &finding, &files)?;
        } else {
            if !self.store.add(&finding, &files, &[])? {
                self.store.count(&folder, &finding, &finding)?;
            }
            self.store.remove(hit_folder, &hit.id, Some(&finding.id))?;
        }
        let stored =
            Stored { finding: finding.clone(), folder: folder.clone(), aliases: Vec::new() };
        let mut bugs = lock(&self.bugs);
        bugs.retain(|other| other.folder != hit_folder);
        bugs.push(Bug::new(stored, Standing::Found));
        Ok(Filed::As { finding: finding.into(), folder, is_known: false })
    }
}

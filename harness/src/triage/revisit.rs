//! Takes stored findings up again: to see whether they still fail, to reduce them, or to
//! write their files.

use std::path::{Path, PathBuf};

use foldcheck_arch::Target;
use foldcheck_ir::Dialect;
use foldcheck_toolchain::{Judgement, Setup, Subject};
use serde::Serialize;

use super::evidence::document;
use super::{Filed, FindingIndex};
use crate::error::Error;
use crate::finding::{Finding, Stored, Symptom};
use crate::oracle::{Oracle, SymptomClass, Test, Verdict};
use crate::reproducer::plain_files;
use crate::store::restore;

/// What a build makes of a stored finding today.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "result", content = "detail")]
pub enum Replay {
    /// It fails in the same way.
    Reproduces(Symptom),
    /// It fails in another way.
    FailsDifferently(Symptom),
    /// It is right.
    Fixed,
    /// foldcheck cannot tell, for this reason.
    Skipped(String),
}

/// What became of a finding that was reduced.
#[derive(Clone, Debug)]
pub enum Reduced {
    /// It is this bug, and is counted in that folder.
    Filed(Box<Finding>, PathBuf),
    /// It is the bug in this known folder, and its own folder is gone.
    Known(PathBuf),
    /// It stays as it was, for this reason.
    Unchanged(String),
}

/// Runs stored findings, with the compilers that they name.
pub struct Revisit {
    oracle: Oracle,
    setup: Setup,
    /// The builds that have passed their trial, by SPEC, target and dialect.
    tried: Vec<(String, Target, Dialect, Subject)>,
    index: Option<(PathBuf, FindingIndex)>,
}

impl Revisit {
    /// The target and the dialect of `setup` give way to each finding's own.
    pub fn new(setup: Setup) -> Self {
        Self { oracle: Oracle::new(setup.clone()), setup, tried: Vec::new(), index: None }
    }

    /// Sets the oracle up for a finding, and gives the build of `spec`.
    fn prepare(&mut self, finding: &Finding, spec: &str) -> Result<Subject, Error> {
        let dialect = if finding.typed_pointers && spec == finding.subject {
            Dialect::TYPED
        } else {
            self.setup.dialect
        };
        (self.oracle.setup.target, self.oracle.setup.dialect) = (finding.target, dialect);
        if let Some((.., subject)) = self
            .tried
            .iter()
            .find(|tried| (&*tried.0, tried.1, tried.2) == (spec, finding.target, dialect))
        {
            return Ok(subject.clone());
        }
        let subject = Subject::new(spec)?;
        self.oracle.preflight(&subject, false)?;
        self.tried.push((spec.to_owned(), finding.target, dialect, subject.clone()));
        Ok(subject)
    }

    /// Runs a finding's reproducer with its own subject, or with the one of `spec`.
    pub fn replay(&mut self, finding: &Finding, spec: Option<&str>) -> Result<Replay, Error> {
        let subject = self.prepare(finding, spec.unwrap_or(&finding.subject))?;
        let verdict = match Test::of(finding.reproducer()) {
            Ok(test) => self.oracle.judge_alone(&subject, &test)?,
            Err(reason) => Verdict::Skipped(reason),
        };
        let is_same =
            SymptomClass::of(&finding.reproducer().symptom).judgement(&verdict) == Judgement::Wrong;
        Ok(match verdict {
            Verdict::Wrong(_, symptom) if is_same => Replay::Reproduces(symptom),
            Verdict::Wrong(_, symptom) => Replay::FailsDifferently(symptom),
            Verdict::Right => Replay::Fixed,
            Verdict::Skipped(reason) | Verdict::Unrunnable(reason) => Replay::Skipped(reason),
        })
    }

    /// Writes every file of a finding's folder again, but for the JSON that they come from.
    pub fn restore(&mut self, stored: &Stored) -> Result<(), Error> {
        let subject = self.prepare(&stored.finding, &stored.finding.subject)?;
        let mut finding = stored.finding.clone();
        let files = match finding.triage {
            Some(_) => document(&mut self.oracle, &subject, &mut finding)?,
            None => plain_files(&mut finding, &subject, &self.oracle.setup),
        };
        restore(stored, &files)
    }

    /// Reduces and triages a finding, and moves it to the folder of its bug, beside its own.
    /// `known` must be the same in every call.
    pub fn reduce(&mut self, stored: &Stored, known: &[PathBuf]) -> Result<Reduced, Error> {
        match self.replay(&stored.finding, None)? {
            Replay::Reproduces(_) => {}
            Replay::Skipped(reason) => return Ok(Reduced::Unchanged(reason)),
            _ => {
                return Ok(Reduced::Unchanged(format!(
                    "`{}` no longer fails in this way",
                    stored.finding.subject
                )));
            }
        }
        let subject = self.prepare(&stored.finding, &stored.finding.subject)?;
        let folder = stored.folder.canonicalize().map_err(Error::file(&stored.folder))?;
        let root = folder.parent().unwrap_or(Path::new("/"));
        let (_, index) = match self.index.take().filter(|(open, _)| open == root) {
            Some(open) => self.index.insert(open),
            None => self.index.insert((root.to_owned(), FindingIndex::open(root, known)?)),
        };
        Ok(match index.file(&mut self.oracle, &subject, &stored.finding, &folder)? {
            Filed::As { folder, is_known: true, .. } => Reduced::Known(folder),
            Filed::As { finding, folder, .. } => Reduced::Filed(finding, folder),
            Filed::Left(reason) => Reduced::Unchanged(reason),
        })
    }
}

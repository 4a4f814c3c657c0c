//! Takes stored findings up again: to see whether they still fail, to reduce them, or to
//! write their files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use foldcheck_arch::Target;
use foldcheck_ir::{CDialect, Dialect};
use foldcheck_toolchain::{InputLanguage, Judgement, Setup, Subject};
use serde::Serialize;

use super::evidence::document;
use super::{Accused, Depth, Filed, FindingIndex};
use crate::error::Error;
use crate::finding::{Finding, Kind, Party, Stored, Symptom};
use crate::oracle::{Build, Oracle, SymptomClass, Test, TypesInUse, Verdict, read_runtime};
use crate::reproducer::plain_files;
use crate::store::{Trust, restore};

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
    Known(Box<Finding>, PathBuf),
    /// It stays as it was, for this reason.
    Unchanged(String),
}

/// A SPEC, and all else that its preflight depends on.
type BuildKey = (String, Target, Dialect, (InputLanguage, CDialect), TypesInUse, Vec<PathBuf>);

/// Runs stored findings, with the compilers that they name.
pub struct Revisit {
    oracle: Oracle,
    setup: Setup,
    trust: Trust,
    /// The builds that have passed their preflight.
    tried: Vec<(BuildKey, Build)>,
    /// By results folder. Those that work beside it share them.
    indexes: Arc<Mutex<HashMap<PathBuf, Arc<FindingIndex>>>>,
}

/// Without the drawn options that a bug needs, any compiler would seem to have fixed it.
fn with_needed_flags(spec: &str, finding: &Finding) -> Result<String, Error> {
    if finding.drawn_flags.is_empty() {
        return Ok(spec.to_owned());
    }
    let variations = Subject::new(spec)?.variations(finding.target);
    let offered = finding.drawn_flags.iter().filter(|flag| variations.offers(flag));
    Ok(offered.fold(spec.to_owned(), |spec, flag| format!("{spec} {flag}")))
}

impl Revisit {
    /// The target, the language and the dialect of `setup` give way to each finding's own. Its runtime, if it has
    /// one, replaces theirs.
    pub fn new(setup: Setup, trust: Trust) -> Result<Self, Error> {
        // One message, and not one for each finding.
        read_runtime(&setup)?;
        Ok(Self {
            oracle: Oracle::default(),
            setup,
            trust,
            tried: Vec::new(),
            indexes: Arc::default(),
        })
    }

    /// Makes another, on another thread. Both count their hits under the same findings.
    pub fn beside(&self) -> impl FnOnce() -> Self + Send + use<> {
        let (setup, trust, indexes) = (self.setup.clone(), self.trust, self.indexes.clone());
        move || Self { oracle: Oracle::default(), setup, trust, tried: Vec::new(), indexes }
    }

    fn index(&self, root: &Path, known: &[PathBuf]) -> Result<Arc<FindingIndex>, Error> {
        let mut indexes = self.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        if !indexes.contains_key(root) {
            indexes.insert(root.to_owned(), FindingIndex::open(root, known)?.into());
        }
        Ok(indexes[root].clone())
    }

    /// The build of `spec` for a finding. This runs the SPEC.
    fn build(&mut self, finding: &Finding, spec: &str) -> Result<Build, Error> {
        let dialect = if finding.typed_pointers && spec == finding.subject {
            Dialect::TYPED
        } else {
            self.setup.dialect
        };
        let program = finding.reproducer().parse();
        let types = TypesInUse::of(program.iter().map(|program| &program.module));
        let given = &self.setup.runtime;
        let runtime = if given.is_empty() { &finding.runtime } else { given }.clone();
        let setup = Setup { dialect, runtime, ..finding.setup(&self.setup) };
        let language = (setup.language, setup.c_dialect);
        let key =
            (spec.to_owned(), finding.target, dialect, language, types, setup.runtime.clone());
        if let Some((_, build)) = self.tried.iter().find(|(tried, _)| *tried == key) {
            return Ok(build.clone());
        }
        let build = self.oracle.preflight(&Subject::new(spec)?, &setup, types)?;
        self.tried.push((key, build.clone()));
        Ok(build)
    }

    /// A finding's own build, and its baseline if this machine has that.
    fn own_builds(&mut self, finding: &Finding) -> Result<(Build, Option<Build>), Error> {
        self.trust.check(finding)?;
        let mut build = self.build(finding, &finding.subject)?;
        let mut baseline = match finding.baseline.as_ref().map(|spec| self.build(finding, spec)) {
            Some(Err(Error::Subject { .. } | Error::Usage(_))) => None,
            baseline => baseline.transpose()?,
        };
        match (&mut baseline, finding.wrong) {
            (Some(subject), Party::Baseline) => build.allow_as(subject),
            (Some(baseline), Party::Subject | Party::Both) => baseline.allow_as(&build),
            (None, _) => {}
        }
        Ok((build, baseline))
    }

    /// Runs a finding's reproducer with its own subject, or with the one of `spec`.
    pub fn replay(&mut self, finding: &Finding, spec: Option<&str>) -> Result<Replay, Error> {
        let build = match spec {
            Some(spec) => self.build(finding, &with_needed_flags(spec, finding)?)?,
            // A baseline is judged by what its subject's flags allow.
            None if finding.wrong == Party::Baseline => self.own_builds(finding)?.0,
            None => {
                self.trust.check(finding).and_then(|()| self.build(finding, &finding.subject))?
            }
        };
        let verdict = match Test::of(finding.reproducer()) {
            Ok(test) => self.oracle.judge_alone(&build, &test)?,
            Err(reason) => Verdict::Skipped(reason),
        };
        let is_same =
            SymptomClass::of(&finding.reproducer().symptom).judgement(&verdict) == Judgement::Wrong;
        Ok(match verdict {
            Verdict::Wrong(_, symptom) if is_same => Replay::Reproduces(*symptom),
            Verdict::Wrong(_, symptom) => Replay::FailsDifferently(*symptom),
            Verdict::Right if finding.not_repeatable => {
                Replay::Skipped("it is not repeatable, so being right now says nothing".to_owned())
            }
            Verdict::Right => Replay::Fixed,
            Verdict::Skipped(reason) | Verdict::Unrunnable(reason) => Replay::Skipped(reason),
        })
    }

    /// Writes every file of a finding's folder again, but for the JSON that they come from.
    pub fn restore(&mut self, stored: &Stored) -> Result<(), Error> {
        let (build, baseline) = self.own_builds(&stored.finding)?;
        let accused = Accused { build: &build, baseline: baseline.as_ref() };
        let mut finding = stored.finding.clone();
        let files = match finding.triage {
            Some(_) => document(&mut self.oracle, accused, &mut finding)?,
            None => plain_files(&mut finding, &build),
        };
        restore(&finding, &stored.folder, &files)
    }

    /// Reduces and triages a finding, and moves it to the folder of its bug, beside its own.
    /// `known` must be the same in every call.
    pub fn reduce(&mut self, stored: &Stored, known: &[PathBuf]) -> Result<Reduced, Error> {
        if stored.finding.not_repeatable {
            return Ok(Reduced::Unchanged("it is not repeatable".to_owned()));
        }
        let (build, baseline) = self.own_builds(&stored.finding)?;
        let accused = Accused { build: &build, baseline: baseline.as_ref() };
        let folder = stored.folder.canonicalize().map_err(Error::file(&stored.folder))?;
        let index = self.index(folder.parent().unwrap_or(Path::new("/")), known)?;
        let hit = (&stored.finding, &*folder);
        // Running a timeout again would take the whole limit, which a known one is not worth.
        let mut filed = None;
        if stored.finding.kind == Kind::CompilerTimeout {
            filed = Some(index.file(&mut self.oracle, accused, hit, Depth::Recognize)?);
        }
        let filed = match filed.filter(|filed| matches!(filed, Filed::As { .. })) {
            Some(filed) => filed,
            None => match self.replay(&stored.finding, None)? {
                Replay::Reproduces(_) => {
                    index.file(&mut self.oracle, accused, hit, Depth::Reduce)?
                }
                Replay::Skipped(reason) => Filed::Left(reason),
                Replay::FailsDifferently(_) | Replay::Fixed => {
                    Filed::Left(format!("`{}` no longer fails in this way", stored.finding.subject))
                }
            },
        };
        Ok(match filed {
            Filed::As { finding, folder, is_known: true } => Reduced::Known(finding, folder),
            Filed::As { finding, folder, .. } => Reduced::Filed(finding, folder),
            Filed::Left(reason) => Reduced::Unchanged(reason),
        })
    }
}

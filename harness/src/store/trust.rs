//! Which of the commands in stored findings may be run. People pass these folders on, and a
//! `finding.json` can name any command.

use std::io::Write;
use std::path::{Path, PathBuf};

use foldcheck_toolchain::{Subject, Variations};
use sha2::{Digest, Sha256};

use crate::error::Error;
use crate::finding::Finding;

/// A longer SPEC is not searched for the end of its drawn options.
const MAX_VARIED_BYTES: usize = 2000;

/// Decides whether a stored SPEC may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// Only if it is harmless, or if this user has [given](Trust::remember) it before.
    Familiar,
    /// Always.
    Everything,
}

/// The digests of the SPECs that this user has given, one on each line.
fn list() -> Option<PathBuf> {
    let state =
        std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(
        state
            .or_else(|| Some(std::env::home_dir()?.join(".local/state")))?
            .join("foldcheck/trusted"),
    )
}

/// Stands for a SPEC with the files that it names here, since `./cc` is another program in a
/// stranger's folder.
fn digest(spec: &str) -> String {
    let words = shlex::split(spec).unwrap_or_else(|| vec![spec.to_owned()]);
    let parts =
        words.iter().flat_map(|word| word.split([' ', '=', ';', '|', '&']).chain([&**word]));
    let relative = parts.map(Path::new).filter(|path| path.is_relative() && path.is_file());
    let files: Vec<PathBuf> = relative.filter_map(|path| std::path::absolute(path).ok()).collect();
    format!("{:x}", Sha256::digest(format!("{words:?} {files:?}")))
}

/// It may end in options that a campaign has drawn.
fn is_familiar(spec: &str) -> bool {
    let listed = || list().and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
    let is_varied = || {
        spec.rsplit_once(' ')
            .is_some_and(|(rest, last)| Variations::could_give(last) && is_familiar(rest))
    };
    Subject::is_harmless(spec)
        || listed().contains(&digest(spec))
        || (spec.len() < MAX_VARIED_BYTES && is_varied())
}

impl Trust {
    /// Notes a subject that the user has given, and its default baseline. Without a home folder
    /// nothing is noted, and `--trust` is needed.
    pub fn remember(subject: &Subject) {
        let specs = [Some(subject.clone()), subject.default_baseline()].into_iter().flatten();
        for spec in specs.map(|subject| subject.to_string()).filter(|spec| !is_familiar(spec)) {
            let append = |path: PathBuf| {
                path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
                let mut file = std::fs::OpenOptions::new().create(true).append(true).open(path)?;
                file.write_all(format!("{}\n", digest(&spec)).as_bytes())
            };
            list().and_then(|path| append(path).ok());
        }
    }

    /// Fails unless every command that a finding names may run.
    pub(crate) fn check(self, finding: &Finding) -> Result<(), Error> {
        let specs = [&finding.subject].into_iter().chain(&finding.baseline);
        let mut strange: Vec<String> =
            specs.filter(|spec| self == Self::Familiar && !is_familiar(spec)).cloned().collect();
        strange.dedup();
        if strange.is_empty() { Ok(()) } else { Err(Error::Untrusted(strange)) }
    }
}
